import json
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import polars as pl
import pytest
from scipy.io import arff
from sklearn.base import clone
from sklearn.feature_extraction.text import HashingVectorizer

import khabar
from khabar.analysis.documents import Documents
from khabar.cluster.registry import clusterer
from khabar.corpus.output.matrix import write_matrix
from khabar.embed.base import Pretrained
from khabar.embed.encoder import ENGLISH
from khabar.embed.registry import EMBEDDERS, embedder
from khabar.errors import InputError, ModelError
from khabar.specs import Count
from khabar.topic_model import saved
from khabar.topic_model.options import PRESETS, TopicOptions

NOISY = {"embedder": "tfidf?clean=2", "clusterer": "hdbscan?size=4&samples=2"}


def test_articles_keep_exactly_the_clusterers_labels_and_noise_has_a_reason(english, tmp_path):
    texts = english["text"].to_list()
    expected = clusterer(NOISY["clusterer"]).cluster(embedder(NOISY["embedder"]).fit(texts)[1].values, None, 0)
    result = khabar.topics([*texts, ""], **NOISY, method="paper2", save_model=tmp_path)
    rows = result.articles.head(len(texts))
    assert -1 in expected
    assert rows["topic"].fill_null(-1).to_list() == expected.tolist()
    assert rows["reason"].str.starts_with("noise").fill_null(False).to_list() == (expected == -1).tolist()
    assert rows["subtopic_name"].is_null().equals(rows["topic"].is_null())
    assert khabar.TopicModel.load(tmp_path).predict(texts[::-1]).tolist() == expected[::-1].tolist()


def test_a_digest_with_noise_has_a_report(english, tmp_path):
    digest = khabar.digest(english, tmp_path / "digest", **NOISY)
    assert digest.topics["name"][0] in (tmp_path / "digest" / "report.html").read_text("utf-8")


def test_a_clusterer_without_a_count_gets_khabars_and_says_so(invent, caplog):
    assert len(khabar.topics(invent(20)[0], clusterer="agglomerative").topics) == 3
    assert "khabar chose 3" in caplog.text


def test_the_estimator_clusters_given_vectors_as_they_are():
    lengths = np.array([[1.0], [1.1], [9], [9.2]])
    labels = clone(khabar.TopicModel(2, clusterer="kmeans")).fit_predict(lengths)
    assert labels[0] == labels[1] != labels[2] == labels[3]


def test_a_preset_takes_another_embedder_and_the_hybrid_shows_its_losses(invent):
    result = khabar.topics(invent(8, words=15)[0], 3, method="paper3", embedder=f"lda-bert-ae:{ENGLISH}?epochs=20")
    assert len(result.losses["validation"]) == 20
    assert len(result.model.space.embedder.topic_words) == 3


def test_very_many_groups_are_named_and_place_further_texts(invent):
    texts, _ = invent(40, words=12)
    model = khabar.TopicModel(110, embedder="bow", clusterer="agglomerative").fit(texts)
    assert len(model.topics_) == 110
    assert (model.predict([f"{text} Today." for text in texts]) == model.labels_).mean() > 0.9


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_names_known_methods(name):
    assert TopicOptions(method=name).clusterer_spec == PRESETS[name][1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "paper9"}, "choose from auto, bertopic"),
        ({"clusterer": "hdbscan", "topics": 3}, "finds its own count"),
        ({"clusterer": "kmeans", "guide": {"Sport": ["cricket"]}}, "guide steers only"),
        ({"clusterer": "hdbscan?size=500"}, "every article as noise"),
    ],
)
def test_what_cannot_work_is_refused(english, options, message):
    with pytest.raises(InputError, match=message):
        khabar.topics(english, **options)


def test_a_corpus_that_will_not_fit_is_refused_before_it_is_embedded(english, loopback, monkeypatch):
    monkeypatch.setattr("khabar.cluster.base.memory", lambda: 50_000)
    with pytest.raises(InputError, match="all pairs of 75 articles"):
        khabar.topics(english, embedder=f"ollama:toy?server={loopback.address}", clusterer="agglomerative")
    assert not loopback.asked


def test_a_saved_model_cannot_make_khabar_call_a_server(invent, loopback):
    settings, weights = saved.pack(khabar.topics(invent(8)[0], embedder="bow").model)
    forged = json.loads(settings)
    forged["model"]["embedder"][0] = f"ollama:toy?server={loopback.address}"
    forged["checksum"] = saved._checksum(forged["model"], weights)
    with pytest.raises(ModelError, match="would send text away"):
        saved.unpack(json.dumps(forged), [weights], "the model")


