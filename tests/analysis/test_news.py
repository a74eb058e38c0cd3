"""Sentences are part of the analysis: they leave out what stands above the news, and share its words."""

import polars as pl

from khabar.analysis import documents as module
from khabar.analysis.documents import Documents
from khabar.analysis.news import news_starts
from khabar.summaries.groups import summarise_groups
from khabar.summaries.options import Length

ARTICLES = pl.DataFrame(
    {
        "title": ["Flood", "Rain stops play", ""],
        "text": ["MINGORA (AP) — The river rose. Two boats came.", "", "لاہور (نیوز ڈیسک) بارش ہوئی۔"],
        "source": "",
    }
)


def test_the_news_begins_after_the_dateline():
    starts = news_starts(Documents.fit(ARTICLES))
    news = [text[start:] for text, start in zip(ARTICLES["text"], starts, strict=True)]
    assert news == ["The river rose. Two boats came.", "", "بارش ہوئی۔"]


def test_each_sentence_stands_at_its_span_and_a_title_stands_in_for_a_body():
    sentences = Documents.fit(ARTICLES).sentences
    assert sentences["text"].to_list() == ["The river rose.", "Two boats came.", "Rain stops play", "بارش ہوئی۔"]
    spans = sentences.select("article", "field", "start", "end").rows()
    assert [ARTICLES[field][row][start:end] for row, field, start, end in spans] == sentences["text"].to_list()


def test_summaries_neither_tokenise_nor_identify_languages_again(monkeypatch):
    documents = Documents.fit(ARTICLES)
    monkeypatch.delattr(module, "split_words")
    monkeypatch.delattr(module, "language_odds")
    monkeypatch.delattr("khabar.summaries.sentences.split_words")
    summaries = summarise_groups(documents, [[0], [2]], Length())
    assert summaries == ["The river rose. Two boats came.", "بارش ہوئی۔"]
