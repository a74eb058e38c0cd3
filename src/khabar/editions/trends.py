"""Each topic's and story's share of the news over time: what is rising, and what is new."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

PERIODS = (
    ("day", "1d", 92),
    ("week", "1w", 640),
    ("month", "1mo", 4400),
    ("year", "1y", np.inf),
)  # longest span, in days
STRAY_GAP_DAYS, STRAY_SHARE = 30, 0.02
RECENT_SHARE = 0.2  # of the periods
RISING_SIGMAS, RISING_RATIO, FEWEST = 2, 1.25, 3


@dataclass(frozen=True)
class Trends:
    period: str | None  # day, week, month or year; None without dates
    axis: pl.DataFrame  # every `period` from first to last, with its `total` of articles, null where there is no data
    dated: pl.DataFrame  # topic, story and period of each article on the axis
    strays: pl.DataFrame  # the dated articles too far from the rest to be on it

    @classmethod
    def of(cls, articles: pl.DataFrame) -> "Trends":
        dated = (
            articles.select("topic", "story", period=pl.col("date").dt.date())
            .drop_nulls(["story", "period"])
            .sort("period")
        )
        if dated.is_empty():
            return cls(None, pl.DataFrame(schema={"period": pl.Date, "total": pl.UInt32}), dated, dated)
        days = dated["period"].cast(pl.Int32).to_numpy()
        first, last = _without_strays(days)
        name, step, _ = next(period for period in PERIODS if days[last - 1] - days[first] <= period[2])
        kept = dated[first:last].with_columns(pl.col("period").dt.truncate(step))
        axis = pl.select(period=pl.date_range(kept["period"][0], kept["period"][-1], step))
        axis = axis.join(kept.group_by("period").len("total"), on="period", how="left", maintain_order="left")
        return cls(name, axis, kept, pl.concat([dated[:first], dated[last:]]))

    def shares(self, level: str) -> pl.DataFrame:
        """For each topic or story, its articles and share in each period from its first to its last (topics: in all).

        A period with no articles at all is a gap: null, not zero.
        """
        counts = self.dated.drop_nulls(level).group_by(level, "period").len("articles")
        axis = self.axis.with_row_index("step")
        spans = counts.join(axis, on="period").group_by(level).agg(first=pl.min("step"), last=pl.max("step") + 1)
        steps = pl.int_ranges(pl.col("first") * 0, len(axis)) if level == "topic" else pl.int_ranges("first", "last")
        grid = spans.select(level, step=steps.cast(pl.List(pl.UInt32))).explode("step").join(axis, on="step")
        articles = pl.when(pl.col("total").is_not_null()).then(pl.col("articles").fill_null(0))
        table = grid.join(counts, on=[level, "period"], how="left").sort(level, "period")
        return table.select(level, "period", articles, share=articles / pl.col("total"))

    @property
    def recent(self) -> date | None:
        """Where the last fifth of the periods begins; None with fewer than two."""
        periods = self.axis.drop_nulls()["period"]
        return periods[-max(1, round(RECENT_SHARE * len(periods)))] if len(periods) > 1 else None

    def growth(self, level: str) -> pl.DataFrame:
        """Each one's share of the articles `before` the recent periods, and `now`."""
        now = pl.col("period") >= pl.lit(self.recent, pl.Date)
        counts = self.dated.group_by(level).agg(before=(~now).sum(), now=now.sum())
        sides = pl.col("before", "now")
        return counts.with_columns((sides / sides.sum().clip(1)).round(4)).drop_nulls(level)

    def verdicts(self, level: str) -> pl.DataFrame:
        """`trend` is new (absent before the last fifth of the periods), rising (by more than chance), or null."""
        if self.recent is None:
            return pl.DataFrame(schema={level: pl.Int64, "trend": pl.String})
        is_recent = pl.col("period") >= self.recent
        expected = self.dated.select(is_recent.mean()).item()
        now, total = is_recent.sum(), pl.len()
        sigmas = (now - total * expected) / (total * expected * (1 - expected)).sqrt()
        is_rising = (now >= FEWEST) & (now >= RISING_RATIO * total * expected) & (sigmas >= RISING_SIGMAS)
        trend = pl.when(now == total).then(pl.lit("new")).when(is_rising).then(pl.lit("rising"))
        return self.dated.drop_nulls(level).group_by(level).agg(trend=trend)


def _without_strays(days: np.ndarray) -> tuple[int, int]:
    """The slice of sorted days that leaves out a few at either end, past a gap longer than all the rest."""
    most = max(1, int(STRAY_SHARE * len(days))) if len(days) > 4 else 0
    span = days[len(days) - 1 - most] - days[most]
    starts = np.flatnonzero(np.diff(days) > max(STRAY_GAP_DAYS, span / 2)) + 1
    return int(starts[starts <= most].max(initial=0)), int(starts[starts >= len(days) - most].min(initial=len(days)))
