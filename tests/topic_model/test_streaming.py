import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score

import khabar
from khabar.corpus import sample
from khabar.corpus.options import ReadOptions
from khabar.corpus.output import spool
from khabar.corpus.output.write import write_table
from khabar.corpus.read import read_chunks, read_corpus
from khabar.topic_model import fit
from khabar.topic_model.find import stream_topics
from khabar.topic_model.options import TopicOptions


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet", ".xlsx"])
def test_chunk_by_chunk_gives_the_file_that_all_at_once_would(english, tmp_path, monkeypatch, suffix):
    for module in (sample, spool):
        monkeypatch.setattr(module, "SAMPLE_SIZE", 50)
    blanks = english.head(12).with_columns(title=None, text=None)
    pl.concat([english[:40], blanks, english[30:35]], how="vertical_relaxed").with_columns(
        rank=1, topic=2
    ).write_parquet(tmp_path / "a.parquet")
    english[40:].with_columns(rank=pl.lit("high"), desk=pl.lit("=1")).write_csv(tmp_path / "b.csv")
    inputs = [tmp_path / "a.parquet", tmp_path / "b.csv"]
    guide = {"Flood": ["en-015"]}
    whole = khabar.topics(inputs, guide=guide)
    write_table(whole.articles, tmp_path / f"whole{suffix}")
    table = stream_topics(read_chunks(inputs, rows=5), TopicOptions(guide=guide), tmp_path / f"parts{suffix}")
    assert table.equals(whole.topics.drop("typical"))
    assert whole.reasons.drop_nulls().to_list() == ["empty"] * len(blanks)
    assert read_corpus(tmp_path / f"parts{suffix}").original.equals(read_corpus(tmp_path / f"whole{suffix}").original)
    assert len(list(tmp_path.iterdir())) == 4


def test_a_large_corpus_in_two_languages_keeps_its_word_vectors(urdu, english, monkeypatch):
    monkeypatch.setattr(sample, "SAMPLE_SIZE", 120)
    monkeypatch.setattr(fit, "MOST_ENCODED", 140)
    both = pl.concat([urdu, english])
    result = khabar.topics(both, 5)
    assert result.model.space.recipe.spec == "word-vectors"
    assert adjusted_rand_score(both["section"], result.labels) > 0.85


def test_many_teasers_are_placed_by_words_that_an_encoded_sample_taught(urdu, english, monkeypatch):
    monkeypatch.setattr(sample, "SAMPLE_SIZE", 120)
    monkeypatch.setattr(fit, "MOST_ENCODED", 140)
    both = pl.concat([urdu, english]).with_columns(pl.col("text").str.head(150))
    result = khabar.topics(both, 5)
    assert result.model.space.embedder is None
    assert adjusted_rand_score(both["section"], result.labels) > 0.7


def test_topics_are_counted_chunk_by_chunk_with_no_file_to_write(english, monkeypatch):
    monkeypatch.setattr(spool, "CHUNK_ROWS", 30)
    table = stream_topics(spool.whole_or_chunks(english, ReadOptions()), TopicOptions(), None)
    assert table.equals(khabar.topics(english).topics.drop("typical"))
