"""Finds what an output's path leads to, and refuses a path that cannot be written."""

import os
import stat
from contextlib import suppress
from dataclasses import dataclass

from exactbound.files.source import FilePath
from exactbound.inputs import refusal
from exactbound.raw_output import failing_as

_DESCRIPTOR_FOLDERS = ("/dev/fd", "/proc/self/fd", "/proc/thread-self/fd")
_STANDARD_OUTPUTS = (1, 2)


@dataclass(frozen=True)
class Target:
    name: str  # as the user gave it
    path: str  # with its links followed
    mode: int | None  # None if nothing is there yet
    descriptor: int | None = None  # set if this process already has it open for writing

    @property
    def is_stream(self) -> bool:
        """Whether it must be written to where it is, and not replaced."""
        return self.descriptor is not None or (self.mode is not None and not stat.S_ISREG(self.mode))


def locate(path: FilePath) -> Target:
    name = read_path(path)
    with failing_as(name):
        try:
            status = os.stat(name)
        except (FileNotFoundError, NotADirectoryError):
            status = None
        if status is not None and stat.S_ISDIR(status.st_mode):
            raise OSError("it is a folder")
        real, descriptor = _followed(name)
        if status is None:
            if descriptor is not None:
                raise OSError(f"descriptor {descriptor} is not open")
            return Target(name, real, None)
        if descriptor is None and stat.S_ISREG(status.st_mode):
            descriptor = _redirected_to(status)
        if descriptor is not None:
            # Writing nothing fails if the descriptor is open only for reading.
            os.write(descriptor, b"")
        elif not os.access(name, os.W_OK):
            raise OSError("it is read-only")
        elif stat.S_ISSOCK(status.st_mode):
            raise OSError("it is a socket")
        return Target(name, real, status.st_mode, descriptor)


def read_path(path: object) -> str:
    name = os.fsdecode(path) if isinstance(path, str | os.PathLike) else ""
    if not name or "\0" in name:
        raise refusal("an output", path, "the path of a file")
    return name


def _followed(path: str) -> tuple[str, int | None]:
    """Where a path's links end, and the descriptor if they end at one, as those of /dev/stdout do."""
    descriptor_folders = {os.path.realpath(folder) for folder in _DESCRIPTOR_FOLDERS}
    # The caller's stat has refused a loop of links.
    while True:
        folder, last = os.path.split(path)
        if last in ("", os.curdir, os.pardir):
            raise OSError("it names a folder; add the name of a file")
        if not os.path.isdir(folder or os.curdir):
            raise OSError(f"there is no folder {folder if folder.isprintable() else repr(folder)}")
        folder = os.path.realpath(folder)
        path = os.path.join(folder, last)
        if folder in descriptor_folders and last.isdecimal():
            return path, int(last)
        if not os.path.islink(path):
            return path, None
        path = os.path.join(folder, os.readlink(path))


def _redirected_to(status: os.stat_result) -> int | None:
    """The standard stream that goes to this file. Replacing the file would lose what the stream writes."""
    for descriptor in _STANDARD_OUTPUTS:
        with suppress(OSError):
            if os.path.samestat(status, os.fstat(descriptor)):
                return descriptor
    return None
