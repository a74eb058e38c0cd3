import numpy as np
import pytest
import scipy.sparse as sp

from khabar.neighbours import nearest


@pytest.mark.parametrize(("size", "count", "width"), [(1, 0, 0), (2, 1, 0), (9, 8, 3), (301, 5, 0), (517, 30, 4)])
def test_the_nearest_rows_are_those_that_a_full_comparison_finds(size, count, width):
    random = np.random.RandomState(size)
    shares = np.geomspace(0.005, 0.6, 200)  # from rare terms to common ones
    terms = (random.rand(size, 200) * (random.rand(size, 200) < shares)).astype(np.float32)
    embeddings = random.randn(size, width).astype(np.float32)
    products = terms @ terms.T + embeddings @ embeddings.T
    np.fill_diagonal(products, -np.inf)

    rows, similarities = nearest(sp.csr_array(terms), embeddings, count)

    assert similarities == pytest.approx(-np.sort(-products)[:, :count], abs=1e-4)
    assert similarities == pytest.approx(np.take_along_axis(products, rows, axis=1), abs=1e-4)
    assert all(len(set(row)) == count for row in rows.tolist())
