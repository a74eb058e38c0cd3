"""Scores for groupings."""
