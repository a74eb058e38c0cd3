"""The figures that a text states: tolls, such as "12 killed", and any other number with the word that it counts."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from khabar.analysis.figure_words import DIGITS, MULTIPLIER, PLURAL, ROLES, SPELT, WORD, FigureWords, may_have_tolls
from khabar.analysis.tuning import TUNING
from khabar.text.words import Words
from khabar.types import Flags, Floats, Ints

FIGURES = {
    "sentence": pl.Int64,
    "start": pl.Int64,
    "measure": pl.String,
    "is_toll": pl.Boolean,
    "victims": pl.String,
    "value": pl.Float64,
    "low": pl.Float64,
    "high": pl.Float64,
    "is_background": pl.Boolean,
    "has_risen": pl.Boolean,
    "has_fallen": pl.Boolean,
}
DEATHS = "killed"  # a toll that does not say what it counts
IS_ROUGH = pl.col("low") < pl.col("value")  # as "about 900" is, which agrees with 950 but not with "about 1,000"
IS_VAGUE = pl.col("high") > 2 * pl.col("value")  # as "dozens" is
_CUES = "CVO"  # the roles of which every toll has one in its sentence
_YEARS = (1900, 2100)
_PLURAL_SPAN = 10  # "dozens" may be up to this many times its least

# Each word is two characters: a space, a comma for any punctuation or a line break for a new sentence; then its role.
# N is a number that may count something, and X is any other. The rest are in `figure_words.ROLES`.
_NOUNS = r"(?:[ ][wsPAR]){0,5}?"
_TOLL = re.compile(
    rf"""(?=[CVTON]) (?:
      (?: (?P<counted>[CV]) (?:[ ][wsPAR]){{0,4}}? [ ]T | T [ ]R (?:[ ][wsPA]){{0,2}} [ ](?P<named>[CV])
        | (?:(?P<kind>[CV])[ ])? O )
      (?: (?:[ ,][^CVO]){{0,14}}? [ ]R | [ ][+] | , )?? [ ]?(?P<total>N) (?![ ]B[ ][+-])  # the toll rose to 41
    | (?P<verb>V) [ ](?P<object>N) (?![ ][CV](?![ ]N))  # killing 12
    | (?<!I[ ]) (?P<subject>N) {_NOUNS} (?: [ ,]I (?:[ ,][^CV]){{1,10}}? ,? )? [ ]
      (?P<cue> C | V (?![ ]N(?![ ][CV])) )  # 12 people were killed, but not: 2 bombs killed 12
    )""",
    re.VERBOSE,
)


def find_figures(words: Words, languages: Sequence[str], with_counts: Flags) -> pl.DataFrame:
    """List the figures in some sentences or titles.

    Args:
        words: The words. Each sentence or title counts as an article with a body and no title.
        languages: The languages whose word lists are used. Without lists, no figure is known for a toll.
        with_counts: For each sentence, whether its other counts are wanted beside its tolls.

    Returns:
        A row for each figure, with the columns of `FIGURES`. It has its `sentence`, and the offset of its `start`. Its
        `measure` is the name of a toll, or else the word that it counts. A toll's `victims` is the word for them, or
        empty if they are just people. A rough `value` stands for anything from `low` to `high`. The last three flags
        say whether its sentence looks back in time, or tells of a rise or a correction.
    """
    wanted = np.flatnonzero(with_counts | may_have_tolls(words, languages))
    words = words.take(wanted)
    if not len(words.term_ids):
        return pl.DataFrame(schema=FIGURES)
    read = FigureWords.of(words, languages)
    roles, values, is_year = _read_numbers(read)
    letters = roles.view(np.uint8)
    is_spoken = letters != ord(ROLES["filler"])
    kept = np.flatnonzero(is_spoken & (letters != ord(ROLES["hedge"])))
    outline = _outline(read, roles, kept)
    places = np.flatnonzero(letters[kept] == ord("N"))
    numbers = kept[places]
    tolls = _find_tolls(read, roles, kept[_share_a_sentence(read, kept, read.have(_CUES))])
    following = [outline[2 * place + 2 : 2 * place + 8] for place in places.tolist()]
    table = pl.DataFrame(
        {
            "sentence": wanted[read.sentences[numbers]],
            "start": words.starts[read.sources[numbers]],
            "toll": pl.Series(list(map(tolls.get, numbers.tolist())), dtype=pl.String),
            "following": pl.Series(following, dtype=pl.String),
            "next_word": read.terms.gather(read.term_ids[kept.take(places + 1, mode="clip")]),
            "value": values[numbers],
            "is_plural": read.have(PLURAL)[numbers],
            "is_rough": _are_hedged(read, np.flatnonzero(is_spoken), numbers),
            "is_background": _share_a_sentence(read, numbers, read.have(ROLES["background"]) | is_year),
            "has_risen": _share_a_sentence(read, numbers, read.have(ROLES["rise"])),
            "has_fallen": _share_a_sentence(read, numbers, read.have(ROLES["fall"])),
        }
    )
    figures = _with_measures(table).select(list(FIGURES)).cast(pl.Schema(FIGURES))
    return figures.filter(figures["is_toll"] | pl.Series(with_counts[figures["sentence"].to_numpy()]))


def agrees_with(suffix: str) -> pl.Expr:
    """Tell whether a figure may be the same as the one whose columns have that suffix."""
    overlaps = (pl.col("low") <= pl.col(f"high{suffix}")) & (pl.col(f"low{suffix}") <= pl.col("high"))
    are_rough = IS_ROUGH & (pl.col(f"low{suffix}") < pl.col(f"value{suffix}"))
    return pl.when(are_rough).then(pl.col("value") == pl.col(f"value{suffix}")).otherwise(overlaps)


def _read_numbers(read: FigureWords) -> tuple[np.ndarray, Floats, Flags]:
    """Give the first word of each number the role N or X and the whole value, and flag the years."""
    is_digits = read.have(DIGITS)
    is_multiplier = read.have(MULTIPLIER)
    is_number = read.have(DIGITS + SPELT + MULTIPLIER + PLURAL)
    digit_counts = read.terms.str.len_chars().to_numpy()[read.term_ids]
    joins_digits = is_digits & np.roll(is_digits, 1) & read.is_attached
    is_thousands = joins_digits & (digit_counts == 3)
    is_unbroken = ~read.after_break | read.is_attached
    ends_tens = read.have(SPELT) & (read.values < 10) & np.roll(read.have(SPELT) & (read.values >= 20), 1)
    is_linked = is_number & np.roll(is_number, 1) & (is_multiplier | np.roll(is_multiplier, 1) | ends_tens)
    continues = joins_digits | (is_linked & is_unbroken)
    firsts = np.flatnonzero(is_number & ~continues)
    breaks = np.append(np.flatnonzero(~continues), len(continues))
    ends = breaks[breaks.searchsorted(firsts, "right")]
    values = read.values.copy()
    for first, end in zip(firsts[ends > firsts + 1].tolist(), ends[ends > firsts + 1].tolist(), strict=True):
        values[first] = _value(read.values[first:end], is_multiplier[first:end], is_thousands[first:end])

    is_year = is_digits & (read.values >= _YEARS[0]) & (read.values < _YEARS[1])
    fractions_before = np.append(0, np.cumsum(joins_digits & ~is_thousands))  # as in 2.5, 10:30 and 8-7
    has_unit = np.append(read.have("UY") & is_unbroken, False)[ends]
    has_label = np.roll(read.have("LY"), 1) & ~read.after_break
    is_name = is_year | has_label | read.is_attached  # as in F-16
    counts = (fractions_before[ends] == fractions_before[firsts]) & ~has_unit & ~is_name[firsts]
    roles = read.roles.copy()
    roles[continues] = ROLES["filler"]
    roles[firsts] = np.where(counts, b"N", b"X")
    return roles, values, is_year


def _value(values: Floats, is_multiplier: Flags, is_thousands: Flags) -> float:
    """Add up a number of several words, such as "1,200", "two hundred thousand" or "2 lakh 69 thousand 900"."""
    parts: list[float] = []
    for value, multiplies, is_group in zip(values.tolist(), is_multiplier.tolist(), is_thousands.tolist(), strict=True):
        if is_group:
            parts[-1] = 1000 * parts[-1] + value
        elif multiplies:
            smaller = sum(part for part in parts if part < value)
            parts = [*(part for part in parts if part >= value), (smaller or 1) * value]
        else:
            parts.append(value)
    return sum(parts)


def _outline(read: FigureWords, roles: np.ndarray, kept: Ints) -> str:
    """Write the kept words as `_TOLL` reads them."""
    marks = np.where(np.diff(np.cumsum(read.after_break & ~read.is_attached)[kept], prepend=0) > 0, b",", b" ")
    marks[np.diff(read.sentences[kept], prepend=-1) > 0] = b"\n"
    return np.column_stack([marks, roles[kept]]).tobytes().decode()


def _find_tolls(read: FigureWords, roles: np.ndarray, kept: Ints) -> dict[int, str]:
    """Name the toll of each kept number that has one, by the number's place among all the words."""
    tolls = {}
    for match in _TOLL.finditer(_outline(read, roles, kept)):
        number = max(map(match.start, ("total", "object", "subject")))
        cue = max(map(match.start, ("counted", "named", "kind", "verb", "cue")))
        tolls[int(kept[number // 2])] = read.tolls[kept[cue // 2]] if cue >= 0 else DEATHS
    return tolls


def _are_hedged(read: FigureWords, spoken: Ints, numbers: Ints) -> Flags:
    """Flag the numbers that have a word such as "about" just before them, or just after them as in Urdu."""
    is_hedge = np.append(read.have(ROLES["hedge"])[spoken], False)
    is_unbroken = np.append(~read.after_break[spoken], False)
    places = spoken.searchsorted(numbers)
    return (is_hedge[places - 1] & is_unbroken[places]) | (is_hedge & is_unbroken)[places + 1]


def _share_a_sentence(read: FigureWords, places: Ints, flags: Flags) -> Flags:
    """Flag the words at those places whose sentences have a flagged word."""
    has_flagged = np.zeros(read.sentences[-1] + 1, bool)
    has_flagged[read.sentences[flags]] = True
    return has_flagged[read.sentences[places]]


def _with_measures(table: pl.DataFrame) -> pl.DataFrame:
    """Say what each number measures and what range it stands for, and drop those that count nothing."""
    value = pl.col("value")
    following = pl.col("following")
    has_noun = following.str.starts_with(f" {WORD}")
    # The attackers' dead are not the dead of their attack.
    side = pl.when(following.str.contains("^(?: [ws])* A")).then(pl.lit(" attackers")).otherwise(pl.lit(""))
    slack = TUNING.rough_share * value * pl.col("is_rough")
    return table.with_columns(
        measure=pl.coalesce(pl.col("toll") + side, pl.when(has_noun & (value > 1)).then("next_word")),
        is_toll=pl.col("toll").is_not_null(),
        victims=pl.when(has_noun).then("next_word").otherwise(pl.lit("")),
        low=value - slack,
        high=pl.when("is_plural").then(_PLURAL_SPAN * value).otherwise(value + slack),
    ).drop_nulls("measure")
