"""What a story's summary may quote, and what it must.

The summary is one report's opening and the sentences that directly follow it, since a sentence from further down or
from another report has lost its context. Only the latest toll is worth such a splice.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from khabar.analysis.documents import Documents
from khabar.analysis.figures import DEATHS, IS_VAGUE, agrees_with
from khabar.analysis.order import HEADLINE_ORDER, LATEST
from khabar.analysis.updates import standing_figures, stated_figures, with_overtaken
from khabar.summaries.selection import Scores
from khabar.summaries.sentences import LEAD, UPDATE, Sentences, highest_figures
from khabar.summaries.tuning import TUNING
from khabar.text.words import Words
from khabar.types import Flags, Floats, Ints

_QUESTION = r"[?؟？]$"
# An agency's caption has the whole date, as in "Monday, Oct. 2, 2017". A report of this week's news has no year.
_CAPTION_DATE = r"day,? \p{Lu}\p{Ll}+\.? \d\d?, \d{4}"
_QUOTATION_START = r'^["“«]'
_LEADS_ON = r"[?؟？:]$"  # what follows is an answer or a quotation
_FROM_LEAD = (pl.col("order") >= pl.when(priority=LEAD).then("order").min().over("article")).fill_null(False)
_RUN = 3  # words: runs of this length show that one sentence was copied from another


def plan_stories(documents: Documents) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Choose the reports that each story's summary draws on, and the figures that it must keep to.

    Args:
        documents: Whole stories, as for `story_quotes`.

    Returns:
        Each `story` with the numbers of its `members`, the headline's first. Then the `value`, `low` and `high`
        of each `measure` of each `story`, and whether it `is_news` that the summary must give. A toll has a row for the
        headline's value, if it gives one, and another for the latest.
    """
    articles = documents.articles.with_columns(language=pl.Series(documents.languages.tolist(), dtype=pl.String))
    articles = articles.with_columns(article=pl.row_index().cast(pl.Int64))
    headlines = articles.sort(*HEADLINE_ORDER, "article").unique("story", keep="last")
    headlines = headlines.select("story", "language", headline="article", since="date")
    figures = with_overtaken(stated_figures(documents, articles["story"].to_numpy()))
    figures = figures.join(headlines, on=["story", "language"], maintain_order="left")
    is_printed = pl.col("in_title") & (pl.col("article") == pl.col("headline"))
    is_untold = pl.col("has_changed") & ~is_printed.any().over("story", "measure")
    # A toll that no title gives is a detail, or is another event's.
    is_headlined = pl.col("in_title").any().over("story", "measure")
    figures = figures.with_columns(is_news=is_headlined & (is_untold | (pl.col("measure") == DEATHS)))
    standing = standing_figures(figures)
    printed = figures.filter(is_printed)
    # A sound headline has the last word. Nothing can agree with both an overtaken one and the latest report.
    sound = printed.filter(~pl.col("is_overtaken")).join(standing, on=["story", "measure"], suffix="_standing")
    updates = standing.join(sound.filter(~agrees_with("_standing")), on=["story", "measure"], how="anti")
    wanted = pl.concat([printed.filter("is_toll"), updates])
    reports = articles.join(headlines, on=["story", "language"])
    members = _members(reports, updates.filter(pl.col("is_news") | pl.col("has_changed"))["article"])
    return members, wanted.select("story", "measure", "value", "low", "high", "is_news")


def top_sentences(documents: Documents) -> Sentences:
    """Make the sentences at the top of each report, which are all that a story's summary reaches."""
    return Sentences.of(documents, is_story=True)


def story_sentences(figures: pl.DataFrame, sentences: Sentences, tokens: Words) -> Sentences:
    """Leave only those sentences of stories fit that a story's summary may quote.

    Args:
        figures: The figures that `plan_stories` gave.
        sentences: The `top_sentences` of the stories' members.
        tokens: All the words of those members.
    """
    stories = sentences.articles["story"].gather(sentences.table["article"])
    # Only a wanted figure brings in a second report, and only another report's count can clash.
    has_wanted = stories.is_in(figures["story"].implode()).to_numpy()
    sentences = replace(sentences, figures=highest_figures(sentences.words, sentences.table, has_wanted))
    stated = sentences.figures.with_columns(stories.gather(sentences.figures["sentence"]))
    compared = stated.join(figures, on=["story", "measure"], suffix="_wanted")
    number = pl.row_index()
    table = sentences.table.with_columns(
        size=sentences.words.lengths,
        is_own=pl.col("article") == pl.min("article").over("group"),
        is_earlier=_are_earlier(sentences.articles).gather(sentences.table["article"]),
        is_stale=number.is_in(compared.filter(~agrees_with("_wanted"))["sentence"].implode()),
        is_background=number.is_in(stated.filter("is_toll", "is_background")["sentence"].implode()),
        looks_back=number.is_in(sentences.ties[sentences.ties[:, 1] < sentences.ties[:, 0], 0]),
        is_needed=number.is_in(sentences.ties[sentences.ties[:, 1] > sentences.ties[:, 0], 1]),
        is_standfirst=_are_standfirsts(sentences, tokens),
        is_foreign=_are_foreign(sentences),
        headline_words=_headline_words(sentences, tokens),
    )
    table = _with_priorities(_with_openings(table), compared)
    ties = np.vstack([sentences.ties, _run_ties(table)])
    return replace(sentences, table=table.with_columns(is_fit=_is_quotable()), ties=ties)


