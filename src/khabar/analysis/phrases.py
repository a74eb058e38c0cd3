"""The words and phrases of one language's articles that could serve as keywords."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import regex
import scipy.sparse as sp

from khabar.analysis.documents import Documents
from khabar.analysis.tuning import TUNING
from khabar.text.languages.entries import listed_terms
from khabar.text.tokeniser import UNSPACED
from khabar.text.words import Words, are_among, renumbered, repeated
from khabar.types import Flags, Floats, Ints

LONGEST = 4  # words
SPELLINGS_COUNTED = 200  # enough of a phrase's uses to tell its commonest spelling
_UNSPACED_GAP = regex.compile(rf"(?<={UNSPACED}) (?={UNSPACED})")
_KATAKANA = r"^[\p{Katakana}ー]+$"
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
        is_tied: A flag for each of `words` that makes one expression with the word before it.
    """

    words: Words
    counts: sp.csr_array
    lengths: Ints
    is_lone_letter: Flags
    occurrences: sp.csr_array
    is_tied: Flags
    _spellings: dict[int, str] = field(default_factory=dict)

    @classmethod
    def find(cls, documents: Documents, language: str) -> "Phrases":
        """Find the content words, and the repeated phrases that stand alone, of articles in that language."""
        words = documents.words
        is_grammar = documents.is_stop_term | (listed_terms(words, language, "grammar") >= 0)
        is_grammar |= words.terms.str.contains(r"\p{Hiragana}$").to_numpy()  # Japanese writes its endings in hiragana
        starts, phrases, lengths = _number_phrases(words, _possible_starts(words, is_grammar, language))
        is_used = np.ones(len(starts), bool)
        occurrences = sp.csr_array((is_used, (phrases, starts)), (len(lengths), len(words.term_ids)))
        counts = _counts(words, occurrences)
        first_starts = occurrences.indices[occurrences.indptr[:-1]]
        is_lone_letter = (lengths == 1) & (words.terms.str.len_chars().to_numpy()[words.term_ids[first_starts]] == 1)
        kept = _stand_alone(occurrences, lengths, np.diff(counts.indptr))
        is_tied = _ties(words, is_grammar & (listed_terms(words, language, "prefixes") < 0))
        return cls(words, counts[kept].T.tocsr(), lengths[kept], is_lone_letter[kept], occurrences[kept], is_tied)

    @cached_property
    def first_starts(self) -> Ints:
        """For each phrase, the number of the word at which its first use starts."""
        return self.occurrences.indices[self.occurrences.indptr[:-1]]

    @cached_property
    def is_one_word(self) -> Flags:
        """A flag for each phrase that is written without a space."""
        first_terms = self.words.term_ids[self.first_starts]
        return (self.lengths == 1) | self.words.terms.str.contains(UNSPACED).to_numpy()[first_terms]

    @property
    def has_grammar(self) -> Flags:
        """A flag for each phrase that has a stop word inside it."""
        loose_before = np.cumsum(~self.is_tied)
        return loose_before[self.first_starts + self.lengths - 1] > loose_before[self.first_starts]

    def independence(self) -> Floats:
        """Give each phrase the share of its uses in which it is free of its neighbour, on its less free side.

        An adjective leans on the word after it, and half a name on the other half.
        """
        return 1 - np.maximum(*self.tied_shares())

    def tied_shares(self) -> tuple[Floats, Floats]:
        """Give each phrase the share of its uses that are tied to the word before it, and to the word after it."""
        uses = np.diff(self.occurrences.indptr)
        phrases = np.repeat(np.arange(len(uses)), uses)
        starts = self.occurrences.indices
        is_tied = np.append(self.is_tied, False)
        tied_before = np.bincount(phrases, is_tied[starts], len(uses))
        tied_after = np.bincount(phrases, is_tied[starts + self.lengths[phrases]], len(uses))
        return tied_before / uses, tied_after / uses

    def terms(self, phrase: int) -> list[str]:
        """List the folded words of a phrase."""
        start = self.first_starts[phrase]
        return [self._terms[term] for term in self.words.term_ids[start : start + self.lengths[phrase]].tolist()]

    @cached_property
    def _terms(self) -> list[str]:
        return self.words.terms.to_list()

    def spelling(self, phrase: int) -> str:
        """Write a phrase as the articles most often write it."""
        if phrase not in self._spellings:
            uses = slice(self.occurrences.indptr[phrase], self.occurrences.indptr[phrase + 1])
            starts = self.occurrences.indices[uses][:SPELLINGS_COUNTED]
            by_word = [self.words.spelling_ids[step:].take(starts).tolist() for step in range(self.lengths[phrase])]
            ways = Counter(zip(*by_word, strict=True))
            commonest = min(ways, key=lambda way: (-ways[way], way))
            written = " ".join(map(self.words.spellings.item, commonest))
            self._spellings[phrase] = _UNSPACED_GAP.sub("", _NOT_SHOWN.sub("", written))
        return self._spellings[phrase]


