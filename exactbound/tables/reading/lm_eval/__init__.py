"""Reads the results and samples of EleutherAI's lm-evaluation-harness. docs/formats/lm-eval.md has the rules."""

from exactbound.tables.reading.lm_eval.documents import recognises
from exactbound.tables.reading.lm_eval.entries import read

__all__ = ["read", "recognises"]
