"""The mean of Gaussian tails, with each build of the kernel and without one, against Arb."""

import random
from collections import Counter
from fractions import Fraction

import pytest
from flint import arb

from exactbound import margin_upper
from exactbound.distributions.gaussian import close_tails
from exactbound.distributions.gaussian import mean_tail as mean_tail_module
from exactbound.distributions.gaussian.kernels import half_erfc
from exactbound.distributions.gaussian.mean_tail import MeanTail, mean_tail
from exactbound.float64 import kernel
from exactbound.numerics.rational import rational
from exactbound.numerics.span import OutsideDomain, Span


@pytest.fixture(params=[None, *kernel.builds()], ids=str)
def build(request, monkeypatch):
    monkeypatch.setattr(kernel, "active", request.param)
    return request.param


def recipe_of(scale, values):
    counts = Counter(rational(*value.as_integer_ratio()) for value in values)
    above, below = ({x: times for x, times in counts.items() if x.sign == sign} for sign in (1, -1))
    return mean_tail(rational(*scale.as_integer_ratio()), above, below, len(values))


def true_mean(scale, values):
    points = (scale * value for value in values)
    return sum((arb(z.numerator) / z.denominator / arb(2).sqrt()).erfc() for z in points) / (2 * len(values))


@pytest.mark.usefixtures("build", "fine_arb")
@pytest.mark.parametrize("scale", ["1e-300", "1e-9", "1/3", "7.3", "21", "62.9", "90", "1e4"])
@pytest.mark.parametrize(("least", "most"), [(-999, 999), (1, 999), (700, 999), (-999, -700)])
def test_spans_hold_the_mean_and_its_complement_with_the_bits_asked_for(scale, least, most):
    rng, mu = random.Random(scale), Fraction(scale)
    values = rng.choices([Fraction(rng.randint(least, most), 999) for _ in range(8)], k=20)
    # Arb would lose the distance of the greater from 1, so both spans are held against the lesser.
    value, rest = true_mean(mu, values), true_mean(-mu, values)
    for bits in (5, 48, 64, 65):
        spans = recipe_of(mu, values).split(bits)
        lesser, small, great = (value, *spans) if value < rest else (rest, *spans[::-1])
        assert small.lo * arb(2) ** small.exp < lesser < small.hi * arb(2) ** small.exp
        assert 1 - great.hi * arb(2) ** great.exp < lesser < 1 - great.lo * arb(2) ** great.exp
        assert small.has_bits(bits)
        assert great.has_bits(bits)


def test_few_bits_come_from_the_kernel_alone(build, monkeypatch):
    slow, tails = [], MeanTail._tails
    monkeypatch.setattr(MeanTail, "_tails", lambda self, bits: slow.append(bits) or tails(self, bits))
    recipe_of(Fraction(100), [Fraction(n, 100) for n in range(-10, 100)]).split(60)
    assert slow == ([60] if build is None else [])


@pytest.mark.usefixtures("build")
def test_a_margin_bound_keeps_its_digits_and_its_mu():
    margins = [Fraction(n, 100) for n in range(-10, 70)]
    rough, fine = margin_upper(margins, "0.05", digits=6), margin_upper(margins, "0.05")
    assert (rough.mu, str(rough.refine(30))) == (fine.mu, str(fine))
    assert fine.hi - fine.lo <= fine.lo / 10**30


@pytest.mark.usefixtures("fine_arb")
@pytest.mark.parametrize("cell", [0, 1, 7, 32, 100, 300, 511])
@pytest.mark.parametrize("terms", [None, 1, 3])
def test_one_series_holds_the_sum_over_a_cell_at_any_precision(monkeypatch, cell, terms):
    if terms is not None:
        monkeypatch.setattr(close_tails, "_terms_for", lambda places: terms)
    rng = random.Random(cell)
    for bits in (2, 9, 64, 130):
        for places in (0, 3, 12, 250):
            lows = [rng.randrange(cell << places, cell + 1 << places) for _ in range(rng.choice((1, 1, 5)))]
            spans = [Span(low + rng.randrange(2), low + 1, -close_tails.CELL_BITS - places, 300) for low in lows]
            points = [(t, rng.choice((-3, 1, 1000))) for t in spans]
            found = close_tails.sum_in_cell(cell, points, bits)
            for end in ("lo", "hi"):
                true = sum((getattr(t, end) * arb(2) ** t.exp).erfc() * times / 2 for t, times in points)
                assert found.lo <= true / arb(2) ** found.exp <= found.hi


def test_one_series_allows_for_the_powers_that_it_rounds_down():
    # At the anchor 0, with 40 + 12 + 3 places, the moment of the first power alone may lose 2 units for each point.
    point = Span(1, 1, -20, 80)
    found = close_tails.sum_in_cell(0, [(point, 1), (point, -1)], 40)
    assert found.hi * 2.0**found.exp > 2 * 2 * 2.0**-55 * 1.43 / 3.1416**0.5


@pytest.mark.parametrize(("cell", "t"), [(3, Span(2, 3, -5, 9)), (3, Span(3, 5, -5, 9)), (-1, Span(-1, 0, -5, 9))])
def test_a_point_outside_its_cell_is_refused(cell, t):
    with pytest.raises(OutsideDomain):
        close_tails.sum_in_cell(cell, [(t, 1)], 30)


@pytest.mark.usefixtures("fine_arb")
@pytest.mark.parametrize("scale", ["1e-30", "1", "21", "25"])
@pytest.mark.parametrize(("least", "most"), [(-9000, 9000), (890_000, 900_000), (-900_000, -890_000)])
def test_close_values_share_their_tails_and_keep_their_bits(monkeypatch, scale, least, most):
    rng, mu, alone = random.Random(scale), Fraction(scale), []
    values = [Fraction(rng.randint(least, most), 10**6) for _ in range(150)]
    monkeypatch.setattr(mean_tail_module, "half_erfc", lambda t, bits: alone.append(t) or half_erfc(t, bits))
    spans = recipe_of(mu, values).split(130)
    assert len(alone) < 20
    for span, signed in zip(spans, (mu, -mu), strict=True):
        assert span.lo < true_mean(signed, values) / arb(2) ** span.exp < span.hi
        assert span.has_bits(130)
