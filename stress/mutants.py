"""Each rounding direction and error term of the trusted code, with the edit that breaks it."""

from stress.beta_mutants import BETA
from stress.checker_mutants import CHECKER
from stress.edits import Mutant, down, unless, up, without
from stress.kernel_mutants import KERNEL
from stress.long_sum_mutants import LONG_SUMS

_EITHER_WAY = "The proof bounds this rounding error on both sides, so either direction is sound."

_SPAN = [
    unless("lo > hi"),
    unless("self.hi < 0 or (self.lower() - 1).hi > 0"),
    unless("count < 0"),
    unless("not holds_one"),
    unless("value.hi <= 0 or rest.hi <= 0"),
    Mutant("lo >>= surplus", "lo = -(-lo >> surplus)"),
    down("hi", ">>", "surplus"),
    up("self.lo", ">>", "shift"),
    down("self.hi", ">>", "shift"),
    Mutant("max(-self.lo, self.hi)).bit_length() + self.exp", "self.hi).bit_length() + self.exp"),
    without("quotient + 1 if remainder", " + 1"),
    Mutant("(self.lo if self.lo >= 0 else -self.hi)", "max(-self.lo, self.hi)"),
    Mutant("(self.lo << gap) - other.hi", "(self.lo << gap) - other.lo"),
    Mutant("(self.hi << gap) - other.lo", "(self.hi << gap) - other.hi"),
    Mutant("self.lo - (other.hi << -gap)", "self.lo - (other.lo << -gap)"),
    Mutant("self.hi - (other.lo << -gap)", "self.hi - (other.hi << -gap)"),
    Mutant("whole - self.hi,", "whole - self.lo,"),
    Mutant("whole - self.lo,", "whole - self.hi,"),
    Mutant("Span(min(self.lo, 0), max", "Span(self.lo, max"),
    Mutant("max(self.hi, 0), self.exp", "self.hi, self.exp"),
    Mutant("size = max(-self.lo, self.hi)", "size = abs(self.hi)"),
    Mutant("Span(0, self.hi - self.lo,", "Span(0, 0,"),
    Mutant("1 if self.lo > 0 else 0, 1,", "1, 1,"),
    Mutant("Span(min(a, c), min(b, d)", "Span(max(a, c), min(b, d)"),
    Mutant("(self - other).hi <= 0", "(self - other).lo <= 0"),
    Mutant("(other - self).hi <= 0", "(other - self).lo <= 0"),
    Mutant("Span(-self.hi, -self.lo,", "Span(-self.lo, -self.hi,"),
    Mutant("Span(a + c, b + d,", "Span(a + d, b + c,"),
    Mutant("Span(self.hi * other, self.lo * other,", "Span(self.lo * other, self.hi * other,"),
    Mutant("if self.lo >= 0 and other.lo >= 0:", "if self.lo >= 0:"),
    Mutant("Span(min(corners), max(corners)", "Span(corners[0], corners[3]"),
    up("(self.lo << shift)", "//", "(other.hi if self.lo >= 0 else other.lo)"),
    Mutant("hi = -((-self.hi << shift) //", "hi = ((self.hi << shift) //"),
    Mutant("(other.hi if self.lo >= 0 else other.lo)", "other.hi"),
    Mutant("(other.lo if self.hi >= 0 else other.hi)", "other.lo"),
    without("math.isqrt(hi - 1) + 1", " + 1"),
    Mutant("Span(math.isqrt(lo), above", "Span(math.isqrt(lo) + 1, above"),
]

_MPFR = [
    Mutant("gmpy2.RoundDown", "gmpy2.RoundUp"),
    Mutant("gmpy2.RoundDown", "gmpy2.RoundToNearest"),
    without("Span(mantissa, mantissa + 1,", " + 1"),
    Mutant("value.rc == 0", "True"),
    without(", trap_overflow=True", ", trap_overflow=True"),
    without("max(bits, mantissa.bit_length(), 2)", " mantissa.bit_length(),"),
]

