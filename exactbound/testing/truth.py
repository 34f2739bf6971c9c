"""The true value of a function at float arguments, and its correct roundings."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

from exactbound.bounds.priors import read_prior
from exactbound.distributions.binomial.quantiles import first_count
from exactbound.distributions.binomial.recipes import cdf, lower_limit, pmf, upper_limit
from exactbound.distributions.gaussian.recipes import upper_tail
from exactbound.distributions.kl.recipes import coin_divergence, largest_within, least_within
from exactbound.errors import LimitExceeded, Undecided
from exactbound.inputs import read_choice, read_real, refusal
from exactbound.numerics.expressions import both, log
from exactbound.numerics.precision import MIN_EXPONENT, narrow
from exactbound.numerics.rational import Rational, rational
from exactbound.numerics.real import Infinite, Real
from exactbound.numerics.span import Span
from exactbound.registry import FUNCTIONS, Function
from exactbound.results.enclosure import SAFE_ROUNDING, Side
from exactbound.results.printing import general
from exactbound.results.rounding import Rounder, Rounding
from exactbound.testing.span_rounding import FLOAT_BITS, Floats, digits_of, floats_of

Arguments: TypeAlias = tuple[Any, ...]  # in the function's order: an int for a count, otherwise a float

COUNTS = ("k", "m")
VALUE_DIGITS = 40

_WAYS: tuple[Rounding, ...] = ("nearest", "down", "up")


def exact(number: float) -> Rational:
    numerator, denominator = number.as_integer_ratio()
    return rational(numerator, 1, 1 - denominator.bit_length())


# What the public functions compute once they have checked their arguments. Drawn arguments need no check.
_RECIPES: dict[str, Callable[..., Real]] = {
    "binomial_pmf": lambda k, m, p: pmf(k, m, exact(p)),
    "binomial_cdf": lambda k, m, p: cdf(k, m, exact(p)),
    "binomial_sf": lambda k, m, p: cdf(k, m, exact(p)).complement(),
    "binomial_logcdf": lambda k, m, p: log(cdf(k, m, exact(p))),
    "binomial_logsf": lambda k, m, p: log(cdf(k, m, exact(p)).complement()),
    "binomial_ppf": lambda q, m, p: rational(first_count(exact(q), m, exact(p))),
    "binomial_isf": lambda q, m, p: rational(first_count(exact(q).complement(), m, exact(p))),
    "binomial_upper": lambda k, m, delta: upper_limit(k, m, exact(delta)),
    "binomial_lower": lambda k, m, delta: lower_limit(k, m, exact(delta)),
    "binary_kl": lambda q, p: coin_divergence(exact(q), exact(p)),
    "kl_upper": lambda q, budget: largest_within(exact(q), exact(budget)),
    "kl_lower": lambda q, budget: least_within(exact(q), exact(budget)),
    "gaussian_tail": lambda x: upper_tail(exact(x)),
    "occam_upper": lambda k, m, delta, bits: upper_limit(k, m, both(exact(delta), read_prior(None, bits, None))),
}


def read_function(function: object) -> Function:
    """A function of the registry, given by its name or as itself."""
    if not callable(function):
        return FUNCTIONS[read_choice("function", function, FUNCTIONS)]
    for entry in FUNCTIONS.values():
        if entry.call is function:
            return entry
    raise refusal("function", function, "one of " + ", ".join(map(repr, FUNCTIONS)))


def recipe_of(function: Function, arguments: Arguments) -> Real:
    """The value at arguments that are known to be valid."""
    return _RECIPES[function.name](*arguments)


def recipe_at(function: Function, arguments: Arguments) -> Real:
    """The value at a user's arguments. No vector has a negative k or an infinity, so those take the public function."""
    named = dict(zip(function.arguments, arguments, strict=True))
    if named.get("k", 0) < 0 or math.inf in map(abs, arguments):
        return read_real("the value", function.call(**named), infinite=True)
    return recipe_of(function, arguments)


class Truth(NamedTuple):
    """A real number, with a span that holds it to about 43 digits unless it is far too small for a float."""

    recipe: Real
    span: Span
    side: Side | None

    @staticmethod
    def of(recipe: Real, side: Side | None) -> "Truth":
        if isinstance(recipe, Infinite):
            return Truth(recipe, Span.of(recipe.sign, 1), side)
        try:
            # Two more digits than are printed, so that the last one seldom needs a second evaluation.
            return Truth(recipe, narrow(recipe, VALUE_DIGITS + 2), side)
        except LimitExceeded:
            # Only a positive number below 2^(−10^100) gets here. No float can tell it from another such.
            return Truth(recipe, recipe.enclose(64), side)

    def floats(self, *, lenient: bool = False) -> Floats:
        """The correct roundings. A tie that cannot be settled raises Undecided, or if `lenient` rounds outward."""
        recipe, span, _ = self
        if isinstance(recipe, Infinite):
            return Floats(*[math.inf * recipe.sign] * 3)
        quick = floats_of(span, self._is_capped()) or self._floats_near_a_tie()
        return quick or Floats(*(Rounder(recipe, span, way, lenient).to_float() for way in _WAYS))

    def text(self, digits: int = VALUE_DIGITS, *, lenient: bool = False) -> str:
        """Significant digits: a bound's rounded outward, and others' to nearest."""
        recipe, span, side = self
        if isinstance(recipe, Infinite):
            return str(math.inf * recipe.sign)
        if span.is_zero:
            return "0"
        quick = digits_of(span, self._is_capped(), digits, SAFE_ROUNDING[side])
        if quick is None and span.magnitude <= MIN_EXPONENT:
            return "between 0 and 2^(-10^100)"
        count, tens = quick or Rounder(recipe, span, SAFE_ROUNDING[side], lenient).to_significant(digits)
        return general(count, tens, digits, keep_zeros=True)

    def _is_capped(self) -> bool:
        """Whether the span ends at exactly 1, which the number is known to lie below."""
        span = self.span
        return span.hi.bit_count() == 1 and span.hi.bit_length() + span.exp == 1 and self.recipe.inside_unit

    def _floats_near_a_tie(self) -> Floats | None:
        """The roundings, if the span holds a float or a midpoint and an exact argument places the number beside it.

        That point is a multiple of g = 2^twos, and no other float or midpoint is nearer to it than g/2. So if the span
        is narrower than g/2, the number rounds as the point moved by g/4 to its side does.
        """
        recipe, span, _ = self
        twos = span.magnitude - FLOAT_BITS - 1
        shift = twos - span.exp
        if shift < 1 or (span.hi - span.lo) >> (shift - 1) or (point := span.hi >> shift) << shift < span.lo:
            return None
        try:
            sign = recipe.settle(rational(point, 1, twos))
        except Undecided:
            return None
        return None if sign is None else floats_of(Span.of(4 * point + sign, 64).scaled(twos - 2))


def whole_number(recipe: Real) -> int:
    """The value of a function that returns a count. A span would round a long one."""
    assert isinstance(recipe, Rational)
    return recipe.as_integer_ratio()[0]


def call_text(name: str, arguments: Mapping[str, object]) -> str:
    return f"{name}({', '.join(f'{argument}={_literal(value)}' for argument, value in arguments.items())})"


def _literal(value: object) -> str:
    return f"float('{value}')" if isinstance(value, float) and math.isinf(value) else repr(value)
