"""Reads one row for each example, and counts each model's errors. docs/rules/comparing.md has the rules."""
