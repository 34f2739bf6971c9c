"""Runs mypy as a user would."""

import os
import re
import subprocess
import sys
from pathlib import Path


def lines_refused(accepted, refused, folder):
    """Runs the code `accepted`, and gives the lines of it and of `refused` that mypy objects to."""
    exec(accepted, {})
    lines = [*accepted.splitlines(), *refused]
    (folder / "use.py").write_text("\n".join(lines), encoding="utf-8")
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--ignore-missing-imports",
        "--follow-imports=silent",
        "use.py",
    ]
    environment = os.environ | {"MYPYPATH": str(Path(__file__).parent.parent)}
    report = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False).stdout
    numbers = {int(number) for number in re.findall(r"^use\.py:(\d+): error", report, re.MULTILINE)}
    return [lines[number - 1] for number in sorted(numbers)]
