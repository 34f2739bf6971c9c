"""Finds the wanted metric in each task of some runs, and keeps account of the tasks that were skipped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from exactbound.errors import InvalidInput
from exactbound.files.table import Caution, listed, quoted
from exactbound.tables.reading.lm_eval import figures, groups
from exactbound.tables.reading.lm_eval.documents import number
from exactbound.tables.reading.lm_eval.metrics import Key, Wanted
from exactbound.tables.reading.lm_eval.runs import Evaluation
from exactbound.tables.reading.lm_eval.samples import Column
from exactbound.tables.reading.lm_eval.scores import NO_SIZE, Score, Scorer, Skipped
from exactbound.tables.reading.repeats import repeated_hashes


class Result(NamedTuple):
    run: Evaluation
    task: str
    key: Key
    score: Score
    column: Column | None = None  # only if pairs are wanted
    is_group: bool = False


@dataclass
class ResultReader:
    wanted: Wanted
    wants_count: bool | None  # None if the metric is to choose the theorem
    wants_pairs: bool
    encoding: str | None
    size_of: Callable[[str], int | None]  # as the caller gave it for a task
    notes: list[str]
    _skipped: dict[str, dict[str, list[str]]] = field(default_factory=dict)  # tasks, by file and then by reason
    _other_metrics: dict[str, None] = field(default_factory=dict)
    _suggestions: dict[str, int] = field(default_factory=dict)

    def all_of(self, run: Evaluation) -> list[Result]:
        """In the report's order, though a group needs its tasks first."""
        names = run.tasks
        group_names = [name for name in names if run.report is not None and run.report.is_group(name)]
        found = {name: result for name in names if name not in group_names and (result := self.task(run, name))}
        scores = {name: (result.key, result.score) for name, result in found.items()}
        self._note_limits(run, list(found.values()))
        found |= {name: result for name in group_names if (result := self._group(run, name, scores))}
        return [found[name] for name in names if name in found]

    def task(self, run: Evaluation, task: str) -> Result | None:
        try:
            key, column = self._key_and_column(run, task)
            scorer = Scorer(run.place(task), task, key, run.report, column, self.size_of(task), self.notes)
            score = scorer.score(self.wants_count)
        except Skipped as reason:
            self._skip(run, task, str(reason))
            if str(reason) == NO_SIZE:
                self._suggest_size(run, task, key)
            return None
        return Result(run, task, key, score, column if self.wants_pairs else None)

    def _key_and_column(self, run: Evaluation, task: str) -> tuple[Key, Column | None]:
        key = None if run.report is None else self._key(list(run.report.scores(task)), run.place(task))
        if key is not None and not run.has_samples(task):
            return key, None
        columns = run.columns(task, self.wanted.metric, self.encoding, self.wants_pairs, self.notes)
        if key is None:
            key = self._key(list(columns), run.place(task))
        elif key not in columns:
            raise InvalidInput(
                f"{run.place(task)}: has {quoted(str(key))}, but its samples do not; "
                "they must be whole and from one run, so copy them again, or give only one"
            )
        column = columns[key]
        if repeats := len(repeated_hashes(column.fingerprints)):
            cause = f"the document of an earlier sample recurs in {repeats} of the {len(column.lines)}"
            doubt = "each counts as another example, so the bounds are too narrow unless they were drawn independently"
            self.notes.append(Caution(f"{column.source}: {cause}; {doubt}"))
        return key, column

    def _key(self, keys: Sequence[Key], place: str) -> Key:
        key = self.wanted.among(keys, place)
        if key is None:
            self._other_metrics.update(dict.fromkeys(map(str, keys)))
            raise Skipped(f"there is no metric {quoted(str(self.wanted))}")
        return key

    def _group(self, run: Evaluation, group: str, scores: dict[str, tuple[Key, Score]]) -> Result | None:
        assert run.report is not None
        try:
            key = self._key(list(run.report.scores(group)), run.place(group))
            if self.wants_count:
                raise Skipped("a group mixes several distributions, which only the loss bound allows")
            score = groups.pooled(run.report, group, key, scores)
        except Skipped as reason:
            self._skip(run, group, str(reason))
            return None
        if (given := self.size_of(group)) not in (None, score.size):
            raise InvalidInput(
                f"{run.place(group)}: its {score.size} examples contradict --examples {given}; drop that"
            )
        return Result(run, group, key, score, is_group=True)

    def _skip(self, run: Evaluation, task: str, reason: str) -> None:
        source = run.samples[task] if run.report is None else run.path
        self._skipped.setdefault(source, {}).setdefault(reason, []).append(task)

    def _suggest_size(self, run: Evaluation, task: str, key: Key) -> None:
        assert run.report is not None
        mean = number(run.report.scores(task)[key])
        if mean is not None and (size := figures.suggested_size(mean, run.report.standard_error(task, key))):
            self._suggestions[task] = size

    def _note_limits(self, run: Evaluation, results: Sequence[Result]) -> None:
        if run.report is None:
            return
        partial = []
        for result in results:
            full_size = run.report.full_size(result.task)
            if run.report.limit if full_size is None else result.score.size < full_size:
                partial.append(result.task)
        if partial:
            doubt = "the bounds hold for the whole task only if those are a random sample of it"
            self.notes.append(Caution(f"{run.path}: the run was limited to some of {listed(partial, 'and')}; {doubt}"))

    def skips(self) -> list[str]:
        """A note for each file and reason, which names every task."""
        return [
            f"{source}: skipped {', '.join(map(quoted, filter(None, tasks))) or 'the file'}, since {reason}"
            for source, reasons in self._skipped.items()
            for reason, tasks in reasons.items()
        ]

    def nothing_left(self, source: str) -> InvalidInput:
        by_reason: dict[str, dict[str, None]] = {}
        for reasons in self._skipped.values():
            for reason, tasks in reasons.items():
                by_reason.setdefault(reason, {}).update(dict.fromkeys(filter(None, tasks)))
        sentences = [f"{source}: no task is left to bound"]
        for reason, names in by_reason.items():
            sentences.append(f"In {listed(names, 'and') or 'the file'}, {reason}")
        if self._suggestions:
            examples = " ".join(f"--examples {task}={size}" for task, size in list(self._suggestions.items())[:3])
            sentences.append(f"The standard errors suggest, for instance, {examples}")
        if self._other_metrics:
            sentences.append(f"With --metric you can choose {listed(self._other_metrics, 'or')}")
        return InvalidInput(". ".join(sentences))
