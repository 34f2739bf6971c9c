"""The verdict on one answer, against exact fractions."""

import math
from fractions import Fraction

import pytest

from exactbound.inputs import read_real
from exactbound.registry import FUNCTIONS
from exactbound.testing import audit, vectors
from exactbound.testing.auditor.judging import Judge
from exactbound.testing.truth import Truth

LEAST = Fraction(2) ** -1074
VALUES = [0, LEAST / 3, LEAST / 2, 3 * LEAST / 2, 2**52 * LEAST - LEAST / 3, Fraction(1, 3), Fraction(1, 2)]
VALUES += [1 - Fraction(1, 10**60), 1 - Fraction(1, 2**54), -LEAST / 3, Fraction(-2, 3), -1]


def floats_near(x):
    below = above = float(x)
    yield from (below, 0.0, -0.0, -below, 2 * below, 1.25 * below, 0.75 * below, math.inf, -math.inf)
    for _ in range(2):
        below, above = math.nextafter(below, -math.inf), math.nextafter(above, math.inf)
        yield from (below, above)


@pytest.mark.parametrize(("name", "safe_way"), [("kl_upper", 1), ("kl_lower", -1), ("binary_kl", 0)])
@pytest.mark.parametrize("rtol", [0, Fraction(1, 2**53), Fraction(1, 10**8), Fraction(1, 4), 1, 2])
def test_verdicts(name, safe_way, rtol):
    function = FUNCTIONS[name]
    judge = Judge(function, read_real("rtol", rtol))
    for x in VALUES:
        truth, nearest = Truth.of(read_real("x", x), function.side), float(x)
        safe = math.nextafter(nearest, safe_way * math.inf) if safe_way * (Fraction(nearest) - x) < 0 else nearest
        for answer in floats_near(x):
            miss = answer if math.isinf(answer) else Fraction(answer) - x
            failed = answer not in (nearest, safe) and abs(miss) > rtol * abs(x)
            tally = judge.tally("any", (0.5, 0.5), truth, truth.floats(), answer, "call")
            assert (tally.failed, tally.unsafe) == (failed, failed and safe_way * miss < 0), (x, answer)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_only_a_low_upper_bound_or_a_high_lower_bound_is_unsafe(name):
    nearest = {tuple(v.arguments.values()): v.nearest for v in vectors(name, count=5, regimes="ordinary")}
    for shift, broken in ((-1, "_upper"), (1, "_lower")):
        report = audit(name, call=lambda *given, by=shift: nearest[given] + by, count=5, regimes="ordinary")
        assert (report.failed, report.unsafe) == (5, 5 * name.endswith(broken))
