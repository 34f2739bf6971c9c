"""The true value of each function of scalars, from its definition in Arb or exact fractions."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from flint import arb

from stress import betas, brackets, equations, oracles, p_values
from stress.draws import Exact
from stress.oracles import Ball, Pair, ball
from stress.truths import Count, Crossing, Known, Root, Truth, Valued

_ZERO, _HALF, _ONE = Exact(Fraction(0)), Exact(Fraction(1, 2)), Exact(Fraction(1))


def of(name: str, given: Mapping[str, Any], digits: int) -> list[Truth]:
    """One truth, or an interval's two. The arguments are by name, with every real an `Exact`."""
    if name in _VALUES:
        return [_VALUES[name](**given)]
    family, arguments = name.rpartition("_")[0], {key: each for key, each in given.items() if key != "confidence"}
    if family != "kl":
        arguments["delta"] = _level(name, given)
    if family in ("difference", "pac_bayes"):
        arguments["digits"] = digits
    return [_BOUNDS[family](side, **arguments) for side in sides_of(name)]


def sides_of(name: str) -> list[str]:
    return {"lower": ["lower"], "upper": ["upper"], "interval": ["lower", "upper"]}.get(name.rpartition("_")[2], [])


def failure_probability(name: str, given: Mapping[str, Any]) -> Exact | None:
    """That of each side. None if it has none, or if it is a sum too long to write out."""
    if name.startswith("kl_"):
        return None
    level, more = _level(name, given), given.get("draws_delta")
    if more is None:
        return level
    return None if level.tens or more.tens else Exact(min(level.fraction + more.fraction, Fraction(1)))


def _level(name: str, given: Mapping[str, Any]) -> Exact:
    delta: Exact = Exact(1 - given["confidence"].fraction) if "confidence" in given else given["delta"]
    # Both ends of the anytime interval come from one event.
    return delta.times(_HALF.fraction) if name.endswith("interval") and name != "anytime_interval" else delta


def _is_short(m: int, p: Exact) -> bool:
    """Whether exact fractions are quick. They settle ties, which balls cannot."""
    return not p.tens and m <= 60 and m * p.fraction.denominator.bit_length() <= 2000


def _exact_tail(k: int, m: int, p: Exact) -> Fraction | None:
    if k < 0 or k >= m:
        return Fraction(k >= 0)
    if p in (_ZERO, _ONE):
        return 1 - p.fraction
    return oracles.exact_tail(k, m, p.fraction) if _is_short(m, p) else None


def _chance(both: Callable[[int], Pair], exact: Fraction | None, side: int, *, logarithm: bool) -> Truth:
    """One of two tails, or its logarithm. `exact` is the first tail, if it is known."""
    if exact is not None and not logarithm:
        return Known(1 - exact if side else exact)
    if exact in (0, 1):
        return Known(-math.inf if exact == side else Fraction(0))
    if logarithm:
        return Valued(lambda bits: oracles.log_of(*both(bits)[:: -1 if side else 1]))
    return Valued(lambda bits: both(bits)[side], lambda bits: both(bits)[1 - side])


def _binomial_tail(side: int, logarithm: bool, k: int, m: int, p: Exact) -> Truth:
    return _chance(lambda bits: oracles.tails(k, m, *p.pair(), bits), _exact_tail(k, m, p), side, logarithm=logarithm)


def _term(k: int, m: int, p: Exact) -> Truth:
    if not 0 <= k <= m or p in (_ZERO, _ONE):
        return Known(Fraction(0 <= k <= m and k == m * p.fraction))
    if _is_short(m, p):
        return Known(math.comb(m, k) * p.fraction**k * (1 - p.fraction) ** (m - k))
    return Valued(lambda _: oracles.term(k, m, *p.pair()))


def _quantile(way: int, q: Exact, m: int, p: Exact) -> Truth:
    def shortfall(k: int) -> int:
        exact = _exact_tail(k, m, p)
        if exact is None or q.tens:
            return equations.level_sign(k, m, p, lambda: q.pair()[::way])
        return 1 if exact < (q.fraction if way > 0 else 1 - q.fraction) else -1

    return Count(shortfall)


def _p_value(k: int, m: int, p: Exact, alternative: str = "two-sided") -> Truth:
    if m <= 130 and not p.tens:
        return Known(p_values.exact(k, m, p.fraction, alternative))
    if alternative != "two-sided":
        return _binomial_tail(0, False, k, m, p) if alternative == "less" else _binomial_tail(1, False, k - 1, m, p)
    return _term(k, m, p) if p in (_ZERO, _ONE) else Valued(p_values.two_sided(k, m, p))


