"""Characters that a reader does not see. They count for nothing, unless they stand in place of spaces."""

import json
import zipfile
from functools import cache
from importlib.resources import files

import polars as pl

from khabar.text.languages.stopwords import stop_words
from khabar.text.normalise import INVISIBLE, ODD_SPACES, URDU_ONLY, fold

ZERO_WIDTH_SPACE = "\u200b"
NON_JOINER = "\u200c"
LONGEST_USUAL_WORD = 20  # letters
KNOWN_SHARE = 1 / 3  # of a text's words, more than this are known; of the scraps of broken words, fewer


def as_seen(fields: pl.DataFrame) -> pl.DataFrame:
    """Keep only what a reader sees of each field: the visible characters, with single spaces between the words."""
    visible = pl.all().str.replace_all(INVISIBLE, "")
    return with_real_spaces(fields).select(visible.str.replace_all(ODD_SPACES, " ").str.strip_chars())


def with_real_spaces(fields: pl.DataFrame) -> pl.DataFrame:
    """Put spaces for the zero-width characters that part words, and leave those that lie inside words.

    A keyboard or a program uses such a character in one way, so it is judged once for all the fields of a row.
    """
    for mark in (ZERO_WIDTH_SPACE, NON_JOINER):
        rows = fields.select(pl.any_horizontal(pl.all().str.contains(mark, literal=True))).to_series().arg_true()
        texts = fields[rows].select(pl.concat_str(pl.all(), separator=" ")).to_series()
        is_doubtful = texts.str.contains(_between_letters(mark))
        if mark == NON_JOINER:  # Persian and the scripts of India spell single words with it
            is_doubtful &= texts.str.contains(URDU_ONLY)
        if is_doubtful.any():
            parted = rows.filter(is_doubtful).gather(_where_it_parts_words(texts.filter(is_doubtful), mark))
            spaced = fields[parted].select(pl.all().str.replace_all(mark, " ", literal=True))
            fields = pl.DataFrame([field.clone().scatter(parted, spaced[field.name]) for field in fields])
    return fields


def _between_letters(mark: str) -> str:
    return rf"[\p{{L}}\p{{M}}\p{{N}}]{mark}+[\p{{L}}\p{{N}}]"


def _where_it_parts_words(texts: pl.Series, mark: str) -> pl.Series:
    """Find the texts that have more known words with `mark` read as a space than with it left out."""
    word = pl.col("word")
    runs = texts.str.extract_all(r"[\p{L}\p{M}\p{N}\p{Cf}]+").to_frame("word").with_row_index("row")
    runs = runs.explode("word").unique()
    is_marked = word.str.contains(_between_letters(mark))
    marked = runs.filter(is_marked)
    unmarked = _folded(runs.filter(~is_marked))
    joined = _tally(_folded(marked), unmarked)
    parted = _tally(_folded(marked.with_columns(word.str.split(mark)).explode("word")), unmarked)
    # One or two scraps may be words by chance, so parting starts with two misses against it.
    parted_share = parted["known"] / (parted["words"] + 2)
    joined_share = joined["known"] / joined["words"]
    is_better_parted = parted_share > joined_share.clip(KNOWN_SHARE)
    return (is_better_parted | (joined["letters"] > LONGEST_USUAL_WORD)).arg_true()


def _folded(words: pl.DataFrame) -> pl.DataFrame:
    return words.with_columns(fold(words["word"].str.replace_all(INVISIBLE, "")))


def _tally(words: pl.DataFrame, unmarked: pl.DataFrame) -> pl.DataFrame:
    """Count each text's `words` and those that are listed or that it also writes unmarked, and average their length."""
    letters = pl.col("word").str.len_chars()
    elsewhere = unmarked.unique().with_columns(is_elsewhere=True)
    is_known = pl.col("is_elsewhere").is_not_null() | pl.col("word").is_in(_listed_words().implode())
    by_text = words.join(elsewhere, on=["row", "word"], how="left").group_by("row")
    return by_text.agg(words=pl.len(), known=(is_known & (letters > 1)).sum(), letters=letters.mean()).sort("row")


@cache
def _listed_words() -> pl.Series:
    """List the segmenter's Urdu words, and the stop words of Urdu and English."""
    with files("khabar.text.languages").joinpath("ur/segmenter.zip").open("rb") as file:
        about = json.loads(zipfile.ZipFile(file).read("model.json"))
    return pl.Series([*about["words"], *stop_words("ur"), *stop_words("en")])
