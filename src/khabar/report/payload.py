"""What the page's scripts read. Every column is named here, so nothing else of the user's can reach the file."""

import base64
import json
import zlib

import numpy as np
import polars as pl

from khabar.analysis.search import Aliases, browser_rules
from khabar.editions.display_language import RIGHT_TO_LEFT
from khabar.editions.layout import MAPPED, lay_out
from khabar.report.paper import Paper

COMPARED_OUTLETS = 100


def catalogue(paper: Paper, aliases: Aliases) -> dict:
    """Tables go by column, outlets by number, and dates as minutes since 1970."""
    selection, trends, names = paper.selection, paper.edition.trends, paper.outlets["source"]
    numbers = pl.Enum(names)
    articles = selection.articles.select(
        *("story", "topic", "subtopic", "headline", "tongue", "body_tongue", "language", "link"),
        date=_minutes("stated_date"),
        stray=(pl.col("date").is_null() & pl.col("stated_date").is_not_null()).cast(pl.Int8),
        outlet=pl.col("source").cast(numbers).to_physical(),
        copy=pl.col("copy_of").is_not_null().cast(pl.Int8),
    )
    stories = paper.stories.select(
        *("story", "topic", "place", "articles", "follows", "trend"),
        _minutes("first_date"),
        _minutes("last_date"),
        pl.col("outlets", "first_outlets").list.eval(pl.element().cast(numbers).to_physical()),
    )
    mapped = selection.articles.head(MAPPED)
    points = lay_out(mapped) if len(mapped) > 1 else np.zeros(0, complex)
    return {
        "articles": _columns(articles),
        "stories": _columns(stories),
        "quotes": _columns(selection.quotes.select("story", "place", "start", "end", pl.col("gap").cast(pl.Int8))),
        "topics": list(paper.topics.values()),
        "subtopics": list(paper.subtopics.values()),
        "outlets": paper.tongued(names.to_list()),
        "compared": _columns(paper.outlets.head(COMPARED_OUTLETS).drop("source")),
        "period": trends.period,
        "periods": trends.axis.select(_minutes("period"))["period"].to_list(),
        "map": {"x": points.real.round(1).tolist(), "y": points.imag.round(1).tolist()},
        "aliases": aliases.used_in(selection.articles.select(title="headline", text="body")).keys,
        "folding": browser_rules(),
        "leftward": RIGHT_TO_LEFT,
    }


def as_script(data: dict) -> str:
    """JSON that no text can break out of."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")


def packed_texts(paper: Paper) -> str:
    """The bodies are most of a page, and shrink to a third."""
    bodies = json.dumps(paper.selection.articles["body"].to_list(), ensure_ascii=False)
    return base64.b64encode(zlib.compress(bodies.encode(), 4)).decode()


def _minutes(column: str) -> pl.Expr:
    return pl.col(column).cast(pl.Datetime("ms")).dt.epoch("s") // 60


def _columns(table: pl.DataFrame) -> dict[str, list]:
    return table.to_dict(as_series=False)
