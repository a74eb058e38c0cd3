"""What a page has beside its news, and a scraper takes along: captions, invitations, links and lists of links."""

from collections.abc import Sequence

import polars as pl

from khabar.analysis.datelines import have_phrases

_ADDRESS = r"://|www\."
# A list of links that has been run into the text keeps its bullets, and nothing shows where the last link ends.
_BULLET = "[٭►▶]"
_BUTTON = r"Print \p{Arabic}"
_BULLET_REACH = 4  # characters: a bullet and the spaces around it


def are_debris(texts: pl.Series, languages: Sequence[str]) -> pl.Series:
    """Flag the sentences that have an invitation, an address, a bullet or a button in them."""
    has_marks = texts.str.contains(f"{_ADDRESS}|{_BULLET}|{_BUTTON}")
    return has_marks | have_phrases(texts, "invitations", *languages, "en")


def have_credits(texts: pl.Series, languages: Sequence[str]) -> pl.Series:
    """Flag the sentences with a mark of a caption. Sites in every language use the English ones too."""
    return have_phrases(texts, "credits", *languages, "en")


def follow_bullets(table: pl.DataFrame, bodies: pl.Series) -> pl.Series:
    """Flag the sentences that come after a bullet in the middle of a line. At its start, a bullet is the author's."""
    has_bullet = bodies.str.contains(_BULLET).gather(table["article"])
    rows = (has_bullet & (table["field"] == "text")).arg_true()
    marked = table.select("start")[rows].with_columns(body=bodies.gather(table["article"].gather(rows)))
    gap_start = (pl.col("start") - _BULLET_REACH).clip(0)
    gap = pl.col("body").str.slice(gap_start, pl.col("start") - gap_start)
    follows = marked.select(gap.str.contains(_BULLET) & ~gap.str.contains("\n") & (gap_start > 0)).to_series()
    return pl.repeat(False, len(table), eager=True).scatter(rows, follows)
