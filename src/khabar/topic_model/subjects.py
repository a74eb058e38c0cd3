"""The word or two that an editor would print over a group of articles."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
import regex
import scipy.sparse as sp

from khabar.analysis.phrases import Phrases
from khabar.embed.base import TABLE_LANGUAGES
from khabar.embed.word_vectors import word_vectors
from khabar.text.languages import word_list
from khabar.text.languages.entries import listed_terms
from khabar.text.tagging import rule_tagger
from khabar.text.weights import document_frequencies, unit_rows
from khabar.topic_model.tuning import NAMING
from khabar.types import Flags, Floats, Ints

_NOUNS = ("NOUN", "PROPN", "X")  # a language without rules has only the last


@dataclass(frozen=True)
class Candidates:
    """The phrases that could name one group, best first.

    Attributes:
        phrases: Their numbers.
        scores: How good a name each is.
        matches: How well the articles that use each match the group, from 0 to 1.
        is_beat: A flag for each that is a general word for a kind of news, such as "football".
        uses: The group's articles by these phrases.
    """

    phrases: Ints
    scores: Floats
    matches: Floats
    is_beat: Flags
    uses: Flags

    def covers(self, ranks: list[int]) -> bool:
        """Say whether the candidates at those ranks are name enough for the group.

        Many articles on a beat never use the word for it, so fewer need to, unless the rest are on another beat.
        """
        rivals = self.partners(ranks[0])[:1] if len(ranks) == 1 else []
        is_whole_beat = self.is_beat[ranks].all() and not self.is_beat[rivals].any()
        coverage = self.uses[:, ranks].any(axis=1).mean()
        return coverage * (NAMING.beat_bonus if is_whole_beat else 1) >= NAMING.covering_share

    def partners(self, rank: int) -> list[int]:
        """Rank the other candidates, favouring those that cover the articles which this one misses."""
        gains = self.uses[~self.uses[:, rank]].sum(axis=0) / self.uses.sum(axis=0)
        ranked = np.argsort(-self.scores * (NAMING.overlap_credit + gains), kind="stable")
        return [other for other in ranked.tolist() if other != rank]


@dataclass(frozen=True)
class SubjectFinder:
    """Judges the phrases of one language's articles as names."""

    phrases: Phrases
    language: str

    def candidates(self, labels: Ints, count: int) -> list[Candidates]:
        """Rank, for each group, the whole noun phrases that most of it uses, few others use, and that sum it up."""
        uses = [self._uses[np.flatnonzero(labels == label)] for label in range(count)]
        shortlists = [self._shortlist(own) for own in uses]
        listed = np.unique(np.concatenate([phrases for phrases, _ in shortlists]))
        vectors = self._vectors(listed)
        is_noun = np.array([self._is_noun(phrase) for phrase in listed.tolist()], bool)
        ranked = []
        for own, (phrases, matches) in zip(uses, shortlists, strict=True):
            rows = np.searchsorted(listed, phrases)
            scores = matches * self._form[phrases]
            scores *= _centrality(vectors[rows], matches).clip(NAMING.least_centrality * ~self._is_beat[phrases])
            scores *= np.where(is_noun[rows] | self._is_beat[phrases], 1, NAMING.unfit_form)
            order = np.argsort(-scores, kind="stable")
            best = phrases[order]
            ranked.append(Candidates(best, scores[order], matches[order], self._is_beat[best], own[:, best].toarray()))
        return ranked

    @cached_property
    def _uses(self) -> sp.csr_array:
        return self.phrases.counts.astype(bool)

    @cached_property
    def _frequencies(self) -> Ints:
        return document_frequencies(self._uses)

    @cached_property
    def _is_beat(self) -> Flags:
        return self._are_listed("beats")

    def _are_listed(self, name: str) -> Flags:
        """Flag the phrases that are one word of one of the language's lists."""
        phrases = self.phrases
        is_listed = listed_terms(phrases.words, self.language, name) >= 0
        return (phrases.lengths == 1) & is_listed[phrases.words.term_ids[phrases.first_starts]]

    @cached_property
    def _form(self) -> Floats:
        """Favour the word for a beat, and then a phrase that stands by itself, above all one of several words."""
        phrases = self.phrases
        form = (phrases.independence() / NAMING.independent_share).clip(NAMING.unfit_form, 1)
        form[phrases.is_lone_letter] = NAMING.unfit_form**2
        form[phrases.lengths > 1] *= NAMING.phrase_bonus
        form[phrases.has_grammar] *= NAMING.grammar_factor
        form[self._are_listed("vague")] = NAMING.unfit_form
        form[self._is_beat] = NAMING.beat_bonus
        return form

    def _shortlist(self, uses: sp.csr_array) -> tuple[Ints, Floats]:
        """Pick the phrases whose articles best match a group, with the F1 score of each."""
        phrases, inside = np.unique(uses.indices, return_counts=True)
        matches = match(inside, uses.shape[0], self._frequencies[phrases])
        # A word that is as common in the other groups is grammar, whether or not the language has a list of those.
        elsewhere = (self._frequencies[phrases] - inside) / max(self._uses.shape[0] - uses.shape[0], 1)
        matches *= (1 - elsewhere * uses.shape[0] / inside).clip(NAMING.unfit_form)
        # Among equals, as in a group of one article, what is repeated or in the title comes first.
        emphasis = self._emphasis[phrases] / self._frequencies[phrases]
        scores = matches * self._form[phrases]
        best = among_highest(scores, NAMING.candidates)
        best = best[np.lexsort((-emphasis[best], -scores[best]))[: NAMING.candidates]]
        return phrases[best], matches[best]

    @cached_property
    def _emphasis(self) -> Floats:
        return self.phrases.counts.sum(axis=0)

    def _vectors(self, phrases: Ints) -> Floats:
        """Give each phrase the direction of its words' vectors, where those need no download."""
        if self.language not in TABLE_LANGUAGES or not len(phrases):
            return np.zeros((len(phrases), 0), np.float32)
        terms = [self.phrases.terms(phrase) for phrase in phrases.tolist()]
        vectors = word_vectors([term for own in terms for term in own], self.language)
        lengths = self.phrases.lengths[phrases]
        return unit_rows(np.add.reduceat(vectors, np.cumsum(lengths) - lengths))

    def _is_noun(self, phrase: int) -> bool:
        return _is_noun(self.phrases.spelling(phrase).split()[-1], self.language)


@lru_cache(maxsize=10_000)  # topics, themes and subtopics ask about the same words
def _is_noun(word: str, language: str) -> bool:
    is_dependent = any(pattern.fullmatch(word) for pattern in _dependent_forms(language))
    return not is_dependent and rule_tagger(language).tag([word])[0] in _NOUNS


def among_highest(scores: Floats, count: int) -> Ints:
    """List the places of the `count` highest scores and of any that tie with those, so that only they need sorting."""
    least = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
    return np.flatnonzero(scores >= least)


def match(shared: Any, size: Any, other_size: Any) -> Any:
    """Score how well two sets of articles match, from 0 to 1, given how many they share. This is the F1 score."""
    return 2 * shared / (size + other_size)


def _centrality(vectors: Floats, matches: Floats) -> Floats:
    """Score how near each phrase is in meaning to all the others. "Cricket" is near "innings", and "side" is not."""
    centre = unit_rows((matches @ vectors)[None])[0]
    return vectors @ centre


@cache
def _dependent_forms(language: str) -> list[regex.Pattern]:
    return [regex.compile(pattern) for pattern in word_list(language, "dependent_forms")]
