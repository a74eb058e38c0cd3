import re
import zipfile

import polars as pl
import pytest

import khabar
from khabar.errors import KhabarError
from khabar.report.words import page_words


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_filtered_report_goes_beside_the_full_one(command, folder, english, everything_in):
    before = contents(folder)
    done = command("report", folder, "--since", "2026-03-09", "--until", "2026-03-10")
    written = folder / "report-since-2026-03-09-until-2026-03-10.html"
    assert done.stdout.strip().endswith(str(written))
    assert before.items() < contents(folder).items()
    text = everything_in(written)
    for url, date in english.select("url", "date").rows():
        assert (url in text) == (date[:10] in ("2026-03-09", "2026-03-10"))


def test_the_last_days_count_back_from_the_newest_article(folder):
    assert khabar.load(folder).report(since="7d").name == "report-since-2026-03-09.html"


@pytest.mark.parametrize("kind", ["html", "md", "xlsx"])
def test_what_is_filtered_out_is_absent(folder, english, everything_in, tmp_path, kind):
    digest = khabar.load(folder)
    path = digest.report(tmp_path / f"part.{kind}", match="polio")
    if kind == "xlsx":
        text = zipfile.ZipFile(path).read("xl/sharedStrings.xml").decode()
    else:
        text = everything_in(path) if kind == "html" else path.read_text("utf-8")
    text = re.sub(r'(?s)<style>.*</style>|<script type="module">.*', "", text).lower()
    is_kept = (pl.col("title") + pl.col("text")).str.contains("(?i)polio")
    kept = " ".join(english.filter(is_kept).select(pl.concat_str("title", "text", "source", "url")).to_series()).lower()
    keywords = pl.concat([digest.topics["keywords"], digest.subtopics["keywords"]]).explode().str.to_lowercase()
    own_words = str(page_words("en").phrases).lower()
    gone = {word for word in keywords if word not in kept and word not in own_words}
    assert len(gone) > 30 and "polio" in text
    assert not gone & set(re.findall(r"\w+", text))
    assert not [title for title in english.filter(~is_kept)["title"] if title.lower() in text]
    assert "for our eyes only" not in text and tmp_path.name not in text


def test_report_takes_up_edits_and_a_hidden_topic_is_absent(command, folder, everything_in):
    digest = khabar.load(folder)
    topics = pl.read_csv(folder / "topics.csv", infer_schema=False)
    topics[0, "hide"], topics[1, "name"] = "yes", "Our own name"
    topics.write_csv(folder / "topics.csv")
    assert command("report", folder).returncode == 0
    text, hidden = everything_in(folder / "report.html"), digest.articles.filter(topic=int(topics[0, "topic"]))
    assert "Our own name" in text and topics[0, "name"] not in text and "for our eyes only" not in text
    for article in hidden.rows(named=True):
        assert not [part for part in (article["title"], article["url"], article["text"][-80:]) if part in text]


def test_the_language_and_the_aliases_outlast_an_add(folder, english):
    (folder / "aliases.txt").write_text("polio, infantile paralysis", "utf-16")
    khabar.load(folder).report(language="ur")
    page = khabar.load(folder).add(english.head(1).with_columns(text=pl.lit("A new text."), url=None)).save()
    assert '<html lang="ur" dir="rtl">' in page.read_text("utf-8") and "infantile paralysis" in page.read_text("utf-8")
    assert (folder / "aliases.txt").read_text("utf-16") == "polio, infantile paralysis"


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"match": "zebra"}, "None of this digest's articles fits --match zebra"),
        ({"since": "2030-01-01"}, "they run from 2026-03-02 to 2026-03-15"),
        ({"since": "2026-03-09", "until": "2026-03-01"}, "swap them"),
        ({"until": "yesterday"}, "write it as 2026-03-31"),
        ({"match": "?!"}, "no word"),
        ({"language": "fr"}, "--language en or ur"),
        ({"match": "polio", "out": "report.html"}, "digest's own files"),
        ({"out": "topics.csv"}, "digest's own files"),
        ({"out": "brief.csv"}, ".html, .md, .xlsx"),
        ({"out": "news.xlsx"}, "not a report that khabar wrote"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(folder, english, asked, message):
    english.write_excel(folder / "news.xlsx")
    before = contents(folder)
    with pytest.raises(KhabarError, match=message):
        khabar.load(folder).report(**asked | {"out": asked.get("out") and folder / asked["out"]})
    assert contents(folder) == before


def test_a_workbook_and_a_brief_keep_text_as_text(english, tmp_path):
    titles = ["=1+1", "{=SUM(A1)}", "[click](javascript:alert(1)) <b>now</b>"]
    articles = english.head(3).with_columns(title=pl.Series(titles))
    digest = khabar.digest(articles.with_columns(pl.col("text") + " more" * 8000))
    for _ in range(2):
        book, brief = digest.report(tmp_path / "r.xlsx"), digest.report(tmp_path / "r.md")
    sheets = pl.read_excel(book, sheet_id=0)
    assert list(sheets)[:3] == ["topics", "stories", "articles"]
    assert sheets["articles"]["title"].to_list() == titles
    assert (sheets["articles"]["text"] + sheets["articles"]["text (continued 1)"])[0].endswith(" more" * 8000)
    assert r"\[click\](javascript:alert(1)) \<b\>now\</b\>" in brief.read_text("utf-8")
    assert f"<{articles['url'][2]}>" in brief.read_text("utf-8")


def test_a_mistyped_year_is_not_the_newest_day(english, tmp_path):
    slip = english.with_columns(english["date"].scatter(0, "2206-03-10T08:00:00+05:00"))
    assert khabar.digest(slip, tmp_path / "d").report(since="7d").name == "report-since-2026-03-09.html"


def test_the_spellings_of_an_outlet_are_one_outlet_and_the_users_column_stays(english):
    shouted = english.with_columns(source=pl.when(pl.row_index() % 9 == 0).then(pl.col("source").str.to_uppercase()))
    typed = shouted.with_columns(pl.col("source").fill_null(english["source"]))
    digest = khabar.digest(typed)
    assert set(digest.stories["outlets"].explode()) == set(english["source"])
    assert digest.articles["source"].equals(typed["source"])
