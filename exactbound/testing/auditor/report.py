"""The outcome of an audit, as text and as JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import zip_longest

import exactbound
from exactbound.inputs import printable
from exactbound.registry import FUNCTIONS
from exactbound.testing.auditor.judging import Finding, Tally, origin, range_text
from exactbound.testing.auditor.results_file import Omissions
from exactbound.testing.cases.regimes import REGIMES
from exactbound.testing.tolerance import size_text

_JSON_DIGITS = 6


@dataclass(frozen=True, repr=False)
class AuditReport:
    """What an audit found. `str()` gives the text that the command prints."""

    function: str
    cases: int
    failed: int
    unsafe: int
    no_answer: int
    skipped: int
    max_ulps: Decimal | None
    regimes: Mapping[str, Tally]
    worst: tuple[Finding, ...]
    subject: str
    version: str | None
    call: str | None
    setup: str | None
    rtol: str
    seed: int | None
    notes: tuple[str, ...]
    out_of_range: int = 0
    _omissions: Omissions = field(default_factory=Omissions)

    def as_json(self) -> dict[str, object]:
        """The fields that `--json` prints."""
        omissions = self._omissions
        return {
            "function": self.function,
            **_counts(self),
            "subject": self.subject,
            "subject_version": self.version,
            "call": self.call,
            "setup": self.setup,
            "rtol": self.rtol,
            "seed": self.seed,
            "version": exactbound.__version__,
            "regimes": {regime: _counts(tally) for regime, tally in self.regimes.items()},
            "worst": [_finding_fields(finding) for finding in self.worst],
            "notes": list(self.notes),
            "left_out": omissions.left_out,
            "not_judged": omissions.not_judged,
            "bad_rows": [{"place": row.place, "reason": row.reason} for row in omissions.bad_rows],
            "stopped": None if omissions.stop is None else str(omissions.stop),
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
        settings = f"rtol {self.rtol}" + ("" if self.seed is None else f", seed {self.seed}")
        lines = [f"Audit of {self.function} in {subject}, by exactbound {exactbound.__version__} ({settings})"]
        if self.call is not None:
            lines.append(f"Call: {self.call}")
        lines += ["", *self._table(), "", self._verdict(), *self._caveats()]
        if self.worst:
            lines += ["", "Worst cases:", *([self.setup] if self.setup else []), *map(finding_line, self.worst)]
        lines += self._not_judged()
        return "\n".join(map(printable, lines))

    def _table(self) -> list[str]:
        headings = {"cases": "cases", "failed": "failed", "unsafe": "unsafe", "no_answer": "no answer"}
        if FUNCTIONS[self.function].side is None:
            del headings["unsafe"]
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
        if not self.failed:
            word = "INCOMPLETE" if self._omissions.error() else "Passed"
            return f"{word}: 0 of {self.cases} cases failed."
        side = FUNCTIONS[self.function].side
        where = "below" if side == "upper" else "above"
        unsafe = "" if side is None else f"; {self.unsafe} unsafe ({where} the true {side} bound)"
        skipped = f"; {self.skipped} more skipped" if self.skipped else ""
        return f"FAILED: {self.failed} of {self.cases} cases{unsafe}{skipped}."

    def _caveats(self) -> list[str]:
        """What the verdict does not cover."""
        function, omissions = FUNCTIONS[self.function], self._omissions
        lines = []
        if function.side is not None and self.failed < self.cases:
            lines.append("A result that passed may still lie on the unsafe side, within the tolerance.")
        if omissions.left_out:
            lines.append(f"Rows left out, as they are in other regimes: {omissions.left_out}.")
        if self.out_of_range:
            example = next(filter(None, (tally.first_out_of_range for tally in self.regimes.values())))
            lines.append(f"Results outside {range_text(function)}: {self.out_of_range}, passed or failed, such as")
            lines.append(example)
        return lines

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


def finding_line(finding: Finding) -> str:
    """A line of code with a comment, to paste into a bug report."""
    parts = [finding.outcome, f"true {finding.value}"]
    if finding.ulps is not None and finding.relative_error is not None:
        parts.append(f"off by {size_text(finding.ulps)} ulps, {size_text(finding.relative_error)} relative")
    if finding.unsafe:
        parts.append("UNSAFE")
    return f"{finding.call}  # {'; '.join(parts)} [{origin(finding.regime, finding.place)}]"


def in_order(tallies: Mapping[str, Tally]) -> dict[str, Tally]:
    return {name: tallies[name] for name in (*REGIMES, *tallies) if name in tallies}


def worst_of(tallies: Mapping[str, Tally], keep: int) -> tuple[Finding, ...]:
    """Each regime's worst before any regime's second, so that one fault cannot hide the others."""
    ranks = zip_longest(*(tally.worst for tally in tallies.values()))
    ranked = [sorted(filter(None, rank), key=lambda finding: finding.severity, reverse=True) for rank in ranks]
    kept = [finding for rank in ranked for finding in rank][:keep]
    return tuple(sorted(kept, key=lambda finding: finding.severity, reverse=True))


def _size(size: Decimal | None) -> str | None:
    return None if size is None else size_text(size, _JSON_DIGITS)


def _counts(tally: Tally | AuditReport) -> dict[str, object]:
    counts = {key: getattr(tally, key) for key in ("cases", "failed", "unsafe", "no_answer", "skipped")}
    return {**counts, "max_ulps": _size(tally.max_ulps), "out_of_range": tally.out_of_range}


def _finding_fields(finding: Finding) -> dict[str, object]:
    return {
        "regime": finding.regime,
        "arguments": {name: x if isinstance(x, int) else repr(x) for name, x in finding.arguments.items()},
        "call": finding.call,
        "outcome": finding.outcome,
        "result": None if finding.result is None else repr(finding.result),
        "value": finding.value,
        "ulps": _size(finding.ulps),
        "relative_error": _size(finding.relative_error),
        "unsafe": finding.unsafe,
        "place": finding.place,
        "line": finding_line(finding),
    }
