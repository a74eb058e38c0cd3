"""Ways to group vectors."""
