"""Mutants that are generated from the syntax tree. docs/soundness.md describes them."""
