"""Reports a theorem's bounds: what holds, with what probability, and for which classifier."""

from collections.abc import Mapping

import typer

from exactbound.bounds.selection import selected
from exactbound.cli.claims import Published
from exactbound.cli.output import Output
from exactbound.cli.status import Status
from exactbound.declarations.parameters import Given
from exactbound.declarations.theorems import Theorem
from exactbound.inputs import DIGITS, warn_of_levels
from exactbound.numerics.expressions import both
from exactbound.numerics.rational import rational
from exactbound.numerics.real import Real
from exactbound.results.claims import judge
from exactbound.results.confidence import confidence
from exactbound.results.enclosure import Bound, Side, bound
from exactbound.results.provenance import Risk


def bound_and_state(
    output: Output,
    theorem: Theorem,
    given: Mapping[Side, Given],
    delta: Real,
    evidence: str,
    fields: Mapping[str, object],
    *,
    candidates: int | None = None,
    claim: Published | None = None,
) -> None:
    """Compute and print the sides in `given`, which together spend δ, for the best of so many candidates."""
    spent = both(delta, rational(1, theorem.parts(len(given))))
    level, shared = spent, Risk(spent) if theorem.one_event else None
    if candidates is not None:
        level, fields = both(spent, rational(1, candidates)), {**fields, "best_of": candidates}
    bounds = {}
    for side, arguments in given.items():
        definition = theorem.definition(side)
        risk = shared or (None if candidates is None else Risk(spent))
        bounds[side] = definition.bound_at(definition.read({**arguments, "delta": level}), DIGITS, risk)
    stated = theorem if candidates is None else selected(theorem, candidates)
    state(output, stated, evidence, fields, lower=bounds.get("lower"), upper=bounds.get("upper"), claim=claim)
    if len(given) == 2:
        warn_of_levels([delta])


def state(
    output: Output,
    theorem: Theorem,
    evidence: str,
    fields: Mapping[str, object],
    *,
    lower: Bound | None = None,
    upper: Bound | None = None,
    claim: Published | None = None,
) -> None:
    """Print one or both bounds, and the verdict on a claim about a single one."""
    bounds = [each for each in (lower, upper) if each is not None]
    chance_of_any = Risk(None, tuple(each._risk for each in bounds)).total()
    assert chance_of_any is not None, "a theorem states its chance of failure"
    failure = bound(chance_of_any, "upper", DIGITS)
    vacuous = (lower is None or lower == theorem.range.least) and (upper is None or upper == theorem.range.greatest)
    shown = [output.real(each) for each in bounds]
    if len(shown) == 2:
        extent = f"in [{', '.join(shown)}]"
    else:
        extent = f"at least {shown[0]}" if upper is None else f"at most {shown[0]}"
    sources = " and ".join(sorted({str(each.theorem) for each in bounds}))
    lines = [
        f"With probability at least {confidence(failure)}, the {theorem.quantity} of {theorem.classifier} is {extent}.",
        *(["This is vacuous: it holds for any classifier."] if vacuous else []),
        f"By the {theorem.title} ({sources}), from {evidence}.",
        f"It assumes that the examples are {theorem.sampling}, and that {theorem.assumption}.",
        *([theorem.remark] if theorem.remark else []),
    ]
    # --places is for the bounds: it would round a small delta away.
    chance = str(failure)
    summary: dict[str, object] = {"lower": lower, "upper": upper, "failure_probability": chance, "vacuous": vacuous}
    judgement = None if claim is None else judge(claim, bounds[0])
    if claim is not None and judgement is not None:
        lines.append(claim.verdict(judgement))
        summary.update(judgement.fields)
    output.report(lines, {**summary, "theorem": theorem.name, **fields})
    if judgement is not None and not judgement.verified:
        raise typer.Exit(Status.REFUTED)
