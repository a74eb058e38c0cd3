"""What the dates of a story's reports prove: when it ran, and which outlet had it first."""

from datetime import date, timedelta

import polars as pl

from khabar.analysis.order import HAS_TIME, LATEST

# The reports of one event are days apart, and a slip in the month or the year moves a date by four weeks or more.
STRAY_GAP = timedelta(weeks=3)
SPARSE_RATIO = 3  # a stretch of the corpus's dates is sparse beside one with this many times its articles

_DATE = pl.col("date")
# What software writes for a missing date: the zero of Unix time in any zone, or that of a spreadsheet.
_IS_PLACEHOLDER = _DATE.dt.date().is_between(date(1969, 12, 31), date(1970, 1, 1)) | (_DATE.dt.year() <= 1900)
_STARTS_A_STRETCH = (_DATE.diff() > STRAY_GAP).fill_null(False)


def with_possible_dates(articles: pl.DataFrame) -> pl.DataFrame:
    """Empty each `date` that is a placeholder or far in the future, unless most are, as in another calendar."""
    stated = pl.when(~_IS_PLACEHOLDER).then(_DATE)
    is_in_future = stated.dt.date() > date.today() + STRAY_GAP
    return articles.with_columns(pl.when(~is_in_future | (is_in_future.mean() > 0.5)).then(stated))


def without_stray_dates(articles: pl.DataFrame, wanted: pl.Expr | bool = True) -> pl.DataFrame:
    """Empty `date` where it is stray, and keep what the input said in `stated_date`.

    A story's dates fall into stretches, with long gaps between them. The stretch with the most reports is the story's
    own. Between equals, a stretch loses if the corpus has little else from that time. An impossible date is
    stray even in a story of one report.

    Only the articles of the `wanted` stories are judged, and returned.
    """
    dated = articles.select("story", "date").with_row_index("place").drop_nulls()
    dated = with_possible_dates(dated).drop_nulls().sort("date")
    dated = dated.with_columns(corpus_stretch=_STARTS_A_STRETCH.cum_sum())
    dated = dated.with_columns(company=pl.len().over("corpus_stretch")).filter(wanted)
    dated = dated.sort("story", maintain_order=True).with_columns(story_stretch=_STARTS_A_STRETCH.cum_sum())
    dated = dated.with_columns(reports=pl.len().over("story", "story_stretch"))
    fullest = dated.filter(pl.col("reports") == pl.max("reports").over("story"))
    trusted = fullest.filter(SPARSE_RATIO * pl.col("company") > pl.max("company").over("story"))["place"]
    is_trusted = pl.row_index().is_in(trusted.implode())
    return articles.with_columns(date=pl.when(is_trusted).then(_DATE), stated_date=_DATE).filter(wanted)


def with_timing(articles: pl.DataFrame, wanted: pl.Expr | bool = True) -> pl.DataFrame:
    """Set stray dates aside, and mark with `is_first` the reports that prove their outlet first with a story.

    Articles that have been marked stay as they are, so that a part of a digest says what the whole says. Of
    others, only those of the `wanted` stories are marked, and returned.
    """
    if "is_first" in articles.columns:
        return articles
    # A report with a stray date came after the others if it is a copy, or if its date says so.
    stated = pl.col("stated_date")
    is_latecomer = stated.is_not_null() & (pl.col("copy_of").is_not_null() | (stated > _DATE.max().over("story")))
    # A report may be first if no other is surely earlier, as none is than an undated one.
    may_be_first = (LATEST.min().over("story") >= _DATE).fill_null(~is_latecomer)
    timed = without_stray_dates(articles, wanted)
    timed = timed.with_columns(is_first=may_be_first, is_timed=HAS_TIME.fill_null(False))

    rivals = pl.col("source").filter("is_first")
    is_outright = rivals.n_unique() == 1
    is_dead_heat = pl.col("is_timed").filter("is_first").all()
    is_one_stretch = _DATE.drop_nulls().sort().diff().fill_null(timedelta()).max() <= STRAY_GAP
    verdicts = timed.group_by("story").agg(
        is_proved=(is_outright | is_dead_heat) & ~rivals.has_nulls() & is_one_stretch
    )
    proved = verdicts.filter("is_proved")["story"]
    is_first = pl.col("is_first") & pl.col("story").is_in(proved.implode())
    return timed.with_columns(is_first.fill_null(False)).drop("is_timed")
