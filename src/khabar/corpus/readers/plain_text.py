"""Plain text files: one article, or a text on each line."""

import io
import re
from collections.abc import Iterator

import polars as pl

from khabar.corpus.fields.names import is_known, kind_of
from khabar.corpus.readers.files import File
from khabar.corpus.readers.limits import ARTICLE_BYTES, article_too_long, refuse_endless_text
from khabar.corpus.table import Article, Table

# Only a title's value may stand on the next line: after an empty `Link:` comes the text itself.
_FIELD = re.compile(r"\s*(?P<name>[^\n:]{2,20}):[ \t]*(?P<value>(?<=(?i:title):)\s*[^\n]{1,300}|[^\n]{0,500})\n")


def is_text_per_line(file: File) -> bool:
    return file.is_lone and not file.options.lone_text_is_one_article


def read_lines(file: File) -> Iterator[Table]:
    refuse_endless_text(file.name, file.path)
    lines = [line.strip() for line in io.StringIO(file.whole.text, newline=None) if not line.isspace()]
    yield Table.of(file.name, pl.DataFrame({"text": lines}, {"text": pl.String}), file.note("a text per line"))


def read_article(file: File) -> Iterator[Article]:
    """Yield the file as one article. Opening lines such as `Title: ...` and `Date: ...` become its fields."""
    if file.size > 2 * ARTICLE_BYTES:  # UTF-16 takes twice the room; the exact check comes later
        raise article_too_long(file.name)
    text = io.StringIO(file.whole.text, newline=None).read()
    fields: Article = {}
    while (line := _FIELD.match(text)) and is_known(line["name"]):
        kind = kind_of(line["name"])
        if kind not in ("title", "date", "source", "url") or kind in fields:
            break
        fields[kind] = line["value"].strip() or None
        text = text[line.end() :]
    yield fields | {"text": text.strip()}
