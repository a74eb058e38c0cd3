"""Groups of articles, each as the mean of its members' evidence, and what speaks for or against merging two."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import scipy.sparse as sp

from khabar.story_model.evidence import Evidence
from khabar.story_model.graph import Neighbours, find_neighbours
from khabar.story_model.pairs import conflicts, dense_products, dot_products, row_lengths
from khabar.story_model.tuning import TUNING
from khabar.text.weights import unit_rows
from khabar.types import Floats, Ints

Features = dict[str, Floats]  # by name, a value for each pair of groups


@dataclass(frozen=True)
class Groups:
    """A row for each group. The dot product of two rows is the mean similarity between the members of the two groups.

    Attributes:
        sizes: How many members each has.
        dated: The share of them that has a date.
        day_totals: Their dates in days, summed, as a share of the size.
        terms: The mean of their `Evidence.terms`. The other matrices are such means too.
    """

    sizes: Ints
    dated: Floats
    day_totals: Floats
    terms: sp.csr_array
    key_terms: sp.csr_array
    title_places: sp.csr_array
    places: sp.csr_array

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def days(self) -> np.ndarray:
        """Each group's mean date, or NaN."""
        return self.day_totals / np.where(self.dated > 0, self.dated, np.nan)

    @property
    def search_space(self) -> tuple[sp.csr_array, Floats]:
        """The sparse part and the dense part by which neighbours are found."""
        return self.terms, np.zeros((len(self), 0), np.float32)

    def merged(self, labels: Ints) -> Self:
        """Make one group of all those that share a label. Labels run from 0."""
        sizes = np.bincount(labels, self.sizes)
        cells = labels.astype(np.int32), np.arange(len(self), dtype=np.int32)  # wider indices would spread to all means
        average = sp.csr_array((self.sizes / sizes[labels], cells), (len(sizes), len(self)))
        # Most groups stay as they are, and a sparse row is far quicker to copy than to multiply.
        is_merged = np.diff(average.indptr) > 1
        merging = average[is_merged].astype(np.float32)
        rows = np.where(is_merged, len(self) + np.cumsum(is_merged) - 1, average.indices[average.indptr[:-1]])

        def mean(values: sp.csr_array | Floats) -> sp.csr_array | Floats:
            if sp.issparse(values):
                return sp.vstack([values, merging @ values], format="csr")[rows]
            return (average @ values).astype(values.dtype)

        means: dict[str, Any] = {field.name: mean(getattr(self, field.name)) for field in fields(self)}
        return replace(self, **means | {"sizes": sizes.round().astype(int)})

    def neighbours(self, fading_days: float, sides: Ints | None = None) -> Neighbours:
        """Search among the groups themselves, since the members of a large one have only each other for neighbours."""
        return find_neighbours(*self.search_space, self.days, fading_days, sides)

    def days_apart(self, pairs: Ints) -> Floats:
        """Count the days between the two groups of each pair, as none if either is undated."""
        return np.nan_to_num(np.abs(self.days[pairs[0]] - self.days[pairs[1]]))

    def conflicts(self, pairs: Ints) -> Features:
        """Measure the features that can only speak against merging a pair."""
        return {
            "key_term_conflict": conflicts(self.key_terms, self.terms, pairs, by_share=False),
            "place_conflict": conflicts(self.title_places, self.places, pairs, by_share=True),
        }


@dataclass(frozen=True)
class Reports(Groups, Evidence):
    """Groups of reports, with all that tells one event from another. An affair is known by less.

    Attributes:
        day_squares: The squares of their dates, summed, as a share of the size.
        embeddings: Their embeddings. There are no columns for full articles.
        neighbourhoods: Which articles are their nearest neighbours.
        recurrence: How like they are to the news of other weeks, as one bombing is like another.
        crowded: The share of them whose neighbours are all close, as they are in a much-reported story.
        crowding: The same share of the whole corpus.
    """

    day_squares: Floats
    embeddings: Floats
    neighbourhoods: sp.csr_array
    recurrence: Floats
    crowded: Floats
    crowding: Floats

    @classmethod
    def of(cls, evidence: Evidence, embeddings: Floats, days: Floats) -> tuple["Reports", Ints]:
        """Make a group of each article, and list the pairs of them that are neighbours."""
        size = len(days)
        found = find_neighbours(*_search_space(evidence.terms, embeddings), days)
        own_links = TUNING.own_neighbour_weight * sp.eye_array(size, dtype=np.float32, format="csr")
        is_crowded = (found.links > TUNING.crowded_similarity).sum(axis=1) >= TUNING.neighbours
        reports = cls(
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
        return reports, found.pairs

    @property
    def search_space(self) -> tuple[sp.csr_array, Floats]:
        return _search_space(self.terms, self.embeddings)

    def as_groups(self) -> Groups:
        """Keep only what all groups have."""
        return Groups(**{field.name: getattr(self, field.name) for field in fields(Groups)})

    def conflicts(self, pairs: Ints) -> Features:
        differing = dot_products(self.counted, pairs) - dot_products(self.ordinals, pairs)
        return super().conflicts(pairs) | {"ordinal_conflict": differing.clip(0, 1)}

    def compare(self, pairs: Ints) -> Features:
        """Measure, for each pair of groups, the features that the weights in `tuning.py` name, but for `conflicts`."""
        similarity = dot_products(self.terms, pairs)
        days_apart = self.days_apart(pairs)
        silence = np.nan_to_num(days_apart - self._half_spans()[pairs].sum(axis=0))
        dated = (self.dated[pairs] > 0).mean(axis=0)
        neighbourhood_lengths = row_lengths(self.neighbourhoods)
        crowding = self.crowding[pairs[0]]
        return {
            "bias": np.ones(pairs.shape[1]),
            "similarity": similarity,
            "log_similarity": np.log(similarity + 0.02),
            "embedding_similarity": dense_products(self.embeddings, pairs),
            "shared_neighbours": dot_products(self.neighbourhoods, pairs) / neighbourhood_lengths[pairs].prod(axis=0),
            "shared_numbers": dot_products(self.numbers, pairs),
            "dated": dated,
            "days_apart": days_apart,
            "log_days_apart": np.log1p(days_apart),
            # Two bursts of reports with silence between them are two events. A lone report may just be late.
            "log_silence": np.log1p(silence.clip(0)) * (self.sizes[pairs].min(axis=0) > 1),
            "recurrence": self.recurrence[pairs].mean(axis=0),
            "crowding": crowding,
            # In an undated pile, crowding shows large stories only if most articles have it. Otherwise it shows topics.
            "undated_crowding": (2 * crowding - 1).clip(0) * (1 - dated) * self.crowded[pairs].any(axis=0),
            "figure_share": self.figure_shares[pairs].min(axis=0),
            "log_size": np.log(self.sizes[pairs].max(axis=0)),
        }

    def _half_spans(self) -> np.ndarray:
        """Give half the days that each group's reports would span, if they came at an even pace."""
        variances = self.day_squares / np.where(self.dated > 0, self.dated, np.nan) - self.days**2
        return np.sqrt(3 * variances.clip(0))


def _search_space(terms: sp.csr_array, embeddings: Floats) -> tuple[sp.csr_array, Floats]:
    if not embeddings.shape[1]:
        return terms, embeddings
    return terms * np.float32(1 - TUNING.embedding_share) ** 0.5, embeddings * np.float32(TUNING.embedding_share) ** 0.5
