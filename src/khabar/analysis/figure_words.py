"""What each word means to a figure. A word's role is one letter, so that a pattern of letters can match a phrase."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple

import numpy as np
import polars as pl

from khabar.analysis.lexicon import Lexicon
from khabar.text.languages.stopwords import are_stop_words
from khabar.text.normalise import fold
from khabar.text.words import Words, ranges, running_total
from khabar.types import Flags, Floats, Ints

# The letter of each list in a language's `figures.toml`. A word in two lists has the later role.
ROLES = {
    "barrier": "B",
    "reaching": "R",
    "measure": "U",
    "label": "L",
    "people": "P",
    "attackers": "A",
    "including": "I",
    "hedge": "H",
    "filler": "_",
    "background": "G",
    "rise": "+",
    "fall": "-",
    "total": "T",
    "toll": "O",
    "verb": "V",
}
WORD = "w"
STOP_WORD = "s"
CUE = "C"  # names a toll, as "dead" does
DIGITS = "D"
SPELT = "S"
MULTIPLIER = "M"
PLURAL = "Z"
MONTH = "Y"  # both a measure and a label
_MOST_DIGITS = 12  # a longer number is a code or a telephone number
_JOINED_DIGITS = r"\d[\p{L}--\p{Latin}]|[\p{L}--\p{Latin}]\d"  # Urdu's typists often leave out the space


class _Meaning(NamedTuple):
    role: str
    value: float = 0
    toll: str | None = None


@dataclass(frozen=True)
class FigureWords:
    """Words with their roles, end to end. Each array has an entry for each word.

    Attributes:
        terms: The words that are used.
        term_ids: The number of its term.
        sources: Its number among the `Words` that it came from.
        sentences: The number of its sentence.
        after_break: Whether punctuation or the start of a sentence comes before it.
        is_attached: Whether one mark and no space comes before it, as in "1,000" and "10:30".
        roles: Its role. The words after the first of a listed phrase are fillers.
        values: The number that it stands for, or 0.
        tolls: The name of the toll that it is a cue for, or None.
    """

    terms: pl.Series
    term_ids: Ints
    sources: Ints
    sentences: Ints
    after_break: Flags
    is_attached: Flags
    roles: np.ndarray
    values: Floats
    tolls: np.ndarray

    @classmethod
    def of(cls, words: Words, languages: Iterable[str]) -> "FigureWords":
        """Read the words by the lists of those languages. Digits need no list."""
        codes = tuple(sorted(set(languages)))
        terms, term_ids, sources = _with_digits_apart(words)
        is_first_part = np.diff(sources, prepend=-1) > 0
        opens_sentence = words.depths == 0
        after_break = (words.after_break | opens_sentence)[sources] & is_first_part
        gaps = words.starts - np.roll(words.starts + words.sizes, 1)
        is_attached = ((gaps == 1) & ~opens_sentence)[sources] & after_break
        meanings = [_Meaning(WORD), _Meaning(ROLES["filler"]), *_meanings(codes).values()]
        entries = _look_up(terms, term_ids, after_break, _lexicon(codes))
        roles = np.array([meaning.role for meaning in meanings], "S1")[entries]
        roles[(entries == 0) & are_stop_words(terms, codes)[term_ids]] = STOP_WORD
        term_values = _digit_values(terms)[term_ids]
        roles[term_values >= 0] = DIGITS
        values = np.array([meaning.value for meaning in meanings], float)[entries] + term_values.clip(0)
        tolls = np.array([meaning.toll for meaning in meanings], object)[entries]
        return cls(terms, term_ids, sources, words.rows[sources], after_break, is_attached, roles, values, tolls)

    def have(self, roles: str) -> Flags:
        """Flag the words that have any of those roles."""
        letters = self.roles.view(np.uint8)
        return np.logical_or.reduce([letters == role for role in roles.encode()])


def may_have_tolls(words: Words, languages: Iterable[str]) -> Flags:
    """Flag the sentences with a word that may be a toll's cue. It is far quicker than reading them."""
    meanings = _meanings(tuple(sorted(set(languages)))).items()
    cues = [
        max(phrase.split("_")[::-1], key=len)
        for phrase, meaning in meanings
        if meaning.toll or meaning.role == ROLES["toll"]
    ]
    is_cue = words.terms.is_in(cues).to_numpy(writable=True)
    numbered = words.terms.str.contains(r"\d").arg_true()
    joined = words.terms.gather(numbered)
    is_cue[numbered] = joined.str.replace(r"^.*\d", "").is_in(cues) | joined.str.replace(r"\d.*", "").is_in(cues)
    return np.bincount(words.rows[is_cue[words.term_ids]], minlength=len(words)) > 0


