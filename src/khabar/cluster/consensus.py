"""The grouping that several views of the same rows agree on, with a given count of groups or with the likeliest."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from khabar.cluster.kmeans import from_zero, membership
from khabar.cluster.merging import join_nearest
from khabar.cluster.tuning import CONSENSUS
from khabar.cluster.views import Views, agreed
from khabar.metrics.agreement import adjusted_rand
from khabar.parallel import thread_map
from khabar.text.weights import unit_rows
from khabar.types import Floats, Ints

EXTENDED_AT_ONCE = 500  # rows


@dataclass(frozen=True)
class Candidate:
    """One way to group the rows. Its `merit` is the logarithm of the odds that it is the right one."""

    labels: Ints
    merit: float


def consensus(views: Views, count: int | None = None) -> Ints:
    """Label the rows from 0.

    Args:
        views: The rows.
        count: How many groups to make, unless the rows are too alike for that many. None leaves it to the evidence.
    """
    if count and (count == 1 or count >= len(views)):
        return np.arange(len(views)) % count
    if count and count > CONSENSUS.many_groups:
        return agreed(views.groupings(count), count)
    head = views.head(CONSENSUS.given_rows if count else CONSENSUS.search_rows)
    labels = _best_of(head, count) if count else _likeliest(head)
    return _extended(views, labels)


def _best_of(views: Views, count: int) -> Ints:
    """Try groups of even sizes, of sizes as they come, and a compromise, and take those that lie furthest apart."""
    finer_counts = {min(len(views), round(count * factor)) for factor in CONSENSUS.finer}
    joined = _joined(views, [labels for other in sorted(finer_counts) for labels in views.groupings(other)], count)
    even = views.groupings(count, repeats=2)
    proposals = [agreed(voters, count) for voters in (even, joined, even + joined)]
    return max(proposals, key=lambda labels: (labels.max(), _merit(views, labels, even, CONSENSUS.tie_break_weight)))


def _likeliest(views: Views) -> Ints:
    """Try counts from few to many, for as long as they have a chance, and blend the groupings by their merits."""
    counts = [count for count in CONSENSUS.counts if count <= max(len(views) / 4, min(len(views) / 2, 3))]
    if not counts:
        return np.zeros(len(views), int)
    repeats = min(max(round(CONSENSUS.repeated_rows / len(views)), 1), CONSENSUS.most_repeats)
    groupings = cache(lambda count: views.groupings(count, repeats if count <= CONSENSUS.most_repeated else 1))
    candidates: list[Candidate] = []
    merits: dict[int, float] = {}

    def attempt(count: int) -> None:
        near_finer = {min(counts, key=lambda other: abs(other - count * factor)) for factor in CONSENSUS.finer}
        cheap = [other for other in sorted(near_finer) if other <= CONSENSUS.finest_joined or other in merits]
        finer = [labels for other in cheap if other > count for labels in groupings(other)[1::2]]
        tried = _candidates(views, groupings(count), finer, count)
        candidates.extend(tried)
        merits[count] = max(candidate.merit for candidate in tried)

    for count in counts:
        attempt(count)
        if count >= max(CONSENSUS.always_tried, CONSENSUS.patience * _best_count(merits)):
            break
    while between := _beside_the_best(merits):
        for count in between:
            attempt(count)
    # A small subject adds little merit, but one that has next to no links with any other is never in doubt.
    hopeful = [each.labels for each in candidates if each.merit > max(merits.values()) - CONSENSUS.hopeless]
    fewest = max((labels.max() for labels in hopeful if _are_clearly_apart(views, labels)), default=0)
    return _blended([candidate for candidate in candidates if candidate.labels.max() >= fewest])


def _best_count(merits: dict[int, float]) -> int:
    return max(merits, key=lambda count: merits[count])


def _beside_the_best(merits: dict[int, float]) -> list[int]:
    """List the untried counts that lie halfway between the best one and its tried neighbours."""
    best = _best_count(merits)
    below = max((count for count in merits if count < best), default=best)
    above = min((count for count in merits if count > best), default=best)
    return sorted({(below + best) // 2, (best + above) // 2} - set(merits))


def _are_clearly_apart(views: Views, labels: Ints) -> bool:
    """Say whether every two groups have far fewer links between them than chance would give."""
    members = membership(labels, labels.max() + 1)
    links = members @ (views.graph @ members.T.toarray())
    degrees = links.sum(axis=0)
    np.fill_diagonal(links, 0)
    return bool((links * degrees.sum() < CONSENSUS.clearly_apart * np.outer(degrees, degrees)).all())


def _candidates(views: Views, even: list[Ints], finer: list[Ints], count: int) -> list[Candidate]:
    """Judge groups of even sizes, as k-means gives them, and groups of sizes as they come."""
    proposals = [agreed(voters, count) for voters in (even, _joined(views, finer, count)) if voters]
    return [Candidate(labels, _merit(views, labels, even, CONSENSUS.agreement_weight)) for labels in proposals]


def _joined(views: Views, finer: list[Ints], count: int) -> list[Ints]:
    """Join finer groupings down to the count. K-means alone halves a large subject before it spares a small one."""
    judges = (views.sharp, views.blurred)
    return [join_nearest(judges[turn % 2], labels, count) for turn, labels in enumerate(finer)]


def _merit(views: Views, labels: Ints, groupings: list[Ints], agreement_weight: float) -> float:
    """Score a grouping, which is good if its groups lie apart, every view finds it, and it says something."""
    agreement = np.mean([adjusted_rand(labels, grouping) for grouping in groupings])
    shares = np.bincount(labels) / len(labels)
    entropy = float(-(shares @ np.log(shares)))
    merit = CONSENSUS.silhouette_weight * _silhouette(views.blurred, labels)
    merit -= agreement_weight * math.log(1 - agreement + CONSENSUS.least_disagreement)
    merit += CONSENSUS.entropy_weight * math.log(max(entropy, 1e-9))
    return merit - CONSENSUS.few_handicap * (len(shares) <= CONSENSUS.few)


def _silhouette(vectors: Floats, labels: Ints) -> float:
    """Measure how much nearer rows are to their own group's centre than to the next, from -1 to 1."""
    vectors = unit_rows(vectors)
    distances = 1 - vectors @ unit_rows(membership(labels, labels.max() + 1) @ vectors).T
    rows = np.arange(len(labels))
    own = distances[rows, labels]
    distances[rows, labels] = 2
    other = distances.min(axis=1)
    return float(np.mean((other - own) / np.maximum(own, other).clip(1e-6)))


