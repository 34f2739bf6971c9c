"""`interval`, `upper` and `lower`: the test set, anytime and Occam bounds, from a count or a rounded rate."""

from dataclasses import dataclass
from typing import Annotated

import typer

from exactbound.bounds.anytime import ANYTIME
from exactbound.bounds.holdout import HOLDOUT, METHOD
from exactbound.bounds.occam import OCCAM
from exactbound.bounds.reported_rates import error_counts, read_tally
from exactbound.cli.claims import Published
from exactbound.cli.options import (
    BOUNDS_PANEL,
    Anytime,
    BestOf,
    Claim,
    ClaimAccuracy,
    Confidence,
    Delta,
    Json,
    Places,
    Significant,
    chosen_candidates,
    chosen_delta,
    option_for,
)
from exactbound.cli.output import Output
from exactbound.cli.statements import bound_and_state
from exactbound.declarations.theorems import Theorem, counted
from exactbound.errors import InvalidInput
from exactbound.inputs import read_counts, read_delta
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
    best_of: BestOf = None,
    anytime: Anytime = False,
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
    choice = _Choice.read(method, best_of, anytime, prior=prior, bits=bits, nats=nats)
    _report(output, ("lower", "upper"), sample, read_delta(chosen_delta(delta, confidence)), choice)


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
        best_of: BestOf = None,
        anytime: Anytime = False,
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
        choice = _Choice.read(method, best_of, anytime, prior=prior, bits=bits, nats=nats)
        _report(output, (side,), sample, read_delta(chosen_delta(delta, confidence)), choice, published)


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


@dataclass(frozen=True)
class _Choice:
    """The theorem that the flags ask for."""

    theorem: Theorem
    method: str
    prior: dict[str, str]
    candidates: int | None

    @staticmethod
    def read(method: str, best_of: str | None, anytime: bool, **priors: str | None) -> "_Choice":
        prior = {name: value for name, value in priors.items() if value is not None}
        if prior and (anytime or best_of is not None):
            flag = "--anytime" if anytime else "--best-of"
            raise InvalidInput(f"give {flag} or --{next(iter(prior))}, not both: a prior is for training errors")
        if anytime and METHOD.read(method) != "exact":
            raise InvalidInput(f"--anytime has no method {method!r}; leave --method out")
        theorem = OCCAM if prior else HOLDOUT
        return _Choice(ANYTIME if anytime else theorem, method, prior, chosen_candidates(best_of))


def _report(
    output: Output,
    sides: tuple[Side, ...],
    sample: _Sample,
    delta: Real,
    choice: _Choice,
    claim: Published | None = None,
) -> None:
    worst = {"lower": sample.fewest, "upper": sample.most}
    given = {side: {"k": worst[side], "m": sample.examples, "method": choice.method, **choice.prior} for side in sides}
    evidence = str(sample) + "".join(f", with {name} = {value}" for name, value in choice.prior.items())
    fields = {
        "method": choice.method,
        "fewest_errors": sample.fewest,
        "most_errors": sample.most,
        "examples": sample.examples,
    }
    bound_and_state(output, choice.theorem, given, delta, evidence, fields, candidates=choice.candidates, claim=claim)
