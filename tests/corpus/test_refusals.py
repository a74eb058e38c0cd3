import gzip
import io
import random
import zipfile

import polars as pl
import pytest
from xlsxwriter import Workbook

import khabar
from khabar.corpus.options import ReadOptions
from khabar.corpus.output.write import write_table
from khabar.corpus.readers import files


@pytest.mark.parametrize("name", ["gone.csv", "gone/*.csv", "x" * 5000])
def test_a_missing_file(name, tmp_path, refusal):
    assert "no such file" in refusal(str(tmp_path / name)[:5000])


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.json", "a.jsonl", "a.xlsx", "a.parquet", "a.png"])
def test_a_binary_file(name, save, refusal):
    assert name in refusal(save(random.Random(0).randbytes(5000), name))


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.jsonl", "a.json", "a.csv.gz"])
def test_a_truncated_file(name, tmp_path, save, refusal):
    frame = pl.DataFrame({"text": [f"Rain fell for {days} days" for days in range(50)]})
    if name == "a.json":
        whole = frame.write_json().encode()
    elif name == "a.csv.gz":
        whole = gzip.compress(frame.write_csv().encode())
    else:
        write_table(frame, tmp_path / name)
        whole = (tmp_path / name).read_bytes()
    message = refusal(save(whole[:-15], name))
    assert name in message and "cut" in message


@pytest.mark.parametrize(
    ("content", "cause"), [("", "no rows"), ("id,text\n", "no rows"), ("id,text\n1,\n2,7\n", "no usable article")]
)
def test_nothing_to_read(content, cause, save, refusal):
    assert f"news.csv has {cause}" in refusal(save(content))


def test_an_empty_list_or_folder(tmp_path, refusal):
    assert "no rows" in refusal([])
    assert "holds no" in refusal(tmp_path)


@pytest.mark.parametrize(
    ("name", "form"), [("a.csv", 'id,text\n1,"%s"\n'), ("a.jsonl", '{"text": "%s"}\n'), ("a.txt", "%s")]
)
def test_an_article_over_five_megabytes(name, form, save, refusal):
    message = refusal(save(form % ("rain " * 1_100_000), name))
    assert name in message and "over 5 MB" in message


@pytest.mark.parametrize("content", ["rain " * 600_000, 'id,text\n1,"' + "rain\n" * 800_000], ids=["line", "cell"])
def test_an_endless_text_is_found_without_parsing(content, save, monkeypatch):
    monkeypatch.setattr(files, "LINE_BYTES", 2_000_000)
    with pytest.raises(ValueError, match="over 5 MB"):
        files.refuse_endless_text("news.csv", save(content), separator=",")
    files.refuse_endless_text("news.csv", save('id,text\n1,"a, b"\n' + "2,rain\n" * 600_000), separator=",")


@pytest.mark.parametrize("name", ["a.html", "a.rss"])
def test_a_page_or_feed_over_twenty_megabytes(name, save, refusal):
    assert "over 20 MB" in refusal(save(b" " * 20_000_001, name))


def test_an_archive_that_expands_too_far(save, refusal):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 5_000_000)
    assert "over 200 times" in refusal(save(packed.getvalue(), "a.xlsx"))
    assert "over 200 times" in refusal(save(gzip.compress(b"rain\n" * 20_000_000), "a.csv.gz"))


def test_unknown_options(save, refusal):
    assert "--encoding" in refusal(save("text\nRain fell\n"), encoding="runes")
    with pytest.raises(ValueError, match="--date-order"):
        ReadOptions(date_order="backwards")


def test_a_stray_cell_at_the_far_corner_of_a_sheet(tmp_path, refusal):
    with Workbook(tmp_path / "news.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["text", "Rain fell"])
        sheet.write("XFD1048576", "x")
    assert "XFD1048576" in refusal(tmp_path / "news.xlsx")


@pytest.mark.parametrize(
    "option", ["needs_dates", "needs_an_article", "lone_text_is_one_article", "remembered_columns"]
)
def test_an_internal_option_is_refused_from_users(option):
    with pytest.raises(khabar.KhabarError, match=f"no option '{option}'"):
        khabar.clean(["Rain closed the port."], **{option: False})
