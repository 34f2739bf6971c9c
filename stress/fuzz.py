"""Runs seeded cases under a cap on time and memory. Case N of a seed is the same on every run."""

import argparse
import os
import resource
import signal
import sys
import time
import warnings
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate

from exactbound.errors import DoubtfulInput
from stress import draws, parsers, weights
from stress.calls import Case

_KINDS: dict[str, Mapping[weights.Check, int]] = {"values": weights.WEIGHTS, "parsers": parsers.WEIGHTS}
_NAMES = [check.__name__ for checks in _KINDS.values() for check in checks]
# Processor time for one case, its oracle included, and the address space of one worker.
_SECONDS, _BYTES = 5, 2 << 30
_CHUNK = 250


class Hang(BaseException):
    """Not an Exception, so that no handler in the library can swallow it."""


@dataclass
class Tally:
    """For each sort of case: how many ran, how many of them drew long digits, and their processor time."""

    cases: Counter[str] = field(default_factory=Counter)
    long: Counter[str] = field(default_factory=Counter)
    microseconds: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.cases += other.cases
        self.long += other.long
        self.microseconds += other.microseconds

    def __str__(self) -> str:
        rows = [(name, count, self.long[name], self.microseconds[name]) for name, count in self.cases.most_common()]
        rows.append(("total", self.cases.total(), self.long.total(), self.microseconds.total()))
        lines = (f"{name:<22}{count:>10,}{long:>18,}{spent / 1000 / count:>10.2f}" for name, count, long, spent in rows)
        return "\n".join([f"{'kind':<22}{'cases':>10}{f'above {draws.LONG} digits':>18}{'ms each':>10}", *lines])


def run_chunk(kind: str, seed: int, only: list[str] | None, numbers: range) -> tuple[Tally, list[str]]:
    """What ran, and a line for each case that failed."""
    tally, failures, checks = Tally(), [], list(_KINDS[kind])
    totals = list(accumulate(_KINDS[kind].values()))
    for number in numbers:
        case = Case(f"{seed} {number}")
        (check,) = case.choices(checks, cum_weights=totals)
        name, case.long_share, start = check.__name__, weights.long_share(check), time.thread_time_ns()
        if only and name not in only:
            continue
        try:
            signal.setitimer(signal.ITIMER_PROF, _SECONDS)
            check(case)
        except (Exception, Hang) as error:
            failures.append(f"case {number}, {name}: {case.called[:1000]}: {type(error).__name__} {str(error)[-600:]}")
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        tally.cases[name] += 1
        tally.long[name] += case.most_digits > draws.LONG
        tally.microseconds[name] += (time.thread_time_ns() - start) // 1000
    return tally, failures


def _set_caps() -> None:
    def hang(*_: object) -> None:
        raise Hang

    signal.signal(signal.SIGPROF, hang)
    # Damaged input is doubtful on purpose.
    warnings.simplefilter("ignore", DoubtfulInput)
    resource.setrlimit(resource.RLIMIT_AS, (_BYTES, _BYTES))


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    parser.add_argument("--values", type=int, default=1_000_000, help="cases judged by Arb and exact fractions")
    parser.add_argument("--parsers", type=int, default=100_000, help="damaged numbers and files")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--first", type=int, default=0, help="the first case's number, to repeat a failure")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--only", nargs="+", choices=_NAMES, metavar="KIND", help="skip the cases of other kinds")
    options, failed = parser.parse_args(), 0
    for kind in _KINDS:
        numbers, tally, start = range(options.first, options.first + getattr(options, kind)), Tally(), time.time()
        chunks = [numbers[place : place + _CHUNK] for place in range(0, len(numbers), _CHUNK)]
        with ProcessPoolExecutor(options.jobs, initializer=_set_caps) as pool:
            for done, failures in pool.map(partial(run_chunk, kind, options.seed, options.only), chunks):
                tally.add(done)
                failed += len(failures)
                for failure in failures:
                    print(kind, failure, flush=True)
        if tally.cases:
            print(f"{kind}: {tally.cases.total():,} cases in {time.time() - start:.0f} s\n{tally}", flush=True)
    print(f"{failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