_ELEMENTARY = [
    without("low + Span(0, x.hi - x.lo, 0, x.bits) / x.lo", " + Span(0, x.hi - x.lo, 0, x.bits) / x.lo"),
    Mutant("0, x.bits) / x.lo", "0, x.bits) / x.hi"),
    without("x - (x * x).from_zero()", " - (x * x).from_zero()"),
    without(" + x.offsets() * 2", " + x.offsets() * 2"),
    without("x.offsets() * 2", " * 2"),
    Mutant("exp(x.upper())", "exp(x.lower())"),
    without("exp(x.upper()).from_zero()", ".from_zero()"),
    Mutant("Span(0, 1, -(1 << UNDERFLOW)", "Span(0, 0, -(1 << UNDERFLOW)"),
    Mutant("if width else low", "if False else low"),
    without("low.exp + x.exp + 1", " + 1"),
    without("x + (x * x).from_zero()", " + (x * x).from_zero()"),
    without(" + x.offsets() * 3", " + x.offsets() * 3"),
    without("x.offsets() * 3", " * 3"),
    without("x * x * (x.either_sign() + 1)", " * (x.either_sign() + 1)"),
    without("(x * x.offsets()).either_sign().scaled(1)", ".scaled(1)"),
    without(" + (x * x.offsets()).either_sign().scaled(1)", " + (x * x.offsets()).either_sign().scaled(1)"),
]

_TAYLOR = [
    up("(near * current + far * previous)", "//", "below", _EITHER_WAY),
    without("len(coefficients) + left_over", "len(coefficients) + "),
    without(" + left_over // below", " + left_over // below"),
    without("abs(near * current + far * previous) + ", "abs(near * current + far * previous) + "),
    without(" + abs((far + cross) * current)", " + abs((far + cross) * current)"),
    without("2 * int(residual)", "2 * "),
]

_FLOAT32 = [
    Mutant("middle, exp = a * d + c * b,", "middle, exp = a * d * 2,"),
    Mutant("middle, exp = a * d + c * b,", "middle, exp = c * b * 2,"),
    Mutant("_rounded(a * d * 2,", "_rounded(c * b * 2,"),
    Mutant("_rounded(c * b * 2,", "_rounded(a * d * 2,"),
    Mutant("LEAST_ULP32 = -149", "LEAST_ULP32 = -150"),
    Mutant("<= _LARGEST:", "<= _BEYOND:"),
    Mutant('("down" if number > 0 else "up")', '"down"'),
    unless("down == up and math.isinf(down)"),
]

_PRECISION = [
    Mutant("<= max(span.lo, -span.hi)", "<= 10 * max(span.lo, -span.hi)"),
    Mutant("gap.lo > 0", "gap.lo >= 0"),
    Mutant("gap.hi < 0", "gap.hi <= 0"),
    Mutant("separated(b_rest, a_rest)", "separated(a_rest, b_rest)"),
    Mutant("suppress(Undecided):\n            sign = a.settle(b)", "suppress():\n            sign = a.settle(b)"),
]

_SUMS = [
    Mutant("running, terms = ZERO, 0\n        folded", "terms = 0\n        folded"),
    without("sums + too_distant", " + too_distant"),
]

_TAIL_RATIO = [
    unless("odds.lo <= 0 or not is_outer(k, n, odds)"),
    without("(1 << bits) + 1, -bits", " + 1"),
    Mutant("if odds.lo == odds.hi:", "if True:"),
    unless("spread > odds.lo"),
    without("Span(0, 2 * spread", "2 * "),
    Mutant("(term * above >> shift) // below", "max(-(-term * above // (below << shift)), 0) * (term > 1)"),
    without("total + rounding + rest", " + rounding"),
    without("total + rounding + rest", " + rest"),
    unless("rise > 1 << places + shift or 3 * half > 1 << places"),
    without("even + odd + error", " + error"),
    unless("3 * max(end, error) > 1 << bits"),
    without("(2 * error * start >> bits)", "2 * "),
    without("start >> bits) + 1", " + 1"),
    without("area - slack - error", " - slack"),
    without("area - slack - error", " - error"),
    without("area + slack + error", " + slack"),
    without("area + slack + error", " + error"),
    without("error + count + end", " + count"),
    without("error + count + end", " + end"),
    without("start - slack", " - slack"),
    without("start + slack", " + slack"),
]

