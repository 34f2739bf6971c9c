"""`simulate`: how often a bound fails on the problem built to make it fail."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Annotated, Any

import typer

from exactbound.cli.options import Confidence, Delta, Json, Places, Significant, chosen_delta
from exactbound.cli.output import Output, tell
from exactbound.cli.own_bound import Timeout, check_call
from exactbound.cli.progress import progress_bar
from exactbound.cli.status import Status
from exactbound.cli.streams import check_standard_output
from exactbound.errors import InvalidInput
from exactbound.inputs import read_choice, read_count

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from exactbound.results.enclosure import Enclosure
    from exactbound.tightness import Problem, Simulation
    from exactbound.tightness.simulation import Plan

_PROBLEM, _RUN = "The problem", "The run"
# The options that only some problems take.
_OPTIONS = {
    "occam": ("errors", "examples", "mode", "classifiers", "priors", "as_printed", "method", "call"),
    "compression": ("errors", "examples", "mode", "as_printed"),
    "holdout": ("errors", "examples", "mode", "method", "call"),
    "pac-bayes": ("errors", "examples", "mode", "classifiers", "priors"),
    "custom": ("call",),
}
_CLASSIFIERS = 10
_EXAMPLES = 100
_SILENT_SECONDS = 5.0
_STATUS = {"reached": Status.DONE, "refuted": Status.REFUTED, "inconclusive": Status.UNDECIDED}

Name = Annotated[str, typer.Argument(metavar="PROBLEM", help=f"One of {', '.join(_OPTIONS)}.")]
Errors = Annotated[
    str | None,
    typer.Option(
        "--errors",
        metavar="K",
        help="The most errors at which bounds fail. By default M/10, rounded down.",
        rich_help_panel=_PROBLEM,
    ),
]
Examples = Annotated[
    str | None,
    typer.Option(
        "--examples", metavar="M", help=f"The sample's size. By default {_EXAMPLES}.", rich_help_panel=_PROBLEM
    ),
]
Classifiers = Annotated[
    str | None,
    typer.Option(
        "--classifiers",
        metavar="N",
        help=f"N equally likely ones. By default {_CLASSIFIERS}.",
        rich_help_panel=_PROBLEM,
    ),
]
Priors = Annotated[
    str | None,
    typer.Option("--priors", metavar="P1,P2,…", help="One for each classifier: 1/2,1/4,1/4.", rich_help_panel=_PROBLEM),
]
AsPrinted = Annotated[
    bool, typer.Option("--as-printed", help="Use the paper's own true errors, unrepaired.", rich_help_panel=_PROBLEM)
]
Method = Annotated[
    str | None,
    typer.Option(
        "--method", metavar="NAME", help="Judge a looser bound: chernoff, hoeffding.", rich_help_panel=_PROBLEM
    ),
]
Call = Annotated[
    str | None,
    typer.Option(
        "--call",
        metavar="MODULE:NAME",
        help="Your own upper bound(k, m, delta); for custom, a trial(rng) that returns (bound, true error).",
        rich_help_panel=_PROBLEM,
    ),
]
Trials = Annotated[
    str | None, typer.Option("--trials", metavar="N", help="By default, enough for a verdict.", rich_help_panel=_RUN)
]
Seed = Annotated[
    str | None, typer.Option("--seed", metavar="N", help="By default a new one, which is shown.", rich_help_panel=_RUN)
]
Mode = Annotated[
    str | None,
    typer.Option(
        "--mode",
        metavar="NAME",
        help="fast, the default, draws error counts, literal whole samples.",
        rich_help_panel=_RUN,
    ),
]
Risk = Annotated[str, typer.Option("--risk", metavar="R", help="The chance of a wrong verdict.", rich_help_panel=_RUN)]
Jobs = Annotated[str | None, typer.Option("--jobs", metavar="N", help="Processes; by default 1.", rich_help_panel=_RUN)]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Use a Dask cluster.", rich_help_panel=_RUN)
]
Checkpoint = Annotated[
    str | None,
    typer.Option(
        "--checkpoint", metavar="FILE", help="Keep the counts here, and go on from them.", rich_help_panel=_RUN
    ),
]
Plot = Annotated[str | None, typer.Option("--plot", metavar="PATH", help="Draw the running rate: .png, .svg or .pdf.")]


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Tightness")(simulate)


def simulate(
    name: Name,
    errors: Errors = None,
    examples: Examples = None,
    classifiers: Classifiers = None,
    priors: Priors = None,
    delta: Delta = None,
    confidence: Confidence = None,
    as_printed: AsPrinted = False,
    method: Method = None,
    call: Call = None,
    timeout: Timeout = None,
    trials: Trials = None,
    seed: Seed = None,
    mode: Mode = None,
    risk: Risk = "1e-6",
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    checkpoint: Checkpoint = None,
    plot: Plot = None,
    places: Places = None,
    significant: Significant = None,
    as_json: Json = False,
) -> None:
    """Simulate a bound: does it fail more often than δ − δ², as a tight one does, or even than δ?

    Exits with 0 if the target δ − δ² is reached, 1 if it is not, and 3 if the trials were too few to tell.
    With --call, it exits with 1 only if your bound is shown invalid, and with 0 if it is merely loose.
    It exits with 2 for bad input, and 70 if a worker died.

    --classifiers and --priors are for occam and pac-bayes, and --as-printed for occam and compression.
    --method is for occam and holdout, and --call for those two and custom.
    --plot needs the plot extra, and --scheduler the dask extra.

    Example: exactbound simulate occam --errors 10 --examples 100 --classifiers 10 --delta 0.1
    """
    from exactbound.files.images import check_image_path
    from exactbound.tightness.plots import plot_simulation
    from exactbound.tightness.simulation import Plan
    from exactbound.tightness.wording import describe, disagreements, fields_of

    output = Output.chosen(as_json, places, significant)
    check_standard_output()
    if plot is not None:
        check_image_path(plot)
        if checkpoint is not None and os.path.realpath(plot) == os.path.realpath(checkpoint):
            raise InvalidInput("--plot and --checkpoint must be different files")
    options: dict[str, object] = {
        "errors": errors,
        "examples": examples,
        "mode": mode,
        "call": call,
        "classifiers": classifiers,
        "priors": None if priors is None else priors.split(","),
        "as_printed": as_printed or None,
        "method": method,
    }
    name = read_choice("PROBLEM", name, _OPTIONS)
    given = _given(name, options)
    check_call(call, timeout)
    # A user's bound is evaluated at once, and the built-in ones with the plan.
    with _preparing() if call is not None and name != "custom" else nullcontext():
        problem = _problem(name, chosen_delta(delta, confidence), given, timeout)
    with _workers(jobs, scheduler) as executor:
        with _preparing():
            plan = Plan.of(problem, trials, seed, "fast" if mode is None else mode, risk, executor, checkpoint)
        result, status = _run(plan)
        # Before the workers are released, so that nothing which goes wrong then can lose the counts.
        output.report(describe(result, output.real, chosen=trials is None), fields_of(result))
        for warning in disagreements(result):
            tell(warning)
        if plot is not None:
            plot_simulation(result, plot)
        raise typer.Exit(status)


def _given(name: str, options: dict[str, object]) -> dict[str, Any]:
    """The options that were given, if they suit the problem and each other."""
    given = {option: value for option, value in options.items() if value is not None}
    for option in given:
        if option not in _OPTIONS[name]:
            *others, last = (problem for problem, taken in _OPTIONS.items() if option in taken)
            takers = f"{', '.join(others)} and {last}"
            raise InvalidInput(f"--{option.replace('_', '-')} is for {takers}, not for {name}")
    if "priors" in given and "classifiers" in given:
        raise InvalidInput("give --classifiers or --priors, not both")
    if "call" in given and ("method" in given or "as_printed" in given):
        raise InvalidInput("--method and --as-printed are for the built-in bound, not for --call")
    if "call" not in given and name == "custom":
        raise InvalidInput("custom needs --call MODULE:NAME, a function trial(rng) that returns (bound, true error)")
    return given


def _problem(name: str, delta: Enclosure, given: dict[str, Any], timeout: str | None) -> Problem:
    from exactbound import tightness

    if name == "custom":
        return tightness.custom_problem(given["call"], delta, timeout=timeout)
    keywords: dict[str, Any] = {
        option: given[option] for option in ("classifiers", "priors", "as_printed", "method") if option in given
    }
    if "priors" in _OPTIONS[name] and "priors" not in given:
        keywords.setdefault("classifiers", _CLASSIFIERS)
    if "call" in given:
        keywords |= {"bound": given["call"], "timeout": timeout}
    examples = given.get("examples", _EXAMPLES)
    errors = given.get("errors", read_count("examples", examples, 1) // 10)
    problem: Problem = getattr(tightness, f"{name.replace('-', '_')}_problem")(errors, examples, delta, **keywords)
    return problem


def _workers(jobs: str | None, scheduler: str | None) -> AbstractContextManager[Executor | None]:
    from exactbound.tightness.cluster import dask_workers
    from exactbound.workers import local_workers

    if scheduler is None:
        return local_workers(1 if jobs is None else jobs, "--jobs")
    if jobs is not None:
        raise InvalidInput("give --jobs or --scheduler, not both")
    return dask_workers(scheduler)


@contextmanager
def _preparing() -> Iterator[None]:
    """Signs of life while a large problem is set up: a bar on a terminal, and a line that reaches a log too."""
    timer = threading.Timer(_SILENT_SECONDS, tell, ["still working out this problem's bounds and exact rates"])
    timer.daemon = True
    with progress_bar("Preparing"):
        timer.start()
        try:
            yield
        finally:
            timer.cancel()


def _run(plan: Plan) -> tuple[Simulation, Status]:
    from exactbound.tightness import Interrupted, WorkerLost

    if plan.seconds is not None and plan.seconds > 3:
        tell(f"running the {plan.chunks.trials:,} trials that a verdict needs, in about {plan.seconds:.0f} seconds")
    done = plan.start.tally.trials
    if done:
        tell(f"the checkpoint holds {done:,} of the {plan.chunks.trials:,} trials")
    try:
        with progress_bar("Simulating", plan.chunks.trials) as show:
            if done:
                show(done)
            result = plan.run(show)
    except Interrupted as stop:
        tell("interrupted")
        return stop.simulation, Status.INTERRUPTED
    except WorkerLost as loss:
        tell(str(loss))
        return loss.simulation, Status.INTERNAL_ERROR
    return result, _status(result)


def _status(result: Simulation) -> Status:
    if result.problem._function is None:
        return _STATUS[str(result.verdict)]
    if result.invalid:
        return Status.REFUTED
    return Status.UNDECIDED if result.verdict == "inconclusive" else Status.DONE
