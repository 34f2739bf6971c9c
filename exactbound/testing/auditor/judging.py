"""Judges one answer, and tallies many in memory that doesn't grow with their number."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from exactbound.declarations.definitions import Definition, whole_number
from exactbound.numerics.rational import ZERO
from exactbound.numerics.real import Real
from exactbound.results.floats import Floats
from exactbound.testing.auditor.ranking import OF_MISSING, Severity, severity
from exactbound.testing.calls import Arguments
from exactbound.testing.cases.families import CASES
from exactbound.testing.dtypes import FLOAT64, Dtype, printed_float32
from exactbound.testing.tolerance import (
    Error,
    accepted,
    as_real,
    error_of,
    is_unsafe,
    ulp_exponent,
    within_atol,
    within_rtol,
)
from exactbound.testing.truth import Truth

# The answer of a vector that has no row in the results file.
MISSING = "has no result"

_SHOWN_DIGITS = 20


@dataclass(frozen=True)
class Failure:
    """A case that failed. `result` and the errors are None if the code gave no number."""

    regime: str
    arguments: Mapping[str, float]
    call: str
    outcome: str  # "gave 0.5", "raised ...", "gave no answer within 2 s" and so on
    result: float | None
    value: str
    ulps: Decimal | None
    relative_error: Decimal | None
    unsafe: bool
    place: str | None  # in a results file, such as "line 7"
    _severity: Severity
    known: bool = False  # it is in an earlier report
    blocking: bool = True  # it fails the run

    @property
    def missing(self) -> bool:
        return self.outcome == MISSING

    @property
    def severity(self) -> tuple[bool, Severity]:
        return self.blocking, self._severity


@dataclass
class Tally:
    """`max_ulps` is over the answers that were numbers, and None if there was none."""

    cases: int = 0
    failed: int = 0
    unsafe: int = 0
    no_answer: int = 0
    skipped: int = 0
    max_ulps: Decimal | None = None
    worst: list[Failure] = field(default_factory=list)
    out_of_range: int = 0  # passed or failed
    first_out_of_range: str | None = None
    missing: int = 0
    known: int = 0
    blocking: int = 0
    # The signs of code in float32: how many answers had over six digits, and whether any was no float32.
    long_answers: int = 0
    has_double: bool = False

    def add(self, other: "Tally", keep: int) -> None:
        self.cases += other.cases
        self.failed += other.failed
        self.unsafe += other.unsafe
        self.no_answer += other.no_answer
        self.skipped += other.skipped
        self.missing += other.missing
        self.known += other.known
        self.blocking += other.blocking
        self.long_answers += other.long_answers
        self.has_double |= other.has_double
        if other.max_ulps is not None and (self.max_ulps is None or other.max_ulps > self.max_ulps):
            self.max_ulps = other.max_ulps
        self.out_of_range += other.out_of_range
        self.first_out_of_range = self.first_out_of_range or other.first_out_of_range
        for failure in other.worst:
            self._rank(failure, keep)

    def _rank(self, failure: Failure, keep: int) -> None:
        """Keep the `keep` worst failures in order, and of those with the same arguments only the worst."""
        position = bisect_left(self.worst, True, key=lambda old: old.severity < failure.severity)
        if position >= keep or any(old.arguments == failure.arguments for old in self.worst[:position]):
            return
        milder = [old for old in self.worst[position:] if old.arguments != failure.arguments]
        self.worst = [*self.worst[:position], failure, *milder][:keep]


@dataclass(frozen=True)
class Judge:
    function: Definition
    rtol: Real
    atol: Real = ZERO
    dtype: Dtype = FLOAT64

    def tally(
        self,
        regime: str,
        arguments: Arguments,
        truth: Truth,
        floats: Floats,
        answer: float | str,
        call: str,
        place: str | None = None,
    ) -> Tally:
        """The tally of one case. An answer that is text says what the code did instead of giving a number."""
        tally = Tally(cases=1)
        error: Error | None = None
        unsafe, is_count = False, self.function.returns_count
        if not isinstance(answer, str) and not math.isnan(answer):
            number = as_real(answer)
            error = error_of(number, truth, 0 if is_count else ulp_exponent(truth, self.dtype))
            tally.max_ulps = error.ulps
            if not is_in_range(self.function, arguments, answer):
                tally.out_of_range = 1
                tally.first_out_of_range = f"{call}  # gave {answer!r} [{origin(regime, place)}]"
            if isinstance(answer, float) and float(f"{answer:.6g}") != answer:
                tally.long_answers, tally.has_double = 1, printed_float32(answer) is None
            if answer in accepted(truth, floats, self.dtype) or self._is_close(number, truth):
                return tally
            # Of the two floats beside a bound, the safe one has passed. Any other answer is too far to be in doubt.
            if truth.side is not None:
                unsafe = answer in (floats.down, floats.up) or is_unsafe(number, truth)
        failure = Failure(
            regime,
            dict(zip(self.function.arguments, arguments, strict=True)),
            call,
            answer if isinstance(answer, str) else f"gave {answer!r}",
            None if isinstance(answer, str) or error is None else answer,
            str(whole_number(truth.recipe)) if is_count else truth.text(_SHOWN_DIGITS, lenient=True),
            None if error is None else error.ulps,
            None if error is None else error.relative,
            unsafe,
            place,
            OF_MISSING if answer == MISSING else severity(self.function, arguments, truth, error, unsafe),
        )
        tally.failed, tally.worst = 1, [failure]
        if unsafe:
            tally.unsafe = 1
        if error is None:
            tally.no_answer = 1
        if failure.missing:
            tally.missing = 1
        return tally

    def _is_close(self, answer: Real, truth: Truth) -> bool:
        return within_rtol(answer, truth, self.rtol) or (self.atol != ZERO and within_atol(answer, truth, self.atol))


def is_in_range(function: Definition, arguments: Arguments, result: float) -> bool:
    """A result outside the function's range is impossible, however near the truth it lies."""
    least, greatest = function.range
    if (at_most := CASES[function.name].at_most) is not None:
        greatest = arguments[function.arguments.index(at_most)]
    if function.returns_count and result % 1 != 0:
        return False
    return least <= result <= greatest


def range_text(function: Definition) -> str:
    least, greatest = f"{function.range.least:g}", CASES[function.name].at_most or f"{function.range.greatest:g}"
    if function.returns_count:
        return f"the whole numbers from {least} to {greatest}"
    return f"[{least}, {greatest}]"


def origin(regime: str, place: str | None) -> str:
    return regime if place is None else f"{regime}, {place}"
