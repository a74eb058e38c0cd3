"""Summaries from file to file, with no more in memory than a chunk and a sample."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from khabar.analysis.documents import Documents
from khabar.corpus.sample import draw_sample
from khabar.corpus.spool import spooled
from khabar.summaries.groups import Method
from khabar.summaries.options import Length
from khabar.summaries.tables import RESULTS, summarise_corpus
from khabar.types import Corpus


def stream_summaries(chunks: Iterator[Corpus], length: Length, method: Method, out: Path) -> int:
    """Write what `summarise_corpus` would give for each row, and return how many have a summary."""
    counts = []
    with spooled(chunks, list(RESULTS), out) as spool:
        analyser = Documents.fit(draw_sample(spool.sample)).analyser

        def summarised(chunk: Corpus) -> pl.DataFrame:
            summaries = summarise_corpus(chunk, length, None, method, analyser)
            counts.append(sum(map(bool, summaries)))
            return summaries.table.select(list(RESULTS))

        spool.write(summarised, out)
    return sum(counts)
