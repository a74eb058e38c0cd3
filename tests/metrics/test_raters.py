import numpy as np
import polars as pl
import pytest

import khabar
from khabar.metrics.agreement import fleiss_kappa, pair_agreement

# The worked example in Wikipedia's article on Fleiss' kappa.
VOTES = "0 0 0 0 14 0 2 6 4 2 0 0 3 5 6 0 3 9 2 0 2 2 8 1 1 7 7 0 0 0 3 2 6 3 0 2 5 3 2 2 6 5 2 1 0 0 2 2 3 7"


def test_kappa_of_the_worked_example():
    votes = np.array(VOTES.split(), int).reshape(10, 5)
    assert (fleiss_kappa(votes), pair_agreement(votes)) == pytest.approx((0.210, 0.378), abs=5e-4)


def test_case_and_spaces_do_not_count_and_unfinished_rows_are_left_out(caplog):
    table = pl.DataFrame({"a": ["Sport", "film", "film"], "b": ["sport ", "FILM", None]})
    scores = khabar.evaluate(table, raters=["a", "b"])
    assert scores.row(0) == ("fleiss_kappa", None, 1.0, 2)
    assert scores["label"].drop_nulls().to_list() == ["film", "sport"]
    assert "1 of 3 rows" in caplog.text


@pytest.mark.parametrize(
    "rows", ["x,x,y\ny,y,y\nx,x,x\n", "1,1,2\n2,2,2\n1,1,1\n", "news,news,sport\nsport,sport,sport\nnews,news,news\n"]
)
def test_a_table_of_nothing_but_labels(tmp_path, rows):
    (tmp_path / "r.csv").write_text("a,b,c\n" + rows)
    assert khabar.evaluate(tmp_path / "r.csv", raters="a,b,c").row(0)[2:] == pytest.approx((0.55, 3))


@pytest.mark.parametrize(
    ("raters", "cause"),
    [
        ("", "Nothing to score"),
        ("a", "two or more"),
        ("a,a", "two or more"),
        ("a,z", "no column 'z'"),
        ("a,b", "undefined"),
        ("a,c", "No row"),
    ],
)
def test_refusals(raters, cause):
    with pytest.raises(khabar.KhabarError, match=cause):
        khabar.evaluate(pl.DataFrame({"a": ["x"], "b": ["x"], "c": [None]}), raters=raters)
