"""`tail`: both binomial tails."""

from typing import Annotated

import typer

from exactbound.bounds.reported_rates import read_tally
from exactbound.cli.options import BOUNDS_PANEL, Examples, Json, Places, Significant
from exactbound.cli.output import Output
from exactbound.distributions.binomial.functions import binomial_cdf, binomial_sf
from exactbound.inputs import read_counts


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=BOUNDS_PANEL)(tail)


def tail(
    k: Annotated[str, typer.Argument(metavar="K", help="The number of errors.")],
    m: Examples,
    p: Annotated[str, typer.Argument(metavar="P", help="The true error.")],
    places: Places = None,
    significant: Significant = None,
    as_json: Json = False,
) -> None:
    """Give the chances of at most K errors and of more, rounded to nearest.

    Example: exactbound tail 38 50000 0.0142
    """
    output = Output.chosen(as_json, places, significant)
    examples = read_tally("m", m)
    errors, _ = read_counts(read_tally("k", k, out_of=examples), examples, least_m=0)
    cdf, sf = output.real(binomial_cdf(errors, examples, p)), output.real(binomial_sf(errors, examples, p))
    lines = [f"For X ~ Binomial({examples}, {p}):", f"Pr[X <= {errors}] = {cdf}", f"Pr[X >  {errors}] = {sf}"]
    output.report(lines, {"cdf": cdf, "sf": sf, "errors": errors, "examples": examples})
