"""Whether two rows are versions of one article, and what a later version changes."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from functools import cached_property
from itertools import pairwise, takewhile
from operator import eq
from typing import NamedTuple

import polars as pl
import regex

from khabar.digests.tuning import TUNING

_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|\w+")  # a letter at a time in scripts that have no spaces
_FIGURE = re.compile(r"\d+(?:[.,:]\d+)*")
_UNSEEN = regex.compile(r"[\s\p{Cc}\p{Cf}\ufe00-\ufe0f]+")


class Version(NamedTuple):
    """A row as it was given. `page` is its canonical URL, and `outlet` its source in one spelling."""

    id: str
    has_own_id: bool  # as opposed to the number that khabar gave the row
    title: str
    text: str
    date: datetime | None
    source: str | None
    url: str | None
    is_usable: bool
    key: int
    page: str | None
    outlet: str | None


class Matcher:
    """Tells the versions of an article from other articles. It learns from `articles` which words tell no news.

    Those have the columns key, title and text.
    """

    def __init__(self, articles: pl.DataFrame) -> None:
        self._articles = articles

    def is_same_article(self, known: Version, given: Version) -> bool:
        if known.page and given.page:
            if known.page != given.page:
                return False
            if not (known.is_usable and given.is_usable):
                return not given.is_usable  # a page that failed to load is no news, and has none to revise
            is_headline_alone = known.text != "" and given.text == ""  # it has no news to weigh against the text
            return known.key == given.key or is_headline_alone or self._is_same_news(known, given)
        has_same_id = given.has_own_id and known.id == given.id
        has_other_outlet = bool(known.outlet and given.outlet and known.outlet != given.outlet)
        if known.key == given.key:
            is_renumbered = known.has_own_id and given.has_own_id
            is_published_again = (is_renumbered or not given.is_usable) and not _is_same_day(known, given)
            return has_same_id or not (has_other_outlet or is_published_again)
        if has_other_outlet or not (known.is_usable and given.is_usable):
            return False
        if has_same_id:
            return self._is_same_news(known, given)
        has_like_title = _overlap(set(_words(known.title)), set(_words(given.title))) >= TUNING.same_words
        return has_like_title and _is_same_day(known, given) and self._has_same_words(known, given)

    def _is_same_news(self, known: Version, given: Version) -> bool:
        """Judge two texts at one URL or id, which may have been used again for other news."""
        has_same_title = known.title != "" and _words(known.title) == _words(given.title)
        if _is_same_day(known, given):
            return has_same_title or self._has_same_words(known, given)
        shorter, longer = sorted((known.text, given.text), key=len)
        if has_same_title and known.page and given.page and is_teaser(shorter, longer):
            return True
        # A daily report of prices or the weather keeps its words and changes its figures.
        known_figures = set(_FIGURE.findall(f"{known.title} {known.text}"))
        given_figures = set(_FIGURE.findall(f"{given.title} {given.text}"))
        if known_figures and given_figures and _overlap(known_figures, given_figures) <= TUNING.same_words:
            return False
        return self._has_same_words(known, given)

    def _has_same_words(self, known: Version, given: Version) -> bool:
        known_pairs = _pairs(known.title, known.text)
        given_pairs = _pairs(given.title, given.text)
        if _overlap(known_pairs, given_pairs) < TUNING.same_words:
            return False
        return _overlap(known_pairs - self._stock_pairs, given_pairs - self._stock_pairs) >= TUNING.same_words

    @cached_property
    def _stock_pairs(self) -> set[tuple[str, str]]:
        compared = self._articles.unique("key").bottom_k(TUNING.stock_sample, by="key")
        counts = Counter(pair for _, title, text in compared.rows() for pair in _pairs(title, text))
        return {pair for pair, count in counts.items() if count >= TUNING.stock_articles}


def changed_fields(given: Version, versions: Sequence[Version]) -> list[str]:
    """Name the fields in which `given` says something that no version of its article has said."""
    if not given.is_usable:
        return []
    fields = []
    for field in ("title", "text"):
        wording = getattr(given, field)
        is_known = any(given.key == old.key or _is_same(wording, getattr(old, field)) for old in versions)
        if wording.strip() and not is_known:
            fields.append(field)
    if given.date and not any(old.date and _is_rounded(given.date, old.date) for old in versions):
        fields.append("date")
    if given.outlet and all(given.outlet != old.outlet for old in versions):
        fields.append("source")
    if given.url and not any(old.url for old in versions):
        fields.append("url")
    return fields


def is_improvement(field: str, given: Version, shown: Version, versions: Sequence[Version]) -> bool:
    """Say whether a new value takes the place of the one that is shown."""
    if field == "text":
        return not is_teaser(given.text, shown.text)
    if field == "title":
        return not (given.title.rstrip().endswith(("…", "...")) and len(given.title) < len(shown.title))
    if field == "date" and given.date and shown.date and given.date > shown.date:
        # Beside a revised text, a later date is the time of the revision. Beside the same text it is a correction,
        # unless the page has shown before that its date moves with its revisions.
        dates = [old.date for old in versions if _is_same(old.text, shown.text)]
        is_live = len(dates) < len(versions) and any(date and date > shown.date for date in dates)
        return _is_same(given.text, shown.text) and not is_live
    return True


def is_teaser(text: str, full_text: str) -> bool:
    """Say whether `text` is under half as long as `full_text`, or only its opening."""
    return 2 * len(_words(text)) < len(_words(full_text)) or is_opening(text, full_text)


def is_opening(text: str, full_text: str) -> bool:
    """Say whether `text` is `full_text` cut short, perhaps with a few words that lead to the rest."""
    words = _words(text)
    full_words = _words(full_text)
    shared = sum(takewhile(bool, map(eq, words, full_words)))  # how many words both open with
    extra = len(words) - shared
    return extra <= min(TUNING.link_words, shared) and len(full_words) - shared > 2 * extra


def _is_same(text: str, other: str) -> bool:
    return _UNSEEN.sub("", text) == _UNSEEN.sub("", other)


def _is_same_day(known: Version, given: Version) -> bool:
    return not (known.date and given.date) or known.date.date() == given.date.date()


def _is_rounded(date: datetime, exact: datetime) -> bool:
    """Say whether `date` is `exact` as an export may give it: without its seconds, or without its time."""
    return abs(date - exact) < timedelta(minutes=1) or date == datetime.combine(exact, time())


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _pairs(title: str, text: str) -> set[tuple[str, str]]:
    return {*pairwise(_words(title)), *pairwise(_words(text))}


def _overlap(one: set, other: set) -> float:
    """Give the share of the smaller set that is in the larger."""
    return len(one & other) / max(min(len(one), len(other)), 1)