_TAIL_ROOT = [
    without(".lower().at(work_bits)", ".lower()"),
    without("area.magnitude + 1", " + 1"),
    unless("max(reach, reach + odds.magnitude) > -2"),
    Mutant("bits + int(abs(k) + abs(n)).bit_length() + 4", "bits"),
    Mutant("int(abs(k) + abs(n))", "int(k + n)"),
    Mutant("abs(k) * alpha**2", "k * alpha**2"),
    Mutant("abs(n) * beta**2", "n * beta**2"),
    Mutant("(-scale - reach)[0]", "(-scale - reach)[1]", _EITHER_WAY),
    unless("2 * (abs(k * alpha - n * beta) * (1 << scale) + abs(k) * alpha**2 + abs(n) * beta**2) > 1 << 2 * scale"),
    without("3 * error + 1", "3 * error + "),
    without("3 * error + 1", "3 * "),
    without("3 * error + 1", " + 1"),
    without(" + 2 * len(coefficients)", " + 2 * len(coefficients)"),
    without("radius = 2 * (", "2 * "),
    Mutant("max(high - reached, reached - low)", "(high - reached)"),
    Mutant("max(high - reached, reached - low)", "(reached - low)"),
    without("reached - low) + slack", " + slack"),
    up("c", "//", "power", _EITHER_WAY),
    up("(integrated + reached) * u", ">>", "bits", _EITHER_WAY),
]

_KL_ROOT = [
    Mutant("1 - point, p - q, 1 - p", "1 - point, point - q, 1 - p"),
    Mutant("rest - left, 1 - left", "rest - point_rest, 1 - left"),
    Mutant("* p * left / gap", "* point * left / gap", "The factor falls with p, so its ends are still reached."),
    Mutant("* p * left / gap", "* p * point_rest / gap"),
    without("exp(-target).from_zero()", ".from_zero()", "Past the limit, exp itself returns a span from 0."),
    without("(step / y).either_sign()", ".either_sign()"),
    without("(step / y).either_sign().scaled(1)", ".scaled(1)"),
    without(" + (step * eta).scaled(1)", " + (step * eta).scaled(1)"),
    without("(step * eta).scaled(1)", ".scaled(1)"),
    unless("eta.magnitude > -1 and not eta.is_zero"),
]

_NORMAL = [
    without(" - t.at(bits + 2).from_zero()", " - t.at(bits + 2).from_zero()"),
    without("t.at(bits + 2).from_zero()", ".from_zero()"),
    Mutant("low if t.lo == t.hi else", "low if True else"),
    without("(t.offsets() * (t + 1)).scaled(1)", ".scaled(1)"),
    Mutant("t.offsets() * (t + 1)", "t.offsets() * t"),
    Mutant("t.offsets() * (t + 1)", "t.offsets()"),
    without("series + term.from_zero()", " + term.from_zero()"),
    without("series + term.from_zero()", ".from_zero()"),
    without("w + (w * w * w).from_zero()", " + (w * w * w).from_zero()"),
    without("(w * w * w).from_zero()", ".from_zero()"),
    without("hazard + residual.either_sign().scaled(1)", " + residual.either_sign().scaled(1)"),
    without("residual.either_sign()", ".either_sign()"),
    unless("level.hi <= 0 or gap.hi <= 0"),
]

_XI = [without(" + ratio.scaled(-bits).from_zero()", " + ratio.scaled(-bits).from_zero()")]

_XI_SERIES = [
    without("1, 12 << places", "2"),
    without("left_out * 4 * (degree + 3)", " * 4"),
    Mutant("(degree + 3) // m", "(degree + 1) // m"),
    without("(degree + 3) // m + 1", " + 1"),
    Mutant("Span(-left_out, left_out,", "Span(0, left_out,"),
    Mutant("Span(-left_out, left_out,", "Span(-left_out, 0,"),
    Mutant("total + degree + 1", "total + 1"),
]

_FRACTION = [
    unless("not (0 <= steps <= k < m and gap > 0 and miss > 0)"),
    Mutant("low = max(least, base)", "low = high"),
    Mutant("low = max(least, base)", "low = high = max(least, base)"),
    up("above", "//", "high"),
    without("above // low + 1", " + 1"),
    Mutant("base + above // high, base + above // low", "base + above // low, base + above // high"),
    Mutant("(total << shift) // high", "(total << shift) // low"),
    Mutant("(total << shift) // low", "(total << shift) // high"),
    without("// low) + 1", " + 1"),
]

