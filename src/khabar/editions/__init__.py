"""A digest's results, or a part of them, ready to be drawn."""
