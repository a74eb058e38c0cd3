"""Stories as a bulletin's items: a headline, a few quoted sentences, and where the story stood."""

from dataclasses import replace
from itertools import groupby, pairwise

import polars as pl

from khabar.analysis.order import HEADLINE_ORDER
from khabar.editions.bulletin import Item, Passage, Text
from khabar.editions.display_language import display_language, display_languages
from khabar.editions.edition import beside
from khabar.editions.fresh import DEVELOPED, News
from khabar.editions.selection import LINK, with_headlines
from khabar.editions.story_edits import edited_quotes
from khabar.summaries.options import Length
from khabar.summaries.quotes import summary_quotes

GAP = " […] "


def make_items(news: News, stories: pl.DataFrame) -> dict[int, Item]:
    """Make the item of each `story`, which has its `kind` and, if it `is_told`, the number of `words` to tell it in."""
    languages = news.edition.analyser.languages
    articles = news.edition.articles.join(stories.select("story"), on="story", how="semi", maintain_order="left")
    news = replace(news, edition=replace(news.edition, articles=articles))
    reports = articles.filter("is_new")
    # A story's development goes under the headline of a report that it is quoted from.
    leading_rows = news.developments.group_by("story").agg(pl.first("row"))["row"]
    headlines = _headlines(news, _headline_candidates(news, leading_rows))
    passages = _passages(news, _unlike_headlines(_quotes(news, stories), headlines))
    developed = stories.filter("is_told", kind=DEVELOPED).select("story")
    earlier = articles.filter(~pl.col("is_new")).join(developed, on="story", how="semi")
    # It stood as the reports of its last day had it.
    stood = _headlines(news, earlier.sort(pl.col("date").dt.date(), *HEADLINE_ORDER))
    in_order = reports.sort("date", "row", nulls_last=True)
    facts = in_order.group_by("story").agg(
        articles=pl.len(),
        outlets=pl.col("source").drop_nulls().unique(maintain_order=True),
        first_date=pl.min("date"),
        last_date=pl.max("date"),
    )
    outlets = outlet_texts(articles, languages)
    edits = news.edition.story_edits
    typed = _by_story({story: edit.headline for story, edit in edits.items() if edit.headline}, languages)
    typed_summaries = _by_story({story: " ".join(edit.typed) for story, edit in edits.items() if edit.typed}, languages)
    items = {}
    for row in beside(stories.select("story", "kind"), "story", facts).rows(named=True):
        story = row["story"]
        row["outlets"] = [outlets[name] for name in row["outlets"]]
        items[story] = Item(
            **row,
            headline=typed.get(story, headlines[story].text),
            is_typed=story in typed,
            link=headlines[story].link,
            passages=passages.get(story, []),
            typed_summary=typed_summaries.get(story),
            stood=stood.get(story),
        )
    return items


def as_texts(names: list[str], languages: list[str]) -> list[Text]:
    return list(map(Text, names, display_languages(names, languages)))


def outlet_texts(articles: pl.DataFrame, languages: list[str]) -> dict[str, Text]:
    return {outlet.text: outlet for outlet in as_texts(articles["source"].drop_nulls().unique().to_list(), languages)}


def _by_story(texts: dict[int, str], languages: list[str]) -> dict[int, Text]:
    return dict(zip(texts, as_texts(list(texts.values()), languages), strict=True))


def _headline_candidates(news: News, leading_rows: pl.Series) -> pl.DataFrame:
    """Rank the articles that may head each story, the best last. An editor's choice stands, even if it is not new."""
    choices = {story: edit.headline_row for story, edit in news.edition.story_edits.items()}
    chosen_row = pl.col("story").replace_strict(choices, default=None, return_dtype=pl.UInt32)
    is_chosen = pl.col("row").eq_missing(chosen_row) & ~pl.col("is_replaced")
    candidates = news.edition.articles.filter(pl.col("is_new") | is_chosen)
    return candidates.sort(is_chosen, pl.col("row").is_in(leading_rows.implode()), *HEADLINE_ORDER)


def _headlines(news: News, ranked: pl.DataFrame) -> dict[int, Passage]:
    """Quote the headline of each story's last article."""
    articles = with_headlines(news.edition, ranked.unique("story", keep="last"))
    rows = articles.select("story", "headline", "display_language", "date", LINK).rows()
    return {story: Passage(Text(text, language), None, date, link) for story, text, language, date, link in rows}


def _quotes(news: News, stories: pl.DataFrame) -> pl.DataFrame:
    told = stories.filter("is_told")
    edits = news.edition.story_edits
    developments = news.developments.join(told, on="story", how="semi", maintain_order="left")
    developed = news.edition.articles.filter("is_new").join(told.filter(kind=DEVELOPED), on="story", how="semi")
    parts = [edited_quotes(developments, edits, news.edition.analysis.with_texts(developed))]
    # A summary that an editor has worked on is told as they left it.
    whole = told.filter(pl.col("kind") != DEVELOPED)
    is_edited = pl.col("story").is_in([story for story, edit in edits.items() if edit.dropped or edit.quoted])
    parts.append(news.edition.story_quotes.join(whole.filter(is_edited), on="story", how="semi", maintain_order="left"))
    for (words,), group in whole.filter(~is_edited).group_by("words"):
        documents = news.edition.documents(pl.col("story").is_in(group["story"].implode()) & pl.col("is_new"))
        parts.append(summary_quotes(documents, Length(words=words)))
    return pl.concat(parts).filter(field="text")


def _unlike_headlines(quotes: pl.DataFrame, headlines: dict[int, Passage]) -> pl.DataFrame:
    """Drop a sentence that is its story's headline, as the first of an article with no title is."""
    sentences = quotes.select("story", "text").rows()
    is_headline = [text.split() == headlines[story].text.text.split() for story, text in sentences]
    return quotes.filter(~pl.Series(is_headline, dtype=pl.Boolean))


def _passages(news: News, quotes: pl.DataFrame) -> dict[int, list[Passage]]:
    """Join each run of sentences from one article."""
    languages = news.edition.analyser.languages
    quoted = news.edition.articles.remove("is_replaced").join(quotes, on="row", how="semi")
    articles = news.edition.analysis.with_texts(quoted).select("row", "language", "source", "date", LINK, body="text")
    quotes = beside(quotes, "row", articles)
    quotes = quotes.with_columns(display_language(pl.col("text"), pl.col("language"), languages).alias("language"))
    outlets = outlet_texts(quotes, languages)
    passages: dict[int, list[Passage]] = {}
    for _, run in groupby(quotes.rows(named=True), key=lambda quote: quote["row"]):
        sentences = list(run)
        first = sentences[0]
        text = first["text"] + "".join(_between(*pair) + pair[1]["text"] for pair in pairwise(sentences))
        passage = Passage(Text(text, first["language"]), outlets.get(first["source"]), first["date"], first["link"])
        passages.setdefault(first["story"], []).append(passage)
    return passages


def _between(before: dict, after: dict) -> str:
    skipped = before["body"][before["end"] : after["start"]]
    return GAP if after["start"] < before["end"] or any(map(str.isalnum, skipped)) else " "
