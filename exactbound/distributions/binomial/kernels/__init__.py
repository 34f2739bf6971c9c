"""Binomial terms, tails and their roots, on spans. docs/numerics.md proves each error bound."""
