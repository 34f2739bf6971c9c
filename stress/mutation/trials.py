"""Tries the generated mutants of some files: one pytest session, which forks for each mutant.

It runs in a copy of the repository. It reads a `Job` from standard input, and writes one `Trial` a line, all as JSON.
"""

import ast
import gc
import importlib
import json
import mmap
import os
import resource
import signal
import sys
import time
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple, NoReturn, TextIO

import coverage
import hypothesis
import pytest
from _pytest.runner import runtestprotocol

from stress.mutation.generation import generated
from stress.mutation.patching import install, live_caches, live_functions

# A test may take this much processor time, beyond twice what it took with no mutant.
_SPARE_SECONDS = 1.0
_SPARE_BYTES = 1 << 30
# For a mutant that waits and uses no processor.
_PATIENCE = 300
_PASSED, _FAILED, _OUT_OF_MEMORY, _BROKEN = 0, 10, 11, 12


class Job(NamedTuple):
    """`wanted` has, for each file, the keys to try, each with the test that caught it last time or else ""."""

    tests: list[str]
    skipped: dict[str, list[str]]
    wanted: dict[str, dict[str, str]]


class Trial(NamedTuple):
    """The outcome is "caught", "hung" (over the limit of time or memory), "survived" or "unreached"."""

    file: str
    key: str
    outcome: str
    test: str


class _Test(NamedTuple):
    item: pytest.Item
    seconds: float
    lines: dict[str, set[int]]


class _Plugin:
    def __init__(self, job: Job, out: TextIO) -> None:
        self.job, self.out, self.is_child = job, out, False
        self.paths = {file: str(Path("exactbound", file).resolve()) for file in job.wanted}
        for file, path in self.paths.items():
            module = importlib.import_module(f"exactbound.{file.removesuffix('.py').replace('/', '.')}")
            if module.__file__ != path:
                raise RuntimeError(f"{file} was imported from outside the copy")
        # A child writes here which of its tests it has reached.
        self.progress = mmap.mmap(-1, 4)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        # Writing the report of a failure would take longer than most tests.
        if self.is_child and call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            os._exit(_OUT_OF_MEMORY if call.excinfo.errisinstance(MemoryError) else _FAILED)

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if session.testsfailed or not session.items:
            pytest.exit("the tests could not be collected", 1)
        caches, functions = live_caches(), live_functions(set(self.paths.values()))
        tests = self.measured(session.items, [each.cache_clear for each in caches])
        # A collection in a child would copy every page.
        gc.freeze()
        for file, wanted in self.job.wanted.items():
            path = self.paths[file]
            tree = ast.parse(Path(path).read_text(encoding="utf-8"))
            for mutant in generated(tree, set(self.job.skipped[file])):
                if mutant.key not in wanted:
                    continue
                reaching = [test for test in tests if not test.lines[path].isdisjoint(mutant.lines)]
                reaching.sort(key=lambda test: test.item.nodeid != wanted[mutant.key])
                outcome, killer = self.tried(partial(install, mutant, tree, functions[path, mutant.function]), reaching)
                if killer:
                    # Neighbouring mutants tend to fall to the same test.
                    tests.sort(key=lambda test: test is not killer)
                trial = Trial(file, mutant.key, outcome, killer.item.nodeid if killer else "")
                print(json.dumps(trial), file=self.out, flush=True)
        return True

    def measured(self, items: list[pytest.Item], clearers: list[Callable[[], None]]) -> list[_Test]:
        """Runs each test with no mutant, which also does the lazy imports. The quickest come first."""
        tracer = coverage.Coverage(data_file=None, config_file=False, include=list(self.paths.values()))
        seconds = {}
        with tracer.collect():
            for item in items:
                tracer.switch_context(item.nodeid)
                start = time.process_time()
                reports = runtestprotocol(item, log=False)
                if failures := [report.longreprtext for report in reports if report.failed]:
                    pytest.exit(f"{item.nodeid} fails with no mutant, so it would prove nothing:\n{failures[0]}", 1)
                if all(report.passed for report in reports):
                    seconds[item] = time.process_time() - start
                for clear in clearers:
                    clear()
        tests = {item.nodeid: _Test(item, seconds[item], {p: set() for p in self.paths.values()}) for item in seconds}
        for path in self.paths.values():
            for line, names in tracer.get_data().contexts_by_lineno(path).items():
                for name in tests.keys() & names:
                    tests[name].lines[path].add(line)
        return sorted(tests.values(), key=lambda test: test.seconds)

    def tried(self, mutate: Callable[[], None], tests: list[_Test]) -> tuple[str, _Test | None]:
        if not tests:
            return "unreached", None
        if not (child := os.fork()):
            self.run_child(mutate, tests)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status == _PASSED:
            return "survived", None
        # GMP aborts when it has no memory.
        if status not in (_FAILED, _OUT_OF_MEMORY, -signal.SIGPROF, -signal.SIGALRM, -signal.SIGABRT):
            raise RuntimeError(f"the process of a mutant ended with status {status}")
        return "caught" if status == _FAILED else "hung", tests[int.from_bytes(self.progress[:])]

    def run_child(self, mutate: Callable[[], None], tests: list[_Test]) -> NoReturn:
        try:
            self.is_child = True
            mutate()
            pages = int(Path("/proc/self/statm").read_text(encoding="ascii").split()[0])
            most = pages * mmap.PAGESIZE + _SPARE_BYTES
            resource.setrlimit(resource.RLIMIT_AS, (most, most))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            for place, test in enumerate(tests):
                self.progress[:] = place.to_bytes(4)
                # Neither signal has a handler, so they end the process even inside a long call to C.
                signal.setitimer(signal.ITIMER_PROF, _SPARE_SECONDS + 2 * test.seconds)
                signal.alarm(_PATIENCE)
                runtestprotocol(test.item, log=False)
            os._exit(_PASSED)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(_BROKEN)


def main() -> int:
    job = Job(*json.load(sys.stdin))
    out = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    # Shrinking a failure is wasted here. The tests' own profile inherits this.
    hypothesis.settings.register_profile("mutants", phases=[hypothesis.Phase.explicit, hypothesis.Phase.generate])
    hypothesis.settings.load_profile("mutants")
    options = ["-qq", "--capture=sys", *(f"-pno:{name}" for name in ("cacheprovider", "xdist", "faulthandler"))]
    return pytest.main([*options, *job.tests], plugins=[_Plugin(job, out)])


if __name__ == "__main__":
    sys.exit(main())