def _possible_starts(words: Words, is_grammar: Flags, language: str) -> list[Ints]:
    """List where a phrase of each length could start: unbroken, with content words or abbreviations at its ends."""
    is_wordy = words.terms.str.contains(r"\p{L}.*[\p{L}\p{M}\p{N}]|\p{Han}").to_numpy()
    is_initial = listed_terms(words, language, "initials") >= 0
    is_amount = listed_terms(words, language, "amounts") >= 0
    is_content = (is_wordy & ~is_grammar & ~is_initial & ~is_amount)[words.term_ids]
    initials = is_initial[words.term_ids]
    follows_initial = initials & np.roll(initials, 1) & ~words.after_break
    opens = is_content | (np.roll(follows_initial, -1) & ~follows_initial)
    closes = is_content | (follows_initial & ~np.roll(follows_initial, -1))
    # A run of katakana is one foreign word, which the dictionary cuts into scraps if it does not know it.
    is_katakana = words.terms.str.contains(_KATAKANA).to_numpy()[words.term_ids]
    is_inside_word = is_katakana & np.roll(is_katakana, 1) & ~words.after_break
    opens &= ~is_inside_word
    closes &= ~np.roll(is_inside_word, -1)
    starts: list[Ints] = [np.flatnonzero(is_content & opens & closes)]
    for step in range(1, LONGEST):
        opens &= ~np.roll(words.after_break, -step)
        starts.append(np.flatnonzero(opens & np.roll(closes, -step)))
    return starts


def _ties(words: Words, is_grammar: Flags) -> Flags:
    """Flag each word that directly follows another, where neither is grammar. "Six" in "Six Nations" is not."""
    is_capitalised = words.spellings.str.contains(r"^\p{Lu}\p{Ll}").to_numpy()[words.spelling_ids]
    is_content = ~is_grammar[words.term_ids] | (is_capitalised & ~words.after_break)
    return is_content & np.roll(is_content, 1) & ~words.after_break


def _number_phrases(words: Words, starts_by_length: list[Ints]) -> tuple[Ints, Ints, Ints]:
    """Number the words and the repeated phrases.

    Returns:
        For each use of a phrase, the word at which it starts and the phrase's number. Then the length of each phrase.
    """
    starts = [starts_by_length[0]]
    used_terms, numbers = renumbered(words.term_ids.take(starts[0]), len(words.terms))
    phrases = [numbers]
    counts = [len(used_terms)]
    for length, possible in enumerate(starts_by_length[1:], 2):
        runs = words.run_hashes_at(possible, length)
        is_repeated = are_among(runs, repeated(runs, 2))
        distinct, numbers = np.unique(runs[is_repeated], return_inverse=True)
        starts.append(possible[is_repeated])
        phrases.append(sum(counts) + numbers)
        counts.append(len(distinct))
    lengths = np.repeat(np.arange(1, LONGEST + 1), counts)
    return np.concatenate(starts, dtype=np.int32), np.concatenate(phrases, dtype=np.int32), lengths


def _counts(words: Words, occurrences: sp.csr_array) -> sp.csr_array:
    """Count each phrase, as a row, in each article. A use in the title counts twice."""
    fields = words.fields.take(occurrences.indices)
    weights = (2 - (fields & 1)).astype(np.float32)
    counts = sp.csr_array((weights, fields >> 1, occurrences.indptr.copy()), (occurrences.shape[0], len(words)))
    counts.sum_duplicates()
    return counts


def _phrase_at(occurrences: sp.csr_array, phrases: Ints) -> Ints:
    """Give each word the number of the phrase that starts there, of these phrases of one length, or else -1."""
    uses = occurrences[phrases]
    phrase_at = np.full(occurrences.shape[1], -1, np.int32)
    phrase_at[uses.indices] = np.repeat(phrases.astype(np.int32), np.diff(uses.indptr))
    return phrase_at


def _stand_alone(occurrences: sp.csr_array, lengths: Ints, frequencies: Ints) -> Flags:
    """Flag the phrases that are neither a chance meeting of words nor a fragment, by their document frequencies."""
    of_rarest_word = np.full(len(lengths), np.inf)
    in_longer = np.zeros_like(frequencies)
    first_starts = occurrences.indices[occurrences.indptr[:-1]]
    for part_length in range(1, LONGEST):
        part_at = _phrase_at(occurrences, np.flatnonzero(lengths == part_length))
        for length in range(part_length + 1, LONGEST + 1):
            phrases = np.flatnonzero(lengths == length)
            for offset in range(length - part_length + 1):
                parts = part_at[first_starts[phrases] + offset]
                wholes = phrases[parts >= 0]
                parts = parts[parts >= 0]
                np.maximum.at(in_longer, parts, np.where(frequencies[wholes] > 2, frequencies[wholes], 0))
                if part_length == 1:
                    of_rarest_word[wholes] = np.minimum(of_rarest_word[wholes], frequencies[parts])
    is_phrase = np.isinf(of_rarest_word) | (frequencies >= TUNING.phrase_share * of_rarest_word)
    return is_phrase & (in_longer < TUNING.bound_share * frequencies)
