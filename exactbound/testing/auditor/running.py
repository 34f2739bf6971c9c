"""Runs an audit: over a sweep of vectors for code that can be called, or over a file of results."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from contextlib import closing
from typing import SupportsFloat

from exactbound.errors import InvalidInput
from exactbound.files.source import FilePath
from exactbound.inputs import Count, Number, read_count
from exactbound.isolation.process import read_timeout
from exactbound.testing.auditor.file_audit import audit_file
from exactbound.testing.auditor.ledger import FailOn
from exactbound.testing.auditor.report import AuditReport
from exactbound.testing.auditor.results_file import read_labels
from exactbound.testing.auditor.stalls import Stalls
from exactbound.testing.auditor.subjects import open_subject, read_peer
from exactbound.testing.auditor.terms import Progress, Terms, read_path
from exactbound.testing.calls import Function, takes_counts
from exactbound.testing.cases.declaration import PeerName
from exactbound.testing.cases.drawing import Regimes
from exactbound.testing.dtypes import FLOAT64, DtypeName
from exactbound.testing.vector_sets.generation import DEFAULT_COUNT, Sweep
from exactbound.workers import read_executor, run_chunks

DEFAULT_MAX_STALLS = 5
DEFAULT_WORST = 10


class _Usual(str):
    """The default `rtol`. Unlike the same text from a caller, it gives way to that of another type."""

    __slots__ = ()


_USUAL_RTOL = _Usual(FLOAT64.rtol)


def audit(
    function: Function,
    *,
    call: Callable[..., SupportsFloat] | str | None = None,
    peer: PeerName | None = None,
    results: FilePath | None = None,
    vectors: FilePath | None = None,
    dtype: DtypeName | None = None,
    max_examples: Count | None = None,
    rtol: Number = _USUAL_RTOL,
    atol: Number | None = None,
    fail_on: FailOn = "any",
    known_failures: FilePath | None = None,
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
        its own, so it may hang or crash. A callable runs here: its exceptions are failures, but a hang or a
        crash is not caught.
    peer : {"scipy", "statsmodels", "mpmath"}, optional
        An installed library.
    results : str or path, optional
        A table with the function's arguments and a column `result`. It may have `outcome`, `subject` and
        `subject_version`.
    vectors : str or path, optional
        With `results`: the vectors that it answers. One that has no result is a failure.
    dtype : {"float64", "float32"}, optional
        The float type of the code. By default that of `vectors`, or the one that `results` names, or else float64.
    max_examples : int, optional
        Judge only cases whose m, or a + b − 1, is at most this. Not for a function that has neither.
    rtol : number or str, optional
        The relative error allowed; by default 1e-8, or 1e-4 for float32. The nearest float always passes, and so
        does a bound's safe rounding.
    atol : number or str, optional
        An absolute error that is allowed too.
    fail_on : {"any", "unsafe"}, optional
        With "unsafe", a bound that misses on its safe side is counted, but the report still has `passed`.
    known_failures : str or path, optional
        An earlier report as JSON. Its failures are counted, but the report still has `passed`.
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
        Failures are counted there, and raise nothing. Its `passed` is the verdict.

    Raises
    ------
    InvalidInput, Undecided
        Where the command exits with 2 or 3. If rows of `results` cannot be judged, the others still are: the error
        holds their report as `report`.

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
    terms = Terms.read(
        function,
        dtype=dtype,
        max_examples=max_examples,
        rtol=None if rtol is _USUAL_RTOL else rtol,
        atol=atol,
        fail_on=fail_on,
        known_failures=known_failures,
        worst=worst,
    )
    report = run(terms, sources, {**sweep, "vectors": vectors}, read_executor(executor), lambda done, total: None)
    require_complete(report)
    return report


def require_complete(report: AuditReport) -> None:
    """Raise if rows went unjudged, so that `failed == 0` is never taken for a pass of the whole file."""
    error = report._omissions.error()
    if error is not None:
        error.report = report  # type: ignore[union-attr]
        raise error


def run(
    terms: Terms,
    sources: Mapping[str, object],
    options: Mapping[str, object],
    executor: Executor | None,
    progress: Progress,
) -> AuditReport:
    """`sources` and `options` hold the arguments of `audit` by name, with None for those not given.

    The report may be of only part of a file: pass it to `require_complete`.
    """
    name = terms.name
    given = [kind for kind, source in sources.items() if source is not None]
    if len(given) != 1:
        found = " and ".join(map(name, given)) + " were given" if given else "none was given"
        raise InvalidInput(f"give exactly one of {', '.join(map(name, sources))}; {found}")
    chosen = {option: value for option, value in options.items() if value is not None}
    vectors = read_path(name("vectors"), chosen.pop("vectors")) if "vectors" in chosen else None
    if given != ["results"]:
        if vectors is not None:
            raise InvalidInput(f"{name('vectors')} is only for {name('results')}")
        return _audit_code(terms, given[0], sources[given[0]], chosen, executor, progress)
    labels = read_labels(name("regimes"), chosen.pop("regimes", None))
    if chosen:
        unused = " or ".join(map(name, chosen))
        raise InvalidInput(f"{name('results')} judges the rows of its file, so it takes no {unused}")
    results = read_path("results", sources["results"])
    if [results, vectors, terms.known_failures].count("-") > 1:
        raise InvalidInput("only one file can be standard input")
    return audit_file(terms, results, vectors, labels, executor, progress)


def _audit_code(
    terms: Terms,
    kind: str,
    source: object,
    options: Mapping[str, object],
    executor: Executor | None,
    progress: Progress,
) -> AuditReport:
    function, scope, name, option = terms.function, terms.scope(), terms.name, options.get
    sweep = Sweep.read(
        function.name, option("count", DEFAULT_COUNT), option("seed", 0), option("regimes"), terms.prefix, scope
    )
    timeout = read_timeout(name("timeout"), option("timeout", None))
    max_stalls = read_count(name("max_stalls"), option("max_stalls", DEFAULT_MAX_STALLS), 1)
    if callable(source) and (unused := [each for each in ("timeout", "max_stalls") if each in options]):
        raise InvalidInput(f'a callable cannot be interrupted, so it takes no {unused[0]}; give it as "module:name"')
    target = read_peer(source, function, name(kind)) if kind == "peer" else source
    judge, ledger, stalls = terms.judge(scope.dtype), terms.ledger(), Stalls(function, max_stalls)
    with (
        open_subject(function, target, timeout, name(kind)) as subject,
        closing(run_chunks(sweep.cases, sweep.blocks, executor=executor)) as blocks,
    ):
        cases = (case for block in blocks for case in block)
        for done, (regime, arguments, truth, floats, _) in enumerate(cases, 1):
            progress(done, sweep.count)
            if stalls.rules_out(regime, arguments):
                ledger.tallies[regime].skipped += 1
                continue
            answer, is_costly = subject.reply(arguments)
            tally = judge.tally(regime, arguments, truth, floats, answer, subject.line(arguments))
            # A known stall skips nothing, or the run could pass with cases unjudged.
            if not ledger.add(regime, arguments, tally).known and is_costly:
                stalls.add(regime, arguments, answered=not isinstance(answer, str))
    notes = []
    if skipped := sum(tally.skipped for tally in ledger.tallies.values()):
        which = " with counts as large as theirs," if takes_counts(function) else ""
        notes.append(
            f"after {max_stalls} hangs, crashes or slow calls, skipped {skipped} cases{which} "
            f"in regimes that had failed already; raise {name('max_stalls')} to try them"
        )
    if kind == "peer" and scope.dtype != FLOAT64:
        notes.append(
            f"a peer gets Python floats, so it does not compute in {scope.dtype.name}; "
            f"to audit that, give {name('call')} a function that converts them"
        )
    return terms.report(ledger, scope, notes, subject.title, subject.version, subject=subject, seed=sweep.seed)
