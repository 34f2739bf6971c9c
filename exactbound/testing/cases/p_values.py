"""The audit cases of the two-sided binomial test.

The p-value jumps wherever two counts are equally likely. SciPy and R take terms within a relative 10^−7 for equal,
which is a convention and no fault. So no case has a term that is above k's by so little, though some have equal terms.
"""

import math
from functools import partial
from random import Random

from exactbound.distributions.binomial.p_values import LogTermRatio
from exactbound.inputs import exact_float
from exactbound.numerics.rational import rational
from exactbound.numerics.real import Real
from exactbound.numerics.search import first_true
from exactbound.testing.calls import Arguments
from exactbound.testing.cases import binomial
from exactbound.testing.cases.declaration import Cases, ExactCase, Peer
from exactbound.testing.cases.regimes import Situation
from exactbound.testing.dtypes import FLOAT32, FLOAT64, Dtype

# Ten times the peers' allowance, which leaves room for the rounding of their terms.
_NEARLY_EQUAL = 1e-6
_BITS = 128


def _is_beside_a_jump(k: int, m: int, p: float) -> bool:
    """Whether some count is more likely than k, but only just."""
    if p in (0, 0.5, 1):
        return False
    chance: Real = exact_float(p)
    twice_the_mode = round(2 * (m + 1) * p)
    if 2 * k >= twice_the_mode:
        k, chance, twice_the_mode = m - k, chance.complement(), 2 * (m + 1) - twice_the_mode
    if k == m:
        return False

    def excess(j: int) -> float:
        """The relative amount by which the term at j is the larger, or 0."""
        span = LogTermRatio(j, k, m, chance).enclose(_BITS)
        return span.guess() if span.lo > 0 else 0

    # The terms rise and then fall, so those nearest to k's are at the two ends of the run above it.
    last = first_true(lambda j: excess(j) == 0, twice_the_mode - k, k + 2, m + 1) - 1
    return any(0 < excess(j) < _NEARLY_EQUAL for j in (k + 1, last))


def _observation(random: Random, regime: str, situation: Situation) -> Arguments | None:
    """δ is about the size of the p-value, as it is of a term."""
    arguments = binomial.CASES["binomial_pmf"].draw(random, regime, situation)
    return None if arguments is None or _is_beside_a_jump(*arguments) else arguments


def _exact(random: Random, dtype: Dtype = FLOAT64) -> ExactCase:
    """At p = a/2^b every term is a multiple of 2^−bm, so for a small bm their sum is a float or a midpoint."""
    b = random.choice((1, 1, 2, 2, 3, 4))
    a, m = random.randrange(1, 1 << b, 2), random.randint(1, (dtype.bits + 1) // b)
    k = random.randint(0, m)
    terms = [math.comb(m, j) * a**j * ((1 << b) - a) ** (m - j) for j in range(m + 1)]
    mass = sum(term for term in terms if term <= terms[k])
    return ExactCase((k, m, math.ldexp(a, -b)), rational(mass, 1, -b * m))


CASES = {
    "binomial_pvalue": Cases(
        _observation,
        moved="p",
        exact=_exact,
        exact32=partial(_exact, dtype=FLOAT32),
        peers=(Peer("scipy", "from scipy.stats import binomtest", "binomtest({k}, {m}, {p}).pvalue"),),
    ),
}
