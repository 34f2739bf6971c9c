"""Reads one row for each example, and counts each model's errors.

docs/formats/predictions.md has the columns, and docs/rules/comparing.md the rules.
"""
