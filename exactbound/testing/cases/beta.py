"""The audit cases of the beta distribution. `CASES` is at the end.

A situation's k errors among m examples give shapes near k and m − k, as in a posterior.
"""

import math
from functools import partial
from random import Random
from typing import TypeAlias

from exactbound.inputs import exact_float
from exactbound.numerics.rational import HALF
from exactbound.registry import FUNCTIONS
from exactbound.testing.calls import Arguments, recipe_at
from exactbound.testing.cases import binomial
from exactbound.testing.cases.declaration import Cases, ExactCase, in_mpmath, in_scipy
from exactbound.testing.cases.kl import at_divergence
from exactbound.testing.cases.regimes import BELOW_ONE, Situation, edge_probability, nudged, spread
from exactbound.testing.dtypes import FLOAT32, FLOAT64, Dtype
from exactbound.testing.truth import Truth

_Shapes: TypeAlias = tuple[float, float]

_TYPED_SHAPES = (0.001, 0.01, 0.1, 0.5, 0.5, 1.0, 1.5, 2.0, 2.5, 5.0, 10.0, 50.0, 100.0, 1000.0, 1e4, 1e6)
# The powers of ten between which shapes are drawn. The outermost lie just inside the limits.
_TINY, _HUGE = {FLOAT64: (-299, -3), FLOAT32: (-37, -3)}, {FLOAT64: (15, 59.9), FLOAT32: (15, 38)}
_SMALL, _MODEST, _LARGE = (-3, 0), (-0.6, 2), (5, 20)
# In these regimes δ is no extreme, and may be the size of either tail.
_EITHER_TAIL = ("ordinary", "edges", "few-errors", "round-numbers", "hard-to-round")


def _usual_shapes(random: Random, k: int, m: int) -> _Shapes:
    """Those of everyday statistics. None is below 1/4."""
    prior = spread(random, -0.6, 0.5)
    return random.choice(
        (
            (k + 0.5, m - k + 0.5),  # Jeffreys' posterior
            (k + prior, m - k + prior),
            (k + prior, m - k + spread(random, -0.6, 0.5)),
            (k + 1.0, m - k + 1.0),
            (m / 2, 0.5),  # Student's t
            (random.randint(1, 30) / 2, m / 2),  # Fisher's F
            (spread(random, *_MODEST), spread(random, *_MODEST)),
            (spread(random, *_MODEST), spread(random, *_MODEST)),
        )
    )


def _extreme_shapes(random: Random, dtype: Dtype) -> _Shapes:
    """Tiny or huge: alone, or beside a like one."""
    size = spread(random, *random.choice((_TINY[dtype], (-20, -3), _LARGE, _HUGE[dtype])))
    return size, random.choice((spread(random, *_MODEST), 1.0, size, size * spread(random, -0.9, 0)))


def _shapes(random: Random, regime: str, situation: Situation) -> _Shapes:
    k, m, _ = situation
    if regime in ("ordinary", "hard-to-round"):
        return _usual_shapes(random, k, m)
    if regime == "edges":
        a, b = _extreme_shapes(random, situation.dtype)
    elif regime == "few-errors":
        few = random.choice((k + 0.5, k + 1.0, k + spread(random, *_SMALL), spread(random, *_SMALL)))
        a, b = few, spread(random, *_HUGE[situation.dtype]) if random.random() < 0.2 else float(m)
    elif regime == "round-numbers":
        counted = float(max(k, 1)), float(m)
        typed = nudged(random, random.choice(_TYPED_SHAPES)), random.choice(_TYPED_SHAPES)
        a, b = random.choice((counted, counted, (k + 0.5, m - k + 0.5), typed))
    elif random.random() < 0.25:
        a, b = spread(random, *_SMALL), random.choice((spread(random, *_SMALL), m / 2))
    else:
        return _usual_shapes(random, k, m)
    # Floats are dense only near 0, so mostly the mass lies there.
    return (min(a, b), max(a, b)) if random.random() < 0.7 else (max(a, b), min(a, b))


def _place(a: float, b: float, log_tail: float, *, below: bool) -> float:
    """About the x that cuts off a tail of e^log_tail ≤ 1/2, by the Chernoff bound exp(−(a + b)·KL(mean‖x))."""
    if a > b:
        return 1 - _place(b, a, log_tail, below=not below)
    # The bound overstates a tail by a factor that is about z·√(2π) for a Gaussian, and grows as 1/a for a small a.
    slack = math.log(2 - 4 * math.pi * log_tail) / 2 if a > 1 else 0 if below else -math.log(a)
    nats = max(-log_tail - slack, 0.01 * min(a, 1))
    return at_divergence(a / (a + b), nats / (a + b), below=below)


def _anywhere(random: Random) -> float:
    """Tiny shapes spread their mass over all the floats near 0 and 1."""
    return random.choice((random.random(), spread(random, -323, 0), min(1 - spread(random, -16, 0), BELOW_ONE)))


