"""Groups of articles, each as the mean of its members' evidence, and what speaks for or against merging two."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from khabar.cluster.kmeans import membership
from khabar.parallel import thread_map
from khabar.story_model.evidence import Evidence
from khabar.story_model.graph import Neighbours, find_neighbours
from khabar.story_model.tuning import TUNING
from khabar.text.weights import unit_rows
from khabar.types import Floats, Ints

PAIRS_AT_ONCE = 20_000  # bounds the memory for their rows
Features = dict[str, Floats]  # by name, a value for each pair of groups


@dataclass(frozen=True)
class Groups(Evidence):
    """A row for each group. The dot product of two rows is the mean similarity between the members of the two groups.

    Attributes:
        sizes: How many articles each has.
        dated: The share of them that has a date.
        day_totals: Their dates in days, summed, as a share of the size.
        day_squares: The same for the squares of their dates.
        embeddings: Their embeddings. There are no columns for full articles.
        neighbourhoods: Which articles are their nearest neighbours.
        recurrence: How like they are to the news of other weeks, as one bombing is like another.
        crowded: The share of them whose neighbours are all close, as they are in a much-reported story.
        crowding: The same share of the whole corpus.
    """

    sizes: Ints
    dated: Floats
    day_totals: Floats
    day_squares: Floats
    embeddings: Floats
    neighbourhoods: sp.csr_array
    recurrence: Floats
    crowded: Floats
    crowding: Floats

    @classmethod
    def of(cls, evidence: Evidence, embeddings: Floats, days: Floats) -> tuple["Groups", Ints]:
        """Make a group of each article, and list the pairs of them that are neighbours."""
        size = len(days)
        found = find_neighbours(*_search_space(evidence.terms, embeddings), days)
        own_links = TUNING.own_neighbour_weight * sp.eye_array(size, dtype=np.float32, format="csr")
        is_crowded = (found.links > TUNING.crowded_similarity).sum(axis=1) >= TUNING.neighbours
        groups = cls(
            sizes=np.ones(size, int),
            dated=(~np.isnan(days)).astype(float),
            day_totals=np.nan_to_num(days),
            day_squares=np.nan_to_num(days) ** 2,
            embeddings=embeddings,
            neighbourhoods=unit_rows(found.links + own_links),
            recurrence=found.recurrence,
            crowded=is_crowded.astype(float),
            crowding=np.full(size, is_crowded.mean()),
            **vars(evidence),
        )
        return groups, found.pairs

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def days(self) -> np.ndarray:
        """Each group's mean date, or NaN."""
        return self.day_totals / np.where(self.dated > 0, self.dated, np.nan)

    @cached_property
    def _half_spans(self) -> np.ndarray:
        """Half the days that each group's reports would span, if they came at an even pace."""
        variances = self.day_squares / np.where(self.dated > 0, self.dated, np.nan) - self.days**2
        return np.sqrt(3 * variances.clip(0))

    @cached_property
    def _neighbourhood_lengths(self) -> Floats:
        return np.sqrt(self.neighbourhoods.power(2).sum(axis=1))

    def merged(self, labels: Ints) -> "Groups":
        """Make one group of all those that share a label. Labels run from 0."""
        sizes = np.bincount(labels, self.sizes)
        average = (membership(labels, len(sizes)) * (self.sizes / sizes[labels])).tocsr()
        means: dict[str, Any] = {field.name: _means(average, getattr(self, field.name)) for field in fields(self)}
        return replace(self, **means | {"sizes": sizes.round().astype(int)})

    def neighbours(self, fading_days: float, sides: Ints | None = None) -> Neighbours:
        """Search among the groups themselves, since the members of a large one have only each other for neighbours."""
        return find_neighbours(*_search_space(self.terms, self.embeddings), self.days, fading_days, sides)

    def compare(self, pairs: Ints) -> Features:
        """Measure, for each pair of groups, the features that the weights in `tuning.py` name."""
        starts = range(0, max(1, pairs.shape[1]), PAIRS_AT_ONCE)
        batches = [pairs[:, start : start + PAIRS_AT_ONCE] for start in starts]
        parts = thread_map(self._compare, batches) if len(batches) > 1 else [self._compare(pairs)]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def _compare(self, pairs: Ints) -> Features:
        first, second = pairs
        first_terms = self.terms[first]
        second_terms = self.terms[second]
        shared_terms = first_terms * second_terms
        similarity = shared_terms.sum(axis=1)
        days_apart = np.abs(self.days[first] - self.days[second])
        silence = days_apart - self._half_spans[pairs].sum(axis=0)
        dated = (self.dated[pairs] > 0).mean(axis=0)
        shared_neighbours = dot_products(self.neighbourhoods, pairs) / self._neighbourhood_lengths[pairs].prod(axis=0)
        # A conflict needs both sides: each group has something at its heart that the other never mentions.
        key_term_conflict = np.minimum(
            _most_missed(self.key_terms[first], second_terms > 0), _most_missed(self.key_terms[second], first_terms > 0)
        )
        place_conflict = np.minimum(
            _most_missed(self.title_places[first], self.places[second]),
            _most_missed(self.title_places[second], self.places[first]),
        )
        return {
            "bias": np.ones(len(first)),
            "similarity": similarity,
            "log_similarity": np.log(similarity + 0.02),
            # One shared word, such as the name of a country, can make two short texts look alike.
            "broad_similarity": similarity - _row_maxima(shared_terms),
            "embedding_similarity": np.einsum("ij,ij->i", self.embeddings[first], self.embeddings[second]),
            "shared_neighbours": shared_neighbours,
            "shared_numbers": dot_products(self.numbers, pairs),
            "key_term_conflict": key_term_conflict,
            "place_conflict": place_conflict,
            "ordinal_conflict": (dot_products(self.counted, pairs) - dot_products(self.ordinals, pairs)).clip(0, 1),
            "dated": dated,
            "days_apart": np.nan_to_num(days_apart),
            "log_days_apart": np.log1p(np.nan_to_num(days_apart)),
            # Two bursts of reports with silence between them are two events. A lone report may just be late.
            "log_silence": np.log1p(np.nan_to_num(silence).clip(0)) * (self.sizes[pairs].min(axis=0) > 1),
            "recurrence": self.recurrence[pairs].mean(axis=0),
            "crowding": self.crowding[first],
            # In an undated pile, crowding shows large stories only if most articles have it. Otherwise it shows topics.
            "undated_crowding": (2 * self.crowding[first] - 1).clip(0) * (1 - dated) * self.crowded[pairs].any(axis=0),
            "figure_share": self.figure_shares[:, 0].toarray()[pairs].min(axis=0),
            "log_size": np.log(self.sizes[pairs].max(axis=0)),
        }


