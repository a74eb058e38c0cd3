"""Fit models on a user's own annotated text."""
