import numpy as np
import polars as pl
import pytest

import khabar
from khabar.summaries.features import rank_features, sentence_features
from khabar.summaries.groups import group_sentences
from khabar.summaries.methods import find_scorer
from khabar.summaries.options import RANKINGS, SCORERS

CANAL = (
    "Lunch was late. The canal flooded 40 wheat farms near Okara. Wheat farms along the canal lost seed. "
    "The canal bank burst at night."
)


def sentences_of(*texts, title=""):
    articles = pl.DataFrame({"title": title, "text": list(texts), "source": ""})
    return group_sentences(articles, [[row] for row in range(len(texts))])


@pytest.mark.parametrize("method", SCORERS)
def test_every_method_quotes_the_text_repeatably_and_copes_with_odd_rows(method, urdu):
    texts = [*urdu["text"][:3], CANAL, "It is so.", "https://example.org/a", ""]
    summaries = khabar.summarize(texts, method=method, sentences=2).summaries
    assert summaries == khabar.summarize(texts, method=method, sentences=2).summaries
    assert all(1 <= len(summary.sentences) <= 2 for summary in summaries[:-1])
    assert all(
        quote.text in text for summary, text in zip(summaries, texts, strict=True) for quote in summary.sentences
    )
    assert khabar.summarize(texts[-2], method=method) == texts[-2]


@pytest.mark.parametrize("method", [name for name in SCORERS if name != "lead"])
def test_a_stray_sentence_scores_lowest(method):
    assert find_scorer(method)(sentences_of(CANAL)).argmin() == 0


@pytest.mark.parametrize("method", [name for name in SCORERS if name != "word2vec"])
def test_an_article_scores_the_same_beside_others(method):
    score = find_scorer(method)
    assert score(sentences_of(CANAL, "The canal is dry. Wheat is dear."))[:4] == pytest.approx(
        score(sentences_of(CANAL))
    )


def test_the_fifteen_features_are_shares_of_the_article_and_of_the_sentence():
    features = sentence_features(sentences_of("وزیر نے 5 نئے اسکول کھولے۔ اسکول بند ہیں۔", title="نئے اسکول"))
    assert features.width == 15
    expected = {"words": 6 / 9, "spaces": 5 / 7, "order": 1, "position": 1 / 2, "numerals": 1 / 6, "punctuation": 1 / 6}
    expected |= {
        "adpositions": 1 / 6,
        "nouns": 2 / 6,
        "shared_words": 1 / 6,
        "unique_words": 5 / 6,
        "title_words": 2 / 6,
    }
    assert features.select(list(expected)).row(0, named=True) == pytest.approx(expected)


def test_urdu_words_that_run_together_are_counted_apart():
    assert sentences_of("وزیر نےکہا کہ اسکول بند ہیں۔").segmented.words.lengths.tolist() == [7]


def test_each_ranking_gives_a_perfect_feature_one_and_a_useless_feature_nothing():
    labels = np.array([True, False] * 20)
    features = pl.DataFrame({"perfect": labels * 1.0, "useless": [0.0, 0.0, 1.0, 1.0] * 10, "constant": 2.0})
    assert rank_features(features, labels).select(RANKINGS).to_numpy() == pytest.approx(np.outer([1, 0, 0], [1] * 4))


@pytest.mark.parametrize(("method", "hint"), [("magic", "overlap, lead, tfidf"), ("svm", "khabar train summarizer")])
def test_a_method_that_cannot_run_names_the_way_out(method, hint):
    with pytest.raises(khabar.KhabarError, match=hint):
        khabar.summarize(CANAL, method=method)