_STIRLING = [
    without("bits - places) + 2", " + 2"),
    Mutant("bits - places) + 2", "bits - places) + 1"),
    Mutant("return count * low >>", "return count * high >>"),
    Mutant("else (-high, -low)", "else (-low, -low)"),
    without("total + odd + 1", " + odd"),
    Mutant("total + odd + 1", "total + odd - 1"),
    without("a + b + c", "a + "),
    without("a + b + c", " + b"),
    without("a + b + c", " + c"),
    without("low + middle - radius", " - radius"),
    without("high + middle + radius", " + radius"),
    without("(root + 1)", " + 1"),
    Mutant("constant.lo * root", "constant.hi * root"),
    Mutant("constant.hi * (root", "constant.lo * (root"),
    Mutant("power.lo * constant", "power.hi * constant"),
    Mutant("power.hi * constant", "power.lo * constant"),
    Mutant("return low, high - low", "return low, 0"),
    without("total, term + count", "term + "),
    Mutant("total, term + count", "total, term + 1"),
]

_CLOSE_ROOT = [
    unless("not (0 < k < m and gap > 0 and miss > 0)", "The fraction and the term check the same."),
    Mutant("term.lo * weight,", "term.hi * weight,"),
    Mutant("term.hi * weight,", "term.lo * weight,"),
    without("(gap >> places) + 1", " + 1"),
    Mutant("+ 1, m)", "+ 1, 0)"),
    Mutant("Span(hit + least,", "Span(hit + most,"),
    Mutant("Span(miss - most,", "Span(miss - least,"),
    unless("size > -2"),
    without("(slope << -size - 1) + bend", " + bend"),
    Mutant("(slope << -size - 1)", "(slope << -size - 2)"),
    Mutant("2 * size + 2 > -1", "2 * size + 2 > 0"),
    Mutant("3 * size + 3", "3 * size + 2"),
    Mutant("Span(-drift, drift,", "Span(0, drift,"),
    Mutant("Span(-drift, drift,", "Span(-drift, 0,"),
]

_ROUNDING = [
    Mutant("return number << -shift", "return number"),
    Mutant("return number >> shift", "return -(-number >> shift)"),
    down("number", ">>", "shift"),
    Mutant("shift > number.bit_length()", "shift >= number.bit_length()"),
    Mutant("(number + half) >> shift", "number >> shift"),
    Mutant("count - count % 2 if", "count if"),
    Mutant("count - count % 2 if", "count + count % 2 if"),
    Mutant("count % 2 if on_midpoint", "count % 2 if True"),
    Mutant("rounded_shift(low, shift", "rounded_shift(high, shift"),
    Mutant("rounded_shift(high, shift", "rounded_shift(low, shift"),
    Mutant("(high - low).bit_length() <= shift - 8", "True"),
    Mutant('"down": 2 * last', '"down": 2 * first'),
    Mutant('"up": 2 * first', '"up": 2 * last'),
    Mutant('"nearest": first + last', '"nearest": 2 * last'),
    unless("not self.lenient"),
    Mutant('first if self.rounding == "down" else last', "last"),
    Mutant('first if self.rounding == "down" else last', "first"),
    Mutant("last if side > 0 else first", "first if side > 0 else last"),
    Mutant("rounded_shift(halves, 1, self.rounding)", "first"),
    Mutant("rounded_shift(halves, 1, self.rounding)", "last"),
    Mutant("span.lo * power, span.hi * power", "span.lo * power, span.lo * power"),
    Mutant("span.lo * power, span.hi * power", "span.hi * power, span.hi * power"),
    Mutant("scaled.lo, scaled.hi", "scaled.lo, scaled.lo"),
    Mutant("scaled.lo, scaled.hi", "scaled.hi, scaled.hi"),
    Mutant("max(span.lo, -span.hi)", "max(-span.lo, span.hi)"),
    without("span.exp - 1", " - 1"),
    Mutant("min(twos * 30102", "max(twos * 30102"),
    Mutant(".on_grid(0)[0]", ".on_grid(0)[1]"),
    Mutant('max(low, -high), shift, "down"', 'max(low, -high), shift, "up"'),
    Mutant("max(low, -high), shift", "max(-low, high), shift"),
    Mutant("abs(count) < limit", "abs(count) <= limit"),
]

