"""`coqc` on a table of 20 ImageNet rows, beside one sum of 12,000 terms in Interval's 60-bit floats."""

import re
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.measure import Report, duration
from stress.coq.compiler import compiled
from stress.coq.exports import exactbound, exported

_ROUNDS = 3
_SUM = """
From Coq Require Import ZArith.
From Interval Require Import Specific_bigint Specific_ops Float_full.
Module F := SpecificFloat BigIntRadix2.
Module I := FloatIntervalFull F.
Definition bits := F.PtoP 60.
Definition whole := I.fromZ bits.
Definition odds := I.div bits (whole 2433) (whole 7567).
Definition step '(j, term, sum) :=
  let next := I.div bits (I.mul bits (I.mul bits term odds) (whole (50000 - j))) (whole (j + 1)) in
  ((j + 1)%Z, next, I.add bits sum next).
Time Eval vm_compute in N.iter 12000 step (0%Z, whole 1, whole 1).
"""


def run(report: Report) -> None:
    if not shutil.which("coqc"):
        print("Skipped: coqc was not found.")
        return
    sums, tables = [], []
    with tempfile.TemporaryDirectory() as name:
        results, certificate, single_sum = (Path(name) / file for file in ("results.csv", "Table.json", "Sum.v"))
        results.write_text("name,examples,accuracy (%)\n" + "".join(f"m{i},50000,{70.3 + i:.1f}\n" for i in range(20)))
        exactbound("table", results, "--accuracy", "--percent", "--places", "2", "--certificate", certificate)
        table = exported(certificate)
        single_sum.write_text(_SUM)
        for _ in range(_ROUNDS):
            sums.append(float(re.findall(r"Finished transaction in ([0-9.]+)", compiled(single_sum))[0]))
            start = time.perf_counter()
            compiled(table)
            tables.append(time.perf_counter() - start)
    one_sum, whole_file = statistics.median(sums), statistics.median(tables)
    report.table(["the sum alone", "`coqc` on the whole file"], [[duration(one_sum), duration(whole_file)]])
    report.at_most("the table / the sum", whole_file / one_sum, 50)
