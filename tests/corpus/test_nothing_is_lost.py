import csv
import json
import re
import subprocess
import sys
from datetime import datetime

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xlsxwriter import Workbook

from khabar.corpus import table
from khabar.corpus.output.write import check_destination, write_table
from khabar.corpus.read import read_corpus
from khabar.errors import OutputError

TEXTS = [
    "Heavy rain closed the port on Monday, and the ships had to wait outside the harbour until the evening.",
    "The rupee fell against the dollar again, and traders said that the central bank would have to act soon.",
    "The home team won the final by six wickets, before a crowd that had waited for this for many years.",
]
HEADLINES = ["Rain closes port", "Rupee falls against dollar", "Home team wins final"]
NOTES = ["check with the lawyer", "the source is his cousin", "do not run this before Friday"]
seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def workbook(path, **sheets):
    with Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def texts_of(source):
    return read_corpus(source).articles["text"].to_list()


def test_private_notes_are_never_taken_for_headlines():
    assert read_corpus(pl.DataFrame({"remarks": NOTES, "copy": TEXTS})).columns == {"text": "copy"}
    both = pl.DataFrame({"remarks": NOTES, "top": HEADLINES, "copy": TEXTS})
    assert read_corpus(both).columns == {"title": "top", "text": "copy"}


def test_notes_in_everyday_words_are_no_headlines_beside_long_articles(english):
    notes = [f"this was not on the {number} that they said" for number in range(len(english))]
    frame = pl.DataFrame({"remarks": notes, "top": english["title"], "copy": english["text"]})
    assert read_corpus(frame).columns == {"title": "top", "text": "copy"}
    assert read_corpus(frame.head(3)).columns == {"title": "top", "text": "copy"}


@seeded
@given(cells=st.lists(st.lists(st.sampled_from([*"=+-@;,\t\r\n\"' a", "'\xa0"]), max_size=8).map("".join), max_size=4))
def test_no_separator_uncovers_a_formula_and_the_texts_come_back(cells, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "guarded.csv"
    cells = ["a;=5+5", *cells]
    write_table(pl.DataFrame({"id": range(len(cells)), "text": cells}), path)
    assert not re.search(r'[,;\t\r\n]"*[=+@-]', path.read_bytes().decode())
    assert read_corpus(path).original["text"].fill_null("").to_list() == cells


@pytest.mark.parametrize("results", [{}, {"topic": 1, "topic_name": "rain"}])
@pytest.mark.parametrize(("encoding", "separator"), [("utf-8-sig", ","), ("cp1252", ";")])
def test_khabars_csv_gives_the_same_texts_after_excel_saves_it(results, encoding, separator, tmp_path):
    texts = ["- Rain fell, 'again'\n- The port closed", "@desk says a;=5+5", "'Twas a cold night"]
    path = tmp_path / "articles.csv"
    write_table(pl.DataFrame({"id": list("abc"), **results, "text": texts}), path)
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.reader(stream))
    with path.open("w", encoding=encoding, newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows(rows)
    assert texts_of(path) == texts


def test_a_csv_with_only_its_leading_guards_reads_the_same(save):
    path = save("\ufeffid,text\n1,'=a;=5\n2,\"Rain;'=5\n'- fell\"\n")
    assert texts_of(path) == ["=a;=5", "Rain;'=5\n'- fell"]


@pytest.mark.parametrize("header", [[["Desk", "Copy"]], [["News of the week"], [], ["Desk", "Copy"]], []])
def test_every_sheet_like_the_chosen_one_is_read(header, tmp_path):
    days = {
        day: [*header, ["city", text], ["home", text]] for day, text in zip(["Mon", "Tue", "Wed"], TEXTS, strict=True)
    }
    path = workbook(tmp_path / "week.xlsx", Notes=[["Kept by the desk"]], **days)
    assert texts_of(path) == [text for text in TEXTS for _ in range(2)]


def test_a_folder_gives_its_texts_and_its_tables(save, tmp_path, said):
    for number, text in enumerate(TEXTS):
        save(text, f"{number}.txt")
    save("text\nThe bridge opened\nThe school closed\n", "a.csv")
    save('{"text": "The road flooded"}\n', "b.jsonl")
    save("day,views\n1,20\n", "views.csv")
    save("About this folder", "README.md")
    assert texts_of(tmp_path) == [*TEXTS, "The bridge opened", "The school closed", "The road flooded"]
    assert "views.csv is left out" in said.text
    with pytest.raises(OutputError, match="input"):
        check_destination(tmp_path / "a.csv", [tmp_path])


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".parquet"])
def test_khabars_own_outputs_in_a_folder_are_not_read_again(suffix, save, tmp_path):
    save(TEXTS[0], "a.txt")
    write_table(pl.DataFrame({"id": ["a.txt"], "text": TEXTS[:1]}), tmp_path / f"clean{suffix}")
    write_table(
        pl.DataFrame({"id": "1", "topic": 0, "topic_name": "rain", "text": TEXTS}), tmp_path / f"topics{suffix}"
    )
    save('<!doctype html><meta name="generator" content="khabar">', "report.html")
    assert texts_of(tmp_path) == TEXTS[:1]
    check_destination(tmp_path / f"clean{suffix}", [tmp_path])


