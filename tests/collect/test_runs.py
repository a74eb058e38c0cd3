import signal
import subprocess
import sys
import threading
from pathlib import Path

import polars as pl
import pytest
from xlsxwriter import Workbook

from khabar import KhabarError
from khabar.corpus.output.write import write_table
from khabar.corpus.read import read_corpus


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".parquet"])
def test_a_second_run_adds_only_what_is_new_and_keeps_the_users_work(suffix, urdu_site, collect, tmp_path):
    site, out = urdu_site, tmp_path / f"news{suffix}"
    first, _, third = site.articles(1, 2, 3)
    links = [first, site.redirect("/short", "/news/2")]
    collect(site.feed(links), out)
    mine = pl.DataFrame({"title": ["=My own row"], "note": ["007"]})
    write_table(pl.concat([read_corpus(out).original, mine], how="diagonal").rename({"url": "Link"}), out)
    before = read_corpus(out).original
    site.requests.clear()
    collect(site.feed([first + "?utm_medium=rss", links[1], third]), out)
    after = read_corpus(out)
    assert site.asked == ["/feed", "/news/3"]
    assert after.original.head(3).equals(before)
    assert after.articles["url"][3] == third and after.articles["date"][3].day == 3


def test_a_csv_saved_by_excel_is_added_to(site, collect, tmp_path):
    out, (old, new) = tmp_path / "a.csv", site.articles(1, 2)
    out.write_bytes(f"Title;Text;URL;Note\r\nRain;It rained.;{old};café\r\n".encode())
    collect([old, new], out)
    assert read_corpus(out).original.select("URL", "Note").rows() == [(old, "café"), (new, None)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("name,price\ntea,3\n", "url column"), ("My list\ntitle,text,url\na,b,c\nd,e,f\n", "above its header")],
)
def test_a_file_that_would_be_harmed_is_refused_before_any_request(text, cause, site, collect, tmp_path):
    (out := tmp_path / "a.csv").write_text(text)
    with pytest.raises(KhabarError, match=cause):
        collect(site.articles(1), out)
    assert (out.read_text(), site.connections) == (text, 0)


@pytest.mark.parametrize("cause", ["several sheets", "formulas"])
def test_a_workbook_with_more_than_the_table_is_refused(cause, site, collect, tmp_path):
    with Workbook(out := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["title", "url"])
        sheet.write_row(1, 0, ["Rain", "=1+1" if cause == "formulas" else "x"])
        if cause == "several sheets":
            book.add_worksheet()
    with pytest.raises(KhabarError, match=cause):
        collect(site.articles(1), out)


def test_articles_go_to_a_spare_file_if_the_output_is_spoilt_meanwhile(site, collect, tmp_path):
    def page():
        (tmp_path / "a.csv").write_text("name,price\ntea,3\n")
        yield site.page(1).encode()

    with pytest.raises(KhabarError, match="The new articles are in"):
        collect(site.put("/a", page), tmp_path / "a.csv")
    assert len(read_corpus(next(tmp_path.glob("a-*.csv")))) == 1


def test_saving_along_the_way_writes_each_row_once(site, collect, tmp_path, monkeypatch):
    monkeypatch.setattr("khabar.corpus.collect.run.SAVE_EVERY_SECONDS", 0)
    collect(urls := site.articles(1, 2, 3), tmp_path / "a.csv")
    assert pl.read_csv(tmp_path / "a.csv")["url"].to_list() == urls


def test_ctrl_c_keeps_what_was_collected(site, tmp_path):
    reached, over = threading.Event(), threading.Event()

    def hang():
        reached.set()
        over.wait(20)
        yield b""

    urls = [*site.articles(1, 2), site.put("/slow", hang)]
    words = [Path(sys.executable).with_name("khabar"), "collect", *urls, "--out", tmp_path / "a.csv", "--delay", "0"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        assert reached.wait(20)
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 130 and "Stopped" in process.stderr.read()
    over.set()
    assert len(pl.read_csv(tmp_path / "a.csv")) == 2


def test_the_command_fails_only_when_nothing_could_be_had(site, command, tmp_path):
    options = ["--out", tmp_path / "a.csv", "--delay", 0]
    failed = command("collect", site.url + "/gone", *options)
    assert (failed.returncode, failed.stderr.count("\n"), list(tmp_path.iterdir())) == (1, 1, [])
    done = command("collect", site.url + "/gone", *site.articles(1), *options)
    assert done.returncode == 0 and "Added 1 article" in done.stdout and "HTTP 404" in done.stdout


@pytest.mark.parametrize("option", [{"since": "last week"}, {"delay": -1}, {"max_articles": 0}])
def test_a_bad_option_is_named(option, site, collect):
    with pytest.raises(KhabarError, match=next(iter(option)).replace("_", "-")):
        collect(site.url, **option)


def test_a_missing_extra_names_its_install_command(site, collect, monkeypatch):
    monkeypatch.setitem(sys.modules, "feedparser", None)
    with pytest.raises(KhabarError, match=r'pip install "\.\[collect\]"'):
        collect(site.url)
