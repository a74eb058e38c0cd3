"""The report: one HTML file that asks the network for nothing."""

from dataclasses import dataclass
from datetime import datetime

import polars as pl
import regex
from jinja2 import Environment, PackageLoader, StrictUndefined

from khabar.report.edition import Edition
from khabar.text.sentences import sentence_spans

LISTED = 200  # headlines a topic; the tables have them all
LEAD_LETTERS, HEADLINE_LETTERS = 320, 120
_RIGHT_TO_LEFT = regex.compile(r"[\p{Arabic}\p{Hebrew}\p{Thaana}\p{Syriac}\p{Nko}]")
_LETTER = regex.compile(r"\p{L}")


@dataclass(frozen=True)
class Item:
    headline: str
    lead: str
    language: str
    source: str | None
    date: datetime | None
    link: str | None


def render_report(found: Edition) -> str:
    articles = found.articles
    placed = articles.filter(pl.col("topic").is_not_null())
    sections = []
    for topic in found.topics.rows(named=True):
        is_typical = pl.col("row").is_in(topic["typical_rows"] or [])
        others = articles.filter(pl.col("topic") == topic["topic"], ~is_typical)
        sections.append(
            topic
            | {
                "description": topic,
                "typical": _items(found, articles.filter(is_typical)),
                "others": _items(found, others.head(LISTED), with_lead=False),
                "unlisted": max(0, len(others) - LISTED),
            }
        )
    pages = Environment(
        loader=PackageLoader("khabar.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"direction": _direction, "day": lambda date: f"{date.day} {date:%B %Y}"}
    return pages.get_template("report.html").render(
        sections=sections,
        count=len(placed),
        outlets=placed["source"].drop_nulls().n_unique(),
        first=placed["date"].min(),
        last=placed["date"].max(),
        skipped=len(articles) - len(placed),
    )


def _items(found: Edition, articles: pl.DataFrame, with_lead: bool = True) -> list[Item]:
    if not with_lead:
        articles = articles.with_columns(text=pl.when(pl.col("title") == "").then("text").otherwise(pl.lit("")))
    items = []
    for article in found.analyser.without_furniture(articles).rows(named=True):
        title, text, url = article["title"].strip(), article["text"], article["url"] or ""
        items.append(
            Item(
                headline=_opening(
                    title or text, article["language"], LEAD_LETTERS if title or with_lead else HEADLINE_LETTERS
                ),
                lead=_opening(text, article["language"], LEAD_LETTERS) if title else "",
                language=article["language"],
                source=article["source"],
                date=article["date"],
                link=url if url.lower().startswith(("http://", "https://")) else None,
            )
        )
    return items


def _opening(text: str, language: str, letters: int) -> str:
    """The whole sentences that fit, or else the whole words."""
    text = " ".join(text[: 4 * letters].split())
    if len(text) <= letters:
        return text
    ends = [end for _, end in sentence_spans(text, language) if letters / 3 <= end <= letters]
    return text[: ends[-1]].strip() if ends else text[:letters].rsplit(" ", 1)[0] + "…"


def _direction(text: str) -> str:
    """By most of the letters: a browser goes by the first, and many an Urdu headline opens with "T20"."""
    return "rtl" if 2 * len(_RIGHT_TO_LEFT.findall(text)) > len(_LETTER.findall(text)) else "ltr"
