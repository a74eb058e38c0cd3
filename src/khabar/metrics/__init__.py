"""Scores for groupings, keywords, summaries and raters, and tests of the differences between scores."""
