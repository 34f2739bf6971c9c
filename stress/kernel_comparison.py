"""Holds the array functions, on each build of the kernel and in each rounding, against the engine alone."""

import argparse
import os
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from exactbound import arrays
from exactbound.arrays import engine
from exactbound.float64 import kernel
from exactbound.results.floats import Floats
from stress.kernel_batches import BATCH, Batch, batch


@contextmanager
def using(build: kernel.Kernel | None) -> Iterator[None]:
    """With None, the library runs as it does where there was no compiler."""
    with patch.object(kernel, "active", build):
        yield


def compare(drawn: Batch, *, whole: bool) -> tuple[Counter[str], list[str]]:
    """How many results the kernel decided and left, and a line for each that differs.

    If `whole`, the array function runs in full. Otherwise the elements that it leaves to the engine are only counted.
    """
    counts, failures = Counter[str](), []
    for build in kernel.builds():
        for rounding, expected in zip(Floats._fields, drawn.expected.T, strict=True):
            call = partial(getattr(arrays, drawn.name), **drawn.keywords, rounding=rounding)
            with using(build):
                with patch.object(engine, "complete"):
                    found = call()
                is_left = np.isnan(found)
                found = call() if whole else np.where(is_left, expected, found)
            counts.update(decided=int((~is_left).sum()), left=int(is_left.sum()))
            # Comparing the bits tells the two zeros apart.
            for place in np.flatnonzero(found.view(np.int64) != expected.copy().view(np.int64)):
                arguments = tuple(drawn.arguments[place].tolist())
                failures.append(f"{drawn.name}{arguments}, {rounding}, {build}: {found[place]}, not {expected[place]}")
    return counts, failures


def _run(options: argparse.Namespace, number: int) -> tuple[Counter[str], list[str]]:
    warnings.simplefilter("error")
    with using(None):
        drawn = batch(options.seed, number, options.batch, options.keep)
    return compare(drawn, whole=not options.kernel_only)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/compare-kernel", description=__doc__)
    parser.add_argument("--elements", type=int, default=10**7)
    parser.add_argument(
        "--batch", type=int, default=BATCH, help="elements for one function, before the next one's turn"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the engine's answers for the next run")
    parser.add_argument("--kernel-only", action="store_true", help="do not compute again what the kernel leaves")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options, counts, failed = parser.parse_args(), Counter[str](), 0
    if kernel.active is None:
        sys.exit("the compiled kernel is missing")
    if options.keep is not None:
        options.keep.mkdir(parents=True, exist_ok=True)
    numbers = range(-(-options.elements // options.batch))
    with ProcessPoolExecutor(options.jobs) as pool:
        for done, failures in pool.map(partial(_run, options), numbers):
            counts += done
            failed += len(failures)
            for failure in failures:
                print(failure, flush=True)
    print(f"{len(numbers) * options.batch:,} elements in 3 roundings, on {kernel.builds()}")
    print(f"the kernel decided {counts['decided']:,} results and left {counts['left']:,}; {failed} differ")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
