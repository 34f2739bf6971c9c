"""Each rounding and error term of the long sums, with the edit that breaks it."""

from stress.edits import Mutant, unless, up, without

_NUMBERS = [
    Mutant("1 - bias - fraction_bits", "-bias - fraction_bits"),
    Mutant("field - bias - 63", "field - bias - 62"),
    Mutant("bits >= TOP_BIT", "bits > TOP_BIT"),
    Mutant("normalised(-bits, 0, 1)", "normalised(~bits, 0, 1)"),
    without("x.mantissa != 0 && !x.is_negative", " && !x.is_negative"),
]

_SUMS = [
    Mutant("remainders[i] = TOP_BIT - 1;", "remainders[i] = TOP_BIT - 2;"),
    without("<< 64 | UINT64_MAX)", " | UINT64_MAX"),
    Mutant("reciprocals[i * limbs + j] = quotient;", "reciprocals[i * limbs + j] = quotient | (j == 0);"),
    Mutant("remainders[i] = UINT64_MAX - quotient", "remainders[i] = 0 - quotient"),
    without("high += __builtin_add_overflow(low, sum[j], &low);", "high += "),
    without("high += __builtin_add_overflow(low, carry, &sum[j]);", "high += "),
    Mutant("sum[limbs + 1], carry,", "sum[limbs + 1], 0,"),
    without("sum[limbs + 2]++;", "sum[limbs + 2]++"),
    Mutant("a.is_negative ^ b.is_negative", "a.is_negative | b.is_negative"),
    Mutant("if ((limb)product != 0) {", "if (false) {"),
    without("start == 0 || divisors.kind != ONES", " || divisors.kind != ONES"),
    without("x.mantissa + (limb)(product >> 64);", " + (limb)(product >> 64)"),
    Mutant("limb shift = ~row[limbs - 1] >> 63;", "limb shift = 0;"),
    Mutant("limb dropped = (limb)product;", "limb dropped = 0;"),
    Mutant("limb dropped = (limb)product;", "limb dropped = TOP_BIT;"),
    without("dropped = old;", "dropped = old"),
    without("(x.exponent + 64) - shift", " - shift"),
    without("!is_positive(weight) || !is_positive(x)", "!is_positive(weight) || "),
    without("!is_positive(weight) || !is_positive(x)", " || !is_positive(x)"),
    without("(weight.mantissa >> zeros) << position % 8", " << position % 8"),
]

_PYTHON_SUMS = [
    Mutant("Span(0, 1, 1 - 64 * limbs,", "Span(0, 1, -64 * limbs,"),
    Mutant("rational(2**64 - 1, 1, -64)", "rational(1)"),
    without("return result + shortfall(limbs) * mass.enclose(bits)", " + shortfall(limbs) * mass.enclose(bits)"),
    without("shortfall(limbs) * mass.enclose(bits)", " * mass.enclose(bits)"),
    Mutant("return result + shortfall", "return result - shortfall"),
    Mutant("return squares_a == mixed == squares_b", "return squares_a == squares_b"),
    without(
        "a.values.dtype == b.values.dtype and np.array_equal(a.bits, b.bits)", " and np.array_equal(a.bits, b.bits)"
    ),
    Mutant("return mixed * mixed == squares_a * squares_b", "return True"),
    Mutant("dividend // (divisor << shift)", "dividend // (divisor << shift) + 1"),
    up("product", ">>", "surplus"),
    unless("divisor <= 0"),
    unless("weight < 0 or x <= 0 < weight"),
]

_COLUMNS = [
    Mutant("np.maximum(field, 1)", "field"),
    Mutant("return first if same.all() else None", "return first"),
    without("self.bits[0] if first.sign else self.zeros()", " if first.sign else self.zeros()"),
    Mutant("np.array(array, dtype=widened", "np.asarray(array, dtype=widened"),
    without(" and dtype.itemsize <= 8", " and dtype.itemsize <= 8"),
    Mutant("abs(item) <= 2**53", "abs(item) <= 2**54"),
    Mutant("np.abs(array) >= 2.0**53", "np.abs(array) > 2.0**53"),
    unless("np.ma.is_masked(array)"),
]

_RECIPES = [
    Mutant("return cut * (shortfall(limbs) + 1)", "return cut"),
    Mutant("log_sum(None, rational(self.size),", "log_sum(None, ONE,"),
    Mutant("log_sum(a, mass_a, a, limbs)", "log_sum(a, ZERO, a, limbs)"),
    Mutant("log_sum(a, mass_a, b, limbs)", "log_sum(a, ZERO, b, limbs)"),
    Mutant("unnormalised / mass_a.enclose(bits)", "unnormalised / mass_b.enclose(bits)"),
    without("same_variances and _agree(mean_q, mean_p)", " and _agree(mean_q, mean_p)"),
    unless("same_variances and _agree(mean_q, mean_p)"),
    unless("are_proportional(q, mass_q, p, mass_p)"),
    Mutant("self is other or all(", "self is other or any("),
    without(" and self._in_order() == other._in_order()", " and self._in_order() == other._in_order()"),
    Mutant("multiply(rational(count), self.terms_of(each))", "self.terms_of(each)"),
    Mutant("np.logical_or.reduce", "np.logical_and.reduce"),
]

_TESTS = "tests/float64/test_long_sums.py tests/distributions/test_long_arrays.py"

LONG_SUMS: dict[str, tuple[str, list[Mutant]]] = {
    "float64/long_sums_source/numbers.h": (_TESTS, _NUMBERS),
    "float64/long_sums_source/sums.h": (_TESTS, _SUMS),
    "float64/long_sums.py": (_TESTS, _PYTHON_SUMS),
    "float64/columns.py": (_TESTS, _COLUMNS),
    "distributions/kl/long_recipes.py": (_TESTS, _RECIPES),
}
