"""Which column holds what, and the dates in it."""
