"""The word vectors that ship with khabar, and the runs in Urdu and English that need no download because of them."""

import random
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file

import khabar
from khabar.analysis.documents import Documents
from khabar.corpus.read import read_corpus
from khabar.embed.choice import choose_recipe
from khabar.embed.encoder import MULTILINGUAL
from khabar.embed.tfidf import unpack_terms
from khabar.embed.word_vectors import SummedWords, word_vectors
from khabar.embed.word_vectors.table import FILE, shipped_table
from khabar.metrics.agreement import adjusted_rand
from khabar.text.weights import unit_rows

ENGLISH_WORDS = ["flood", "government", "hospital", "children", "cricket", "vaccine", "polio"]
FRENCH = "Le gouvernement a annoncé mardi une hausse des salaires pour les enseignants et les infirmières du pays. " * 4


def nearest_english(words, language):
    cosines = unit_rows(word_vectors(words, language)) @ unit_rows(word_vectors(ENGLISH_WORDS, "en")).T
    assert cosines.max(axis=1).min() > 0.5
    return [ENGLISH_WORDS[column] for column in cosines.argmax(axis=1)]


def spec_for(articles):
    recipe = choose_recipe("auto", {}, Documents.fit(read_corpus(articles.select("title", "text")).articles))
    return recipe and recipe.spec


def test_the_table_is_small_credited_and_the_one_that_saved_models_know():
    assert FILE.stat().st_size < 20_000_000
    assert "Robyn Speer" in FILE.with_suffix(".NOTICE").read_text("utf-8")
    assert shipped_table().fingerprint == "1cd9d8a5a3ad60dd"


def test_urdu_words_and_loanwords_lie_beside_their_translations():
    assert nearest_english(["سیلاب", "حکومت", "اسپتال", "بچوں", "کرکٹ", "ویکسین", "پولیو"], "ur") == ENGLISH_WORDS


def test_words_of_another_language_are_encoded_into_the_same_space():
    assert nearest_english(["inondation", "gouvernement", "hôpital", "enfants"], "fr") == ENGLISH_WORDS[:4]


def test_spellings_of_one_word_share_its_vector():
    assert np.array_equal(word_vectors(["Flood", "حكومت"], "ur"), word_vectors(["flood", "حکومت"], "en"))


def test_a_word_that_the_table_lacks_takes_the_vector_of_its_root_or_none():
    assert not {"سینیٹروں", "aftershocks"} & set(unpack_terms(load_file(FILE)["words"]))
    roots = word_vectors(["سینیٹر", "aftershock"], "ur")
    assert roots.any(axis=1).all()
    assert np.array_equal(word_vectors(["سینیٹروں", "aftershocks"], "ur"), roots)
    assert not word_vectors(["qzxwvk", "", "2024"], "en").any()
    assert not word_vectors(["ambaliya"], "ha").any()


def test_a_common_word_weighs_less_than_a_rare_one():
    common, rare = np.linalg.norm(word_vectors(["people", "earthquake"], "en"), axis=1)
    assert 2 * common < rare


@given(st.lists(st.text(max_size=8) | st.sampled_from(ENGLISH_WORDS), max_size=4))
def test_a_words_vector_does_not_depend_on_the_other_words(words):
    vectors = word_vectors(words, "en")
    assert vectors.shape == (len(words), 256)
    assert np.array_equal(word_vectors(["rain", *words[::-1]], "en")[:0:-1], vectors)


def test_an_articles_vector_is_the_same_in_any_batch_and_zero_in_another_language(urdu, english):
    texts = [*urdu["text"][:20], *english["text"][:20], FRENCH]
    documents = Documents.fit(read_corpus(texts).articles)
    vectors = SummedWords().transform(documents).values
    assert vectors.any(axis=1).tolist() == [True] * 40 + [False]
    assert np.array_equal(SummedWords().transform(documents.take([25, 3])).values, vectors[[25, 3]])


def test_only_full_articles_in_several_languages_get_word_vectors(urdu, english):
    headlines = english[:20].with_columns(text="title")
    french = pl.DataFrame({"title": "", "text": [f"{FRENCH} {number}" for number in range(5)]})
    assert spec_for(pl.concat([urdu, english])) == "word-vectors"
    assert spec_for(urdu) is None
    assert spec_for(pl.concat([urdu, headlines])) == f"encoder:{MULTILINGUAL}"
    assert spec_for(pl.concat([urdu, english, french], how="diagonal")) == "frequent-words"


