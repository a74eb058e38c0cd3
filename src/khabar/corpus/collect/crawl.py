"""The order of work: a queue per host, and hosts side by side. Only the calling thread changes any state."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from threading import Thread

from khabar.corpus.collect import skips
from khabar.corpus.collect.addresses import Start, identity, site_of, web_address, written
from khabar.corpus.collect.client import Client
from khabar.corpus.collect.leads import Lead
from khabar.corpus.collect.options import CollectOptions
from khabar.corpus.collect.pages import read_reply
from khabar.corpus.collect.skips import Skip
from khabar.corpus.collect.store import LISTED_AS, Store, marked_for_retry
from khabar.corpus.readers.documents import Article

_HOSTS_AT_ONCE = 8
_SPARE_TRIES = 50
Outcome = Article | tuple[list[Lead], str] | Skip  # leads come with the address that their links start from


class Crawl:
    def __init__(self, starts: Sequence[Start], store: Store, options: CollectOptions) -> None:
        self.skipped: dict[str, list[str]] = defaultdict(list)
        self.teasers = 0
        self.lists_a_teaser = False  # whether a typed address led to a row that awaits its page
        self._starts = starts
        self.client = Client(options)
        self._store, self._options = store, options
        self._waiting: dict[str, deque[tuple[Start, Lead]]] = defaultdict(deque)
        self._busy: set[str] = set()
        self._finished: SimpleQueue[tuple[str, Start, Lead, Outcome]] = SimpleQueue()
        self._visited: set[str] = set()
        self._awaited = set(store.teasers)
        self._pages, self._articles, self._misses = Counter[Start](), Counter[Start](), Counter[Start]()
        for start in reversed(starts):
            self._queue(start, [Lead(start.url, "typed")], start.url)

    def steps(self) -> Iterator[int]:
        """Yields the number of pages finished, twice a second at least."""
        yield from self._work()
        self.lists_a_teaser = not self._visited.isdisjoint(self._awaited)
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
        """At the front, so that a listing's articles come before the next listing."""
        for lead in reversed(leads):
            try:
                link = lead.link and web_address(lead.link, base)
            except Skip as skip:
                self.skipped[skip.reason].append(f"a link in {written(base)}")
                if not lead.is_feed_entry:
                    continue
                link, lead = None, replace(lead, kind="whole")
            if link or lead.kind == "whole":
                self._waiting[site_of(link or base)].appendleft((start, replace(lead, link=link)))

    def _begin(self, host: str, start: Start, lead: Lead) -> None:
        if lead.link and lead.kind != "typed" and identity(lead.link) in self._visited:
            return
        if reason := self._reason_to_leave(start, lead):
            self.skipped[reason].append(written(lead.link or start.url))
            return
        self._visited.add(identity(lead.link or ""))
        if not self._store.awaits(lead.link):
            (self._pages if lead.kind in ("typed", "listing") else self._articles)[start] += 1
        if lead.kind == "whole":
            self._finish(start, lead, lead.known)
        else:
            self._busy.add(host)
            # A daemon, so that Ctrl-C need not wait for a slow site.
            Thread(
                target=lambda: self._finished.put((host, start, lead, self._visit(start, lead))), daemon=True
            ).start()

    def _reason_to_leave(self, start: Start, lead: Lead) -> str | None:
        limit = self._options.max_articles
        if self._store.awaits(lead.link):  # the limits are for new articles
            return None
        if lead.link and self._store.has(lead.link):
            return skips.KNOWN
        if self._options.is_too_old(lead.changed):
            return skips.TOO_OLD
        # Pages that gave nothing do not use up the limit, but they cannot go on for ever either.
        if self._articles[start] - min(self._misses[start], limit + _SPARE_TRIES) >= limit:
            return skips.OVER_ARTICLES
        return skips.OVER_PAGES if lead.kind == "listing" and self._pages[start] >= self._options.max_pages else None

    def _visit(self, start: Start, lead: Lead) -> Outcome:
        try:
            reply = self.client.get(lead.link or "", start, self._store.has)
            found = read_reply(reply, lead)
        except Skip as skip:
            return skip
        except Exception as error:  # a parser's fault on one page
            return Skip(f"unreadable ({type(error).__name__})")
        if isinstance(found, dict):
            moved = identity(reply.url) != identity(lead.link or "")
            return found | {LISTED_AS: written(lead.link or "") if moved else None}
        if lead.kind == "article":
            return Skip("not an article")
        return (found, reply.url) if found else Skip("lists no articles")

    def _finish(self, start: Start, lead: Lead, outcome: Outcome) -> None:
        try:
            if isinstance(outcome, Skip):
                raise outcome
            if isinstance(outcome, tuple):
                self._queue(start, *outcome)
            else:
                self._keep(outcome, lead)
        except Skip as skip:
            self.skipped[skip.reason].append(written(lead.link or start.url))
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
            else:
                self._misses[start] += lead.kind in ("article", "whole")

    def _keep(self, article: Article, lead: Lead) -> None:
        for link in (lead.link, article["url"]) if lead.link else ():
            if link and self._store.awaits(link):
                self._store.complete(link, article)
                return
        if self._options.is_too_old(article["date"]):
            raise Skip(skips.TOO_OLD)
        if not (article["text"] or article["title"]):
            raise Skip("empty entry")
        self._store.add(article, by_text=not lead.link)
