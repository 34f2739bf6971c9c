import math
import pickle
from dataclasses import FrozenInstanceError
from fractions import Fraction

import mpmath
import pytest

import exactbound as eb
from tests.strategies import exactly, overlap

UPPER = eb.binomial_upper(38, 100, "0.05")


def test_a_result_is_frozen_unhashable_and_survives_pickling():
    copy = pickle.loads(pickle.dumps(UPPER))
    assert copy == UPPER and exactly(copy) == exactly(UPPER) and isinstance(copy.lo, mpmath.mpf)
    assert (copy.side, copy.theorem) == ("upper", "Theorem 3.3") and copy.failure_probability == "0.05"
    with pytest.raises(FrozenInstanceError):
        UPPER.side = "lower"
    with pytest.raises(TypeError):
        hash(UPPER)
    with pytest.raises(TypeError):
        mpmath.log(UPPER)


def test_refining_narrows_and_keeps_the_kind():
    finer = UPPER.refine(200)
    low, high = exactly(finer)
    assert overlap(finer, UPPER) and (high - low) * 10**200 <= low and finer.side == "upper"


def test_comparisons_refine_until_they_are_decided():
    low, high = exactly(UPPER.refine(500))
    assert low < UPPER < high and low != UPPER and not low >= UPPER and not high <= UPPER
    assert -math.inf < UPPER < math.inf and UPPER != "many" and UPPER is not None
    assert eb.binomial_upper(0, 2, "0.25") == Fraction(1, 2) == eb.binomial_cdf(1, 3, 0.5)
    with pytest.raises(eb.InvalidInput):
        _ = math.nan > UPPER


def test_a_result_stands_for_its_true_value():
    assert eb.binomial_cdf(38, 100, UPPER) == "0.05"
    assert eb.binomial_ppf("0.05", 100, UPPER) == 38
    assert UPPER.complement().complement() == UPPER


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_pickling_keeps_the_very_ends(protocol):
    result = eb.occam_lower(5, 10, 1, method="hoeffding", nats="1e-100")
    assert exactly(pickle.loads(pickle.dumps(result, protocol))) == exactly(result)


def test_an_interval_holds_the_numbers_between_its_ends():
    interval = eb.binomial_interval(38, 100, "0.1")
    assert all(value in interval for value in (0.38, "0.2988", *interval))
    assert not any(value in interval for value in ("0.2987", 0.5, None, float("nan")))
