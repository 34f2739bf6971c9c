"""Compiles coq/, and checks what its theorems assume."""

import re
import shutil
import subprocess
from pathlib import Path

from proofs.catalogue import MODULES, load
from proofs.steps import Step
from stress.coq.compiler import REAL_AXIOMS, check_assumptions, compiled

ROOT = Path(__file__).parents[2]
THEOREMS = (
    "test_set_upper",
    "test_set_lower",
    "chernoff",
    "occam_upper",
    "occam_lower",
    "occam_tightness",
    "pac_bayes",
    "compression",
)
_NAMESPACE = ("-Q", ".", "Exactbound")


def lemmas_in_proofs() -> set[str]:
    """The lemmas that docs/proofs.md says prove one of its steps."""
    marks = [step.in_coq for name in MODULES for step in load(name).steps if isinstance(step, Step)]
    return {lemma for mark in marks for lemma in re.findall(r"\b[A-Z]\w+\.[a-z]\w+", mark)}


def check_development(folder: Path) -> str:
    sources = [ROOT / "exactbound/export/coq/Binomial.v", *(ROOT / "coq").glob("*.v")]
    for source in sources:
        shutil.copy(source, folder)
    names = [source.name for source in sources]
    for name in subprocess.check_output(["coqdep", *_NAMESPACE, "-sort", *names], cwd=folder, text=True).split():
        compiled(folder / Path(name).name, *_NAMESPACE)

    results = lemmas_in_proofs() | {f"Theorems.{name}" for name in THEOREMS}
    results |= {f"Instances.{name}_instance" for name in THEOREMS}
    everything = folder / "Everything.v"
    everything.write_text(
        f"From Exactbound Require {' '.join(source.stem for source in sources)}.\n"
        f"Definition everything := ({', '.join(f'@{name}' for name in sorted(results))}).\n"
        "Print Assumptions everything.\n"
    )
    check_assumptions(compiled(everything, *_NAMESPACE), REAL_AXIOMS)
    return f"The development compiles. Its {len(THEOREMS)} theorems and their instances assume only the reals."
