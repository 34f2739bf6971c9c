"""The terms of an audit, whatever its subject: the tolerances, the type, and which failures fail the run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from typing import NamedTuple, TypeVar

from exactbound.declarations.definitions import Definition
from exactbound.errors import InvalidInput
from exactbound.files.source import FilePath
from exactbound.inputs import printable, read_choice, read_count, read_nonnegative, refusal, shown
from exactbound.numerics.rational import ZERO
from exactbound.numerics.real import Real
from exactbound.testing.auditor.failure_log import MAX_LOGGED
from exactbound.testing.auditor.judging import Judge, Tally
from exactbound.testing.auditor.known_failures import KnownFailures
from exactbound.testing.auditor.ledger import FAIL_ON, FailOn, Ledger
from exactbound.testing.auditor.report import AuditReport, in_order, worst_of
from exactbound.testing.auditor.results_file import Omissions
from exactbound.testing.auditor.subjects import Subject
from exactbound.testing.calls import read_function
from exactbound.testing.cases.scope import Scope
from exactbound.testing.dtypes import FLOAT64, Dtype, read_dtype

Progress = Callable[[int, int | None], object]
_Read = TypeVar("_Read")

_MAX_WORST = 1000
# Fewer answers of many digits may all be float32 by chance.
_TELLING_ANSWERS = 5


class _Tolerance(NamedTuple):
    size: Real
    text: str  # as it was given

    @staticmethod
    def read(name: str, value: object) -> _Tolerance:
        return _Tolerance(read_nonnegative(name, value), value.strip() if isinstance(value, str) else shown(value))


def option_name(prefix: str, argument: str) -> str:
    """An argument of `audit`, or with the prefix "--" its flag."""
    return prefix + argument.replace("_", "-").replace("regimes", "regime") if prefix else argument


def read_path(name: str, path: object) -> FilePath:
    if not isinstance(path, str | PathLike):
        raise refusal(name, path, "the path of a file")
    return path


@dataclass(frozen=True)
class Terms:
    """`dtype` and `rtol` are None if they were not given, since a file may then decide them."""

    function: Definition
    dtype: Dtype | None
    max_examples: int | None
    rtol: _Tolerance | None
    atol: _Tolerance | None
    fail_on: FailOn
    known_failures: FilePath | None
    keep: int
    prefix: str  # "--" if messages should name flags

    @staticmethod
    def read(function: object, prefix: str = "", **options: object) -> Terms:
        """`options` holds the arguments of `audit` by name, with None for those not given."""
        entry = read_function(function)

        def optional(argument: str, read: Callable[[str, object], _Read]) -> _Read | None:
            return None if options[argument] is None else read(option_name(prefix, argument), options[argument])

        fail_on = read_choice(option_name(prefix, "fail_on"), options["fail_on"], FAIL_ON)
        if fail_on == "unsafe" and entry.side is None:
            raise InvalidInput(
                f"{entry.name} is no bound, so it has no unsafe side; leave out {option_name(prefix, 'fail_on')}"
            )
        return Terms(
            entry,
            optional("dtype", read_dtype),
            Scope.read(entry, FLOAT64.name, options["max_examples"], prefix).max_examples,
            optional("rtol", _Tolerance.read),
            optional("atol", _Tolerance.read),
            fail_on,
            optional("known_failures", read_path),
            read_count(f"{prefix}worst", options["worst"], 0, _MAX_WORST),
            prefix,
        )

    def name(self, argument: str) -> str:
        return option_name(self.prefix, argument)

    def scope(self, usual: Dtype = FLOAT64) -> Scope:
        return Scope(self.dtype or usual, self.max_examples)

    def judge(self, dtype: Dtype) -> Judge:
        return Judge(self.function, self._rtol(dtype).size, ZERO if self.atol is None else self.atol.size, dtype)

    def ledger(self) -> Ledger:
        known = None if self.known_failures is None else KnownFailures(self.known_failures, self.function)
        return Ledger(self.keep, self.fail_on, known)

    def report(
        self,
        ledger: Ledger,
        scope: Scope,
        notes: list[str],
        title: str,
        version: str | None,
        *,
        subject: Subject | None = None,
        seed: int | None = None,
        omissions: Omissions | None = None,
        vectors: str | None = None,
    ) -> AuditReport:
        regimes, total = in_order(ledger.tallies), Tally()
        for tally in regimes.values():
            total.add(tally, 0)
        return AuditReport(
            function=self.function.name,
            cases=total.cases,
            failed=total.failed,
            unsafe=total.unsafe,
            no_answer=total.no_answer,
            skipped=total.skipped,
            max_ulps=total.max_ulps,
            regimes=regimes,
            worst=worst_of(regimes, self.keep),
            subject=title,
            version=version,
            call=subject.description if subject else None,
            setup=subject.setup if subject else None,
            rtol=self._rtol(scope.dtype).text,
            seed=seed,
            notes=tuple(map(printable, [*notes, *self._notes(ledger, scope, total)])),
            out_of_range=total.out_of_range,
            missing=total.missing,
            known=total.known,
            blocking=total.blocking,
            fixed=() if ledger.known is None else ledger.known.fixed,
            dtype=scope.dtype.name,
            max_examples=scope.max_examples,
            atol=self._atol_text,
            fail_on=self.fail_on,
            _omissions=omissions or Omissions(),
            _log=ledger.log,
            _vectors=vectors,
            _known_failures=None if ledger.known is None else ledger.known.source,
        )

    @property
    def _atol_text(self) -> str | None:
        return None if self.atol is None else self.atol.text

    def _rtol(self, dtype: Dtype) -> _Tolerance:
        return self.rtol or _Tolerance.read(self.name("rtol"), dtype.rtol)

    def _notes(self, ledger: Ledger, scope: Scope, total: Tally) -> list[str]:
        terms = {"rtol": self._rtol(scope.dtype).text, "atol": self._atol_text, "dtype": scope.dtype.name}
        notes = [] if ledger.known is None else ledger.known.notes(terms)
        is_narrow = total.long_answers >= _TELLING_ANSWERS and not total.has_double
        if self.dtype is None and scope.dtype == FLOAT64 and total.failed and is_narrow:
            notes.append(
                "every result looks like a float32, but was judged as a float64; "
                f"if the code computes in float32, give {self.name('dtype')} float32"
            )
        if total.failed > MAX_LOGGED:
            notes.append(f"failures[] lists only the first {MAX_LOGGED} failures")
        return notes