def dot_products(matrix: sp.csr_array, pairs: Ints) -> Floats:
    """Multiply the two rows of each pair."""
    return (matrix[pairs[0]] * matrix[pairs[1]]).sum(axis=1)


def _most_missed(wanted: sp.csr_array, present: sp.csr_array) -> Floats:
    """Find, for each row, the largest weight that is left once the share that is `present` is taken from it."""
    return _row_maxima(wanted - wanted * present)


def _row_maxima(matrix: sp.csr_array) -> Floats:
    maxima = np.zeros(matrix.shape[0], np.float32)
    is_filled = np.diff(matrix.indptr) > 0
    maxima[is_filled] = np.maximum.reduceat(matrix.data, matrix.indptr[:-1][is_filled])
    return maxima


def _search_space(terms: sp.csr_array, embeddings: Floats) -> tuple[sp.csr_array, Floats]:
    if not embeddings.shape[1]:
        return terms, embeddings
    return terms * np.float32(1 - TUNING.embedding_share) ** 0.5, embeddings * np.float32(TUNING.embedding_share) ** 0.5


def _means(average: sp.csr_array, values: sp.csr_array | Floats) -> sp.csr_array | Floats:
    if not sp.issparse(values):
        return (average @ values).astype(values.dtype)
    # Most groups stay as they are, and a row is far quicker to copy than to multiply and sort.
    is_merged = np.diff(average.indptr) > 1
    merged = average[is_merged].astype(np.float32) @ values
    merged.sort_indices()
    rows = np.where(is_merged, values.shape[0] + np.cumsum(is_merged) - 1, average.indices[average.indptr[:-1]])
    return sp.vstack([values, merged], format="csr")[rows]
