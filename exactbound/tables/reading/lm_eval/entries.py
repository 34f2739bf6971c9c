"""Turns lm-eval's files into the rows of a table."""

import math
from collections.abc import Sequence
from fractions import Fraction

from exactbound.bounds.anytime import ANYTIME
from exactbound.bounds.holdout import HOLDOUT
from exactbound.bounds.loss import LOSS
from exactbound.errors import InvalidInput, LimitExceeded
from exactbound.files.json_records import json_cell
from exactbound.files.source import FilePath
from exactbound.files.table import Caution, listed, quoted
from exactbound.tables.model import Entry
from exactbound.tables.reading.examples.ids import join
from exactbound.tables.reading.lm_eval.documents import find
from exactbound.tables.reading.lm_eval.metrics import NO_FILTER, Wanted
from exactbound.tables.reading.lm_eval.pairing import SampleOutcomes, as_run
from exactbound.tables.reading.lm_eval.results import Result, ResultReader
from exactbound.tables.reading.lm_eval.runs import Evaluation, evaluations
from exactbound.tables.reading.names import MAX_NAME_CHARACTERS
from exactbound.tables.reading.request import Request

_PLACES = 15
_ABOUT_GROUPS = (
    "A group pools its tasks: its examples need only be independent, and its bounds are on the mean of the tasks' "
    "true values, weighted by their sizes."
)


def read(paths: Sequence[FilePath], request: Request) -> tuple[list[Entry], list[str], list[str]]:
    """The entries, the notes, and every file that was found."""
    notes: list[str] = []
    files = find(paths, notes)
    _check_options(files[0].path, request)
    runs, wanted = evaluations(files, request.encoding, notes), Wanted.of(request.metric)
    _check_one_size(runs, wanted, request)
    wants_count = None if request.theorem is None else request.theorem.takes_count
    reader = ResultReader(
        wanted,
        wants_count,
        request.wants_pairs,
        request.encoding,
        request.size_of,
        notes,
    )
    results = [result for run in runs for result in reader.all_of(run)]
    if not results:
        raise reader.nothing_left(", ".join(map(str, paths[:3])) + (" and others" if paths[3:] else ""))
    notes += reader.skips()
    remark, outcomes = _remark(results), _outcomes(results, notes)
    entries = [_entry(result, request, remark, own) for result, own in zip(results, outcomes, strict=True)]
    return entries, list(dict.fromkeys(notes)), [each.path for each in files]


def _check_options(source: str, request: Request) -> None:
    given = {
        "--column": request.columns or None,
        "--rate-unit": request.unit,
        "--rate-places": request.rate_places,
        "--decimal": request.decimal,
        "--sheet": request.sheet,
    }
    for option, value in given.items():
        if value is not None:
            raise InvalidInput(
                f"{source}: {option} does not apply to lm-eval's files; drop it, and choose the score with --metric"
            )
    if request.theorem is not None and request.theorem not in (HOLDOUT, ANYTIME, LOSS):
        raise InvalidInput(f"{source}: lm-eval's files lack the inputs of the {request.theorem.title}; drop --theorem")


def _check_one_size(runs: Sequence[Evaluation], wanted: Wanted, request: Request) -> None:
    if request.size is None:
        return
    tasks = dict.fromkeys(task for run in runs for task in run.tasks if run.may_have(task, wanted.metric))
    if len(tasks) > 1:
        raise InvalidInput(
            f"{runs[0].path}: one --examples N cannot serve the tasks {listed(tasks, 'and')}; "
            "give --examples TASK=N for each that lacks a size"
        )


def _remark(results: Sequence[Result]) -> str:
    metric = json_cell(results[0].key.metric)
    filters = _tasks_by(results, [result.key.filter for result in results])
    named = [f"{name}{tasks}" for name, tasks in filters.items() if name != NO_FILTER]
    what = f"{metric} (filter {'; '.join(named)})" if named else metric
    meanings = ["the error itself" if result.score.is_loss else "1 minus the error" for result in results]
    meaning = ", and ".join(f"{text}{tasks}" for text, tasks in _tasks_by(results, meanings).items())
    sentences = [f"The metric from lm-eval is {what}, which is {meaning}."]
    if any(result.is_group for result in results):
        sentences.append(_ABOUT_GROUPS)
    return json_cell(" ".join(sentences))


def _tasks_by(results: Sequence[Result], traits: Sequence[str]) -> dict[str, str]:
    """For each trait, words that say where it applies. None are needed if all share it."""
    tasks: dict[str, dict[str, None]] = {}
    for result, trait in zip(results, traits, strict=True):
        tasks.setdefault(trait, {})[result.task or result.run.model] = None
    return {trait: f" on {', '.join(names)}" if len(tasks) > 1 else "" for trait, names in tasks.items()}


def _outcomes(results: Sequence[Result], notes: list[str]) -> list[SampleOutcomes | None]:
    """With a note for each run that did not see the same documents as the first on its task."""
    outcomes: list[SampleOutcomes | None] = []
    firsts: dict[str, SampleOutcomes] = {}
    for result in results:
        own = None
        if result.column is not None and result.score.ones is not None:
            try:
                own = SampleOutcomes(as_run(result))
                if firsts.setdefault(result.task, own) is not own:
                    join(firsts[result.task].run, own.run, notes)
            except InvalidInput as error:
                notes.append(Caution(f"{error} (so they are compared by separate intervals, not by example)"))
        outcomes.append(own)
    return outcomes


def _entry(result: Result, request: Request, remark: str, outcomes: SampleOutcomes | None) -> Entry:
    run, task, score = result.run, result.task, result.score
    for name in (run.model, task):
        if len(name) > MAX_NAME_CHARACTERS:
            limit = f"longer than the limit of {MAX_NAME_CHARACTERS} characters"
            raise LimitExceeded(f"{run.path}: the name {quoted(name)} is {limit}; shorten it")
    theorem, errors, error = request.theorem or HOLDOUT, None, None
    if score.ones is not None:
        wrong = score.ones if score.is_loss else score.size - score.ones
        errors = wrong, wrong
    elif score.is_loss:
        theorem, error = LOSS, _as_texts(score.least, score.most, score.size)
    else:
        theorem, error = LOSS, _as_texts(1 - score.most, 1 - score.least, score.size)
    return Entry(
        run.model,
        run.place(task),
        theorem,
        score.size,
        errors,
        error=error,
        dataset=json_cell(task) or None,
        details=run.details(task),
        outcomes=outcomes,
        remark=remark,
    )


def _as_texts(least: Fraction, most: Fraction, size: int) -> tuple[str, str]:
    """A count over the size if that is exact, and otherwise decimals rounded outward."""
    if least == most and (least * size).denominator == 1:
        return f"{least * size}/{size}", f"{least * size}/{size}"
    low, high = (
        divmod(units, 10**_PLACES) for units in (math.floor(least * 10**_PLACES), math.ceil(most * 10**_PLACES))
    )
    return f"{low[0]}.{low[1]:0{_PLACES}}", f"{high[0]}.{high[1]:0{_PLACES}}"
