"""Names a model or a data set after its file."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any, NamedTuple

from exactbound.files.table import clean, listed
from exactbound.tables.model import Entry
from exactbound.tables.reading.request import Request

# For a source that has no file name.
_NO_STEM = "model"
_DEVICE_FOLDERS = ("/dev", "/dev/fd", "/proc/self/fd")


class FileResults(NamedTuple):
    stem: str
    entries: list[Entry]
    takes_size: bool  # whether its layout may leave the size to --examples


def stems_of(sources: Sequence[Any]) -> list[str]:
    """Each file's name without its ending, or as much of its path as tells it from the others."""
    forms = list(map(_forms, sources))
    counts = Counter(form for each in forms for form in set(each))
    stems = (next((form for form in each if counts[form] == 1), each[-1]) for each in forms)
    # A file name need not be valid text.
    return [clean(stem.encode("utf-8", "backslashreplace").decode()) for stem in stems]


def _forms(source: Any) -> list[str]:
    if not isinstance(source, str | os.PathLike) or source == "-":
        return [_NO_STEM]
    path = PurePath(source)
    if path.parent.as_posix() in _DEVICE_FOLDERS:
        return [_NO_STEM, f"{_NO_STEM} {path.name}"]
    folders = path.parent.parts
    within = [PurePath(*folders[start:], path.stem).as_posix() for start in reversed(range(len(folders)))]
    return [path.stem, *within, path.name, path.as_posix()]


def with_datasets(files: Sequence[FileResults], request: Request, notes: list[str]) -> list[list[Entry]]:
    """Files that name no data set are one each, if anything shows that they are not all on one test set."""
    plain = [file for file in files if all(entry.dataset is None for entry in file.entries)]
    # A file that is named for its model is not also a data set.
    open_files = [
        file for file in plain if file.stem in request.sizes or any(each.name != file.stem for each in file.entries)
    ]
    reason = _reason(open_files, request)
    if reason is None:
        return [file.entries for file in files]
    stems = [file.stem for file in open_files]
    notes.append(f"took each of {listed(stems, 'and')} for a data set, named after its file, since {reason}")
    return [
        [replace(entry, dataset=file.stem) for entry in file.entries] if file.stem in stems else file.entries
        for file in files
    ]


def _reason(files: Sequence[FileResults], request: Request) -> str | None:
    if any(file.stem in request.sizes for file in files):
        return "--examples names it so"
    results = Counter(key for file in files for key in {(entry.name, entry.slice) for entry in file.entries})
    if any(times > 1 for times in results.values()):
        return "a name recurs between them"
    sizes = {frozenset(entry.examples for entry in file.entries if entry.slice is None) for file in files}
    return "their sizes differ" if len(sizes - {frozenset()}) > 1 else None
