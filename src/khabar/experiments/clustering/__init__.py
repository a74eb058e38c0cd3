"""Embedders and clusterers, compared on the categories that they recover."""
