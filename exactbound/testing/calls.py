"""A declared function at float arguments: its recipe, and the call as text."""

import math
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from exactbound.bounds.priors import read_prior
from exactbound.distributions.binomial.quantiles import first_count
from exactbound.distributions.binomial.recipes import cdf, lower_limit, pmf, upper_limit
from exactbound.distributions.gaussian.recipes import upper_tail
from exactbound.distributions.kl.recipes import coin_divergence, largest_within, least_within
from exactbound.inputs import read_choice, read_real, refusal
from exactbound.numerics.expressions import both, log
from exactbound.numerics.rational import Rational, rational
from exactbound.numerics.real import Real
from exactbound.registry import FUNCTIONS, Function

Arguments: TypeAlias = tuple[Any, ...]  # in the function's order: an int for a count, otherwise a float

COUNTS = ("k", "m")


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


def whole_number(recipe: Real) -> int:
    """The value of a function that returns a count. A span would round a long one."""
    assert isinstance(recipe, Rational)
    return recipe.as_integer_ratio()[0]


def call_text(name: str, arguments: Mapping[str, object]) -> str:
    return f"{name}({', '.join(f'{argument}={_literal(value)}' for argument, value in arguments.items())})"


def _literal(value: object) -> str:
    return f"float('{value}')" if isinstance(value, float) and math.isinf(value) else repr(value)
