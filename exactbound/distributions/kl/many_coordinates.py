"""KL divergences between distributions of many coordinates, in nats."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import repeat
from math import prod
from typing import TypeAlias

from exactbound.distributions.kl.recipes import mass_divergence
from exactbound.errors import InvalidInput, Undecided
from exactbound.inputs import DIGITS, Number, read_nonnegative, read_positive, read_real
from exactbound.numerics.expressions import add, divide, log, multiply, subtract, total
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import HALF, ONE, ZERO, Rational, rational
from exactbound.numerics.real import INFINITY, Real
from exactbound.numerics.sums import SHORT_BITS, SHORT_TERMS, full_sums
from exactbound.results.enclosure import Enclosure, enclosure
from exactbound.sequences import Shaped, labelled_argument, read_shaped, shared_shape

# A scalar, or an array of any dimension.
Numbers: TypeAlias = Number | Iterable["Numbers"]

_LEAST_MASS, _MOST_MASS = rational(10**6 - 1, 10**6), rational(10**6 + 1, 10**6)
_DIVIDED_BITS = 1 << 23


def gaussian_kl(
    mean_q: Numbers,
    variance_q: Numbers,
    mean_p: Numbers,
    variance_p: Numbers,
    *,
    digits: int = DIGITS,
) -> Enclosure:
    """The Kullback–Leibler divergence KL(Q‖P) between two Gaussians with diagonal covariance, in nats.

    It is the sum of ((mean_q − mean_p)²/variance_p + r − 1 − ln r)/2 over the coordinates, with
    r = variance_q/variance_p.

    Parameters
    ----------
    mean_q : number or array_like
        The means of the posterior Q.
    variance_q : number or array_like
        Its variances, above 0. They are not standard deviations.
    mean_p : number or array_like
        The means of the prior P.
    variance_p : number or array_like
        Its variances, above 0.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        The divergence, to pass to `pac_bayes_upper` or `catoni_upper`.

    Notes
    -----
    Arrays may have any dimension. They must share one shape, with no broadcasting, and pandas labels must agree. A
    scalar stands for every coordinate.

    For a PAC-Bayes bound, fix the prior P before seeing the data.

    Examples
    --------
    >>> from exactbound import gaussian_kl
    >>> print(f"{gaussian_kl(['0.5', '-1.5', 2], '0.25', 0, 1):.6f}")
    4.204442
    """
    labelled_argument({"mean_q": mean_q, "variance_q": variance_q, "mean_p": mean_p, "variance_p": variance_p})
    arguments = {
        "mean_q": read_shaped("mean_q", mean_q, read_real),
        "variance_q": read_shaped("variance_q", variance_q, read_positive),
        "mean_p": read_shaped("mean_p", mean_p, read_real),
        "variance_p": read_shaped("variance_p", variance_p, read_positive),
    }
    size = prod(shared_shape(arguments))
    columns = [each.numbers if each.shape else repeat(each.numbers[0], size) for each in arguments.values()]
    coordinates = list(zip(*columns, strict=True))
    # 2·KL = Σ (μq − μp)²/vp + (r − 1 − ln r), with r = vq/vp.
    shifts = ((subtract(mq, mp), vp) for mq, _, mp, vp in coordinates)
    means = total(divide(multiply(shift, shift), vp) for shift, vp in shifts)
    variances = mass_divergence((ONE, divide(vq, vp)) for _, vq, _, vp in coordinates)
    is_fixed = all(each.is_fixed for each in arguments.values())
    return enclosure(multiply(HALF, add(means, variances)), digits, is_fixed=is_fixed)


def discrete_kl(q: Iterable[Numbers], p: Iterable[Numbers], *, digits: int = DIGITS) -> Enclosure:
    """The Kullback–Leibler divergence KL(Q‖P), or relative entropy, between two finite distributions, in nats.

    It is Σ qᵢ·ln(qᵢ/pᵢ), where 0·ln 0 = 0.

    Parameters
    ----------
    q : array_like
        The masses of the posterior Q, each at least 0.
    p : array_like
        The masses of the prior P, each at least 0.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        The divergence, which is infinite if Q has mass where P has none.

    Notes
    -----
    Each distribution must sum to within 1e-6 of 1, and is then divided by its exact sum. Arrays may have any dimension.
    They must share one shape, with no broadcasting, and pandas labels must agree.

    For a PAC-Bayes bound, fix the prior P before seeing the data.

    Examples
    --------
    >>> from exactbound import discrete_kl
    >>> print(f"{discrete_kl(['0.7', '0.2', '0.1'], ['1/3'] * 3):.6f}")
    0.296794
    """
    labelled_argument({"q": q, "p": p})
    (posterior, mass_q), (prior, mass_p) = _read_distribution("q", q), _read_distribution("p", p)
    shared_shape({"q": posterior, "p": prior})
    pairs = list(zip(posterior.numbers, prior.numbers, strict=True))
    result = partial(enclosure, digits=digits, is_fixed=posterior.is_fixed and prior.is_fixed)
    if any(a != ZERO and b == ZERO for a, b in pairs):
        return result(INFINITY)
    if _is_cheap_to_divide(len(pairs), mass_q) and _is_cheap_to_divide(len(pairs), mass_p):
        return result(_unnormalised_kl([(divide(a, mass_q), divide(b, mass_p)) for a, b in pairs]))
    try:
        return result(_normalised_afterwards(pairs, mass_q, mass_p))
    except Undecided:
        # The rounding of two sums hides a minute divergence. Their exact forms are costly, so they come last.
        exact = mass_q.expanded(), mass_p.expanded()
        if exact == (mass_q, mass_p):
            raise
        return result(_normalised_afterwards(pairs, *exact))


def _unnormalised_kl(pairs: Sequence[tuple[Real, Real]]) -> Real:
    """Σ (a·ln(a/b) + b − a), where every term is at least 0. Between distributions, the b − a add up to 0."""
    unused = total(b for a, b in pairs if a == ZERO)
    return add(unused, mass_divergence((a, b) for a, b in pairs if a != ZERO))


def _is_cheap_to_divide(terms: int, mass: Real) -> bool:
    """A sum can be as long as all its terms together, and dividing each of them by it is then quadratic."""
    if terms <= SHORT_TERMS:
        return True
    return isinstance(mass, Rational) and mass.core_bits <= max(SHORT_BITS, _DIVIDED_BITS // terms)


def _normalised_afterwards(pairs: Sequence[tuple[Real, Real]], mass_q: Real, mass_p: Real) -> Real:
    """With D for `_unnormalised_kl`, and sums A and B, the divergence is (D(a, b) − D(A, B))/A."""
    if _are_proportional(pairs):
        return ZERO
    if isinstance(mass_q, Rational) and isinstance(mass_p, Rational):
        of_masses = mass_divergence([(mass_q, mass_p)])
    else:
        # This form need not know whether the two sums are equal.
        of_masses = add(multiply(mass_q, subtract(log(mass_q), log(mass_p))), subtract(mass_p, mass_q))
    return divide(subtract(_unnormalised_kl(pairs), of_masses), mass_q)


def _are_proportional(pairs: Sequence[tuple[Real, Real]]) -> bool:
    first_a, first_b = next((a, b) for a, b in pairs if a != ZERO)
    others = ((a, b) for a, b in pairs if (a, b) != (first_a, first_b))
    return all(compare(multiply(a, first_b), multiply(b, first_a)) == 0 for a, b in others)


def _read_distribution(name: str, values: object) -> tuple[Shaped, Real]:
    """The masses and their sum."""
    masses = read_shaped(name, values, read_nonnegative)
    mass = total(masses.numbers, full_sums)
    if compare(mass, _LEAST_MASS) < 0 or compare(mass, _MOST_MASS) > 0:
        hint = "divide it by its sum" if masses.shape else "for two coins, use binary_kl"
        raise InvalidInput(f"{name} must sum to 1 within 1e-6, but sums to {enclosure(mass, 12)}; {hint}")
    return Shaped(masses.shape or (1,), masses.numbers, masses.is_fixed), mass
