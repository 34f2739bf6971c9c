"""Whatever is accepted as a rate holds the count that it came from."""

import random
import warnings
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal
from fractions import Fraction

import numpy as np
import pytest

from exactbound import InvalidInput, error_counts
from exactbound.tables import table
from exactbound.verify import verify

pytestmark = pytest.mark.filterwarnings("ignore::exactbound.errors.DoubtfulInput")

KINDS = {"double": float, "single": np.float32, "single as double": lambda x: float(np.float32(x))}


def rounded(rate, places, mode):
    return (Decimal(rate.numerator) / rate.denominator).quantize(Decimal(10) ** -places, mode)


class Habit:
    """One way to get from a count to a cell, which a whole column shares."""

    def __init__(self, rng, percent):
        self.whole = 100 if percent else 1
        self.places = rng.choice([None, None, 0 if percent else 2, 1, 2, 3, 4, 5])
        self.twice = self.places is not None and rng.random() < 0.3
        self.mode = rng.choice([ROUND_HALF_EVEN, ROUND_HALF_UP])
        self.kind = rng.choice(["text", *KINDS])
        self.complement = rng.choice(["no", "last", "first"])
        self.printing = rng.choice([None, None, str, "{:.17g}".format, "{:.18e}".format])

    def cell(self, count, m):
        if self.kind == "text" and self.places is None:
            return f"{count}/{m}"
        source = count if self.complement == "no" else m - count
        if self.places is not None:
            exact = Fraction(source * self.whole, m)
            if self.twice:
                exact = Fraction(rounded(exact, self.places + 1, self.mode))
            rate = rounded(exact, self.places, self.mode)
            rate = rate if self.kind == "text" else KINDS[self.kind](rate)
            rate = rate if self.complement == "no" else self.whole - rate
        else:
            rate = source / m if self.kind == "double" else np.float32(source) / np.float32(m)
            rate = KINDS[self.kind](rate)
            if self.complement == "last":
                rate = self.whole - self.whole * rate
            else:
                rate = self.whole * (rate if self.complement == "no" else 1 - rate)
        if self.kind == "text":
            return f"{rate:f}"
        # A float that is printed as 79.0 claims a place which it never had.
        return rate if self.printing is None else self.printing(rate).removesuffix(".0")


def draw_size(rng):
    return rng.choice([rng.randint(1, 300), 10 ** rng.randint(2, 9), 50889, int(10 ** rng.uniform(2, 12))])


def draw_count(rng, m):
    few = int(m ** rng.random()) - 1
    return rng.choice([rng.randint(0, m), rng.randint(0, m), few, m - few])


def fits_once(count, m, places, whole, mode):
    """Whether a rate that was rounded twice is also the single rounding of some count, so that nothing shows it."""
    twice = Fraction(rounded(Fraction(rounded(Fraction(count * whole, m), places + 1, mode)), places, mode)) / whole
    return abs(Fraction(round(twice * m), m) - twice) * whole * 2 * 10**places <= 1


def is_exempt(habit, counts, m):
    sources = [count if habit.complement == "no" else m - count for count in counts]
    return habit.twice and all(fits_once(each, m, habit.places, habit.whole, habit.mode) for each in sources)


@pytest.mark.parametrize("seed", range(4))
def test_error_counts_holds_the_true_count(seed):
    rng, accepted = random.Random(seed), 0
    for _ in range(2000):
        percent, m, quantity = rng.random() < 0.4, draw_size(rng), rng.choice(["accuracy", "error_rate"])
        habit, count = Habit(rng, percent), draw_count(rng, m)
        cell = habit.cell(count, m)
        if percent and "/" not in str(cell):
            cell = str(cell).removesuffix(".0" if habit.kind != "text" else "") + "%"
        try:
            fewest, most = error_counts(m, **{quantity: cell})
        except InvalidInput:
            continue
        accepted += 1
        errors = m - count if quantity == "accuracy" else count
        assert fewest <= errors <= most or is_exempt(habit, [count], m), (vars(habit), count, m, cell)
    assert accepted > 1950


@pytest.mark.parametrize("seed", range(4))
def test_a_table_holds_the_true_counts(seed):
    rng, accepted = random.Random(seed), 0
    for _ in range(80):
        percent, m, quantity = rng.random() < 0.5, draw_size(rng), rng.choice(["accuracy", "error rate"])
        habit, counts = Habit(rng, percent), [draw_count(rng, m) for _ in range(5)]
        header = quantity + rng.choice(["", " (%)" if percent else " (fraction)"])
        cells = [habit.cell(count, m) for count in counts]
        try:
            result = table([{header: cell} for cell in cells], examples=m, sides="upper", places=2)
        except InvalidInput:
            continue
        accepted += 1
        for count, row in zip(counts, result.rows, strict=True):
            errors = m - count if quantity == "accuracy" else count
            holds = row["errors"][0] <= errors <= row["errors"][1]
            assert holds or is_exempt(habit, counts, m), (vars(habit), count, m, cells)
        assert m > 10**4 or verify(result.certificate()).verdict == "verified"
    assert accepted > 45


@pytest.mark.parametrize(
    ("rate", "expected"),
    [
        (1 - 0.698, (15075, 15125)),
        (f"{100 - 76.1}%", (11925, 11975)),
        (np.float32(1) - np.float32(0.698), (15075, 15125)),
        (float(np.float32(0.302)), (15075, 15125)),
        (1 - float(np.float32(0.698)), (15075, 15125)),
        (np.array(0.302, np.float32), (15075, 15125)),
        ("3.020000000000000462e-01", (15075, 15125)),
        ("0.30200000", (15100, 15100)),
        (15101 / 50000, (15101, 15101)),
        (1 - 0.9999999999999999, (0, 0)),
    ],
)
def test_within_float_noise_of_a_short_decimal_a_rate_means_that_decimal(rate, expected):
    assert error_counts(50000, error_rate=rate) == expected


@pytest.mark.parametrize(
    ("m", "rate", "expected"),
    [
        (10**9, "0.00000037", (365, 375)),
        (10**20, 1e-18, (50, 150)),
        (10**9, "0.999999999", (999999999, 999999999)),
        (10**31, "0.7610000000000000000000000000001", (761 * 10**28 + 1,) * 2),
    ],
)
def test_digits_that_no_float_explains_are_not_widened(m, rate, expected):
    assert error_counts(m, error_rate=rate) == expected


def test_half_precision_is_allowed_for():
    for count in range(30000, 50000, 997):
        fewest, most = error_counts(50000, error_rate=np.float16(count / 50000))
        assert fewest <= count <= most
    fewest, most = error_counts(94988352, error_rate=np.float16(25 / 94988352))
    assert fewest <= 25 <= most


def test_a_rate_that_was_rounded_twice_is_read_with_a_warning():
    count = next(k for k in range(2003) if not fits_once(k, 2003, 4, 1, ROUND_HALF_UP))
    twice = rounded(Fraction(rounded(Fraction(count, 2003), 5, ROUND_HALF_UP)), 4, ROUND_HALF_UP)
    with pytest.warns(UserWarning, match="rounded twice") as caught:
        assert error_counts(2003, error_rate=twice) == (count, count)
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        assert error_counts(2003, error_rate="0.5057") == (1013, 1013)


def test_a_ratio_is_no_percentage():
    with pytest.raises(InvalidInput):
        error_counts(10000, error_rate="38/100%")