def _blended(candidates: list[Candidate]) -> Ints:
    """Put rows together where that is likelier right than wrong (Binder, 1978).

    Close merits are a toss-up, so the best candidate alone would change with a few rows more or less.
    """
    best = max(candidates, key=lambda candidate: candidate.merit)
    likely = [candidate for candidate in candidates if candidate.merit - best.merit > np.log(CONSENSUS.long_odds)]
    votes = _votes(likely)
    finest = max((candidate.labels for candidate in likely), key=np.max)
    smallest = CONSENSUS.sliver * np.bincount(best.labels).min()
    labels = join_nearest(votes, best.labels * (finest.max() + 1) + finest, least_cosine=CONSENSUS.together)
    for _ in range(CONSENSUS.blend_rounds):
        sizes = np.bincount(labels)
        gains = votes @ (membership(labels, len(sizes)) @ votes).T - CONSENSUS.together * sizes
        labels = from_zero(gains[:, sizes >= min(smallest, sizes.max())].argmax(axis=1))
    return labels


def _votes(candidates: list[Candidate]) -> Floats:
    """Give each row a vector, such that the product of two is the chance that their rows belong together."""
    merits = np.array([candidate.merit for candidate in candidates])
    odds = np.exp(merits - merits.max())
    scales = np.sqrt(odds / odds.sum())
    one_hots = [np.eye(candidate.labels.max() + 1)[candidate.labels] for candidate in candidates]
    return np.hstack([scale * one_hot for scale, one_hot in zip(scales, one_hots, strict=True)])


def _extended(views: Views, labels: Ints) -> Ints:
    """Give each row past the labelled ones the label of the nearest of those."""
    if len(labels) == len(views):
        return labels
    vectors = np.hstack([unit_rows(view) for view in views.vectors])
    labelled, *blocks = np.split(vectors, range(len(labels), len(vectors), EXTENDED_AT_ONCE))
    return np.concatenate([labels, *thread_map(lambda block: labels[(block @ labelled.T).argmax(axis=1)], blocks)])
