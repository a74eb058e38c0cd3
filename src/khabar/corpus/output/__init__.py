"""Tables written safely, in each format."""