def has_toll_words(language: str) -> bool:
    """Tell whether the language has the lists by which a toll is told from any other count."""
    return _lists_of(language).is_file()


def _lists_of(language: str) -> Traversable:
    return files("khabar.text.languages") / language / "figures.toml"


def _with_digits_apart(words: Words) -> tuple[pl.Series, Ints, Ints]:
    """Part numbers from the words that they are joined to. Give the terms, and each part's term and whole word."""
    numbered = words.terms.str.contains(r"\d").arg_true()
    joined = numbered.filter(words.terms.gather(numbered).str.contains(_JOINED_DIGITS))
    parts = words.terms.gather(joined).str.extract_all(r"\d+|\D+")
    sizes = np.ones(len(words.terms), int)
    sizes[joined] = parts.list.len()
    first_parts = np.arange(len(words.terms))
    first_parts[joined] = len(words.terms) + running_total(sizes[joined])[:-1]
    terms = pl.concat([words.terms, parts.explode(empty_as_null=False)], rechunk=True)
    part_counts = sizes[words.term_ids]
    return terms, ranges(first_parts[words.term_ids], part_counts), np.repeat(np.arange(len(part_counts)), part_counts)


def _digit_values(terms: pl.Series) -> Ints:
    """Give each term that is a number in digits its value, and any other -1."""
    places = (terms.str.contains(r"^\d+$") & (terms.str.len_chars() <= _MOST_DIGITS)).arg_true()
    values = np.full(len(terms), -1)
    # Python may not know the newest scripts.
    values[places] = [int(term) if term.isdecimal() else -1 for term in terms.gather(places)]
    return values


def _look_up(terms: pl.Series, term_ids: Ints, after_break: Flags, lexicon: Lexicon) -> Ints:
    """Give each word 0 if it is not listed, 1 if it continues a phrase, and else 2 more than its phrase's number."""
    starts, phrases = lexicon.find(terms, term_ids, after_break)
    lengths = lexicon.lengths[phrases]
    places = ranges(starts, lengths)
    phrases = np.repeat(phrases, lengths)
    is_first = places == np.repeat(starts, lengths)
    # Where phrases overlap, the longest wins, and then the last listed.
    claims = 2 * (lexicon.lengths[phrases] * len(lexicon.phrases) + phrases) + is_first
    best_claims = np.zeros(len(term_ids), int)
    np.maximum.at(best_claims, places, claims)
    wins = claims == best_claims[places]
    entries = np.zeros(len(term_ids), int)
    entries[places[wins]] = np.where(is_first, phrases + 2, 1)[wins]
    return entries


@cache
def _lexicon(languages: tuple[str, ...]) -> Lexicon:
    return Lexicon(list(_meanings(languages)))


@cache
def _meanings(languages: tuple[str, ...]) -> dict[str, _Meaning]:
    """Give the meaning of each folded word or phrase in the lists of those languages."""
    meanings: dict[str, _Meaning] = {}
    for language in languages:
        if has_toll_words(language):
            meanings |= _read_meanings(tomllib.loads(_lists_of(language).read_text("utf-8")))
    return dict(zip(fold(pl.Series(list(meanings), dtype=pl.String)), meanings.values(), strict=True))


def _read_meanings(lists: dict) -> dict[str, _Meaning]:
    units = enumerate(lists["units"].split())
    meanings = {word: _Meaning(SPELT, value) for value, spellings in units for word in spellings.split("/")}
    for name, role in {"numbers": SPELT, "multipliers": MULTIPLIER, "plurals": PLURAL}.items():
        meanings |= {word: _Meaning(role, int(value)) for value, text in lists[name].items() for word in text.split()}
    meanings |= {word: _Meaning(CUE, toll=toll) for toll, text in lists["tolls"].items() for word in text.split()}
    for name, role in ROLES.items():
        for word in lists["roles"].get(name, "").split():
            earlier = meanings.get(word, _Meaning(WORD))
            is_month = name == "label" and earlier.role == ROLES["measure"]
            meanings[word] = earlier._replace(role=MONTH if is_month else role)
    return meanings
