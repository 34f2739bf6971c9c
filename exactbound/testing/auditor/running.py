"""Runs an audit: over a sweep of vectors for code that can be called, or over a file of results."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from typing import SupportsFloat

from exactbound.errors import InvalidInput, Undecided
from exactbound.files import open_table
from exactbound.files.source import FilePath
from exactbound.inputs import Count, Number, printable, read_count, read_nonnegative, refusal, shown
from exactbound.isolation.process import read_timeout
from exactbound.testing.auditor.judging import Judge, Tally
from exactbound.testing.auditor.report import AuditReport, in_order, worst_of
from exactbound.testing.auditor.results_file import (
    BadRow,
    Omissions,
    Result,
    ResultsFile,
    expected_rows,
    known_columns,
    read_labels,
)
from exactbound.testing.auditor.stalls import Stalls
from exactbound.testing.auditor.subjects import Subject, open_subject, read_peer
from exactbound.testing.calls import Function, call_text, read_function, recipe_at, takes_counts
from exactbound.testing.cases.declaration import PeerName
from exactbound.testing.cases.drawing import Regimes
from exactbound.testing.tolerance import DEFAULT_RTOL
from exactbound.testing.truth import Truth
from exactbound.testing.vector_sets.generation import DEFAULT_COUNT, Sweep
from exactbound.workers import read_executor, run_chunks

DEFAULT_MAX_STALLS = 5
DEFAULT_WORST = 10

_MAX_WORST = 1000
# A true value that differs this much from the file's own shows that an argument was changed on the way.
_DRIFT = 1e-10

Progress = Callable[[int, int | None], object]


def audit(
    function: Function,
    *,
    call: Callable[..., SupportsFloat] | str | None = None,
    peer: PeerName | None = None,
    results: FilePath | None = None,
    rtol: Number = DEFAULT_RTOL,
    count: Count | None = None,
    seed: Count | None = None,
    regimes: Regimes | None = None,
    timeout: Number | None = None,
    max_stalls: Count | None = None,
    worst: Count = DEFAULT_WORST,
    executor: Executor | None = None,
) -> AuditReport:
    """Judge another implementation against a function's true values. Give exactly one of `call`, `peer` and `results`.

    Parameters
    ----------
    function : str or function
        One of exactbound's functions that has vectors, or its name, such as "binomial_upper".
    call : callable or str, optional
        Code that takes the arguments in order. Given as "module:name" or "file.py:name", it runs in a process of
        its own, so it may hang or crash. A callable runs here.
    peer : {"scipy", "statsmodels", "mpmath"}, optional
        An installed library.
    results : str or path, optional
        A table with the function's arguments and a column `result`.
    rtol : number or str, optional
        The relative error allowed. The nearest float always passes, and so does a bound's safe rounding.
    count, seed : int, optional
        As for `vectors`; by default 2000 and 0. Not with `results`.
    regimes : str, or list or set of str, optional
        Judge only these of `REGIMES`, or with `results`, the rows with these labels.
    timeout : number or str, optional
        The seconds after which a call counts as hung; by default 2. Not with `results` or a callable.
    max_stalls : int, optional
        After this many hangs or crashes, cases as large are skipped; by default 5. Not with `results` or a callable.
    worst : int, optional
        How many failures the report keeps, at most 1000.
    executor : concurrent.futures.Executor, optional
        Spreads the work on the true values, and changes no result.

    Returns
    -------
    AuditReport
        Failures are counted there, and raise nothing.

    Raises
    ------
    InvalidInput, Undecided
        If rows of `results` cannot be judged. The others still are: the error holds their report as `report`.

    Examples
    --------
    >>> import math
    >>> from exactbound.testing import audit
    >>> def tail(x):
    ...     return (1 - math.erf(x / math.sqrt(2))) / 2
    >>> audit("gaussian_tail", call=tail, count=20, regimes="ordinary").failed
    0
    >>> audit("gaussian_tail", call=tail, count=20, regimes="tiny-delta").failed
    20
    """
    sources = {"call": call, "peer": peer, "results": results}
    sweep = {"count": count, "seed": seed, "regimes": regimes, "timeout": timeout, "max_stalls": max_stalls}
    report = Auditor.read(function, rtol, worst).run(sources, sweep, read_executor(executor), lambda done, total: None)
    require_complete(report)
    return report


def require_complete(report: AuditReport) -> None:
    """Raise if rows went unjudged, so that `failed == 0` is never taken for a pass of the whole file."""
    error = report._omissions.error()
    if error is not None:
        error.report = report  # type: ignore[union-attr]
        raise error


@dataclass(frozen=True)
class Auditor:
    judge: Judge
    rtol: str
    keep: int
    prefix: str  # "--" if messages should name flags

    @staticmethod
    def read(function: object, rtol: object, worst: object, prefix: str = "") -> Auditor:
        judge = Judge(read_function(function), read_nonnegative(f"{prefix}rtol", rtol))
        keep = read_count(f"{prefix}worst", worst, 0, _MAX_WORST)
        return Auditor(judge, rtol.strip() if isinstance(rtol, str) else shown(rtol), keep, prefix)

    def run(
        self,
        sources: Mapping[str, object],
        options: Mapping[str, object],
        executor: Executor | None,
        progress: Progress,
    ) -> AuditReport:
        """`sources` and `options` hold the arguments of `audit` by name, with None for those not given.

        The report may be of only part of a file: pass it to `require_complete`.
        """
        given = [name for name, source in sources.items() if source is not None]
        if len(given) != 1:
            found = " and ".join(map(self._name, given)) + " were given" if given else "none was given"
            raise InvalidInput(f"give exactly one of {', '.join(map(self._name, sources))}; {found}")
        chosen = {name: value for name, value in options.items() if value is not None}
        if given != ["results"]:
            return self._of_code(given[0], sources[given[0]], chosen, executor, progress)
        labels = read_labels(self._name("regimes"), chosen.pop("regimes", None))
        if chosen:
            unused = " or ".join(map(self._name, chosen))
            raise InvalidInput(f"{self._name('results')} judges the rows of its file, so it takes no {unused}")
        return self._of_file(sources["results"], labels, executor, progress)

    def _name(self, argument: str) -> str:
        if not self.prefix:
            return argument
        return self.prefix + argument.replace("_", "-").replace("regimes", "regime")

    def _of_code(
        self, kind: str, source: object, options: Mapping[str, object], executor: Executor | None, progress: Progress
    ) -> AuditReport:
        function, option = self.judge.function, options.get
        sweep = Sweep.read(
            function.name, option("count", DEFAULT_COUNT), option("seed", 0), option("regimes"), self.prefix
        )
        timeout = read_timeout(self._name("timeout"), option("timeout", None))
        max_stalls = read_count(self._name("max_stalls"), option("max_stalls", DEFAULT_MAX_STALLS), 1)
        if callable(source) and (unused := [name for name in ("timeout", "max_stalls") if name in options]):
            raise InvalidInput(
                f'a callable cannot be interrupted, so it takes no {unused[0]}; give it as "module:name"'
            )
        target = read_peer(source, function, self._name(kind)) if kind == "peer" else source
        tallies: defaultdict[str, Tally] = defaultdict(Tally)
        stalls = Stalls(function, max_stalls)
        with (
            open_subject(function, target, timeout, self._name(kind)) as subject,
            closing(run_chunks(sweep.cases, sweep.blocks, executor=executor)) as blocks,
        ):
            cases = (case for block in blocks for case in block)
            for done, (regime, arguments, truth, floats, _) in enumerate(cases, 1):
                progress(done, sweep.count)
                if stalls.rules_out(regime, arguments):
                    tallies[regime].skipped += 1
                    continue
                answer, is_costly = subject.reply(arguments)
                if is_costly:
                    stalls.add(regime, arguments, answered=not isinstance(answer, str))
                tally = self.judge.tally(regime, arguments, truth, floats, answer, subject.line(arguments))
                tallies[regime].add(tally, self.keep)
        notes = []
        if skipped := sum(tally.skipped for tally in tallies.values()):
            which = " with counts as large as theirs," if takes_counts(function) else ""
            notes.append(
                f"after {max_stalls} hangs, crashes or slow calls, skipped {skipped} cases{which} "
                f"in regimes that had failed already; raise {self._name('max_stalls')} to try them"
            )
        return self._report(tallies, subject.title, notes, subject, sweep.seed)

    def _of_file(
        self, path: object, labels: frozenset[str], executor: Executor | None, progress: Progress
    ) -> AuditReport:
        if not isinstance(path, str | PathLike):
            raise refusal("results", path, "the path of a file")
        function = self.judge.function
        tallies: defaultdict[str, Tally] = defaultdict(Tally)
        drifted, first_drifted, done, total = 0, "", 0, expected_rows(path)
        omissions = Omissions()
        with open_table(path, known_columns(function), keep_ragged=True) as table:
            work = partial(self._judge_chunk, table.source)
            chunks = ResultsFile(table, function, labels, omissions).chunks()
            for found, places, bad_rows in run_chunks(work, chunks, executor=executor):
                for row in bad_rows:
                    omissions.add(row)
                for regime, tally in found.items():
                    tallies[regime].add(tally, self.keep)
                    done += tally.cases
                if places and not drifted:
                    first_drifted = places[0]
                drifted += len(places)
                read = done + omissions.not_judged + omissions.left_out
                progress(read, None if total is None else max(total, read))
        if drifted:
            table.notes.append(
                f"{table.source}: in {drifted} rows, first at {first_drifted}, the arguments no longer give the "
                "column 'nearest'; they were judged as written, so if they lost digits, write them with %.17g"
            )
        return replace(self._report(tallies, table.source, table.notes), _omissions=omissions)

    def _judge_chunk(
        self, source: str, chunk: list[Result | BadRow]
    ) -> tuple[dict[str, Tally], list[str], list[BadRow]]:
        """The tallies by regime, the places where the file's `nearest` is not the truth, and the rows not judged."""
        function = self.judge.function
        tallies: defaultdict[str, Tally] = defaultdict(Tally)
        drifted, bad_rows = [], []
        for row in chunk:
            if isinstance(row, BadRow):
                bad_rows.append(row)
                continue
            place, regime, arguments, answer, expected = row
            try:
                truth = Truth.of(recipe_at(function, arguments), function.side)
                floats = truth.floats(lenient=True)
                call = call_text(function.name, dict(zip(function.arguments, arguments, strict=True)))
                tally = self.judge.tally(regime, arguments, truth, floats, answer, call, place)
            except (InvalidInput, Undecided) as fault:
                bad_rows.append(BadRow(place, type(fault), f"{source}, {place}: {fault}"))
                continue
            tallies[regime].add(tally, self.keep)
            if not (math.isnan(expected) or math.isclose(expected, floats.nearest, rel_tol=_DRIFT, abs_tol=1e-300)):
                drifted.append(place)
        return tallies, drifted, bad_rows

    def _report(
        self,
        tallies: Mapping[str, Tally],
        title: str,
        notes: list[str],
        subject: Subject | None = None,
        seed: int | None = None,
    ) -> AuditReport:
        regimes, total = in_order(tallies), Tally()
        for tally in regimes.values():
            total.add(tally, 0)
        return AuditReport(
            function=self.judge.function.name,
            cases=total.cases,
            failed=total.failed,
            unsafe=total.unsafe,
            no_answer=total.no_answer,
            skipped=total.skipped,
            max_ulps=total.max_ulps,
            regimes=regimes,
            worst=worst_of(regimes, self.keep),
            subject=title,
            version=subject.version if subject else None,
            call=subject.description if subject else None,
            setup=subject.setup if subject else None,
            rtol=self.rtol,
            seed=seed,
            notes=tuple(map(printable, notes)),
            out_of_range=total.out_of_range,
        )
