"""Runs seeded cases under a cap on time and memory. Case N of a seed is the same on every run."""

import argparse
import os
import resource
import signal
import sys
import time
import warnings
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from exactbound.errors import DoubtfulInput
from stress import cases, parsers
from stress.cases import Case

_KINDS: dict[str, Mapping[Callable[[Case], None], int]] = {"values": cases.WEIGHTS, "parsers": parsers.WEIGHTS}
# Processor time for one case, its oracle included, and the address space of one worker.
_SECONDS, _BYTES = 5, 2 << 30
_CHUNK = 250


class Hang(BaseException):
    """Not an Exception, so that no handler in the library can swallow it."""


def run_chunk(kind: str, seed: int, numbers: range) -> tuple[Counter[str], list[str]]:
    """How many cases of each sort ran, and a line for each that failed."""
    counts, failures, weights = Counter[str](), [], _KINDS[kind]
    for number in numbers:
        case = Case(f"{seed} {number}")
        (check,) = case.choices(list(weights), list(weights.values()))
        counts[check.__name__] += 1
        try:
            signal.setitimer(signal.ITIMER_PROF, _SECONDS)
            check(case)
        except (Exception, Hang) as error:
            failures.append(f"case {number}: {case.called[:1000]}: {type(error).__name__} {str(error)[-600:]}")
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    return counts, failures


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
    options, failed = parser.parse_args(), 0
    for kind in _KINDS:
        numbers, counts, start = (
            range(options.first, options.first + getattr(options, kind)),
            Counter[str](),
            time.time(),
        )
        chunks = [numbers[place : place + _CHUNK] for place in range(0, len(numbers), _CHUNK)]
        with ProcessPoolExecutor(options.jobs, initializer=_set_caps) as pool:
            for done, failures in pool.map(partial(run_chunk, kind, options.seed), chunks):
                counts += done
                failed += len(failures)
                for failure in failures:
                    print(kind, failure, flush=True)
        print(
            f"{kind}: {counts.total():,} cases in {time.time() - start:.0f} s: {dict(counts.most_common())}", flush=True
        )
    print(f"{failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
