"""Which incoming rows a digest has already, which revise its articles, and which are new."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

import polars as pl

from khabar.corpus.sample import format_1_keys, text_keys
from khabar.corpus.table import as_text
from khabar.corpus.urls import canonical_urls
from khabar.digests.state import VERSIONS, State
from khabar.digests.versions import Likeness, Version, is_improvement, is_opening, is_teaser, news_in
from khabar.progress import log
from khabar.text.normalise import fold
from khabar.types import Corpus

MENDED = ("title", "text", "date", "source", "url")
CANDIDATES = 10  # the latest articles under each label; all of them would take quadratic time where thousands share one


@dataclass(frozen=True)
class Arrivals:
    new: pl.DataFrame  # articles, with their `place` in the input
    updates: pl.DataFrame  # a `row`, and the place in the input of its latest version and of each field that changes
    versions: pl.DataFrame  # the texts to keep that will not be shown
    updated: int
    repeats: int


@dataclass(eq=False)
class Article:
    """An article that the digest has at `row`, or that the input brings at `place`."""

    shown: Version
    row: int | None = None
    place: int | None = None
    versions: list[Version] = field(default_factory=list)
    unshown: list[Version] = field(default_factory=list)  # those that the digest has yet to keep
    changes: dict[str, int] = field(default_factory=dict)
    given: list[Version] = field(default_factory=list)  # its rows in this input

    def revise(self, given: Version, place: int, news: list[str]) -> None:
        taken = [name for name in news if is_improvement(name, given, self.shown, self.versions)]
        if taken:
            self.unshown.append(self.shown)
            self.shown = self.shown._replace(**{name: getattr(given, name) for name in taken})
            self.changes |= dict.fromkeys([*taken, "place"], place)
        if taken != news:
            self.unshown.append(given)


class Register:
    """Articles, under every label by which another version of them could be found."""

    def __init__(self, likeness: Likeness) -> None:
        self.articles: list[Article] = []
        self._likeness = likeness
        self._labelled: dict[tuple, list[Article]] = defaultdict(list)

    def enter(self, article: Article, version: Version) -> None:
        if not article.versions:
            self.articles.append(article)
        for label in set(_labels(version)).difference(*map(_labels, article.versions)):
            self._labelled[label].append(article)
        article.versions.append(version)

    def twin(self, given: Version, number: int) -> Article | None:
        """Find the article that `given` repeats in all but its id. `number` counts among several such."""
        twins = self._labelled.get(_whole(given), [])
        return twins[number] if number < len(twins) else None

    def earlier_version(self, given: Version) -> Article | None:
        labelled = (reversed(self._labelled.get(label, [])[-CANDIDATES:]) for label in _labels(given))
        for article in dict.fromkeys(article for articles in labelled for article in articles):
            # Two rows of one input are two articles, unless a URL or an id ties them.
            if article.given and not any(_are_tied(known, given) for known in article.versions):
                continue
            if given.page and any(known.page not in (None, given.page) for known in article.versions):
                continue
            # A text is weighed against texts, so that a headline cannot lead other news into an article.
            versions = [known for known in article.versions if known.text or not (given.text and article.shown.text)]
            if any(self._likeness.is_same_article(known, given) for known in reversed(versions)):
                return article
        return None


def sort_arrivals(state: State, incoming: Corpus) -> Arrivals:
    articles = _matched(state, incoming)
    fresh = sorted((article for article in articles if article.row is None), key=lambda article: article.place or 0)
    for row, article in enumerate(fresh, len(state.corpus)):
        article.row = row
    places = pl.Series("place", [article.place for article in fresh], pl.UInt32)
    new = incoming.articles[places].with_columns(places, _new_ids(state, fresh))
    revised = [article for article in articles if article.changes]
    updates = pl.DataFrame(
        [{"row": article.row, **article.changes} for article in revised],
        dict.fromkeys(("row", "place", *MENDED), pl.UInt32),
    )
    versions = [{"row": article.row, **version._asdict()} for article in articles for version in article.unshown]
    updated = sum(article.place is None for article in revised)
    return Arrivals(new, updates, pl.DataFrame(versions, VERSIONS), updated, len(incoming) - len(new) - updated)


def count_missing(state: State, incoming: Corpus) -> int:
    """Count the digest's articles that `incoming` lacks, or has only a teaser of."""
    held = [
        article.versions[0]
        for article in _matched(state, incoming)
        if any(
            given.key == article.versions[0].key or not is_teaser(given.text, article.versions[0].text)
            for given in article.given
        )
        and article.row is not None
    ]
    stored = _described(state.articles.filter(pl.col("reason").is_null()).with_columns(has_own_id=False))
    return len(set(map(_whole, _versions(stored))) - set(map(_whole, held)))


