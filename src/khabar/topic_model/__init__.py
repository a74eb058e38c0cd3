"""What a corpus is about."""
