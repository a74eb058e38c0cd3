"""`collect`, from the typed addresses to the saved file."""

import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from typing import Any

import polars as pl

from khabar.corpus.collect.options import CollectOptions
from khabar.corpus.collect.skips import KNOWN, NOT_FAILURES, TOO_OLD
from khabar.errors import InputError, KhabarError
from khabar.extras import require
from khabar.paths import user_path
from khabar.progress import log, task

SAVE_EVERY_SECONDS = 30


@dataclass(frozen=True)
class Collected:
    """This run's new `articles`, of which `teasers` hold only a feed's text, and the addresses left out, by reason.

    `completed` counts the teasers of earlier runs that were given their full text.
    """

    articles: pl.DataFrame
    skipped: dict[str, list[str]]
    teasers: int
    completed: int

    @property
    def failures(self) -> dict[str, int]:
        return {reason: len(urls) for reason, urls in self.skipped.items() if reason not in NOT_FAILURES}


def collect(urls: str | Iterable[str], out: str | PathLike[str] | None = None, **options: Any) -> Collected:
    """Fetch the articles of feeds, sitemaps, section pages and single pages, and add the new ones to the file `out`.

    The options are the command's, with underscores: `max_articles=1000`, `since="2024-03-31"`, `delay=2`.
    """
    settings = CollectOptions(**options)
    require("collect", "khabar collect", "feedparser", "trafilatura", "protego", "webencodings")
    from khabar.corpus.collect.addresses import Start
    from khabar.corpus.collect.crawl import Crawl
    from khabar.corpus.collect.store import Store, frame

    typed = dict.fromkeys([urls] if isinstance(urls, str) else urls)
    starts = [Start.typed(url, number) for number, url in enumerate(typed, 1)]
    store = Store(None if out is None else user_path(out))
    crawl, saved_at = Crawl(starts, store, settings), time.monotonic()
    try:
        with task("Collecting articles") as advance:
            for pages in crawl.steps():
                advance(pages)
                if time.monotonic() - saved_at > SAVE_EVERY_SECONDS:
                    with suppress(KhabarError):  # the file may be open in Excel for now; the last save reports it
                        store.save()
                    saved_at = time.monotonic()
    except KeyboardInterrupt:
        if out is not None:
            log.warning(
                "Stopped. New articles kept in %s: %d. The same command goes on from there.", out, len(store.added)
            )
        raise
    finally:
        crawl.client.stopped.set()
        store.save_or_rescue()
    skipped = dict(sorted(crawl.skipped.items(), key=lambda item: -len(item[1])))
    if not (store.added or store.completed or crawl.lists_a_teaser or skipped.keys() & {KNOWN, TOO_OLD}):
        causes = "; ".join(f"{reason}: {len(pages):,}, such as {pages[0]}" for reason, pages in skipped.items())
        raise InputError(
            f"No article could be had ({causes or 'no address'}): check the address, or give the site's feed."
        )
    return Collected(frame(store.added), skipped, crawl.teasers, store.completed)
