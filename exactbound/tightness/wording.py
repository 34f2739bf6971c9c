"""A simulation's report, in words and as the fields of its JSON."""

from collections.abc import Callable

from exactbound.inputs import printable
from exactbound.numerics.expressions import subtract
from exactbound.results.enclosure import Enclosure, enclosure
from exactbound.tightness.problems import Problem
from exactbound.tightness.simulation import Simulation
from exactbound.tightness.verdicts import Finding

_TITLES = {
    "occam": "The Occam bound on the problem of Theorem 4.4",
    "compression": "The compression bound on the problem of Theorem 6.2",
    "holdout": "The test set bound on one classifier",
    "pac-bayes": "The PAC-Bayes bound of single classifiers, on the problem of Theorem 4.4",
}
_OWN_TITLES = {
    "occam": "The bound {} on the problem of Theorem 4.4, built around its own values",
    "holdout": "The bound {} on one classifier, whose true error is just above it",
    "custom": "The trials of {}",
}
_VALIDITY = {
    True: "INVALID: the interval lies above delta",
    False: "not shown invalid: the interval does not lie above delta",
    None: "no finding: the run is partial",
}
_TIGHTNESS = {
    "reached": "reached: the interval lies above the target",
    "refuted": "not reached: the interval lies below the target",
    "inconclusive": "inconclusive: the interval is not clear of the target",
    None: "no finding: the run is partial",
}
_COMPRESSION_IS_TIGHT = (
    "Theorem 6.2 and its 'furthermore' clause are true: the repaired problem with errors = examples - 1 proves both."
)
_SOURCE = "The text followed is a preprint converted to text; the journal version (JMLR 6, 2005) may differ."


def describe(simulation: Simulation, real: Callable[[Enclosure], str], *, chosen: bool) -> list[str]:
    """The lines of the report. `chosen` says that the number of trials was not the user's."""
    problem, risk = simulation.problem, f"{simulation.risk:.6g}"
    count = "1 trial" if simulation.trials == 1 else f"{simulation.trials:,} trials"
    if simulation.partial:
        count = f"PARTIAL: {simulation.trials:,} of {simulation.planned_trials:,} trials"
    mode = "" if problem.name == "custom" else f" in {simulation.mode} mode"
    lines = [_title(problem), _setting(problem), f"{count}{mode}, with seed {simulation.seed}."]
    if not simulation.partial:
        if chosen:
            lines.append(f"That many leave a verdict inconclusive with probability at most {risk}.")
        lines.append(f"A verdict is wrong with probability at most {risk}.")
    if simulation.learner is None:
        lines += ["", "The true error is above the bound:", *_rows(simulation, real)]
    else:
        lines += ["", "The bound fails for some classifier:", *_rows(simulation, real)]
        lines += ["", f"It fails for the learner's choice, the one with the {problem._rule}:"]
        lines += _rows(simulation.learner, real)
    remarks = [*notes(simulation.problem, simulation.invalid), *disagreements(simulation)]
    if remarks:
        lines += ["", *remarks]
    return lines


def fields_of(simulation: Simulation) -> dict[str, object]:
    problem = simulation.problem
    return {
        "problem": problem.name,
        "errors": problem.errors,
        "examples": problem.examples,
        "classifiers": problem.classifiers,
        # As text, because --places is for the rates: it would round a small delta away.
        "delta": str(problem.delta),
        "as_printed": problem.as_printed,
        "method": problem.method,
        "call": problem._function,
        "mode": None if problem.name == "custom" else simulation.mode,
        "seed": simulation.seed,
        "risk": str(simulation.risk),
        "planned_trials": simulation.planned_trials,
        "partial": simulation.partial,
        **_finding_fields(simulation),
        "learner": None if simulation.learner is None else _finding_fields(simulation.learner),
        "notes": notes(simulation.problem, simulation.invalid),
    }


