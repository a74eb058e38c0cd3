"""Methods compared on one corpus: grids, the papers as presets, statistics and a report."""
