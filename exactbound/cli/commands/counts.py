"""`interval`, `upper` and `lower`: the test set and Occam bounds, from a count or a rounded rate."""

from dataclasses import dataclass
from typing import Annotated

import typer

from exactbound.bounds.holdout import HOLDOUT, METHOD
from exactbound.bounds.occam import OCCAM
from exactbound.bounds.reported_rates import error_counts, read_tally
from exactbound.cli.claims import Published
from exactbound.cli.options import (
    BOUNDS_PANEL,
    Claim,
    ClaimAccuracy,
    Confidence,
    Delta,
    Json,
    Places,
    Significant,
    chosen_delta,
    option_for,
)
from exactbound.cli.output import Output
from exactbound.cli.statements import state
from exactbound.declarations.theorems import counted
from exactbound.errors import InvalidInput
from exactbound.inputs import DIGITS, read_counts, read_delta, warn_of_levels
from exactbound.numerics.expressions import both
from exactbound.numerics.rational import HALF
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Side

_OCCAM = "Occam's razor, for errors on the training set (give one)"
_RATE = "A rounded rate, in place of K (give one)"

Counts = Annotated[list[str], typer.Argument(metavar="K M", help="K errors among M examples; with a rate, M alone.")]
Method = Annotated[str, option_for(METHOD)]
Prior = Annotated[str | None, option_for(OCCAM.inputs["prior"], _OCCAM)]
Bits = Annotated[str | None, option_for(OCCAM.inputs["bits"], _OCCAM)]
Nats = Annotated[str | None, option_for(OCCAM.inputs["nats"], _OCCAM)]
Accuracy = Annotated[
    str | None, typer.Option("--accuracy", metavar="R", help="Such as 76.1% or 0.761.", rich_help_panel=_RATE)
]
ErrorRate = Annotated[
    str | None,
    typer.Option("--error-rate", metavar="R", help="Such as 23.9% or 0.239.", rich_help_panel=_RATE),
]


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=BOUNDS_PANEL)(interval)
    _register_side(app, "upper", "above", "exactbound upper 600 60000 --bits 1100 --claim 0.035")
    _register_side(app, "lower", "below", "exactbound lower --accuracy 76.1% 50000")


def interval(
    counts: Counts,
    delta: Delta = None,
    confidence: Confidence = None,
    method: Method = "exact",
    prior: Prior = None,
    bits: Bits = None,
    nats: Nats = None,
    accuracy: Accuracy = None,
    error_rate: ErrorRate = None,
    places: Places = None,
    significant: Significant = None,
    as_json: Json = False,
) -> None:
    """Bound the true error on both sides, with half of delta for each.

    Example: exactbound interval 38 100 --delta 0.1 --places 4
    """
    sample = _Sample.read(counts, accuracy, error_rate)
    output = Output.chosen(as_json, places, significant)
    level = read_delta(chosen_delta(delta, confidence))
    _report(output, ("lower", "upper"), sample, level, method, {"prior": prior, "bits": bits, "nats": nats})
    warn_of_levels([level])


def _register_side(app: typer.Typer, side: Side, direction: str, example: str) -> None:
    summary = f"Bound the true error from {direction}.\n\nExample: {example}"

    @app.command(side, help=summary, rich_help_panel=BOUNDS_PANEL)
    def one_side(
        counts: Counts,
        delta: Delta = None,
        confidence: Confidence = None,
        method: Method = "exact",
        prior: Prior = None,
        bits: Bits = None,
        nats: Nats = None,
        accuracy: Accuracy = None,
        error_rate: ErrorRate = None,
        claim: Claim = None,
        claim_accuracy: ClaimAccuracy = None,
        places: Places = None,
        significant: Significant = None,
        as_json: Json = False,
    ) -> None:
        sample = _Sample.read(counts, accuracy, error_rate)
        output = Output.chosen(as_json, places, significant)
        published = Published.chosen(claim, claim_accuracy, beside_accuracy=accuracy is not None)
        priors = {"prior": prior, "bits": bits, "nats": nats}
        _report(output, (side,), sample, read_delta(chosen_delta(delta, confidence)), method, priors, published)


@dataclass(frozen=True)
class _Sample:
    fewest: int
    most: int
    examples: int

    @staticmethod
    def read(counts: list[str], accuracy: str | None, error_rate: str | None) -> "_Sample":
        if accuracy is None and error_rate is None:
            if len(counts) != 2:
                raise InvalidInput("give two numbers, K errors and M examples, or M with --accuracy or --error-rate")
            examples = read_tally("m", counts[1], 1)
            k, m = read_counts(read_tally("k", counts[0], out_of=examples), examples)
            return _Sample(k, k, m)
        if len(counts) != 1:
            raise InvalidInput("--accuracy and --error-rate take the place of K, so give M alone")
        m = read_tally("m", counts[0], 1)
        return _Sample(*error_counts(m, accuracy=accuracy, error_rate=error_rate), m)

    def __str__(self) -> str:
        examples = counted(self.examples, "example")
        if self.fewest == self.most:
            return f"{counted(self.most, 'error')} in {examples}"
        return f"{self.fewest} to {self.most} errors in {examples}, taking the worst count for each side"


def _report(
    output: Output,
    sides: tuple[Side, ...],
    sample: _Sample,
    delta: Real,
    method: str,
    priors: dict[str, str | None],
    claim: Published | None = None,
) -> None:
    prior = {name: value for name, value in priors.items() if value is not None}
    theorem = OCCAM if prior else HOLDOUT
    level = both(delta, HALF) if len(sides) == 2 else delta
    worst = {"lower": sample.fewest, "upper": sample.most}
    shared = {"m": sample.examples, "delta": level, "method": method, **prior}
    bounds = {side: theorem.definition(side).bound(DIGITS, k=worst[side], **shared) for side in sides}
    evidence = str(sample) + "".join(f", with {name} = {value}" for name, value in prior.items())
    fields = {
        "method": method,
        "fewest_errors": sample.fewest,
        "most_errors": sample.most,
        "examples": sample.examples,
    }
    state(output, theorem, evidence, fields, lower=bounds.get("lower"), upper=bounds.get("upper"), claim=claim)
