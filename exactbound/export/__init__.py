"""Writes a certificate as a file for a proof assistant. See docs/coq.md."""
