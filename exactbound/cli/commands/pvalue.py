"""`pvalue`: the exact binomial test."""

from typing import Annotated

import typer

from exactbound.bounds.reported_rates import read_tally
from exactbound.cli.options import BOUNDS_PANEL, Json, Places, Significant, option_for
from exactbound.cli.output import Output
from exactbound.distributions.binomial.functions import ALTERNATIVE, binomial_pvalue

_COUNTS = {
    "two-sided": "a count no more likely than {}",
    "less": "a count of at most {}",
    "greater": "a count of at least {}",
}


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=BOUNDS_PANEL)(pvalue)


def pvalue(
    k: Annotated[str, typer.Argument(metavar="K", help="The number of errors, or of successes.")],
    m: Annotated[str, typer.Argument(metavar="M", help="The number of examples.")],
    p: Annotated[str, typer.Argument(metavar="P", help="Their true rate under the null hypothesis.")],
    alternative: Annotated[str, option_for(ALTERNATIVE)] = "two-sided",
    places: Places = None,
    significant: Significant = None,
    as_json: Json = False,
) -> None:
    """Test whether K in M can have come from the true rate P. The p-value is exact, and rounded to nearest.

    Example: exactbound pvalue 39 215 0.15
    """
    output, chosen = Output.chosen(as_json, places, significant), ALTERNATIVE.read(alternative)
    examples = read_tally("m", m)
    errors = read_tally("k", k, out_of=examples)
    value = output.real(binomial_pvalue(errors, examples, p, alternative=chosen))
    line = f"The p-value is {value}: the chance of {_COUNTS[chosen].format(errors)}, for X ~ Binomial({examples}, {p})."
    output.report([line], {"p_value": value, "alternative": chosen, "errors": errors, "examples": examples})
