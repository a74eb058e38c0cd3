"""The articles that a method learns from. They and their order depend on the texts alone, never on the row order."""

from collections.abc import Callable, Iterable
from hashlib import blake2b

import numpy as np
import polars as pl

from khabar.corpus.table import BATCH_ROWS
from khabar.text.normalise import INVISIBLE

SAMPLE_SIZE = 8000
_UNSEEN_BUT_SPACE = rf"[\s\p{{Cc}}{INVISIBLE}--[ ]]+"


def text_keys(articles: pl.DataFrame) -> pl.Series:
    """Give each distinct title and text a number, the same in every run.

    Only visible characters count, so a text keeps its key however a program respaces it or ends its lines.
    """
    return _keys(articles, _visible_bytes, kind=b"visible")


def format_1_keys(articles: pl.DataFrame) -> pl.Series:
    """Give the keys by which a model of format 1 knows its articles. Every byte counts in these."""
    return _keys(articles, _all_bytes)


def _visible_bytes(articles: pl.DataFrame) -> Iterable[bytes]:
    fields = articles.select(pl.col("title", "text").str.replace_all(_UNSEEN_BUT_SPACE, ""))
    # Plain spaces are so many that a pattern would take several times as long to drop them.
    return (text.translate(None, b" ") for text in _all_bytes(fields))


def _all_bytes(articles: pl.DataFrame) -> Iterable[bytes]:
    return (articles["title"] + "\n" + articles["text"]).cast(pl.Binary)


def _keys(
    articles: pl.DataFrame, contents_of: Callable[[pl.DataFrame], Iterable[bytes]], kind: bytes = b""
) -> pl.Series:
    """Hash each article's contents. Keys of one `kind` never equal those of another."""
    digests = bytearray()
    for batch in articles.iter_slices(BATCH_ROWS):
        contents = contents_of(batch)
        if "vector" in batch.columns:
            vectors = batch["vector"].to_numpy()
            contents = (text + vector.tobytes() for text, vector in zip(contents, vectors, strict=True))
        digests += b"".join(blake2b(content, digest_size=8, person=kind).digest() for content in contents)
    return pl.Series("key", np.frombuffer(digests, "<i8"))


def draw_sample(articles: pl.DataFrame) -> pl.DataFrame:
    """Distinct texts, each with its number of `copies`, in the order of their keys, which is as good as random."""
    keyed = articles.select("key", "source").with_row_index("place").sort("key", "source", nulls_last=True)
    drawn = keyed.group_by("key", maintain_order=True).agg(pl.first("place"), copies=pl.len()).head(SAMPLE_SIZE)
    return articles[drawn["place"]].with_columns(drawn["copies"])
