"""The audit cases of the binomial distribution, and of the bounds that invert its tails. `CASES` is at the end."""

import math
from functools import partial
from random import Random
from typing import NamedTuple

from exactbound.inputs import exact_float
from exactbound.numerics.rational import HALF, rational
from exactbound.registry import FUNCTIONS
from exactbound.testing.calls import Arguments, recipe_at
from exactbound.testing.cases.declaration import Cases, Edge, ExactCase, Peer, in_mpmath, in_scipy
from exactbound.testing.cases.kl import at_divergence
from exactbound.testing.cases.narrowing import narrowed
from exactbound.testing.cases.regimes import TYPED_RATES, Situation, edge_probability, nudged, spread
from exactbound.testing.dtypes import FLOAT32, FLOAT64, Dtype
from exactbound.testing.truth import Truth

_TYPED_BITS = (1, 8, 10, 32, 64, 100, 128, 256, 1000, 1024, 10**4, 10**5, 10**6)
_RARE = 0.15


def _rate(k: int, m: int, log_tail: float, *, above: bool) -> float:
    """About the p at which Pr[X > k] if `above`, and otherwise Pr[X ≤ k], is e^log_tail ≤ 1/2."""
    # The Chernoff bound overstates a tail by about the factor z·√(2π) that it would for a Gaussian.
    nats = max(-log_tail - math.log(2 - 4 * math.pi * log_tail) / 2, 0.01)
    return at_divergence((k + 1) / (m + 1), nats / (m + 1), below=above)


def _tail(
    random: Random, regime: str, situation: Situation, *, above: bool | None, logarithm: bool = False
) -> Arguments | None:
    """δ is about the size of the tail. `above` says which tail that is, or None for either."""
    k, m, delta = situation
    if regime == "edges":
        return _at_rate(situation, regime, edge_probability(random))
    if k >= m or delta == 1:
        return None
    if above is None or regime in ("ordinary", "few-errors", "round-numbers", "hard-to-round"):
        above = random.random() < 0.5
    # A logarithm is the way to reach tails that no float can hold.
    depth = spread(random, 0, 2) if logarithm and regime == "tiny-delta" else 1
    p = _rate(k, m, situation.log_smaller_tail * depth, above=above != (delta > 0.5))
    if regime == "round-numbers":
        p = nudged(random, float(f"{p:.{random.randint(1, 2)}g}"))
    return _at_rate(situation, regime, p) if 0 < p < 1 else None


def _at_rate(situation: Situation, regime: str, p: float) -> Arguments | None:
    """Narrowed here already, for the draws that go on to compute with p."""
    held = narrowed(p, regime, situation.dtype)
    return None if held is None else (situation.k, situation.m, held)


def _log_tail(random: Random, regime: str, situation: Situation, *, above: bool) -> Arguments | None:
    # Near underflow, either the tail is that small, or its logarithm is, because the other tail is.
    return _tail(random, regime, situation, above=None if regime == "near-underflow" else above, logarithm=True)


def _quantile(random: Random, regime: str, situation: Situation, *, above: bool) -> Arguments | None:
    k, m, delta = situation
    if regime == "hard-to-round":
        return _beside_a_step(random, situation, above=above)
    if regime == "edges":
        return edge_probability(random), m, edge_probability(random)
    if regime == "round-numbers":
        return delta, m, k / m if random.random() < 0.5 else nudged(random, random.choice(TYPED_RATES))
    either_end = regime in ("ordinary", "few-errors") and random.random() < 0.5
    return 1 - delta if either_end else delta, m, (k + random.random()) / (m + 1)


def _beside_a_step(random: Random, situation: Situation, *, above: bool) -> Arguments | None:
    """A level that is one of the two floats around a tail, where the quantile steps from k to k + 1."""
    arguments = _tail(random, "ordinary", situation, above=None)
    if arguments is None:
        return None
    tail = recipe_at(FUNCTIONS["binomial_sf" if above else "binomial_cdf"], arguments)
    return random.choice(situation.dtype.roundings(Truth.of(tail, None).floats(lenient=True))[1:]), *arguments[1:]


def _limit(random: Random, regime: str, situation: Situation) -> Arguments:
    return tuple(situation)


def _occam(random: Random, regime: str, situation: Situation) -> Arguments:
    """The level that a regime speaks of is δ·2^−bits."""
    k, m, delta = situation
    if regime == "edges":
        least, precision = -situation.dtype.least_ulp, situation.dtype.bits
        bits = random.choice((0, 0, 2.0**-precision, 1, least - precision + 1, least, least + 1))
    elif regime == "round-numbers":
        bits = random.choice(_TYPED_BITS)
    elif regime == "delta-near-1":
        bits = random.choice((0, (1 - delta) * random.random()))
    elif regime == "near-underflow":
        usual = spread(random, -3, -1)
        delta, bits = usual, math.log2(usual) - math.log2(delta)
    elif regime == "tiny-delta":
        delta, bits = random.choice((delta, 0.05)), spread(random, 1.5, 6)
    else:
        bits = spread(random, 0, 2)
    fractional = regime in ("edges", "delta-near-1") or random.random() < 0.5
    return k, m, delta, float(bits if fractional else round(bits))


