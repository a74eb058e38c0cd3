"""Normalisation, words, sentences and languages, in every script."""
