"""Web pages and feeds, whether they were saved as files or are fetched by `collect`."""

import html
import io
import re
from collections.abc import Iterator
from typing import Any

from khabar.corpus.decoding import decode_page
from khabar.corpus.readers.files import FEEDS, PAGE_BYTES, PAGES, File
from khabar.corpus.readers.records import frame_of
from khabar.corpus.table import Article, Table
from khabar.errors import InputError
from khabar.extras import require


def is_page(file: File) -> bool:
    return file.suffix in PAGES or bool(re.match(rb"(?i)\W*<(!doctype html|html)", file.head()))


def read_page(file: File) -> Iterator[Article]:
    yield page_article(_markup(file, "trafilatura"))


def page_article(markup: str) -> Article:
    """Extract the article from a page's HTML. A page without one gives only an empty text."""
    from trafilatura import bare_extraction

    # The extensive search takes any year on the page, such as the copyright's, for the article's date.
    dates = {"extensive_search": False, "original_date": True}
    page: Any = bare_extraction(markup, with_metadata=True, include_comments=False, date_extraction_params=dates)
    if page is None:
        return {"text": ""}
    text = (page.text or "").removeprefix(f"{page.title}\n")
    fields = {"title": page.title, "text": text, "date": page.date, "source": page.sitename}
    return fields | {"category": next(iter(page.categories or []), None), "url": page.url}


def is_feed(file: File) -> bool:
    return file.suffix in FEEDS or bool(re.match(rb"\W*<(\?xml|rss|feed)\b", file.head()))


def read_feed(file: File) -> Iterator[Table]:
    feed = parse_feed(_markup(file, "feedparser"), file.name)
    yield Table.of(file.name, frame_of([entry_article(entry, feed) for entry in feed.entries]), "a feed")


def parse_feed(markup: str, name: str) -> Any:
    """Parse an RSS or Atom feed with feedparser, and refuse one that is cut short."""
    import feedparser

    # A stream, because feedparser would fetch or open a string that looks like an address or a path.
    headers = {"content-type": "application/xml; charset=utf-8"}
    feed = feedparser.parse(io.BytesIO(markup.lstrip().encode()), response_headers=headers)
    if not feed.get("version") or not re.search(r"</(\w+:)?(rss|feed|RDF)\s*>", markup):
        raise InputError(f"{name} is cut short or not an RSS or Atom feed: get it again, or save it as CSV.")
    return feed


def entry_article(entry: Any, feed: Any) -> Article:
    """Take the article from one of feedparser's entries, with the longest of its texts."""
    # feedparser takes an id for the link where there is none, even an id that is no address.
    link = entry.get("link") if not entry.get("guidislink") or "/" in entry.get("link", "") else None
    published = entry.get("published_parsed") or entry.get("updated_parsed")
    return {
        "title": _plain(entry.get("title_detail", {})),
        "text": max(map(_plain, [*entry.get("content", []), entry.get("summary_detail", {})]), key=len),
        "date": "{}-{:02}-{:02} {:02}:{:02}:{:02}Z".format(*published) if published else None,
        "source": entry.get("source", {}).get("title") or feed.feed.get("title"),
        "category": next((tag.get("label") or tag.get("term") for tag in entry.get("tags", [])), None),
        "url": link,
    }


def _markup(file: File, parser: str) -> str:
    if file.size > PAGE_BYTES:
        raise InputError(f"{file.name} is a feed or page over {PAGE_BYTES // 10**6} MB: split it or leave it out.")
    require("collect", file.name, parser, "webencodings")
    return decode_page(file.path.read_bytes(), name=file.name, encoding=file.options.encoding)


def _plain(content: dict[str, str]) -> str:
    """Strip the tags from a feed's text. feedparser has already removed scripts and made the markup regular."""
    text = content.get("value", "")
    if "html" in content.get("type", ""):
        text = html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</(p|div|li|h\d)>|<br\b[^>]*>", "\n", text)))
    return re.sub(r"\s*\n\s*", "\n", text).strip()
