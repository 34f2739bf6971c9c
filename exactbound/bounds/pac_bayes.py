"""The PAC-Bayes bound (Theorem 5.1), with its later constants, and Catoni's form."""

from typing import Literal, TypeAlias

from exactbound.bounds.catoni import catoni_limit
from exactbound.distributions.binomial.xi import Xi
from exactbound.distributions.kl.recipes import budget_for, largest_within
from exactbound.errors import InvalidInput
from exactbound.inputs import (
    DIGITS,
    Count,
    Number,
    read_choice,
    read_count,
    read_delta,
    read_level,
    read_nonnegative,
    read_positive,
    read_probability,
)
from exactbound.numerics.expressions import add, clipped, sqrt
from exactbound.numerics.rational import rational
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Bound, bound

Constant: TypeAlias = Literal["m+1", "2sqrt(m)", "xi"]
CONSTANTS: tuple[Constant, ...] = ("m+1", "2sqrt(m)", "xi")


def pac_bayes_upper(
    error: Number,
    divergence: Number,
    m: Count,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    constant: Constant = "m+1",
    draws: Count | None = None,
    draws_delta: Number | None = None,
    digits: int = DIGITS,
) -> Bound:
    """Bound the true error of the stochastic classifier Q, from its training error and KL(Q‖P) in nats.

    With `draws`, `error` is the mean training error of that many independent draws from Q. It is first
    raised to a bound that fails with `draws_delta`, so the whole fails with delta + draws_delta.
    """
    rate, nats, examples = _read(error, divergence, m)
    level = read_level(delta, confidence)
    failure = level
    if (draws is None) != (draws_delta is None):
        raise InvalidInput("give both draws and draws_delta, the chance that the draws mislead, or neither")
    if draws is not None:
        draws_level = read_delta(draws_delta, "draws_delta")
        rate = largest_within(rate, budget_for(read_count("draws", draws, 1), draws_level))
        failure = clipped(add(level, draws_level))
    value = largest_within(rate, budget_for(examples, level, nats, _constant(constant, examples)))
    return bound(value, "upper", digits, "Theorem 5.1", failure)


def catoni_upper(
    error: Number,
    divergence: Number,
    m: Count,
    delta: Number | None = None,
    c: Number | None = None,
    *,
    confidence: Number | None = None,
    digits: int = DIGITS,
) -> Bound:
    """Catoni's PAC-Bayes bound, for a c > 0 fixed before seeing the data.

    It is (1 − exp(−c·error − (divergence + ln(1/delta))/m))/(1 − e^−c), or 1 if that is less.
    """
    rate, nats, examples = _read(error, divergence, m)
    level = read_level(delta, confidence)
    value = catoni_limit(rate, budget_for(examples, level, nats), read_positive("c", c))
    return bound(value, "upper", digits, "Catoni's bound", level)


def _read(error: Number, divergence: Number, m: Count) -> tuple[Real, Real, int]:
    nats = read_nonnegative("divergence", divergence, infinite=True)
    return read_probability("error", error), nats, read_count("m", m, 1)


def _constant(name: Constant, m: int) -> Real:
    """Each is at least ξ(m), which bounds the expectation of e^(m·KL) in Lemma 5.2's place."""
    name = read_choice("constant", name, CONSTANTS)
    return rational(m + 1) if name == "m+1" else sqrt(rational(4 * m)) if name == "2sqrt(m)" else Xi(m)