def _beta_tail(side: int, logarithm: bool, x: Exact, a: Exact, b: Exact) -> Truth:
    exact = x.fraction if x in (_ZERO, _ONE) else None
    return _chance(lambda bits: betas.tails(a.ball(), b.ball(), *x.pair(), bits), exact, side, logarithm=logarithm)


def _beta_quantile(way: int, q: Exact, a: Exact, b: Exact) -> Truth:
    def sides(x: Pair, bits: int) -> tuple[Ball, Ball]:
        (below, above), (wanted, rest) = betas.tails(a.ball(), b.ball(), *x, bits), q.pair()[::way]
        return (below, wanted) if wanted < 0.5 else (rest, above)

    if q in (_ZERO, _ONE):
        return Known(q.fraction if way > 0 else 1 - q.fraction)
    # With a tiny shape the tail is so flat that it takes that many more bits to see it move.
    return Root(sides, math.ceil(1 / min(a.fraction, b.fraction)).bit_length())


def _divergence(q: Exact, p: Exact) -> Truth:
    if p == q or p in (_ZERO, _ONE):
        return Known(Fraction(0) if p == q else math.inf)
    return Valued(lambda _: oracles.coin_divergence(q.pair(), p.pair()))


def _gaussian_tail(x: Exact | float) -> Truth:
    if isinstance(x, float) or not x.fraction:
        return Known(Fraction(x < 0) if isinstance(x, float) else _HALF.fraction)
    return Valued(lambda _: oracles.gaussian_tail(x.ball()), lambda _: oracles.gaussian_tail(-x.ball()))


def lesser_gaussian_tail(lesser: Exact, way: int) -> Truth:
    """The x at which the tail beyond way·x is `lesser`, which is at most 1/2."""

    def sides(x: Ball) -> tuple[Ball, Ball]:
        if lesser.tens or lesser.fraction < 0.25:
            return (lesser.ball(), oracles.gaussian_tail(way * x))[::way]
        return ((way * x / arb(2).sqrt()).erf() / 2, ball(_HALF.fraction - lesser.fraction))[::way]

    return Known(way * math.inf) if lesser == _ZERO else Known(Fraction(0)) if lesser == _HALF else Crossing(sides)


def _inverse_gaussian(q: Exact) -> Truth:
    is_lesser = q.tens or q.fraction <= 0.5
    return lesser_gaussian_tail(q, 1) if is_lesser else lesser_gaussian_tail(Exact(1 - q.fraction), -1)


def _within(side: str, q: Exact, budget: Callable[[], Ball]) -> Root:
    return Root(equations.within(side, q, budget))


def _inverse_divergence(side: str, q: Exact, budget: Exact | float) -> Truth:
    return Known(Fraction(side == "upper")) if isinstance(budget, float) else _within(side, q, budget.ball)


def _limit(side: str, k: int, m: int, level: Callable[[], Pair], method: str) -> Truth:
    rate, way = Exact(Fraction(k, m)), 1 if side == "upper" else -1

    def budget() -> Ball:
        return -oracles.log_of(*level()) / m

    if k == (m if side == "upper" else 0):
        return Known(rate.fraction)
    if method == "exact":
        return Root(equations.exact_limit(side, k, m, level))
    if method == "chernoff":
        return _within(side, rate, budget)
    if method == "hoeffding":
        return Valued(lambda _: (rate.ball() + way * (budget() / 2).sqrt()).min(1).max(0))
    return Valued(lambda _: budget().min(1))


def _holdout(side: str, k: int, m: int, delta: Exact, method: str = "exact") -> Truth:
    return _limit(side, k, m, delta.pair, method)


def _nats(prior: Exact | None = None, bits: Exact | None = None, nats: Exact | None = None) -> Ball:
    if prior is not None:
        return -oracles.log_of(*prior.pair())
    if bits is not None:
        return bits.ball() * arb(2).log()
    assert nats is not None
    return nats.ball()


def _occam(side: str, k: int, m: int, delta: Exact, method: str = "exact", **weight: Exact) -> Truth:
    return _limit(side, k, m, lambda: equations.shrunk(delta, _nats(**weight)), method)


def _compression(_: str, k: int, m: int, size: int, delta: Exact) -> Truth:
    def level() -> Pair:
        return equations.shrunk(delta, arb(m).log() + oracles.log_choose(m, size))

    return Root(equations.tail_falls(k, m - size, level))


def _train_test(
    _: str, train: tuple[int, int], test: tuple[int, int], delta: Exact, test_share: Exact = _HALF, **weight: Exact
) -> Truth:
    def for_train() -> Pair:
        return equations.shrunk(delta, _nats(**weight) - oracles.log_of(*test_share.pair()[::-1]))

    parts = [] if test_share == _ONE else [equations.tail_falls(*train, for_train)]
    if test_share != _ZERO:
        parts.append(equations.tail_falls(*test, lambda: equations.shrunk(delta, _nats(prior=test_share))))
    return Root(equations.least(parts))


