from fractions import Fraction
from random import Random

from exactbound.numerics.rational import ONE, rational
from exactbound.numerics.sums import SHORT_BITS, full_sums, partial_sums


def test_parts_stay_short_and_join_into_the_exact_sum():
    rng = Random(0)
    fractions = [Fraction(rng.uniform(-1, 1)) / Fraction(rng.random()) for _ in range(400)]
    numbers, expected = [rational(*each.as_integer_ratio()) for each in fractions], sum(fractions)
    parts = partial_sums(numbers)
    assert max(part.core_bits for part in parts) < 2 * SHORT_BITS
    assert sum(part.as_fraction() for part in parts) == expected
    assert [part.as_fraction() for part in full_sums(numbers)] == [expected]


def test_a_term_too_small_to_add_is_kept():
    tiny = rational(1, 1, -(10**9))
    assert full_sums([ONE, tiny, ONE]) == [rational(2), tiny]
    assert full_sums([ONE, tiny, -ONE]) == [tiny]
    assert full_sums([ONE, -ONE]) == []
