"""The errors that exactbound raises on purpose, and its one warning."""

import sys
import warnings


class InvalidInput(ValueError):
    """An argument is not allowed. The message names it, its value and what is allowed."""


class LimitExceeded(InvalidInput):
    """An argument, or the result it leads to, lies past a documented limit."""


class Undecided(ArithmeticError):
    """The answer could not be proved within the limits, usually because two values tie."""


class DoubtfulInput(UserWarning):
    """The answer is safe for the input as it was read, which may not be what was meant."""


def warn(message: str) -> None:
    """Warn at the line that called the library, however deep inside it this is."""
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and frame.f_globals.get("__name__", "").partition(".")[0] == "exactbound":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, DoubtfulInput, stacklevel=level)


class WorkerDied(RuntimeError):
    """A chunk was lost with its worker. Every result yielded before is sound."""


class MissingExtra(ImportError):
    """An optional dependency is not installed."""

    def __init__(self, purpose: str, extra: str) -> None:
        super().__init__(purpose, extra)

    def __str__(self) -> str:
        purpose, extra = self.args
        return f"{purpose} needs the '{extra}' extra: run pip install '.[{extra}]' in the exactbound checkout"
