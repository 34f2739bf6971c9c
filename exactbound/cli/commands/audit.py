"""`audit`: judges another implementation against the true values."""

import sys
from typing import Annotated

import typer

from exactbound.cli.commands.vectors import TESTING_PANEL, Dtype, FunctionName, Jobs, MaxExamples
from exactbound.cli.options import Json
from exactbound.cli.output import Output
from exactbound.cli.own_bound import Timeout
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
    vectors: Annotated[
        str | None,
        typer.Option("--vectors", metavar="FILE", help="With --results: a vector here that has no result fails."),
    ] = None,
    dtype: Dtype = None,
    max_examples: MaxExamples = None,
    rtol: Annotated[
        str | None,
        typer.Option("--rtol", metavar="R", help="The relative error allowed; by default 1e-8, or 1e-4 for float32."),
    ] = None,
    atol: Annotated[str | None, typer.Option("--atol", metavar="A", help="Allow this absolute error too.")] = None,
    fail_on: Annotated[
        str,
        typer.Option("--fail-on", metavar="any|unsafe", help="With unsafe, a bound may miss on its safe side."),
    ] = "any",
    known_failures: Annotated[
        str | None,
        typer.Option("--known-failures", metavar="REPORT.json", help="Fail only on what this --json report lacks."),
    ] = None,
    count: Annotated[str | None, typer.Option("--count", metavar="N", help="How many cases; by default 2000.")] = None,
    seed: Annotated[str | None, typer.Option("--seed", metavar="S", help="The seed; by default 0.")] = None,
    regimes: Annotated[
        list[str] | None,
        typer.Option("--regime", metavar="NAME", help="Judge only this regime, or a file's label. Can be repeated."),
    ] = None,
    timeout: Timeout = None,
    max_stalls: Annotated[
        str | None,
        typer.Option("--max-stalls", metavar="N", help="After N hangs or crashes, skip cases as large; by default 5."),
    ] = None,
    worst: Annotated[str, typer.Option("--worst", metavar="N", help="Show the N worst cases, at most 1000.")] = "10",
    jobs: Jobs = "1",
    as_json: Json = False,
) -> None:
    """Find the inputs at which another implementation is wrong.

    Give one of --results, --call and --peer. --count, --seed, --timeout and --max-stalls are not for --results.

    Exits with 1 if a failure is neither known nor allowed, 2 for bad input, and 3 if a row cannot be decided.

    Example: exactbound audit binomial_upper --peer scipy
    """
    from exactbound.cli.progress import progress_bar
    from exactbound.testing.auditor.running import require_complete, run
    from exactbound.testing.auditor.terms import Terms
    from exactbound.workers import local_workers

    terms = Terms.read(
        function,
        "--",
        dtype=dtype,
        max_examples=max_examples,
        rtol=rtol,
        atol=atol,
        fail_on=fail_on,
        known_failures=known_failures,
        worst=worst,
    )
    sources = {"results": results, "call": call, "peer": peer}
    options = {"count": count, "seed": seed, "regimes": regimes or None, "timeout": timeout, "max_stalls": max_stalls}
    with local_workers(jobs, "--jobs") as executor, progress_bar("Auditing") as show:
        report = run(terms, sources, {**options, "vectors": vectors}, executor, show)
    for note in report.notes:
        print(f"exactbound: note: {note}", file=sys.stderr)
    if report.cases:
        Output.chosen(as_json).report([str(report)], report.as_json() if as_json else {})
    require_complete(report)
    if not report.passed:
        raise typer.Exit(Status.REFUTED)
