"""Summaries of stories and topics, as a table of the sentences that they quote."""

from collections.abc import Callable
from functools import partial

import polars as pl

from khabar.analysis.documents import Documents
from khabar.analysis.order import HEADLINE_ORDER
from khabar.analysis.updates import disputed_figures, stated_figures
from khabar.parallel import map_chunks
from khabar.summaries.debris import are_debris, have_credits
from khabar.summaries.groups import chosen_quotes, in_batches, take_groups
from khabar.summaries.options import Length
from khabar.summaries.sentences import Sentences
from khabar.summaries.stories import in_order, plan_stories, story_sentences, top_sentences
from khabar.summaries.tuning import TUNING
from khabar.text.normalise import fold

_SPAN = {"row": pl.UInt32, "field": pl.String, "start": pl.Int64, "end": pl.Int64}
QUOTES = {"story": pl.Int64, **_SPAN, "text": pl.String}
DISPUTES = QUOTES | {"dispute": pl.Int64}
TOPIC_STORIES = 3


def story_quotes(documents: Documents) -> pl.DataFrame:
    """Summarise each story in up to three sentences, which agree with its headline and with its latest figures.

    Args:
        documents: Whole stories. The articles have `row`, `key`, `story`, `date`, `source`, `copy_of`, `typicality`
            and `headline_score`.

    Returns:
        A row for each sentence, with the columns of `QUOTES`. Its `row` is from the articles' own column. A story
        with nothing fit to quote has its headline, or no row.
    """
    return _quotes(documents, Length(sentences=TUNING.story_sentences))


def story_disputes(documents: Documents) -> pl.DataFrame:
    """Quote the outlets that give different values for one figure at the same time, where no later report settles it.

    Args:
        documents: Whole stories, as for `story_quotes`.

    Returns:
        A row for each sentence or title, with the columns of `DISPUTES`. Those that disagree share a `dispute`.
    """
    articles = documents.articles.with_columns(
        outlet=fold(documents.articles["source"].fill_null("")).replace("", None)
    )
    is_dated = pl.col("date").is_not_null()
    has_rivals = pl.col("outlet").filter(is_dated).drop_nulls().n_unique().over("story") > 1
    disputes = map_stories(_disputes, documents.with_articles(articles), DISPUTES, is_dated & has_rivals)
    return disputes.with_columns(dispute=pl.struct("story", "dispute").rle_id().cast(pl.Int64))


def topic_quotes(documents: Documents, stories: pl.DataFrame) -> pl.DataFrame:
    """Summarise each topic in the lead of each of its biggest stories.

    Args:
        documents: Articles, as for `story_quotes`.
        stories: Each `story` and its `topic`, biggest first.

    Returns:
        A row for each sentence, with its `topic` beside the columns of `QUOTES`.
    """
    leading = stories.select("story", "topic").drop_nulls().filter(pl.int_range(pl.len()).over("topic") < TOPIC_STORIES)
    return leading.join(_quotes(documents, Length(sentences=1)), on="story", maintain_order="left_right")


def summary_texts(quotes: pl.DataFrame, level: str) -> pl.DataFrame:
    """Join the quotes into a `summary` for each value of the column `level`, such as "story" or "topic".

    The text is that of `Summary.of`, which would take half a second over the stories of a large digest.
    """
    is_first = pl.col(level).ne_missing(pl.col(level).shift())
    is_other_article = pl.col("row").ne_missing(pl.col("row").shift())
    is_touching = pl.col("start").eq_missing(pl.col("end").shift())
    gap = pl.when(is_other_article).then(pl.lit("\n")).when(is_touching).then(pl.lit("")).otherwise(pl.lit(" "))
    piece = pl.when(is_first).then("text").otherwise(gap + pl.col("text"))
    pieces = quotes.sort(level, maintain_order=True).select(pl.col(level).cast(pl.Int64), summary=piece)
    return pieces.group_by(level, maintain_order=True).agg("summary").with_columns(pl.col("summary").list.join(""))


def summary_quotes(documents: Documents, length: Length) -> pl.DataFrame:
    """Summarise stories at any `length`. One with nothing fit to quote has no row."""
    return map_stories(partial(batch_quotes, length=length), documents, QUOTES)


