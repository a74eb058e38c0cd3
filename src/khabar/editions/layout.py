"""The map: articles packed into stories, stories into subtopics, and subtopics into topics, like beside like.

Building on the groups keeps a topic in one piece whatever its languages, and gives each article a spot of its own.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from khabar.embed.lsa import latent_semantics, principal_components
from khabar.parallel import repeatable_arithmetic
from khabar.text.tokeniser import split_words
from khabar.text.weights import unit_rows, weigh
from khabar.types import Floats, Ints

Points = NDArray[np.complex128]

MAPPED = 5_000
LETTERS, DIMENSIONS = 200, 24
MOST_SIBLINGS = 150  # packing costs their square
SQUEEZES, SETTLINGS = 50, 25
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def lay_out(articles: pl.DataFrame) -> Points:
    """A point for each of a selection's articles, about two units from its neighbours."""
    groups = articles.select(pl.col("topic", "subtopic", "story").fill_null(-1))
    batch = pl.col("story").rank("dense").over("topic", "subtopic") // MOST_SIBLINGS
    paths = groups.select("topic", "subtopic", batch.alias("batch"), "story").to_numpy()
    stories, subtopics, topics = (np.unique(paths[:, :depth], axis=0, return_inverse=True)[1] for depth in (4, 3, 1))
    points = _sunflowers(stories)
    with repeatable_arithmetic():
        vectors = _vectors(articles)
        for children, parents, margin in ((stories, subtopics, 1.3), (subtopics, topics, 1), (topics, 0 * topics, 2)):
            points = points + _centres(points, vectors, children, parents, margin)[children]
    return points


def _vectors(articles: pl.DataFrame) -> Floats:
    words = split_words(articles["headline"], articles["body"].fill_null("").str.head(LETTERS))
    vectors = unit_rows(latent_semantics(unit_rows(weigh(words.counts())), DIMENSIONS))
    languages = articles["language"].rank("dense").to_numpy() - 1
    return vectors - _means(vectors, languages)[languages]


def _means(values: np.ndarray, groups: Ints) -> np.ndarray:
    sums = np.zeros((groups.max() + 1, *values.shape[1:]), values.dtype)
    np.add.at(sums, groups, values)
    return (sums.T / np.bincount(groups)).T


def _sunflowers(groups: Ints) -> Points:
    turns = pl.DataFrame({"group": groups}).select(pl.int_range(pl.len()).over("group")).to_series().to_numpy()
    points = 1.25 * np.sqrt(turns + 0.5) * np.exp(1j * GOLDEN_ANGLE * (turns + groups))
    return points - _means(points, groups)[groups]


def _centres(points: Points, vectors: Floats, children: Ints, parents: Ints, margin: float) -> Points:
    """Where each child goes around its parent's centre: first by its words, then pressed close to the others."""
    radii, parent = np.zeros(children.max() + 1), np.zeros(children.max() + 1, int)
    np.maximum.at(radii, children, np.abs(points) + margin)
    parent[children] = parents
    meanings, centres, pairs = _means(vectors, children), 0.1 * _sunflowers(parent), []
    for siblings in np.split(np.arange(len(parent)), np.flatnonzero(np.diff(parent)) + 1):
        plane = principal_components(meanings[siblings], 2)
        spots = unit_rows(plane) * np.sqrt(np.linalg.norm(plane, axis=1).argsort().argsort() / len(plane))[:, None]
        centres[siblings] += 1.3 * np.linalg.norm(radii[siblings]) * (spots[:, 0] + 1j * spots[:, -1])
        pairs.append(siblings[np.array(np.triu_indices(len(siblings), 1))])
    centres = _packed(centres, radii, np.hstack(pairs))
    starts = np.flatnonzero(np.diff(parent, prepend=-1))
    x, y = (
        np.minimum.reduceat(axis - radii, starts) + np.maximum.reduceat(axis + radii, starts)
        for axis in (centres.real, centres.imag)
    )
    return centres - (x + 1j * y)[parent] / 2


def _packed(centres: Points, radii: Floats, pairs: Ints) -> Points:
    one, other = pairs
    reach, yielding = radii[one] + radii[other], radii[other] ** 2 / (radii[one] ** 2 + radii[other] ** 2)
    for step in range(SQUEEZES + SETTLINGS):
        centres = centres * (0.96 if step < SQUEEZES else 1)
        apart = centres[one] - centres[other]
        near = np.flatnonzero(np.abs(apart) < reach)
        push = apart[near] * (reach[near] / np.maximum(np.abs(apart[near]), 1e-9) - 1)
        np.add.at(centres, one[near], push * yielding[near])
        np.add.at(centres, other[near], push * (yielding[near] - 1))
    return centres
