"""`gaussian-isf`: the threshold that has a given normal tail."""

from typing import Annotated

import typer

from exactbound.cli.options import BOUNDS_PANEL, Json, Places, Significant
from exactbound.cli.output import Output
from exactbound.distributions.gaussian.functions import gaussian_isf


def register(app: typer.Typer) -> None:
    app.command("gaussian-isf", rich_help_panel=BOUNDS_PANEL)(threshold)


def threshold(
    q: Annotated[str, typer.Argument(metavar="Q", help="The upper tail, such as 0.025 or 1e-1000000.")],
    places: Places = None,
    significant: Significant = None,
    as_json: Json = False,
) -> None:
    """Give the x that a standard normal variable exceeds with chance Q, rounded to nearest.

    Example: exactbound gaussian-isf 0.025
    """
    output = Output.chosen(as_json, places, significant)
    x = output.real(gaussian_isf(q))
    output.report([f"Pr[Z > x] = {q.strip()} at x = {x}"], {"x": x})
