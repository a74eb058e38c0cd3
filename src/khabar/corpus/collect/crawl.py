"""The order of work: a queue per host, and hosts side by side. Only the calling thread changes any state."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from threading import Thread

from khabar.corpus.collect import skips
from khabar.corpus.collect.addresses import Start, identity, site_of, web_address, without_secrets
from khabar.corpus.collect.client import Client
from khabar.corpus.collect.leads import Lead
from khabar.corpus.collect.options import CollectOptions
from khabar.corpus.collect.pages import read_reply
from khabar.corpus.collect.skips import Skip
from khabar.corpus.collect.store import LISTED_AS, Store, marked_for_retry
from khabar.corpus.table import Article

_HOSTS_AT_ONCE = 8
_SPARE_TRIES = 50
Outcome = Article | tuple[list[Lead], str] | Skip  # leads come with the address that their links start from


class Crawl:
    """One run over the typed addresses.

    Attributes:
        skipped: The addresses that were left out, by reason.
        teasers: How many articles were kept with only a feed's text.
        lists_a_teaser: Whether a typed address led to a row that awaits its page.
        client: Fetches the pages.
    """

    def __init__(self, starts: Sequence[Start], store: Store, options: CollectOptions) -> None:
        self.skipped: dict[str, list[str]] = defaultdict(list)
        self.teasers = 0
        self.lists_a_teaser = False
        self._starts = starts
        self.client = Client(options)
        self._store = store
        self._options = options
        self._waiting: dict[str, deque[tuple[Start, Lead]]] = defaultdict(deque)
        self._busy: set[str] = set()
        self._finished: SimpleQueue[tuple[str, Start, Lead, Outcome]] = SimpleQueue()
        self._visited: set[str] = set()
        self._listings = Counter[Start]()
        self._articles = Counter[Start]()
        self._misses = Counter[Start]()
        for start in reversed(starts):
            self._queue(start, [Lead(start.url, "typed")], start.url)

    def steps(self) -> Iterator[int]:
        """Do the work, and yield the number of pages finished, twice a second at least."""
        awaited = set(self._store.teasers)
        yield from self._work()
        self.lists_a_teaser = not self._visited.isdisjoint(awaited)
        self._queue_teasers()
        yield from self._work()

    def _queue_teasers(self) -> None:
        """Queue the pages that earlier runs could not have, and that no feed lists any more."""
        by_site = {site_of(start.url): start for start in self._starts}
        for teaser in self._store.teasers.values() if self._starts else ():
            with suppress(Skip):
                link = web_address(teaser["url"])
                lead = Lead(link, "article", {"title": teaser["title"], "text": teaser["text"] or ""})
                self._waiting[site_of(link)].append((by_site.get(site_of(link), self._starts[0]), lead))

    def _work(self) -> Iterator[int]:
        while True:
            for host, queue in list(self._waiting.items()):
                while queue and host not in self._busy and len(self._busy) < _HOSTS_AT_ONCE:
                    self._begin(host, *queue.popleft())
            if not self._busy:
                return
            try:
                host, start, lead, outcome = self._finished.get(timeout=0.5)
            except Empty:
                yield 0
                continue
            self._busy.remove(host)
            self._finish(start, lead, outcome)
            yield 1

    def _queue(self, start: Start, leads: list[Lead], base: str) -> None:
        """Put leads at the front of their hosts' queues, so that a listing's articles come before the next listing."""
        for lead in reversed(leads):
            try:
                link = lead.link and web_address(lead.link, base)
            except Skip as skip:
                self.skipped[skip.reason].append(f"a link in {without_secrets(base)}")
                if not lead.is_feed_entry:
                    continue
                link = None
                lead = replace(lead, kind="whole")
            if link or lead.kind == "whole":
                self._waiting[site_of(link or base)].appendleft((start, replace(lead, link=link)))

    def _begin(self, host: str, start: Start, lead: Lead) -> None:
        """Start on a lead, unless it was seen already or a limit rules it out."""
        if lead.link and lead.kind != "typed" and identity(lead.link) in self._visited:
            return
        if reason := self._reason_to_leave(start, lead):
            self.skipped[reason].append(without_secrets(lead.link or start.url))
            return
        self._visited.add(identity(lead.link or ""))
        if not self._store.awaits(lead.link):
            counts = self._listings if lead.kind in ("typed", "listing") else self._articles
            counts[start] += 1
        if lead.kind == "whole":
            self._finish(start, lead, lead.known)
        else:
            self._busy.add(host)
            # A daemon, so that Ctrl-C need not wait for a slow site.
            Thread(target=self._visit, args=(host, start, lead), daemon=True).start()

    def _reason_to_leave(self, start: Start, lead: Lead) -> str | None:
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
        if self._articles[start] - min(self._misses[start], limit + _SPARE_TRIES) >= limit:
            return skips.OVER_ARTICLES
        return skips.OVER_PAGES if lead.kind == "listing" and self._listings[start] >= self._options.max_pages else None

    def _visit(self, host: str, start: Start, lead: Lead) -> None:
        """Fetch and read a page in a thread of its own, and hand the outcome to the calling thread."""
        try:
            outcome = self._fetch(start, lead)
        except Skip as skip:
            outcome = skip
        except Exception as error:  # a parser's fault on one page
            outcome = Skip(f"unreadable ({type(error).__name__})")
        self._finished.put((host, start, lead, outcome))

    def _fetch(self, start: Start, lead: Lead) -> Outcome:
        reply = self.client.get(lead.link or "", start, self._store.has)
        content = read_reply(reply, lead)
        if isinstance(content, dict):
            has_moved = identity(reply.url) != identity(lead.link or "")
            return content | {LISTED_AS: without_secrets(lead.link or "") if has_moved else None}
        if lead.kind == "article":
            return Skip("not an article")
        return (content, reply.url) if content else Skip("lists no articles")

    def _finish(self, start: Start, lead: Lead, outcome: Outcome) -> None:
        """Queue a page's leads or keep its article. Where it failed, a feed's teaser may stand in for it."""
        try:
            if isinstance(outcome, Skip):
                raise outcome
            if isinstance(outcome, tuple):
                self._queue(start, *outcome)
            else:
                self._keep(outcome, lead)
        except Skip as skip:
            self.skipped[skip.reason].append(without_secrets(lead.link or start.url))
            is_lost = skip.reason not in (*skips.NOT_FAILURES, *skips.COME_BACK_LATER)
            if lead.link and self._store.awaits(lead.link):
                # A private address may be open to another run, for which the user types it.
                if not skip.may_pass and skip.reason != skips.PRIVATE:
                    self._store.give_up(lead.link)
            elif skip.reason == skips.KNOWN and lead.kind == "whole":
                self._articles[start] -= 1
            elif is_lost and lead.kind == "article" and lead.is_feed_entry:
                with suppress(Skip):
                    self._keep(marked_for_retry(lead.known) if skip.may_pass else lead.known, lead)
                    self.teasers += 1
            elif lead.kind in ("article", "whole"):
                self._misses[start] += 1

    def _keep(self, article: Article, lead: Lead) -> None:
        """Put an article in the row of its teaser, or else in a new one."""
        for link in (lead.link, article["url"]) if lead.link else ():
            if link and self._store.awaits(link):
                self._store.complete(link, article)
                return
        if self._options.is_too_old(article["date"]):
            raise Skip(skips.TOO_OLD)
        if not (article["text"] or article["title"]):
            raise Skip("empty entry")
        self._store.add(article, by_text=not lead.link)
