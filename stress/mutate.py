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
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import accumulate
from pathlib import Path

from stress.edits import Mutant, Verdict
from stress.mutants import MUTANTS
from stress.mutation.running import ROOT, verdicts
from stress.mutation.targets import GROUPS, Group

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


def listed_verdicts(files: list[str], text: str, workers: int | None) -> Iterator[Verdict]:
    chosen = {file: [each for each in MUTANTS[file][1] if text in _edit(each)] for file in files}
    jobs = [(file, mutant) for file in files if chosen[file] for mutant in (None, *chosen[file])]
    with ThreadPoolExecutor(workers) as pool:
        for (file, mutant), found in zip(jobs, pool.map(lambda job: outcome(*job), jobs), strict=True):
            if mutant is not None:
                yield Verdict(found, file, _edit(mutant), mutant.harmless)
            elif found != "SURVIVED":
                pool.shutdown(cancel_futures=True)
                sys.exit(f"the tests of {file} fail with no mutant, so they would prove nothing")


def _edit(mutant: Mutant) -> str:
    return f"{mutant.old!r} -> {mutant.new!r}"


def report(runs: dict[str, Iterator[Verdict]]) -> int:
    """Prints each verdict as it comes, then the counts, and gives the exit status."""
    tallies = {name: Counter[str]() for name in runs}
    for name, run in runs.items():
        for found, file, edit, why in run:
            tallies[name][found] += 1
            print(f"{found}: {file}: {edit}  {why}".rstrip(), flush=True)
    for name, tally in tallies.items():
        print(f"{name}: {tally.total()} mutants: {dict(tally)}")
    return int(any(found.isupper() for tally in tallies.values() for found in tally))


def chosen_groups(part: str, tests: str | None) -> dict[str, Group]:
    groups = {}
    for name, group in GROUPS.items():
        if files := {file: skipped for file, skipped in group.files.items() if part in file or part == name}:
            groups[name] = Group(tests or group.tests, files)
    return groups


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/mutate", description=__doc__)
    add = parser.add_argument
    add("part", nargs="?", default="", help="only the files whose path holds this text, or the group of this name")
    add("--only", choices=("listed", "generated"), help="only this kind of mutant")
    add("--match", default="", metavar="TEXT", help="only the mutants whose edit holds this text")
    add("--survivors", action="store_true", help="only the generated mutants that their last run did not catch")
    add("--file", help="only the generated mutants of this Python file of the library, which may be in no group")
    add("--tests", help="pytest's arguments for generated mutants; by default the group's, or the package's folder")
    add("--workers", type=int, default=os.cpu_count(), help="how many listed mutants run at once")
    return parser


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    file = options.file and options.file.removeprefix("exactbound/")
    if file and not (file.endswith(".py") and (ROOT / "exactbound" / file).is_file()):
        parser.error(f"{file} is not a Python file under exactbound/")
    groups = {} if options.only == "listed" else chosen_groups(file or options.part, options.tests)
    if file and not groups:
        folder = Path("tests", *Path(file).parent.parts[:1])
        groups = {file: Group(options.tests or str(folder if (ROOT / folder).is_dir() else "tests"), {file: ""})}
    runs = {name: verdicts(group, options.match, options.survivors) for name, group in groups.items()}
    files = [each for each in MUTANTS if options.part in each]
    if files and not (file or options.survivors or options.only == "generated"):
        runs["listed"] = listed_verdicts(files, options.match, options.workers)
    if not runs:
        known = {*MUTANTS, *(each for group in GROUPS.values() for each in group.files)}
        parser.error(f"no such file; choose from {', '.join(sorted(known))}, or use --file")
    return report(runs)


if __name__ == "__main__":
    sys.exit(main())
