"""The entry point: runs a command, and turns every way that it can end into an exit status."""

import re
import sys
import time
import traceback
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import FrameType
from typing import Any

from exactbound.cli.output import tell
from exactbound.cli.status import SIGNALLED, Status
from exactbound.cli.streams import guarded_streams
from exactbound.errors import DoubtfulInput, InvalidInput, MissingExtra, Undecided, WorkerDied
from exactbound.interrupts import handling_stops
from exactbound.raw_output import is_closed_pipe

# `timeout` and a closing terminal signal twice, and the second must not cut the cleaning up short.
_REPEAT_SECONDS = 2.0


class _Stopped(KeyboardInterrupt):
    """If a plain KeyboardInterrupt has passed through `exec`, as in a dataclass, `python -m` ends by SIGINT."""


class _Stop:
    """Makes every stop signal act as Ctrl-C, and remembers the first."""

    def __init__(self) -> None:
        self.signal: int | None = None
        self._deaf_until = time.monotonic()

    def __call__(self, number: int, frame: FrameType | None) -> None:
        if time.monotonic() >= self._deaf_until:
            self._deaf_until = time.monotonic() + _REPEAT_SECONDS
            self.signal = self.signal or number
            raise _Stopped


def main(arguments: Sequence[str] | None = None) -> int:
    stop = _Stop()
    with guarded_streams():
        try:
            with handling_stops(stop):
                status = _status_of(list(sys.argv[1:] if arguments is None else arguments))
        except KeyboardInterrupt:
            status = _fail("interrupted", Status.INTERRUPTED)
    return status if stop.signal is None else SIGNALLED + stop.signal


def _status_of(arguments: list[str]) -> int:
    try:
        with _doubts_told():
            status = _run(arguments)
        sys.stdout.flush()
    except InvalidInput as error:
        if not is_closed_pipe(error):
            return _fail(str(error), Status.BAD_INPUT)
        for note in getattr(error, "__notes__", ()):
            tell(note)
        return Status.CLOSED_PIPE
    except MissingExtra as error:
        return _fail(str(error), Status.BAD_INPUT)
    except Undecided as error:
        return _fail(f"undecided: {error}", Status.UNDECIDED)
    except WorkerDied as error:
        return _fail(str(error), Status.INTERNAL_ERROR)
    except Exception:
        traceback.print_exc()
        return _fail("internal error; please report it, with the lines above", Status.INTERNAL_ERROR)
    return status


def _run(arguments: list[str]) -> int:
    # Imported here, so that a broken installation or an early Ctrl-C gets its proper status too.
    import typer

    from exactbound.cli.app import build

    # Typer's own runner exits with 1 on several faults, which here would read as a refutation.
    command = typer.main.get_command(build())
    try:
        with command.make_context("exactbound", arguments or ["--help"]) as context:
            command.invoke(context)
    except typer.Exit as stop:
        return int(stop.exit_code)
    except typer.TyperException as error:
        path = getattr(getattr(error, "ctx", None), "command_path", "exactbound")
        message = error.format_message().rstrip(".")
        if re.match(r"No such option:? '?-[\d.]", message):
            message = "no argument of this command may be negative"
        raise InvalidInput(f"{message} (see '{path} --help')") from None
    return Status.DONE if arguments else Status.BAD_INPUT


@contextmanager
def _doubts_told() -> Iterator[None]:
    """Show each doubt about the input once and in one line, whatever Python's warning filters say."""
    show_other, told = warnings.showwarning, set[str]()

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if not issubclass(category, DoubtfulInput):
            show_other(message, category, *place, **more)
        elif str(message) not in told:
            told.add(str(message))
            tell(f"warning: {message}")

    with warnings.catch_warnings(action="always", category=DoubtfulInput):
        warnings.showwarning = show
        yield


def _fail(message: str, status: Status) -> int:
    tell(message)
    return status
