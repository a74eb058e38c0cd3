"""The articles that a method learns from. They and their order depend on the texts alone, never on the row order."""

from collections.abc import Iterable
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
    return _keys(articles, is_visible_only=True)


def format_1_keys(articles: pl.DataFrame) -> pl.Series:
    """Give the keys by which a model of format 1 knows its articles. Every byte counts in these."""
    return _keys(articles, is_visible_only=False)


def _keys(articles: pl.DataFrame, is_visible_only: bool) -> pl.Series:
    """Hash each article's contents. Keys of the one kind never equal those of the other."""
    kind = b"visible" if is_visible_only else b""
    digests = bytearray()
    for batch in articles.iter_slices(BATCH_ROWS):
        if is_visible_only:
            batch = batch.with_columns(pl.col("title", "text").str.replace_all(_UNSEEN_BUT_SPACE, ""))
        contents: Iterable[bytes] = (batch["title"] + "\n" + batch["text"]).cast(pl.Binary)
        if is_visible_only:  # plain spaces are so many that the pattern would take several times as long to drop them
            contents = (text.translate(None, b" ") for text in contents)
        if "vector" in batch.columns:
            vectors = batch["vector"].to_numpy()
            contents = (text + vector.tobytes() for text, vector in zip(contents, vectors, strict=True))
        digests += b"".join(blake2b(content, digest_size=8, person=kind).digest() for content in contents)
    return pl.Series("key", np.frombuffer(digests, "<i8"))


def has_low_key(count: int) -> pl.Expr:
    """Flag the articles whose `key` is among the `count` lowest. Those are the texts that a sample takes first."""
    return pl.col("key") <= pl.col("key").unique().bottom_k(count).max()


def draw_sample(articles: pl.DataFrame) -> pl.DataFrame:
    """Draw the articles to learn from, in the order of their keys, which is as good as random.

    Args:
        articles: A frame with `key` and `source`.

    Returns:
        One row for each distinct text, up to `SAMPLE_SIZE`, with its number of `copies`.
    """
    keyed = articles.select("key", "source").with_row_index("row").sort("key", "source", nulls_last=True)
    drawn = keyed.group_by("key", maintain_order=True).agg(pl.first("row"), copies=pl.len()).head(SAMPLE_SIZE)
    return articles[drawn["row"]].with_columns(drawn["copies"])
