"""A research corpus from raw news: rows dropped by step, text cleaned, subsets drawn."""
