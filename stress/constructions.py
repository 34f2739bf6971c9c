"""The problems of docs/rules/simulations.md in Arb, and their rates of failure by a sum over every outcome."""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key
from itertools import product

from flint import arb

from stress import brackets, oracles
from stress.draws import Exact
from stress.oracles import Ball, Pair, ball


@dataclass(frozen=True)
class Family:
    """Classifiers alike. For each count of errors: whether the bound fails, and the learner's rank of it."""

    size: int
    true_error: Ball
    fails: list[bool]
    ranks: list[int]


def rates(families: list[Family]) -> Pair:
    """The chances that some bound fails, and that the learner's does. Its ties go to the earlier family."""
    some, chosen = arb(0), arb(0)
    for outcome in product(*(enumerate(_fewest_errors(family)) for family in families)):
        chance = math.prod((each for _, each in outcome), start=arb(1))
        marks = [
            (f.ranks[k], place, f.fails[k]) for place, (f, (k, _)) in enumerate(zip(families, outcome, strict=True))
        ]
        some += chance * any(fails for _, _, fails in marks)
        chosen += chance * min(marks)[2]
    return some, chosen


def with_priors(
    k: int, m: int, delta: Fraction, priors: list[Fraction], judged: str, step: Fraction, digits: int
) -> list[Family]:
    """`judged` is a method or "pac-bayes". Each true error is the limit at its level times 1 − step."""
    families = []
    for prior, size in sorted(Counter(priors).items(), reverse=True):
        p = brackets.limit("upper", k, m, Exact(delta * prior * (1 - step)), digits)
        fails = [_fails(judged, j, m, p, ball(delta * prior)) for j in range(m + 1)]
        families.append(Family(size, p, fails, list(range(m + 1))))
    return families


def with_subsets(k: int, m: int, delta: Fraction, step: Fraction, digits: int) -> list[Family]:
    """A step of 0 gives the problem as printed."""
    levels = {n: Exact(delta / (m * math.comb(m, n))) for n in range(m, 0, -1)}
    bounds = {(n, j): brackets.limit("upper", j, n, level, 30) for n, level in levels.items() for j in range(n + 1)}

    def compared(a: tuple[int, int], b: tuple[int, int]) -> int:
        return bool(bounds[a] > bounds[b]) - bool(bounds[a] < bounds[b])

    order, families = sorted(bounds, key=cmp_to_key(compared)), []
    for n, level in levels.items():
        counts = (min(k * n // m, n - 1), n) if step else (k, m)
        p = brackets.limit("upper", *counts, level.times(1 - step), digits)
        fails = [_fails("exact", j, n, p, level.ball()) for j in range(n + 1)]
        families.append(Family(math.comb(m, n), p, fails, [order.index((n, j)) for j in range(n + 1)]))
    return families


def _terms(m: int, p: Ball) -> list[Ball]:
    return [math.comb(m, j) * p**j * (1 - p) ** (m - j) for j in range(m + 1)]


def _fewest_errors(family: Family) -> list[Ball]:
    terms = _terms(len(family.fails) - 1, family.true_error)
    at_least = [sum(terms[j:], arb(0)) ** family.size for j in range(len(terms) + 1)]
    return [at_least[j] - at_least[j + 1] for j in range(len(terms))]


def _fails(judged: str, k: int, m: int, p: Ball, level: Ball) -> bool:
    """Whether p is strictly above the bound. Where Arb cannot tell them apart, p was built to equal it."""
    rate = Exact(Fraction(k, m))
    if judged == "exact":
        return bool(sum(_terms(m, p)[: k + 1], arb(0)) < level)
    if not p > rate.ball():
        return False
    if judged == "hoeffding":
        return bool(2 * m * (p - rate.ball()) ** 2 > -level.log())
    constant = m + 1 if judged == "pac-bayes" else 1
    return bool(m * oracles.coin_divergence(rate.pair(), (p, 1 - p)) > (constant / level).log())
