"""Cases of the simulators' problems, their exact rates, and what a simulation reports."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, ctx

import exactbound as eb
from exactbound import tightness
from stress import constructions, definitions, draws, oracles
from stress.calls import Case
from stress.constructions import Family
from stress.draws import Exact
from stress.equations import level_sign
from stress.judges import Fault, bits_for, check_value, ends_of, require
from stress.oracles import Pair, ball
from stress.truths import Known

# A right sampler fails a case with at most this chance.
_UNLIKELY = 1e-12


@dataclass(frozen=True)
class _Drawn:
    """`spent` is delta times the sum of the priors. `build` takes the step above the bounds, and the digits."""

    problem: tightness.Problem
    delta: Fraction
    spent: Fraction
    build: Callable[[Fraction, int], list[Family]]

    @property
    def target(self) -> Fraction:
        return self.spent * (1 - self.spent)

    def rates(self, digits: int, halvings: int = 1) -> Pair:
        """The step is documented only as a power of two below 2^−64·spent."""
        step = Fraction(1, 2 ** (64 + halvings + (math.ceil(1 / self.spent) - 1).bit_length()))
        with ctx.workprec(bits_for(digits + 80) + 100):
            return constructions.rates(self.build(Fraction(0) if self.problem.as_printed else step, digits + 80))


def exact_rates(case: Case) -> None:
    digits = case.digits()
    drawn = _problem(case, case.choice((100, 10**6)), 3 if digits > draws.LONG else 5)
    problem = drawn.problem
    assert problem.exact is not None and problem.learner_exact is not None
    Known(drawn.target).check(problem.target.refine(digits), digits)
    Known(drawn.delta).check(problem.delta.refine(digits), digits)
    found, faults = (problem.exact.refine(digits), problem.learner_exact.refine(digits)), []
    for halvings in (1, 0, 2):
        try:
            for result, rate in zip(found, drawn.rates(digits, halvings), strict=True):
                check_value(result, digits, lambda _, rate=rate: rate)  # type: ignore[misc]
        except Fault as fault:
            faults.append(fault)
        else:
            return
    raise faults[0]


def own_bound_rates(case: Case) -> None:
    """The true errors are documented only to 2^−64·δ/(mN), so the rates are judged to that."""
    m, delta, priors = case.randint(1, 6), Fraction(case.randint(1, 60), 128), _priors(case)
    k, slope, width = case.randrange(m), case.choice((0, 0.25, 0.5)), case.uniform(0.01, 0.5)

    def bound(errors: int, examples: int, level: float) -> float:
        return slope * errors / examples + width * (1 - level)

    if case.random() < 0.4:
        priors, problem = [Fraction(1)], case.call(tightness.holdout_problem, k, m, delta, bound=bound)
    else:
        problem = case.call(tightness.occam_problem, k, m, delta, priors=priors, bound=bound)
    with ctx.workprec(300):
        families, step = [], ball(delta / 2**64 / m / len(priors))
        for prior in sorted(set(priors), reverse=True):
            values = [bound(j, m, float(delta * prior)) for j in range(m + 1)]
            p, fails = arb(values[k]).union(values[k] + step), [value <= values[k] for value in values]
            families.append(Family(priors.count(prior), p, fails, list(range(m + 1))))
        for result, rate in zip((problem.exact, problem.learner_exact), constructions.rates(families), strict=True):
            require(rate.overlaps(arb.union(*ends_of(result, 30))), f"{result} is not {rate}")


def simulation(case: Case) -> None:
    drawn, trials, risk = _problem(case, 100, 4), 1 + draws.spread(case, 3000), _risk(case)
    built, mode = case.called, case.choice(("fast", "literal"))
    run = case.call(tightness.simulate, drawn.problem, trials=trials, seed=case.getrandbits(64), mode=mode, risk=risk)
    case.note(f"{built}: {case.called}")
    require(run.planned_trials == trials and run.risk == risk, "has the wrong plan")
    require(run.history[-1] == (trials, run.failures, run.learner.failures), "its history ends elsewhere")
    for finding, rate in zip((run, run.learner), drawn.rates(15), strict=True):
        _check_finding(case, finding, trials, risk, drawn.target, drawn.delta)
        with ctx.workprec(200):
            require(abs(rate - arb(finding.exact.lo)) < 1e-15, "has the wrong exact rate")
            p = rate.max(1e-30).mid()
            at_most, at_least = (oracles.tails(finding.failures - j, trials, p, 1 - p, 30)[j] for j in (0, 1))
        require(at_most > _UNLIKELY and at_least > _UNLIKELY, f"{finding.failures} failures do not fit {rate}")


def custom_simulation(case: Case) -> None:
    delta, chance, trials, risk = Fraction(case.randint(1, 60), 100), case.random(), case.randint(1, 60), _risk(case)
    errors = []

    def trial(rng: Any) -> tuple[float, float]:
        errors.append(case.choice((chance, rng.random())))
        return chance, errors[-1]

    problem = case.call(tightness.custom_problem, trial, delta)
    run = case.call(tightness.simulate, problem, trials=trials, seed=case.getrandbits(64), risk=risk)
    require(run.failures == sum(error > chance for error in errors), f"counts {run.failures} failures")
    _check_finding(case, run, trials, risk, delta * (1 - delta), delta)


def trials_needed(case: Case) -> None:
    """At that many trials, each rate fails to clear the target with a chance of at most the risk."""
    drawn, risk = _problem(case, 100, 3), _risk(case)
    built, rates = case.called, [oracles.ends(rate.mid())[0] for rate in drawn.rates(15)]
    try:
        trials = case.call(tightness.trials_needed, drawn.problem, mode=case.choice(("fast", "literal")), risk=risk)
    except eb.InvalidInput:
        require(any(abs(rate - drawn.target) < 1e-13 for rate in rates), "refused rates that are far from the target")
        return
    case.note(f"{built}: {case.called}")
    for rate in rates:
        # To fall below the target is to rise above its complement with the successes.
        p, target = (rate, drawn.target) if rate > drawn.target else (1 - rate, 1 - drawn.target)
        too_few, enough = -1, trials + 1
        while enough - too_few > 1:
            count = (too_few + enough) // 2
            clears = level_sign(count - 1, trials, Exact(target), Exact(1 - risk / 2).pair) < 0
            too_few, enough = (too_few, count) if clears else (count, enough)
        require(level_sign(too_few, trials, Exact(p), Exact(risk).pair) >= 0, f"{trials} trials are too few")


def _check_finding(
    case: Case, finding: tightness.Finding, trials: int, risk: Fraction, target: Fraction, delta: Fraction
) -> None:
    assert finding.rate is not None
    require(finding.trials == trials and finding.target == target, "has the wrong trials or target")
    digits = case.digits()
    Known(Fraction(finding.failures, trials)).check(finding.rate.refine(digits), digits)
    lower, upper = definitions.of("binomial_interval", {"k": finding.failures, "m": trials, "delta": Exact(risk)}, 30)
    lower.check(finding.interval.lower.refine(digits), digits)
    upper.check(finding.interval.upper.refine(digits), digits)
    is_above, is_below = lower.place(Exact(target), 30) == -1, upper.place(Exact(target), 30) == 1
    verdict = "reached" if is_above else "refuted" if is_below else "inconclusive"
    require(finding.verdict == verdict, f"has the verdict {finding.verdict}")
    require(finding.invalid == (lower.place(Exact(delta), 30) == -1), f"has invalid = {finding.invalid}")


def _risk(case: Case) -> Fraction:
    return Fraction(1, case.choice((7, 101, 10**6)))


def _priors(case: Case) -> list[Fraction]:
    weights = [case.randint(1, 3) for _ in range(case.randint(1, 4))]
    total = sum(weights) * case.choice((1, 1, 3))
    return [Fraction(weight, total) for weight in weights]


def _problem(case: Case, scale: int, most_examples: int) -> _Drawn:
    name, delta = case.choice(("holdout", "occam", "pac_bayes", "compression")), Fraction(case.randint(5, 60), scale)
    function, m = getattr(tightness, f"{name}_problem"), case.randint(1, most_examples)
    if name == "compression":
        m = min(m, 4)
        k = case.randint(0, m)
        problem = case.call(function, k, m, delta, as_printed=case.random() < 0.3)
        require(problem.classifiers == 2**m - 1, "has the wrong number of classifiers")
        return _Drawn(problem, delta, delta, lambda step, digits: constructions.with_subsets(k, m, delta, step, digits))
    k, priors, judged = case.randrange(m), [Fraction(1)], "pac-bayes"
    options: dict[str, Any] = {}
    if name != "holdout":
        count = 1 + draws.spread(case, 1000)
        is_uniform = case.random() < 0.5
        priors = [Fraction(1, count)] * count if is_uniform else _priors(case)
        options = {"classifiers": count} if is_uniform else {"priors": priors}
    if name != "pac_bayes":
        judged = options["method"] = case.choice(("exact", "exact", "chernoff", "hoeffding"))
    if name == "occam" and judged == "exact":
        options["as_printed"] = case.random() < 0.4
    problem = case.call(function, k, m, delta, **options)
    require((problem.errors, problem.examples, problem.classifiers) == (k, m, len(priors)), "has the wrong sizes")

    def build(step: Fraction, digits: int) -> list[Family]:
        return constructions.with_priors(k, m, delta, priors, judged, step, digits)

    return _Drawn(problem, delta, delta * sum(priors), build)
