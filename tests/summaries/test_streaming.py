import polars as pl
import pytest

import khabar
from khabar.corpus import sample
from khabar.corpus.output import spool
from khabar.corpus.read import read_chunks
from khabar.summaries import groups
from khabar.summaries.methods import find_method
from khabar.summaries.options import Length
from khabar.summaries.tables import stream_summaries


@pytest.mark.parametrize("method", [None, "tfidf", "textrank"])
def test_chunk_by_chunk_gives_the_summaries_that_all_at_once_would(english, urdu, tmp_path, monkeypatch, method):
    for module in (sample, spool, groups):
        monkeypatch.setattr(module, "SAMPLE_SIZE", 80)
    blanks = english.head(15).with_columns(title=None, text=None)
    articles = pl.concat([blanks, english, urdu[:9], english[:3]], how="vertical_relaxed")
    whole = khabar.summarize(articles, sentences=1, method=method).table
    out = tmp_path / "parts.parquet"
    count = stream_summaries(read_chunks(articles, rows=10), Length(sentences=1), find_method(method, None), out)
    assert count == len(articles) - len(blanks)
    assert pl.read_parquet(out).equals(whole)
    assert list(tmp_path.iterdir()) == [out]
