"""Finds the two disagreement counts of two models, in whichever form they were given."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any, NamedTuple

from exactbound.bounds.reported_rates import read_tally
from exactbound.errors import InvalidInput
from exactbound.files.number_text import DecimalMark
from exactbound.files.table import Table, column_key, listed, quoted
from exactbound.inputs import is_sequence, read_count, read_sequence, refusal
from exactbound.tables.model import Disagreements
from exactbound.tables.reading import lm_eval
from exactbound.tables.reading.examples.ids import Run, join
from exactbound.tables.reading.examples.reader import read_results, read_runs
from exactbound.tables.reading.examples.results import MODEL_HEADERS
from exactbound.tables.reading.examples.roles import RESULT_ROLES, Choices, Model, Roles, find_roles, known_names
from exactbound.tables.reading.examples.tallies import Tally
from exactbound.tables.reading.lm_eval.pairing import two_runs
from exactbound.tables.reading.sources import from_sequences, open_long


class Pair(NamedTuple):
    names: tuple[str, str]
    counts: Disagreements
    errors: tuple[int, int] | None  # counts alone do not tell them
    notes: list[str]
    files: Sequence[str] = ()  # those found in folders


@dataclass(frozen=True)
class Reading:
    """The caller's choices for reading a source."""

    columns: Choices
    decimal: DecimalMark | None
    encoding: str | None
    sheet: str | None
    metric: str | None


def from_counts(counts: object) -> Pair:
    if not is_sequence(counts) or len(given := read_sequence("counts", counts, empty=True)) != 3:
        raise refusal("counts", counts, "three numbers: only_a_wrong, only_b_wrong and the examples")
    numbers = [
        read_tally(name, value, least) if isinstance(value, str) else read_count(name, value, least)
        for name, value, least in zip(Disagreements._fields, given, (0, 0, 1), strict=True)
    ]
    return Pair(("A", "B"), Disagreements(*numbers), None, [])


def from_labels(y_true: object, pred_a: object, pred_b: object) -> Pair:
    table = from_sequences({"y_true": y_true, "pred_a": pred_a, "pred_b": pred_b})
    results = read_results(table, Roles(0, [Model("A", 1, None), Model("B", 2, None)]))
    return _pair(results.models, results.pooled(), table.notes)


def from_one_source(source: object, reading: Reading) -> Pair:
    if lm_eval.recognises(source):
        raise InvalidInput(f"{source}: give two of lm-eval's runs, each as a file of samples or as its own folder")
    _check_no_metric(reading)
    with open_long(source, known_names(reading.columns), reading.encoding, reading.sheet) as table:
        roles = find_roles(table, _with_name(table, reading.columns))
        names = [model.name for model in roles.models]
        if len(names) == 1 and roles.name is not None:
            return _from_rows_of_each(table, roles, reading)
        if len(names) != 2:
            remedy = "name two with --column 'prediction=HEADER', or with --column 'is_correct=HEADER', once for each"
            if len(names) == 1:
                raise InvalidInput(
                    f"{table.source}: holds one model, {listed(names, '')}; add a second file, or {remedy}"
                )
            raise InvalidInput(f"{table.source}: holds the {len(names)} models {listed(names, 'and')}; {remedy}")
        results = read_results(table, roles, reading.decimal)
    _check_one_dataset(table.source, [group.dataset for group in results.groups if group.dataset])
    _check_one_owner(table, roles, results.owners)
    return _pair(names, results.pooled(), table.notes)


def _with_name(table: Table, choices: Choices) -> Choices:
    """The caller's columns, and any that says whose result each row is."""
    taken = {column_key(header) for headers in choices.values() for header in headers}
    free = {column_key(header): header for header in table.columns if column_key(header) not in taken}
    return {"name": [free[key] for key in map(column_key, MODEL_HEADERS) if key in free][:1], **choices}


def _from_rows_of_each(table: Table, roles: Roles, reading: Reading) -> Pair:
    runs, datasets = read_runs(table, roles, reading.decimal)
    _check_one_dataset(table.source, datasets)
    if len(runs) == 1:
        raise InvalidInput(f"{table.source}: holds one model, {listed(runs, '')}; add another's rows, or a second file")
    if len(runs) > 2:
        raise InvalidInput(f"{table.source}: holds the {len(runs)} models {listed(runs, 'and')}; keep the rows of two")
    if roles.id is None:
        raise InvalidInput(
            f"{table.source}: holds the models {listed(runs, 'and')}, but no ids to pair their rows; add a column "
            "'id', name one with --column 'id=HEADER', or use 'table' with --baseline, which needs no pairs"
        )
    a, b = (replace(run, source=f"the rows of {quoted(name)}") for name, run in runs.items())
    return _pair(list(runs), join(a, b, table.notes), table.notes)


