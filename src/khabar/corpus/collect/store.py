"""The output file, which only ever grows."""

import re
import time
import zipfile
from collections.abc import Sequence
from pathlib import Path

import fastexcel
import polars as pl

from khabar.corpus.collect.addresses import identity
from khabar.corpus.collect.skips import KNOWN, Skip
from khabar.corpus.delimited import opening_text
from khabar.corpus.dialect import find_layout
from khabar.corpus.documents import Article
from khabar.corpus.files import opened
from khabar.corpus.limits import ARTICLE_BYTES
from khabar.corpus.names import is_known, meaning
from khabar.corpus.options import ReadOptions
from khabar.corpus.sources import tables_of
from khabar.corpus.table import BROKEN, as_text, stack
from khabar.corpus.write import check_destination, write_table
from khabar.errors import KhabarError, OutputError

LISTED_AS = "listed_as"  # the link that redirected to `url`, so that it is not asked for again
_COLUMNS = pl.Schema(
    (name, pl.Datetime("us", "UTC") if name == "date" else pl.String())
    for name in ("title", "text", "date", "source", "category", "url", LISTED_AS)
)


class Store:
    def __init__(self, path: Path | None) -> None:
        self.path, self.added, self._saved = path, list[Article](), 0
        if path:
            check_destination(path, [])
        old = self._read()
        names = _names(old)
        cells = {ours: as_text(old[names[ours]]) if ours in names else [None] * len(old) for ours in _COLUMNS}
        self._pages = {identity(url) for url in (*cells["url"], *cells[LISTED_AS]) if url}
        self._texts = set(map(_fingerprint, cells["source"], cells["title"], cells["text"]))

    def has(self, url: str) -> bool:
        return identity(url) in self._pages

    def add(self, article: Article, *, by_text: bool) -> None:
        """`by_text` is for an article that has no address of its own."""
        if max(len(str(value).encode(errors="replace")) for value in article.values()) > ARTICLE_BYTES:
            raise Skip(f"article over {ARTICLE_BYTES // 10**6} MB")
        fingerprint = _fingerprint(article["source"], article["title"], article["text"])
        if fingerprint in self._texts if by_text else self.has(article["url"]):
            raise Skip(KNOWN)
        self._texts.add(fingerprint)
        self._pages |= {identity(url) for url in (article["url"], article.get(LISTED_AS)) if url}
        self.added.append(article)

    def save(self) -> None:
        """The file is read again first, since the user may have edited it meanwhile."""
        if self.path and (rows := self.added[self._saved :]):
            write_table(_extended(self._read(), frame(rows)), self.path)
            self._saved += len(rows)

    def save_or_rescue(self) -> None:
        try:
            self.save()
        except KhabarError as error:
            assert self.path
            spare = self.path.with_name(f"{self.path.stem}-{time.strftime('%Y%m%d-%H%M%S')}{self.path.suffix}")
            write_table(frame(self.added[self._saved :]), spare)
            raise OutputError(f"{error} The new articles are in {spare}.") from error

    def _read(self) -> pl.DataFrame:
        if not self.path or not self.path.exists() or not self.path.stat().st_size:
            return pl.DataFrame()
        batches = [batch for table in tables_of(self.path, ReadOptions()) for batch in table.batches()]
        old = stack(batches) if batches else pl.DataFrame()
        if BROKEN in old and old[BROKEN].any():
            raise OutputError(f"{self.path} has a broken row: mend it, or give --out another path.")
        if len(old) and not {"url"} < _names(old).keys():
            raise OutputError(f"{self.path} is not a table of articles with a url column: give --out another path.")
        if extra := _beyond_the_table(self.path):
            raise OutputError(f"{self.path} has {extra}, which adding rows would lose: give --out another path.")
        return old.drop(BROKEN, strict=False)


def frame(articles: Sequence[Article]) -> pl.DataFrame:
    rows = pl.DataFrame({name: [article.get(name) or None for article in articles] for name in _COLUMNS}, _COLUMNS)
    return rows if rows[LISTED_AS].count() else rows.drop(LISTED_AS)


def _extended(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """New rows take the column names and the kind of date that the file has."""
    names = _names(old)
    if "date" in names:
        kind = old.schema[names["date"]]
        date = pl.col("date")
        new = new.with_columns(date.cast(kind) if kind.is_temporal() else date.dt.to_string("%Y-%m-%d %H:%M:%S%:z"))
    return stack([old, new.rename(names, strict=False)]) if old.width else new


def _names(old: pl.DataFrame) -> dict[str, str]:
    """The file's name for each of our columns: the user may have turned `url` into `Link`."""
    renamed = {meaning(name)[0]: name for name in reversed(old.columns) if is_known(name) and not meaning(name)[1]}
    found = renamed | {name.strip().casefold(): name for name in reversed(old.columns)}
    return {ours: found[ours] for ours in _COLUMNS if ours in found}


def _beyond_the_table(path: Path) -> str | None:
    title = "lines above its header"
    if path.suffix.lower() == ".csv":
        with opened(path) as file:
            return title if find_layout(opening_text(file, ReadOptions())[0], ()).header.first_data_row > 1 else None
    if path.suffix.lower() != ".xlsx" or not zipfile.is_zipfile(path):
        return None
    book = fastexcel.read_excel(path.read_bytes())
    if len(book.sheet_names) > 1:
        return "several sheets"
    with zipfile.ZipFile(path) as archive:
        if any(re.search(rb"<f[ >]", archive.read(name)) for name in archive.namelist() if "worksheets/" in name):
            return "formulas"
    return None if "url" in _names(book.load_sheet(0, n_rows=1).to_polars()) else title


def _fingerprint(*fields: str | None) -> int:
    return hash(tuple(" ".join((field or "").split()) for field in fields))
