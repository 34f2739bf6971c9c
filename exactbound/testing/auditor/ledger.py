"""Gathers the verdicts of an audit, case by case, and decides which failures fail the run."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from exactbound.testing.auditor.failure_log import FailureLog
from exactbound.testing.auditor.judging import Failure, Tally
from exactbound.testing.auditor.known_failures import KnownFailures
from exactbound.testing.calls import Arguments

FailOn: TypeAlias = Literal["any", "unsafe"]
FAIL_ON: tuple[FailOn, ...] = ("any", "unsafe")


@dataclass
class Ledger:
    keep: int  # how many of each regime's worst failures
    fail_on: FailOn
    known: KnownFailures | None
    tallies: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    log: FailureLog = field(default_factory=FailureLog)

    def add(self, regime: str, arguments: Arguments, tally: Tally) -> Tally:
        """`tally` is that of one case. It comes back with its failure weighed."""
        if self.known is not None:
            self.known.meet(arguments, fails=bool(tally.failed))
        if tally.failed:
            failure = self._weighed(tally.worst[0])
            self.log.add(failure)
            tally = replace(tally, worst=[failure], known=int(failure.known), blocking=int(failure.blocking))
        self.tallies[regime].add(tally, self.keep)
        return tally

    def _weighed(self, failure: Failure) -> Failure:
        allows_safe = self.fail_on == "unsafe"
        known = self.known is not None and self.known.covers(failure, allows_safe=allows_safe)
        # What is no number is no safe bound either.
        is_safe = failure.result is not None and not failure.unsafe
        return replace(failure, known=known, blocking=not known and not (allows_safe and is_safe))
