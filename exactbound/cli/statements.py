"""Reports a theorem's bounds: what holds, with what probability, and for which classifier."""

from collections.abc import Mapping

import typer

from exactbound.cli.claims import Published, judge
from exactbound.cli.output import Output
from exactbound.cli.status import Status
from exactbound.declarations.theorems import Theorem
from exactbound.inputs import DIGITS, read_real
from exactbound.numerics.expressions import clipped, total
from exactbound.results.confidence import confidence
from exactbound.results.enclosure import Bound, bound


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
    chances = (read_real("delta", each.failure_probability) for each in bounds)
    failure = bound(clipped(total(chances)), "upper", DIGITS)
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
    ]
    # --places is for the bounds: it would round a small delta away.
    chance = str(failure)
    summary: dict[str, object] = {"lower": lower, "upper": upper, "failure_probability": chance, "vacuous": vacuous}
    judgement = None if claim is None else judge(claim, bounds[0])
    if judgement is not None:
        lines.append(judgement.sentence)
        summary.update(judgement.fields)
    output.report(lines, {**summary, "theorem": theorem.name, **fields})
    if judgement is not None and not judgement.verified:
        raise typer.Exit(Status.REFUTED)