def _matched(state: State, incoming: Corpus) -> list[Article]:
    """Give each incoming row to the article that it is a version of, or to a new one."""
    arrived = _described(incoming.articles.with_columns(text_keys(incoming.articles), _has_own_id(incoming)))
    register = _register(state, arrived)
    rows = list(_versions(arrived))
    numbers = _twin_numbers(rows)
    outdated = _outdated_places(state, arrived)
    # Repeats go first, so that no other row is taken for a correction of an article that the input still has.
    waiting = []
    for place, given in enumerate(rows):
        if article := register.twin(given, numbers[place]):
            article.given.append(given)
        else:
            waiting.append(place)
    for place in sorted(waiting, key=lambda place: rows[place].date or datetime.max):
        given = rows[place]
        article = register.twin(given, numbers[place]) or register.earlier_version(given)
        if place in outdated and not (article and is_opening(article.shown.text, given.text)):
            continue
        if article is None:
            article = Article(given, place=place)
            register.enter(article, given)
        elif news := news_in(given, article.versions):
            article.revise(given, place, news)
            register.enter(article, given)
        article.given.append(given)
    return register.articles


def _register(state: State, arrived: pl.DataFrame) -> Register:
    """Enter the digest's articles that share a label with some incoming row, each with all its versions."""
    shown = state.articles.with_columns(_has_own_id(state.corpus))
    unshown = state.versions.with_columns(text_keys(state.versions), reason=None, has_own_id=False)
    known = _described(pl.concat([shown, unshown], how="diagonal_relaxed"))
    shares_label = pl.any_horizontal(
        pl.col(name).is_in(arrived[name].implode()) for name in ("key", "page", "id", "title", "text")
    )
    near = known.filter(pl.col("row").is_in(known.filter(shares_label)["row"].implode()))
    compared = [frame.select("key", "title", "text") for frame in (shown, arrived)]
    register = Register(Likeness(pl.concat(compared)))
    articles: dict[int, Article] = {}
    for row, version in zip(near["row"], _versions(near), strict=True):
        register.enter(articles.setdefault(row, Article(version, row)), version)
    return register


def _described(articles: pl.DataFrame) -> pl.DataFrame:
    outlet = fold(articles["source"]).str.strip_prefix("www.").str.replace_all(r"[\s_-]+", "")
    return articles.with_columns(canonical_urls(articles["url"]), outlet=outlet, is_usable=pl.col("reason").is_null())


def _versions(described: pl.DataFrame) -> Iterator[Version]:
    return map(Version._make, described.select(Version._fields).iter_rows())


def _whole(version: Version) -> tuple:
    return "whole", version.key, version.page, version.outlet, version.date


def _labels(version: Version) -> list[tuple]:
    """List what another version may share with this one, the most telling first."""
    labels = [_whole(version), ("key and id", version.key, version.id)]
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
    seen: Counter[tuple] = Counter()
    numbers = []
    for row in rows:
        numbers.append(seen[_whole(row)])
        seen[_whole(row)] += 1
    return numbers


def _outdated_places(state: State, arrived: pl.DataFrame) -> set[int]:
    """Find the rows whose text a digest of format 1 had replaced."""
    replaced = pl.DataFrame(state.replaced, {"url": pl.String, "key": pl.Int64}, orient="row")
    replaced = replaced.with_columns(canonical_urls(replaced["url"]))
    rows = arrived.with_row_index("place").join(replaced, on="page", how="semi")
    tidied = rows.with_columns(pl.col("title", "text").str.replace_all("\r\n", "\n").str.strip_chars())
    rows = pl.concat([rows, tidied])
    return set(rows.with_columns(format_1_keys(rows)).join(replaced, on=["page", "key"], how="semi")["place"])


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
    own = pl.Series("id", [article.shown.id if article.shown.has_own_id else None for article in fresh], pl.String)
    ids = own.fill_null((own.is_null().cum_sum().cast(pl.Int64) + last).cast(pl.String))
    if clashes := ids.is_in(old.implode()).sum():
        log.warning(f"{clashes:,} of the new articles have an id that another article has. All are kept.")
    return ids
