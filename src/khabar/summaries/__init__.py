"""Summaries made of whole sentences, each traced to its place in an article."""
