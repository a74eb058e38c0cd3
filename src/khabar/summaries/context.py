"""Which sentences cannot be quoted alone, because they would lose their speaker or seem to have another."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache

import numpy as np
import polars as pl
import regex

from khabar.text.languages import word_list
from khabar.text.normalise import fold
from khabar.text.sentences import Span
from khabar.text.words import Words
from khabar.types import Flags, Ints

SPEAKER_WORDS, SPEAKER_WORDS_BY_QUOTE = 12, 3  # how far "he" may stand before "said"
SPEAKER_SENTENCES = 6  # how far back a speaker is looked for

_DOUBLE, _SINGLE = '"“”„«»', "'‘’"
# Languages disagree on which way the marks face, so a mark opens or closes by what stands beside it.
_QUOTATION = regex.compile(
    rf"""(?=[{_DOUBLE}{_SINGLE}「])(?:
      (?<!\d) [{_DOUBLE}] (?<![\p{{Latin}}.!?۔].) [^{_DOUBLE}\n]{{1,1500}} (?:[{_DOUBLE}]|(?=\n|\Z))
    | 「 [^」\n]{{1,1500}} 」
    | (?<![\p{{L}}\p{{N}}.,!?۔؟{_SINGLE}]) [{_SINGLE}]{{1,2}} (?=[ ]?\p{{L}})
      (?:[^{_SINGLE}\n]|(?<=\p{{Latin}})['’](?=\p{{Latin}})){{1,1000}}+ [{_SINGLE}]{{1,2}}
    )""",
    regex.VERBOSE,
)
_WORDY = regex.compile(r"[\p{L}\p{N}]")


def quotation_ties(text: str, spans: Sequence[Span]) -> list[tuple[int, int]]:
    """(Sentence, one that it needs). A quotation is taken whole, and a bare one with the sentence before it."""
    starts, ties = [start for start, _ in spans], []
    for found in _QUOTATION.finditer(text, starts[0]):
        first, last = (bisect_right(starts, place) - 1 for place in (found.start(), found.end() - 2))
        ties += [pair for inner in range(first, last) for pair in ((inner, inner + 1), (inner + 1, inner))]
        before, after = (starts[first], found.start()), (found.end(), max(found.end(), spans[last][1]))
        if first and not _WORDY.search(text, *before) and not _WORDY.search(text, *after):
            ties.append((first, first - 1))
    return ties


def word_ties(words: Words, texts: pl.Series, orders: Ints, languages: Sequence[str]) -> tuple[Ints, Flags]:
    """Pairs of (sentence, one that it needs), and the sentences whose speaker is nowhere before them.

    `words` has a sentence in each body, and `orders` numbers the sentences of each article from 0.
    """
    rows, spoken_in = np.arange(len(words)), np.array(languages)

    def first(name: str) -> Ints:
        """How many words of each sentence come before a phrase of that list; infinite where there is none."""
        depths = np.full(len(words), np.inf)
        for language in set(languages):
            places = _find(words, _phrases(language, name))
            places = places[spoken_in[words.rows[places]] == language]
            np.minimum.at(depths, words.rows[places], places - words.field_starts[words.fields[places]])
        return depths

    verb, has_quote = first("speech"), texts.str.contains(f"[{_DOUBLE}]").to_numpy()
    reports = np.isfinite(verb)
    unnamed = np.zeros(len(words), bool)
    for language in set(languages):
        places = _find(words, _phrases(language, "speakers"))
        at = words.rows[places]
        gap = verb[at] - (places - words.field_starts[words.fields[places]])
        reach = np.where(has_quote[at], SPEAKER_WORDS_BY_QUOTE, SPEAKER_WORDS)
        unnamed[at[(gap > 0) & (gap <= reach) & (spoken_in[at] == language)]] = True
    leans = unnamed | (first("leaning") == 0)
    has_name = np.isfinite(first("agents")) | texts.str.contains(r"\p{L} \p{Lu}\p{Ll}").to_numpy()

    def latest(flags: Flags, reach: int) -> Ints:
        """The nearest flagged sentence before each, in its article and within reach, or -1."""
        found = np.r_[-1, np.maximum.accumulate(np.where(flags, rows, -1))[:-1]]
        return np.where(rows - found <= np.minimum(orders, reach), found, -1)

    # News often goes on reporting a speaker with no marks at all, and only a "we" or a "should" shows it.
    goes_on = first("opinions") < np.where(has_quote & reports, 0, verb)
    names_last_speaker = (first("attributions") < SPEAKER_WORDS) & (orders > 0)
    needs = [
        np.where(np.roll(names_last_speaker, -1) & ~reports, rows + 1, -1),
        np.where(leans & (orders > 0), rows - 1, -1),
        np.where(unnamed, latest((reports | has_name) & ~unnamed, SPEAKER_SENTENCES), -1),
        np.where(goes_on, latest(reports & ~goes_on, SPEAKER_SENTENCES), -1),
    ]
    pairs = np.vstack([np.column_stack([rows, needed])[needed >= 0] for needed in needs])
    return pairs, leans & (orders == 0)


@cache
def _phrases(language: str, name: str) -> list[list[str]]:
    return [phrase.split("_") for phrase in fold(pl.Series(word_list(language, name), dtype=pl.String))]


def _find(words: Words, phrases: list[list[str]]) -> Ints:
    """The places where any of the phrases begins."""
    numbers = {word: number for number, word in enumerate({word for phrase in phrases for word in phrase})}
    if not numbers:
        return np.zeros(0, int)
    # Urdu's ے only ever ends a word, so what follows it is a word whose space was left out.
    spelt = words.terms.str.replace("^.*ے(..)", "${1}")
    codes = spelt.replace_strict(numbers, default=-1, return_dtype=pl.Int16).to_numpy()[words.term_ids]
    candidates, found = np.flatnonzero(codes >= 0), []
    firsts = codes[candidates]
    for phrase in phrases:
        places = candidates[firsts == numbers[phrase[0]]]
        places = places[places + len(phrase) <= words.field_starts[words.fields[places] + 1]]
        for step, word in enumerate(phrase[1:], 1):
            places = places[codes[places + step] == numbers[word]]
        found.append(places)
    return np.concatenate(found)