def in_order(sentences: Sentences) -> Scores:
    """Prefer each sentence to those after it."""
    return Scores(-np.arange(len(sentences)))


def _members(reports: pl.DataFrame, updating: pl.Series) -> pl.DataFrame:
    """List each story's headline, the reports with its latest figures, and typical others, later ones first."""
    is_headline = pl.col("article") == pl.col("headline")
    is_update = pl.col("article").is_in(updating.implode())
    is_current = (pl.col("since") <= LATEST).fill_null(False)
    is_copy = pl.col("copy_of").is_not_null()
    reports = reports.sort(~is_headline, ~is_update, is_copy, ~is_current, -pl.col("typicality"), "key", "article")
    reports = reports.filter(pl.int_range(pl.len()).over("story") < TUNING.story_articles)
    reports = reports.sort("story", ~is_headline, LATEST, maintain_order=True, nulls_last=True)
    return reports.group_by("story", maintain_order=True).agg(members="article")


def _are_earlier(articles: pl.DataFrame) -> pl.Series:
    """Flag the reports that are before their headline's, or may be. They tell of a state of things that has passed."""
    is_current = (pl.first("date").over("group") <= LATEST).fill_null(False)
    return articles.select(~is_current & ~pl.col("group").is_first_distinct()).to_series()


def _with_openings(table: pl.DataFrame) -> pl.DataFrame:
    """Find the sentence with which each report tells its news, which an anecdote or a standfirst may come before."""
    is_aside = pl.col("text").str.contains(_QUESTION) | pl.col("text").str.contains(_CAPTION_DATE)
    # A dateline marks where the report begins, so what stands above it is a caption or a teaser.
    is_header = (pl.col("order") < pl.when("has_dateline").then("order").min().over("article")).fill_null(False)
    # A scraper may save a copyright notice or another page under the right title.
    is_unrelated = (pl.max("headline_words").over("article") == 0) & (pl.max("headline_words").over("group") > 1)
    table = table.with_columns(is_unrelated=is_unrelated)
    is_news = pl.col("is_fit") & ~pl.any_horizontal(is_aside, is_header, "is_unrelated", "is_standfirst", "is_foreign")
    table = table.with_columns(is_fit=is_news)
    table = table.with_columns(depth=_count_before(pl.col("is_fit")))
    # The rest of a paragraph leans on its first sentence. A text that has lost its line breaks shows no paragraphs.
    starts_paragraph = pl.col("opens_line") | (pl.col("depth") == 0) | ~pl.col("opens_line").any().over("article")
    table = table.with_columns(paragraph=starts_paragraph.cum_sum())
    opens_paragraph = pl.col("paragraph").is_first_distinct()
    can_open = pl.col("is_fit") & opens_paragraph & ~pl.col("looks_back") & (pl.col("depth") < TUNING.opening_depth)
    # A very long sentence has many words of the headline only because it has many words.
    gist = (1 + pl.col("headline_words")) * (TUNING.long_words / pl.col("size")).clip(upper_bound=1)
    depth = pl.when("lacks_context").then(TUNING.opening_depth).otherwise("depth")  # "He said" is the last resort
    table = table.with_columns(merit=pl.when(can_open).then(gist.max().over("paragraph") * TUNING.opening_decay**depth))
    is_best = pl.col("merit") == pl.max("merit").over("article")
    return table.with_columns(pl.when(is_best, ~pl.col("is_stale")).then("merit"))


def _with_priorities(table: pl.DataFrame, compared: pl.DataFrame) -> pl.DataFrame:
    """Choose each story's lead, and a sentence with the latest figure if the lead lacks it."""
    table = table.with_columns(sentence=pl.row_index().cast(pl.Int64))
    claim = pl.col("merit") * pl.when("is_own").then(TUNING.own_lead_weight).otherwise(1)
    # A report that begins by pointing back, or with a bare quotation, may have lost its opening to a paywall.
    is_quotation = pl.col("is_fit") & (pl.col("depth") == 0) & pl.col("text").str.contains(_QUOTATION_START)
    is_cut = (pl.col("lacks_context") | is_quotation).any().over("article")
    # What points back may also be a caption, with a sentence below it that plainly tells the headline's news.
    tells_headline = ~pl.col("lacks_context") & ~is_quotation & (pl.col("headline_words") >= TUNING.telling_words)
    table = table.with_columns(is_whole=~is_cut | (pl.col("is_own") & tells_headline))
    is_teaser = (pl.col("size") * pl.col("is_own")).sum().over("group") < TUNING.teaser_words
    leads = table.with_columns(is_timely=~pl.col("is_earlier") | is_teaser).drop_nulls("merit")
    leads = leads.sort(pl.col("field") == "text", "is_whole", "is_timely", claim, -pl.col("sentence"))
    is_lead = pl.col("sentence").is_in(leads.unique("group", keep="last")["sentence"].implode())
    is_vague = IS_VAGUE & (pl.col("high") != pl.col("high_wanted"))
    figures = compared.filter("is_news", ~is_vague).select("sentence", "measure")
    figures = figures.join(table.filter("is_fit", ~pl.col("is_stale")), on="sentence")
    lacking = figures.filter(~is_lead.any().over("group", "measure"), ~pl.col("is_background"))
    updates = lacking.sort(pl.col("measure") != DEATHS, pl.col("field") != "text", "looks_back", "sentence")
    is_update = pl.col("sentence").is_in(updates.unique("group", keep="first")["sentence"].implode())
    return table.with_columns(priority=pl.when(is_lead).then(LEAD).when(is_update).then(UPDATE).otherwise(0))


