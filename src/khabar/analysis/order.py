"""The order of a story's articles: in time, and as candidates for its headline, which its summary follows too."""

from datetime import timedelta

import polars as pl

_DATE = pl.col("date")
HAS_TIME = _DATE.dt.truncate("1d") != _DATE  # a date without a time is kept as midnight
# The last moment at which a report may have appeared.
LATEST = pl.when(HAS_TIME).then(_DATE).otherwise(_DATE + timedelta(days=1, microseconds=-1))
# The last in this order gives its story's headline. An article that format 1 stored has no score, and comes first.
HEADLINE_ORDER = (pl.col("title") != "", "headline_score", "typicality", "key")