_FLOATS = [
    Mutant("span.lo <= halves << shift", "span.lo < halves << shift"),
    unless("span.lo <= halves << shift"),
    without("not LEAST_ULP <= twos <", "LEAST_ULP <= "),
    Mutant("twos < _MAX_MAGNITUDE - FLOAT_BITS", "twos <= _MAX_MAGNITUDE - FLOAT_BITS"),
    without("math.inf * recipe.sign\n    if span", " * recipe.sign"),
    Mutant("_exactly(span.lo,", "_exactly(span.hi,"),
    Mutant("_exactly(span.hi,", "_exactly(span.lo,"),
    unless("math.nextafter(low, math.inf) != high"),
    without('rounding == "down" and high == 1', 'rounding == "down" and '),
    without("high == 1 and recipe.inside_unit", "high == 1 and "),
    without("high == 1 and recipe.inside_unit", " and recipe.inside_unit"),
    unless("not lenient"),
    Mutant('low if rounding == "down" else high', "low"),
    Mutant('low if rounding == "down" else high', "high"),
    unless("sides[point] == 0"),
    without("point.numerator * 5**point.fives", " * 5**point.fives"),
    Mutant("high if sides[point] > 0 else low", "low if sides[point] > 0 else high"),
    unless("not mantissa"),
    Mutant("exp - FLOAT_BITS", "exp - FLOAT_BITS + 1"),
    Mutant("exp - FLOAT_BITS", "exp - FLOAT_BITS - 1"),
    unless("twos < LEAST_ULP"),
    Mutant("twos <= _MAX_MAGNITUDE", "twos < _MAX_MAGNITUDE"),
    Mutant('("down" if count > 0 else "up")', '("up" if count > 0 else "down")'),
    Mutant("*high.as_integer_ratio()", "*low.as_integer_ratio()"),
    Mutant("*low.as_integer_ratio()", "*high.as_integer_ratio()"),
    Mutant("_in_least_ulps(low) +", "_in_least_ulps(high) +"),
    Mutant("1 << (_MAX_MAGNITUDE - LEAST_ULP)", "2 << (_MAX_MAGNITUDE - LEAST_ULP)"),
    Mutant("beyond if number > 0 else -beyond", "beyond"),
    Mutant("likely_tie=_is_no_coincidence(span, point)", "likely_tie=False"),
    Mutant("likely_tie=_is_no_coincidence(span, point)", "likely_tie=True"),
]

_ENCLOSURE = [
    Mutant('"upper": "up", "lower": "down"', '"upper": "down", "lower": "up"'),
    Mutant("side=OPPOSITE[self.side]", "side=self.side"),
    Mutant("self._reach.complement()", "self._reach"),
    Mutant("field(default=False,", "field(default=True,"),
    Mutant("_as_mpf(self._span.lo", "_as_mpf(self._span.hi"),
    Mutant("_as_mpf(self._span.hi", "_as_mpf(self._span.lo"),
]

_BINARY = [
    unless("(span.hi - span.lo) << (bits + 8) > max(span.lo, -span.hi)"),
    Mutant('"down": 2 * high', '"down": 2 * low'),
    Mutant('"up": 2 * low', '"up": 2 * high'),
    Mutant('"nearest": low + high', '"nearest": 2 * high'),
    Mutant("high if side > 0 else low", "low if side > 0 else high"),
    unless("side == 0"),
]

_SIDES = [
    Mutant("Trend(_FLIPPED[b.standing], Reach(", "Trend(b.standing, Reach("),
    Mutant("Trend(_FLIPPED[b.standing], reach)", "Trend(b.standing, reach)"),
    Mutant("Trend(_FLIPPED[x.standing],", "Trend(x.standing,"),
    Mutant('a if b in ("fixed", a) else "mixed"', "a"),
    Mutant("sign_of(factor.least) >= 0", "sign_of(factor.greatest) > 0"),
    Mutant('if sign_of(factor.greatest) <= 0 else "mixed"', ""),
    Mutant("sign_of(least) >= 0", "sign_of(greatest) > 0"),
    Mutant("elif sign_of(greatest) <= 0:", "elif True:"),
    Mutant("_widened(_least(corners), _greatest(corners))", "_widened(corners[0], corners[3])"),
    Mutant('_short(least, "lower")', '_short(least, "upper")'),
    Mutant('_short(greatest, "upper")', '_short(greatest, "lower")'),
    Mutant("span.upper().at(_END_BITS).upper()", "span.upper().at(_END_BITS).lower()"),
    Mutant("span.upper().at(_END_BITS)", "span.lower().at(_END_BITS)"),
]

