import csv
import os
import zipfile
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import polars as pl
import pytest

from khabar.corpus.output.write import atomic_path, check_destination, with_results, write_table
from khabar.corpus.read import read_corpus
from khabar.errors import OutputError

SUFFIXES = [".csv", ".xlsx", ".jsonl", ".parquet"]


def test_results_come_first_and_no_column_is_lost(save):
    corpus = read_corpus(save("Topic,ID,text,topic_input\nsport,007,The team won,x\nrain,007,,y\n"))
    frame = with_results(corpus, pl.DataFrame({"topic": [3, None]}))
    assert frame.columns == ["id", "topic", "Topic_input_2", "text", "topic_input"]
    assert frame.rows() == [("007", 3, "sport", "The team won", "x"), ("007", None, "rain", None, "y")]


def test_csv_is_safe_in_a_spreadsheet(tmp_path):
    texts = ["=1+1", "+x", "-x", "@x", "＝x", "\tx", "\rx", "\nx"]
    write_table(pl.DataFrame({"=head": texts, "number": -1.5, "written": "-5"}), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert list(csv.reader(stream)) == [["'=head", "number", "written"], *([f"'{t}", "-1.5", "-5"] for t in texts)]


def test_xlsx_holds_no_formula_or_link(tmp_path):
    write_table(pl.DataFrame({"=head": ["=1+1", "{=1+1}", "https://example.com"]}), tmp_path / "out.xlsx")
    sheet = zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet and b"hyperlink" not in sheet


@pytest.mark.parametrize("text", ["بارش ہوئی۔ " * 7000, "rain 🌧🌧 " * 9000], ids=["urdu", "emoji"])
def test_a_long_text_runs_on_and_is_joined_again(text, tmp_path):
    write_table(pl.DataFrame({"text": [text, "Short one"], "n": [1, 2]}), tmp_path / "out.xlsx")
    cells = pl.read_excel(tmp_path / "out.xlsx")
    assert cells.columns[:2] == ["text", "text (continued 1)"]
    assert all(len(cell.encode("utf-16-le")) <= 2 * 32_767 for cell in cells.row(0)[:-1])
    assert read_corpus(tmp_path / "out.xlsx").original.rows() == [(text, 1), ("Short one", 2)]


@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_a_users_own_apostrophe_stays(start, save):
    path = save(f"{start}text\r\n'-5 degrees' says the office\r\n'Twas a cold night\r\n")
    assert read_corpus(path).articles["text"].to_list() == ["'-5 degrees' says the office", "'Twas a cold night"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_kind_of_column_is_written(suffix, tmp_path):
    values = {"text": "Rain fell", "tags": ["a", "=b"], "place": {"city": "کراچی"}, "big": 1234567890123456789}
    values |= {"at": datetime(2018, 4, 19, tzinfo=UTC), "old": date(1850, 1, 1), "span": timedelta(1), "raw": b"\xff"}
    values |= {"gap": None, "flag": True, "nan": float("nan"), "price": Decimal("1.5")}
    write_table(pl.DataFrame([values]), tmp_path / f"out{suffix}")
    back = read_corpus(tmp_path / f"out{suffix}").original.row(0, named=True)
    assert list(back) == list(values)
    assert str(back["big"]) == "1234567890123456789" and "کراچی" in str(back["place"])


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_no_rows_and_ordinary_permissions(suffix, tmp_path, save):
    write_table(pl.DataFrame(schema={"text": pl.String}), tmp_path / "new" / f"out{suffix}")
    assert (tmp_path / "new" / f"out{suffix}").stat().st_mode == save("").stat().st_mode


def test_a_failure_leaves_the_earlier_output_alone(save, tmp_path):
    out = save("earlier")
    with pytest.raises(OutputError, match="No space"), atomic_path(out) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert out.read_text() == "earlier" and list(tmp_path.iterdir()) == [out]


def test_an_input_is_never_the_output(save, tmp_path):
    news = save("text\nRain fell\n")
    (tmp_path / "soft.csv").symlink_to(news)
    os.link(news, tmp_path / "hard.csv")
    cases = [(name, news) for name in ("news.csv", "soft.csv", "hard.csv")]
    cases += [(name, given) for name in ("news.csv", "new.csv") for given in (tmp_path, tmp_path / "*.csv")]
    for name, given in cases:
        with pytest.raises(OutputError, match="input"):
            check_destination(tmp_path / name, [given])


def test_other_destinations(save, tmp_path):
    text = save("Rain fell", "a.txt")
    for out, cause in [(tmp_path, "is a folder"), (tmp_path / "a.doc", r"\.xlsx"), (text / "out.csv", "is a file")]:
        with pytest.raises(OutputError, match=cause):
            check_destination(out, [])
    check_destination(tmp_path / "new" / "out.CSV", [text, tmp_path / "gone.csv"])
    assert list(tmp_path.iterdir()) == [text]


def test_a_table_may_be_written_beside_the_texts_of_a_folder(save, tmp_path):
    save("Rain fell", "a.txt")
    with pytest.raises(OutputError, match="input"):
        check_destination(tmp_path / "out.csv", [tmp_path / "*"])
    check_destination(tmp_path / "out.csv", [tmp_path])
    write_table(pl.DataFrame({"id": ["a.txt"], "text": ["Rain fell"]}), tmp_path / "out.csv")
    assert read_corpus(tmp_path).articles["id"].to_list() == ["a.txt"]


def test_a_file_is_on_the_disk_before_it_takes_its_name_and_its_folder_after(tmp_path, monkeypatch):
    out = tmp_path / "out.txt"
    flushed = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.append((os.fstat(descriptor).st_ino, out.exists())))
    with atomic_path(out) as draft:
        draft.write_text("whole")
    assert flushed[0] == (out.stat().st_ino, False)
    assert os.name != "posix" or flushed[1] == (tmp_path.stat().st_ino, True)
