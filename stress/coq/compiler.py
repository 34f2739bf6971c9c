"""Calls coqc, and reads what it says."""

import re
import subprocess
from pathlib import Path

REAL_AXIOMS = frozenset(
    {
        "ClassicalDedekindReals.sig_forall_dec",
        "ClassicalDedekindReals.sig_not_dec",
        "Classical_Prop.classic",
        "FunctionalExtensionality.functional_extensionality_dep",
    }
)
# Interval's floats and the exact fractions stand on Coq's machine integers, and on what each operation is said to do.
_PRIMITIVES = """
    add addc addcarryc addmuldiv compare div diveucl diveucl_21 eqb head0 int land leb lor lsl lsr ltb lxor mod mul
    mulc sub subc subcarryc tail0
"""
_SPECIFICATIONS = """
    add_spec addc_def_spec addcarryc_def_spec addmuldiv_def_spec compare_def_spec div_spec diveucl_21_spec
    diveucl_def_spec eqb_correct eqb_refl head0_spec land_spec leb_spec lor_spec lsl_spec lsr_spec ltb_spec lxor_spec
    mod_spec mul_spec mulc_spec of_to_Z sub_spec subc_def_spec subcarryc_def_spec tail0_spec
"""
TABLE_AXIOMS = REAL_AXIOMS.union(
    (f"PrimInt63.{name}" for name in _PRIMITIVES.split()), (f"Uint63.{name}" for name in _SPECIFICATIONS.split())
)


class CheckFailed(Exception):
    pass


def coqc(file: Path, *options: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["coqc", *options, file.name], cwd=file.parent, capture_output=True, text=True, check=False)


def compiled(file: Path, *options: str) -> str:
    """Return what Coq printed. A warning is a failure too."""
    run = coqc(file, *options)
    if run.returncode or run.stderr:
        raise CheckFailed(f"coqc did not accept {file.name}:\n{run.stderr}{_source_at(file, run.stderr)}")
    return run.stdout


def _source_at(file: Path, message: str) -> str:
    place = re.search(r", line (\d+),", message)
    line = int(place[1]) if place else 0
    return "\n".join(file.read_text().splitlines()[max(line - 6, 0) : line])


def check_assumptions(printed: str, expected: frozenset[str]) -> None:
    """Each entry of `Print Assumptions` starts a line, and so does any remark on a check that was turned off."""
    found = set(re.findall(r"^\S+", printed, re.MULTILINE)) - {"Axioms:"}
    if found != expected:
        raise CheckFailed(f"unexpected assumptions: {sorted(found - expected)}; missing: {sorted(expected - found)}")