def _check_one_owner(table: Table, roles: Roles, owners: Sequence[str]) -> None:
    if roles.name is not None and len(owners) > 1:
        raise InvalidInput(
            f"{table.source}: column {quoted(table.columns[roles.name])} names the models {listed(owners, 'and')}, "
            "whose rows would be pooled; keep those of one, or if it names no models, give --column name="
        )


def from_two_sources(a: Any, b: Any, reading: Reading) -> Pair:
    if all(isinstance(source, str) and source == "-" for source in (a, b)):
        raise InvalidInput("standard input can be only one of the two files")
    if lm_eval.recognises(a) or lm_eval.recognises(b):
        return _from_lm_eval(a, b, reading)
    _check_no_metric(reading)
    notes: list[str] = []
    runs = [_run(source, position, reading, notes) for position, source in enumerate((a, b))]
    return _pair(_names_of(a, b), join(runs[0], runs[1], notes), notes)


def _check_no_metric(reading: Reading) -> None:
    if reading.metric is not None:
        raise InvalidInput("--metric applies only to files of lm-eval's samples; name a column with --column")


def _from_lm_eval(a: Any, b: Any, reading: Reading) -> Pair:
    for source, letter in ((a, "A"), (b, "B")):
        if not isinstance(source, str | os.PathLike) or source == "-":
            raise InvalidInput(f"one run is lm-eval's, so {letter} must be the path of its samples too")
    if reading.columns or reading.decimal is not None or reading.sheet is not None:
        raise InvalidInput("--column, --decimal and --sheet do not apply to lm-eval's files; choose with --metric")
    notes: list[str] = []
    models, runs, files = two_runs(a, b, reading.metric, reading.encoding, notes)
    names = models if models[0] != models[1] else _names_of(a, b)
    return _pair(names, join(*runs, notes), notes)._replace(files=files)


def _run(source: object, position: int, reading: Reading, notes: list[str]) -> Run:
    choices = _choices_for(position, reading.columns)
    with open_long(source, known_names(choices), reading.encoding, reading.sheet, f" of {'AB'[position]}") as table:
        roles = find_roles(table, _with_name(table, choices), index_is_id=True)
        if len(names := [model.name for model in roles.models]) > 1:
            raise InvalidInput(
                f"{table.source}: holds the {len(names)} models {listed(names, 'and')}, but each of two files must "
                "hold one; choose it with --column 'prediction=HEADER' or --column 'is_correct=HEADER'"
            )
        runs, datasets = read_runs(table, roles, reading.decimal)
    _check_one_owner(table, roles, list(runs))
    _check_one_dataset(table.source, datasets)
    notes += table.notes
    return next(iter(runs.values()))


def _choices_for(position: int, choices: Choices) -> Choices:
    """One header for a role serves both files. Of two, each file has its own."""
    for role, headers in choices.items():
        if len(headers) > 2:
            what = "model" if role in RESULT_ROLES else "column"
            raise InvalidInput(f"give the role {role} at most twice, for one {what} in each file")
    return {role: [headers[position]] if len(headers) == 2 else headers for role, headers in choices.items()}


def _names_of(a: object, b: object) -> list[str]:
    """The files' names, or as much of their paths as tells them apart."""
    paths = [PurePath(source) for source in (a, b) if isinstance(source, str | os.PathLike) and source != "-"]
    for names in ([path.stem for path in paths], [str(path) for path in paths]):
        if len(set(names)) == 2:
            return names
    return ["A", "B"]


def _check_one_dataset(source: str, datasets: Sequence[str]) -> None:
    if len(distinct := dict.fromkeys(datasets)) > 1:
        raise InvalidInput(
            f"{source}: holds the data sets {listed(distinct, 'and')}, but a comparison is on one; "
            "keep one, or pool them as a single test set with --column dataset="
        )


def _pair(names: Sequence[str], tally: Tally, notes: list[str]) -> Pair:
    return Pair((names[0], names[1]), tally.disagreements(0, 1), (tally.errors[0], tally.errors[1]), notes)
