"""The articles that topics are found on. They and their order depend on the texts alone, never on the row order."""

from hashlib import blake2b

import numpy as np
import polars as pl

from khabar.text.analysis import Texts
from khabar.text.copies import copy_groups, signatures
from khabar.types import Ints

SAMPLE_SIZE = 8000


def text_keys(articles: pl.DataFrame) -> pl.Series:
    """A number for each distinct title and text, the same in every run and version."""
    joined = (articles["title"] + "\n" + articles["text"]).cast(pl.Binary)
    if "vector" in articles.columns:
        joined += pl.Series([vector.tobytes() for vector in articles["vector"].to_numpy()])
    digests = b"".join(blake2b(text, digest_size=8).digest() for text in joined)
    return pl.Series("key", np.frombuffer(digests, "<i8"))


def draw_sample(articles: pl.DataFrame) -> pl.DataFrame:
    """Distinct texts, each with its number of `copies`, in the order of their keys, which is as good as random."""
    keyed = articles.select("key", "source").with_row_index("place").sort("key", "source", nulls_last=True)
    drawn = keyed.group_by("key", maintain_order=True).agg(pl.first("place"), copies=pl.len()).head(SAMPLE_SIZE)
    return articles[drawn["place"]].with_columns(drawn["copies"])


def thin_copies(texts: Texts, fewest: int) -> tuple[Texts, Ints]:
    """One article for each wire story, and their rows with each repeated as often as it has votes.

    A story gets a vote for each doubling of its copies: enough to be a topic, not to outvote the rest.
    """
    groups = np.where(texts.words.lengths > 0, copy_groups(signatures(texts.words)), np.arange(len(texts)))
    originals = np.unique(groups)
    if len(originals) < fewest:
        return texts, np.arange(len(texts))
    copies = np.bincount(groups, texts.articles["copies"].to_numpy())[originals]
    # What the whole corpus repeats alike, such as a file given four times, is no sign of importance.
    votes = np.log2(copies / copies.min()).astype(int).clip(1, None)
    return texts.take(originals), np.repeat(np.arange(len(originals)), votes)
