"""Runs the suites named on the command line, or all of them. A suite is a module with `run(report)`."""

import importlib
import os
import pkgutil
import platform
import sys
import warnings
from importlib.metadata import version
from pathlib import Path

from benchmarks import suites
from benchmarks.measure import Report
from exactbound.errors import DoubtfulInput

_PACKAGES = ("gmpy2", "mpmath", "numpy", "scipy", "statsmodels", "python-flint", "scikit-learn")


def processor() -> str:
    info = Path("/proc/cpuinfo")
    names = [line for line in info.read_text().splitlines() if line.startswith("model name")] if info.exists() else []
    return names[0].partition(":")[2].strip() if names else platform.machine()


def main(names: list[str]) -> int:
    known = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    if unknown := set(names) - set(known):
        print(
            f"no suite is called {', '.join(sorted(unknown))}; choose from {', '.join(known)}",
            file=sys.stderr,
        )
        return 2
    packages = ", ".join(f"{name} {version(name)}" for name in _PACKAGES)
    print(f"{processor()}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}, {packages}")
    report = Report()
    # Some suites give odd input on purpose.
    warnings.simplefilter("ignore", DoubtfulInput)
    for name in names or known:
        print(f"\n## {name}", flush=True)
        importlib.import_module(f"{suites.__name__}.{name}").run(report)
    return 1 if report.missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
