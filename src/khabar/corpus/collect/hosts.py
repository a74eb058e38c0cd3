"""The order of work: a queue for each host, and hosts side by side."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Generic, TypeVar

from khabar.corpus.collect.leads import Lead
from khabar.corpus.collect.sources import Source

_HOSTS_AT_ONCE = 8
_WAKE_SECONDS = 0.5
Outcome = TypeVar("Outcome")


class Hosts(Generic[Outcome]):
    """The leads that wait for their hosts. A host gets one request at a time.

    Args:
        begin: Is called when a lead's turn comes, and says whether to fetch its page.
        fetch: Fetches and reads that page. It alone runs outside the calling thread.
        finish: Takes what `fetch` gave, and may queue more leads.
    """

    def __init__(
        self,
        begin: Callable[[Source, Lead], bool],
        fetch: Callable[[Source, Lead], Outcome],
        finish: Callable[[Source, Lead, Outcome], None],
    ) -> None:
        self._begin = begin
        self._fetch = fetch
        self._finish = finish
        self._waiting: dict[str, deque[tuple[Source, Lead]]] = defaultdict(deque)
        self._busy: set[str] = set()
        self._finished: SimpleQueue[tuple[str, Source, Lead, Outcome]] = SimpleQueue()

    def put_first(self, host: str, source: Source, lead: Lead) -> None:
        self._waiting[host].appendleft((source, lead))

    def put_last(self, host: str, source: Source, lead: Lead) -> None:
        self._waiting[host].append((source, lead))

    def work(self) -> Iterator[int]:
        """Empty the queues, and yield the number of pages finished, twice a second at least."""
        while True:
            self._start_visits()
            if not self._busy:
                return
            try:
                host, source, lead, outcome = self._finished.get(timeout=_WAKE_SECONDS)
            except Empty:
                yield 0
                continue
            self._busy.remove(host)
            self._finish(source, lead, outcome)
            yield 1

    def _start_visits(self) -> None:
        for host, queue in list(self._waiting.items()):
            while queue and host not in self._busy and len(self._busy) < _HOSTS_AT_ONCE:
                source, lead = queue.popleft()
                if self._begin(source, lead):
                    self._busy.add(host)
                    # A daemon, so that Ctrl-C need not wait for a slow site.
                    Thread(target=self._visit, args=(host, source, lead), daemon=True).start()

    def _visit(self, host: str, source: Source, lead: Lead) -> None:
        self._finished.put((host, source, lead, self._fetch(source, lead)))