_P_VALUES = [
    Mutant("m, p) <= 0, _guess", "m, p) < 0, _guess"),
    Mutant("rational(k + 1, m + 1)) > 0", "rational(k + 1, m + 1)) >= 0"),
    Mutant("rational(k, m + 1)) < 0", "rational(k, m + 1)) <= 0"),
    Mutant("compare(p, HALF) if", "compare(HALF, p) if"),
    Mutant("cdf(end - 1,", "cdf(end,"),
]

_CLOSE_TAILS = [
    Mutant("Span(-weight, weight, growth", "Span(0, 0, growth"),
    Mutant("moment - slack, moment + slack", "moment, moment"),
    without("(max(high - low for low, high in ends) + 2)", "max(high - low for low, high in ends) + "),
    without("for low, high in ends) + 2)", " + 2"),
    unless("cell < 0 or not all(start <= low and high <= start + width for low, high in ends)"),
]

_KERNEL_TESTS = "tests/distributions/test_proof_budgets.py tests/distributions/test_kernels.py"
_QUICK_TESTS = "tests/distributions/test_quick_kernels.py"
_ROUNDING_TESTS = "tests/results/test_spans_at_ties.py tests/results/test_rounding.py"
_CHECKER_TESTS = (
    "tests/test_verify.py tests/test_verify_catoni.py tests/test_verify_likelihood.py tests/test_verify_difference.py"
    " tests/test_verify_comparisons.py tests/test_verify_table.py tests/test_verify_round_trip.py"
)

# For each file: the tests to run, the likeliest to fail first, and its mutants.
MUTANTS: dict[str, tuple[str, list[Mutant]]] = {
    "numerics/span.py": ("tests/numerics/test_span.py tests/numerics/test_preconditions.py", _SPAN),
    "numerics/mpfr.py": ("tests/numerics/test_elementary.py", _MPFR),
    "numerics/elementary.py": ("tests/numerics/test_elementary.py", _ELEMENTARY),
    "distributions/binomial/kernels/density_series.py": ("tests/distributions/test_density_series.py", _TAYLOR),
    "numerics/precision.py": ("tests/numerics/test_span.py tests/numerics/test_recipes.py tests/results", _PRECISION),
    "numerics/sums.py": ("tests/numerics/test_sums.py", _SUMS),
    "distributions/binomial/kernels/tail_ratio.py": (
        f"{_KERNEL_TESTS} -k 'sum or integral or ratio or odds'",
        _TAIL_RATIO,
    ),
    "distributions/binomial/kernels/tail_root.py": (
        f"{_KERNEL_TESTS} tests/distributions/test_beta_kernels.py -k 'the_root or anchor or negative_exponents'",
        _TAIL_ROOT,
    ),
    "distributions/kl/kernels.py": (f"{_KERNEL_TESTS} {_QUICK_TESTS} -k kl_root", _KL_ROOT),
    "distributions/binomial/kernels/fraction.py": (f"{_QUICK_TESTS} -k fraction", _FRACTION),
    "distributions/binomial/kernels/stirling.py": (f"{_QUICK_TESTS} -k 'stirling or logarithm or peak'", _STIRLING),
    "distributions/binomial/kernels/close_root.py": (f"{_QUICK_TESTS} -k 'linear or anchor'", _CLOSE_ROOT),
    "distributions/binomial/kernels/xi_series.py": (f"{_QUICK_TESTS} -k xi", _XI_SERIES),
    "distributions/gaussian/kernels.py": (f"{_KERNEL_TESTS} -k gaussian", _NORMAL),
    "distributions/gaussian/close_tails.py": (
        "tests/distributions/test_mean_tail.py -k 'cell or powers'",
        _CLOSE_TAILS,
    ),
    "distributions/binomial/xi.py": (f"{_KERNEL_TESTS} -k xi", _XI),
    "results/rounding.py": (_ROUNDING_TESTS, _ROUNDING),
    "results/floats.py": (_ROUNDING_TESTS, _FLOATS),
    "results/float32.py": ("tests/results/test_float32.py", _FLOAT32),
    "results/enclosure.py": ("tests/results", _ENCLOSURE),
    "results/binary.py": ("tests/results/test_arithmetic.py -k to_mpf", _BINARY),
    "results/sides.py": ("tests/results/test_arithmetic.py", _SIDES),
    "distributions/binomial/p_values.py": ("tests/bounds/test_questions.py", _P_VALUES),
    "verify.py": (_CHECKER_TESTS, CHECKER),
    **BETA,
    **KERNEL,
    **LONG_SUMS,
}
