"""Runs a group of generated mutants in a copy of the repository, and judges each against the explanations."""

import ast
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from stress.edits import Verdict
from stress.mutation.explanations import explanations
from stress.mutation.generation import generated
from stress.mutation.targets import Group
from stress.mutation.trials import Job, Trial

ROOT = Path(__file__).parent.parent.parent
_LAST_RUN = ROOT / ".mutation_cache"
_CAUGHT = ("caught", "hung")
# A process with threads cannot be forked safely.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}


def keys(file: str, skipped: str, root: Path = ROOT) -> list[str]:
    tree = ast.parse((root / "exactbound" / file).read_text(encoding="utf-8"))
    return [mutant.key for mutant in generated(tree, set(skipped.split()))]


def judged(outcome: str, why: str) -> str:
    if outcome in _CAUGHT:
        return "CAUGHT, THOUGH CALLED HARMLESS" if why else outcome
    return "harmless" if why else outcome.upper()


def verdicts(group: Group, text: str = "", only_survivors: bool = False) -> Iterator[Verdict]:
    """Those of the mutants whose key holds `text`."""
    explained = explanations()
    reasons = {file: explained.get(file, {}) for file in group.files}
    last = {file: _last_run(file) for file in group.files}
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"), dirs_exist_ok=True)
        wanted: dict[str, dict[str, str]] = {}
        for file, skipped in group.files.items():
            present = keys(file, skipped, Path(copy))
            for key in sorted(reasons[file].keys() - present):
                yield Verdict("EXPLAINED, BUT GONE", file, key, reasons[file][key])
            for key in present:
                outcome, test = last[file].get(key, ("", ""))
                if text in key and not (only_survivors and outcome in _CAUGHT):
                    wanted.setdefault(file, {})[key] = test
        if not wanted:
            return
        job = Job(shlex.split(group.tests), {file: group.files[file].split() for file in wanted}, wanted)
        try:
            for file, key, outcome, test in _trials(job, copy):
                last[file][key] = [outcome, test]
                why = reasons[file].get(key, "")
                yield Verdict(judged(outcome, why), file, key, why)
        finally:
            _LAST_RUN.mkdir(exist_ok=True)
            for file in wanted:
                _record(file).write_text(json.dumps(last[file], indent=0), encoding="utf-8")


def _trials(job: Job, copy: str) -> Iterator[Trial]:
    command = [sys.executable, "-m", "stress.mutation.trials"]
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as log:
        json.dump(job, given)
        given.seek(0)
        with subprocess.Popen(
            command, cwd=copy, env=os.environ | _ENVIRONMENT, stdin=given, stdout=subprocess.PIPE, stderr=log
        ) as process:
            yield from (Trial(*json.loads(line)) for line in process.stdout or ())
        if process.returncode:
            log.seek(0)
            raise RuntimeError(f"the mutants of {', '.join(job.wanted)} did not run:\n{log.read()}")


def _record(file: str) -> Path:
    return _LAST_RUN / f"{file.replace('/', '.')}.json"


def _last_run(file: str) -> dict[str, list[str]]:
    """Each mutant's last outcome, and the test that caught it."""
    return dict(json.loads(_record(file).read_text(encoding="utf-8"))) if _record(file).exists() else {}
