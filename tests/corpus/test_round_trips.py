import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from khabar.corpus.output.write import write_table
from khabar.corpus.read import read_corpus

seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)
awkward = st.sampled_from([*"'=+-@＝\t\r\n\",;| 5.ب", "\r\n", "_x000D_", "\ufeff", "\u2028", "<r>", "</r>", "🌧"])
visible = st.characters(exclude_categories=["Cs", "Cc"])
texts = st.lists(awkward | visible, max_size=8).map("".join)
records = st.fixed_dictionaries(
    {
        "text": st.text(),
        "count": st.none() | st.integers(-(2**63), 2**63 - 1),
        "share": st.floats(allow_nan=False, allow_infinity=False),
        "flag": st.booleans(),
        "tags": st.lists(texts, max_size=2),
        "place": st.fixed_dictionaries({"city": texts}),
    }
)
USABLE = {"text": "Rain fell", "count": 1, "share": 0.5, "flag": True, "tags": ["a"], "place": {"city": "b"}}


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet"])
@seeded
@given(rows=st.lists(records, max_size=4))
def test_json_lines_and_parquet_are_exact(suffix, tmp_path_factory, rows):
    path, frame = tmp_path_factory.getbasetemp() / f"exact{suffix}", pl.DataFrame([USABLE, *rows])
    write_table(frame, path)
    back = read_corpus(path).original
    assert (back.schema, back.rows()) == (frame.schema, frame.rows())


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@seeded
@given(cells=st.lists(texts, max_size=6))
def test_spreadsheets_give_back_the_original_texts(suffix, tmp_path_factory, cells):
    path, cells = tmp_path_factory.getbasetemp() / f"texts{suffix}", ["Rain fell", *cells]
    write_table(pl.DataFrame({"id": range(len(cells)), "text": cells}), path)
    assert read_corpus(path).original["text"].fill_null("").to_list() == cells
