"""Writes files whole or not at all."""

import io
import os
import stat
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

from exactbound.errors import InvalidInput
from exactbound.files.source import FilePath
from exactbound.files.targets import Target, locate
from exactbound.interrupts import stops_held
from exactbound.raw_output import failing_as, is_closed_pipe, write_some

_BLOCK_BYTES = 1 << 20


def check_writable(path: FilePath) -> None:
    """Refuse now what would otherwise be refused after a long run."""
    target = locate(path)
    # Only trying tells: permissions do not show every folder that takes no new file, or a device that is absent.
    with failing_as(target.name):
        if not target.is_stream:
            with _spare_name(target) as draft:
                open(draft, "xb").close()
        elif not stat.S_ISFIFO(target.mode or 0):
            # A named pipe is not tried, since its reader would take the closing for the end.
            _open_stream(target).close()


def write_whole(path: FilePath, content: str | bytes) -> None:
    """Replace a file by `content`, text as UTF-8, or leave it as it was."""
    with open_whole(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def open_whole(path: FilePath) -> Iterator[BinaryIO]:
    """Open a binary file that takes the place of `path` only if the block ends without an exception."""
    target = locate(path)
    with failing_as(target.name):
        if target.is_stream:
            # A stream cannot take anything back, so it gets the content once that is complete.
            with _open_stream(target) as stream, tempfile.TemporaryFile() as spool:
                yield spool
                spool.seek(0)
                while block := spool.read(_BLOCK_BYTES):
                    _send(stream, block)
        else:
            with _spare_name(target) as draft:
                with _open_draft(draft, target) as file:
                    yield file
                os.replace(draft, target.path)


@contextmanager
def writing_together(contents: Mapping[FilePath, bytes]) -> Iterator[None]:
    """Write several outputs. No file is replaced until all are written and the block, which may print, has ended."""
    outputs = [(locate(path), content) for path, content in contents.items()]
    with ExitStack() as stack:
        drafts = []
        for target, content in outputs:
            if not target.is_stream:
                draft = stack.enter_context(_spare_name(target))
                with failing_as(target.name), _open_draft(draft, target) as file:
                    file.write(content)
                drafts.append((draft, target))
        try:
            for target, content in outputs:
                if target.is_stream:
                    with failing_as(target.name), _open_stream(target) as stream:
                        _send(stream, content)
            yield
        except InvalidInput as error:
            if is_closed_pipe(error):
                _keep_if_new(drafts, error)
            raise
        _rename_all(drafts)


def _keep_if_new(drafts: Sequence[tuple[str, Target]], closed_pipe: InvalidInput) -> None:
    """A reader may leave on purpose, as `head` does. The files are still wanted, but not at the cost of old ones."""
    if all(target.mode is None for _, target in drafts):
        _rename_all(drafts)
    else:
        names = ", ".join(target.name for _, target in drafts)
        closed_pipe.add_note(f"the reader of the output went away, so nothing was written to {names}")


def _rename_all(drafts: Sequence[tuple[str, Target]]) -> None:
    """Put each draft in its place. If one rename fails, undo those before it."""
    with stops_held(), ExitStack() as backups, ExitStack() as undo:
        for draft, target in drafts:
            backup = backups.enter_context(_spare_name(target))
            # Fails for a new file, and on a file system without hard links.
            with suppress(OSError):
                os.link(target.path, backup)
            with failing_as(target.name):
                os.replace(draft, target.path)
            undo.callback(_restore, target, backup)
        undo.pop_all()


def _restore(target: Target, backup: str) -> None:
    with suppress(OSError):
        if target.mode is None:
            os.unlink(target.path)
        else:
            os.replace(backup, target.path)


@contextmanager
def _spare_name(target: Target) -> Iterator[str]:
    """An unused path, at which nothing is left when the block ends."""
    # Beside the target, because a rename is atomic only within one file system.
    path = os.path.join(os.path.dirname(target.path), f".exactbound-{os.urandom(8).hex()}.tmp")
    try:
        yield path
    finally:
        with suppress(OSError):
            os.unlink(path)


@contextmanager
def _open_draft(draft: str, target: Target) -> Iterator[BinaryIO]:
    with open(draft, "xb") as file:
        if target.mode is not None:
            os.chmod(draft, stat.S_IMODE(target.mode))
        yield file
        file.flush()
        os.fsync(file.fileno())


def _open_stream(target: Target) -> io.FileIO:
    if target.descriptor is None:
        return io.FileIO(target.name, "w")
    # What was printed earlier comes first.
    printed = {1: sys.stdout, 2: sys.stderr}.get(target.descriptor)
    if printed is not None:
        printed.flush()
    # Opening the path again would start at the file's beginning, and so overwrite a log.
    return io.FileIO(target.descriptor, "w", closefd=False)


def _send(stream: io.FileIO, content: bytes) -> None:
    rest = memoryview(content)
    while rest:
        rest = rest[write_some(stream, rest) :]
