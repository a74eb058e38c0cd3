"""A large input, read once since it may be a pipe. Its chunks wait on disk while a method learns from their sample."""

import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import polars as pl

from khabar import progress
from khabar.corpus.options import ReadOptions
from khabar.corpus.output.write import with_results, write_parts
from khabar.corpus.read import read_chunks
from khabar.corpus.sample import SAMPLE_SIZE, text_keys
from khabar.corpus.table import stack
from khabar.parallel.hardware import chosen
from khabar.types import Corpus

CHUNK_ROWS, CLUSTER_CHUNK_ROWS = 20_000, 200_000


@dataclass(frozen=True)
class Spool:
    sample: pl.DataFrame  # every usable row whose text `draw_sample` would take, with its key
    usable_rows: int
    waiting: list[tuple[Path, Path]]  # each chunk's articles, and its output table with the results blank
    first_values: pl.DataFrame  # a value of each column from each chunk

    def write(self, results_of: Callable[[Corpus], pl.DataFrame], out: Path | None) -> None:
        """Work out each chunk's results in turn, and write them beside the user's columns if there is an `out`."""
        with progress.task("Writing" if out else "Counting", len(self.waiting)) as advance:
            parts = (self._part(*files, results_of, advance) for files in self.waiting)
            if out:
                write_parts(parts, out)
            else:
                deque(parts, maxlen=0)

    def _part(
        self, articles: Path, table: Path, results_of: Callable[[Corpus], pl.DataFrame], advance: progress.Advance
    ) -> pl.DataFrame:
        results = results_of(Corpus.of(pl.read_parquet(articles)))
        # Stacked under a value of every chunk, each column takes the type that suits them all.
        rows = stack([self.first_values, pl.read_parquet(table)])[len(self.first_values) :]
        advance(1)
        return rows.with_columns(results)


def whole_or_chunks(source: Any, options: ReadOptions) -> Corpus | Iterator[Corpus]:
    """The corpus itself if it is small, and else its chunks."""
    chunks = read_chunks(source, options, CLUSTER_CHUNK_ROWS if chosen().ray else CHUNK_ROWS)
    opening = list(islice(chunks, 2))
    return opening[0] if len(opening) == 1 else chain(iter(opening), chunks)


@contextmanager
def spooled(
    chunks: Iterator[Corpus], results: Sequence[str], out: Path | None, sampled_ids: Sequence[str] = ()
) -> Iterator[Spool]:
    """`results` names the columns that will be written. The chunks wait beside `out`, where there must be room."""
    room = out and next(parent for parent in out.resolve().parents if parent.exists())
    with tempfile.TemporaryDirectory(prefix=".khabar-", dir=room) as name:
        waiting, sample, usable_rows, first_values = [], pl.DataFrame(), 0, []
        with progress.task("Reading"):
            for number, chunk in enumerate(chunks):
                table = with_results(chunk, pl.DataFrame(dict.fromkeys(results, [None] * len(chunk))))
                waiting.append((Path(name, f"articles-{number}"), Path(name, f"table-{number}")))
                for frame, path in zip((chunk.articles, table), waiting[-1], strict=True):
                    frame.write_parquet(path, compression="lz4", statistics=False)
                first_values.append(_copied(table.select(pl.all().drop_nulls().first())))
                sample = _resampled(sample, chunk.articles, sampled_ids)
                usable_rows += chunk.articles["reason"].null_count()
        yield Spool(sample, usable_rows, waiting, stack(first_values))


def _resampled(sample: pl.DataFrame, articles: pl.DataFrame, ids: Sequence[str]) -> pl.DataFrame:
    usable = articles.filter(pl.col("reason").is_null())
    both = pl.concat([sample, usable.with_columns(text_keys(usable))], how="diagonal")
    is_drawn = pl.col("key") <= pl.col("key").unique().bottom_k(SAMPLE_SIZE).max()
    return _copied(both.filter(is_drawn | pl.col("id").is_in(ids)))


def _copied(rows: pl.DataFrame) -> pl.DataFrame:
    """Rows that were only selected would pin their whole chunk in memory."""
    return pl.read_ipc(rows.write_ipc(None).getvalue())
