"""The articles that topics are found on. They and their order depend on the texts alone, never on the row order."""

from hashlib import blake2b

import numpy as np
import polars as pl

from khabar.text.analysis import Texts
from khabar.text.copies import copy_groups, signatures

SAMPLE_SIZE = 8000


def text_keys(articles: pl.DataFrame) -> pl.Series:
    """A number for each distinct title and text, the same in every run and version."""
    joined = (articles["title"] + "\n" + articles["text"]).cast(pl.Binary)
    digests = b"".join(blake2b(text, digest_size=8).digest() for text in joined)
    return pl.Series("key", np.frombuffer(digests, "<i8"))


def draw_sample(articles: pl.DataFrame) -> pl.DataFrame:
    """Distinct texts in the order of their keys, which is as good as random."""
    keyed = articles.select("key", "source").with_row_index("place").sort("key", "source", nulls_last=True)
    return articles[keyed.unique("key", keep="first", maintain_order=True)["place"].head(SAMPLE_SIZE)]


def without_copies(texts: Texts, fewest: int) -> Texts:
    """One article for each wire story, so that its copies cannot outvote the rest; all, if that leaves too few."""
    originals = np.unique(copy_groups(signatures(texts.words)))
    return texts.take(originals) if fewest <= len(originals) < len(texts) else texts
