"""Checks where a table's files go: each to a path of its own, and never over the data that they came from."""

import os
import stat
import sys
from typing import TypeAlias

from exactbound.errors import InvalidInput
from exactbound.files.images import check_image_path
from exactbound.files.source import FilePath
from exactbound.files.targets import read_path
from exactbound.files.writer import check_writable

# The same for every name of one file: its device and inode, or its real path if it does not exist yet.
Identity: TypeAlias = tuple[int, int] | str


def identity_of_input(source: object) -> frozenset[Identity]:
    if not isinstance(source, str | os.PathLike):
        return frozenset()
    if source != "-":
        # An editor may save a new file under the old name before the table is written.
        return frozenset({_identity(source), os.path.realpath(source)})
    try:
        status = os.fstat(sys.stdin.fileno())
    except (OSError, ValueError):
        return frozenset()
    return frozenset({(status.st_dev, status.st_ino)} if stat.S_ISREG(status.st_mode) else ())


def check_targets(
    output: FilePath | None, certificate: FilePath | None, plot: FilePath | None, source: frozenset[Identity]
) -> None:
    """Refuse whatever can be known to fail before the table is computed."""
    given = {"table": output, "certificate": certificate, "plot": plot}
    paths = {what: read_path(path) for what, path in given.items() if path is not None}
    taken: dict[Identity, str] = {}
    for what, path in paths.items():
        identity = _identity(path)
        if source & {identity, os.path.realpath(path)}:
            raise InvalidInput(f"the {what} would overwrite the input, {path}; choose another path")
        if identity in taken:
            raise InvalidInput(f"the {taken[identity]} and the {what} are both {path}; give each its own path")
        taken[identity] = what
        if what == "plot":
            check_image_path(path)
        else:
            check_writable(path)


def _identity(path: FilePath) -> Identity:
    try:
        status = os.stat(path)
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino
