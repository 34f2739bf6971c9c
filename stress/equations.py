"""The equations that define the bounds, as two sides in Arb whose difference rises with the true error."""

from collections.abc import Callable

from flint import arb

from stress import oracles
from stress.draws import Exact
from stress.judges import Rising, sign
from stress.oracles import Ball, Pair


def shrunk(delta: Exact, nats: Ball) -> Pair:
    exponent = oracles.log_of(*delta.pair()) - nats
    return exponent.exp(), -exponent.expm1()


def mirrored(sides: Rising) -> Rising:
    """The equation of 1 less the root."""
    return lambda p, bits: sides(p[::-1], bits)[::-1]


def tail_falls(k: int, m: int, level: Callable[[], Pair]) -> Rising:
    """Sides whose difference is level − Pr[X ≤ k], taken on the smaller tail."""

    def sides(p: Pair, bits: int) -> tuple[Ball, Ball]:
        (below, above), (wanted, rest) = oracles.tails(k, m, *p, bits), level()
        return (wanted, below) if wanted < 0.5 else (above, rest)

    return sides


def exact_limit(side: str, k: int, m: int, level: Callable[[], Pair]) -> Rising:
    return tail_falls(k, m, level) if side == "upper" else tail_falls(k - 1, m, lambda: level()[::-1])


def level_sign(k: int, m: int, p: Exact, level: Callable[[], Pair]) -> int:
    return sign(lambda bits: tail_falls(k, m, level)(p.pair(), bits), m.bit_length() + 60)


def divergence_rises(q: Callable[[], Pair], budget: Callable[[], Ball]) -> Rising:
    def sides(p: Pair, _: int) -> tuple[Ball, Ball]:
        rate = q()
        if p[0] < rate[0] or p[1] > rate[1]:
            # Not 0, which would tie with a budget of 0.
            return arb(-1), budget()
        if p[0] <= rate[0] or p[1] >= rate[1]:
            return arb(0), budget()
        return oracles.coin_divergence(rate, p), budget()

    return sides


def within(side: str, q: Exact, budget: Callable[[], Ball]) -> Rising:
    """The equation of the furthest p with KL(q‖p) ≤ budget."""
    if side == "upper":
        return divergence_rises(q.pair, budget)
    return mirrored(divergence_rises(lambda: q.pair()[::-1], budget))


def term_falls(k: int, m: int, delta: Exact) -> Rising:
    """Past k/m, sides whose difference is delta − (m + 1)·Pr[X = k]."""

    def sides(p: Pair, _: int) -> tuple[Ball, Ball]:
        if p[0] * m <= k or p[1] * m >= m - k:
            return arb(0), arb(1)
        return delta.ball(), arb(0) if p[1] <= 0 else (m + 1) * oracles.term(k, m, *p)

    return sides


def least(equations: list[Rising]) -> Rising:
    """The equation of the least root: a p is past it if it is past any, and short of it if it is short of all."""

    def sides(p: Pair, bits: int) -> tuple[Ball, Ball]:
        found = [each(p, bits) for each in equations]
        return max(found, key=lambda pair: bool(pair[0] > pair[1]) - bool(pair[0] < pair[1]))

    return sides


def between(first: Rising, second: Rising) -> Rising:
    """The equation of a root that lies between those of two others, which are far closer than a result's ends."""

    def sides(p: Pair, bits: int) -> tuple[Ball, Ball]:
        (a, b), (c, d) = first(p, bits), second(p, bits)
        if (a > b and c < d) or (a < b and c > d):
            return arb(0), arb(0)
        return (c, d) if a > b or a < b else (a, b)

    return sides
