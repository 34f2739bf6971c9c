"""What a user's type checker makes of results."""

import mpmath

from exactbound.results.endpoint import Mpf
from tests.user_types import lines_refused

ACCEPTED = """
import math
from decimal import Decimal
from fractions import Fraction

import mpmath

import exactbound as eb

bound = eb.binomial_upper(38, 100, "0.05")
middle: float = float((bound.lo + bound.hi) / 2) + math.log(bound.hi) + round(bound.lo, 3) + int(bound.lo)
width = abs(-bound.lo + 2 * bound.hi**2 - 0.5 / bound.lo + (1 - bound.hi) * Fraction(1, 3) - mpmath.mpf(1))
ordered: bool = 0 < bound.lo <= bound.hi < 0.5 and bound.lo <= bound <= bound.hi and bound.lo != 0.5
ends = sorted([bound.hi, bound.lo]), max(bound.lo, bound.hi), sum([bound.lo, bound.hi]), bound.lo.man_exp
passed_on = eb.binomial_cdf(38, 100, bound.hi), mpmath.nstr(bound.lo, 5), mpmath.exp(bound.hi)
compared: bool = "0.4" < bound < Decimal("0.5") and 0 <= bound.complement() and bound > eb.gaussian_tail(1)
"""
REFUSED = [
    "text: str = bound.lo",
    "number: float = bound.hi",
    "bound.lo + 'one'",
    "bound.hi.upper()",
    "bound < None",
    "bound.to_float('sideways')",
]


def test_ordinary_use_runs_and_checks_and_wrong_use_is_refused(tmp_path):
    assert lines_refused(ACCEPTED, REFUSED, tmp_path) == REFUSED


def test_an_end_has_every_member_that_its_type_promises():
    promised = {name for name, member in vars(Mpf).items() if callable(member) or isinstance(member, property)}
    assert promised - set(dir(mpmath.mpf(1))) == set() and "__rpow__" in promised
