"""The steps of a derivation. A step's kind follows from how it is checked, so no author chooses its label."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from proofs.checker.domains import Range, described
from proofs.checker.rules import Rule
from proofs.checker.terms import Claim
from proofs.checker.verdicts import decide

Kind = Literal["symbolic", "finite", "cited", "refutation", "control"]


@dataclass(frozen=True, eq=False)
class Step:
    """Claims that must be shown true, and perhaps one that must be shown false. With neither, it is cited."""

    says: str
    true: tuple[Claim, ...] = ()
    given: Sequence[Range] = ()
    by: Sequence[Rule] = ()
    false: Claim | None = None
    is_control: bool = False
    in_coq: str = ""  # for a cited step, the lemmas in coq/ that prove it, and how much of it

    @property
    def kind(self) -> Kind:
        if self.false is not None:
            return "control" if self.is_control else "refutation"
        if not self.true:
            return "cited"
        return "symbolic" if self.given and not any(values.is_finite for values in self.given) else "finite"

    @property
    def lead(self) -> str:
        """What goes before the words, so that a false claim is never read as asserted."""
        return {"control": "Wrong version: ", "refutation": "False claim: "}.get(self.kind, "")

    @property
    def claims(self) -> tuple[Claim, ...]:
        return self.true if self.false is None else (self.false, *self.true)

    @property
    def label(self) -> str:
        """What a pass means."""
        values = described(self.given)
        rules = f", by {' and '.join(rule.text for rule in self.by)}" if self.by else ""
        counterexample = f"a certified counterexample exists among {values}" if values else "certified false"
        return {
            "symbolic": f"proved for all {values}{rules}",
            "finite": f"checked only for {values}{rules}" if values else "checked at these numbers only",
            "cited": f"proved in Coq: {self.in_coq}" if self.in_coq else "taken on trust",
            "refutation": counterexample,
            "control": counterexample,
        }[self.kind]

    def check(self) -> tuple[bool, str]:
        """Whether the step passes, with the counterexample or the reason for failure."""
        detail = ""
        for claim in self.claims:
            verdict = decide(claim, self.given, self.by)
            if verdict.answer != ("false" if claim is self.false else "true"):
                return False, f"{claim.text}: {verdict.detail or 'it is true'}"
            detail = detail or verdict.detail
        return True, detail


def holds(says: str, *claims: Claim, given: Sequence[Range] = (), by: Sequence[Rule] = ()) -> Step:
    if not claims:
        raise ValueError("a step without a claim is cited")
    return Step(says, claims, given, by)


def cited(says: str, *, in_coq: str = "") -> Step:
    return Step(says, in_coq=in_coq)


def refuted(says: str, claim: Claim, *figures: Claim, given: Sequence[Range] = ()) -> Step:
    """A claim that must be shown false, and the figures that say by how much."""
    return Step(says, figures, given, false=claim)


def with_control(step: Step, says: str, wrong: Claim) -> tuple[Step, Step]:
    """A step, then a wrong version of it that is checked on the same values by the same rules."""
    return step, replace(step, says=says, true=(), false=wrong, is_control=True)
