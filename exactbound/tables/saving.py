"""Checks where a table's files go: each to a path of its own, and never over the data that they came from."""

from exactbound.errors import InvalidInput
from exactbound.files.identity import Identity, check_not_input, identity_of
from exactbound.files.images import check_image_path
from exactbound.files.source import FilePath
from exactbound.files.targets import read_path
from exactbound.files.writer import check_writable


def check_targets(
    output: FilePath | None, certificate: FilePath | None, plot: FilePath | None, source: frozenset[Identity]
) -> None:
    """Refuse whatever can be known to fail before the table is computed."""
    given = {"table": output, "certificate": certificate, "plot": plot}
    paths = {what: read_path(path) for what, path in given.items() if path is not None}
    taken: dict[Identity, str] = {}
    for what, path in paths.items():
        check_not_input(what, path, source)
        identity = identity_of(path)
        if identity in taken:
            raise InvalidInput(f"the {taken[identity]} and the {what} are both {path}; give each its own path")
        taken[identity] = what
        if what == "plot":
            check_image_path(path)
        else:
            check_writable(path)