def notes(problem: Problem, is_shown_invalid: bool | None = False) -> list[str]:
    """What a reader might otherwise conclude wrongly."""
    if problem.exact is None or problem.learner_exact is None:
        return []
    if problem._own is not None:
        return [] if is_shown_invalid else [_on_validity(problem, problem.exact)]
    if problem.as_printed and problem.name == "occam":
        remark = "This counts strict failures, so it does not refute Theorem 4.4, which counts ties as well."
    elif problem.as_printed:
        remark = f"The verdict is about the printed construction only. {_COMPRESSION_IS_TIGHT}"
    elif problem.name == "compression" and problem.learner_exact < problem.target:
        remark = f"The learner's rate is below the target on this problem. {_COMPRESSION_IS_TIGHT}"
    elif problem.name == "pac-bayes" and problem.exact < problem.target:
        remark = "Theorem 5.1 holds, but on this problem it is not as tight as Section 5.2 says."
    else:
        return []
    return [remark, _SOURCE]


def disagreements(simulation: Simulation) -> list[str]:
    findings = (("some classifier", simulation), ("the learner's choice", simulation.learner))
    return [
        f"WARNING: THE SIMULATED AND EXACT RATES DISAGREE for {whose}: {finding.exact:.6g} is outside "
        f"{finding.interval:.6g}. Chance does that with probability at most {simulation.risk:.6g}; otherwise it "
        "is a fault, so please report it."
        for whose, finding in findings
        if finding is not None and not finding.agrees
    ]


def _on_validity(problem: Problem, exact: Enclosure) -> str:
    advice = "`exactbound worst-case` decides validity exactly, at every true error."
    if not problem._exceeds_delta and problem._own is not None and problem._own.overspends:
        return (
            "One classifier's bound fails more often than the share of delta that it was given. So the function is "
            f"invalid at that share, if only by rounding, though the rate for all of them is within delta. {advice}"
        )
    if not problem._exceeds_delta:
        return f"This tries the bound at one count of errors only. {advice}"
    excess = enclosure(subtract(exact._recipe, problem._levels.allowed._recipe), 3)
    return (
        f"The exact rate is above delta by {excess:.3g}, which these trials do not show. So the bound is invalid, "
        f"though a minute excess may be only the rounding of its floats. {advice}"
    )


def _setting(problem: Problem) -> str:
    if problem.name == "custom":
        return f"Delta {problem.delta:.6g}."
    classifiers = f"2^{problem.examples} - 1" if problem.name == "compression" else problem.classifiers
    return (
        f"Errors {problem.errors}, examples {problem.examples}, classifiers {classifiers}, delta {problem.delta:.6g}."
    )


def _title(problem: Problem) -> str:
    if problem._function is not None:
        return _OWN_TITLES[problem.name].format(printable(problem._function)) + "."
    title = _TITLES[problem.name]
    if problem.as_printed:
        title += ", as printed"
    elif problem.name in ("occam", "compression"):
        title += ", repaired"
    if problem.method != "exact":
        title += f", in its {problem.method} form"
    return f"{title}."


def _rows(finding: Finding, real: Callable[[Enclosure], str]) -> list[str]:
    interval = f"[{real(finding.interval.lower)}, {real(finding.interval.upper)}]"
    rows = {
        "failures": f"{finding.failures:,}",
        "rate": "unknown" if finding.rate is None else f"{real(finding.rate)}, in {interval}",
        "exact": None if finding.exact is None else real(finding.exact),
        "target": real(finding.target),
        "validity": _VALIDITY[finding.invalid],
        "tightness": "does not apply to an invalid bound" if finding.invalid else _TIGHTNESS[finding.verdict],
    }
    return [f"  {name:<11}{text}" for name, text in rows.items() if text is not None]


def _finding_fields(finding: Finding) -> dict[str, object]:
    return {
        "trials": finding.trials,
        "failures": finding.failures,
        "rate": finding.rate,
        "lower": finding.interval.lower,
        "upper": finding.interval.upper,
        "exact": finding.exact,
        "target": finding.target,
        "verdict": finding.verdict,
        "agrees": finding.agrees,
        "invalid": finding.invalid,
    }