def test_a_third_language_joins_the_topics_by_its_frequent_words_and_is_saved_with_them(english, tmp_path, monkeypatch):
    cricket = "Le capitaine de l'équipe de cricket a gagné le match du tournoi, et les joueurs ont battu un record. "
    health = "Les médecins de l'hôpital ont donné un vaccin aux patients, car la maladie menace la santé des enfants. "
    french = [f"{text * 4} {number}" for text in (cricket, health) for number in range(3)]
    found = khabar.topics([*english["text"], *french], 5, save_model=tmp_path / "model")
    for section, row in (("cricket", -6), ("health", -1)):
        assert found.labels[row] == pl.Series(found.labels[:75]).filter(english["section"] == section).mode().item()
    monkeypatch.setattr("khabar.embed.encoder.Encoder.encode", None)
    assert khabar.topics(french[:1], model=tmp_path / "model").labels == [found.labels[-6]]


def test_one_report_in_each_language_is_enough_for_a_story(urdu, english):
    def story_count(urdu_event, english_event):
        pair = pl.concat([urdu.filter(event=urdu_event)[0], english.filter(event=english_event)[0]])
        return khabar.stories(pair.drop("date")).articles["story"].n_unique()

    assert story_count("rate-cut", "rate-cut") == 1
    assert story_count("rate-cut", "petrol-price") == 2


@pytest.fixture
def offline(command, tmp_path):
    """Runs `khabar` with no model and no network, and checks that it stores neither a model nor a vector."""

    def run(*arguments):
        empty = tmp_path / "empty"
        done = command(*arguments, HF_HUB_OFFLINE="1", HF_HOME=str(empty), KHABAR_CACHE_DIR=str(empty))
        assert done.returncode == 0, done.stderr
        assert not empty.exists()

    return run


def test_a_model_of_urdu_and_english_is_fitted_saved_and_used_with_no_download(offline, samples, tmp_path):
    inputs = [samples / "urdu.csv", samples / "english.csv"]
    offline("topics", *inputs, "--out", tmp_path / "first.csv", "--save-model", tmp_path / "model")
    offline("topics", *inputs, "--out", tmp_path / "again.csv", "--model", tmp_path / "model")
    first = pl.read_csv(tmp_path / "first.csv")
    assert adjusted_rand(first["section"].rank("dense").to_numpy(), first["topic"].to_numpy()) > 0.9
    assert pl.read_csv(tmp_path / "again.csv")["topic"].equals(first["topic"])


def test_a_digest_of_urdu_and_english_is_made_and_grows_with_no_download(offline, urdu, english, tmp_path):
    is_late = (pl.col("event") == "rate-cut") & pl.col("id").str.starts_with("en")
    both = pl.concat([urdu, english])
    both.filter(~is_late).write_csv(tmp_path / "early.csv")
    both.filter(is_late).write_csv(tmp_path / "late.csv")
    offline("digest", tmp_path / "early.csv", "--out", tmp_path / "digest")
    offline("add", tmp_path / "digest", tmp_path / "late.csv")
    reports = khabar.load(tmp_path / "digest").articles.filter(event="rate-cut")
    assert len(reports) == len(both.filter(event="rate-cut"))
    assert reports.select("story", "topic").n_unique() == 1


def test_a_digest_that_was_saved_with_the_encoder_keeps_it(urdu, english, tmp_path, monkeypatch):
    monkeypatch.setattr(SummedWords, "transform", None)  # any use of word vectors fails
    folder = shutil.copytree(Path(__file__).parents[1] / "stored" / "bilingual", tmp_path / "digest")
    khabar.load(folder).add(urdu[16:20].vstack(english[16:20])).add(refit=True).save()
    assert khabar.load(folder).tables.state.layers[0].model.space.recipe.spec == f"encoder:{MULTILINGUAL}"


def test_many_articles_are_not_split_into_a_topic_for_each_language(urdu, english):
    dice = random.Random(0)
    sections = pl.concat([urdu, english]).group_by(pl.col("id").str.head(2), "section", maintain_order=True)
    texts = []
    for _, articles in sections:
        words = articles["text"].str.split(" ").explode().to_list()
        texts += [" ".join(dice.choices(words, k=120)) for _ in range(100)]
    found = khabar.topics(texts).articles.with_columns(is_urdu=pl.row_index() < len(texts) // 2)
    assert found.group_by("topic").agg(pl.mean("is_urdu"))["is_urdu"].is_between(0.3, 0.7).all()
