"""The two-sided p-value of the exact binomial test. docs/numerics.md has the proof."""

from dataclasses import dataclass

from gmpy2 import comb

from exactbound.distributions.binomial.kernels.terms_and_tails import guard_bits
from exactbound.distributions.binomial.recipes import cdf
from exactbound.numerics import elementary
from exactbound.numerics.domains import as_probability, require_inside_unit, sign_of
from exactbound.numerics.expressions import add, divide, log, multiply
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import HALF, ONE, ZERO, Rational, rational
from exactbound.numerics.real import Real
from exactbound.numerics.search import first_true, newton_guess
from exactbound.numerics.span import OutsideDomain, Span

# Two terms that are further apart than this can be equal only by symmetry.
_MAX_EXACT_DISTANCE = 256
_MAX_EXACT_BITS = 1 << 21


def two_sided(k: int, m: int, p: Real) -> Real:
    """The chance of a count that is no more likely than k."""
    elementary.require_subset(m, k)
    p = as_probability(p)
    if p in (ZERO, ONE):
        certain = m if p == ONE else 0
        return ONE if k == certain else ZERO
    if p == HALF:
        return ONE if abs(2 * k - m) <= 1 else multiply(rational(2), cdf(min(k, m - k), m, p))
    # The term after j is the larger just when j + 1 < (m + 1)·p.
    if compare(p, rational(k + 1, m + 1)) > 0:
        return _from_below(k, m, p)
    if compare(p, rational(k, m + 1)) < 0:
        return _from_below(m - k, m, p.complement())
    return ONE


def _from_below(k: int, m: int, p: Real) -> Real:
    """For k below the mode. The terms rise and then fall, so those above k's are one run, which starts at k + 1."""
    end = first_true(lambda j: _sign_of_ratio(j, k, m, p) <= 0, _guess_end(k, m, p), k + 2, m + 1)
    return add(cdf(k, m, p), cdf(end - 1, m, p).complement())


def _sign_of_ratio(j: int, k: int, m: int, p: Real) -> int:
    # Where the binomial coefficients are equal, the ratio is a power of the odds.
    return compare(p, HALF) if j == m - k else sign_of(LogTermRatio(j, k, m, p))


def _guess_end(k: int, m: int, p: Real) -> int:
    if k + 2 >= m:
        return m
    hit, miss = p.split(guard_bits(m) + 16)
    mirror = (hit * (2 * m + 2)).on_grid(0)[0] - k
    # The skew moves the end from k's mirror image by less than this squared distance over the variance.
    if (mirror - k) ** 2 <= 48 * min(k, m - mirror):
        return mirror
    past_mode = min((mirror + k) // 2 + 1, m - 1)

    def step_from(j: int) -> Span:
        # The logarithm of a term is concave in j, so Newton's method converges from anywhere past the mode.
        return LogTermRatio(j, k, m, p).enclose(m.bit_length() + 16) / elementary.log(miss * (j + 1) / (hit * (m - j)))

    return newton_guess(step_from, mirror, max(past_mode, k + 1), m - 1)


@dataclass(frozen=True)
class LogTermRatio(Real):
    """ln(Pr[X = j]/Pr[X = k]), for k < j."""

    j: int
    k: int
    m: int
    p: Real

    def __post_init__(self) -> None:
        if not 0 <= self.k < self.j <= self.m:
            raise OutsideDomain("a ratio of terms needs 0 ≤ k < j ≤ m")
        require_inside_unit(self.p)

    def enclose(self, bits: int) -> Span:
        hit, miss = self.p.split(bits + guard_bits(self.m))
        ways = elementary.log_choose(self.m, self.j, bits) - elementary.log_choose(self.m, self.k, bits)
        return ways + elementary.log(hit / miss) * (self.j - self.k)

    def expanded(self) -> Real:
        distance, p = self.j - self.k, self.p.expanded()
        odds = divide(p, p.complement())
        if distance > _MAX_EXACT_DISTANCE or not isinstance(odds, Rational):
            return self
        if distance * odds.core_bits > _MAX_EXACT_BITS:
            return self
        # C(m, j)·C(j, k) = C(m, k)·C(m − k, j − k).
        return log(rational(int(comb(self.m - self.k, distance)), int(comb(self.j, distance))) * odds**distance)
