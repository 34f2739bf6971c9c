"""Cases of `coverage`, `coverage_curve` and `worst_case`, by brute force over every count at small sizes."""

import math
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import Any

from flint import arb, ctx

import exactbound as eb
from exactbound import tightness
from stress import brackets, draws, oracles
from stress.calls import Case
from stress.draws import Exact
from stress.judges import Unjudged, bits_for, check_value, ends_of, require, sign
from stress.oracles import Ball, Pair, ball
from stress.truths import Known

_METHODS = ("exact", "wilson", "two-sigma")
_OUTWARD = Fraction(1, 10**12)


def coverage(case: Case) -> None:
    m, digits = case.randint(2, 30), case.digits()
    denominator = case.choice((2, 10, m, 100, 2 + draws.spread(case, 10**20)))
    p, delta = Fraction(case.randint(0, denominator), denominator), _delta(case)
    if 0 < p < 1 and case.random() < 0.2:
        # This puts p at an end of an exact interval.
        delta = min(2 * oracles.exact_tail(case.randrange(m), m, p), Fraction(1, 2))
    method = case.choice((*_METHODS, _own_intervals(case, m)))
    result = case.call(tightness.coverage, m, p, method=method, **case.level(delta), digits=digits)
    Known(_coverage(m, p, method, delta)).check(result, digits)


def coverage_curve(case: Case) -> None:
    m, count, delta, digits = case.randint(2, 12), case.randint(1, 6), _delta(case), case.digits()
    method = case.choice((*_METHODS, _own_intervals(case, m)))
    curve = case.call(tightness.coverage_curve, m, method=method, **case.level(delta), points=count, digits=digits)
    points = [(p, _coverage(m, p, method, delta)) for p in (Fraction(i + 1, count + 1) for i in range(count))]
    require(curve.examples == m and curve.delta == delta, "has the wrong size or delta")
    for found, expected in zip((*curve.points, curve.lowest), (*points, min(points, key=lambda x: x[1])), strict=True):
        for result, value in zip(found, expected, strict=True):
            Known(value).check(result, digits)


def worst_case(case: Case) -> None:
    digits, delta, side = case.digits(), _delta(case), case.choice(("lower", "upper", "both"))
    m = case.randint(2, 4 if digits > draws.LONG else 9)
    bound: Any = case.choice((*_METHODS, "chernoff", "hoeffding", "own", "own", "floats"))
    level = Exact(delta / 2 if side == "both" else delta)
    with ctx.workprec(bits_for(digits + 40) + 100):
        if bound in ("own", "floats"):
            pairs = _own_intervals(case, m, rising=True) if bound == "own" else _nearest_floats(m, level)
            bound = pairs if side == "both" else [pair[side == "upper"] for pair in pairs]
            values = [(ball(lower), ball(upper)) for lower, upper in pairs]
        else:
            uppers = [_upper(bound, k, m, level, digits + 40) for k in range(m + 1)]
            values = [(1 - mirror, upper) for mirror, upper in zip(uppers[::-1], uppers, strict=True)]
        values = [(arb(0) if side == "upper" else low, arb(1) if side == "lower" else high) for low, high in values]
        peaks = _peaks(values)
        failure = _greatest(peaks)
        try:
            worst = case.call(tightness.worst_case, bound, m, **case.level(delta), side=side, digits=digits)
        except eb.Undecided:
            require(failure.overlaps(ball(delta)), "was undecided, though it is not next to delta")
            return
        check_value(worst.failure, digits, lambda _: failure)
        check_value(worst.share, digits, lambda _: failure / ball(delta))
        require(worst.delta == delta and worst.examples == m, "has the wrong size or delta")
        at = arb.union(*ends_of(worst.at, digits))
        places = [cut for cut, chance in peaks if chance.overlaps(failure)] if failure > 0 else [arb(0)]
        require(any(at.overlaps(cut) for cut in places), f"the worst case is not at {worst.at}")
        is_invalid = failure > ball(delta)
        require(worst.verdict == ("invalid" if is_invalid else "valid"), f"is called {worst.verdict}")
        moved = [(low * ball(1 - _OUTWARD), (high * ball(1 + _OUTWARD)).min(1)) for low, high in values]
        is_rounding = is_invalid and not _greatest(_peaks(moved)) > ball(delta)
        require(worst.rounding_only == is_rounding, f"has rounding_only = {worst.rounding_only}")


