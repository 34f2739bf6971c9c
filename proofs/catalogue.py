"""The derivations, in reading order."""

import importlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from proofs.checker.terms import Definition
from proofs.notation import SHARED
from proofs.spot_checks import SpotCheck
from proofs.steps import Step

# The name of a derivation is that of its module, with hyphens.
MODULES = {
    module.replace("_", "-"): f"proofs.{package}.{module}"
    for package, modules in (
        ("derivations", "binomial_tail kl chernoff realizable agnostic pac_bayes_constants pac_bayes gaussian_kl"),
        ("derivations", "margin tightness difference loss anytime selection"),
        ("derivations", "density_series tail_ratio tail_root kl_root xi normal_tail normal_root p_value"),
        ("errata", "lower_bound worked_examples occam_tightness compression_tightness pac_bayes_tightness"),
        ("errata", "wrong_steps traps"),
    )
    for module in modules.split()
}
NOTATION = list(dict.fromkeys(definition for function in SHARED for definition in function.uses))


@dataclass(frozen=True)
class Outcome:
    step: Step | SpotCheck
    ok: bool
    detail: str


@dataclass(frozen=True)
class Derivation:
    name: str
    title: str
    summary: str
    steps: Sequence[Step | SpotCheck]

    @property
    def definitions(self) -> list[Definition]:
        """The names that its claims use, each after those that it is defined from."""
        used = (definition for step in self.steps for claim in step.claims for definition in claim.gap.uses)
        return list(dict.fromkeys(used))

    def check(self) -> Iterator[Outcome]:
        for step in self.steps:
            try:
                yield Outcome(step, *step.check())
            except Exception as error:
                # A crash fails a step of any kind. Above all, it does not count as the rejection of a control.
                yield Outcome(step, False, f"crashed with {type(error).__name__}: {error}")


def load(name: str) -> Derivation:
    module = importlib.import_module(MODULES[name])
    title, _, summary = (module.__doc__ or name).partition("\n\n")
    return Derivation(name, title, " ".join(summary.split()), module.STEPS)
