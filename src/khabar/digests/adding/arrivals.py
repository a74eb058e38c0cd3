"""Which incoming rows a digest has already, which revise its articles, and which are new."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count

import polars as pl

from khabar.corpus.sample import format_1_keys, has_low_key, text_keys
from khabar.corpus.table import as_text
from khabar.corpus.urls import canonical_urls
from khabar.digests.adding.identity import Matcher, Version, changed_fields, is_improvement, is_opening, is_teaser
from khabar.digests.state import VERSIONS, State
from khabar.digests.tuning import TUNING
from khabar.progress import log
from khabar.text.normalise import fold
from khabar.types import Corpus

REVISED_FIELDS = ("title", "text", "date", "source", "url")


@dataclass(frozen=True)
class Arrivals:
    """The incoming rows, sorted by what they mean to a digest.

    Attributes:
        new: The new articles, each with its `input_row`.
        updates: For each revised `row`, the `input_row` of its latest version, and that of each field that changes.
        versions: The texts to keep that will not be shown.
        updated: How many of the digest's articles are revised.
        repeats: How many incoming rows are neither new nor a revision.
    """

    new: pl.DataFrame
    updates: pl.DataFrame
    versions: pl.DataFrame
    updated: int
    repeats: int


@dataclass(eq=False)
class Article:
    """An article that the digest has at `row`, or that the input brings at `input_row`."""

    shown: Version
    row: int | None = None
    input_row: int | None = None
    versions: list[Version] = field(default_factory=list)
    unshown: list[Version] = field(default_factory=list)  # those that the digest has yet to keep
    changes: dict[str, int] = field(default_factory=dict)
    given: list[Version] = field(default_factory=list)  # its rows in this input

    def revise(self, given: Version, input_row: int, fields: list[str]) -> None:
        """Show each of those fields of `given` that is an improvement, and keep whichever version is not shown."""
        taken = [name for name in fields if is_improvement(name, given, self.shown, self.versions)]
        if taken:
            self.unshown.append(self.shown)
            self.shown = self.shown._replace(**{name: getattr(given, name) for name in taken})
            self.changes |= dict.fromkeys([*taken, "input_row"], input_row)
        if taken != fields:
            self.unshown.append(given)


class Register:
    """Articles, under every label by which another version of them could be found."""

    def __init__(self, matcher: Matcher) -> None:
        self.articles: list[Article] = []
        self._matcher = matcher
        self._labelled: dict[tuple, list[Article]] = defaultdict(list)

    def enter(self, article: Article, version: Version) -> None:
        if not article.versions:
            self.articles.append(article)
        for label in set(_labels(version)).difference(*map(_labels, article.versions)):
            self._labelled[label].append(article)
        article.versions.append(version)

    def twin(self, given: Version, number: int) -> Article | None:
        """Find the article that `given` repeats in all but its id. `number` counts among several such."""
        twins = self._labelled.get(_fingerprint(given), [])
        return twins[number] if number < len(twins) else None

    def earlier_version(self, given: Version) -> Article | None:
        labelled = (reversed(self._labelled.get(label, [])[-TUNING.candidates :]) for label in _labels(given))
        for article in dict.fromkeys(article for articles in labelled for article in articles):
            # Two rows of one input are two articles, unless a URL or an id ties them.
            if article.given and not any(_are_tied(known, given) for known in article.versions):
                continue
            if given.page and any(known.page not in (None, given.page) for known in article.versions):
                continue
            # A text is weighed against texts, so that a headline cannot lead other news into an article.
            versions = [known for known in article.versions if known.text or not (given.text and article.shown.text)]
            if any(self._matcher.is_same_article(known, given) for known in reversed(versions)):
                return article
        return None


def sort_arrivals(state: State, incoming: Corpus) -> Arrivals:
    """Sort the incoming rows into new articles, revisions and repeats."""
    articles = _matched(state, incoming)
    fresh = [article for article in articles if article.row is None]
    fresh.sort(key=lambda article: article.input_row or 0)
    for row, article in enumerate(fresh, len(state.corpus)):
        article.row = row
    input_rows = pl.Series("input_row", [article.input_row for article in fresh], pl.UInt32)
    new = incoming.articles[input_rows].with_columns(input_rows, _new_ids(state, fresh))
    revised = [article for article in articles if article.changes]
    changes = [{"row": article.row, **article.changes} for article in revised]
    updates = pl.DataFrame(changes, dict.fromkeys(("row", "input_row", *REVISED_FIELDS), pl.UInt32))
    versions = [{"row": article.row, **version._asdict()} for article in articles for version in article.unshown]
    updated = sum(article.input_row is None for article in revised)
    return Arrivals(new, updates, pl.DataFrame(versions, VERSIONS), updated, len(incoming) - len(new) - updated)


def count_missing(state: State, parts: Iterable[Corpus]) -> int:
    """Count the digest's articles that a corpus, given in parts, lacks or has only a teaser of."""
    kept = set()
    for article in (article for part in parts for article in _matched(state, part)):
        stored = article.versions[0]
        is_whole = (given.key == stored.key or not is_teaser(given.text, stored.text) for given in article.given)
        if article.row is not None and any(is_whole):
            kept.add(_fingerprint(stored))
    usable = _described(state.articles.with_columns(has_own_id=False)).filter("is_usable")
    return len(set(map(_fingerprint, _versions(usable))) - kept)


