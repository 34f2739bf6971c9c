"""`grid`: a lookup table of test set bounds."""

from typing import Annotated

import typer

from exactbound.cli.commands.table import (
    TABLES_PANEL,
    Accuracy,
    Certificate,
    Destination,
    Format,
    OutputPath,
    Percent,
    Plot,
    Sides,
    doubts_left_to_notes,
)
from exactbound.cli.options import Json, Places, Significant


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=TABLES_PANEL)(grid)


def grid(
    errors: Annotated[str, typer.Option("--errors", metavar="K,...", help="Counts or ranges: 0..5,10,20.")],
    examples: Annotated[str, typer.Option("--examples", metavar="M,...", help="Likewise: 100..500:100,1e6.")],
    delta: Annotated[
        str | None, typer.Option("--delta", metavar="D,...", help="The chances of failure. By default 0.05.")
    ] = None,
    confidence: Annotated[
        str | None, typer.Option("--confidence", metavar="C,...", help="In place of --delta: 0.95,99%.")
    ] = None,
    sides: Sides = "both",
    accuracy: Accuracy = False,
    percent: Percent = False,
    places: Places = None,
    significant: Significant = None,
    format: Format = None,
    as_json: Json = False,
    output: OutputPath = None,
    certificate: Certificate = None,
    plot: Plot = None,
) -> None:
    """Print a lookup table of test set bounds over ranges of errors, examples and delta.

    A range includes both ends. Combinations with more errors than examples are left out, with a note.

    Exits with 0 when done, 2 for bad input, and 3 if a bound cannot be decided.

    Example: exactbound grid --errors 0..3 --examples 100,1000 --delta 0.05,0.01 --sides upper
    """
    from exactbound import tables

    destination = Destination.chosen(format, as_json, output, certificate, plot)
    digits = destination.significant(places, significant)
    with doubts_left_to_notes():
        result = tables.grid(
            errors,
            examples,
            sides=sides,
            accuracy=accuracy,
            percent=percent,
            places=places,
            significant=digits,
            delta=delta,
            confidence=confidence,
        )
    destination.deliver(result)
