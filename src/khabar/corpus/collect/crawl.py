"""Which leads to follow, and what to keep of their pages. Only the calling thread changes any state."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial

from khabar.corpus.collect import skips
from khabar.corpus.collect.addresses import Start, identity, site_of, web_address, without_secrets
from khabar.corpus.collect.client import Client
from khabar.corpus.collect.hosts import Hosts
from khabar.corpus.collect.leads import Lead, Listing
from khabar.corpus.collect.memory import Memory
from khabar.corpus.collect.options import CollectOptions
from khabar.corpus.collect.pages import read_reply
from khabar.corpus.collect.repeats import Repeats
from khabar.corpus.collect.sitemaps import newest_first
from khabar.corpus.collect.skips import Skip
from khabar.corpus.collect.sources import Source
from khabar.corpus.collect.store import LISTED_AS, Store, marked_for_retry
from khabar.corpus.table import Article
from khabar.corpus.webpage.page import Page
from khabar.corpus.webpage.walls import NOTICE

_SPARE_TRIES = 50
Outcome = Page | Listing | Skip


class Crawl:
    """One run over the user's sources.

    Attributes:
        sources: Those sources, and the ones that a list on the web has led to.
        skipped: The addresses that were left out, by reason.
        teasers: How many articles were kept with only a feed's text.
        lists_a_teaser: Whether a source led to a row that awaits its page.
        client: Fetches the pages.
    """

    def __init__(self, sources: Sequence[Source], store: Store, memory: Memory, options: CollectOptions) -> None:
        self.sources = list(sources)
        self.skipped: dict[str, list[str]] = defaultdict(list)
        self.teasers = 0
        self.lists_a_teaser = False
        self.client = Client(options, memory)
        self._store = store
        self._memory = memory
        self._options = options
        self._hosts = Hosts(self._begin, self._outcome, self._finish)
        self._mapped: dict[Source, list[Lead]] = defaultdict(list)  # wait until all of a source's sitemaps are read
        self._visited: set[str] = set()
        self._doubted: set[str] = set()  # where redirects have led in this run: if many lead there, it is a wall
        self._repeats = Repeats[tuple[Source, Lead]]()
        self._lists = Counter[Start]()
        self._listings = Counter[Source]()
        self._articles = Counter[Source]()
        self._misses = Counter[Source]()
        for source in reversed(sources):
            self._queue(source, [Lead(source.url, "typed")], source.url)

    def steps(self) -> Iterator[int]:
        """Do the work, and yield the number of pages finished, twice a second at least."""
        awaited = set(self._store.teasers)
        yield from self._hosts.work()
        while self._mapped:
            self._queue_mapped(*self._mapped.popitem())
        yield from self._hosts.work()
        self.lists_a_teaser = not self._visited.isdisjoint(awaited)
        self._queue_teasers()
        yield from self._hosts.work()

    def _queue_mapped(self, source: Source, leads: list[Lead]) -> None:
        """Queue the newest pages of a source's sitemaps, as many as this run could come to."""
        can_take_all = len(leads) <= self._options.max_articles
        leads = newest_first(leads, None if can_take_all else partial(self._date_on_page, source))
        room = 2 * self._options.max_articles + _SPARE_TRIES
        end = 0
        while end < len(leads) and room:
            room -= not self._reason_to_leave(source, leads[end])
            end += 1
        self._queue(source, leads[:end], source.url)
        for lead in leads[end:]:
            reason = skips.TOO_OLD if self._options.is_too_old(lead.changed) else skips.OVER_ARTICLES
            self.skipped[reason].append(without_secrets(lead.link or ""))

    def _date_on_page(self, source: Source, lead: Lead) -> datetime | None:
        """Find a page's date from what is known of it, or else by fetching it."""
        link = lead.link or ""
        if self._store.has(link):
            return self._store.date_of(link)
        if not self._memory.knows(link):
            page = self._outcome(source, lead)
            if isinstance(page, Page) and page.article["date"]:
                self._memory.note(link, page.article["date"])
        return self._memory.date_of(link)

    def _queue_teasers(self) -> None:
        """Queue the pages that earlier runs could not have, and that no feed lists any more."""
        by_site = {site_of(source.url): source for source in self.sources}
        for teaser in self._store.teasers.values() if self.sources else ():
            with suppress(Skip):
                link = web_address(teaser["url"])
                lead = Lead(link, "article", {"title": teaser["title"], "text": teaser["text"] or ""})
                self._hosts.put_last(site_of(link), by_site.get(site_of(link), self.sources[0]), lead)

    def _queue(self, source: Source, leads: list[Lead], base: str) -> None:
        """Put leads at the front of their hosts' queues, so that a listing's articles come before the next listing."""
        for lead in reversed(leads):
            try:
                link = lead.link and web_address(lead.link, base)
            except Skip as skip:
                self.skipped[skip.reason].append(f"a link in {without_secrets(base)}")
                source.note_skip(lead, skip.reason)
                if not lead.is_feed_entry:
                    continue
                link = None
                lead = replace(lead, kind="whole")
            if link or lead.kind == "whole":
                self._hosts.put_first(site_of(link or base), source, replace(lead, link=link))

    def _begin(self, source: Source, lead: Lead) -> bool:
        """Start on a lead, unless it was seen already or a limit rules it out. Say whether to fetch its page."""
        if lead.kind in ("article", "whole"):
            source.note_date(
                lead.dated or self._store.date_of(lead.link or "") or self._memory.date_of(lead.link or "")
            )
        if lead.link and lead.kind != "typed" and identity(lead.link) in self._visited:
            return False
        if reason := self._reason_to_leave(source, lead):
            self._skip(source, lead, reason)
            return False
        self._visited.add(identity(lead.link or ""))
        if not self._store.awaits(lead.link):
            counts = self._listings if lead.kind in ("typed", "listing") else self._articles
            counts[source] += 1
        if lead.kind == "whole":
            self._finish(source, lead, Page(lead.known))
            return False
        return True

    def _reason_to_leave(self, source: Source, lead: Lead) -> str | None:
        """Name the limit that rules out a lead, if any does.

        Pages that gave nothing do not use up the limit, but they cannot go on for ever either.
        """
        limit = self._options.max_articles
        if self._store.awaits(lead.link):  # the limits are for new articles
            return None
        if lead.link and self._store.has(lead.link):
            return skips.KNOWN
        if self._options.is_too_old(lead.changed):
            return skips.TOO_OLD
        if lead.link and lead.kind == "article" and not lead.known.get("title") and self._memory.knows(lead.link):
            if not (date := self._memory.date_of(lead.link)):
                return skips.NOT_ARTICLE
            if self._options.is_too_old(date):
                return skips.TOO_OLD
        if self._articles[source] - min(self._misses[source], limit + _SPARE_TRIES) >= limit:
            return skips.OVER_ARTICLES
        is_past_pages = lead.kind == "listing" and self._listings[source] >= self._options.max_pages
        return skips.OVER_PAGES if is_past_pages else None

    def _outcome(self, source: Source, lead: Lead) -> Outcome:
        try:
            return self._fetch(source.start, lead)
        except Skip as skip:
            return skip
        except Exception as error:  # a parser's fault on one page
            return Skip(f"unreadable ({type(error).__name__})")

    def _fetch(self, start: Start, lead: Lead) -> Page | Listing:
        reply = self.client.get(web_address(lead.link or ""), start, self._is_settled)
        content = read_reply(reply, lead)
        if isinstance(content, Page):
            has_moved = identity(reply.url) != identity(lead.link or "")
            content.article[LISTED_AS] = without_secrets(lead.link or "") if has_moved else None
        elif lead.kind == "article":
            raise Skip(skips.NOT_ARTICLE if content.leads and reply.url == lead.link else "leads to no article")
        elif not content.leads:
            raise Skip("lists no articles")
        elif not start.login_for(reply.url):
            self._memory.keep(reply)
        return content

    def _is_settled(self, url: str) -> bool:
        return self._store.has(url) and identity(url) not in self._doubted

    def _finish(self, source: Source, lead: Lead, outcome: Outcome) -> None:
        """Queue a listing's leads, or keep a page's article."""
        try:
            if isinstance(outcome, Skip):
                raise outcome
            if isinstance(outcome, Listing):
                self._follow(source, outcome)
            else:
                self._refuse_repeat(source, lead, outcome)
                self._keep(source, lead, outcome.article)
                source.is_answering = True
        except Skip as skip:
            self._fail(source, lead, skip)

    def _follow(self, source: Source, listing: Listing) -> None:
        if listing.kind == "sources":
            self._add_sources(source, listing)
            return
        source.is_listing = True
        leads = listing.leads
        if listing.kind == "sitemap":
            self._mapped[source] += [_in_full(lead, listing.url) for lead in leads if lead.kind == "article"]
            leads = [lead for lead in leads if lead.kind != "article"]
        self._queue(source, leads, listing.url)

    def _add_sources(self, source: Source, listing: Listing) -> None:
        """Put the sources of a list on the web in its place. They get no more trust than the list's own address."""
        self._lists[source.start] += 1
        if self._lists[source.start] > self._options.max_pages:
            raise Skip("too many lists within lists (see --max-pages)")
        known = {other.url for other in self.sources}
        names = {_in_full(lead, listing.url).link or "": lead.known.get("source") for lead in listing.leads}
        listed = [Source(source.start, url, name) for url, name in names.items() if url not in known]
        self.sources = [other for other in self.sources if other is not source] + listed
        for each in reversed(listed):
            self._queue(each, [Lead(each.url, "typed")], listing.url)

    def _refuse_repeat(self, source: Source, lead: Lead, page: Page) -> None:
        """Refuse a page that says what the site's other pages say, and take those back."""
        if page.article.get(LISTED_AS):
            self._doubted.add(identity(page.article["url"]))
        if lead.kind == "whole" or not (earlier := self._repeats.add(page, (source, lead))):
            return
        for article, (its_source, its_lead) in earlier:
            if self._store.withdraw(article):
                its_source.added -= 1
                its_source.is_answering = False
                self._fail(its_source, its_lead, Skip(NOTICE))
        raise Skip(NOTICE)

    def _fail(self, source: Source, lead: Lead, skip: Skip) -> None:
        """Note why a page gave nothing. A feed's teaser may stand in for it."""
        self._skip(source, lead, skip.reason)
        is_lost = skip.reason not in (*skips.NOT_FAILURES, *skips.COME_BACK_LATER)
        if lead.link and self._store.awaits(lead.link):
            # A private address may be open to another run, for which the user types it.
            if not skip.may_pass and skip.reason != skips.PRIVATE:
                self._store.give_up(lead.link)
        elif skip.reason == skips.KNOWN and lead.kind == "whole":
            self._articles[source] -= 1
        elif is_lost and lead.kind == "article" and lead.is_feed_entry:
            with suppress(Skip):
                self._keep(source, lead, marked_for_retry(lead.known) if skip.may_pass else lead.known)
                self.teasers += 1
        elif lead.kind in ("article", "whole"):
            self._misses[source] += 1
            if lead.link and skip.reason == skips.NOT_ARTICLE:
                self._memory.note(lead.link, None)

    def _skip(self, source: Source, lead: Lead, reason: str) -> None:
        self.skipped[reason].append(without_secrets(lead.link or source.url))
        source.note_skip(lead, reason)

    def _keep(self, source: Source, lead: Lead, article: Article) -> None:
        """Put an article in the row of its teaser, or else in a new one."""
        for link in (lead.link, article["url"]) if lead.link else ():
            if link and self._store.awaits(link):
                self._store.complete(link, article)
                return
        source.note_date(article["date"])
        if self._options.is_too_old(article["date"]):
            if lead.link:
                self._memory.note(lead.link, article["date"])
            raise Skip(skips.TOO_OLD)
        if not (article["text"] or article["title"]):
            raise Skip("empty entry")
        self._store.add(article, by_text=not lead.link)
        source.added += 1


def _in_full(lead: Lead, base: str) -> Lead:
    """Make a lead's link absolute, if it can be. Most are already, and a sitemap has very many."""
    if lead.link and not lead.link.startswith(("http://", "https://")):
        with suppress(Skip):
            return replace(lead, link=web_address(lead.link, base))
    return lead
