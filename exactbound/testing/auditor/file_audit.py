"""Judges a file of another program's results."""

import math
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from functools import partial
from itertools import islice
from typing import NamedTuple

from exactbound.errors import InvalidInput, Undecided
from exactbound.files import open_table
from exactbound.files.source import FilePath
from exactbound.testing.auditor.judging import Judge, Tally
from exactbound.testing.auditor.report import AuditReport
from exactbound.testing.auditor.results_file import (
    BadRow,
    Omissions,
    Result,
    ResultsFile,
    declared_dtype,
    expected_rows,
    known_columns,
)
from exactbound.testing.auditor.roll_call import RollCall
from exactbound.testing.auditor.terms import Progress, Terms
from exactbound.testing.calls import call_text, recipe_at
from exactbound.testing.cases.scope import Scope
from exactbound.testing.dtypes import FLOAT32
from exactbound.testing.truth import Truth
from exactbound.workers import run_chunks

_CHUNK = 100
# A true value that differs this much from the file's own shows that an argument was changed on the way.
_DRIFT = 1e-10


class _Judged(NamedTuple):
    row: Result
    tally: Tally
    drifted: bool  # the file's own `nearest` is not the truth


def audit_file(
    terms: Terms,
    path: FilePath,
    vectors: FilePath | None,
    labels: frozenset[str],
    executor: Executor | None,
    progress: Progress,
) -> AuditReport:
    function, omissions, ledger = terms.function, Omissions(), terms.ledger()
    roll = None if vectors is None else RollCall(vectors, function)
    if roll is not None:
        roll.require_regimes(labels)
        if terms.dtype == FLOAT32 and roll.dtype != FLOAT32:
            raise InvalidInput(
                f"{roll.source}: these vectors have arguments that float32 cannot hold; make them with --dtype float32"
            )
    total = expected_rows(path)
    with open_table(path, known_columns(function), keep_ragged=True) as table:
        scope = terms.scope(declared_dtype(table) if roll is None else roll.dtype)
        # A row's regime is that of its vector, if there are vectors, so the file cannot choose the rows itself.
        file = ResultsFile(table, function, scope.dtype, labels if roll is None else frozenset(), omissions)
        rows = file.rows() if roll is None else _in_regimes(roll.called(file.rows()), labels, omissions)
        rows = _in_scope(rows, terms, scope, omissions)
        work = partial(_judge_chunk, terms.judge(scope.dtype), table.source)
        chunks = iter(lambda: list(islice(rows, _CHUNK)), [])
        drifted, first_drifted, done = 0, "", 0
        for chunk in run_chunks(work, chunks, executor=executor):
            for each in chunk:
                if isinstance(each, BadRow):
                    omissions.add(each)
                    continue
                ledger.add(each.row.regime, each.row.arguments, each.tally)
                if each.drifted:
                    drifted, first_drifted = drifted + 1, first_drifted or each.row.place
            done += len(chunk)
            read = done + omissions.left_out + omissions.too_large
            progress(read, None if total is None else max(total, read))
    notes = [*table.notes, *([] if roll is None else roll.notes(table.source))]
    if drifted:
        notes.append(
            f"{table.source}: in {drifted} rows, first at {first_drifted}, the arguments no longer give the "
            "column 'nearest'; they were judged as written, so if they lost digits, write them with %.17g"
        )
    if not ledger.tallies and omissions.error() is None:
        raise InvalidInput(f"{table.source}: no row has at most {scope.max_examples} examples")
    subject, version = file.subject or table.source, file.version
    return terms.report(
        ledger, scope, notes, subject, version, omissions=omissions, vectors=None if roll is None else roll.source
    )


def _in_regimes(
    rows: Iterable[Result | BadRow], labels: frozenset[str], omissions: Omissions
) -> Iterator[Result | BadRow]:
    for row in rows:
        if isinstance(row, BadRow) or not labels or row.regime in labels:
            yield row
        elif row.is_missing:
            omissions.unanswered += 1
        else:
            omissions.left_out += 1


def _in_scope(
    rows: Iterable[Result | BadRow], terms: Terms, scope: Scope, omissions: Omissions
) -> Iterator[Result | BadRow]:
    for row in rows:
        if isinstance(row, BadRow) or not scope.is_too_large(terms.function, row.arguments):
            yield row
        elif row.is_missing:
            omissions.unanswered += 1
        else:
            omissions.too_large += 1


def _judge_chunk(judge: Judge, source: str, chunk: list[Result | BadRow]) -> list[_Judged | BadRow]:
    return [row if isinstance(row, BadRow) else _judge_row(judge, source, row) for row in chunk]


def _judge_row(judge: Judge, source: str, row: Result) -> _Judged | BadRow:
    function = judge.function
    place, regime, arguments, answer, expected = row
    try:
        truth = Truth.of(recipe_at(function, arguments), function.side)
        floats = truth.floats(lenient=True)
        call = call_text(function.name, dict(zip(function.arguments, arguments, strict=True)))
        tally = judge.tally(regime, arguments, truth, floats, answer, call, place)
    except (InvalidInput, Undecided) as fault:
        return BadRow(place, type(fault), f"{source}, {place}: {fault}")
    agrees = math.isnan(expected) or math.isclose(expected, floats.nearest, rel_tol=_DRIFT, abs_tol=1e-300)
    return _Judged(row, tally, not agrees)
