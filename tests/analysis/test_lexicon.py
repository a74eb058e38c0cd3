import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from khabar.analysis.lexicon import Lexicon

TERMS = ["death", "toll", "rose", "to"]
PHRASES = st.lists(st.lists(st.sampled_from([*TERMS, "unused"]), min_size=1, max_size=3).map("_".join), max_size=6)


@given(PHRASES, st.lists(st.tuples(st.integers(0, len(TERMS) - 1), st.booleans()), max_size=20))
def test_every_phrase_that_no_break_divides_is_found(phrases, words):
    term_ids = np.array([term for term, _ in words], int)
    after_break = np.array([flag for _, flag in words], bool)
    lexicon = Lexicon(phrases)
    starts, numbers = lexicon.find(pl.Series(TERMS), term_ids, after_break)
    runs = [
        (start, "_".join(TERMS[term] for term in term_ids[start:end]))
        for start in range(len(words))
        for end in range(start + 1, len(words) + 1)
        if not after_break[start + 1 : end].any()
    ]
    found = [(start, lexicon.phrases[number]) for start, number in zip(starts, numbers, strict=True)]
    assert sorted(found) == sorted(run for run in runs if run[1] in phrases)
