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

from khabar.text.languages.stopwords import are_stop_words
from khabar.text.normalise import fold
from khabar.text.words import Words, number_strings, ranges, running_total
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
_NUMBER = r"^\d{1,12}$"  # a longer number is a code or a telephone number
_JOINED_DIGITS = r"\d[\p{L}--\p{Latin}]|[\p{L}--\p{Latin}]\d"  # Urdu's typists often leave out the space


class _Meaning(NamedTuple):
    role: str
    value: float = 0
    toll: str | None = None


@dataclass(frozen=True)
class FigureWords:
    """Words with their roles, end to end. Each array has an entry for each word.

    Attributes:
        terms: Each distinct word.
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
        after_break = (words.after_break | (words.depths == 0))[sources] & is_first_part
        gaps = words.starts - np.roll(words.starts + words.sizes, 1)
        is_attached = ((gaps == 1) & (words.depths > 0))[sources] & after_break
        meanings, entries = _look_up(terms, term_ids, after_break, codes)
        roles, values, tolls = (np.array(column)[entries] for column in zip(*meanings, strict=True))
        roles = roles.astype("S1")
        roles[(entries == 0) & are_stop_words(terms, codes)[term_ids]] = STOP_WORD
        digits = terms.filter(terms.str.contains(_NUMBER))
        numbers = {term: int(term) for term in digits if term.isdecimal()}  # Python may not know the newest scripts
        term_values = terms.replace_strict(numbers, default=-1, return_dtype=pl.Int64).to_numpy()[term_ids]
        roles[term_values >= 0] = DIGITS
        values = values + term_values.clip(0).astype(float)
        return cls(terms, term_ids, sources, words.rows[sources], after_break, is_attached, roles, values, tolls)

    def have(self, roles: str) -> Flags:
        """Flag the words that have any of those roles."""
        return np.isin(self.roles.view(np.uint8), list(roles.encode()))


def may_have_tolls(words: Words, languages: Iterable[str]) -> Flags:
    """Flag the sentences with a word that may be a toll's cue. It is far quicker than reading them."""
    meanings = _meanings(tuple(sorted(set(languages)))).items()
    cues = [
        max(phrase.split("_")[::-1], key=len)
        for phrase, meaning in meanings
        if meaning.toll or meaning.role == ROLES["toll"]
    ]
    is_cue = words.terms.str.replace(r"^.*\d", "").is_in(cues) | words.terms.str.replace(r"\d.*", "").is_in(cues)
    return np.bincount(words.rows[is_cue.to_numpy()[words.term_ids]], minlength=len(words)) > 0


def has_toll_words(language: str) -> bool:
    """Tell whether the language has the lists by which a toll is told from any other count."""
    return _lists_of(language).is_file()


def _lists_of(language: str) -> Traversable:
    return files("khabar.text.languages") / language / "figures.toml"


def _with_digits_apart(words: Words) -> tuple[pl.Series, Ints, Ints]:
    """Part numbers from the words that they are joined to. Give the terms, and each part's term and whole word."""
    term = pl.col("term")
    parts = pl.when(term.str.contains(_JOINED_DIGITS)).then(term.str.extract_all(r"\d+|\D+"))
    parts_of_term = words.terms.to_frame("term").select(parts.otherwise(pl.concat_list(term))).to_series()
    sizes = parts_of_term.list.len().to_numpy().astype(int)
    terms, term_of_part = number_strings(parts_of_term.explode(empty_as_null=False))
    term_ids = term_of_part[ranges(running_total(sizes)[words.term_ids], sizes[words.term_ids])]
    return terms, term_ids, np.repeat(np.arange(len(words.term_ids)), sizes[words.term_ids])


def _look_up(
    terms: pl.Series, term_ids: Ints, after_break: Flags, languages: tuple[str, ...]
) -> tuple[list[_Meaning], Ints]:
    """List the meanings, and give each word the number of its own. That of an unlisted word is 0."""
    listed = _meanings(languages)
    meanings = [_Meaning(WORD), _Meaning(ROLES["filler"]), *listed.values()]
    phrases = [phrase.split("_") for phrase in listed]
    known = terms.is_in([word for phrase in phrases for word in phrase]).arg_true()
    ids = dict(zip(terms.gather(known), known, strict=True))
    candidates = np.flatnonzero(np.isin(term_ids, known.to_numpy()))
    candidate_terms = term_ids[candidates]
    continuing = np.append(np.where(after_break, -1, term_ids), -1)
    entries = np.zeros(len(term_ids), np.int16)
    for entry, phrase in sorted(enumerate(phrases, 2), key=lambda pair: len(pair[1])):  # the longest phrase wins
        if all(word in ids for word in phrase):
            starts = candidates[candidate_terms == ids[phrase[0]]]
            for step, word in enumerate(phrase[1:], 1):
                starts = starts[continuing[starts + step] == ids[word]]
            entries[starts[:, None] + np.arange(len(phrase))] = 1
            entries[starts] = entry
    return meanings, entries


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
