"""`plan`: the examples needed, or the errors allowed, for a test set bound."""

from typing import Annotated

import typer

from exactbound.bounds.planning import max_errors, sample_size
from exactbound.cli.options import BOUNDS_PANEL, Confidence, Delta, Json, chosen_delta
from exactbound.cli.output import Output
from exactbound.declarations.theorems import counted
from exactbound.errors import InvalidInput
from exactbound.inputs import DIGITS, read_count, read_delta
from exactbound.results.confidence import confidence
from exactbound.results.enclosure import bound


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=BOUNDS_PANEL)(plan)


def plan(
    epsilon: Annotated[str, typer.Option("--epsilon", metavar="E", help="The true error to certify.")],
    errors: Annotated[
        str | None,
        typer.Option("--errors", metavar="K", help="Find the examples needed with K errors (default 0)."),
    ] = None,
    examples: Annotated[
        str | None, typer.Option("--examples", metavar="M", help="Find the errors allowed in M examples.")
    ] = None,
    delta: Delta = None,
    level: Confidence = None,
    as_json: Json = False,
) -> None:
    """Plan a test set: how many examples it needs, or how many errors it allows.

    Example: exactbound plan --epsilon 0.01 --errors 1
    """
    if errors is not None and examples is not None:
        raise InvalidInput("give --errors or --examples, not both: plan finds the other")
    failure = bound(read_delta(chosen_delta(delta, level)), "upper", DIGITS)
    goal = (
        f"that the true error of a classifier chosen without seeing them is at most {epsilon}, "
        f"with probability at least {confidence(failure)}"
    )
    k: int | None
    if examples is None:
        k = read_count("--errors", "0" if errors is None else errors)
        m = sample_size(epsilon, failure, errors=k)
        line = f"With at most {counted(k, 'error')}, it takes {counted(m, 'test example')} to show {goal}."
    else:
        m = read_count("--examples", examples, 1)
        k = max_errors(m, epsilon, failure)
        if k is None:
            line = f"Even with no error, {counted(m, 'test example')} cannot show {goal}."
        else:
            line = f"With at most {counted(k, 'error')}, {counted(m, 'test example')} can show {goal}."
    Output.chosen(as_json).report([line], {"examples": m, "errors": k, "failure_probability": str(failure)})
