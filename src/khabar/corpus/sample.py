"""The articles that a method learns from. They and their order depend on the texts alone, never on the row order."""

from hashlib import blake2b

import numpy as np
import polars as pl

from khabar.corpus.table import BATCH_ROWS

SAMPLE_SIZE = 8000


def text_keys(articles: pl.DataFrame) -> pl.Series:
    """A number for each distinct title and text, the same in every run and version."""
    digests = b"".join(map(_digests, articles.iter_slices(BATCH_ROWS)))
    return pl.Series("key", np.frombuffer(digests, "<i8"))


def _digests(articles: pl.DataFrame) -> bytes:
    joined = (articles["title"] + "\n" + articles["text"]).cast(pl.Binary)
    if "vector" in articles.columns:
        joined += pl.Series([vector.tobytes() for vector in articles["vector"].to_numpy()])
    return b"".join(blake2b(text, digest_size=8).digest() for text in joined)


def draw_sample(articles: pl.DataFrame) -> pl.DataFrame:
    """Distinct texts, each with its number of `copies`, in the order of their keys, which is as good as random."""
    keyed = articles.select("key", "source").with_row_index("place").sort("key", "source", nulls_last=True)
    drawn = keyed.group_by("key", maintain_order=True).agg(pl.first("place"), copies=pl.len()).head(SAMPLE_SIZE)
    return articles[drawn["place"]].with_columns(drawn["copies"])