def _matched(state: State, incoming: Corpus) -> list[Article]:
    """Give each incoming row to the article that it is a version of, or to a new one."""
    arrived = _described(_labelled(incoming.articles).with_columns(_has_own_id(incoming)))
    register = _register(state, arrived)
    rows = list(_versions(arrived))
    numbers = _twin_numbers(rows)
    outdated = _outdated_rows(state, arrived)
    # Repeats go first, so that no other row is taken for a correction of an article that the input still has.
    waiting = []
    for input_row, given in enumerate(rows):
        if article := register.twin(given, numbers[input_row]):
            article.given.append(given)
        else:
            waiting.append(input_row)
    for input_row in sorted(waiting, key=lambda input_row: rows[input_row].date or datetime.max):
        given = rows[input_row]
        article = register.twin(given, numbers[input_row]) or register.earlier_version(given)
        if input_row in outdated and not (article and is_opening(article.shown.text, given.text)):
            continue
        if article is None:
            article = Article(given, input_row=input_row)
            register.enter(article, given)
        elif fields := changed_fields(given, article.versions):
            article.revise(given, input_row, fields)
            register.enter(article, given)
        article.given.append(given)
    return register.articles


def _register(state: State, arrived: pl.DataFrame) -> Register:
    """Enter the digest's articles that share a label with some incoming row, each with all its versions."""
    shown = state.articles.with_columns(_has_own_id(state.corpus))
    unshown = _labelled(state.versions).with_columns(reason=None, has_own_id=False)
    known = pl.concat([shown, unshown], how="diagonal_relaxed")
    is_shared = [pl.col(name).is_in(arrived[name].implode()) for name in ("key", "page", "id", "title", "text")]
    near_rows = pl.concat([known.filter(pl.any_horizontal(is_shared))["row"], *_retitled_rows(state, arrived)])
    near = _described(state.analysis.with_texts(known.filter(pl.col("row").is_in(near_rows.implode()))))
    stock = state.analysis.with_texts(shown.filter(has_low_key(TUNING.stock_sample)))
    compared = [frame.select("key", "title", "text") for frame in (stock, arrived)]
    register = Register(Matcher(pl.concat(compared)))
    articles: dict[int, Article] = {}
    for row, version in zip(near["row"], _versions(near), strict=True):
        register.enter(articles.setdefault(row, Article(version, row)), version)
    return register


def _retitled_rows(state: State, arrived: pl.DataFrame) -> Iterator[pl.Series]:
    """Find the rows of the arrivals' days that have the text of one of them, which a large digest must fetch."""
    day = pl.col("date").dt.date()
    same_days = state.articles.filter(day.is_in(arrived.select(day.unique()).to_series().implode(), nulls_equal=True))
    for part in state.analysis.in_parts(same_days.select("row", "text")):
        yield part.filter(pl.col("text").is_in(arrived["text"].implode()))["row"]


