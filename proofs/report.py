"""What a run prints, as text or as JSON."""

import textwrap
from collections import Counter
from collections.abc import Sequence

from proofs.catalogue import Derivation, Outcome
from proofs.checker.terms import Definition

_WIDTH = 110
_INDENT = " " * 20
_COUNTED_AS = {
    "symbolic": "proved for all values",
    "finite": "checked on finite ranges",
    "cited": "taken on trust",
    "refutation": "claims refuted",
    "control": "negative controls rejected",
    "spot check": "spot checks of the code, by sampling",
}
# Programs read the released JSON, so there a spot check keeps this kind, and the key "ties".
_SPOT_CHECK_IN_JSON = "tie"
CAVEAT = "The text audited is a preprint converted to text, so the journal version (JMLR 6, 2005) may differ."


def heading(derivation: Derivation) -> str:
    lines = [f"{derivation.name}: {derivation.title}", _filled(derivation.summary, "  ")]
    return "\n".join([*lines, *(f"    {_defined(definition)}" for definition in derivation.definitions), ""])


def entry(outcome: Outcome) -> str:
    step = outcome.step
    lines = [f"  {_mark(outcome):<7}{step.kind:<11}{_filled(_stated(outcome), _INDENT).lstrip()}"]
    lines += [f"{_INDENT}  {formula}" for formula in _formulas(outcome)]
    if not outcome.ok:
        lines.append(_filled(f"Not shown: {outcome.detail}", _INDENT))
    elif step.kind != "cited":
        shown = step.label if step.false is None else f"certified {outcome.detail}"
        lines.append(_filled(f"({shown})", _INDENT))
    return "\n".join(lines)


def _mark(outcome: Outcome) -> str:
    if not outcome.ok:
        return "FAILED"
    return "--" if outcome.step.kind == "cited" else "ok"


def _stated(outcome: Outcome) -> str:
    return f"{outcome.step.lead}{outcome.step.says}"


def summary(outcomes: Sequence[Outcome]) -> str:
    passed = Counter(outcome.step.kind for outcome in outcomes if outcome.ok)
    lines = [f"{passed[kind]:5} {words}" for kind, words in _COUNTED_AS.items()]
    failed = sum(not outcome.ok for outcome in outcomes)
    if any(outcome.step.kind == "refutation" for outcome in outcomes):
        lines.append(CAVEAT)
    lines.append(f"{failed} FAILED." if failed else "No step failed.")
    return "\n".join(lines)


def as_json(runs: Sequence[tuple[Derivation, list[Outcome]]]) -> dict[str, object]:
    records = [
        {
            "derivation": derivation.name,
            "claim": " ".join([_stated(outcome), "; ".join(_formulas(outcome))]).strip(),
            "kind": _SPOT_CHECK_IN_JSON if outcome.step.kind == "spot check" else outcome.step.kind,
            "ok": outcome.ok,
            "label": outcome.step.label,
            "detail": outcome.detail,
        }
        for derivation, outcomes in runs
        for outcome in outcomes
    ]
    # Sampling is no kind of proof, so the spot checks stand apart from the steps.
    return {
        "ok": all(record["ok"] for record in records),
        "steps": [record for record in records if record["kind"] != _SPOT_CHECK_IN_JSON],
        "ties": [record for record in records if record["kind"] == _SPOT_CHECK_IN_JSON],
        "note": CAVEAT,
    }


def _formulas(outcome: Outcome) -> list[str]:
    return [f"false: {claim.text}" if claim is outcome.step.false else claim.text for claim in outcome.step.claims]


def _defined(definition: Definition) -> str:
    name, meaning = definition.name.text, definition.meaning
    return f"{name} is {meaning}" if isinstance(meaning, str) else f"{name} = {meaning.text}"


def _filled(text: str, indent: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False)
