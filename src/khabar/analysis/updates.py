"""How a story's figures change from report to report: which stand, which are overtaken, and which are disputed."""

from datetime import timedelta

import numpy as np
import polars as pl

from khabar.analysis.documents import Documents
from khabar.analysis.figure_words import has_toll_words
from khabar.analysis.figures import DEATHS, IS_ROUGH, IS_VAGUE, agrees_with, find_figures
from khabar.analysis.order import HAS_TIME, LATEST
from khabar.analysis.tuning import TUNING
from khabar.text.words import Words
from khabar.types import Flags, Ints

_FULL_STOP = r"[!?۔؟।。\n]|\.\W"
_LONGEST_INITIAL = 2  # letters: a full stop after so few, as in "U.S." or "Dr.", ends no sentence
_FIGURE = ("story", "language", "measure")
_REPORT = ("article", "measure")


def stated_figures(documents: Documents, stories: Ints) -> pl.DataFrame:
    """List the figures that reports give for their own event, in their titles and leads. Lone reports are left out.

    Args:
        documents: Articles with a `date`.
        stories: The story of each article.

    Returns:
        The columns of `FIGURES`, with the `article`'s number, `story`, `language`, `date` and `latest` moment, and
        whether the figure is `in_title`. A report's figures for one toll all agree. In a language with no word lists,
        any count `may_be_toll`.
    """
    rows = pl.Series(stories).is_duplicated().arg_true().to_numpy()
    leads = documents.leads(TUNING.lead_words).take(rows)
    sentences, fields = _as_sentences(leads)
    languages = np.unique(leads.languages).tolist()
    # Any word may count two things. It is followed only in titles and first sentences, and only if there are dates.
    is_at_top = np.diff(fields, prepend=-1) > 0
    with_counts = is_at_top & leads.articles["date"].is_not_null().to_numpy()[fields // 2]
    figures = find_figures(sentences, languages, with_counts).filter(~pl.col("is_background"))
    figures = figures.with_columns(is_at_top=is_at_top[figures["sentence"].to_numpy()])
    fields = fields[figures["sentence"].to_numpy()]
    reports = leads.articles.select(
        "date",
        latest=LATEST,
        article=pl.Series(rows, dtype=pl.Int64),
        story=pl.Series(stories[rows], dtype=pl.Int64),
        language=pl.Series(leads.languages.tolist(), dtype=pl.String),
    )
    figures = _own_figures(figures.hstack(reports[fields // 2]).with_columns(in_title=fields % 2 == 0))
    is_listed = pl.col("language").is_in(list(filter(has_toll_words, languages)))
    figures = figures.with_columns(may_be_toll=pl.col("is_toll") | ~is_listed)
    # A title drops the "about" that its lead has.
    same_value = (*_REPORT, "value")
    return figures.with_columns(pl.min("low").over(same_value), pl.max("high").over(same_value))


def with_overtaken(figures: pl.DataFrame) -> pl.DataFrame:
    """Mark each of `stated_figures` that `is_overtaken`, and each whose measure `has_changed` in its story.

    Counts seldom fall, and a late report may repeat an old one. So a figure is overtaken by a higher one that is not
    surely earlier, and by a lower one only if that is a later correction.
    """
    correction = pl.col("date").filter(pl.col("has_fallen") & pl.col("is_toll")).max().over(_FIGURE)
    figures = figures.with_columns(is_void=(pl.col("latest") < correction).fill_null(False))
    # Two rough figures may overlap, and yet "about 1,000" is more than "about 900".
    rough = figures.with_row_index().filter(IS_ROUGH, "is_toll").with_columns(low="value", high="value")
    is_outgrown = pl.row_index().is_in(_with_passed(rough).filter("is_overtaken")["index"].implode())
    figures = figures.with_columns(pl.col("is_void") | is_outgrown)
    # The injured grow fewer as the dead grow more, so a report with an old death toll is old in all its tolls.
    is_death = pl.col("measure") == DEATHS
    old_reports = _with_passed(figures.filter(is_death)).filter(pl.col("is_overtaken").all().over("article"))["article"]
    is_in_old_report = pl.col("is_toll") & ~is_death & pl.col("article").is_in(old_reports.implode())
    figures = _with_passed(figures.with_columns(pl.col("is_void") | is_in_old_report)).drop("is_void")
    return figures.with_columns(has_changed=pl.col("is_overtaken").any().over(_FIGURE))


def standing_figures(figures: pl.DataFrame) -> pl.DataFrame:
    """Keep, of figures that are marked `with_overtaken`, the highest and latest for each toll of each story.

    In a language with no word lists, a count is taken for a toll if it has overtaken a title's.
    """
    is_headlined = (pl.col("is_overtaken") & pl.col("in_title")).any().over(_FIGURE)
    standing = figures.filter(pl.col("is_toll") | (pl.col("may_be_toll") & is_headlined), ~pl.col("is_overtaken"))
    return standing.sort("low", "latest", "article").unique(_FIGURE, keep="last", maintain_order=True)


def disputed_figures(figures: pl.DataFrame, outlets: pl.Series) -> pl.DataFrame:
    """Find the figures on which the last reports of different outlets disagree.

    Args:
        figures: What `stated_figures` gave.
        outlets: The outlet of each article, in one spelling, or null.

    Returns:
        One of `figures` for each outlet in a `dispute`, which is numbered from 0.
    """
    figures = figures.with_columns(outlet=outlets.gather(figures["article"])).drop_nulls("date")
    # Any word may count two things, so it is trusted only where a title has it and the report gives it one number.
    is_plain = pl.col("in_title").any().over(_REPORT) & (pl.col("value").n_unique().over(_REPORT) == 1)
    figures = figures.filter(pl.col("is_toll") | is_plain)
    last_hour = pl.max("date").over(_FIGURE) - timedelta(hours=TUNING.dispute_hours)
    may_be_last = pl.col("latest") > pl.max("date").over(_FIGURE)
    is_recent = pl.when(HAS_TIME).then(pl.col("date") >= last_hour).otherwise(may_be_last)
    recent = figures.filter(is_recent).drop_nulls("outlet")
    # The lead's sentence says more than the title. A toll of soldiers does not contradict one of people.
    claims = recent.sort("latest", "value", ~pl.col("in_title"), -pl.col("start"), "article")
    claims = claims.with_columns(pl.col("has_risen", "has_fallen").any().over(_REPORT))
    claims = claims.unique([*_FIGURE, "outlet"], keep="last", maintain_order=True)
    subject = (*_FIGURE, "victims")
    is_update = pl.col("has_fallen").any() | (pl.col("has_risen").sort_by("value").last() & ~pl.col("has_risen").all())
    is_one_count = pl.first("is_toll") | (pl.max("value") <= TUNING.dispute_ratio * pl.min("value"))
    is_disputed = (pl.max("low") > pl.min("high")) & is_one_count & ~is_update
    disputed = claims.filter(is_disputed.over(subject)).sort(*subject, "value", "outlet")
    return disputed.with_columns(dispute=pl.struct(subject).rle_id().cast(pl.Int64))


def _with_passed(figures: pl.DataFrame) -> pl.DataFrame:
    """Mark a figure `is_overtaken` if it `is_void`, or if a report that is not surely earlier has a higher one."""
    # A report that gives a word several numbers passes only what lies below them all.
    low = pl.when(pl.first("is_toll")).then(pl.max("low")).otherwise(pl.min("low"))
    reports = figures.filter(~pl.col("is_void")).group_by(*_FIGURE, "article").agg(pl.first("latest"), low=low)
    highest_since = pl.col("low").cum_max().over(_FIGURE)
    dated = reports.drop_nulls("latest").sort("latest", descending=True).with_columns(later=highest_since)
    dated = dated.group_by(*_FIGURE, date="latest").agg(pl.max("later")).sort("date")
    highest_undated = pl.col("low").filter(pl.col("latest").is_null()).max()
    overall = reports.group_by(_FIGURE).agg(any_time=pl.max("low"), undated=highest_undated)
    rivals = figures.sort("date").join_asof(dated, on="date", by=_FIGURE, strategy="forward", check_sortedness=False)
    rivals = rivals.join(overall, on=_FIGURE, how="left", maintain_order="left")
    # An undated report may be the latest, and any report may be later than an undated one.
    rival = pl.when(pl.col("date").is_null()).then("any_time").otherwise(pl.max_horizontal("later", "undated"))
    ceiling = pl.when(IS_VAGUE).then(TUNING.vague_span * pl.col("value") - 1).otherwise("high")
    is_passed = (rival > ceiling).any().over(*_FIGURE, "value")  # an old figure is no newer in a late report
    return rivals.select(*figures.columns, is_overtaken=pl.col("is_void") | is_passed)


def _own_figures(figures: pl.DataFrame) -> pl.DataFrame:
    """Drop the figures that are only a part of their report's toll, or that seem to count something else."""
    # A report's toll is the highest in its title, or else in the first sentence that has one.
    bounds = pl.last("value", "low", "high").name.suffix("_own")
    own = figures.sort(-pl.col("sentence"), "value").group_by(_REPORT).agg(bounds)
    is_own = agrees_with("_own") | ~pl.col("is_toll")
    figures = figures.join(own, on=_REPORT, maintain_order="left").filter(is_own).drop("^.*_own$")
    most_in_titles = pl.col("high").filter("in_title").max().over(_FIGURE)
    most_at_top = pl.col("high").filter("is_at_top").max().over(_FIGURE)
    is_leap = (pl.col("low") > TUNING.leap * most_in_titles) | (pl.col("low") > TUNING.leap_below * most_at_top)
    return figures.filter(~is_leap.fill_null(False) | pl.col("has_risen")).drop("is_at_top")


def _as_sentences(leads: Documents) -> tuple[Words, Ints]:
    """Make an article of each title and of each sentence, and give the field that each came from."""
    words = leads.words
    firsts = np.flatnonzero((words.depths == 0) | _follow_full_stops(leads))
    edges = np.append(firsts, len(words.fields))
    return words.pick(np.arange(len(words.fields)), np.repeat(edges, 2)[:-1]), words.fields[firsts]


def _follow_full_stops(leads: Documents) -> Flags:
    """Flag the words of the bodies that come after a full stop, which is far quicker than finding whole sentences."""
    words = leads.words
    places = np.flatnonzero(words.after_break & (words.depths > 0) & (words.fields % 2 == 1))
    gap_starts = words.starts[places - 1] + words.sizes[places - 1]
    texts = leads.articles["text"].gather(words.rows[places])
    gaps = texts.str.slice(pl.Series(gap_starts), pl.Series((words.starts[places] - gap_starts).clip(0)))
    is_initial = gaps.str.starts_with(".").to_numpy() & (words.sizes[places - 1] <= _LONGEST_INITIAL)
    flags = np.zeros(len(words.fields), bool)
    flags[places] = gaps.str.contains(_FULL_STOP).to_numpy() & ~is_initial
    return flags
