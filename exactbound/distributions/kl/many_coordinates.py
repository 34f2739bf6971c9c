"""KL divergences between distributions of many coordinates, in nats."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from itertools import repeat
from math import prod
from typing import TYPE_CHECKING, TypeAlias

from exactbound.distributions.kl.coordinate_terms import (
    gaussian_terms,
    is_cheap_to_divide,
    normalised_afterwards,
    unnormalised_kl,
)
from exactbound.errors import InvalidInput, Undecided
from exactbound.inputs import DIGITS, Number, read_nonnegative, read_positive, read_real
from exactbound.numerics.expressions import divide, total
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import ZERO, Rational, rational
from exactbound.numerics.real import INFINITY, Real
from exactbound.numerics.sums import full_sums
from exactbound.results.enclosure import Enclosure, enclosure
from exactbound.sequences import Shaped, check_size, labelled_argument, read_shaped, shared_shape, without_tensors

# The modules for long arrays load NumPy, so they are imported only when such an array comes.
if TYPE_CHECKING:
    from exactbound.float64.columns import Column

# A scalar, or an array of any dimension.
Numbers: TypeAlias = Number | Iterable["Numbers"]

_LEAST_MASS, _MOST_MASS = rational(10**6 - 1, 10**6), rational(10**6 + 1, 10**6)
# From about this many coordinates, the long sums are faster than a term for each.
_LONG = 256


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

    Arrays of floats or integers, and PyTorch tensors on the CPU, are summed in compiled code, so millions of weights
    are practical. The result keeps a copy of them if it may need more digits, and using it again repeats no work.
    Changing them afterwards does not change the result. Tensors may have gradients.

    For a PAC-Bayes bound, fix the prior P before seeing the data.

    Examples
    --------
    >>> from exactbound import gaussian_kl
    >>> print(f"{gaussian_kl(['0.5', '-1.5', 2], '0.25', 0, 1):.6f}")
    4.204442
    """
    labelled_argument({"mean_q": mean_q, "variance_q": variance_q, "mean_p": mean_p, "variance_p": variance_p})
    arguments = {
        "mean_q": _read("mean_q", mean_q, read_real),
        "variance_q": _read("variance_q", variance_q, read_positive),
        "mean_p": _read("mean_p", mean_p, read_real),
        "variance_p": _read("variance_p", variance_p, read_positive),
    }
    size = prod(shared_shape(arguments))
    result = partial(enclosure, digits=digits, is_fixed=all(each.is_fixed for each in arguments.values()))
    if size > 1 and not any(isinstance(each, Shaped) and each.shape for each in arguments.values()):
        from exactbound.distributions.kl.long_recipes import long_gaussian

        parts = [each.numbers[0] if isinstance(each, Shaped) else each for each in arguments.values()]
        return result(long_gaussian(parts, size))
    columns = [each.numbers if each.shape else repeat(each.numbers[0], size) for each in arguments.values()]
    return result(gaussian_terms(list(zip(*columns, strict=True))))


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

    Arrays of floats or integers, and PyTorch tensors on the CPU, are summed in compiled code, so millions of masses
    are practical. The result keeps a copy of them if it may need more digits, and using it again repeats no work.
    Changing them afterwards does not change the result. Tensors may have gradients.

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
    result = partial(enclosure, digits=digits, is_fixed=posterior.is_fixed and prior.is_fixed)
    if not (isinstance(posterior, Shaped) or isinstance(prior, Shaped)):
        from exactbound.distributions.kl.long_recipes import long_discrete

        assert isinstance(mass_q, Rational) and isinstance(mass_p, Rational)
        return result(long_discrete(posterior, mass_q, prior, mass_p))
    pairs = list(zip(posterior.numbers, prior.numbers, strict=True))
    if any(a != ZERO and b == ZERO for a, b in pairs):
        return result(INFINITY)
    if is_cheap_to_divide(len(pairs), mass_q) and is_cheap_to_divide(len(pairs), mass_p):
        return result(unnormalised_kl([(divide(a, mass_q), divide(b, mass_p)) for a, b in pairs]))
    try:
        return result(normalised_afterwards(pairs, mass_q, mass_p))
    except Undecided:
        # The rounding of two sums hides a minute divergence. Their exact forms are costly, so they come last.
        exact = mass_q.expanded(), mass_p.expanded()
        if exact == (mass_q, mass_p):
            raise
        return result(normalised_afterwards(pairs, *exact))


def _read(name: str, value: object, read: Callable[[str, object], Real]) -> Shaped | Column:
    value = without_tensors(name, value)
    if check_size(name, value) >= _LONG:
        from exactbound.float64.columns import read_column

        if (column := read_column(name, value, read)) is not None:
            return column
    return read_shaped(name, value, read)


def _read_distribution(name: str, values: object) -> tuple[Shaped | Column, Real]:
    """The masses and their sum."""
    masses = _read(name, values, read_nonnegative)
    if isinstance(masses, Shaped):
        mass = total(masses.numbers, full_sums)
    else:
        from exactbound.float64.long_sums import product_sums

        (mass,) = product_sums([(masses, None)], masses.size)
    if compare(mass, _LEAST_MASS) < 0 or compare(mass, _MOST_MASS) > 0:
        hint = "divide it by its sum" if masses.shape else "for two coins, use binary_kl"
        raise InvalidInput(f"{name} must sum to 1 within 1e-6, but sums to {enclosure(mass, 12)}; {hint}")
    return masses if masses.shape else Shaped((1,), masses.numbers, masses.is_fixed), mass
