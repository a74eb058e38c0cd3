"""Summarisers, compared with reference summaries by cross-validation."""
