"""Divergences of many coordinates as recipes with a term for each, which suits any numbers and settles ties."""

from collections.abc import Sequence

from exactbound.distributions.kl.recipes import mass_divergence
from exactbound.numerics.domains import is_positive
from exactbound.numerics.expressions import add, divide, log, multiply, subtract, total
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import HALF, ONE, ZERO, Rational
from exactbound.numerics.real import Real, require_finite
from exactbound.numerics.span import OutsideDomain
from exactbound.numerics.sums import SHORT_BITS, SHORT_TERMS

_DIVIDED_BITS = 1 << 23


def gaussian_terms(coordinates: Sequence[tuple[Real, ...]]) -> Real:
    """The divergence between Gaussians, from (μq, vq, μp, vp) for each coordinate."""
    for mq, _, mp, vp in coordinates:
        require_finite(mq, mp)
        if not is_positive(vp):
            raise OutsideDomain("a variance must be finite and above 0")
    # 2·KL = Σ (μq − μp)²/vp + (r − 1 − ln r), with r = vq/vp.
    shifts = ((subtract(mq, mp), vp) for mq, _, mp, vp in coordinates)
    means = total(divide(multiply(shift, shift), vp) for shift, vp in shifts)
    variances = mass_divergence((ONE, divide(vq, vp)) for _, vq, _, vp in coordinates)
    return multiply(HALF, add(means, variances))


def unnormalised_kl(pairs: Sequence[tuple[Real, Real]]) -> Real:
    """Σ (a·ln(a/b) + b − a), where every term is at least 0. Between distributions, the b − a add up to 0."""
    unused = total(b for a, b in pairs if a == ZERO)
    return add(unused, mass_divergence((a, b) for a, b in pairs if a != ZERO))


def is_cheap_to_divide(terms: int, mass: Real) -> bool:
    """A sum can be as long as all its terms together, and dividing each of them by it is then quadratic."""
    if terms <= SHORT_TERMS:
        return True
    return isinstance(mass, Rational) and mass.core_bits <= max(SHORT_BITS, _DIVIDED_BITS // terms)


def normalised_afterwards(pairs: Sequence[tuple[Real, Real]], mass_q: Real, mass_p: Real) -> Real:
    """With D for `unnormalised_kl`, and sums A and B, the divergence is (D(a, b) − D(A, B))/A."""
    if _are_proportional(pairs):
        return ZERO
    if isinstance(mass_q, Rational) and isinstance(mass_p, Rational):
        of_masses = mass_divergence([(mass_q, mass_p)])
    else:
        # This form need not know whether the two sums are equal.
        of_masses = add(multiply(mass_q, subtract(log(mass_q), log(mass_p))), subtract(mass_p, mass_q))
    return divide(subtract(unnormalised_kl(pairs), of_masses), mass_q)


def _are_proportional(pairs: Sequence[tuple[Real, Real]]) -> bool:
    first_a, first_b = next((a, b) for a, b in pairs if a != ZERO)
    others = ((a, b) for a, b in pairs if (a, b) != (first_a, first_b))
    return all(compare(multiply(a, first_b), multiply(b, first_a)) == 0 for a, b in others)
