"""The words and phrases of one language's articles that could serve as keywords."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import regex
import scipy.sparse as sp

from khabar.analysis.documents import Documents
from khabar.text.languages import word_list
from khabar.text.normalise import fold
from khabar.text.tokeniser import UNSPACED
from khabar.text.weights import document_frequencies
from khabar.text.words import Words
from khabar.types import Flags, Ints

LONGEST = 4
BOUND_SHARE = 0.7  # a word that is this often inside one phrase, as "Angeles" is, does not stand alone
PHRASE_SHARE = 0.1  # of its rarest word's articles; below it, the words merely happen to meet
_UNSPACED_GAP = regex.compile(rf"(?<={UNSPACED}) (?={UNSPACED})")
_NOT_SHOWN = regex.compile(r"(?V1)[[\p{Cf}\u0640]--[\u200c\u200d]]|['’]s$")


@dataclass(frozen=True)
class Phrases:
    words: Words
    counts: sp.csr_array  # articles by phrases, a word being a phrase of length one
    lengths: Ints
    is_lone_letter: Flags
    places: sp.csr_array  # phrases by the places in `words` where they start

    @classmethod
    def find(cls, texts: Documents, language: str) -> "Phrases":
        words = texts.words
        starts = _starts(texts, language)
        ids = np.full((LONGEST, len(words.term_ids)), -1, np.int32)
        lengths: list[int] = []
        for length, places in enumerate(starts, 1):
            runs = words.term_ids if length == 1 else words.run_hashes(length)
            _, local, uses = np.unique(runs[places], return_inverse=True, return_counts=True)
            is_kept = uses >= (1 if length == 1 else 2)
            ids[length - 1, places] = np.where(is_kept, len(lengths) + np.cumsum(is_kept) - 1, -1)[local]
            lengths += [length] * int(is_kept.sum())
        extra, places = np.nonzero(ids >= 0)
        found, ones = ids[extra, places], np.ones(len(places), np.float32)
        emphasis = ones + (words.fields[places] % 2 == 0)  # a title's words count twice
        counts = sp.csc_array((emphasis, (words.rows[places], found)), (len(words), len(lengths))).tocsr()
        by_phrase = sp.csr_array((ones, (found, places)), (len(lengths), ids.shape[1]))
        first_places = by_phrase.indices[by_phrase.indptr[:-1]]
        whole = _stand_alone(ids, first_places, np.array(lengths, int), document_frequencies(counts))
        sizes = np.array(lengths, int)[whole]
        is_lone_letter = (sizes == 1) & (
            words.terms.str.len_chars().to_numpy()[words.term_ids[first_places[whole]]] == 1
        )
        return cls(words, counts[:, whole], sizes, is_lone_letter, by_phrase[whole])

    def terms(self, phrase: int) -> list[str]:
        return [self._terms[term] for term in self.words.term_ids[self._uses(phrase, 1)[0]]]

    def spelling(self, phrase: int) -> str:
        """The way that the articles most often write it."""
        ways = Counter(map(tuple, self.words.spelling_ids[self._uses(phrase, 200)].tolist()))
        commonest = min(ways, key=lambda way: (-ways[way], way))
        return _UNSPACED_GAP.sub("", _NOT_SHOWN.sub("", " ".join(self._spellings[word] for word in commonest)))

    @cached_property
    def _terms(self) -> list[str]:
        return self.words.terms.to_list()

    @cached_property
    def _spellings(self) -> list[str]:
        return self.words.spellings.to_list()

    def _uses(self, phrase: int, most: int) -> Ints:
        starts = self.places.indices[slice(*self.places.indptr[phrase : phrase + 2])]
        return starts[:most, None] + np.arange(self.lengths[phrase])


def _starts(texts: Documents, language: str) -> list[Ints]:
    """For each length, where a phrase could start: unbroken, with content words or whole abbreviations at its ends."""
    words, terms = texts.words, texts.words.terms
    is_wordy = terms.str.contains(r"\p{L}.*[\p{L}\p{M}\p{N}]|\p{Han}").to_numpy()
    is_initial, is_amount = (
        terms.is_in(fold(pl.Series(word_list(language, name), dtype=pl.String)).implode()).to_numpy()
        for name in ("initials", "amounts")
    )
    is_content = (is_wordy & ~texts.is_stop_term & ~is_initial & ~is_amount)[words.term_ids]
    initials = is_initial[words.term_ids]
    goes_on = initials & np.roll(initials, 1) & ~words.after_break
    opens = is_content | (np.roll(goes_on, -1) & ~goes_on)
    closes = is_content | (goes_on & ~np.roll(goes_on, -1))
    starts: list[Ints] = [np.flatnonzero(is_content)]
    for step in range(1, LONGEST):
        opens &= ~np.roll(words.after_break, -step)
        starts.append(np.flatnonzero(opens & np.roll(closes, -step)))
    return starts


def _stand_alone(ids: Ints, places: Ints, lengths: Ints, articles: Ints) -> Flags:
    """Neither a chance meeting of words, nor a fragment of something longer."""
    rarest, in_longer = np.full(len(lengths), np.inf), np.zeros(len(lengths), articles.dtype)
    for length in range(2, LONGEST + 1):
        phrases = np.flatnonzero(lengths == length)
        for part_length in range(1, length):
            for offset in range(length - part_length + 1):
                parts = ids[part_length - 1, places[phrases] + offset]
                wholes, parts = phrases[parts >= 0], parts[parts >= 0]
                np.maximum.at(in_longer, parts, np.where(articles[wholes] > 2, articles[wholes], 0))
                if part_length == 1:
                    rarest[wholes] = np.minimum(rarest[wholes], articles[parts])
    return (np.isinf(rarest) | (articles >= PHRASE_SHARE * rarest)) & (in_longer < BOUND_SHARE * articles)
