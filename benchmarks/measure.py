"""Timing side by side, and reporting as Markdown."""

import multiprocessing
import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

from mpmath.libmp import NoConvergence

Name = TypeVar("Name")

LADDER = ((38, 100), (500, 10**4), (12000, 5 * 10**4), (10**5, 10**6), (10**8, 10**9), (10**14, 10**15))


def side_by_side(rivals: Mapping[Name, Callable[[int], object]], *, rounds: int, calls: int = 1) -> dict[Name, float]:
    """The median seconds for one call of each rival.

    They take turns, so that a busy machine slows all alike. Each call gets a new index, from which
    to make an input that no cache has seen. An untimed first call pays for imports.
    """
    samples: dict[Name, list[float]] = {name: [] for name in rivals}
    for rival in rivals.values():
        rival(rounds * calls)
    for turn in range(rounds):
        for name, rival in rivals.items():
            start = time.perf_counter()
            for index in range(turn * calls, (turn + 1) * calls):
                rival(index)
            samples[name].append((time.perf_counter() - start) / calls)
    return {name: statistics.median(times) for name, times in samples.items()}


def seconds_within(limit: float, call: Callable[[], object]) -> float | None:
    """The time of a call that may never return, in a process of its own. None if it is too slow or gives up."""
    with multiprocessing.Pool(1) as pool:
        try:
            return pool.apply_async(partial(_timed, call)).get(limit)
        except (multiprocessing.TimeoutError, ValueError, NoConvergence):
            return None


def _timed(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def peak_megabytes() -> float:
    """The most memory that this process has held."""
    status = Path("/proc/self/status")
    if status.exists():
        # On Linux, getrusage would count the parent's memory as well.
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def nudged(value: float, index: int) -> float:
    """A new input for each index, as costly as the value itself."""
    return value * (1 + index * 1e-9)


def rung_name(k: int, m: int) -> str:
    return "({}, {})".format(*(f"{n:.0e}".replace("+0", "").replace("+", "") if n % 10**4 == 0 else n for n in (k, m)))


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


@dataclass
class Report:
    missed: list[str] = field(default_factory=list)

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        print()
        for cells in (header, ["---"] * len(header), *rows):
            print("|", " | ".join(map(str, cells)), "|")
        print(flush=True)

    def note(self, what: str, measured: float) -> None:
        print(f"- {what}: {measured:.3g}", flush=True)

    def at_most(self, what: str, measured: float, target: float) -> None:
        self._judge(what, measured, f"at most {target:g}", measured <= target)

    def at_least(self, what: str, measured: float, target: float) -> None:
        self._judge(what, measured, f"at least {target:g}", measured >= target)

    def _judge(self, what: str, measured: float, target: str, met: bool) -> None:
        print(f"- {what}: {measured:.3g} (target {target}: {'met' if met else 'MISSED'})", flush=True)
        if not met:
            self.missed.append(what)
