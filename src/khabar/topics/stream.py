"""Topics from file to file, with no more in memory than a chunk, the sample and the model."""

import tempfile
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import polars as pl

from khabar import progress
from khabar.corpus.sample import SAMPLE_SIZE, text_keys
from khabar.corpus.table import stack
from khabar.corpus.write import with_results, write_parts, write_table
from khabar.topics.find import find_topics, place_corpus
from khabar.topics.guide import read_guide
from khabar.topics.model import Model
from khabar.topics.options import TopicOptions
from khabar.topics.result import NOISE_REASON, described, named
from khabar.topics.saved import load_model
from khabar.types import Corpus

_RESULTS = ("topic", "topic_name", "subtopic", "subtopic_name")


def stream_topics(chunks: Iterator[Corpus], options: TopicOptions, out: Path) -> pl.DataFrame:
    """Write what `find_topics` would give, and return the table of topics.

    The input is read once, since it may be a pipe. Its chunks wait on disk beside `out` until the topics are known.
    """
    opening = list(islice(chunks, 2))
    if len(opening) == 1:
        found = find_topics(opening[0], options)
        write_table(found.articles, out)
        return found.topics
    chunks = chain(iter(opening), chunks)
    del opening
    model = load_model(Path(options.model)) if options.model else None
    examples = [seed for seeds in read_guide(options.guide).values() for seed in seeds] if options.guide else []
    room = next(parent for parent in out.resolve().parents if parent.exists())
    with tempfile.TemporaryDirectory(prefix=".khabar-", dir=room) as name:
        waiting, sample, size, first_values = [], pl.DataFrame(), 0, []
        with progress.task("Reading"):
            for number, chunk in enumerate(chunks):
                table = with_results(
                    chunk, chunk.articles.select(**dict.fromkeys(_RESULTS, pl.lit(None)), reason="reason")
                )
                waiting.append((Path(name, f"articles-{number}"), Path(name, f"table-{number}")))
                for frame, path in zip((chunk.articles, table), waiting[-1], strict=True):
                    frame.write_parquet(path, compression="lz4", statistics=False)
                first_values.append(table.select(pl.all().drop_nulls().first()).shrink_to_fit())
                sample, size = (
                    _resampled(sample, chunk.articles, examples),
                    size + chunk.articles["reason"].null_count(),
                )
        model = model or find_topics(_corpus(sample.drop("key")), options, size=size).model
        labels: list[pl.Series] = []

        def placed(model: Model, kinds: pl.DataFrame) -> Iterator[pl.DataFrame]:
            with progress.task("Writing", size) as advance:
                for articles, table in waiting:
                    results = place_corpus(model, _corpus(pl.read_parquet(articles)))
                    labels.append(results["topic"])
                    # Stacked under a value of every chunk, each column takes the type that suits them all.
                    rows = stack([kinds, pl.read_parquet(table)])[len(kinds) :].with_columns(named(model, results))
                    noise = pl.when(pl.col("topic").is_null()).then(pl.lit(NOISE_REASON))
                    yield rows.with_columns(pl.col("reason").cast(pl.String).fill_null(noise))
                    advance(labels[-1].count())

        write_parts(placed(model, stack(first_values)), out)
    topics = described("topic", model.descriptions, pl.concat(labels))
    return topics.sort("articles", descending=True, maintain_order=True)


def _resampled(sample: pl.DataFrame, articles: pl.DataFrame, examples: list[str]) -> pl.DataFrame:
    """Every row whose text could still be in the final sample, and the guide's example articles."""
    usable = articles.filter(pl.col("reason").is_null())
    both = pl.concat([sample, usable.with_columns(text_keys(usable))], how="diagonal")
    kept = both.filter(
        (pl.col("key") <= pl.col("key").unique().bottom_k(SAMPLE_SIZE).max()) | pl.col("id").is_in(examples)
    )
    return pl.read_ipc(kept.write_ipc(None).getvalue())  # a copy: a filtered frame would pin its whole chunk in memory


def _corpus(articles: pl.DataFrame) -> Corpus:
    return Corpus(articles, articles.select("id"), {})
