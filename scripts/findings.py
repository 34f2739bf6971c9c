"""Audits SciPy, R, GSL and Boost.Math, and prints the table of docs/findings.md.

It needs Debian's g++, r-base-core, libgsl-dev and libboost-math-dev.
"""

import argparse
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from exactbound.registry import FUNCTIONS
from exactbound.testing import AuditReport, audit
from exactbound.testing.calls import takes_counts
from exactbound.testing.cases.families import CASES

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
LIBRARIES = "SciPy", "R", "GSL", "Boost"


def build_drivers(folder: Path) -> dict[str, list[str | Path]]:
    gsl, boost = folder / "results_gsl", folder / "results_boost"
    subprocess.run(["cc", EXAMPLES / "results_gsl.c", "-o", gsl, "-lgsl", "-lgslcblas", "-lm"], check=True)
    subprocess.run(["c++", "-O2", EXAMPLES / "results_boost.cpp", "-o", boost], check=True)
    return {"R": ["Rscript", EXAMPLES / "results.R"], "GSL": [gsl], "Boost": [boost]}


def vectors_for(library: str, name: str, folder: Path) -> Path:
    """Only vectors that the library can take. GSL's counts have 32 bits, and binom.test lists every count up to m."""
    most = None
    if library == "GSL" and takes_counts(FUNCTIONS[name]):
        most = 2**32 - 1
    elif (library, name) == ("R", "binomial_pvalue"):
        most = 10**6
    path = folder / f"vectors-{name}-{most or 'all'}.csv"
    if not path.exists():
        limit = ["--max-examples", str(most)] if most else []
        subprocess.run([sys.executable, "-m", "exactbound", "vectors", name, *limit, "--output", path], check=True)
    return path


def round_trip(library: str, driver: Sequence[str | Path], name: str, folder: Path) -> AuditReport | None:
    vectors, results = vectors_for(library, name, folder), folder / f"{library}-{name}.csv"
    run = subprocess.run([*driver, vectors, results], capture_output=True, text=True)
    if "has no counterpart" in run.stderr:
        return None
    if run.returncode:
        sys.exit(run.stderr)
    return audit(name, results=results, vectors=vectors)


def cells(report: AuditReport | None) -> list[str]:
    """The failures among the ordinary cases, and among all the others."""
    if report is None:
        return ["", ""]
    ordinary = report.regimes["ordinary"]
    if report.skipped or report.missing:
        sys.exit(f"some cases were skipped or have no result, so the counts would mislead:\n{report}")
    counts = (ordinary.failed, ordinary.unsafe), (report.failed - ordinary.failed, report.unsafe - ordinary.unsafe)
    usual, extreme = (f"{failed} ({unsafe})" if unsafe else str(failed) for failed, unsafe in counts)
    return [f"**{usual}**" if ordinary.failed else f"0; {ordinary.max_ulps:,.0f} ulps", extreme]


def print_table(names: Sequence[str], folder: Path) -> None:
    drivers = build_drivers(folder)
    print("| function |", " | ".join(f"{library}: ordinary | extreme" for library in LIBRARIES), "|")
    print("| --- |" + " --: | --: |" * len(LIBRARIES))
    versions = set()
    for name in names:
        has_peer = any(peer.package == "scipy" for peer in CASES[name].peers)
        reports = {"SciPy": audit(name, peer="scipy", max_stalls=2000) if has_peer else None}
        reports |= {library: round_trip(library, driver, name, folder) for library, driver in drivers.items()}
        for library, report in reports.items():
            if report is not None:
                (folder / f"{library}-{name}.txt").write_text(f"{report}\n", encoding="utf-8")
                versions.add(f"{library} {report.as_json()['subject_version']}")
        if any(reports.values()):
            print(
                f"| `{name}` |", " | ".join(cell for each in reports.values() for cell in cells(each)), "|", flush=True
            )
    print(f"\nVersions: {', '.join(sorted(versions))}.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/findings", description=__doc__)
    parser.add_argument("functions", nargs="*", metavar="FUNCTION", help="by default, all that have vectors")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder for the vectors, results and reports")
    options = parser.parse_args()
    if unknown := set(options.functions) - set(FUNCTIONS):
        parser.error(f"no vectors for {', '.join(sorted(unknown))}")
    if options.keep is not None:
        if options.keep.exists():
            parser.error(f"{options.keep} exists already")
        options.keep.mkdir(parents=True)
    with TemporaryDirectory() as scratch:
        print_table(options.functions or list(CASES), (options.keep or Path(scratch)).resolve())


if __name__ == "__main__":
    main()
