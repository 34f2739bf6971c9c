"""The failures of an earlier report, which no longer fail a run."""

from collections.abc import Mapping
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from typing import Any

from exactbound.declarations.definitions import Definition
from exactbound.errors import InvalidInput
from exactbound.files.json_records import parse_json
from exactbound.files.source import FilePath, open_source
from exactbound.files.table import quoted
from exactbound.inputs import read_count, read_whole
from exactbound.testing.auditor.judging import Failure
from exactbound.testing.calls import Arguments, call_text

_AGAIN = "make it again with audit --json"
_TERMS = ("rtol", "atol", "dtype")
_UNJUDGED = {"missing": "had no result", "skipped": "were skipped; raise --max-stalls to judge them"}


def _hundredfold(error: str) -> Decimal:
    """An error may have any exponent, which the default context would not hold."""
    if Decimal(error).is_nan():
        raise ValueError("not a number")
    return Context(Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[]).multiply(Decimal(error), 100)


class KnownFailures:
    """Matches failures by their arguments, and notes which of the known ones a run meets."""

    def __init__(self, path: FilePath, function: Definition) -> None:
        self._function = function
        with open_source(path, None) as source:
            self.source = source.name
            if not source.is_json(None):
                raise InvalidInput(f"{self.source}: not a report in JSON; {_AGAIN}")
            report = parse_json(self.source, source.lines(None), None)
        self._kinds: dict[Arguments, set[str]] = {}
        self._much_worse_from: dict[Arguments, Decimal] = {}
        self._worse: set[Arguments] = set()
        for number, failure in enumerate(self._listed(report), 1):
            try:
                arguments, kinds = self._read(failure)
                if failure.get("relative_error") is not None:
                    self._much_worse_from[arguments] = _hundredfold(failure["relative_error"])
            except (InvalidInput, KeyError, TypeError, ValueError, ArithmeticError):
                raise InvalidInput(f"{self.source}: entry {number} of failures[] cannot be read; {_AGAIN}") from None
            # A result that was missing says nothing of the code, and must not excuse what it gives later.
            if "missing" not in kinds:
                self._kinds.setdefault(arguments, set()).update(kinds)
        self._terms = {key: report[key] for key in _TERMS if key in report}
        self._unjudged = {key: read_count(f"{self.source}: {key!r}", report.get(key, 0)) for key in _UNJUDGED}
        self._still_fails: dict[Arguments, bool] = {}

    def _listed(self, report: Any) -> list[Any]:
        if not isinstance(report, dict) or not isinstance(report.get("function"), str):
            raise InvalidInput(f"{self.source}: not the report of an audit; {_AGAIN}")
        if report["function"] != self._function.name:
            raise InvalidInput(
                f"{self.source}: the known failures are of {quoted(report['function'])}, not of {self._function.name}"
            )
        failures = report.get("failures")
        if not isinstance(failures, list):
            raise InvalidInput(f"{self.source}: the report has no list failures[]; {_AGAIN}")
        failed = read_count(f"{self.source}: 'failed'", report.get("failed"))
        if len(failures) != failed:
            raise InvalidInput(
                f"{self.source}: failures[] is incomplete, with {len(failures)} entries where 'failed' is {failed}; "
                "make the report again, with fewer cases if it was too long"
            )
        return failures

    def _read(self, failure: Any) -> tuple[Arguments, set[str]]:
        values = {}
        for parameter in self._function.audited:
            text = failure["arguments"][parameter.name]
            is_count = parameter.domain.kind == "count"
            values[parameter.name] = (
                read_whole(parameter.name, text, None).as_integer_ratio()[0] if is_count else float(text)
            )
        self._function.read(values)
        kinds = {kind for kind in ("unsafe", "missing") if failure.get(kind) is True}
        return tuple(values.values()), kinds | ({"no answer"} if failure.get("result") is None else set())

    def meet(self, arguments: Arguments, *, fails: bool) -> None:
        if arguments in self._kinds:
            self._still_fails[arguments] = fails or self._still_fails.get(arguments, False)

    def covers(self, failure: Failure, *, allows_safe: bool) -> bool:
        """A known failure is new again if it has become unsafe, or if its result is missing.

        Where the run `allows_safe` misses anyway, one of those excuses nothing.
        """
        arguments = tuple(failure.arguments.values())
        kinds = self._kinds.get(arguments)
        if kinds is None or failure.missing:
            return False
        limit = self._much_worse_from.get(arguments)
        if limit is not None and (failure.relative_error is None or failure.relative_error > limit):
            self._worse.add(arguments)
        if failure.unsafe:
            return "unsafe" in kinds
        return bool(kinds) or not allows_safe or failure.result is not None

    @property
    def fixed(self) -> tuple[str, ...]:
        """The calls that were judged, and now pass."""
        name, names = self._function.name, self._function.arguments
        passing = (arguments for arguments, fails in self._still_fails.items() if not fails)
        return tuple(call_text(name, dict(zip(names, arguments, strict=True))) for arguments in passing)

    def notes(self, terms: Mapping[str, str | None]) -> list[str]:
        """`terms` has this run's tolerances and type."""
        notes = [
            f"no failure is known for {count} cases that {_UNJUDGED[key]}"
            for key, count in self._unjudged.items()
            if count
        ]
        if unmet := len(self._kinds) - len(self._still_fails):
            notes.append(f"{unmet} of its failures are not among the cases judged")
        if self._worse:
            notes.append(f"{len(self._worse)} of its failures are now 100 times as far off, or give no number")
        if others := [key for key, value in self._terms.items() if value != terms[key]]:
            notes.append(
                f"it was made with another {' and '.join(others)}, so it may excuse more or less than you mean"
            )
        return [f"{self.source}: {note}" for note in notes]
