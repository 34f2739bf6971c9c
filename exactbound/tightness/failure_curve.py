"""A bound's chance of failure at many true errors, in floats, for a picture."""

import numpy as np

from exactbound.distributions.binomial.recipes import cdf
from exactbound.float64 import kernel
from exactbound.float64.elementwise import Floats, balls_of
from exactbound.inputs import exact_float
from exactbound.tightness.bound_values import BoundValues, Counts

_EVEN_POINTS, _TEETH, _TEETH_BESIDE_THE_WORST = 1001, 600, 25


def failure_curve(bound: BoundValues, worst: float) -> tuple[Floats, Floats]:
    """True errors, evenly spaced and on both sides of the bound's own values, and the chance of failure at each."""
    m, values = bound.examples, {side: each.balls[:, 0] + each.balls[:, 1] for side, each in bound.sides.items()}
    # A value too near 0 for a ball counts as 0.
    values = {side: np.maximum.accumulate(np.nan_to_num(each)) for side, each in values.items()}
    points = [np.linspace(0, 1, _EVEN_POINTS)]
    for each in values.values():
        middle = int(each.searchsorted(worst))
        beside = each[max(middle - _TEETH_BESIDE_THE_WORST, 0) : middle + _TEETH_BESIDE_THE_WORST]
        teeth = np.concatenate([each[:: m // _TEETH + 1], beside])
        points += [np.nextafter(teeth, 0), np.nextafter(teeth, 1)]
    p = np.unique(np.concatenate(points))
    last_low = values["upper"].searchsorted(p, "left") - 1 if "upper" in values else np.full(len(p), -1)
    last_safe = values["lower"].searchsorted(p, "right") - 1 if "lower" in values else np.full(len(p), m)
    return p, np.minimum(_tails(last_low, m, p, lower=True) + _tails(last_safe, m, p, lower=False), 1)


def _tails(counts: Counts, m: int, p: Floats, *, lower: bool) -> Floats:
    found = np.full(len(p), np.nan)
    if kernel.active is not None:
        name = "binomial_cdf" if lower else "binomial_sf"
        hi, lo, _, twos = balls_of(kernel.active, name, counts.astype(float), np.array([float(m)]), p).T
        found = (hi + lo) * np.exp2(twos)
    for place in np.flatnonzero(np.isnan(found)).tolist():
        tail = cdf(int(counts[place]), m, exact_float(float(p[place])))
        found[place] = (tail if lower else tail.complement()).enclose(32).guess()
    return found
