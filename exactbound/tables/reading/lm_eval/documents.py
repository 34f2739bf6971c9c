"""Finds lm-eval's files, tells reports from samples, and streams the JSON in them."""

import json
import math
import os
import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, NamedTuple

from exactbound.errors import InvalidInput, LimitExceeded
from exactbound.files.json_records import DECODER, RepeatedKey, not_json
from exactbound.files.source import FilePath, open_source

Kind = Literal["report", "samples"]

MAX_FILES = 100_000
MAX_REPORT_CHARACTERS = 2**28
_SUFFIXES = (".json", ".jsonl", ".ndjson")
_USUAL_NAME = re.compile(r"results.*\.json|samples.*\.jsonl")
_REPORT_KEYS = {"versions", "configs", "n-samples", "config", "n-shot"}
_RESPONSE_KEYS = {"resps", "filtered_resps"}
# Two of these mark samples from which the bulky responses were removed.
_SAMPLE_KEYS = {"doc", "doc_hash", "filter", "metrics", "acc", "acc_norm", "exact_match"}
# By which a file is still known when it is cut short or broken.
_REPORT_START = re.compile(r'\s*\{\s*"results"\s*:\s*\{\s*"[^"]*"\s*:\s*\{')
_SAMPLES_START = re.compile(r'[\s\[]*\{\s*"doc_id"\s*:\s*\d+\s*,\s*"doc"\s*:\s*\{')
_BETWEEN_VALUES = re.compile(r"[\s,\[\]]*")
# Numbers are read as the floats that lm-eval computed with.
_DECODER = json.JSONDecoder(object_pairs_hook=DECODER.object_pairs_hook)


class Found(NamedTuple):
    path: str
    kind: Kind


def recognises(path: object) -> bool:
    """Whether it is a folder, or a file that is lm-eval's by its content."""
    if not isinstance(path, str | os.PathLike) or path == "-":
        return False
    return os.path.isdir(path) or kind_of(path) is not None


def kind_of(path: FilePath) -> Kind | None:
    # Looking into a pipe would use it up.
    if not os.path.isfile(path):
        return None
    try:
        with open_source(path, None) as source:
            if source.is_workbook or not source.is_json(None):
                return None
            start = "".join(islice(source.lines(None), 8))
    except InvalidInput:
        return None
    try:
        _, first = next(values(path, None, MAX_REPORT_CHARACTERS, []), (0, None))
    except InvalidInput:
        if _REPORT_START.match(start):
            return "report"
        return "samples" if _SAMPLES_START.match(start) else None
    return _kind_of_value(first)


def _kind_of_value(value: object) -> Kind | None:
    if not isinstance(value, dict):
        return None
    if "doc_id" in value and (value.keys() & _RESPONSE_KEYS or len(value.keys() & _SAMPLE_KEYS) > 1):
        return "samples"
    tasks = value.get("results")
    if isinstance(tasks, dict) and all(isinstance(scores, dict) for scores in tasks.values()):
        has_filters = any(key.endswith(",none") for scores in tasks.values() for key in scores)
        if has_filters or value.keys() & _REPORT_KEYS:
            return "report"
    return None


def find(paths: Sequence[FilePath], notes: list[str]) -> list[Found]:
    """Each file once, however often and under whichever names the paths reach it."""
    found: dict[tuple[int, int], Found] = {}
    for path in (os.fspath(each) for each in paths):
        for each in _in_folder(path, notes) if os.path.isdir(path) else [_named(path)]:
            status = os.stat(each.path)
            found.setdefault((status.st_dev, status.st_ino), each)
    return list(found.values())


def _named(path: str) -> Found:
    kind = kind_of(path)
    if kind is None:
        raise InvalidInput(f"{path}: neither lm-eval's results nor its samples; give those, or the folder of a run")
    return Found(path, kind)