def _delta(case: Case) -> Fraction:
    return Fraction(case.randint(1, 49), case.choice((100, 128, 10**6)))


def _own_intervals(case: Case, m: int, *, rising: bool = False) -> list[tuple[Fraction, Fraction]]:
    """On a coarse grid, so that ends often coincide."""
    steps = case.choice((4, 10, 1000))
    pairs = [sorted(Fraction(case.randint(0, steps), steps) for _ in range(2)) for _ in range(m + 1)]
    lowers, uppers = ((sorted if rising else list)(ends) for ends in zip(*pairs, strict=True))
    return list(zip(lowers, uppers, strict=True))


def _nearest_floats(m: int, level: Exact) -> list[tuple[Fraction, Fraction]]:
    """Exact limits, which their rounding alone may make invalid."""
    lowers, uppers = (
        [Fraction(float(brackets.limit(side, k, m, level, 20))) for k in range(m + 1)] for side in ("lower", "upper")
    )
    return list(zip(lowers, uppers, strict=True))


def _coverage(m: int, p: Fraction, method: Any, delta: Fraction) -> Fraction:
    terms = [math.comb(m, k) * p**k * (1 - p) ** (m - k) for k in range(m + 1)]

    def covers(k: int) -> bool:
        if method == "exact":
            return min(sum(terms[: k + 1]), sum(terms[k:])) >= delta / 2
        if method == "two-sigma":
            return (Fraction(k, m) - p) ** 2 <= Fraction(4 * k * (m - k), m * m * (m - 1))
        if method != "wilson":
            return bool(method[k][0] <= p <= method[k][1])
        if k == m * p:
            return True
        square = (k - m * p) ** 2 / (m * p * (1 - p))
        if found := sign(lambda _: (oracles.gaussian_tail(ball(square).sqrt()), ball(delta / 2)), 100):
            return found > 0
        raise Unjudged

    return sum((term for k, term in enumerate(terms) if term and covers(k)), Fraction(0))


def _upper(method: str, k: int, m: int, level: Exact, digits: int) -> Ball:
    rate = Exact(Fraction(k, m))
    if k == m:
        return arb(1)
    if method == "exact":
        return brackets.limit("upper", k, m, level, digits)
    if method == "chernoff":
        return brackets.divergence_limit("upper", rate, m, level, digits)
    if method == "hoeffding":
        return (rate.ball() + (-level.ball().log() / (2 * m)).sqrt()).min(1)
    if method == "two-sigma":
        return (rate.ball() + ball(Fraction(4 * k * (m - k), m * m * (m - 1))).sqrt()).min(1)
    z = brackets.gaussian_quantile(level, digits)
    return (k + z * z / 2 + z * (k * (1 - rate.ball()) + z * z / 4).sqrt()) / (m + z * z)


def _peaks(values: list[Pair]) -> list[Pair]:
    """The ends and the middle of each piece between the bound's values, with the chance of failure from inside it.

    Values that Arb cannot tell apart are taken as equal.
    """
    m, peaks = len(values) - 1, []
    cuts = sorted([arb(0), arb(1), *(end for pair in values for end in pair)], key=lambda cut: cut.mid())
    for start, end in pairwise(cuts):
        if start < end:
            middle = (start + end) / 2
            failing = [k for k, (low, high) in enumerate(values) if high < middle or low > middle]
            for p in (start, middle, end):
                terms = (math.prod([p] * k + [1 - p] * (m - k), start=arb(math.comb(m, k))) for k in failing)
                peaks.append((p, sum(terms, arb(0))))
    return peaks


def _greatest(peaks: list[Pair]) -> Ball:
    return reduce(arb.max, (chance for _, chance in peaks))
