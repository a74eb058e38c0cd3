import numpy as np
import pytest
import scipy.sparse as sp

from khabar.story_model import pairs as measures
from khabar.story_model.graph import find_neighbours
from khabar.story_model.tuning import TUNING
from khabar.text.weights import unit_rows


def rows_of_many_lengths(random, size=60, width=40):
    """The first rows are empty, and the last are nearly full."""
    is_used = random.rand(size, width) < np.linspace(-0.1, 0.9, size)[:, None]
    return (random.rand(size, width) * is_used).astype(np.float32)


@pytest.mark.parametrize(("count", "cells"), [(0, 10**6), (1, 10**6), (500, 10**6), (500, 100), (500, 1)])
def test_pairs_measure_as_their_dense_rows_do_in_batches_of_any_size(monkeypatch, count, cells):
    monkeypatch.setattr(measures, "CELLS_AT_ONCE", cells)
    monkeypatch.setattr(measures, "TABLE_CELLS", cells)
    random = np.random.RandomState(count)
    values = rows_of_many_lengths(random)
    shares = rows_of_many_lengths(random)
    pairs = random.randint(len(values), size=(2, count))
    products = values[pairs[0]] * values[pairs[1]]
    matrix = sp.csr_array(values)

    assert np.allclose(measures.dot_products(matrix, pairs), products.sum(axis=1))
    assert np.allclose(measures.dense_products(values, pairs), products.sum(axis=1))
    assert np.allclose(measures.broad_products(matrix, pairs), products.sum(axis=1) - products.max(axis=1), atol=1e-6)
    for by_share, present in ((True, shares), (False, shares > 0)):
        missed = (values[pairs] * (1 - present[pairs[::-1]])).max(axis=2)
        assert np.allclose(measures.conflicts(matrix, sp.csr_array(shares), pairs, by_share), missed.min(axis=0))


def test_the_shortlist_keeps_the_neighbours_that_a_full_comparison_finds():
    random = np.random.RandomState(0)
    shares = np.geomspace(0.002, 0.9, 1500)
    # Ten reports of each event use about half of its words, among as many others.
    events = np.repeat(random.rand(70, 1500) < shares, 10, axis=0)
    is_used = np.where(random.rand(700, 1500) < 0.5, events, random.rand(700, 1500) < shares)
    terms = unit_rows(is_used * -np.log(shares) * random.rand(700, 1500)).astype(np.float32)
    days = np.repeat(30 * random.rand(70), 10) + random.rand(700)
    gaps = np.abs(days[:, None] - days)
    similarities = terms @ terms.T * (1 - np.eye(700))
    faded = similarities * np.exp(-gaps / TUNING.fading_days)
    eighth = np.sort(faded)[:, -TUNING.neighbours, None]
    is_neighbour = (faded >= eighth) & (faded >= TUNING.least_similarity)

    found = find_neighbours(sp.csr_array(terms), terms[:, :0], days)

    links = found.links.toarray()
    assert is_neighbour.sum() > 2000
    assert (links[is_neighbour] > 0).mean() > 0.98
    assert np.allclose(links[links > 0], faded[links > 0], atol=1e-5)
    recurrence = (similarities * (gaps > TUNING.event_days)).max(axis=1)
    assert np.median(recurrence - found.recurrence) == pytest.approx(0, abs=1e-5)
