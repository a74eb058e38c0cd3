import json
import shutil

import numpy as np
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.decomposition import TruncatedSVD
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import khabar
from khabar import KhabarError, TopicModel


@pytest.fixture(scope="module")
def saved(english, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    TopicModel().fit(english).save(folder)
    return folder


@pytest.mark.parametrize("kind", ["articles", "two languages", "headlines"])
def test_a_loaded_model_gives_its_articles_the_same_topics_together_or_one_by_one(urdu, english, tmp_path, kind):
    texts = {
        "articles": urdu["text"],
        "two languages": pl.concat([urdu, english])["text"],
        "headlines": english["title"],
    }
    texts = [*texts[kind], ""]
    fitted = TopicModel()
    shares = fitted.fit_transform(texts)
    fitted.save(tmp_path)
    loaded = TopicModel.load(tmp_path)
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".safetensors"}
    assert loaded.topics_["name"].equals(fitted.topics_["name"])
    assert np.array_equal(loaded.predict(texts), fitted.labels_)
    assert [loaded.predict([text])[0] for text in texts[::-4]] == fitted.labels_[::-4].tolist()
    assert np.allclose(loaded.transform(texts), shares, atol=1e-5)
    assert np.allclose(shares.sum(axis=1), [1] * (len(texts) - 1) + [0])


def test_the_command_line_saves_and_reuses_a_model(command, samples, tmp_path):
    command("topics", samples / "urdu.csv", "--save-model", tmp_path / "m", "--out", tmp_path / "first.csv")
    command("topics", samples / "urdu.csv", "--model", tmp_path / "m", "--out", tmp_path / "second.csv")
    assert (tmp_path / "first.csv").read_bytes() == (tmp_path / "second.csv").read_bytes()


def test_a_model_takes_articles_that_miss_most_of_its_topics(saved, english, tmp_path):
    digest = khabar.digest(english.filter(pl.col("section") == "film"), tmp_path, model=saved)
    assert digest.topics["articles"][0] >= 14
    assert "film" in digest.topics["name"][0]


def edit(folder, **changes):
    (folder / "model.json").write_text(json.dumps(json.loads((folder / "model.json").read_bytes()) | changes))


def flip_a_bit(folder):
    (path,) = folder.glob("*.safetensors")
    content = path.read_bytes()
    path.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (flip_a_bit, "damaged"),
        (lambda folder: next(folder.glob("*.safetensors")).unlink(), "damaged"),
        (lambda folder: (folder / "model.json").write_text('{"format": 1, "mod'), "damaged"),
        (lambda folder: (folder / "model.json").write_text("[]"), "damaged"),
        (lambda folder: edit(folder, format=2), "upgrade"),
        (lambda folder: edit(folder, space="another"), "vector space"),
        (shutil.rmtree, "not a saved model"),
    ],
)
def test_a_model_that_cannot_be_trusted_is_refused(saved, tmp_path, harm, message):
    harm(shutil.copytree(saved, tmp_path / "copy"))
    with pytest.raises(KhabarError, match=message):
        TopicModel.load(tmp_path / "copy")


def test_saving_replaces_a_model_and_nothing_else(saved, urdu, tmp_path):
    model = TopicModel(3).fit(urdu)
    model.save(shutil.copytree(saved, tmp_path / "copy"))
    assert len(list((tmp_path / "copy").iterdir())) == 2
    assert len(TopicModel.load(tmp_path / "copy").topics_) == 3
    with pytest.raises(KhabarError, match="new or empty folder"):
        model.save(tmp_path)


def test_a_model_cannot_be_given_another_count_or_embedder(saved, english):
    with pytest.raises(KhabarError, match="--embedder"):
        khabar.topics(english, model=saved, embedder="hf:other")


def test_it_works_in_a_pipeline_on_texts_or_on_vectors(english):
    texts, sections = english["text"].to_list(), english["section"].to_numpy()
    assert cross_val_score(make_pipeline(TopicModel(5), LogisticRegression()), texts, sections, cv=3).mean() > 0.75
    reducer = TfidfVectorizer(stop_words="english", sublinear_tf=True), TruncatedSVD(10, random_state=0)
    pipeline = make_pipeline(*reducer, clone(TopicModel(5)))
    assert ari(sections, pipeline.fit(texts).predict(texts)) > 0.6
    with pytest.raises(NotFittedError):
        TopicModel().predict(texts)


def test_the_users_own_vectors_decide_and_their_space_is_checked(english, tmp_path):
    texts, sides = english["text"].to_list(), np.arange(75) % 2
    values = np.eye(2, 8)[sides] + np.random.default_rng(0).normal(0, 0.05, (75, 8))
    TopicModel(2).fit(texts, vectors=khabar.Vectors(values, "mine")).save(tmp_path)
    loaded = TopicModel.load(tmp_path)
    assert ari(sides, loaded.predict(texts, vectors=khabar.Vectors(values, "mine"))) == 1
    for wrong in (None, khabar.Vectors(values, "theirs"), khabar.Vectors(values[:, :4], "mine")):
        with pytest.raises(KhabarError, match="mine vectors of width 8"):
            loaded.predict(texts, vectors=wrong)
    with pytest.raises(KhabarError, match="a row for each"):
        TopicModel().fit(texts, vectors=values[:5])