def _in_folder(folder: str, notes: list[str]) -> list[Found]:
    found = []
    for path in _json_files(folder):
        if kind := kind_of(path):
            found.append(Found(path, kind))
        elif _USUAL_NAME.fullmatch(os.path.basename(path)):
            notes.append(f"{path}: skipped, since it cannot be read as lm-eval's results or samples")
    if not found:
        raise InvalidInput(
            f"{folder}: this directory holds no results*.json or samples*.jsonl of lm-eval; name a file in it"
        )
    return found


def _json_files(folder: str) -> list[str]:
    def refuse(error: OSError) -> None:
        raise InvalidInput(f"cannot read {error.filename}: {error.strerror}")

    paths, seen = [], 0
    for parent, folders, names in os.walk(folder, onerror=refuse):
        # Hidden folders hold copies, such as Jupyter's checkpoints.
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        visible = sorted(name for name in names if not name.startswith("."))
        paths += [os.path.join(parent, name) for name in visible if name.lower().endswith(_SUFFIXES)]
        seen += len(folders) + len(names)
        if seen > MAX_FILES:
            raise LimitExceeded(f"{folder}: more than the limit of {MAX_FILES:,} files; name the runs' own folders")
    return paths


def values(path: FilePath, encoding: str | None, most_characters: int, notes: list[str]) -> Iterator[tuple[int, Any]]:
    """Each value of JSON Lines or of a JSON list, after the line on which it starts. Only one is held at a time."""
    with open_source(path, None) as source:
        splitter = _Splitter(source.name)
        pending: list[str] = []
        size = next_try = 0
        for text in source.lines(encoding):
            pending.append(text)
            size += len(text)
            if size < next_try:
                continue
            rest = yield from splitter.complete_values("".join(pending))
            if len(rest) > most_characters:
                limit = f"longer than the limit of {most_characters:,} characters"
                raise LimitExceeded(f"{splitter.place}: the JSON that starts here is {limit}")
            # Waiting for twice the text keeps the work linear in a value of many lines.
            pending, size, next_try = [rest], len(rest), min(2 * len(rest), most_characters + 1)
        if (yield from splitter.complete_values("".join(pending))) or splitter.open_lists:
            raise InvalidInput(f"{splitter.place}: the JSON is cut short, or lacks a bracket; copy the file again")
        notes += source.notes


@dataclass
class _Splitter:
    name: str
    line: int = 1  # on which the next value starts
    open_lists: int = 0

    @property
    def place(self) -> str:
        return f"{self.name}, line {self.line}"

    def complete_values(self, text: str) -> Generator[tuple[int, Any], None, str]:
        """Returns the rest of the text, which more lines may complete."""
        start = end = 0
        while True:
            gap = _BETWEEN_VALUES.match(text, end)
            assert gap is not None
            self.open_lists += gap[0].count("[") - gap[0].count("]")
            self.line += text.count("\n", start, gap.end())
            start = gap.end()
            if start == len(text):
                return ""
            try:
                value, end = _DECODER.raw_decode(text, start)
            except json.JSONDecodeError as error:
                is_in_unfinished_line = text.find("\n", error.pos) < 0 and not text.endswith(("}", "]"))
                if error.pos == len(text) or is_in_unfinished_line:
                    return text[start:]
                raise not_json(self.name, self.line + text.count("\n", start, error.pos), error) from None
            except RepeatedKey as repeated:
                raise repeated.at(self.place) from None
            except (RecursionError, ValueError):
                raise InvalidInput(f"{self.place}: nested too deeply, or a number is too long") from None
            yield self.line, value


def number(value: object) -> float | None:
    """lm-eval writes as text whatever JSON cannot hold, such as NumPy's booleans and single-precision floats."""
    if isinstance(value, str) and value.lower() in ("true", "false"):
        return float(value.lower() == "true")
    if not isinstance(value, int | float | str):
        return None
    try:
        found = float(value)
    except (ValueError, OverflowError):
        return None
    return found if math.isfinite(found) else None
