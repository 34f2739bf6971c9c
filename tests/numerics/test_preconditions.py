"""Spans and kernels check what their proofs assume."""

from fractions import Fraction

import pytest

from exactbound.distributions.binomial.kernels.density_series import density_series
from exactbound.distributions.binomial.kernels.tail_ratio import by_integral, by_sum, tail_ratio
from exactbound.distributions.binomial.kernels.tail_root import tail_root
from exactbound.distributions.binomial.kernels.terms_and_tails import tails, term
from exactbound.distributions.binomial.quantiles import first_count, first_size
from exactbound.distributions.kl.kernels import kl_root
from exactbound.numerics import logarithms
from exactbound.numerics.elementary import excess, log_choose, log_probability
from exactbound.numerics.rational import HALF, ONE, rational
from exactbound.numerics.span import OutsideDomain, Span
from tests.spans import holds


def quarters(count):
    return Span(count, count, -2, 40)


@pytest.mark.parametrize(
    ("call", "arguments"),
    [
        (Span, (2, 1, 0, 10)),
        (Span.sqrt, (quarters(-1),)),
        (Span.within_unit, (quarters(5),)),
        (Span.within_unit, (Span.of(2, 10),)),
        (Span.within_unit, (Span.of(-3, 10),)),
        (log_probability, (quarters(1), quarters(1))),
        (excess, (quarters(3), quarters(3))),
        (log_choose, (3, 4, 20)),
        (log_choose, (3, -1, 20)),
        (logarithms.cancel, ([(ONE, -ONE), (-ONE, -ONE)],)),
        (density_series, (3, 3, (3, 4), (1, 4), 10)),
        (density_series, (3, 3, (1, 4), (-1, 4), 10)),
        (density_series, (-3, 3, (1, 4), (1, 4), 10)),
        (tail_ratio, (0, 5, quarters(1), 20)),
        (by_sum, (9, 2, 1, 0, 20)),
        (by_integral, (900, 200, 1, 0, 9, 20)),
        (by_integral, (100, 200, 1, 0, -9, 20)),
        (term, (1, 3, quarters(1), quarters(1))),
        (tails, (3, 3, quarters(1), quarters(3), 20)),
        (tails, (0, 3, quarters(-1), quarters(5), 20)),
        (tail_root, (-1, 3, quarters(1), quarters(3), 20)),
        (tail_root, (0, 3, quarters(5), quarters(-1), 20)),
        (kl_root, (quarters(5), quarters(-1), quarters(1), 20)),
        (kl_root, (quarters(1), quarters(1), quarters(1), 20)),
        (kl_root, (quarters(1), quarters(3), quarters(-1), 20)),
        (first_count, (rational(2), 5, HALF)),
        (first_count, (HALF, -5, HALF)),
        (first_size, (HALF, -1, HALF, 100)),
    ],
)
def test_an_argument_outside_the_domain_raises(call, arguments):
    with pytest.raises(OutsideDomain):
        call(*arguments)


def test_a_negative_power_is_a_reciprocal():
    assert holds(quarters(3) ** -3, Fraction(64, 27))
