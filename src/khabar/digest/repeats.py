"""Which incoming articles a digest has already, which are new versions, and which are new."""

from dataclasses import dataclass

import polars as pl

from khabar.corpus.sample import text_keys
from khabar.corpus.table import as_text
from khabar.digest.state import State
from khabar.progress import log
from khabar.types import Corpus

_HOME_PAGE = r"^([A-Za-z]+://)?[^/?#]+\.[A-Za-z]+/?$"  # names an outlet, not an article


@dataclass(frozen=True)
class Arrivals:
    new: pl.DataFrame  # articles, with their `key` and their `place` in the input
    updates: pl.DataFrame  # the same, with the `row` of the digest that each replaces
    repeats: int


def sort_arrivals(state: State, incoming: Corpus) -> Arrivals:
    """An article is known by its URL, unless different texts share it; else by its id or its source, and its text."""
    old = state.articles
    arrived = incoming.articles.with_columns(text_keys(incoming.articles), has_id=_has_own_id(incoming))
    shared = pl.concat([_shared_urls(old), _shared_urls(arrived)]).implode()
    has_url = pl.col("url").is_not_null() & ~pl.col("url").is_in(shared) & ~pl.col("url").str.contains(_HOME_PAGE)
    arrived = _completed(arrived.with_row_index("place"), old.filter(has_url, pl.col("reason").is_null()))
    replaced = pl.DataFrame(state.replaced, {"url": pl.String, "key": pl.Int64}, orient="row")

    by_url = _unseen(
        arrived.filter(pl.col("url").is_not_null()), pl.concat([old.select("url", "key"), replaced]), "url"
    )
    rest = pl.concat([by_url.filter(~has_url), arrived.filter(pl.col("url").is_null())]).sort("place")
    by_id, by_source = _unseen(rest.filter("has_id"), old, "id"), _unseen(rest.filter(~pl.col("has_id")), old, "source")
    # The same export with a column more or less is not news.
    by_source = by_source.filter(pl.col("source").is_not_null() | ~pl.col("key").is_in(old["key"].implode()))
    by_source = by_source.filter(~pl.col("key").is_in(old.filter(pl.col("source").is_null())["key"].implode()))
    if "id" not in state.corpus.columns:
        by_id = by_id.join(old, on=["source", "key"], how="anti", nulls_equal=True)
    # A page that failed to load is no new version of its article.
    rows = old.filter(has_url).group_by("url").agg(pl.min("row"), was_usable=pl.col("reason").is_null().any())
    located = by_url.filter(has_url).join(rows, on="url", how="left", maintain_order="left")
    updates = located.filter(pl.col("was_usable"), pl.col("reason").is_null()).drop("was_usable")
    unknown = located.filter(
        ~pl.col("was_usable").fill_null(False), pl.col("row").is_null() | pl.col("reason").is_null()
    )
    new = pl.concat([unknown.drop("row", "was_usable"), by_id, by_source]).sort("place")

    last = int(old["id"].cast(pl.Int32, strict=False).fill_null(0).to_numpy().max(initial=len(old)))
    counted_on = (last + (~pl.col("has_id")).cum_sum().cast(pl.Int64)).cast(pl.String)
    new = new.with_columns(pl.when("has_id").then("id").otherwise(counted_on))
    if clashes := new["id"].is_in(old["id"].implode()).sum():
        log.warning(f"{clashes:,} of the new articles have an id that another article has. All are kept.")
    return Arrivals(new, updates, len(arrived) - len(new) - len(updates))


def _completed(arrived: pl.DataFrame, located: pl.DataFrame) -> pl.DataFrame:
    """A feed of headlines lacks the bodies; it has not deleted them. So a blank field takes the stored one."""
    stored = located.select("url", old_title="title", old_text="text").unique("url", keep="first", maintain_order=True)
    both = arrived.join(stored, on="url", how="left", maintain_order="left")
    is_blank = {role: (pl.col(role) == "") & pl.col("reason").is_null() for role in ("title", "text")}
    filled = both.with_columns(
        pl.when(blank).then(f"old_{role}").fill_null(pl.col(role)).alias(role) for role, blank in is_blank.items()
    )
    return filled.with_columns(text_keys(filled)).select(arrived.columns)


def _has_own_id(corpus: Corpus) -> pl.Series:
    ids = corpus.articles["id"]
    own = corpus.original.get_column(corpus.columns.get("id", ""), default=None)
    is_row_number = ids == pl.int_range(1, len(ids) + 1, eager=True).cast(pl.String)
    return ~is_row_number if own is None else ~is_row_number | as_text(own).str.strip_chars().eq_missing(ids)


def _shared_urls(articles: pl.DataFrame) -> pl.Series:
    usable = articles.filter(pl.col("reason").is_null()).drop_nulls("url")
    return usable.filter(pl.col("key").n_unique().over("url") > 1)["url"]


def _unseen(arrived: pl.DataFrame, old: pl.DataFrame, column: str) -> pl.DataFrame:
    on = [column, "key"]
    unseen = arrived.join(old.select(on), on=on, how="anti", nulls_equal=True, maintain_order="left")
    return unseen.unique(on, keep="first", maintain_order=True)
