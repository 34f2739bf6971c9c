"""`worst-case`: the greatest chance, over all true errors, that a bound fails."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from exactbound.cli.options import Confidence, Delta, Examples, Json, Places, Significant, chosen_delta
from exactbound.cli.output import Output
from exactbound.cli.own_bound import Call, Results, Timeout, chosen_bound
from exactbound.cli.progress import progress_bar
from exactbound.cli.status import Status
from exactbound.cli.streams import check_standard_output
from exactbound.declarations.theorems import counted
from exactbound.inputs import printable, read_choice

if TYPE_CHECKING:
    from exactbound.tightness import WorstCase

Side = Annotated[str, typer.Option("--side", metavar="SIDE", help="upper, lower, or both for an interval.")]
Method = Annotated[
    str | None, typer.Option("--method", metavar="NAME", help="exact, chernoff, hoeffding, wilson or two-sigma.")
]
Plot = Annotated[
    str | None, typer.Option("--plot", metavar="PATH", help="Draw the chance of failure: .png, .svg or .pdf.")
]
_KINDS = {"upper": "upper bound", "lower": "lower bound", "both": "interval"}


def register(app: typer.Typer) -> None:
    app.command("worst-case", rich_help_panel="Tightness")(worst_case)


def worst_case(
    m: Examples,
    call: Call = None,
    results: Results = None,
    method: Method = None,
    side: Side = "upper",
    delta: Delta = None,
    confidence: Confidence = None,
    timeout: Timeout = None,
    plot: Plot = None,
    places: Places = None,
    significant: Significant = None,
    as_json: Json = False,
) -> None:
    """Prove a bound valid or invalid, from its greatest chance of failure.

    Give one of --call, --results and --method. M is at most 1e7. --plot needs the plot extra.

    Exits with 0 if the bound is valid, 1 if it is invalid, 2 for bad input, and 3 if it is undecided.

    Example: exactbound worst-case 100 --method wilson --side both
    """
    from exactbound import tightness
    from exactbound.files.images import check_image_path
    from exactbound.tightness.bound_values import SIDES
    from exactbound.tightness.built_in_bounds import BUILT_IN

    output, bound = Output.chosen(as_json, places, significant), chosen_bound(call, results, method, timeout)
    if method is not None:
        read_choice("--method", method, BUILT_IN)
    sides, level = read_choice("--side", side, SIDES), chosen_delta(delta, confidence)
    check_standard_output()
    if plot is not None:
        check_image_path(plot)
    with progress_bar("Finding the worst case"):
        worst = tightness.worst_case(bound, m, level, side=sides, timeout=timeout)
    fields = {
        "bound": worst._values.title,
        "side": worst.side,
        "examples": worst.examples,
        "delta": str(worst.delta),
        "failure": worst.failure,
        "at": worst.at,
        "share": worst.share,
        "verdict": worst.verdict,
        "rounding_only": worst.rounding_only,
    }
    output.report(_lines(worst, output), fields)
    if plot is not None:
        tightness.plot_worst_case(worst, plot)
    if worst.verdict == "invalid":
        raise typer.Exit(Status.REFUTED)


def _lines(worst: WorstCase, output: Output) -> list[str]:
    subject = f"The {_KINDS[worst.side]} of {printable(worst._values.title)}"
    setting = f"for {counted(worst.examples, 'example')} and delta {worst.delta:.6g}"
    lines = [f"{subject} is {worst.verdict} {setting}."]
    if worst._place is None:
        return [*lines, "It never fails, since it rules out no true error."]
    side, k = worst._place
    is_next_to_one = 0 < 1 - worst.at < "1e-5"
    at = f"1 - {1 - worst.at:.3g}" if is_next_to_one else output.real(worst.at)
    where = f"just {'above' if side == 'upper' else 'below'} {at}, its {side} bound for k = {k}"
    lines.append(f"Its chance of failure comes to {output.real(worst.failure)} at a true error {where}.")
    if worst.verdict == "valid":
        return [*lines, f"No true error makes it greater, so it uses {worst.share:.1%} of delta."]
    if worst.share < "1.001":
        lines.append(f"That exceeds delta by {worst.failure - worst.delta:.3g}, and no true error makes it greater.")
    else:
        lines.append(f"That is {worst.share:.4g} times delta, and no true error makes it greater.")
    if worst.rounding_only:
        lines.append("It misses through rounding only: it is valid once each value moves outward by a relative 1e-12.")
    if worst._place in (("lower", 0), ("upper", worst.examples)):
        lines.append("A valid lower bound is 0 at k = 0, and a valid upper bound 1 at k = m. Set those, and ask again.")
    return lines