# Exact cases take their values from integer arithmetic. A tail is strictly monotone in k and in p, so the
# quantile or the limit at a level that equals a tail is that tail's k or p.


class _Coin(NamedTuple):
    """k among m at p = a/2^b, so that every term and tail is a multiple of 2^−bm."""

    k: int
    m: int
    a: int
    b: int

    @property
    def p(self) -> float:
        return math.ldexp(self.a, -self.b)

    def mass(self, counts: range) -> int:
        """The chance of these counts, in units of 2^−bm."""
        return sum(math.comb(self.m, j) * self.a**j * ((1 << self.b) - self.a) ** (self.m - j) for j in counts)

    def tail(self, above: bool) -> int:
        return self.mass(range(self.k + 1, self.m + 1) if above else range(self.k + 1))


def _coin(random: Random, bits: int) -> _Coin:
    """A coin with bm ≤ bits. With a type's own bits its values are floats, and with one more some are midpoints."""
    b = random.randint(1, 9)
    m = bits // b if random.random() < 0.5 else random.randint(1, bits // b)
    return _Coin(random.randrange(m), m, random.randrange(1, 1 << b, 2), b)


def _middle(random: Random, dtype: Dtype) -> tuple[int, int]:
    """By symmetry, both tails of a fair coin are 1/2 here, however large m is."""
    k = int(spread(random, 0, 12 if dtype == FLOAT64 else 6.9))
    return k, 2 * k + 1


def _exact_term(random: Random, dtype: Dtype = FLOAT64) -> ExactCase:
    if random.random() < _RARE:
        # p^m is a midpoint if the odd part of p has an m-th power of one bit more than the type.
        m = random.randint(2, 6)
        least = math.ceil(2 ** (dtype.bits / m)) | 1
        a = random.randrange(least, max(int(2 ** ((dtype.bits + 1) / m)), least + 1), 2)
        b = a.bit_length() + random.randrange(20)
        return ExactCase((m, m, math.ldexp(a, -b)), rational(a**m, 1, -b * m))
    k, m, _, b = coin = _coin(random, dtype.bits + 1)
    return ExactCase((k, m, coin.p), rational(coin.mass(range(k, k + 1)), 1, -b * m))


def _exact_tail(random: Random, dtype: Dtype = FLOAT64, *, above: bool) -> ExactCase:
    if random.random() < _RARE:
        return ExactCase((*_middle(random, dtype), 0.5), HALF)
    k, m, _, b = coin = _coin(random, dtype.bits + 1)
    return ExactCase((k, m, coin.p), rational(coin.tail(above), 1, -b * m))


def _exact_level(random: Random, dtype: Dtype, above: bool) -> tuple[int, int, float, float]:
    """(k, m, p, level), where the level is exactly Pr[X > k] if `above`, and otherwise Pr[X ≤ k]."""
    if random.random() < _RARE:
        return *_middle(random, dtype), 0.5, 0.5
    k, m, _, b = coin = _coin(random, dtype.bits)
    return k, m, coin.p, math.ldexp(coin.tail(above), -b * m)


def _exact_quantile(random: Random, dtype: Dtype = FLOAT64, *, above: bool) -> ExactCase:
    k, m, p, level = _exact_level(random, dtype, above)
    return ExactCase((level, m, p), rational(k))


def _exact_limit(random: Random, dtype: Dtype = FLOAT64, *, upper: bool) -> ExactCase:
    if upper and random.random() < _RARE:
        # The bound is 1 − δ, which needs one bit more than δ, so it is a midpoint.
        bits = dtype.bits + 1
        odd = random.randrange(2 ** (bits - 2) + 1, 2 ** (bits - 1), 2)
        return ExactCase((0, 1, odd / 2**bits), rational(2**bits - odd, 1, -bits))
    k, m, p, level = _exact_level(random, dtype, not upper)
    # The lower limit solves Pr[X ≥ k] = δ, and Pr[X > k] is Pr[X ≥ k + 1].
    return ExactCase((k if upper else k + 1, m, level), exact_float(p))


def _exact_occam(random: Random, dtype: Dtype = FLOAT64) -> ExactCase:
    (k, m, level), value = _exact_limit(random, dtype, upper=True)
    bits = random.randint(0, max(-math.frexp(level)[1], 0))
    return ExactCase((k, m, math.ldexp(level, bits), float(bits)), value)


def _mpmath_cdf(p: str) -> str:
    return "betainc({m} - {k}, {k} + 1, 0, fsub(1, " + p + ", exact=True), regularized=True)"