def test_the_command_writes_the_matrix_and_never_over_an_input(command, samples, urdu, tmp_path):
    source = tmp_path / "news.csv"
    matrix = tmp_path / "matrix.csv"
    source.write_bytes((samples / "urdu.csv").read_bytes())
    assert command("topics", source, "--method", "dice", "--topics", 5, "--matrix", matrix).returncode == 0
    table = pl.read_csv(matrix)
    assert table["id"].to_list() == urdu["id"].to_list()
    assert np.array_equal(table.drop("id").to_numpy().diagonal(), np.ones(len(urdu)))
    assert "give --matrix another path" in command("topics", source, "--method", "dice", "--matrix", source).stderr
    assert "Only kmeans-matrix" in command("topics", source, "--matrix", matrix).stderr


def test_arff_escapes_names_and_keeps_them_distinct(tmp_path):
    write_matrix(np.eye(3, dtype=np.float32), ["it's\n50%", "a", "a"], tmp_path / "matrix.arff")
    assert "@attribute 'it\\'s\\n50\\% (1)' numeric" in (tmp_path / "matrix.arff").read_text()
    rows, _ = arff.loadarff(tmp_path / "matrix.arff")
    assert rows.tolist() == [(1, 0, 0), (0, 1, 0), (0, 0, 1)]


SHARE_BAR = "Share this story on Facebook Twitter WhatsApp and subscribe to our newsletter."


@pytest.fixture
def with_share_bars(english):
    return english.with_columns(pl.col("text") + f"\n{SHARE_BAR}")


@pytest.fixture
def noting_embedder(loopback):
    """The spec of a server that notes what it reads."""
    loopback.answer = lambda number: (200, {"embeddings": [[len(text), 400] for text in read_by(loopback, -1)]})
    return f"ollama:toy?server={loopback.address}"


def read_by(server, first_request=0):
    return [text for _, _, body in server.asked[first_request:] for text in body["input"]]


@pytest.mark.parametrize(
    ("options", "bars"), [({}, 0), ({"clusterer": "kmeans"}, 0), ({"method": "paper2"}, 75), ({"method": "dice"}, 75)]
)
def test_only_a_papers_preset_gives_an_embedder_the_boilerplate(
    with_share_bars, noting_embedder, loopback, options, bars
):
    khabar.topics(with_share_bars, 3, embedder=noting_embedder, **options)
    assert len(read_by(loopback)) > 70  # the default method leaves out near copies
    assert sum("newsletter" in text for text in read_by(loopback)) == bars


@pytest.mark.parametrize(("grid", "bars"), [({}, 0), ({"raw_text": True}, 75)])
def test_the_bench_cuts_the_boilerplate_unless_its_grid_keeps_it(
    with_share_bars, noting_embedder, loopback, grid, bars
):
    khabar.bench(with_share_bars, grid=grid | {"embedders": [noting_embedder], "repeats": 1}, label_column="section")
    assert len(read_by(loopback)) == 75
    assert sum("newsletter" in text for text in read_by(loopback)) == bars


@pytest.mark.parametrize("method", [None, "paper2"])
def test_a_saved_model_reads_further_texts_as_it_read_the_first(with_share_bars, english, tmp_path, method):
    khabar.topics(with_share_bars, 3, embedder=f"hf:{ENGLISH}?tokens=24", method=method, save_model=tmp_path)
    model = saved.load_model(tmp_path)
    pair = pl.DataFrame({"title": "", "text": ["The bank cut its rate.", f"The bank cut its rate.\n{SHARE_BAR}"]})
    bare, with_bar = model.space.transform(Documents(pair, model.analyser)).embeddings
    assert np.allclose(bare, with_bar) == (method is None)


def test_bare_tfidf_means_words_unless_a_clusterer_is_named(english):
    def shares(**options):
        return khabar.topics(english, 5, **options).shares

    assert np.array_equal(shares(embedder="tfidf"), shares(embedder="words"))
    assert not np.array_equal(
        shares(embedder="tfidf", clusterer="kmeans"), shares(embedder="words", clusterer="kmeans")
    )


def test_a_run_on_words_alone_imports_no_other_embedder(samples):
    script = "import sys, khabar; khabar.topics(sys.argv[1]); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", script, samples / "urdu.csv"], capture_output=True, check=True)
    assert {b"khabar.embed.registry", b"khabar.embed.encoder"}.isdisjoint(run.stdout.split())


@dataclass(frozen=True)
class Letters(Pretrained):
    width: Count = 1024

    @property
    def fingerprint(self):
        return f"letters-{self.width}"

    def transform(self, texts):
        hasher = HashingVectorizer(analyzer="char_wb", ngram_range=(3, 4), n_features=self.width, dtype=np.float32)
        return khabar.Vectors(hasher.transform(texts).toarray(), self.fingerprint)


@pytest.mark.parametrize("grouping", ["auto", "kmeans"])
def test_a_users_embedder_can_hand_its_texts_to_scikit_learn(english, grouping, monkeypatch, tmp_path):
    monkeypatch.setitem(EMBEDDERS, "letters", Letters)
    result = khabar.topics(english, 5, embedder="letters?width=512", clusterer=grouping, save_model=tmp_path)
    assert result.model.space.fingerprint == "letters-512"
    assert khabar.topics(english, model=tmp_path).labels == result.labels
