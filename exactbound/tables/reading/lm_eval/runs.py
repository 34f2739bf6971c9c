"""Sorts lm-eval's files into runs, so that a task's samples and its line in a report make one result."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from exactbound.errors import InvalidInput
from exactbound.files.json_records import json_cell
from exactbound.files.source import MAX_LINE_CHARACTERS
from exactbound.files.table import listed, quoted
from exactbound.tables.reading.lm_eval.documents import Found, values
from exactbound.tables.reading.lm_eval.metrics import Key
from exactbound.tables.reading.lm_eval.reports import Report
from exactbound.tables.reading.lm_eval.samples import Column, SampleReader

# The files of one run end in the same time. Anything after it was added to a copy.
_STAMPED = re.compile(r"(?P<start>.*)_(?P<stamp>\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d(\.\d+)?).*")


@dataclass
class Evaluation:
    """One run of one model: a report, the samples of some tasks, or both."""

    path: str  # of the report, or else of the first samples
    report: Report | None
    samples: dict[str, str] = field(default_factory=dict)  # paths by task; "" if no name tells it

    @property
    def tasks(self) -> list[str]:
        return list(self.samples if self.report is None else self.report.tasks)

    @property
    def model(self) -> str:
        if self.report is not None and self.report.model is not None:
            return self.report.model
        start = _name_and_stamp(self.path)[0]
        is_usual = start == "results" or start.startswith("samples_")
        return json_cell((_folder(self.path).name or start) if is_usual else start)

    def details(self, task: str) -> dict[str, str]:
        own = {} if self.report is None else self.report.details(task)
        where = {
            "in": _folder(self.path).name,
            "run": _name_and_stamp(self.path)[1] or "",
            "file": Path(self.path).name,
        }
        return own | {name: json_cell(text) for name, text in where.items()}

    def place(self, task: str) -> str:
        return self.samples[task] if self.report is None else self.report.place(task)

    def may_have(self, task: str, metric: str) -> bool:
        """Without a report, only reading the samples would tell."""
        return self.report is None or any(key.metric == metric for key in self.report.scores(task))

    def has_samples(self, task: str) -> bool:
        return task in self.samples or bool(self.report and self.report.samples(task))

    def columns(
        self, task: str, metric: str, encoding: str | None, wants_hashes: bool, notes: list[str]
    ) -> dict[Key, Column]:
        filters = [] if self.report is None else self.report.filters(task)
        if task in self.samples:
            records = values(self.samples[task], encoding, MAX_LINE_CHARACTERS, notes)
            return SampleReader(self.samples[task], "line", metric, filters, wants_hashes).read(records)
        assert self.report is not None
        reader = SampleReader(self.place(task), "sample", metric, filters, wants_hashes)
        return reader.read(enumerate(self.report.samples(task), 1))


def evaluations(files: Sequence[Found], encoding: str | None, notes: list[str]) -> list[Evaluation]:
    """In the order of their first files."""
    reported = {path: Evaluation(path, Report.load(path, encoding, notes)) for path, kind in files if kind == "report"}
    by_folder: dict[Path, list[Evaluation]] = {}
    for each in reported.values():
        by_folder.setdefault(_folder(each.path), []).append(each)
    runs: dict[object, Evaluation] = {}
    for path, kind in files:
        if kind == "report":
            runs[path] = reported[path]
            continue
        if owner := _owner(path, by_folder.get(_folder(path), [])):
            run, task = runs.setdefault(owner[0].path, owner[0]), owner[1]
        else:
            task = _task_in_name(path)
            identity = (_folder(path), _name_and_stamp(path)[1]) if task else path
            run = runs.setdefault(identity, Evaluation(path, None))
        if task in run.samples:
            raise InvalidInput(
                f"{path}: holds the samples of {quoted(task)}, as does {run.samples[task]}; keep one for each run"
            )
        run.samples[task] = path
    return list(runs.values())


def _owner(path: str, neighbours: Sequence[Evaluation]) -> tuple[Evaluation, str] | None:
    """The report that some samples belong to, and their task."""
    stamp = _name_and_stamp(path)[1]
    same_time = [run for run in neighbours if stamp and _name_and_stamp(run.path)[1] == stamp]
    undated = [run for run in neighbours if not (stamp and _name_and_stamp(run.path)[1])]
    owners = [(run, task) for run in same_time or undated if (task := _task_among(path, run.tasks))]
    if len(owners) > 1:
        reports = listed([os.path.basename(run.path) for run, _ in owners], "or")
        raise InvalidInput(f"{path}: may belong to {reports}; put each run in a folder of its own")
    return owners[0] if owners else None


def _task_among(path: str, tasks: Sequence[str]) -> str | None:
    if named := _task_in_name(path):
        return named if named in tasks else None
    # Older samples are called after the model's arguments, and then the task.
    name = _name_and_stamp(path)[0]
    return max((task for task in tasks if f"_{name}".endswith(f"_{task}")), key=len, default=None)


def _task_in_name(path: str) -> str:
    name = _name_and_stamp(path)[0]
    return name.removeprefix("samples_") if name.startswith("samples_") else ""


def _name_and_stamp(path: str) -> tuple[str, str | None]:
    stem = Path(path).stem
    found = _STAMPED.fullmatch(stem)
    return (found["start"], found["stamp"]) if found else (stem, None)


def _folder(path: str) -> Path:
    # Only the folder is resolved, since a hub's cache makes each file a link to a nameless blob.
    return Path(path).parent.resolve()
