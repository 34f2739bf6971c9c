"""The proved errors of the exponential and the Gaussian tail on arrays, against Arb at 1,400 bits."""

import math
from fractions import Fraction

import numpy as np
import pytest
from flint import arb, ctx

from exactbound.float64.float_functions import DECAY_ERROR, decay, gaussian_tails, stochastic_error_above


@pytest.fixture(autouse=True)
def precise():
    with ctx.workprec(1400):
        yield


def true_tail(z):
    return (z / arb(2).sqrt()).erfc() / 2


def test_decay_meets_its_proved_error():
    t = np.concatenate([np.linspace(0, 32, 3001), 10.0 ** np.linspace(-320, 1.5, 500)])
    assert all(abs(got * arb(x).exp() - 1) < 2.0**-40 for x, got in zip(t.tolist(), decay(t).tolist(), strict=True))
    assert decay(np.array([33.0, 1e300])).max() < DECAY_ERROR
    assert decay(np.array([-1e-9]))[0] == 1


def test_gaussian_tails_meet_their_proved_error():
    z = np.concatenate([np.linspace(-9, 9, 3001), [1e-300, 40, -1e10]])
    pairs = zip(z.tolist(), gaussian_tails(z).tolist(), strict=True)
    assert all(abs(got - true_tail(arb(x))) < 0.6 * 2.0**-40 for x, got in pairs)


def test_stochastic_error_is_just_above_the_truth():
    for margin in np.linspace(-1, 1, 401).tolist():
        above = stochastic_error_above(np.array([margin]), Fraction(73, 10))
        assert 0 < arb(above.numerator) / above.denominator - true_tail(arb(73) / 10 * margin) < 2.0**-38


def test_each_tail_is_rounded_up_and_gains_a_unit():
    margins = np.linspace(-1, 1, 9)
    units = [math.ceil(Fraction(tail) * 2**40) + 1 for tail in gaussian_tails(3 * margins).tolist()]
    assert stochastic_error_above(margins, Fraction(3)) == Fraction(sum(units), 9 * 2**40)
    assert stochastic_error_above(np.array([-1.0]), Fraction(50)) == 1


def test_a_long_array_is_computed_in_pieces():
    assert (decay(np.ones((3, 20_000))) == decay(np.ones(1))).all()
