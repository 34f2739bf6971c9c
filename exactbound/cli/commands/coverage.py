"""`coverage`: how often a confidence interval contains the true error."""

from typing import Annotated

import typer

from exactbound.cli.first_digits import first_digits
from exactbound.cli.options import Confidence, Delta, Examples, Json, Places, Significant, chosen_delta
from exactbound.cli.output import Output
from exactbound.cli.own_bound import Call, Results, Timeout, chosen_bound
from exactbound.cli.progress import progress_bar
from exactbound.cli.streams import check_standard_output
from exactbound.declarations.theorems import counted
from exactbound.errors import InvalidInput
from exactbound.inputs import DIGITS, printable, read_choice, read_count, read_probability
from exactbound.results.confidence import confidence as confidence_text
from exactbound.results.enclosure import enclosure

Method = Annotated[
    str | None, typer.Option("--method", metavar="NAME", help="One of exact, two-sigma, wilson. By default exact.")
]
At = Annotated[str | None, typer.Option("--at", metavar="P", help="One true error. By default, a grid of them.")]
Points = Annotated[
    str | None, typer.Option("--points", metavar="N", help="The grid is i/(N + 1) for i from 1 to N. By default 999.")
]
Plot = Annotated[str | None, typer.Option("--plot", metavar="PATH", help="Draw it across p: .png, .svg or .pdf.")]


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Tightness")(coverage)


def coverage(
    m: Examples,
    method: Method = None,
    call: Call = None,
    results: Results = None,
    at: At = None,
    delta: Delta = None,
    confidence: Confidence = None,
    points: Points = None,
    timeout: Timeout = None,
    plot: Plot = None,
    places: Places = None,
    significant: Significant = None,
    as_json: Json = False,
) -> None:
    """Compute exactly how often an interval contains the true error, at one true error or across them.

    Your own interval, from --call or --results, takes the place of --method. A grid has at most 100,000 points.
    --plot always shows the grid, and needs the plot extra. Exits with 0, or 2 for bad input.

    Example: exactbound coverage 100 --method two-sigma --at 0.01
    """
    from exactbound.files.images import check_image_path
    from exactbound.tightness.coverage_plots import mark_coverage, plot_coverage
    from exactbound.tightness.figures import saved
    from exactbound.tightness.interval_coverage import INTERVAL_METHODS, MAX_POINTS, POINTS, CoverageCurve, Intervals

    output, chosen = Output.chosen(as_json, places, significant), chosen_bound(call, results, method, timeout, "exact")
    if call is None and results is None:
        read_choice("--method", chosen, INTERVAL_METHODS)
    examples, level = read_count("m", m, 1), chosen_delta(delta, confidence)
    count = read_count("points", POINTS if points is None else points, 1, MAX_POINTS)
    p = None if at is None else enclosure(read_probability("--at", at), DIGITS)
    check_standard_output()
    if plot is not None:
        check_image_path(plot)
    elif p is not None and points is not None:
        raise InvalidInput("--points sets the grid of true errors, which --at uses only with --plot")

    # A plot rounds each point to a float.
    digits = first_digits(output) if plot is None else DIGITS

    intervals = Intervals.read(examples, chosen, level, None, timeout)

    def across() -> CoverageCurve:
        with progress_bar("Computing coverage") as show:
            return intervals.curve(count, digits, show)

    if isinstance(intervals.method, str):
        subject = f"the {'Wilson' if chosen == 'wilson' else chosen} interval from {counted(examples, 'example')}"
    else:
        subject = f"the interval of {printable(intervals.name)} from {counted(examples, 'example')}"
    fields: dict[str, object] = {"method": intervals.name, "examples": examples, "delta": str(level)}
    curve: CoverageCurve | None
    if p is None:
        curve = across()
        (where, chance), nominal = curve.lowest, level.complement()
        short = sum(each < nominal for _, each in curve.points)
        lines = [
            f"Across {counted(len(curve.points), 'evenly spaced true error')}, {subject} contains the true error",
            f"with probability as low as {output.real(chance)}, at {where:.6g}.",
            f"Its coverage is below {confidence_text(level)} at {short} of them.",
        ]
        if as_json:
            grid = [{"at": str(error.refine(DIGITS)), "coverage": each} for error, each in curve.points]
            fields.update(at=str(where.refine(DIGITS)), coverage=chance, below_nominal=short, points=grid)
    else:
        chance = intervals.coverage(p._recipe, DIGITS)
        curve = across() if plot is not None else None
        lines = [f"At a true error of {str(at).strip()}, {subject} contains it with probability {output.real(chance)}."]
        if chosen != "two-sigma":
            lines.append(f"It is meant to with probability {confidence_text(level)}.")
        fields.update(at=str(p), coverage=chance)
    output.report(lines, fields)
    if curve is not None and plot is not None:
        figure = plot_coverage(curve)
        if p is not None:
            mark_coverage(figure, p, chance)
        saved(figure, plot)
