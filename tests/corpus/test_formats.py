import gzip
import io
import json
import sys
from datetime import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from xlsxwriter import Workbook

from khabar.corpus.options import ReadOptions
from khabar.corpus.output.write import write_table
from khabar.corpus.read import read_chunks, read_corpus
from khabar.corpus.readers import formats
from khabar.corpus.table import Table


@pytest.fixture
def records(table):
    return [dict(zip(table[0], row, strict=True)) for row in table[1:]]


def workbook(path, **sheets):
    with Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 1, row)
    return path


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".parquet"])
@pytest.mark.parametrize("way", ["file", "gz", "standard input", "glob", "chunks"])
def test_every_format_by_every_way(suffix, way, records, tmp_path, save, monkeypatch, clean):
    source = path = tmp_path / f"news{suffix}"
    write_table(pl.DataFrame(records), path)
    if way == "gz":
        source = save(gzip.compress(path.read_bytes()), f"NEWS{suffix.upper()}.gz")
    elif way == "glob":
        source = str(tmp_path / "n*")
    elif way == "standard input":
        source = "-"
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    chunks = list(read_chunks(source, rows=2)) if way == "chunks" else [read_corpus(source)]
    assert [len(chunk) for chunk in chunks] == ([2, 1] if way == "chunks" else [3])
    assert [row for chunk in chunks for row in chunk.articles.rows()] == clean


@pytest.mark.parametrize(
    "shape",
    [
        json.dumps,
        lambda rows: json.dumps(rows, indent=2),
        lambda rows: json.dumps({"status": "ok", "tags": ["a"] * 9, "response": {"articles": rows}}, indent=2),
        lambda rows: json.dumps([row | {"source": {"id": None, "name": row["source"]}} for row in rows]),
        lambda rows: json.dumps([row | {"text": row["text"].split("\n")} for row in rows]),
        lambda rows: json.dumps({row.pop("id"): row for row in rows}),
        lambda rows: "\n".join(json.dumps(row, indent=2) for row in rows),
        lambda rows: pd.DataFrame(rows).to_json(),
        lambda rows: pd.DataFrame(rows).to_json(orient="split"),
    ],
)
def test_json_shapes(shape, records, save, clean):
    assert read_corpus(save(shape(records), "news.json")).articles.rows() == clean


def test_json_lines_keep_broken_lines_and_mixed_values(save):
    lines = '{"id": 1, "text": "Rain fell", "n": 1}\n{"id": 2, "te\n{"id": "x", "text": "Cut \\ud83d off", "n": true}\n'
    corpus = read_corpus(save(lines, "news.jsonl"))
    assert corpus.articles.select("id", "reason").rows() == [("1", None), ("2", "broken row"), ("x", None)]
    assert corpus.original["unread_line"][1] == '{"id": 2, "te'


def test_a_workbook_with_notes_a_title_and_two_sheets_of_articles(table, tmp_path, clean, said):
    header, *rows = table
    rows = [[*row[:3], datetime.fromisoformat(row[3]), row[4]] for row in rows]
    april = [[], ["News of April"], [], header, rows[0], [], rows[1]]
    path = workbook(tmp_path / "news.xlsx", Notes=[["Kept by the desk"]], April=april, May=[header, rows[2]], Empty=[])
    assert read_corpus(path).articles.rows() == clean
    assert "left out the sheets 'Notes'" in said.text
    assert read_corpus(path, ReadOptions(sheet="may")).articles.rows() == clean[2:]


def test_a_workbooks_numbers_stay_numbers(tmp_path):
    corpus = read_corpus(workbook(tmp_path / "news.xlsx", News=[["id", "text", "share"], [7, "Rain fell", 0.5]]))
    assert corpus.original.rows() == [(7, "Rain fell", 0.5)]
    assert corpus.articles["id"][0] == "7"


def test_several_inputs_keep_every_column_and_count_on(save):
    first = save("body,views\nRain closed the port,12\n")
    second = save('{"headline": "The rupee falls", "views": 3}\n', "more.jsonl")
    for source in ([first, second], (first, second)):
        corpus = read_corpus(source)
        assert corpus.articles[:, :3].rows() == [("1", "", "Rain closed the port"), ("2", "The rupee falls", "")]
        assert corpus.original.rows() == [("Rain closed the port", "12", None), (None, "3", "The rupee falls")]


@pytest.mark.parametrize("make", [pl.DataFrame, pl.LazyFrame, pd.DataFrame, list])
def test_frames(make, records, clean):
    assert read_corpus(make(records)).articles.rows() == clean


def test_a_pandas_frame_with_gaps_and_an_index():
    days = pd.to_datetime(["2018-04-19T05:00+05:00", None])
    frame = pd.DataFrame({"id": [7.0, None], "text": ["Rain fell", np.nan], "date": days, 0: [1, "x"]}).set_index("id")
    articles = read_corpus(frame).articles.select("id", "date", "reason")
    assert articles.rows() == [("7", datetime(2018, 4, 19), None), ("2", None, "empty")]


@pytest.mark.parametrize("make", [list, tuple, iter, np.array, pd.Series, pl.Series])
def test_sequences_are_texts(make):
    texts = ["Rain closed the port", "بارش", "See notes.txt"]
    assert read_corpus(make(texts)).articles["text"].to_list() == texts


@pytest.mark.parametrize("texts", [["2018-04-19 10:00"] * 2 + ["Rain fell"], ["https://example.com/a b"], ["Rain"]])
def test_a_list_needs_no_column_to_be_found(texts):
    assert read_corpus(texts).articles["text"].to_list() == texts


def test_a_missing_file_in_a_list_is_named(refusal, tmp_path):
    assert "april.csv: no such file" in refusal([tmp_path / "april.csv", tmp_path / "may.csv"])


@pytest.mark.parametrize("stray", ["19 Apr 2018", 43209, True])
def test_a_workbook_column_of_mixed_cells(stray, tmp_path):
    rows = [["text", "date"], ["Rain fell", datetime(2018, 4, 19)], ["The team won", stray]]
    dates = read_corpus(workbook(tmp_path / "news.xlsx", News=rows)).articles["date"].to_list()
    assert dates == [datetime(2018, 4, 19), None if stray is True else datetime(2018, 4, 19)]


def test_a_new_format_takes_one_row_of_the_readers(save, monkeypatch):
    def read_wire(file):
        yield Table.of(file.name, pl.DataFrame({"text": file.whole.text.split("NNNN")}))

    wire = formats.Reader(lambda file: file.suffix == ".wire", read_wire)
    monkeypatch.setattr(formats, "READERS", (wire, *formats.READERS))
    corpus = read_corpus(save("Rain closed the port.NNNNThe rupee fell.", "a.wire"))
    assert corpus.articles["text"].to_list() == ["Rain closed the port.", "The rupee fell."]
