import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from stress.coq.compiler import CheckFailed
from stress.coq.development import check_development
from stress.coq.exports import check_hard_claims, check_table


def _passes(check: Callable[[Path], str]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        try:
            print(check(Path(folder)), flush=True)
        except CheckFailed as failure:
            print(f"FAILED: {failure}", flush=True)
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/check-coq", description="Run Coq on the theorems and on exports.")
    parser.add_argument("--claims", type=int, default=60, help="how many seeded claims to export")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if not shutil.which("coqc"):
        parser.error("coqc was not found; on Debian, install coq and libcoq-interval")
    hard_claims = partial(check_hard_claims, count=arguments.claims, seed=arguments.seed)
    with ThreadPoolExecutor(2) as pool:
        passed = list(pool.map(_passes, [check_table, check_development, hard_claims]))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
