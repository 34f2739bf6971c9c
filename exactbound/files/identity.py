"""Tells when two paths name one file, so that no output replaces the data that it came from."""

import os
import stat
import sys
from typing import TypeAlias

from exactbound.errors import InvalidInput
from exactbound.files.source import FilePath

# The same for every name of one file: its device and inode, or its real path if it does not exist yet.
Identity: TypeAlias = tuple[int, int] | str


def identity_of_input(source: object) -> frozenset[Identity]:
    if not isinstance(source, str | os.PathLike):
        return frozenset()
    if source != "-":
        # An editor may save a new file under the old name before the table is written.
        return frozenset({identity_of(source), os.path.realpath(source)})
    try:
        status = os.fstat(sys.stdin.fileno())
    except (OSError, ValueError):
        return frozenset()
    return frozenset({(status.st_dev, status.st_ino)} if stat.S_ISREG(status.st_mode) else ())


def check_not_input(what: str, path: FilePath, source: frozenset[Identity]) -> None:
    if source & {identity_of(path), os.path.realpath(path)}:
        raise InvalidInput(f"the {what} would overwrite the input, {path}; choose another path")


def identity_of(path: FilePath) -> Identity:
    try:
        status = os.stat(path)
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino
