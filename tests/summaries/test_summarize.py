import json
from pathlib import Path

import polars as pl
import pytest

import khabar
from khabar.summaries import groups
from khabar.summaries.options import Length
from khabar.summaries.overlap import ExpectedOverlap

TEXT = (
    "The port of Gwadar handled a record cargo in March. Customs cleared wheat and fertiliser within a day. "
    "A new crane arrived from Shanghai last week. Fishermen want the old jetty repaired first."
)


def test_a_string_is_a_text_and_its_summary_prints_as_one():
    summary = khabar.summarize(TEXT)
    assert len(summary.sentences) == 3
    assert str(summary) == " ".join(TEXT[quote.start : quote.end] for quote in summary.sentences)
    assert len(khabar.summarize(TEXT, ratio=0.01).sentences) == 1


@pytest.mark.parametrize(("text", "reason"), [("", "empty"), (" \n", "empty"), ("12.5", "no words")])
def test_an_empty_text_gets_a_reason(text, reason):
    for summary in khabar.summarize(text), khabar.summarize([TEXT, text])[1]:
        assert (summary, summary.reason) == ("", reason)


@pytest.mark.parametrize("sample", ["english", "urdu"])
def test_lengths_are_kept_and_boilerplate_is_not_quoted(request, sample):
    articles = request.getfixturevalue(sample)
    summaries = khabar.summarize(articles, ratio=0.5).table["summary"]
    share = summaries.str.count_matches(r"\S+").sum() / articles["text"].str.count_matches(r"\S+").sum()
    assert share == pytest.approx(0.5, abs=0.05)
    assert not summaries.str.contains_any(["WhatsApp Print", "News Desk", "واٹس ایپ پرنٹ", "نیوز ڈیسک"]).any()
    assert khabar.summarize(articles, words=40).table["summary"].str.count_matches(r"\S+").mean() == pytest.approx(
        40, abs=5
    )


def test_the_title_guides_the_choice_and_is_quoted_only_without_a_body():
    table = pl.DataFrame({"title": ["Fishermen want jetty repaired", "Rain stops play"], "text": [TEXT, ""]})
    guided, headline = khabar.summarize(table, sentences=1, title_column="title", text_column="text")
    assert guided == "Fishermen want the old jetty repaired first."
    assert (headline, headline.sentences[0].field) == ("Rain stops play", "title")


def test_batches_change_no_summary(english, monkeypatch):
    together = khabar.summarize(english).summaries
    monkeypatch.setattr(groups, "BATCH_LETTERS", 9000)
    assert khabar.summarize(english).summaries == together


def test_a_method_gets_a_few_whole_groups_at_a_time(monkeypatch):
    monkeypatch.setattr(groups, "BATCH_LETTERS", 3 * len(TEXT))
    documents = groups.analyse_texts(pl.DataFrame({"title": "", "text": [TEXT] * 7 + [""], "source": ""}))
    batches = []

    def method(sentences, length):
        batches.append(sentences.articles["row"].to_list())
        return ExpectedOverlap(sentences, length)

    summaries = groups.summarise_groups(documents, [[0, 1], [7], [2, 3], [4], [5], [6]], Length(), method)
    assert sorted(batches) == [[0, 1, 2, 3], [4], [5, 6]]
    assert [summary.reason for summary in summaries] == [None, "no words", None, None, None, None]


def test_the_command_writes_a_row_for_each_group_with_its_spans(command, tmp_path):
    table = pl.DataFrame({"id": ["a", "b", "c"], "text": [TEXT, "Rain stopped play at noon.", TEXT], "case": [7, 2, 7]})
    table.write_csv(tmp_path / "in.csv")
    done = command("summarize", tmp_path / "in.csv", "--group-by", "case", "--out", tmp_path / "out.jsonl")
    assert done.returncode == 0, done.stderr
    first, second = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert (first["id"], first["articles"], len(first["spans"])) == ("7", 2, 3)
    assert second["spans"] == [{"article": "b", "field": "text", "start": 0, "end": 26}]


def test_the_command_prints_the_summary_of_a_lone_text(command, tmp_path):
    (tmp_path / "port.txt").write_text(TEXT.replace(". A", ".\nA"))
    assert command("summarize", tmp_path / "port.txt", "--sentences", 4).stdout == TEXT + "\n"


@pytest.mark.parametrize(
    ("source", "options", "hint"),
    [
        (TEXT, {"ratio": 0.2, "words": 5}, "only one of --ratio and --words"),
        (TEXT, {"ratio": 20}, "--ratio above 0"),
        (TEXT, {"sentences": 0}, "whole number"),
        (TEXT, {"group_by": "story"}, "pass a table"),
        ([TEXT], {"group_by": "story"}, "no column 'story'"),
        (TEXT, {"language": "english"}, "no option 'language'"),
        (TEXT, {"needs_dates": True}, "no option 'needs_dates'"),
        (Path("missing.csv"), {}, "no such file"),
    ],
)
def test_mistakes_name_the_way_out(source, options, hint):
    with pytest.raises(khabar.KhabarError, match=hint):
        khabar.summarize(source, **options)
