"""The embedders of the five papers."""