def _loss(side: str, mean: Exact, m: int, delta: Exact) -> Truth:
    return _within(side, mean, lambda: _nats(prior=delta) / m)


def _anytime(side: str, k: int, m: int, delta: Exact) -> Truth:
    if side == "upper":
        return Root(equations.term_falls(k, m, delta))
    return Root(equations.mirrored(equations.term_falls(m - k, m, delta)))


def _pac_bayes(
    _: str,
    error: Exact,
    divergence: Exact,
    m: int,
    delta: Exact,
    digits: int,
    constant: str = "m+1",
    draws: int | None = None,
    draws_delta: Exact = _ONE,
) -> Truth:
    def budget() -> Ball:
        factor = oracles.xi(m) if constant == "xi" else arb(m + 1) if constant == "m+1" else 2 * arb(m).sqrt()
        return (divergence.ball() + factor.log() + _nats(prior=delta)) / m

    if draws is None:
        return _within("upper", error, budget)
    # The bound is concave in the error, so its two values for the bracket's ends are as close as those are.
    low, high = brackets.divergence_ends("upper", error, draws, draws_delta, digits + 30)
    first, second = (equations.divergence_rises(partial(_with_rest, end), budget) for end in (low, high))
    return _Bracketed(equations.between(first, second))


def _with_rest(p: Ball) -> Pair:
    return p, 1 - p


class _Bracketed(Root):
    def check_complement(self, result: Any, digits: int) -> None:
        """A bracket of an error next to 1 says too little about its distance from 1."""


def _catoni(_: str, error: Exact, divergence: Exact, m: int, delta: Exact, c: Exact) -> Truth:
    def value(_: int) -> Ball:
        exponent = c.ball() * error.ball() + (divergence.ball() + _nats(prior=delta)) / m
        return ((-exponent).expm1() / (-c.ball()).expm1()).min(1)

    return Valued(value)


def _difference(
    side: str, only_a_wrong: int, only_b_wrong: int, m: int, delta: Exact, digits: int, method: str = "conditional"
) -> Truth:
    """(2·split − 1)·disagreement, with each side by its own definition, and not as the other's mirror image."""
    a, n = only_a_wrong, only_a_wrong + only_b_wrong
    for_split, for_disagreement = delta.times(Fraction(9, 10)), delta.times(Fraction(1, 10))
    fewer = a if side == "upper" else n - a
    if n <= 2000 and not delta.tens and oracles.exact_tail(fewer, n, _HALF.fraction) == for_split.fraction:
        return Known(Fraction(0))
    # The split is about 1/√n from 1/2, so those digits cancel.
    split = brackets.limit(side, a, n, for_split, digits + 30 + len(str(n)) // 2)
    is_outward = equations.level_sign(fewer, n, _HALF, for_split.pair) < 0
    disagreement = brackets.limit("upper" if is_outward else "lower", n, m, for_disagreement, digits + 30)
    return Valued(lambda _: (2 * split - 1) * disagreement)


_VALUES: dict[str, Callable[..., Truth]] = {
    "binomial_pmf": _term,
    "binomial_cdf": partial(_binomial_tail, 0, False),
    "binomial_sf": partial(_binomial_tail, 1, False),
    "binomial_logcdf": partial(_binomial_tail, 0, True),
    "binomial_logsf": partial(_binomial_tail, 1, True),
    "binomial_ppf": partial(_quantile, 1),
    "binomial_isf": partial(_quantile, -1),
    "binomial_pvalue": _p_value,
    "mcnemar_pvalue": lambda only_a_wrong, only_b_wrong: _p_value(only_a_wrong, only_a_wrong + only_b_wrong, _HALF),
    "beta_cdf": partial(_beta_tail, 0, False),
    "beta_sf": partial(_beta_tail, 1, False),
    "beta_logcdf": partial(_beta_tail, 0, True),
    "beta_logsf": partial(_beta_tail, 1, True),
    "beta_ppf": partial(_beta_quantile, 1),
    "beta_isf": partial(_beta_quantile, -1),
    "binary_kl": _divergence,
    "gaussian_tail": _gaussian_tail,
    "gaussian_isf": _inverse_gaussian,
}
_BOUNDS: dict[str, Callable[..., Truth]] = {
    "binomial": _holdout,
    "occam": _occam,
    "compression": _compression,
    "train_test": _train_test,
    "loss": _loss,
    "anytime": _anytime,
    "pac_bayes": _pac_bayes,
    "catoni": _catoni,
    "difference": _difference,
    "kl": _inverse_divergence,
}