def map_stories(
    function: Callable[[Documents], pl.DataFrame], documents: Documents, schema: dict, is_wanted: pl.Expr | bool = True
) -> pl.DataFrame:
    """Apply a function to batches of whole stories, on all cores or on a cluster.

    Args:
        function: Makes a table from the documents of a batch.
        documents: Whole stories.
        schema: The columns of the function's tables.
        is_wanted: Which articles the function gets.

    Returns:
        The tables end to end, in the order of the stories.
    """
    articles = documents.articles.with_columns(article=pl.row_index()).filter(is_wanted)
    if articles.is_empty():
        return pl.DataFrame(schema=schema)
    articles = articles.select("story", "article", letters=pl.col("text").str.len_chars().cast(pl.Int64))
    batches = [batch["article"] for batch in in_batches(articles.sort("story", "article"), "story")]
    return pl.concat(map_chunks(function, batches, "Summarising", prepare=documents.with_known_languages().take))


def batch_quotes(
    documents: Documents, length: Length, read: Callable[[Documents], Sentences] = top_sentences
) -> pl.DataFrame:
    """Summarise the stories of one batch, from the sentences that `read` leaves fit."""
    groups, figures = plan_stories(documents)
    members = take_groups(documents, groups["members"].to_list())
    if not len(members):
        return pl.DataFrame(schema=QUOTES)
    sentences = story_sentences(figures, read(members), members.tokens)
    quotes = chosen_quotes(sentences, in_order(sentences), length)
    return (
        quotes.with_columns(documents.articles.select("story", "row")[quotes["row"]])
        .select(list(QUOTES))
        .cast(pl.Schema(QUOTES))
    )


def _disputes(documents: Documents) -> pl.DataFrame:
    """Find the disputes of one batch, whose articles each have a `date`, and an `outlet` in one spelling."""
    articles = documents.articles
    figures = stated_figures(documents, articles["story"].to_numpy())
    claims = disputed_figures(figures, articles["outlet"])
    if claims.is_empty():
        return pl.DataFrame(schema=DISPUTES)
    reports = documents.take(claims["article"])
    claims = claims.select("dispute", "in_title", offset="start", article=pl.row_index().cast(pl.Int64))
    titles = _titles(reports.articles.hstack(claims)).filter("in_title")
    sentences = reports.sentences.filter(field="text").join(claims.filter(~pl.col("in_title")), on="article")
    sentences = sentences.filter(pl.col("offset").is_between("start", "end", closed="left"))
    sentences = sentences.hstack(reports.articles.select("story", "row")[sentences["article"]])
    quotes = pl.concat([part.select("article", *DISPUTES).cast(pl.Schema(DISPUTES)) for part in (titles, sentences)])
    quotes = quotes.sort("article").drop("article").filter(pl.len().over("dispute") > 1)
    # The same sentences may disagree on the dead and on the injured, and are shown once.
    places = quotes.sort("row").group_by("dispute").agg("row", "start", "end")
    distinct = places.sort("dispute").unique(["row", "start", "end"], keep="first")
    return quotes.filter(pl.col("dispute").is_in(distinct["dispute"].implode()))


def _quotes(documents: Documents, length: Length) -> pl.DataFrame:
    """Summarise stories, and give its headline to one that has nothing fit to quote."""
    quotes = summary_quotes(documents, length)
    if not len(documents):
        return quotes
    unquoted = documents.articles.join(quotes, on="story", how="anti").sort(HEADLINE_ORDER).unique("story", keep="last")
    titles = _titles(unquoted).select(list(QUOTES)).cast(pl.Schema(QUOTES)).filter(pl.col("text") != "")
    languages = documents.analyser.languages
    titles = titles.filter(~are_debris(titles["text"], languages), ~have_credits(titles["text"], languages))
    return pl.concat([quotes, titles]).sort("story", maintain_order=True)


def _titles(articles: pl.DataFrame) -> pl.DataFrame:
    """Quote each article's whole title."""
    return articles.with_columns(field=pl.lit("title"), start=0, end=pl.col("title").str.len_chars(), text="title")