def _labelled(articles: pl.DataFrame) -> pl.DataFrame:
    """Add the `key` and the `page`, which a digest stores for the articles that it shows."""
    return articles.with_columns(text_keys(articles), canonical_urls(articles["url"]))


def _described(articles: pl.DataFrame) -> pl.DataFrame:
    """Add the other columns that a `Version` has beyond an article's."""
    outlet = fold(articles["source"]).str.strip_prefix("www.").str.replace_all(r"[\s_-]+", "")
    return articles.with_columns(outlet=outlet, is_usable=pl.col("reason").is_null())


def _versions(described: pl.DataFrame) -> Iterator[Version]:
    return map(Version._make, described.select(Version._fields).iter_rows())


def _fingerprint(version: Version) -> tuple:
    """Give what is the same for two rows that differ in their id alone."""
    return "whole", version.key, version.page, version.outlet, version.date


def _labels(version: Version) -> list[tuple]:
    """List what another version may share with this one, the most telling first."""
    labels = [_fingerprint(version), ("key and id", version.key, version.id)]
    if version.page:
        labels += [("key and page", version.key, version.page), ("page", version.page)]
    day = version.date and version.date.date()
    labels += [("key and day", version.key, version.outlet, day), ("key", version.key), ("id", version.id)]
    return labels + [("words", text, version.outlet, day) for text in (version.title, version.text) if text]


def _are_tied(known: Version, given: Version) -> bool:
    return bool(given.page and known.page == given.page) or (given.has_own_id and known.id == given.id)


def _twin_numbers(rows: list[Version]) -> list[int]:
    """Number the rows that differ in their id alone. Ids that the input uses twice are no proof of two articles."""
    if not all(row.has_own_id for row in rows) or len({row.id for row in rows}) < len(rows):
        return [0] * len(rows)
    counters: dict[tuple, Iterator[int]] = defaultdict(count)
    return [next(counters[_fingerprint(row)]) for row in rows]


def _outdated_rows(state: State, arrived: pl.DataFrame) -> set[int]:
    """Find the rows whose text a digest of format 1 had replaced."""
    replaced = pl.DataFrame(state.replaced_texts, {"url": pl.String, "key": pl.Int64}, orient="row")
    replaced = replaced.with_columns(canonical_urls(replaced["url"]))
    rows = arrived.with_row_index("input_row").join(replaced, on="page", how="semi")
    tidied = rows.with_columns(pl.col("title", "text").str.replace_all("\r\n", "\n").str.strip_chars())
    rows = pl.concat([rows, tidied])
    return set(rows.with_columns(format_1_keys(rows)).join(replaced, on=["page", "key"], how="semi")["input_row"])


def _has_own_id(corpus: Corpus) -> pl.Series:
    """Tell the user's ids, and the names of files, from the numbers that khabar gave."""
    ids = corpus.articles["id"]
    is_own = ~ids.str.contains(r"^[0-9]+$")
    if (cells := corpus.original.get_column(corpus.columns.get("id", ""), default=None)) is not None:
        is_own |= as_text(cells).str.strip_chars().eq_missing(ids)
    return is_own.alias("has_own_id")


def _new_ids(state: State, fresh: list[Article]) -> pl.Series:
    """Keep the user's ids, and count on from the highest number for the rest."""
    old = state.corpus.articles["id"]
    last = int(old.cast(pl.Int32, strict=False).fill_null(0).to_numpy().max(initial=len(old)))
    given_ids = pl.Series("id", [new.shown.id if new.shown.has_own_id else None for new in fresh], pl.String)
    ids = given_ids.fill_null((given_ids.is_null().cum_sum().cast(pl.Int64) + last).cast(pl.String))
    if clashes := ids.is_in(old.implode()).sum():
        log.warning(f"{clashes:,} of the new articles have an id that another article has. All are kept.")
    return ids
