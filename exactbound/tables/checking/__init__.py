"""Judges the bounds that a file already prints. See docs/rules/refereeing.md."""
