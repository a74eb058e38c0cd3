"""A large input, read once since it may be a pipe. Its chunks wait on disk while a method learns from their sample."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import polars as pl

from khabar import progress
from khabar.corpus.options import ReadOptions
from khabar.corpus.output.write import nearest_existing, with_results, write_parts
from khabar.corpus.read import read_chunks
from khabar.corpus.sample import SAMPLE_SIZE, has_low_key, text_keys
from khabar.corpus.table import copied, stack
from khabar.parallel.choice import chosen
from khabar.types import Corpus

CHUNK_ROWS = 20_000
CLUSTER_CHUNK_ROWS = 200_000


@dataclass(frozen=True)
class Spool:
    """A large input that waits on disk.

    Attributes:
        sample: Every usable row whose text `draw_sample` would take, with its key.
        usable_rows: How many rows of the whole input can be used.
        chunk_paths: For each chunk, the path of its `.articles` and of its output `.table`, whose results are blank.
        first_values: A value of each column from each chunk.
    """

    sample: pl.DataFrame
    usable_rows: int
    chunk_paths: list[Path]
    first_values: pl.DataFrame

    def write(self, results_of: Callable[[pl.DataFrame], pl.DataFrame], out: Path | None) -> None:
        """Work out the results of each chunk's articles, which have their `key`, and write them to `out` if given."""

        def results(path: Path) -> pl.DataFrame:
            found = results_of(pl.read_ipc(path.with_suffix(".articles").read_bytes()))
            advance(1)
            return found

        def finished(path: Path) -> pl.DataFrame:
            found = results(path)
            # Stacked under a value of every chunk, each column takes the type that suits them all.
            rows = stack([self.first_values, pl.read_ipc(path.with_suffix(".table").read_bytes())])
            return rows[len(self.first_values) :].with_columns(found)

        with progress.task("Writing" if out else "Counting", len(self.chunk_paths)) as advance:
            if out:
                write_parts(map(finished, self.chunk_paths), out)
            else:
                for path in self.chunk_paths:
                    results(path)


def whole_or_chunks(source: Any, options: ReadOptions) -> Corpus | Iterator[Corpus]:
    """Read a small input as one corpus, and a large one as a run of chunks."""
    chunks = read_chunks(source, options, CLUSTER_CHUNK_ROWS if chosen().ray else CHUNK_ROWS)
    opening = list(islice(chunks, 2))
    return opening[0] if len(opening) == 1 else chain(iter(opening), chunks)


@contextmanager
def spooled(
    chunks: Iterator[Corpus], results: Sequence[str], out: Path | None, sampled_ids: Sequence[str] = ()
) -> Iterator[Spool]:
    """Put the chunks on disk, and draw their sample on the way.

    Args:
        chunks: The input, which is read once.
        results: The names of the columns that will be written.
        out: The file that will be written. The chunks wait beside it, where there must be room.
        sampled_ids: Articles that must be in the sample.
    """
    chunk_paths = []
    first_values = []
    sample = pl.DataFrame()
    usable_rows = 0
    with tempfile.TemporaryDirectory(prefix=".khabar-", dir=out and nearest_existing(out)) as folder:
        with progress.task("Reading"):
            for number, chunk in enumerate(chunks):
                table = with_results(chunk, pl.DataFrame({name: [None] * len(chunk) for name in results}))
                path = Path(folder, str(number))
                articles = chunk.articles.with_columns(text_keys(chunk.articles))
                articles.write_ipc(path.with_suffix(".articles"))
                if out:
                    table.write_ipc(path.with_suffix(".table"))
                chunk_paths.append(path)
                first_values.append(copied(table.select(pl.all().drop_nulls().first())))
                sample = _resampled(sample, articles, sampled_ids)
                usable_rows += chunk.articles["reason"].null_count()
        yield Spool(sample, usable_rows, chunk_paths, stack(first_values))


def _resampled(sample: pl.DataFrame, articles: pl.DataFrame, ids: Sequence[str]) -> pl.DataFrame:
    """Add a chunk's usable rows to the sample, and keep those with the lowest keys."""
    usable = articles.filter(pl.col("reason").is_null())
    both = pl.concat([sample, usable], how="diagonal")
    return copied(both.filter(has_low_key(SAMPLE_SIZE) | pl.col("id").is_in(ids)))
