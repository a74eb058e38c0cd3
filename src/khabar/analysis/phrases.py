"""The words and phrases of one language's articles that could serve as keywords."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import regex
import scipy.sparse as sp

from khabar.analysis.documents import Documents
from khabar.analysis.tuning import TUNING
from khabar.text.languages.entries import listed_terms
from khabar.text.tokeniser import UNSPACED
from khabar.text.weights import document_frequencies
from khabar.text.words import Words
from khabar.types import Flags, Ints

LONGEST = 4  # words
SPELLINGS_COUNTED = 200  # enough of a phrase's uses to tell its commonest spelling
_UNSPACED_GAP = regex.compile(rf"(?<={UNSPACED}) (?={UNSPACED})")
_NOT_SHOWN = regex.compile(r"(?V1)[[\p{Cf}\u0640]--[\u200c\u200d]]|['’]s$")


@dataclass(frozen=True)
class Phrases:
    """Numbered phrases of up to `LONGEST` words. A word is a phrase of length one.

    Attributes:
        words: The words of the articles.
        counts: How often each article uses each phrase. A use in the title counts twice.
        lengths: How many words each phrase has.
        is_lone_letter: A flag for each phrase that is a single character.
        occurrences: Phrases by the numbers of the `words` at which they start.
    """

    words: Words
    counts: sp.csr_array
    lengths: Ints
    is_lone_letter: Flags
    occurrences: sp.csr_array

    @classmethod
    def find(cls, documents: Documents, language: str) -> "Phrases":
        """Find the content words, and the repeated phrases that stand alone, of articles in that language."""
        words = documents.words
        phrase_at, lengths = _number_phrases(words, _possible_starts(documents, language))
        length_indices, starts = np.nonzero(phrase_at >= 0)
        phrases = phrase_at[length_indices, starts]
        ones = np.ones(len(starts), np.float32)
        weights = ones + (words.fields[starts] % 2 == 0)
        counts = sp.csc_array((weights, (words.rows[starts], phrases)), (len(words), len(lengths))).tocsr()
        occurrences = sp.csr_array((ones, (phrases, starts)), (len(lengths), phrase_at.shape[1]))
        first_starts = occurrences.indices[occurrences.indptr[:-1]]
        is_lone_letter = (lengths == 1) & (words.terms.str.len_chars().to_numpy()[words.term_ids[first_starts]] == 1)
        kept = _stand_alone(phrase_at, first_starts, lengths, document_frequencies(counts))
        return cls(words, counts[:, kept], lengths[kept], is_lone_letter[kept], occurrences[kept])

    def terms(self, phrase: int) -> list[str]:
        """List the folded words of a phrase."""
        return [self.words.terms.item(term) for term in self.words.term_ids[self._uses(phrase, 1)[0]].tolist()]

    def spelling(self, phrase: int) -> str:
        """Write a phrase as the articles most often write it."""
        ways = Counter(map(tuple, self.words.spelling_ids[self._uses(phrase, SPELLINGS_COUNTED)].tolist()))
        commonest = min(ways, key=lambda way: (-ways[way], way))
        return _UNSPACED_GAP.sub("", _NOT_SHOWN.sub("", " ".join(map(self.words.spellings.item, commonest))))

    def _uses(self, phrase: int, most: int) -> Ints:
        """List the numbers of the phrase's words, with a row for each of its first uses."""
        starts = self.occurrences.indices[self.occurrences.indptr[phrase] : self.occurrences.indptr[phrase + 1]]
        return starts[:most, None] + np.arange(self.lengths[phrase])


def _possible_starts(documents: Documents, language: str) -> list[Ints]:
    """List where a phrase of each length could start: unbroken, with content words or abbreviations at its ends."""
    words = documents.words
    is_wordy = words.terms.str.contains(r"\p{L}.*[\p{L}\p{M}\p{N}]|\p{Han}").to_numpy()
    is_initial = listed_terms(words, language, "initials") >= 0
    is_amount = listed_terms(words, language, "amounts") >= 0
    is_content = (is_wordy & ~documents.is_stop_term & ~is_initial & ~is_amount)[words.term_ids]
    initials = is_initial[words.term_ids]
    follows_initial = initials & np.roll(initials, 1) & ~words.after_break
    opens = is_content | (np.roll(follows_initial, -1) & ~follows_initial)
    closes = is_content | (follows_initial & ~np.roll(follows_initial, -1))
    starts: list[Ints] = [np.flatnonzero(is_content)]
    for step in range(1, LONGEST):
        opens &= ~np.roll(words.after_break, -step)
        starts.append(np.flatnonzero(opens & np.roll(closes, -step)))
    return starts


def _number_phrases(words: Words, starts_by_length: list[Ints]) -> tuple[Ints, Ints]:
    """Number the words and the repeated phrases.

    Returns:
        By length and word, the number of the phrase that starts there, or -1. Then the length of each phrase.
    """
    phrase_at = np.full((LONGEST, len(words.term_ids)), -1, np.int32)
    lengths: list[int] = []
    for length, starts in enumerate(starts_by_length, 1):
        runs = words.term_ids if length == 1 else words.run_hashes(length)
        _, run_ids, uses = np.unique(runs[starts], return_inverse=True, return_counts=True)
        is_kept = uses >= (1 if length == 1 else 2)
        phrase_at[length - 1, starts] = np.where(is_kept, len(lengths) + np.cumsum(is_kept) - 1, -1)[run_ids]
        lengths += [length] * int(is_kept.sum())
    return phrase_at, np.array(lengths, int)


def _stand_alone(phrase_at: Ints, first_starts: Ints, lengths: Ints, frequencies: Ints) -> Flags:
    """Flag the phrases that are neither a chance meeting of words nor a fragment, by their document frequencies."""
    of_rarest_word = np.full(len(lengths), np.inf)
    in_longer = np.zeros_like(frequencies)
    for length in range(2, LONGEST + 1):
        phrases = np.flatnonzero(lengths == length)
        for part_length in range(1, length):
            for offset in range(length - part_length + 1):
                parts = phrase_at[part_length - 1, first_starts[phrases] + offset]
                wholes = phrases[parts >= 0]
                parts = parts[parts >= 0]
                np.maximum.at(in_longer, parts, np.where(frequencies[wholes] > 2, frequencies[wholes], 0))
                if part_length == 1:
                    of_rarest_word[wholes] = np.minimum(of_rarest_word[wholes], frequencies[parts])
    is_phrase = np.isinf(of_rarest_word) | (frequencies >= TUNING.phrase_share * of_rarest_word)
    return is_phrase & (in_longer < TUNING.bound_share * frequencies)