def _run_ties(table: pl.DataFrame) -> Ints:
    """Tie each sentence after a lead to the one before it. Only debris is passed over."""
    is_prose = pl.col("is_fit") | pl.col("text").str.contains(_LEADS_ON)
    run = table.filter(_FROM_LEAD & is_prose).select("sentence", "priority", needed=pl.col("sentence").shift())
    return run.filter(priority=0).select("sentence", "needed").to_numpy().astype(int)


def _is_quotable() -> pl.Expr:
    has_no_lead = pl.col("is_own") & ~(pl.col("priority") == LEAD).any().over("group")
    is_spare = pl.col("is_background") | (pl.col("size") > TUNING.long_words)
    place_in_run = _count_before(_FROM_LEAD & pl.col("is_fit")) + 1
    is_in_reach = (place_in_run <= TUNING.story_sentences) | pl.col("is_needed")  # as the rest of a quotation is
    is_wanted = (pl.col("priority") > 0) | has_no_lead | (_FROM_LEAD & is_in_reach & ~is_spare)
    return pl.col("is_fit") & ~pl.col("is_stale") & is_wanted


def _count_before(flags: pl.Expr) -> pl.Expr:
    """Count the flagged sentences before each in its article. A window for each article would be far slower."""
    before = flags.cum_sum() - flags
    return before - before.gather(pl.row_index() - pl.col("order"))


def _are_standfirsts(sentences: Sentences, tokens: Words) -> Flags:
    """Flag the first sentences that an editor copied from further down, where they have their context."""
    firsts = sentences.table.with_row_index("sentence").filter(order=0)
    openings = sentences.words.take(firsts["sentence"].to_numpy())
    hashes = openings.run_hashes(_RUN)
    runs = pl.Series(hashes + firsts["article"].to_numpy().astype(np.uint64)[openings.rows])
    first_ends = np.zeros(len(tokens), int)
    first_ends[firsts["article"]] = firsts["end"]
    rows = tokens.rows
    is_below = (tokens.fields & 1 == 1) & (tokens.starts >= first_ends[rows])
    runs_below = pl.Series(tokens.run_hashes(_RUN) + rows.astype(np.uint64)).filter(is_below)
    copied = runs_below.filter(runs_below.is_in(runs.implode()))
    is_copied = (hashes > 0) & runs.is_in(copied.implode()).to_numpy()
    counts = np.bincount(firsts["sentence"].to_numpy()[openings.rows], is_copied, len(sentences))
    return counts > TUNING.standfirst_share * (sentences.words.lengths - _RUN + 1).clip(1)


def _are_foreign(sentences: Sentences) -> Flags:
    """Flag the sentences in Latin letters among those in another script: bylines, tweets and a player's buttons."""
    words = sentences.words
    latin = sentences.sum_over_words(words.terms.str.contains(r"\p{Latin}").to_numpy()[words.term_ids])
    is_other_script = 2 * sentences.sum_over_group(latin) < sentences.sum_over_group(words.lengths)
    return is_other_script & (latin > TUNING.foreign_share * words.lengths)


def _headline_words(sentences: Sentences, tokens: Words) -> Floats:
    """Count, in each sentence, the different content words that its story's headline has too."""
    groups = sentences.articles["group"].to_numpy()
    is_headline = np.diff(groups, prepend=-1) > 0
    in_headline = (tokens.fields % 2 == 0) & is_headline[tokens.rows]
    headlines = pl.DataFrame({"group": groups[tokens.rows[in_headline]], "term": tokens.term_ids[in_headline]})
    rows = sentences.words.rows
    places = np.flatnonzero(sentences.in_title & sentences.is_content)
    uses = {"sentence": rows[places], "group": sentences.groups[rows[places]], "term": sentences.words.term_ids[places]}
    shared = pl.DataFrame(uses).join(headlines, on=["group", "term"], how="semi").unique()
    return np.bincount(shared["sentence"], minlength=len(sentences)).astype(float)
