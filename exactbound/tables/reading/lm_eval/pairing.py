"""Pairs two runs' samples, document by document."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from exactbound.errors import InvalidInput
from exactbound.files.source import FilePath
from exactbound.files.table import listed, quoted
from exactbound.tables.model import Disagreements, Outcomes
from exactbound.tables.reading.examples.ids import Ids, Run, join
from exactbound.tables.reading.lm_eval.documents import find
from exactbound.tables.reading.lm_eval.metrics import Wanted
from exactbound.tables.reading.lm_eval.results import Result, ResultReader
from exactbound.tables.reading.lm_eval.runs import Evaluation, evaluations


def as_run(result: Result) -> Run:
    """The result must be a count, and have its samples."""
    column = result.column
    assert column is not None
    lines = list(column.lines.values())
    if None in column.hashes:
        raise InvalidInput(
            f"{column.place(lines[column.hashes.index(None)])}: has neither doc_hash nor doc, so nothing shows that "
            "both runs saw the same document; give the samples as lm-eval wrote them"
        )
    ids = Ids(column.place, "line")
    ids.add(lines, list(column.lines))
    failing = 1 if result.score.is_loss else 0
    wrong = bytearray(value == failing for value in column.values)
    return Run(column.source, column.place, ids, lines, wrong, list(column.hashes), "document's hash")


@dataclass(eq=False)
class SampleOutcomes:
    run: Run
    _known: dict["SampleOutcomes", Disagreements | None] = field(default_factory=dict)

    def against(self, other: Outcomes) -> Disagreements | None:
        if not isinstance(other, SampleOutcomes):
            return None
        if other not in self._known:
            try:
                self._known[other] = join(self.run, other.run, []).disagreements(0, 1)
            except InvalidInput:
                self._known[other] = None
        return self._known[other]


class TwoRuns(NamedTuple):
    models: tuple[str, str]
    runs: tuple[Run, Run]
    files: list[str]


def two_runs(a: FilePath, b: FilePath, metric: str | None, encoding: str | None, notes: list[str]) -> TwoRuns:
    """Each path is a file of samples, or the folder of one run."""
    found = [find([path], notes) for path in (a, b)]
    first, second = (
        _only_run(path, evaluations(files, encoding, notes)) for path, files in zip((a, b), found, strict=True)
    )
    reader = ResultReader(Wanted.of(metric), True, True, encoding, lambda _: None, notes)
    results = []
    for run, task in zip((first, second), _tasks(first, second, reader.wanted), strict=True):
        if (result := reader.task(run, task)) is None:
            raise reader.nothing_left(run.samples.get(task, run.path))
        results.append(result)
    if results[0].score.is_loss != results[1].score.is_loss:
        raise InvalidInput(
            f"{a} and {b} disagree on whether more {reader.wanted.metric} is better; give only the samples"
        )
    keys = listed(dict.fromkeys(str(result.key) for result in results), "and")
    tasks = listed(dict.fromkeys(result.task for result in results if result.task), "and")
    wrong = 1 if results[0].score.is_loss else 0
    notes.append(f"an example{f' of {tasks}' if tasks else ''} counts as an error where lm-eval's {keys} is {wrong}")
    runs = as_run(results[0]), as_run(results[1])
    return TwoRuns((first.model, second.model), runs, [each.path for files in found for each in files])


def _only_run(path: FilePath, runs: Sequence[Evaluation]) -> Evaluation:
    sampled = [run for run in runs if any(map(run.has_samples, run.tasks))]
    if not sampled:
        raise InvalidInput(
            f"{path}: holds scores but no samples, so the examples cannot be paired; give the samples*.jsonl that "
            "lm-eval writes with --log_samples, or use 'table' with --baseline"
        )
    if len(sampled) > 1:
        raise InvalidInput(f"{path}: holds {len(sampled)} runs; give the folder of one, or its file of samples")
    return sampled[0]


def _tasks(a: Evaluation, b: Evaluation, wanted: Wanted) -> tuple[str, str]:
    """The one task of each run that is meant. Between two lone tasks the documents decide, and not the names."""
    ours, theirs = ([task for task in run.tasks if run.has_samples(task)] for run in (a, b))
    if len(ours) == len(theirs) == 1:
        return ours[0], theirs[0]
    shared = [task for task in ours if task in theirs]
    if not shared:
        raise InvalidInput(
            f"{a.path} has samples of {listed(ours, 'and')}, but {b.path} of {listed(theirs, 'and')}; "
            "give two files of samples of one task"
        )
    possible = [
        task for task in shared if a.may_have(task, wanted.metric) and b.may_have(task, wanted.metric)
    ] or shared
    if len(possible) > 1:
        example = " ".join(run.samples.get(possible[0], run.path) for run in (a, b))
        raise InvalidInput(
            f"both runs have the tasks {listed(possible, 'and')}, but a comparison is on one; "
            f"choose it by giving its two files of samples, such as for {quoted(possible[0])}: {example}"
        )
    return possible[0], possible[0]
