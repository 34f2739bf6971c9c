"""`compression`: Theorem 6.1."""

from typing import Annotated

import typer

from exactbound.bounds.compression import compression_upper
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
from exactbound.inputs import read_counts
from exactbound.registry import THEOREMS


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=BOUNDS_PANEL)(compression)


def compression(
    k: Annotated[str, typer.Argument(metavar="K", help="The errors among the M - SIZE examples left out.")],
    m: Examples,
    size: Annotated[str, typer.Argument(metavar="SIZE", help="The examples that the classifier is rebuilt from.")],
    delta: Delta = None,
    confidence: Confidence = None,
    claim: Claim = None,
    claim_accuracy: ClaimAccuracy = None,
    places: Places = None,
    significant: Significant = None,
    as_json: Json = False,
) -> None:
    """Bound the true error of a classifier that depends on only a few examples.

    Example: exactbound compression 20 60000 90
    """
    output = Output.chosen(as_json, places, significant)
    published = Published.chosen(claim, claim_accuracy)
    kept, examples = read_counts(read_tally("size", size), read_tally("m", m, 1), names=("size", "m"))
    errors = read_tally("k", k, out_of=examples - kept)
    upper = compression_upper(errors, examples, kept, chosen_delta(delta, confidence))
    evidence = f"{counted(errors, 'error')} in the {counted(examples - kept, 'example')} left out, with {kept} kept"
    fields = {"errors": errors, "examples": examples, "size": kept}
    state(output, THEOREMS["compression"], evidence, fields, upper=upper, claim=published)
