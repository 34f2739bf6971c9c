"""Runs Coq on the development and on exported tables. See docs/coq.md."""
