"""The library's own bounds, and the two common approximations, for every count of errors."""

from exactbound.bounds.holdout import METHODS, limit
from exactbound.distributions.gaussian.recipes import inverse_tail
from exactbound.inputs import read_choice, refusal
from exactbound.numerics.expressions import add, both, divide, multiply, sqrt, total
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import HALF, ONE, rational
from exactbound.numerics.real import Real
from exactbound.numerics.steps import first_step
from exactbound.results.enclosure import enclosure
from exactbound.tightness.bound_values import BoundValues, Sides, Values

BUILT_IN = ("exact", "chernoff", "hoeffding", "wilson", "two-sigma")


def built_in_values(method: str, m: int, delta: Real, side: Sides) -> BoundValues:
    """An interval has half of δ on each side. Every method treats errors and successes alike."""
    upper = Values.of_numbers(_upper_bounds(method, m, both(delta, HALF) if side == "both" else delta))
    lower = None if side == "upper" else Values.of_numbers([upper.number(k).complement() for k in range(m, -1, -1)])
    return BoundValues(f"the method {method!r}", delta, lower, None if side == "lower" else upper)


def _upper_bounds(method: str, m: int, level: Real) -> list[Real]:
    if method == "wilson":
        return _wilson(m, level)
    if method != "two-sigma":
        return [limit("upper", k, m, level, read_choice("method", method, METHODS)) for k in range(m + 1)]
    if m < 2:
        raise refusal("m", m, "at least 2 for the two-sigma interval, whose variance divides by m - 1")
    return [add(rational(k, m), sqrt(rational(4 * k * (m - k), m * m * (m - 1)))) for k in range(m + 1)]


def _wilson(m: int, level: Real) -> list[Real]:
    """The larger root of (k − mp)² = z²·mp(1 − p), which is 1 at k = m."""
    if compare(level, HALF) >= 0:
        raise refusal("the level of one side", enclosure(level, 6), "below 1/2 for Wilson's bound")
    z = first_step(inverse_tail(level))
    square = first_step(multiply(z, z))
    half, quarter, scale = multiply(HALF, square), multiply(rational(1, 4), square), add(rational(m), square)
    reaches = (multiply(z, sqrt(add(rational(k * (m - k), m), quarter))) for k in range(m))
    return [*(divide(total((rational(k), half, reach)), scale) for k, reach in enumerate(reaches)), ONE]
