import csv
from datetime import datetime

import polars as pl
import pytest

from khabar.corpus.options import ReadOptions
from khabar.corpus.read import read_chunks, read_corpus
from khabar.corpus.readers import delimited, files


@pytest.fixture(autouse=True, params=["small", "large"])
def either_parser(request, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr(files, "LARGE_BYTES", 0)


def test_a_clean_file_keeps_its_cells_as_text(clean, table):
    assert [row[0] for row in clean] == ["007", "008", "1234567890123456789"]
    assert clean[0] == (*table[1][:3], datetime(2018, 4, 19), "Sun", None, None)


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_separators_and_encodings(separator, encoding, table, as_csv, save, clean):
    assert read_corpus(save(as_csv(table, delimiter=separator).encode(encoding))).articles.rows() == clean


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda text: text.replace("\n", "\r\n"), id="crlf"),
        pytest.param(lambda text: text.replace("\n", "\r"), id="cr"),
        pytest.param(lambda text: text.replace("Post\n", "Post\n\n,,,,\n  \n") + "\n\n", id="blank rows"),
        pytest.param(lambda text: "News of April, 2018\n\n" + text, id="title"),
        pytest.param(lambda text: '"News\nof April",,,,\nSource,Our desk,,,\n,,,,\n' + text, id="padded title"),
        pytest.param(lambda text: "\n\nsep=,\n" + text, id="separator hint"),
        pytest.param(lambda text: text.rstrip(), id="no last line break"),
    ],
)
def test_files_as_people_save_them(change, table, as_csv, save, clean):
    assert read_corpus(save(change(as_csv(table)))).articles.rows() == clean


def test_a_space_after_each_separator(table, as_csv, save, clean):
    text = as_csv(table, quoting=csv.QUOTE_ALL).replace('","', '", "')
    assert read_corpus(save(text)).articles.rows() == clean


def test_windows_1256_is_read_and_named(save, said):
    text = "حکومت نے آج نئے بجٹ کا اعلان کر ديا ہے اور کہا ہے کہ تعليم پر خرچ بڑھے گا"
    assert read_corpus(save(f"خبر\n{text}\n".encode("cp1256"))).articles["text"].to_list() == [text]
    assert "cp1256" in said.text


def test_a_named_encoding_is_obeyed(save):
    path = save("text\nДождь закрыл порт\n".encode("cp1251"))
    assert read_corpus(path, ReadOptions(encoding="windows-1251")).articles["text"][0] == "Дождь закрыл порт"


def test_excels_unicode_text(table, as_csv, save, clean):
    text = as_csv(table, delimiter="\t").replace("\n", "\r\n")
    assert read_corpus(save(text.encode("utf-16"), "news.txt")).articles.rows() == clean


def test_no_header(table, as_csv, save, clean, said):
    articles = read_corpus(save(as_csv(table[1:]))).articles
    assert [row[:4] for row in articles.rows()] == [row[:4] for row in clean]
    assert "no header" in said.text


@pytest.mark.parametrize("header", ["", "headline\n", "Zeitungsartikel\n"])
def test_one_column_is_not_cut_at_its_commas(header, save):
    texts = ["Rain closed the port, officials said on Monday", "The rupee fell again, traders said in the evening"]
    articles = read_corpus(save(header + "\n".join(texts) + "\n")).articles
    assert (articles["title"] + articles["text"]).to_list() == texts


def test_a_broken_row_stays_with_all_its_cells(save):
    corpus = read_corpus(save("id,text\n1,Rain closed the port\n2,Prices rose, then fell\n3,The team won\n4\n"))
    assert corpus.articles["reason"].to_list() == [None, "broken row", None, "empty"]
    assert corpus.original["text"][1] == "Prices rose, then fell"


@pytest.mark.parametrize("separator", ",\t")
def test_stray_quotes_swallow_no_row(separator, save):
    texts = ['"We won he said', 'A 5" screen is out', '"No deal" says minister', 'A 6" screen is next', "All is calm"]
    lines = [f"{number}{separator}{text}\n" for number, text in enumerate(texts)]
    assert read_corpus(save(f"id{separator}text\n" + "".join(lines))).articles["text"].to_list() == texts


def test_repeated_and_missing_column_names_lose_no_column(save):
    corpus = read_corpus(save(",text,note,note\n0,Rain closed the port,a,b\n"))
    assert corpus.original.row(0, named=True) == {
        "column_1": "0",
        "text": "Rain closed the port",
        "note": "a",
        "note_2": "b",
    }


def test_a_file_cut_inside_quotes_is_refused(save, refusal):
    assert "news.csv is cut short" in refusal(save('id,text\n1,"Rain closed, they said"\n2,"The rupee fe'))


def test_a_late_fault_repeats_and_drops_no_row(save, monkeypatch):
    monkeypatch.setattr(delimited, "BATCH_ROWS", 5000)
    lines = [f"{number},Rain closed the port again {'today ' * 20}\n" for number in range(30_000)]
    lines[7], lines[29_000] = "\n", "29000,Prices rose, then fell\n"
    articles = pl.concat(chunk.articles for chunk in read_chunks(save("id,text\n" + "".join(lines))))
    assert articles["id"].to_list() == [str(number) for number in range(30_000) if number != 7]
    assert articles["reason"].count() == 1


def test_one_urdu_row_among_english_ones_in_windows_1256(english, as_csv, save):
    texts = [text.encode("ascii", "ignore").decode() for text in english["text"]]
    texts.insert(7, "لاہور ميں بارش کے بعد سڑکيں بند")
    assert read_corpus(save(as_csv([["text"], *zip(texts)]).encode("cp1256"))).articles["text"].to_list() == texts
