"""A report that is forwarded signs nobody in, and names no local file."""

import zipfile

import polars as pl
import pytest

import khabar

LINKS = {
    "https://ali:hunter2@h.example/a?token=hunter2": "https://h.example/a",
    "https://ali:hun/ter2#@x@h.example/a": "https://h.example/a",
    "https://h.example/?api_key=hunter2&p=123&accessToken=hunter2#top": "https://h.example/?p=123#top",
    "https://h.example/a#access_token=hunter2&part=2": "https://h.example/a#part=2",
    "https://h.example/a;jsessionid=hunter2?id=7": "https://h.example/a?id=7",
    "https://h.example/a;jsessionid=hunter2/b": "https://h.example/a/b",
    "https://h.example/a?X-Amz-Credential=hunter2&X-Amz-Signature=hunter2&id=7": "https://h.example/a?id=7",
    "https://h.example/a?id=7&amp;key=hunter2&amp;sig=hunter2": "https://h.example/a?id=7",
    "https://h.example/a?t=eyJhbGciOiJIUzI1.hunter2.c2ln": "https://h.example/a",
    "https://h.example/go?to=https://ali:hunter2@b.example/?pwd=hunter2&p=1": (
        "https://h.example/go?to=https://b.example/?p=1"
    ),
    "https://h.example/go?to=https%3A%2F%2Fali%3Ahunter2%40b.example%2F%3Fp%3D1%26token%3Dhunter2": (
        "https://h.example/go?to=https%3A%2F%2Fb.example%2F%3Fp%3D1"
    ),
}
HARMLESS = [
    "https://h.example:8080/@ali/a?sid=4411&author=ali&code=PK#comments",
    "https://h.example/secret-talks?id=ab12cd34ef56&q=%D8%AE%D8%A8%D8%B1&&",
]


def test_links_lose_their_secrets_and_still_name_their_articles(english, tmp_path):
    links = [*LINKS, *HARMLESS]
    articles = english.head(len(links)).with_columns(url=pl.Series(links), id=pl.Series(links))
    digest = khabar.digest(articles, embedder="tfidf")
    sheet = pl.read_excel(digest.report(tmp_path / "r.xlsx"), sheet_name="articles")
    assert sheet["url"].to_list() == sheet["id"].to_list() == [*LINKS.values(), *HARMLESS]
    assert digest.articles["url"].to_list() == links


def test_no_report_holds_a_secret_wherever_the_link_stands(english, everything_in, tmp_path):
    link = "https://ali:hunter2@h.example/" + pl.col("id") + "?p=1&token=hunter2"
    articles = english.head(20).with_columns(
        id=link,
        url=link,
        title=pl.col("title") + " " + link,
        text=pl.col("text").str.replace(r"\. ", " (" + link + "). "),
        source="https://h.example/feed?token=hunter2&name=" + pl.col("source").str.head(3),
    )
    digest = khabar.digest(articles, tmp_path / "digest", embedder="tfidf")
    with zipfile.ZipFile(digest.report(tmp_path / "r.xlsx")) as book:
        cells = book.read("xl/sharedStrings.xml").decode()
    brief = digest.report(tmp_path / "r.md").read_text("utf-8")
    assert "hunter2" not in brief and "?p=1**" in brief  # in a headline, as no summary quotes a sentence with a link
    for text in (everything_in(tmp_path / "digest/report.html"), cells):
        assert "hunter2" not in text and "?p=1)." in text
    assert "hunter2" in (tmp_path / "digest/articles.csv").read_text("utf-8")


@pytest.mark.parametrize("is_folder", [True, False])
def test_a_workbook_names_no_local_file(english, tmp_path, is_folder):
    texts = [*english["text"][:3], english["text"][0]]
    paths = [tmp_path / "in" / "informer" / f"{n}.txt" for n in range(4)]
    paths[0].parent.mkdir(parents=True)
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, "utf-8")
    names = list(map(str, paths))
    source = tmp_path / "in" if is_folder else pl.DataFrame({"id": names, "source": names, "text": texts})
    path = khabar.digest(source, embedder="tfidf").report(tmp_path / "r.xlsx")
    sheet = pl.read_excel(path, sheet_name="articles")
    assert sheet.select("id", "copy_of").rows() == [("1", None), ("2", None), ("3", None), ("4", "1")]
    with zipfile.ZipFile(path) as book:
        assert b"informer" not in book.read("xl/sharedStrings.xml")
