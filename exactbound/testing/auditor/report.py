"""The outcome of an audit, as text and as JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import zip_longest
from typing import TypeAlias

import exactbound
from exactbound.inputs import printable
from exactbound.registry import FUNCTIONS
from exactbound.testing.auditor.failure_log import FailureLog
from exactbound.testing.auditor.judging import Failure, Tally, origin, range_text
from exactbound.testing.auditor.results_file import Omissions
from exactbound.testing.cases.regimes import REGIMES
from exactbound.testing.dtypes import FLOAT64
from exactbound.testing.tolerance import size_text

Json: TypeAlias = "str | int | Sequence[Json] | Mapping[str, Json] | None"

_JSON_DIGITS = 6
_SHOWN_FIXED = 5


@dataclass(frozen=True, repr=False)
class AuditReport:
    """What an audit found. `str()` gives the text that the command prints.

    Attributes
    ----------
    function : str
        The name of the function.
    passed : bool
        The verdict: every row was judged, and no failure is blocking.
    cases, failed : int
        How many cases were judged, and how many of those failed.
    unsafe, no_answer : int
        The failures on the wrong side of a bound, and those that gave no number.
    missing : int
        Of those that gave no number, the vectors that have no row in the results file.
    known, blocking : int
        The failures that are among `known_failures`, and those that neither they nor `fail_on` excuse.
    fixed : tuple of str
        The calls among `known_failures` that now pass.
    skipped : int
        The cases left unjudged after hangs or crashes.
    out_of_range : int
        The results that the function cannot take, whether they passed or failed.
    max_ulps : Decimal or None
        The largest error of any answer that was a number.
    regimes : mapping
        For each regime's name, an object with the counts above and `max_ulps`.
    worst : tuple
        The worst failures. Each has `regime`, `arguments`, `call`, `outcome`, `result`, the true `value`, `ulps`,
        `relative_error`, `unsafe`, `missing`, `known`, `blocking`, and its `place` in a results file.
    subject : str
        The code or the file that was audited.
    version, call, setup : str or None
        The code's version, how it was called, and the line that imports it.
    rtol, atol : str
        The tolerances, as they were given; `atol` may be None.
    dtype, max_examples, fail_on
        As given to `audit`, or as its files decided.
    seed : int or None
        None for a results file.
    notes : tuple of str
        Warnings about the run.

    Examples
    --------
    >>> from exactbound.testing import audit
    >>> report = audit("binomial_upper", call=lambda k, m, delta: k / m, count=5, regimes="ordinary")
    >>> report
    <AuditReport binomial_upper: 5 of 5 failed, 5 unsafe>
    >>> report.worst[0].unsafe, report.as_json()["cases"]
    (True, 5)
    """

    function: str
    cases: int
    failed: int
    unsafe: int
    no_answer: int
    skipped: int
    max_ulps: Decimal | None
    regimes: Mapping[str, Tally]
    worst: tuple[Failure, ...]
    subject: str
    version: str | None
    call: str | None
    setup: str | None
    rtol: str
    seed: int | None
    notes: tuple[str, ...]
    out_of_range: int = 0
    missing: int = 0
    known: int = 0
    blocking: int = 0
    fixed: tuple[str, ...] = ()
    dtype: str = FLOAT64.name
    max_examples: int | None = None
    atol: str | None = None
    fail_on: str = "any"
    _omissions: Omissions = field(default_factory=Omissions)
    _log: FailureLog = field(default_factory=FailureLog, compare=False)
    # The names of those two files, if they were given.
    _vectors: str | None = None
    _known_failures: str | None = None

    @property
    def passed(self) -> bool:
        """Whether the command would exit with 0."""
        return not self.blocking and self._omissions.error() is None

    def as_json(self) -> dict[str, Json]:
        """The fields that `--json` prints, as a dict that `json.dumps` takes."""
        omissions = self._omissions
        return {
            "function": self.function,
            "passed": self.passed,
            **_counts(self),
            "subject": self.subject,
            "subject_version": self.version,
            "call": self.call,
            "setup": self.setup,
            "rtol": self.rtol,
            "atol": self.atol,
            "dtype": self.dtype,
            "max_examples": self.max_examples,
            "fail_on": self.fail_on,
            "seed": self.seed,
            "version": exactbound.__version__,
            "regimes": {regime: _counts(tally) for regime, tally in self.regimes.items()},
            "worst": [_failure_fields(failure) for failure in self.worst],
            "notes": list(self.notes),
            "left_out": omissions.left_out + omissions.too_large,
            "not_judged": omissions.not_judged,
            "bad_rows": [{"place": row.place, "reason": row.reason} for row in omissions.bad_rows],
            "stopped": None if omissions.stop is None else str(omissions.stop),
            "fixed": list(self.fixed),
            "failures": [_failure_fields(failure) for failure in self._log],
        }

    def __repr__(self) -> str:
        counts = f"{self.failed} of {self.cases} failed, {self.unsafe} unsafe"
        if self.out_of_range:
            counts += f", {self.out_of_range} out of range"
        if self._omissions.error():
            counts += ", incomplete"
        return f"<AuditReport {self.function}: {counts}>"

    def __str__(self) -> str:
        subject = self.subject if self.version is None else f"{self.subject} {self.version}"
        settings = ", ".join(self._settings())
        lines = [f"Audit of {self.function} in {subject}, by exactbound {exactbound.__version__} ({settings})"]
        if self.call is not None:
            lines.append(f"Call: {self.call}")
        lines += ["", *self._table(), "", self._verdict(), *self._caveats()]
        if self.worst:
            lines += ["", "Worst cases:"]
            if self.setup:
                lines.append(self.setup)
            lines += map(failure_line, self.worst)
        lines += [*self._fixed(), *self._not_judged()]
        return "\n".join(map(printable, lines))

    def _settings(self) -> list[str]:
        given = {"rtol": self.rtol, "atol": self.atol, "max examples": self.max_examples, "seed": self.seed}
        settings = [f"{name} {value}" for name, value in given.items() if value is not None]
        return settings if self.dtype == FLOAT64.name else [self.dtype, *settings]

    def _table(self) -> list[str]:
        headings = {"cases": "cases", "failed": "failed", "unsafe": "unsafe", "no_answer": "no answer"}
        if FUNCTIONS[self.function].side is None:
            del headings["unsafe"]
        if self.missing:
            headings["missing"] = "missing"
        if self._known_failures is not None:
            headings["known"] = "known"
        if self.out_of_range:
            headings["out_of_range"] = "out of range"
        if self.skipped:
            headings["skipped"] = "skipped"
        tallies: list[tuple[str, Tally | AuditReport]] = [*self.regimes.items(), ("total", self)]
        rows = [["regime", *headings.values(), "max ulps"]]
        for name, tally in tallies:
            ulps = "-" if tally.max_ulps is None else size_text(tally.max_ulps)
            rows.append([name, *(str(getattr(tally, key)) for key in headings), ulps])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]

    def _verdict(self) -> str:
        if self.blocking:
            parts = [f"FAILED: {self.failed} of {self.cases} cases"]
        else:
            parts = [f"{'Passed' if self.passed else 'INCOMPLETE'}: {self.failed} of {self.cases} cases failed"]
        side = FUNCTIONS[self.function].side
        if self.failed and side is not None:
            parts.append(f"{self.unsafe} unsafe ({'below' if side == 'upper' else 'above'} the true {side} bound)")
        if self.missing:
            parts.append(f"{self.missing} with no result")
        if self.failed and self._known_failures is not None:
            parts.append(f"{self.known} known and {self.failed - self.known} new")
        if excused := self.failed - self.known - self.blocking:
            parts.append(f"{excused} allowed, as they are on the safe side")
        if self.skipped:
            parts.append(f"{self.skipped} more skipped")
        return "; ".join(parts) + "."

    def _caveats(self) -> list[str]:
        """What the verdict does not cover."""
        function, omissions = FUNCTIONS[self.function], self._omissions
        lines = []
        if self.seed is None and self._vectors is None:
            lines.append(f"Rows judged: {self.cases}. Without --vectors, a row that the file lacks goes unnoticed.")
        elif omissions.unanswered:
            lines.append(f"Vectors with no result that are left out, by their regime or size: {omissions.unanswered}.")
        elif self._vectors is not None and not self.missing:
            lines.append(f"No result is missing for the vectors in {self._vectors}.")
        if function.side is not None and self.failed < self.cases:
            lines.append("A result that passed may still lie on the unsafe side, within the tolerance.")
        if omissions.left_out:
            lines.append(f"Rows left out, as they are in other regimes: {omissions.left_out}.")
        if omissions.too_large:
            lines.append(f"Rows left out, as they have over {self.max_examples} examples: {omissions.too_large}.")
        if self.out_of_range:
            example = next(filter(None, (tally.first_out_of_range for tally in self.regimes.values())))
            lines.append(f"Results outside {range_text(function)}: {self.out_of_range}, passed or failed, such as")
            lines.append(example)
        return lines

    def _fixed(self) -> list[str]:
        if not self.fixed:
            return []
        lines = ["", f"Known failures that now pass: {len(self.fixed)}. Renew {self._known_failures} to keep them so."]
        unlisted = len(self.fixed) - _SHOWN_FIXED
        return [*lines, *self.fixed[:_SHOWN_FIXED], *([f"and {unlisted} more"] if unlisted > 0 else [])]

    def _not_judged(self) -> list[str]:
        omissions = self._omissions
        lines = []
        if omissions.not_judged:
            lines += ["", f"Rows not judged: {omissions.not_judged}", *(row.reason for row in omissions.bad_rows)]
        if unlisted := omissions.not_judged - len(omissions.bad_rows):
            lines.append(f"and {unlisted} more")
        if omissions.stop is not None:
            lines += ["", "The rest of the file was not read:", str(omissions.stop)]
        return lines


def failure_line(failure: Failure) -> str:
    """A line of code with a comment, to paste into a bug report."""
    parts = [failure.outcome, f"true {failure.value}"]
    if failure.ulps is not None and failure.relative_error is not None:
        parts.append(f"off by {size_text(failure.ulps)} ulps, {size_text(failure.relative_error)} relative")
    if failure.unsafe:
        parts.append("UNSAFE")
    if failure.known:
        parts.append("known")
    return f"{failure.call}  # {'; '.join(parts)} [{origin(failure.regime, failure.place)}]"


def in_order(tallies: Mapping[str, Tally]) -> dict[str, Tally]:
    return {name: tallies[name] for name in (*REGIMES, *tallies) if name in tallies}


def worst_of(tallies: Mapping[str, Tally], keep: int) -> tuple[Failure, ...]:
    """Each regime's worst before any regime's second, so that one fault cannot hide the others.

    No failure that is excused takes the place of one that fails the run.
    """
    ranks = zip_longest(*(tally.worst for tally in tallies.values()))
    ranked = [sorted(filter(None, rank), key=lambda failure: failure.severity, reverse=True) for rank in ranks]
    kept = sorted((failure for rank in ranked for failure in rank), key=lambda failure: not failure.blocking)[:keep]
    return tuple(sorted(kept, key=lambda failure: failure.severity, reverse=True))


def _size(size: Decimal | None) -> str | None:
    return None if size is None else size_text(size, _JSON_DIGITS)


def _counts(tally: Tally | AuditReport) -> dict[str, Json]:
    counts = {key: getattr(tally, key) for key in ("cases", "failed", "unsafe", "no_answer", "skipped")}
    later = {key: getattr(tally, key) for key in ("out_of_range", "missing", "known", "blocking")}
    return {**counts, "max_ulps": _size(tally.max_ulps), **later}


def _failure_fields(failure: Failure) -> dict[str, Json]:
    return {
        "regime": failure.regime,
        "arguments": {name: x if isinstance(x, int) else repr(x) for name, x in failure.arguments.items()},
        "call": failure.call,
        "outcome": failure.outcome,
        "result": None if failure.result is None else repr(failure.result),
        "value": failure.value,
        "ulps": _size(failure.ulps),
        "relative_error": _size(failure.relative_error),
        "unsafe": failure.unsafe,
        "missing": failure.missing,
        "known": failure.known,
        "blocking": failure.blocking,
        "place": failure.place,
        "line": failure_line(failure),
    }
