"""Narrow brackets of the roots that stand inside other definitions.

The library suggests one and Arb confirms the change of sign across it, so a wrong suggestion fails the case.
"""

from collections.abc import Callable
from functools import partial

from flint import arb, ctx

# Bound here, so that a test which replaces a public function leaves the brackets as they are.
from exactbound import Enclosure, binomial_lower, binomial_upper, gaussian_isf, kl_budget, kl_lower, kl_upper
from stress import equations, oracles
from stress.draws import MOST_DIGITS, Exact
from stress.judges import Rising, bits_for, check_root, ends_of, sign
from stress.oracles import Ball, Pair


def limit(side: str, k: int, m: int, level: Exact, digits: int) -> Ball:
    """The exact binomial limit."""
    if k == (m if side == "upper" else 0):
        return arb(int(side == "upper"))
    suggest = partial(binomial_upper if side == "upper" else binomial_lower, k, m, level.argument)
    return _joined(_confirmed(suggest, digits, equations.exact_limit(side, k, m, level.pair)), digits)


def divergence_ends(side: str, q: Exact, m: int, level: Exact, digits: int) -> Pair:
    """Two numbers around the furthest p with KL(q‖p) ≤ ln(1/level)/m."""
    suggest = partial(kl_upper if side == "upper" else kl_lower, q.argument, kl_budget(m, level.argument))
    return _confirmed(suggest, digits, equations.within(side, q, lambda: -oracles.log_of(*level.pair()) / m))


def divergence_limit(side: str, q: Exact, m: int, level: Exact, digits: int) -> Ball:
    return _joined(divergence_ends(side, q, m, level, digits), digits)


def gaussian_quantile(level: Exact, digits: int) -> Ball:
    """For a level below 1/2, whose quantile is below 64."""

    def suggest(digits: int) -> Enclosure:
        return gaussian_isf(level.argument, digits=digits) / 64

    ends = _confirmed(suggest, digits, lambda p, _: (level.ball(), oracles.gaussian_tail(64 * p[0])))
    with ctx.workprec(bits_for(digits) + 100):
        return 64 * _joined(ends, digits)


def _joined(ends: Pair, digits: int) -> Ball:
    with ctx.workprec(bits_for(digits) + 100):
        return ends[0].union(ends[1])


def _confirmed(suggest: Callable[..., Enclosure], digits: int, sides: Rising) -> Pair:
    asked = min(digits, MOST_DIGITS)
    hint = suggest(digits=asked)
    check_root(hint, asked, sides)
    ends = ends_of(hint, asked)
    return ends if asked == digits else _narrowed(*ends, digits, sides)


def _narrowed(low: Ball, high: Ball, digits: int, sides: Rising) -> Pair:
    """Past the digits that the library gives. The secant nearly always does it, and bisection does the rest."""
    bits = bits_for(digits)
    with ctx.workprec(bits + 400):
        reach = (high / arb(10) ** digits / 4).mid()
        at_low, at_high = (a - b for a, b in (sides((end, 1 - end), bits + 100) for end in (low, high)))
        guess = (low + (high - low) * at_low / (at_low - at_high)).mid()
        probes = [(guess - reach).mid(), (guess + reach).mid()]
        while high - low > 4 * reach:
            probe = probes.pop() if probes else ((low + high) / 2).mid()
            if low < probe < high:
                found = sign(partial(_at, sides, probe), bits)
                if not found:
                    return (probe - reach).mid().max(low), (probe + reach).mid().min(high)
                low, high = (low, probe) if found > 0 else (probe, high)
    return low, high


def _at(sides: Rising, p: Ball, bits: int) -> tuple[Ball, Ball]:
    return sides((p, 1 - p), bits)