def _mpmath_limit(tail: str, level: str, edge: Edge) -> Peer:
    # mpmath has no beta quantile. Bisection is the one solver of its own that converges on every tail.
    return in_mpmath(f"findroot(lambda p: {tail} / {level} - 1, (0, 1), solver='bisect', verify=False)", edge)


def _statsmodels_limit(end: int) -> Peer:
    setup = "from statsmodels.stats.proportion import proportion_confint"
    return Peer("statsmodels", setup, "proportion_confint({k}, {m}, alpha=2 * {delta}, method='beta')" + f"[{end}]")


_MPMATH_CDF = _mpmath_cdf("{p}")
_MPMATH_SF = "betainc({k} + 1, {m} - {k}, 0, {p}, regularized=True)"
# Beta(a, b) needs a, b > 0, so the peers' users treat one count themselves.
_ALL_WRONG, _NONE_WRONG = Edge("k", "m", "1.0"), Edge("k", 0, "0.0")

CASES = {
    "binomial_pmf": Cases(
        partial(_tail, above=None),
        moved="p",
        exact=_exact_term,
        exact32=partial(_exact_term, dtype=FLOAT32),
        peers=(
            in_scipy("binom.pmf", "{k}, {m}, {p}"),
            in_mpmath("binomial({m}, {k}) * mpf({p})**{k} * fsub(1, {p}, exact=True)**({m} - {k})"),
        ),
    ),
    "binomial_cdf": Cases(
        partial(_tail, above=False),
        moved="p",
        exact=partial(_exact_tail, above=False),
        exact32=partial(_exact_tail, dtype=FLOAT32, above=False),
        peers=(in_scipy("binom.cdf", "{k}, {m}, {p}"), in_mpmath(_MPMATH_CDF, _ALL_WRONG)),
    ),
    "binomial_sf": Cases(
        partial(_tail, above=True),
        moved="p",
        exact=partial(_exact_tail, above=True),
        exact32=partial(_exact_tail, dtype=FLOAT32, above=True),
        peers=(in_scipy("binom.sf", "{k}, {m}, {p}"), in_mpmath(_MPMATH_SF, Edge("k", "m", "0.0"))),
    ),
    "binomial_logcdf": Cases(
        partial(_log_tail, above=False),
        moved="p",
        peers=(in_scipy("binom.logcdf", "{k}, {m}, {p}"), in_mpmath(f"log({_MPMATH_CDF})", Edge("k", "m", "0.0"))),
    ),
    "binomial_logsf": Cases(
        partial(_log_tail, above=True),
        moved="p",
        peers=(in_scipy("binom.logsf", "{k}, {m}, {p}"), in_mpmath(f"log({_MPMATH_SF})", Edge("k", "m", "-inf"))),
    ),
    "binomial_ppf": Cases(
        partial(_quantile, above=False),
        moved=None,
        exact=partial(_exact_quantile, above=False),
        exact32=partial(_exact_quantile, dtype=FLOAT32, above=False),
        peers=(in_scipy("binom.ppf", "{q}, {m}, {p}"),),
        at_most="m",
    ),
    "binomial_isf": Cases(
        partial(_quantile, above=True),
        moved=None,
        exact=partial(_exact_quantile, above=True),
        exact32=partial(_exact_quantile, dtype=FLOAT32, above=True),
        peers=(in_scipy("binom.isf", "{q}, {m}, {p}"),),
        at_most="m",
    ),
    "binomial_upper": Cases(
        _limit,
        moved="delta",
        exact=partial(_exact_limit, upper=True),
        exact32=partial(_exact_limit, dtype=FLOAT32, upper=True),
        peers=(
            in_scipy("beta.isf", "{delta}, {k} + 1, {m} - {k}", _ALL_WRONG),
            _statsmodels_limit(1),
            _mpmath_limit(_mpmath_cdf("p"), "{delta}", _ALL_WRONG),
        ),
    ),
    "binomial_lower": Cases(
        _limit,
        moved="delta",
        exact=partial(_exact_limit, upper=False),
        exact32=partial(_exact_limit, dtype=FLOAT32, upper=False),
        peers=(
            in_scipy("beta.ppf", "{delta}, {k}, {m} - {k} + 1", _NONE_WRONG),
            _statsmodels_limit(0),
            _mpmath_limit("betainc({k}, {m} - {k} + 1, 0, p, regularized=True)", "{delta}", _NONE_WRONG),
        ),
    ),
    "occam_upper": Cases(
        _occam,
        moved="delta",
        exact=_exact_occam,
        exact32=partial(_exact_occam, dtype=FLOAT32),
        peers=(
            in_scipy("beta.isf", "{delta} * 2**-{bits}, {k} + 1, {m} - {k}", _ALL_WRONG),
            _mpmath_limit(_mpmath_cdf("p"), "({delta} * mpf(2)**-{bits})", _ALL_WRONG),
        ),
    ),
}
