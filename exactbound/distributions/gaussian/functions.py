"""The Gaussian distribution."""

from exactbound.distributions.gaussian.recipes import upper_tail
from exactbound.inputs import DIGITS, Number, read_real
from exactbound.results.enclosure import Enclosure, enclosure


def gaussian_tail(x: Number, *, digits: int = DIGITS) -> Enclosure:
    """Pr[Z > x] for a standard normal Z, which the tutorial writes F̄(x)."""
    return enclosure(upper_tail(read_real("x", x, infinite=True)), digits)
