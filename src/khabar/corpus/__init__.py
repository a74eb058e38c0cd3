"""Articles in, tables out: the one reader behind every command, and the writers."""
