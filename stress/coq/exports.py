"""Compiles exported tables, and the same tables with one number made false."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from exactbound.export import coq_text
from exactbound.export.coq_file import TABLE_HEADING
from exactbound.verify import read_number
from stress.coq.certificates import EDGES, TIES, certificate_of, seeded
from stress.coq.compiler import TABLE_AXIOMS, CheckFailed, check_assumptions, compiled, coqc
from stress.coq.development import ROOT

_CLAIM = re.compile(r"side := (Upper|Lower); value := ([0-9.]+);.*?AccuracyPercent \(([0-9.]+)\)", re.DOTALL)


def exactbound(*arguments: str | Path) -> None:
    run = subprocess.run([sys.executable, "-m", "exactbound", *arguments], capture_output=True, text=True, check=False)
    if run.returncode:
        raise CheckFailed(run.stderr)


def exported(certificate: Path) -> Path:
    exactbound("export", certificate, "--format", "coq", "--output", certificate.with_suffix(".v"))
    return certificate.with_suffix(".v")


def check_hard_claims(folder: Path, count: int, seed: int) -> str:
    certificate = folder / "Hard.json"
    tight = [*TIES, *seeded(count, seed)]
    certificate.write_text(json.dumps(certificate_of([*tight, *EDGES])))
    file = exported(certificate)
    text = file.read_text()
    file.write_text(text + "".join(_refusal(text, row, claim) for row, (_, claim) in enumerate(tight)))
    check_assumptions(compiled(file), TABLE_AXIOMS)
    return f"Coq accepts {len(TIES)} ties, {len(EDGES)} edges and {count} seeded claims, and no tighter values."


def _refusal(text: str, row: int, claim: dict[str, str]) -> str:
    """A goal that the checker refuses the next value. It would fail if the export had weakened the claim."""
    name = f"row_{row}_{claim['side']}"
    record, advice = re.findall(rf"Definition {name} := (.*?\|}}).*?check_is_right (.*?)\)\. ", text, re.DOTALL)[0]
    tighter = read_number(name, _next(claim["value"], -1 if claim["side"] == "upper" else 1))
    record = re.sub("value := .*?;", f"value := {coq_text.number(tighter)};", record)
    return f"Goal check {advice} {record} = false.\nProof. vm_compute. reflexivity. Qed.\n"


def check_table(folder: Path) -> str:
    certificate = folder / "Table.json"
    options = ("--simultaneous", "--accuracy", "--percent", "--places", "2", "--certificate", certificate)
    exactbound("table", ROOT / "examples/theorems.csv", *options)
    file = exported(certificate)
    check_assumptions(compiled(file), TABLE_AXIOMS)

    text = file.read_text()
    for wrong, theorem in (falsified := list(_falsified(text))):
        file.write_text(wrong)
        _check_rejected(file, theorem)
    return f"Coq accepts the exported table, and rejects it after each of {len(falsified)} changes."


def _falsified(text: str) -> Iterator[tuple[str, str]]:
    """Yield each false version, and the end of the name of the theorem that must fail."""
    claims = list(_CLAIM.finditer(text, text.index(TABLE_HEADING)))
    if len(claims) != 4:
        raise CheckFailed(f"the table should have a holdout row and an Occam row, but has {len(claims)} claims")
    for claim in claims:
        inward = -1 if claim[1] == "Upper" else 1
        printed_moved = _moved(text, claim, 3, -inward)
        yield _moved(printed_moved, claim, 2, inward), "_is_safe"
    yield printed_moved, "_is_printed"
    yield re.sub(r"(affordable \[[^]]*; )1/4\]", r"\g<1>251/1000]", text), "_within_delta"


def _moved(text: str, claim: re.Match[str], group: int, units: int) -> str:
    return text[: claim.start(group)] + _next(claim[group], units) + text[claim.end(group) :]


def _next(value: str, units: int) -> str:
    number = read_number("a value", value)
    return str(Decimal(f"{number.coefficient + units}e{number.exponent}"))


def _check_rejected(file: Path, theorem: str) -> None:
    """It must fail at that theorem, because the checker answered false."""
    run = coqc(file)
    place = re.search(r', line (\d+),.*Unable to unify "true" with "false"', run.stderr, re.DOTALL)
    if not run.returncode or not place:
        raise CheckFailed(f"a false table was not rejected by the checker:\n{run.stderr}")
    before = "\n".join(file.read_text().splitlines()[: int(place[1])])
    if not (failed := re.findall(r"^Theorem (\w+)", before, re.MULTILINE)[-1]).endswith(theorem):
        raise CheckFailed(f"a false table was rejected at {failed}, and not at a theorem named *{theorem}")
