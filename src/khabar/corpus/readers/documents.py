"""Plain texts, saved pages and saved feeds."""

import html
import io
import re
from typing import Any

import polars as pl

from khabar.corpus.collect.charsets import page_text
from khabar.corpus.fields.names import is_known, meaning
from khabar.corpus.files import PAGES, File, decode
from khabar.corpus.limits import ARTICLE_BYTES, article_too_long, check_page, refuse_endless_text
from khabar.corpus.options import ReadOptions
from khabar.corpus.readers.records import frame_of
from khabar.corpus.table import Table
from khabar.errors import InputError
from khabar.extras import require

Article = dict[str, Any]
# Only a title's value may stand on the next line: after an empty `Link:` comes the text itself.
_FIELD = re.compile(r"\s*([^\n:]{2,20}):[ \t]*((?<=(?i:title):)\s*[^\n]{1,300}|[^\n]{0,500})\n")


def read_document(file: File, options: ReadOptions) -> Article:
    if file.suffix in PAGES:
        return read_page(file, options)
    if file.size > 2 * ARTICLE_BYTES:  # UTF-16 takes twice the room; the exact check comes later
        raise article_too_long(file.name)
    return article_from_text(decode(file, options.encoding)[0])


def article_from_text(text: str) -> Article:
    """Opening lines such as `Title: ...` and `Date: ...` become fields."""
    text = io.StringIO(text, newline=None).read()
    fields: Article = {}
    position = 0
    while (match := _FIELD.match(text, position)) and is_known(match[1]):
        kind = meaning(match[1])[0]
        if kind not in ("title", "date", "source", "url") or kind in fields:
            break
        fields[kind], position = match[2].strip() or None, match.end()
    return fields | {"text": text[position:].strip()}


def read_lines(file: File, options: ReadOptions) -> Table:
    refuse_endless_text(file.name, file.path)
    text = decode(file, options.encoding)[0]
    lines = [line.strip() for line in io.StringIO(text, newline=None) if not line.isspace()]
    return Table.of(file.name, pl.DataFrame({"text": lines}, schema={"text": pl.String}), "a text per line")


def read_page(file: File, options: ReadOptions) -> Article:
    return page_article(_markup(file, options, "trafilatura"))


def page_article(markup: str) -> Article:
    from trafilatura import bare_extraction

    # The extensive search takes any year on the page, such as the copyright's, for the article's date.
    dates = {"extensive_search": False, "original_date": True}
    page: Any = bare_extraction(markup, with_metadata=True, include_comments=False, date_extraction_params=dates)
    if page is None:
        return {"text": ""}
    text = (page.text or "").removeprefix(f"{page.title}\n")
    fields = {"title": page.title, "text": text, "date": page.date, "source": page.sitename}
    return fields | {"category": next(iter(page.categories or []), None), "url": page.url}


def read_feed(file: File, options: ReadOptions) -> Table:
    feed = parse_feed(_markup(file, options, "feedparser"), file.name)
    return Table.of(file.name, frame_of([entry_article(entry, feed) for entry in feed.entries]), "a feed")


def parse_feed(markup: str, name: str) -> Any:
    import feedparser

    # A stream, because feedparser would fetch or open a string that looks like an address or a path.
    headers = {"content-type": "application/xml; charset=utf-8"}
    feed = feedparser.parse(io.BytesIO(markup.lstrip().encode()), response_headers=headers)
    if not feed.get("version") or not re.search(r"</(\w+:)?(rss|feed|RDF)\s*>", markup):
        raise InputError(f"{name} is cut short or not an RSS or Atom feed: get it again, or save it as CSV.")
    return feed


def entry_article(entry: Any, feed: Any) -> Article:
    # feedparser takes an id for the link where there is none, even an id that is no address.
    link = entry.get("link") if not entry.get("guidislink") or "/" in entry.get("link", "") else None
    return {
        "title": _plain(entry.get("title_detail", {})),
        "text": max(map(_plain, [*entry.get("content", []), entry.get("summary_detail", {})]), key=len),
        "date": "{}-{:02}-{:02} {:02}:{:02}:{:02}Z".format(*when) if (when := _published(entry)) else None,
        "source": entry.get("source", {}).get("title") or feed.feed.get("title"),
        "category": next((tag.get("label") or tag.get("term") for tag in entry.get("tags", [])), None),
        "url": link,
    }


def _markup(file: File, options: ReadOptions, parser: str) -> str:
    check_page(file.name, file.size)
    require("collect", file.name, parser, "webencodings")
    return page_text(file.path.read_bytes(), name=file.name, encoding=options.encoding)


def _published(entry: Any) -> Any:
    return entry.get("published_parsed") or entry.get("updated_parsed")


def _plain(content: dict[str, str]) -> str:
    """feedparser has already removed scripts and made the markup regular."""
    text = content.get("value", "")
    if "html" in content.get("type", ""):
        text = html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</(p|div|li|h\d)>|<br\b[^>]*>", "\n", text)))
    return re.sub(r"\s*\n\s*", "\n", text).strip()
