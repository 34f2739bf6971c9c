"""Reads the results and samples of EleutherAI's lm-evaluation-harness. docs/lm-eval.md has the rules."""

from collections.abc import Sequence

from exactbound.errors import InvalidInput
from exactbound.files.source import FilePath
from exactbound.tables.model import Entry
from exactbound.tables.reading.lm_eval.documents import find, recognises
from exactbound.tables.reading.request import Request

__all__ = ["read", "recognises"]


def read(paths: Sequence[FilePath], request: Request) -> tuple[list[Entry], list[str], list[str]]:
    raise InvalidInput(f"{find(paths, [])[0].path}: lm-eval's scores cannot be read yet")
