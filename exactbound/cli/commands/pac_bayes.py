"""`pac-bayes`: Theorem 5.1."""

from typing import Annotated

import typer

from exactbound.bounds.pac_bayes import CONSTANTS
from exactbound.bounds.reported_rates import read_tally
from exactbound.cli.claims import Published
from exactbound.cli.options import (
    BOUNDS_PANEL,
    Claim,
    ClaimAccuracy,
    Confidence,
    Delta,
    Examples,
    Json,
    Places,
    Significant,
    chosen_delta,
)
from exactbound.cli.output import Output
from exactbound.cli.statements import counted, state
from exactbound.inputs import read_count
from exactbound.registry import THEOREMS


def register(app: typer.Typer) -> None:
    app.command("pac-bayes", rich_help_panel=BOUNDS_PANEL)(pac_bayes)


def pac_bayes(
    error: Annotated[
        str,
        typer.Argument(
            metavar="ERROR",
            help="The posterior's mean training error, such as 0.028 or 2.8%. It is taken as exact, so round it up.",
        ),
    ],
    divergence: Annotated[str, typer.Argument(metavar="DIVERGENCE", help="KL(posterior || prior), in nats.")],
    m: Examples,
    delta: Delta = None,
    confidence: Confidence = None,
    constant: Annotated[str, typer.Option("--constant", metavar="C", help=f"One of {', '.join(CONSTANTS)}.")] = "m+1",
    draws: Annotated[
        str | None, typer.Option("--draws", metavar="N", help="ERROR is the mean of N independent draws.")
    ] = None,
    draws_delta: Annotated[
        str | None,
        typer.Option("--draws-delta", metavar="D", help="The chance that the draws mislead; it adds to delta."),
    ] = None,
    claim: Claim = None,
    claim_accuracy: ClaimAccuracy = None,
    places: Places = None,
    significant: Significant = None,
    as_json: Json = False,
) -> None:
    """Bound the true error of a stochastic classifier.

    Example: exactbound pac-bayes 0.02 5 100 --constant xi
    """
    output, theorem = Output.chosen(as_json, places, significant), THEOREMS["pac-bayes"]
    published = Published.chosen(claim, claim_accuracy)
    level = chosen_delta(delta, confidence)
    examples = read_tally("m", m, 1)
    upper = theorem.upper(error, divergence, examples, level, constant=constant, draws=draws, draws_delta=draws_delta)
    estimated = "" if draws is None else f", estimated from {counted(read_count('draws', draws), 'draw')},"
    evidence = (
        f"a training error of exactly {error}{estimated} on {counted(examples, 'example')} "
        f"and a divergence of {divergence} nats, with the constant {constant}"
    )
    state(output, theorem, evidence, {"examples": examples, "constant": constant}, upper=upper, claim=published)
