"""Priors for the Occam bound."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import partial

from exactbound.declarations.definitions import Definition
from exactbound.declarations.domains import COUNT, POSITIVE_PROBABILITY, Domain
from exactbound.declarations.parameters import Given, OneOf, Parameter
from exactbound.errors import InvalidInput, LimitExceeded
from exactbound.inputs import DIGITS, MAX_EXPONENT, Count, read_nonnegative, read_sequence, read_whole, refusal
from exactbound.numerics.expressions import Pi, divide, exp, log, multiply, negate, total
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import HALF, ONE, Rational, rational
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Enclosure, enclosure

_EXACT_PRODUCT_BITS = 1 << 16


def _read_length(name: str, value: object) -> Real:
    length = read_nonnegative(name, value)
    if compare(length, rational(MAX_EXPONENT)) > 0:
        raise refusal(name, value, "at most 10^15", LimitExceeded)
    return length


def _from_bits(name: str, value: object) -> Real:
    length = _read_length(name, value)
    if isinstance(length, Rational) and length.is_whole:
        return HALF ** length.as_integer_ratio()[0]
    return exp(multiply(length, log(HALF)))


def _from_nats(name: str, value: object) -> Real:
    return exp(negate(_read_length(name, value)))


def _one_form(given: Given) -> Parameter[Real]:
    forms = [form for form in PRIOR.members if given.get(form.name) is not None]
    if len(forms) != 1:
        found = " and ".join(form.name for form in forms) + " were given" if forms else "none was given"
        raise InvalidInput(f"give exactly one of prior (P(c)), bits (log2(1/P(c))) or nats (ln(1/P(c))); {found}")
    return forms[0]


def _share_of_size(size: int, count: Rational) -> Real:
    return divide(rational(6, (size + 1) ** 2) / count, multiply(Pi(), Pi()))


_PROBABILITY = Parameter(
    "prior", POSITIVE_PROBABILITY, "The prior P(c).", "0.1", headers=("prior probability", "P(c)"), looser="lower"
)
BITS = Parameter("bits", Domain(_from_bits, "real"), "log2(1/P(c)).", 20, looser="upper")
_NATS = Parameter("nats", Domain(_from_nats, "real"), "ln(1/P(c)).", 14, looser="upper")
PRIOR = OneOf((_PROBABILITY, BITS, _NATS), _one_form)

_SIZE = Parameter("size", COUNT, "The classifier's size.", 3)
_OF_THAT_SIZE = Parameter("count", Domain(partial(read_whole, least=1), "count"), "How many have that size.", 7)
_SIZE_PRIOR = Definition("size_prior", (_SIZE, _OF_THAT_SIZE), _share_of_size, in_arrays=False)


def microchoice_prior(options: Iterable[Count], *, digits: int = DIGITS) -> Enclosure:
    """The microchoice prior of a classifier that a learner reached by a sequence of choices.

    It is the product of 1/n over the numbers n of options (Langford's Section 4.3.1).

    Parameters
    ----------
    options : iterable of int
        How many options each choice had, each at least 1.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        P(c), to pass as `prior` to `occam_upper`.

    Notes
    -----
    Fix the options before seeing the data. Those at each step may depend on earlier choices, but not otherwise on the
    data.

    Examples
    --------
    >>> from exactbound import microchoice_prior
    >>> print(microchoice_prior([20, 5, 2]))
    0.005
    """
    items = read_sequence("options", options)
    repeats = Counter(read_whole(f"options[{index}]", n, 1) for index, n in enumerate(items))
    if sum(n.core_bits * times for n, times in repeats.items()) > _EXACT_PRODUCT_BITS:
        nats = total(multiply(rational(times), log(n)) for n, times in repeats.items())
        return enclosure(exp(negate(nats)), digits)
    paths = ONE
    for n, times in repeats.items():
        paths *= n**times
    return enclosure(ONE / paths, digits)


@_SIZE_PRIOR.public
def size_prior(size: Count, count: Count, *, digits: int = DIGITS) -> Enclosure:
    """A prior that gives each size of classifier a mass, and shares it equally among the classifiers of that size.

    It is 6/(π²·(size + 1)²·count). The masses of the sizes 0, 1, 2, … sum to 1.

    Parameters
    ----------
    size : int
        The classifier's size, at least 0.
    count : int
        How many classifiers have that size, at least 1.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        P(c), to pass as `prior` to `occam_upper`.

    Notes
    -----
    Fix the measure of size, and the classifiers of each size, before seeing the data.

    Examples
    --------
    >>> from exactbound import size_prior
    >>> print(f"{size_prior(3, 7):.6f}")
    0.005428
    """
    return _SIZE_PRIOR.enclosure(digits, size=size, count=count)
