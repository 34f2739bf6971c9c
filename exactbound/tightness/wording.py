"""A simulation's report, in words and as the fields of its JSON."""

from collections.abc import Callable

from exactbound.results.enclosure import Enclosure
from exactbound.tightness.problems import Problem
from exactbound.tightness.simulation import Simulation
from exactbound.tightness.verdicts import Finding

_TITLES = {
    "occam": "The Occam bound on the problem of Theorem 4.4",
    "compression": "The compression bound on the problem of Theorem 6.2",
    "holdout": "The test set bound on one classifier",
    "pac-bayes": "The PAC-Bayes bound of single classifiers, on the problem of Theorem 4.4",
}
_MEANINGS = {
    "reached": "reached: the interval lies above the target",
    "refuted": "refuted: the interval lies below the target",
    "inconclusive": "inconclusive: the interval is not clear of the target",
    None: "none: the run is partial",
}
_COMPRESSION_IS_TIGHT = (
    "Theorem 6.2 and its 'furthermore' clause are true: the repaired problem with errors = examples - 1 proves both."
)
_SOURCE = "The text followed is a preprint converted to text; the journal version (JMLR 6, 2005) may differ."


def describe(simulation: Simulation, real: Callable[[Enclosure], str], *, chosen: bool) -> list[str]:
    """The lines of the report. `chosen` says that the number of trials was not the user's."""
    problem, risk = simulation.problem, f"{simulation.risk:.6g}"
    classifiers = f"2^{problem.examples} - 1" if problem.name == "compression" else problem.classifiers
    count = "1 trial" if simulation.trials == 1 else f"{simulation.trials:,} trials"
    if simulation.partial:
        count = f"PARTIAL: {simulation.trials:,} of {simulation.planned_trials:,} trials"
    lines = [
        _title(problem),
        f"Errors {problem.errors}, examples {problem.examples}, classifiers {classifiers}, delta {problem.delta:.6g}.",
        f"{count} in {simulation.mode} mode, with seed {simulation.seed}.",
    ]
    if not simulation.partial:
        if chosen:
            lines.append(f"That many leave a verdict inconclusive with probability at most {risk}.")
        lines.append(f"A verdict is wrong with probability at most {risk}.")
    lines += ["", "The bound fails for some classifier:", *_rows(simulation, real)]
    lines += ["", f"It fails for the learner's choice, the one with the {problem._rule}:"]
    lines += _rows(simulation.learner, real)
    remarks = [*notes(problem), *disagreements(simulation)]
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
        "mode": simulation.mode,
        "seed": simulation.seed,
        "risk": str(simulation.risk),
        "planned_trials": simulation.planned_trials,
        "partial": simulation.partial,
        **_finding_fields(simulation),
        "learner": _finding_fields(simulation.learner),
        "notes": notes(problem),
    }


def notes(problem: Problem) -> list[str]:
    """What a reader might otherwise conclude wrongly."""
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
        if not finding.agrees
    ]


def _title(problem: Problem) -> str:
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
        "exact": real(finding.exact),
        "target": real(finding.target),
        "verdict": _MEANINGS[finding.verdict],
    }
    return [f"  {name:<10}{text}" for name, text in rows.items()]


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
    }
