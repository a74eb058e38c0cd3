import json
import random

import numpy as np
import polars as pl
import pytest

import khabar
from khabar.corpus.read import read_corpus
from khabar.summaries.learners import Rows, network, random_forest
from khabar.summaries.options import LEARNERS
from khabar.train.summarizer import fit_summarizer
from khabar.train.summarizer_examples import read_examples

NOUNS = "bank river school road farm port mill dam clinic market bridge canal court depot mine park"
PORT = ["The port reopened on Monday.", "Cranes lifted wheat all night.", "Fishermen want a new jetty."]


@pytest.fixture(scope="module")
def figures():
    """An editor who keeps only the sentences with figures, wherever they stand."""
    dice, rows = random.Random(0), []
    for _ in range(40):
        sentences = []
        for has_figures in dice.sample([True] * 2 + [False] * 4, 6):
            words = dice.sample(NOUNS.split(), 3) + dice.sample(range(100, 999) if has_figures else NOUNS.split(), 2)
            sentences.append("The {} near the {} beside the {} got {} and {}.".format(*words))
        rows.append((" ".join(sentences), " ".join(one for one in sentences if one[-2].isdigit())))
    return pl.DataFrame(rows, ["text", "summary"], orient="row")


@pytest.fixture(scope="module")
def examples(figures):
    return read_examples(read_corpus(figures), ["summary"])


@pytest.mark.parametrize("method", LEARNERS)
def test_every_learner_learns_the_editors_habit_and_survives_saving(method, examples, figures, tmp_path):
    trained = fit_summarizer(examples, method, "correlation", among=examples.sentences.groups < 35)
    assert (trained.trained_on, trained.held_out, trained.model.features[0]) == (28, 7, "numerals")
    assert len(trained.model.features) == 11 and trained.scores["f1"] > 0.9
    assert bool(trained.losses) == (method == "perceptron" or "cnn" in method)
    trained.model.save(tmp_path)
    summaries = khabar.summarize(figures[35:].drop("summary"), model=tmp_path, sentences=1)
    assert all(summary[-2].isdigit() for summary in summaries)


@pytest.mark.parametrize("method", [name for name in LEARNERS if "cnn" in name])
def test_a_network_predicts_without_pytorch_what_it_would_with_it(method):
    import torch

    from khabar.summaries.learners.network_training import Network

    values, trained = torch.randn(9, 11, generator=torch.Generator().manual_seed(0)), Network(method, 11).eval()
    expected = trained(values[None] if trained.reads_article else values).softmax(1)[:, 1].detach().numpy()
    rows = Rows(values.numpy(), np.zeros(9, int), np.zeros(9, bool))
    assert network.predict(trained.weights(), rows) == pytest.approx(expected, abs=1e-6)


def test_a_flattened_forest_predicts_as_scikit_learn_does():
    from sklearn.ensemble import RandomForestClassifier

    values = np.random.default_rng(0).normal(size=(60, 4)).astype(np.float32)
    rows = Rows(values, np.zeros(60, int), values[:, 0] > values[:, 1] ** 2)
    forest = RandomForestClassifier(5, min_samples_leaf=3, random_state=0).fit(values, rows.labels)
    weights = random_forest.flatten([tree.tree_ for tree in forest])
    assert random_forest.predict(weights, rows) == pytest.approx(forest.predict_proba(values)[:, 1])


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"a": f"{PORT[0]} {PORT[2]}"}, [True, False, True]),
        ({"a": "Wheat was lifted by cranes through the night."}, [False, True, False]),
        ({"a": f"{PORT[0]} {PORT[1]}", "b": PORT[1], "c": PORT[2]}, [False, True, False]),
    ],
)
def test_labels_come_from_extracts_free_summaries_and_the_votes_of_two(columns, expected):
    corpus = read_corpus(pl.DataFrame({"text": " ".join(PORT), **columns}))
    assert read_examples(corpus, list(columns)).labels.tolist() == expected


def test_votes_may_stand_beside_a_sentence_in_each_row():
    corpus = read_corpus(
        pl.DataFrame({"text": PORT, "piece": 1, "a": [1, 0, 1], "b": ["x", None, None], "c": [0, 1, 1]})
    )
    assert read_examples(corpus, ["a", "b", "c"], "piece").labels.tolist() == [True, False, True]
    with pytest.raises(khabar.KhabarError, match="give --group-by"):
        read_examples(corpus, ["a"])


def test_the_command_trains_a_model_that_summarize_uses(command, figures, tmp_path):
    figures.write_csv(table := tmp_path / "in.csv")
    done = command("train", "summarizer", table, "--out", tmp_path / "model", "--method", "naive-bayes")
    assert "Trained naive-bayes on 32 articles" in done.stdout, done.stderr
    command("summarize", table, "--model", tmp_path / "model", "--sentences", 1, "--out", tmp_path / "out.jsonl")
    assert pl.read_ndjson(tmp_path / "out.jsonl")["summary"].str.contains(r"\d").all()


def test_a_model_carries_the_tagger_that_it_was_trained_with(figures, tmp_path):
    (tmp_path / "tags.txt").write_text("The\tDET\nbank\tNOUN\ngot\tVERB\n\n" * 20)
    khabar.train_tagger(tmp_path / "tags.txt", tmp_path)
    trained = khabar.train_summarizer(figures, tmp_path, method="logistic", tagger=tmp_path)
    (tmp_path / "tagger.zip").unlink()
    assert "tagger" in trained.model.weights
    assert khabar.summarize(figures["text"][0], model=tmp_path, sentences=1)[-2].isdigit()


@pytest.mark.parametrize(("change", "hint"), [({"format": 99}, "upgrade khabar"), ({"method": "svm"}, "damaged")])
def test_a_changed_or_later_model_is_refused(change, hint, examples, tmp_path):
    fit_summarizer(examples, "naive-bayes").model.save(tmp_path)
    settings = tmp_path / "summarizer.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | change))
    with pytest.raises(khabar.KhabarError, match=hint):
        khabar.summarize(PORT[0], model=tmp_path)


@pytest.mark.parametrize(
    ("edit", "options", "hint"),
    [
        (lambda table: table[:3], {}, "at least 5"),
        (lambda table: table.with_columns(summary="text"), {}, "every sentence or none"),
        (lambda table: table.with_columns(summary=None), {}, "No text has a summary"),
        (lambda table: table, {"reference_column": "gist"}, "no column 'gist'"),
        (lambda table: table, {"method": "tfidf"}, "Cannot train"),
        (lambda table: table, {"ranking": "luck"}, "Unknown ranking"),
    ],
)
def test_training_that_cannot_work_says_why_and_writes_nothing(edit, options, hint, figures, tmp_path):
    with pytest.raises(khabar.KhabarError, match=hint):
        khabar.train_summarizer(edit(figures), tmp_path / "model", **options)
    assert not (tmp_path / "model").exists()


def test_a_network_trains_on_one_thread_and_gives_pytorch_its_threads_back(monkeypatch):
    import torch

    from khabar.embed.pytorch import torch_threads
    from khabar.summaries.learners.network_training import Network

    counts, forward = set(), Network.forward
    monkeypatch.setattr(Network, "forward", lambda *given: counts.add(torch.get_num_threads()) or forward(*given))
    rows = Rows(np.eye(6, dtype=np.float32), np.zeros(6, int), np.arange(6) < 3)
    with torch_threads(3):
        network.fit("cnn-gru-article", rows, rows, 0)
        assert (counts, torch.get_num_threads()) == ({1}, 3)
