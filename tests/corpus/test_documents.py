import io
import sys
from datetime import datetime

import pytest

from khabar import KhabarError
from khabar.corpus.options import ReadOptions
from khabar.corpus.read import read_corpus

BODY = "Heavy rain closed the port on Monday, and ships waited outside the harbour until the evening. "
PAGE = f"""<html><head><title>Rain floods the port</title><meta name="date" content="2018-04-19"></head>
<body><nav><a href="/">Home</a></nav><article><p>{BODY * 3}</p><p>Trade resumed a day later.</p>
</article></body></html>"""
FEED = """<?xml version="1.0"?><rss version="2.0"><channel><title>Daily Sun</title><item><title>Rain &amp; wind</title>
<link>https://example.com/1</link><pubDate>Thu, 19 Apr 2018 10:00:00 +0500</pubDate>
<description>&lt;p&gt;The &lt;b&gt;port&lt;/b&gt; closed.&lt;/p&gt;</description></item></channel></rss>"""


def test_a_folder_is_an_article_per_file_in_name_order(save, tmp_path, said):
    save("کراچی میں بارش\r\nسڑکیں بند".encode("utf-16"), "b/deep/1.TXT")
    save("\ufeffThe team won.\r\n", "a.txt")
    save("", "c.txt")
    save("id,label\na.txt,Sport and games\n", "result.csv")
    save(b"\0\1\2\3", "._a.txt")
    assert read_corpus(tmp_path).articles.select("id", "text", "reason").rows() == [
        ("a.txt", "The team won.", None),
        ("b/deep/1.TXT", "کراچی میں بارش\nسڑکیں بند", None),
        ("c.txt", "", "empty"),
    ]
    assert "result.csv" in said.text


def test_several_text_files_are_an_article_each(save):
    paths = [save("Rain fell.\nThe port closed.", "a.txt"), save("The team won.", "b.txt")]
    assert read_corpus(paths).articles["id"].to_list() == ["a.txt", "b.txt"]


def test_labelled_opening_lines_become_fields(save, tmp_path):
    save("Title:\r\nبارش\r\nDate: 06 Oct 2015\r\nLink: \r\nکراچی: سڑکیں بند ہیں۔\r\n", "a.txt")
    row = ("a.txt", "بارش", "کراچی: سڑکیں بند ہیں۔", datetime(2015, 10, 6), None, None, None)
    assert read_corpus(tmp_path).articles.rows() == [row]


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "Rain fell, officials said.\n\nThe port closed, they said.",
        "\tRain fell on the town.\n\tThe port closed at noon.",
        "کراچی میں بارش ہوئی,سڑکیں بند ہیں۔\nٹیم جیت گئی,لوگ خوش ہیں۔",
    ],
)
def test_a_lone_text_is_lines_or_one_article(text, piped, whole, save, monkeypatch, said):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    corpus = read_corpus("-" if piped else save(text, "a.txt"), ReadOptions(lone_text_is_one_article=whole))
    lines = [line.strip() for line in text.split("\n") if line]
    assert corpus.articles["text"].to_list() == ([text.strip()] if whole else lines)
    assert ("one text" if whole else "a text per line") in said.text


def test_a_saved_page(save, tmp_path):
    pytest.importorskip("trafilatura")
    save(PAGE, "site/rain.html")
    article = read_corpus(tmp_path).articles.row(0, named=True)
    assert (article["id"], article["title"]) == ("site/rain.html", "Rain floods the port")
    assert article["text"].startswith(BODY) and "Home" not in article["text"]


def test_a_saved_feed(save, refusal):
    pytest.importorskip("feedparser")
    row = ("1", "Rain & wind", "The port closed.", datetime(2018, 4, 19, 5), "Daily Sun", "https://example.com/1", None)
    assert read_corpus(save(FEED, "sun.rss")).articles.rows() == [row]
    assert "cut short" in refusal(save(FEED[:-30], "sun.rss"))


def test_a_missing_extra_names_its_install_command(save, monkeypatch):
    monkeypatch.setitem(sys.modules, "trafilatura", None)
    with pytest.raises(KhabarError, match=r'pip install "\.\[collect\]"'):
        read_corpus(save(PAGE, "rain.html"))


def test_a_saved_feeds_times_follow_the_time_zone(save):
    item = "<item><title>Rain at night</title><pubDate>Thu, 19 Apr 2018 02:30:00 +0500</pubDate></item>"
    feed = save(f'<rss version="2.0"><channel><title>Sun</title>{item}</channel></rss>', "sun.rss")
    assert str(read_corpus(feed, ReadOptions(timezone="Asia/Karachi")).articles["date"][0]) == "2018-04-19 02:30:00"
