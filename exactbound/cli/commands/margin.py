"""`margin`: Corollary 5.4."""

import re
from typing import Annotated

import typer

from exactbound.bounds.margin import margin_upper
from exactbound.cli.claims import Published
from exactbound.cli.first_digits import first_digits
from exactbound.cli.options import (
    BOUNDS_PANEL,
    Claim,
    ClaimAccuracy,
    Confidence,
    DecimalMark,
    Delta,
    Encoding,
    Json,
    Places,
    Sheet,
    Significant,
    chosen_delta,
)
from exactbound.cli.output import Output
from exactbound.cli.statements import state
from exactbound.declarations.theorems import counted
from exactbound.errors import InvalidInput, LimitExceeded
from exactbound.inputs import DIGITS, read_real
from exactbound.registry import THEOREMS
from exactbound.results.enclosure import enclosure

MAX_MARGINS = 10**6
# Room for that many at full precision, beside a few other columns.
MAX_BYTES = 2**26

_COLUMN_NAMES = ("margin", "margins", "normalised margin", "normalized margin", "gamma")


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=BOUNDS_PANEL)(margin)


def margin(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            help="Normalised margins: a list, or a table's column 'margin'. - is standard input.",
        ),
    ],
    delta: Delta = None,
    confidence: Confidence = None,
    mu: Annotated[
        str | None,
        typer.Option("--mu", metavar="MU", help="The scale of the weights; by default the best one."),
    ] = None,
    claim: Claim = None,
    claim_accuracy: ClaimAccuracy = None,
    places: Places = None,
    significant: Significant = None,
    decimal: DecimalMark = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    as_json: Json = False,
) -> None:
    """Bound the true error of a linear or kernel classifier's stochastic version, from its margins.

    The file may hold up to a million margins, in 64 MiB.

    Example: exactbound margin margins.csv --delta 0.01
    """
    from exactbound.files import read_numbers
    from exactbound.files.number_text import read_mark

    output = Output.chosen(as_json, places, significant)
    published = Published.chosen(claim, claim_accuracy)
    level = chosen_delta(delta, confidence)
    try:
        margins = read_numbers(
            file,
            _COLUMN_NAMES,
            decimal=read_mark(decimal),
            max_bytes=MAX_BYTES,
            max_rows=MAX_MARGINS,
            encoding=encoding,
            sheet=sheet,
        )
    except LimitExceeded as limit:
        raise LimitExceeded(f"{limit}; the bound needs every margin, so for more use margin_upper in Python") from None
    try:
        upper = margin_upper(margins, level, mu=mu, digits=first_digits(output))
    except InvalidInput as error:
        if item := re.match(r"margins\[(\d+)\]", str(error)):
            raise type(error)(f"{margins.place(int(item[1]))}: a margin{str(error)[item.end() :]}") from None
        raise
    # The bound is certified at this very μ, so --places must not shorten it.
    scale = str(enclosure(read_real("mu", upper.mu), DIGITS))
    evidence = f"the margins of {counted(len(margins), 'example')}, at mu = {scale if mu is None else mu}"
    state(
        output,
        THEOREMS["margin"],
        evidence,
        {"mu": scale, "examples": len(margins)},
        upper=upper,
        claim=published,
    )