@pytest.mark.parametrize(
    "written",
    [
        pytest.param(json.dumps, id="list"),
        pytest.param(lambda records: json.dumps({"status": "ok", "articles": records}), id="envelope"),
        pytest.param(lambda records: json.dumps(dict(enumerate(records))), id="by id"),
        pytest.param(lambda records: "".join(json.dumps(record) + "\n" for record in records), id="lines"),
    ],
)
def test_a_record_whose_text_is_no_string_gives_its_text_or_a_reason(written, save):
    shapes = ["Rain fell", ["It rained", "It poured"], {"rendered": "Snow fell"}, [{"type": "p", "text": "Hail fell"}]]
    records = [{"text": text} for text in [*shapes, 12, None, False, {"words": 0}]]
    articles = read_corpus(save(written(records), "news.json")).articles
    assert articles["text"][:4].to_list() == ["Rain fell", "It rained\nIt poured", "Snow fell", "Hail fell"]
    assert articles["reason"].to_list() == [None] * 4 + ["no words", "empty", "empty", "empty"]


@pytest.mark.parametrize("first_day", [11, 12])
@pytest.mark.parametrize("is_a_sheet_a_day", [False, True])
def test_text_dates_prove_the_order_of_those_that_excel_converted(first_day, is_a_sheet_a_day, tmp_path, monkeypatch):
    monkeypatch.setattr(table, "BATCH_ROWS", 1)
    days = range(first_day, 15)
    rows = [["Rain fell", datetime(2026, day, 3) if day <= 12 else f"{day}/03/2026"] for day in days]
    groups = [[row] for row in rows] if is_a_sheet_a_day else [rows]
    sheets = {f"Day {number}": [["text", "date"], *group] for number, group in enumerate(groups)}
    dates = read_corpus(workbook(tmp_path / "news.xlsx", **sheets)).articles["date"]
    assert dates.to_list() == [datetime(2026, 3, day) for day in days]


def test_true_dates_above_pasted_text_stay(tmp_path):
    rows = [["Rain fell", date] for date in (datetime(2026, 3, 11), datetime(2026, 3, 12), "13/03/2026")]
    dates = read_corpus(workbook(tmp_path / "news.xlsx", News=[["text", "date"], *rows])).articles["date"]
    assert dates.to_list() == [datetime(2026, 3, day) for day in (11, 12, 13)]


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak of memory from /proc")
@pytest.mark.parametrize(("size", "copies", "others"), [(60_000_000, 1, 0), (60_000_000, 1, 500), (1_000_000, 500, 0)])
def test_a_tiny_parquet_file_that_unpacks_hugely_is_refused_in_little_memory(size, copies, others, tmp_path):
    path = tmp_path / "news.parquet"
    texts = pl.Series("text", ["rain " * (size // 5), "Rain fell"], pl.Categorical if copies > 1 else pl.String)
    texts.gather([0] * copies + [1] * others).to_frame().write_parquet(path, statistics=False)
    code = f"""
import pathlib, re
from khabar.corpus.read import read_corpus
def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
before = peak()
try:
    read_corpus({str(path)!r})
except ValueError as error:
    print(peak() - before, error)"""
    kilobytes, message = subprocess.check_output([sys.executable, "-c", code], text=True).split(maxsplit=1)
    assert "over 5 MB" in message or "over 200 times" in message
    assert int(kilobytes) < 55_000
