"""Breaks the trusted code one edit at a time, in a copy, and shows that a test fails."""

import argparse
import ast
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from bisect import bisect_left, bisect_right
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import accumulate
from pathlib import Path

from stress.edits import Mutant
from stress.mutants import MUTANTS

ROOT = Path(__file__).parent.parent
_PATIENCE = 300
_TESTS_FAILED = 1


@cache
def _source(file: str) -> tuple[str, list[int]]:
    """The text of a file, and the offsets that cut it into its top-level statements."""
    source = (ROOT / "exactbound" / file).read_text(encoding="utf-8")
    line_ends = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]
    return source, [0, *(line_ends[node.end_lineno or 0] for node in ast.parse(source).body), len(source)]


def mutated(file: str, mutant: Mutant) -> str:
    source = (ROOT / "exactbound" / file).read_text(encoding="utf-8")
    if source.count(mutant.old) != 1:
        raise ValueError(f"{mutant.old!r} occurs {source.count(mutant.old)} times in {file}")
    if file.endswith(".py"):
        _check_syntax(file, mutant)
    return source.replace(mutant.old, mutant.new)


def _check_syntax(file: str, mutant: Mutant) -> None:
    source, cuts = _source(file)
    place = source.index(mutant.old)
    # The rest of the file is unchanged. An edit that ends a statement's last line may reach the next statement.
    start = cuts[bisect_right(cuts, place) - 1]
    end = cuts[min(bisect_left(cuts, place + len(mutant.old) + 1), len(cuts) - 1)]
    compile(source[start:end].replace(mutant.old, mutant.new), file, "exec")


def _rebuild(copy: str, sources: str) -> None:
    """A mutant that failed to compile would leave no kernel, whose tests would then be skipped."""
    folder = Path(copy, "exactbound", "float64")
    library = f"_{sources.removesuffix('_source')}.*so"
    for built in folder.glob(library):
        built.unlink()
    for other in folder.glob("*_source"):
        if other.name != sources:
            shutil.rmtree(other)
    command = [sys.executable, "setup.py", "--quiet", "build_ext", "--inplace"]
    done = subprocess.run(command, cwd=copy, capture_output=True, text=True, check=True)
    if not any(folder.glob(library)):
        raise RuntimeError(f"{sources} did not compile:\n{done.stdout}{done.stderr}")


def outcome(file: str, mutant: Mutant | None) -> str:
    with tempfile.TemporaryDirectory() as copy:
        for folder in ("exactbound", "stress", "tests"):
            shutil.copytree(ROOT / folder, Path(copy, folder))
        for name in ("pyproject.toml", "setup.py", "README.md"):
            shutil.copy(ROOT / name, copy)
        if mutant is not None:
            Path(copy, "exactbound", file).write_text(mutated(file, mutant), encoding="utf-8")
        if not file.endswith(".py"):
            _rebuild(copy, Path(file).parent.name)
        command = [sys.executable, "-m", "pytest", "--exitfirst", "--tb=no", *shlex.split(MUTANTS[file][0])]
        try:
            done = subprocess.run(command, cwd=copy, capture_output=True, text=True, timeout=_PATIENCE, check=False)
        except subprocess.TimeoutExpired:
            return "HUNG"
    if done.returncode > _TESTS_FAILED:
        raise RuntimeError(f"the tests of {file} did not run:\n{done.stdout}{done.stderr}")
    if done.returncode:
        return "caught" if mutant is None or not mutant.harmless else "CAUGHT, THOUGH CALLED HARMLESS"
    return "harmless" if mutant is not None and mutant.harmless else "SURVIVED"


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/mutate", description=__doc__)
    parser.add_argument("part", nargs="?", default="", help="only the files whose path holds this text")
    part, tally = parser.parse_args().part, Counter[str]()
    files = [file for file in MUTANTS if part in file]
    if not files:
        parser.error(f"no such file; choose from {', '.join(MUTANTS)}")
    jobs = [(file, mutant) for file in files for mutant in (None, *MUTANTS[file][1])]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for (file, mutant), found in zip(jobs, pool.map(outcome, *zip(*jobs, strict=True)), strict=True):
            if mutant is not None:
                tally[found] += 1
                print(f"{found}: {file}: {mutant.old!r} -> {mutant.new!r}  {mutant.harmless}".rstrip(), flush=True)
            elif found != "SURVIVED":
                pool.shutdown(cancel_futures=True)
                sys.exit(f"the tests of {file} fail with no mutant, so they would prove nothing")
    print(f"{tally.total()} mutants: {dict(tally)}")
    return int(not set(tally) <= {"caught", "harmless"})


if __name__ == "__main__":
    sys.exit(main())
