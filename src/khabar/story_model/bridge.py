"""One event told in several languages."""

from collections.abc import Sequence

import numpy as np

from khabar.story_model.evidence import Evidence, Points, blend
from khabar.story_model.graph import best_partners, neighbour_pairs
from khabar.story_model.grouping import joined
from khabar.text.weights import unit_rows
from khabar.types import Flags, Ints

MEANING_SHARE = 0.6
SAME_EVENT = 0.31  # meaning alone gives up to about this to two events of one kind; names and numbers add the rest


def shared_space(evidence: Evidence, labels: Ints) -> Points:
    """Each group as its meaning, names and numbers: all that two languages can have in common."""
    means = Points(evidence.clues, evidence.meaning, evidence.days).means(labels)
    return blend(unit_rows(means.words), unit_rows(means.meaning), means.days, MEANING_SHARE)


def bridge(evidence: Evidence, labels: Ints, is_settled: Flags, languages: Sequence[str]) -> Ints:
    """Join each language's stories to those of the languages before it, where each is the other's best match."""
    for place, language in enumerate(languages[1:], 1):
        has_this = np.bincount(labels, evidence.languages == language) > 0
        has_earlier = np.bincount(labels, np.isin(evidence.languages, languages[:place])) > 0
        settled = np.bincount(labels, is_settled) > 0
        stories = np.flatnonzero(has_this != has_earlier)
        space = shared_space(evidence, labels).take(stories)
        partners, _ = best_partners(len(stories), *neighbour_pairs(space, SAME_EVENT, sides=has_this[stories]))
        is_match = (partners[partners] == np.arange(len(stories))) & ~(settled[stories] & settled[stories[partners]])
        homes = np.arange(len(settled))
        homes[stories[is_match]] = stories[partners[is_match]]
        labels = joined(homes)[labels]
    return labels
