"""The options by which a command takes a user's own bound."""

import os
from typing import Annotated, NamedTuple

import typer

from exactbound.errors import InvalidInput

Call = Annotated[
    str | None,
    typer.Option("--call", metavar="MODULE:NAME", help="A Python function of (k, m, delta), such as bounds.py:upper."),
]
Results = Annotated[
    str | None,
    typer.Option("--results", metavar="FILE", help="A table with k, and lower or upper or both. - is standard input."),
]
Timeout = Annotated[
    str | None, typer.Option("--timeout", metavar="SECONDS", help="When a call counts as hung; by default 2.")
]


class _FileName(NamedTuple):
    """Unlike a Path, it keeps "./-" apart from "-", which is standard input."""

    text: str

    def __fspath__(self) -> str:
        return self.text


def chosen_bound(
    call: str | None, results: str | None, method: str | None, timeout: str | None, usual: str | None = None
) -> str | os.PathLike[str]:
    """MODULE:NAME, a file, or a method's name, which is `usual` if none is given."""
    given = [each for each in (call, None if results is None else _FileName(results), method) if each is not None]
    if len(given) > 1 or not (given or usual):
        raise InvalidInput("give one of --call MODULE:NAME, --results FILE and --method NAME")
    check_call(call, timeout)
    return given[0] if given else str(usual)


def check_call(call: str | None, timeout: str | None) -> None:
    from exactbound.isolation.process import named_function

    if call is not None:
        named_function("--call", call)
    elif timeout is not None:
        raise InvalidInput("--timeout is only for --call")
