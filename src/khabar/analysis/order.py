"""Which article stands for its story. The headline and the summary both follow this order, so that they agree."""

import polars as pl

# The last in this order gives its story's headline. An article that format 1 stored has no score, and comes first.
HEADLINE_ORDER = (pl.col("title") != "", "headline_score", "typicality", "key")
