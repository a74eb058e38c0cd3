import polars as pl
import pytest

from khabar.corpus.options import ReadOptions
from khabar.corpus.read import read_corpus

TEXTS = [f"Heavy rain closed the port for {days} days, and ships waited outside the harbour." for days in range(4)]
TITLES = [f"Port shut for {days} days" for days in range(4)]
LABELS = ["Business and Economy"] * 4


def roles(columns, **options):
    return read_corpus(pl.DataFrame(columns), ReadOptions(**options)).columns


@pytest.mark.parametrize("text", ["News Text", "Document", "content", "body", "خبر", "articleBody", "Zeug"])
@pytest.mark.parametrize("title", ["Headline", "TITLE ", "سرخی", "سرخي", "news_title"])
def test_columns_are_found_by_name_and_the_choice_is_said(text, title, as_csv, save, said):
    corpus = read_corpus(save(as_csv([["section", text, title], *zip(LABELS, TEXTS, TITLES, strict=True)])))
    assert corpus.columns == {"title": title, "text": text}
    assert len(said.messages) == 1 and f"text from {text!r}" in said.text


@pytest.mark.parametrize("label", ["label", "section", "Category", "news_category", "story", "subject", "News Desk"])
def test_a_label_is_never_text_title_or_source(label):
    assert roles({"headline": TITLES, label: LABELS}) == {"title": "headline"}
    assert roles({label: LABELS, "text": TEXTS}) == {"text": "text"}


def test_headlines_only():
    assert read_corpus(pl.DataFrame({"title": TITLES})).articles[0, :3].rows() == [("1", TITLES[0], "")]


def test_content_outweighs_a_misleading_name():
    assert roles({"document": ["a.txt", "b.txt", "c.txt", "d.txt"], "stuff": TEXTS}) == {"text": "stuff"}


def test_unnamed_columns_are_found_by_content():
    columns = {"a": [f"https://example.com/{n}" for n in range(4)], "b": TITLES, "c": TEXTS, "d": ["06 Oct 2015"] * 4}
    assert roles(columns) == {"url": "a", "title": "b", "text": "c", "date": "d"}


def test_a_summary_is_the_text_only_where_there_is_no_other():
    assert roles({"title": TITLES, "summary": TEXTS})["text"] == "summary"
    assert roles({"summary": TEXTS, "clean_text": TEXTS, "text": TEXTS}) == {"text": "text"}


def test_khabars_own_results_are_not_taken_for_the_article():
    ids = list("abcd")
    assert roles({"id": ids, "summary": TITLES, "title": TITLES}) == {"id": "id", "title": "title"}
    assert roles({"id": ids, "summary": TEXTS, "stuff": TEXTS}) == {"id": "id", "text": "stuff"}
    assert roles({"id": ids, "topic_name": TEXTS, "reason": TEXTS, "stuff": TITLES}) == {"id": "id", "text": "stuff"}


@pytest.mark.parametrize("names", [("body", "content"), ("urdu", "english")])
def test_a_tie_is_an_error_that_an_option_settles(names, refusal):
    columns = dict.fromkeys(names, TEXTS)
    assert all(part in refusal(pl.DataFrame(columns)) for part in (*names, "--text-column"))
    assert roles(columns, text_column=names[1].upper()) == {"text": names[1]}


def test_no_text_column_and_an_unknown_one_list_the_columns(refusal):
    frame = pl.DataFrame({"price": [1, 2], "label": LABELS[:2]})
    assert "'price', 'label'" in refusal(frame)
    assert "--date-column one of 'price'" in refusal(frame, date_column="day")


def test_unusable_rows_stay_and_one_line_counts_them(save, said):
    corpus = read_corpus(save("id,text\n1,Rain fell\n1,\n2,   \n3,12.5\n4,N/A\n,بارش\n"))
    assert corpus.articles["id"].to_list() == ["1", "1", "2", "3", "4", "6"]
    assert corpus.articles["reason"].to_list() == [None, "empty", "empty", "no words", "empty", None]
    assert said.messages[1:] == ["4 of 6 rows cannot be used (empty: 3, no words: 1)."]


def test_outlets_that_are_written_as_sites_stay_outlets():
    sites = ["www.sun.example", "https://post.example/", "www.mail.example"]
    frame = pl.DataFrame({"Newspaper": sites, "text": ["Rain fell all day"] * 3})
    assert read_corpus(frame).columns == {"text": "text", "source": "Newspaper"}
