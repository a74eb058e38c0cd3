"""Plain texts, saved pages and saved feeds."""

import html
import importlib
import io
import re
from types import ModuleType
from typing import Any

import polars as pl

from khabar.corpus.files import PAGES, File, decode
from khabar.corpus.limits import ARTICLE_BYTES, article_too_long, check_page, refuse_endless_text
from khabar.corpus.names import is_known, meaning
from khabar.corpus.options import ReadOptions
from khabar.corpus.records import frame_of
from khabar.corpus.table import Table
from khabar.errors import InputError

Article = dict[str, Any]
# Only a title's value may stand on the next line: after an empty `Link:` comes the text itself.
_FIELD = re.compile(r"\s*([^\n:]{2,20}):[ \t]*((?<=(?i:title):)\s*[^\n]{1,300}|[^\n]{0,500})\n")


def read_document(file: File, options: ReadOptions) -> Article:
    if file.suffix in PAGES:
        return read_page(file)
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


def read_page(file: File) -> Article:
    check_page(file.name, file.size)
    # Bytes, because a page declares its own encoding.
    page = _extra("trafilatura", file).bare_extraction(
        file.path.read_bytes(), with_metadata=True, include_comments=False
    )
    if page is None:
        return {"text": ""}
    text = (page.text or "").removeprefix(f"{page.title}\n")
    return {"title": page.title, "text": text, "date": page.date, "source": page.sitename, "url": page.url}


def read_feed(file: File) -> Table:
    check_page(file.name, file.size)
    data = file.path.read_bytes()
    feed = _extra("feedparser", file).parse(io.BytesIO(data))
    if not feed.get("version") or not re.search(rb"</(rss|feed|\w*:?RDF)\s*>", data.replace(b"\0", b"")):
        raise InputError(f"{file.name} is cut short or not an RSS or Atom feed: get it again, or save it as CSV.")
    rows = [
        {
            "title": _plain(entry.get("title_detail", {})),
            "text": max(map(_plain, [*entry.get("content", []), entry.get("summary_detail", {})]), key=len),
            "date": "{}-{:02}-{:02} {:02}:{:02}:{:02}".format(*when) if (when := _published(entry)) else None,
            "source": feed.feed.get("title"),
            "url": entry.get("link"),
        }
        for entry in feed.entries
    ]
    return Table.of(file.name, frame_of(rows), "a feed")


def _published(entry: Any) -> Any:
    return entry.get("published_parsed") or entry.get("updated_parsed")


def _plain(content: dict[str, str]) -> str:
    """feedparser has already removed scripts and made the markup regular."""
    text = content.get("value", "")
    if "html" in content.get("type", ""):
        text = html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</(p|div|li|h\d)>|<br\b[^>]*>", "\n", text)))
    return re.sub(r"\s*\n\s*", "\n", text).strip()


def _extra(module: str, file: File) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise InputError(f'{file.name} needs {module} to be read: run pip install ".[collect]".') from None
