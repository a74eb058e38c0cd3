"""The files in `workbooks` were written by xlwt and odfpy: a sheet of notes, then a title above the table."""

from datetime import datetime
from pathlib import Path

import pytest

from khabar.corpus.read import read_corpus

WORKBOOKS = [Path(__file__).with_name("workbooks") / name for name in ("clippings.xls", "clippings.ods")]


@pytest.mark.parametrize("path", WORKBOOKS, ids=["xls", "ods"])
def test_xls_and_ods_give_their_articles(path):
    assert read_corpus(path).articles.select("id", "title", "text", "date").rows() == [
        ("007", "کراچی میں بارش", "کراچی میں رات بھر بارش ہوئی۔", datetime(2026, 3, 2, 9, 30)),
        ("008", "Peña wins the cup", "The café cheered until dawn.", datetime(2026, 3, 13)),
    ]


@pytest.mark.parametrize("path", WORKBOOKS, ids=["xls", "ods"])
def test_wherever_one_is_cut_there_is_one_line_of_error(path, save, refusal, capfd):
    whole = path.read_bytes()
    for size in range(len(whole) - 100, 10, -173):
        assert "cut short" in refusal(save(whole[:size], path.name))
    assert "panicked" not in capfd.readouterr().err


def test_a_web_page_under_a_workbooks_name_is_not_read_as_lines(save, refusal):
    assert ".xlsx" in refusal(save("<table>\n<tr><td>Rain fell all day</td></tr>\n</table>", "export.xls"))


def test_a_word_document_is_named_as_one(save, refusal):
    assert "Word" in refusal(save(b"PK\x03\x04", "clippings.docx"))
