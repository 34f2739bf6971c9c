"""The errors that exactbound raises on purpose, and its one warning."""

import sys
import warnings


class InvalidInput(ValueError):
    """An argument is not allowed. The message names it, its value and what is allowed. It is a kind of `ValueError`.

    Examples
    --------
    >>> from exactbound import InvalidInput, binomial_upper
    >>> try:
    ...     binomial_upper(101, 100, "0.05")
    ... except InvalidInput:
    ...     print("more errors than examples")
    more errors than examples
    """


class LimitExceeded(InvalidInput):
    """An argument, or the result it leads to, lies past a documented limit. It is a kind of `InvalidInput`.

    Examples
    --------
    >>> from exactbound import LimitExceeded, binomial_upper
    >>> try:
    ...     binomial_upper(38, 100, "0.05", digits=10**6)
    ... except LimitExceeded:
    ...     print("too many digits")
    too many digits
    """


class DivisionByZero(InvalidInput, ZeroDivisionError):
    """Bad input, which code written for floats catches too."""


class Undecided(ArithmeticError):
    """The answer could not be proved within the limits, usually because two values tie.

    Comparisons, `to_float`, `to_decimal` and `to_mpf` raise it where two numbers agree to about 8,192 bits and no exact
    argument orders them. `float()`, `str()`, `format()` and `round()` take a bound's safe neighbour instead. It is a
    kind of `ArithmeticError`.

    Examples
    --------
    >>> from exactbound import Undecided, binary_kl, gaussian_tail
    >>> q = gaussian_tail(1)
    >>> try:
    ...     binary_kl(q, "0.5") < binary_kl(q.complement(), "0.5")
    ... except Undecided:
    ...     print("too close to tell")
    too close to tell
    """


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
