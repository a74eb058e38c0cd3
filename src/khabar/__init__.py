"""Topics and a readable report from a pile of news, in any language."""
