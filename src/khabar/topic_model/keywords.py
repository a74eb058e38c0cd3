"""Each topic's name, keywords and phrases, in each of the corpus's languages."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import regex
import scipy.sparse as sp

from khabar.analysis.documents import Documents
from khabar.analysis.phrases import Phrases
from khabar.cluster.kmeans import membership
from khabar.types import Ints

KEYWORDS, PHRASES, NAME_PARTS = 10, 5, 3
CANDIDATES = 40
NAMING_SHARE = 0.15  # a language with less of a topic than this has keywords, but no part in its name
_ARABIC = regex.compile(r"\p{Arabic}")


@dataclass(frozen=True)
class Wording:
    """A topic in one language."""

    language: str
    name: str
    keywords: list[str]
    phrases: list[str]


@dataclass(frozen=True)
class Description:
    name: str
    wordings: list[Wording]  # the topic's commonest language first

    @property
    def keywords(self) -> list[str]:
        return [word for wording in self.wordings for word in wording.keywords]

    @property
    def phrases(self) -> list[str]:
        return [phrase for wording in self.wordings for phrase in wording.phrases]


@dataclass(frozen=True)
class Describer:
    """The phrases of a set of articles, ready to describe any grouping of them."""

    by_language: dict[str, tuple[Ints, Phrases]]
    votes: Ints  # how many times each article counts

    @classmethod
    def of(cls, texts: Documents, votes: Ints) -> "Describer":
        main, *others = texts.analyser.languages
        languages = np.where(np.isin(texts.languages, others), texts.languages, main)
        rows = {str(language): np.flatnonzero(languages == language) for language in np.unique(languages)}
        parts = {language: texts.take(rows[language]) if others else texts for language in rows}
        return cls({language: (rows[language], Phrases.find(parts[language], language)) for language in rows}, votes)

    def describe(self, labels: Ints) -> list[Description]:
        count = labels.max() + 1
        found: list[list[tuple[int, Wording]]] = [[] for _ in range(count)]
        for language, (rows, phrases) in self.by_language.items():
            sizes = np.bincount(labels[rows], self.votes[rows], minlength=count)
            for label, ranked in enumerate(_rankings(phrases, labels[rows], self.votes[rows], sizes)):
                if len(ranked):
                    found[label].append((sizes[label], _wording(language, phrases, ranked)))
        return [_description(sorted(sized, key=lambda pair: -pair[0])) for sized in found]


def _rankings(phrases: Phrases, labels: Ints, votes: Ints, sizes: np.ndarray) -> Iterable[Ints]:
    """Phrases by how much of a group uses them, times the log of how much more than the other groups do.

    A phrase that some other group uses still more counts for less, so that kindred groups get different names.
    """
    uses = phrases.counts.copy()
    uses.data = (1 + np.log(uses.data) / 2) * np.repeat(votes, np.diff(uses.indptr))
    inside, everywhere = (membership(labels, len(sizes)) @ uses).tocsr(), uses.sum(axis=0)
    highest = (sp.diags_array(1 / (sizes + 2)) @ inside).max(axis=0).toarray()
    for label, size in enumerate(sizes):
        row = slice(*inside.indptr[label : label + 2])
        columns, used = inside.indices[row], inside.data[row]
        share, elsewhere = used / size, (everywhere[columns] - used) / max(sizes.sum() - size, 1)
        scores = share * np.log((share + 0.01) / (elsewhere + 0.01)) * (used / (size + 2) / highest[columns]) ** 1.5
        scores[phrases.is_lone_letter[columns]] /= 4  # one Han letter is as often a scrap of a name as a word
        order = np.lexsort((columns, -scores))
        yield columns[order[scores[order] > 0] if (scores > 0).any() else order]


def _wording(language: str, phrases: Phrases, ranked: Ints) -> Wording:
    is_word = phrases.lengths[ranked] == 1
    name = [phrases.spelling(part) for part in _distinct(phrases, ranked, NAME_PARTS, shared_words=1)]
    return Wording(
        language,
        ("، " if _ARABIC.search("".join(name)) else ", ").join(name),
        [phrases.spelling(word) for word in _distinct(phrases, ranked[is_word], KEYWORDS, shared_words=1)],
        [phrases.spelling(phrase) for phrase in _distinct(phrases, ranked[~is_word], PHRASES, shared_words=2)],
    )


def _distinct(phrases: Phrases, ranked: Ints, count: int, shared_words: int) -> list[int]:
    """The best ones, passing over any that has `shared_words` in common with a better one."""
    chosen: dict[int, list[str]] = {}
    for phrase in ranked[:CANDIDATES]:
        terms = phrases.terms(phrase)
        if all(sum(any(_akin(a, b) for b in other) for a in terms) < shared_words for other in chosen.values()):
            chosen[phrase] = terms
        if len(chosen) == count:
            break
    return list(chosen)


def _akin(first: str, second: str) -> bool:
    """Forms of one word, near enough for a list of keywords: film and films, اداکار and اداکارہ."""
    if first[:3] != second[:3]:
        return False
    stem = sum(first[:end] == second[:end] for end in range(1, min(len(first), len(second)) + 1))
    shorter, longer = sorted([len(first), len(second)])
    return first == second or (stem >= 3 and longer - stem <= 2 and stem >= min(shorter, 4))


def _description(sized: list[tuple[int, Wording]]) -> Description:
    total = sum(size for size, _ in sized)
    names = [
        wording.name for place, (size, wording) in enumerate(sized[:2]) if not place or size >= NAMING_SHARE * total
    ]
    return Description(" · ".join(dict.fromkeys(names)) or "Unnamed", [wording for _, wording in sized])
