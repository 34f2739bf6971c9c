"""Single writes and their errors, for files and standard streams alike. Every command loads it, so it stays light."""

import io
import select
from collections.abc import Iterator
from contextlib import contextmanager

from exactbound.errors import InvalidInput


def write_some(stream: io.RawIOBase, content: bytes | memoryview) -> int:
    """One write, which waits for room even if another program has made the descriptor non-blocking."""
    while (written := stream.write(content)) is None:
        select.select([], [stream], [])
    return written


@contextmanager
def failing_as(name: str) -> Iterator[None]:
    """Report the system's errors as a refusal that names this output."""
    try:
        yield
    except OSError as error:
        shown = name if name.isprintable() else repr(name)
        raise InvalidInput(f"cannot write {shown}: {error.strerror or error}") from error


def is_closed_pipe(error: InvalidInput) -> bool:
    """Whether an output failed only because its reader went away."""
    return isinstance(error.__cause__, BrokenPipeError)
