"""Pages drawn from plain results."""