def _tail(
    random: Random, regime: str, situation: Situation, *, above: bool, logarithm: bool = False
) -> Arguments | None:
    """δ is about the size of the tail, which `above` names."""
    if regime == "edges" and random.random() < 0.25:
        return edge_probability(random), *_usual_shapes(random, situation.k, situation.m)
    a, b = _shapes(random, regime, situation)
    if regime == "edges":
        if min(a, b) < 1e-3:
            return _anywhere(random), a, b
        situation = situation._replace(delta=spread(random, -12, -0.3))
    # Near underflow, either the tail is that small, or its logarithm is, because the other tail is.
    if regime in _EITHER_TAIL or (logarithm and regime == "near-underflow"):
        above = random.random() < 0.5
    # A logarithm is the way to reach tails that no float can hold.
    depth = spread(random, 0, 2) if logarithm and regime == "tiny-delta" else 1
    x = _place(a, b, situation.log_smaller_tail * depth, below=above == (situation.delta > 0.5))
    if regime == "round-numbers":
        x = nudged(random, float(f"{x:.{random.randint(1, 3)}g}"))
    if regime == "ordinary" and not 1e-9 < x < 1 - 1e-9:
        return None
    return (x, a, b) if 0 < x < 1 else None


def _quantile(random: Random, regime: str, situation: Situation, *, above: bool) -> Arguments | None:
    if regime == "edges" and random.random() < 0.25:
        return edge_probability(random), *_usual_shapes(random, situation.k, situation.m)
    a, b = _shapes(random, regime, situation)
    if regime == "edges" and min(a, b) < 1e-3:
        # At nearly every level the quantile would round to 0 or 1, so take the level of a float.
        tail = recipe_at(FUNCTIONS["beta_sf" if above else "beta_cdf"], (_anywhere(random), a, b))
        return Truth.of(tail, None).floats(lenient=True).nearest, a, b
    level = spread(random, -12, -0.3) if regime == "edges" else situation.delta
    return 1 - level if regime in _EITHER_TAIL and random.random() < 0.5 else level, a, b


def _power(random: Random, dtype: Dtype, *, above: bool) -> tuple[float, float, float, float]:
    """(x, a, b, tail), from I_x(a, 1) = x^a. With x = r^(2^j) and a = n/2^j, that is r^n."""
    bits, j = random.randint(1, dtype.bits // 8), random.randint(1, 3)
    odd, n = random.randrange(1, 1 << bits, 2), random.randrange(1, dtype.bits // bits + 1, 2)
    # Both powers of r = odd/2^bits have few enough bits for them and their complements to be floats.
    x, power = (math.ldexp(odd**times, -bits * times) for times in (1 << j, n))
    if random.random() < 0.5:
        return x, math.ldexp(n, -j), 1.0, 1 - power if above else power
    return 1 - x, 1.0, math.ldexp(n, -j), power if above else 1 - power


def _exact(random: Random, dtype: Dtype = FLOAT64, *, above: bool, inverse: bool) -> ExactCase:
    kind = random.random()
    if kind < 0.2:
        shape = dtype.nearest(spread(random, *random.choice((_TINY[dtype], _MODEST, _MODEST, _LARGE, _HUGE[dtype]))))
        return ExactCase((0.5, shape, shape), HALF)
    if kind < 0.5:
        x, a, b, tail = _power(random, dtype, above=above)
        return ExactCase((tail, a, b), exact_float(x)) if inverse else ExactCase((x, a, b), exact_float(tail))
    # I_x(k + 1, m − k) = Pr[X > k] for X ~ Binomial(m, x).
    twin = ("binomial_upper" if above else "binomial_lower") if inverse else "binomial_cdf" if above else "binomial_sf"
    exact = binomial.CASES[twin].exact if dtype == FLOAT64 else binomial.CASES[twin].exact32
    assert exact is not None
    (k, m, point), value = exact(random)
    if twin == "binomial_lower":
        k -= 1
    return ExactCase((point, k + 1.0, float(m - k)), value)


_MPMATH_CDF = "betainc({a}, {b}, 0, {x}, regularized=True)"
_MPMATH_SF = "betainc({b}, {a}, 0, fsub(1, {x}, exact=True), regularized=True)"

CASES = {
    "beta_cdf": Cases(
        partial(_tail, above=False),
        moved="x",
        exact=partial(_exact, above=False, inverse=False),
        exact32=partial(_exact, dtype=FLOAT32, above=False, inverse=False),
        peers=(in_scipy("beta.cdf", "{x}, {a}, {b}"), in_mpmath(_MPMATH_CDF)),
    ),
    "beta_sf": Cases(
        partial(_tail, above=True),
        moved="x",
        exact=partial(_exact, above=True, inverse=False),
        exact32=partial(_exact, dtype=FLOAT32, above=True, inverse=False),
        peers=(in_scipy("beta.sf", "{x}, {a}, {b}"), in_mpmath(_MPMATH_SF)),
    ),
    "beta_logcdf": Cases(
        partial(_tail, above=False, logarithm=True),
        moved="x",
        peers=(in_scipy("beta.logcdf", "{x}, {a}, {b}"), in_mpmath(f"log({_MPMATH_CDF})")),
    ),
    "beta_logsf": Cases(
        partial(_tail, above=True, logarithm=True),
        moved="x",
        peers=(in_scipy("beta.logsf", "{x}, {a}, {b}"), in_mpmath(f"log({_MPMATH_SF})")),
    ),
    "beta_ppf": Cases(
        partial(_quantile, above=False),
        moved="q",
        exact=partial(_exact, above=False, inverse=True),
        exact32=partial(_exact, dtype=FLOAT32, above=False, inverse=True),
        peers=(in_scipy("beta.ppf", "{q}, {a}, {b}"),),
    ),
    "beta_isf": Cases(
        partial(_quantile, above=True),
        moved="q",
        exact=partial(_exact, above=True, inverse=True),
        exact32=partial(_exact, dtype=FLOAT32, above=True, inverse=True),
        peers=(in_scipy("beta.isf", "{q}, {a}, {b}"),),
    ),
}
