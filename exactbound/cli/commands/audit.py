"""`audit`: judges another implementation against the true values."""

import sys
from typing import Annotated

import typer

from exactbound.cli.commands.vectors import TESTING_PANEL, FunctionName, Jobs
from exactbound.cli.options import Json
from exactbound.cli.output import Output
from exactbound.cli.status import Status


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=TESTING_PANEL)(audit)


def audit(
    function: FunctionName,
    results: Annotated[
        str | None,
        typer.Option("--results", metavar="FILE", help="A table of the arguments and 'result'. - is standard input."),
    ] = None,
    call: Annotated[
        str | None,
        typer.Option("--call", metavar="MODULE:NAME", help="A Python function that takes the arguments in order."),
    ] = None,
    peer: Annotated[str | None, typer.Option("--peer", metavar="NAME", help="scipy, statsmodels or mpmath.")] = None,
    rtol: Annotated[str, typer.Option("--rtol", metavar="R", help="The relative error allowed.")] = "1e-8",
    count: Annotated[str | None, typer.Option("--count", metavar="N", help="How many cases; by default 2000.")] = None,
    seed: Annotated[str | None, typer.Option("--seed", metavar="S", help="The seed; by default 0.")] = None,
    regimes: Annotated[
        list[str] | None,
        typer.Option("--regime", metavar="NAME", help="Judge only this regime, such as tiny-delta. Can be repeated."),
    ] = None,
    timeout: Annotated[
        str | None, typer.Option("--timeout", metavar="SECONDS", help="When a call counts as hung; by default 2.")
    ] = None,
    max_stalls: Annotated[
        str | None,
        typer.Option("--max-stalls", metavar="N", help="After N hangs or crashes, skip cases as large; by default 5."),
    ] = None,
    worst: Annotated[str, typer.Option("--worst", metavar="N", help="Show the N worst cases.")] = "10",
    jobs: Jobs = "1",
    as_json: Json = False,
) -> None:
    """Find the inputs at which another implementation is wrong. Exits with 1 if there is any.

    Example: exactbound audit binomial_upper --peer scipy
    """
    from exactbound.cli.progress import progress_bar
    from exactbound.testing.auditor.running import Auditor, require_complete
    from exactbound.workers import local_workers

    auditor = Auditor.read(function, rtol, worst, "--")
    sources = {"results": results, "call": call, "peer": peer}
    options = {"count": count, "seed": seed, "regimes": regimes or None, "timeout": timeout, "max_stalls": max_stalls}
    with local_workers(jobs, "--jobs") as executor, progress_bar("Auditing") as show:
        report = auditor.run(sources, options, executor, show)
    for note in report.notes:
        print(f"exactbound: note: {note}", file=sys.stderr)
    if report.cases:
        Output.chosen(as_json).report([str(report)], report.as_json())
    require_complete(report)
    if report.failed:
        raise typer.Exit(Status.REFUTED)
