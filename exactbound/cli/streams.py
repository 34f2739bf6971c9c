"""Standard streams that may be full or closed: a lost result is refused, and a lost note is let go."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO

from exactbound.raw_output import failing_as, write_some


@contextmanager
def guarded_streams() -> Iterator[None]:
    """In the block, a failed write to standard output raises InvalidInput. What is not flushed by its end is lost."""
    _reserve_closed_descriptors()
    before = sys.stdin, sys.stdout, sys.stderr
    output = _guarded(sys.stdout, _Results)
    sys.stdin, sys.stdout, sys.stderr = sys.stdin or _closed(), output, _guarded(sys.stderr, _Notes)
    try:
        yield
    finally:
        sys.stdin, sys.stdout, sys.stderr = before
        if (results := _results_under(output)) is not None:
            # Python would try the unwritten rest again, and report it or wait for a reader that has stalled.
            results.close()


def check_standard_output() -> None:
    """Refuse a closed standard output now, and not after a long run."""
    if (results := _results_under(sys.stdout)) is not None:
        results.write(b"")


def _reserve_closed_descriptors() -> None:
    """Otherwise the next file to be opened would become a standard stream."""
    # Each is opened the wrong way round, so that using it still fails.
    for descriptor, direction in enumerate((os.O_WRONLY, os.O_RDONLY, os.O_RDONLY)):
        try:
            os.fstat(descriptor)
        except OSError:
            os.set_inheritable(os.open(os.devnull, direction), True)


class _Closed(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        raise OSError(errno.EBADF, "it is closed")

    def write(self, content: Any) -> int:
        raise OSError(errno.EBADF, "it is closed")


class _Guard(io.RawIOBase):
    def __init__(self, stream: io.RawIOBase) -> None:
        self._stream = stream

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._stream.isatty()

    def fileno(self) -> int:
        return self._stream.fileno()


class _Results(_Guard):
    def write(self, content: Any) -> int:
        # It must not stay an OSError: on a closed pipe, Rich would exit with 1, which here means refuted.
        with failing_as("standard output"):
            return write_some(self._stream, content)


class _Notes(_Guard):
    def write(self, content: Any) -> int:
        with suppress(OSError):
            return write_some(self._stream, content)
        return len(content)


def _closed() -> TextIO:
    return io.TextIOWrapper(io.BufferedReader(_Closed()), "utf-8")


def _guarded(stream: TextIO | None, guard: type[_Guard]) -> TextIO:
    if stream is None:
        return io.TextIOWrapper(io.BufferedWriter(guard(_Closed())), "utf-8", "backslashreplace")
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    with suppress(OSError):
        stream.flush()
    raw: Any = getattr(stream.buffer, "raw", stream.buffer)
    # Buffered even under `python -u`, whose own streams drop the rest of a write that is cut short.
    by_line = guard is _Notes or stream.line_buffering or stream.write_through
    return io.TextIOWrapper(io.BufferedWriter(guard(raw)), stream.encoding, "backslashreplace", line_buffering=by_line)


def _results_under(stream: TextIO) -> _Results | None:
    raw = getattr(getattr(stream, "buffer", None), "raw", None)
    return raw if isinstance(raw, _Results) else None
