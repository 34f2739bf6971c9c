"""Each error term and guard of the compiled kernel, with the edit that breaks it."""

from stress.edits import Mutant, down, without


def _never(condition: str, harmless: str = "") -> Mutant:
    """Switches off a guard of the form `if (!(condition))`."""
    return Mutant(f"if (!({condition}))", "if (0)", harmless)


_BALL = [
    Mutant("mul_add(radius, 1 + 0x1p-48, TINY)", "mul_add(radius, 1, TINY)"),
    Mutant("mul_add(radius, 1 + 0x1p-48, TINY)", "mul_add(radius, 1 + 0x1p-48, 0)"),
    without("widened(fabs(a.hi + a.lo) + a.rad)", " + a.rad"),
    Mutant("a.hi + a.lo > widened(a.rad)", "a.hi + a.lo > 0"),
    without("widened(a.rad + error)", " + error"),
    without("(a - from_a) + (b - from_b)", " + (b - from_b)"),
    Mutant("__builtin_fma(a, b, -product)", "0"),
    without(" + a_rest * b_top) + a_rest * b_rest", " + a_rest * b_rest"),
    without("fabs(lows) + fabs(lo)", "fabs(lows) + "),
    without("fabs(lows) + fabs(lo)", " + fabs(lo)"),
    without("a.rad + b.rad))", " + b.rad"),
    Mutant("mul_add(U, fabs(lo), a.rad)", "a.rad"),
    Mutant("mul_add(U, fabs(lo), a.rad)", "U * fabs(lo)"),
    without("U, fabs(cross) + fabs(lo)", "fabs(cross) + "),
    without("U, fabs(cross) + fabs(lo)", " + fabs(lo)"),
    Mutant("a.rad * fabs(b))", "0)"),
    Mutant("widened(a.rad * power)", "TINY"),
    Mutant("mul_add(3, fabs(second)", "mul_add(2, fabs(second)"),
    Mutant("mul_add(2, fabs(lo), fabs(first))", "mul_add(1, fabs(lo), fabs(first))"),
    Mutant("mul_add(2, fabs(lo), fabs(first))", "2 * fabs(lo)"),
    Mutant("mul_add(fabs(a_middle), b.rad,", "mul_add(fabs(a.hi), b.rad,"),
    without("(fabs(b_middle) + b.rad) * a.rad", " + b.rad"),
    without("2 * b.rad <= fabs(middle) &&", "2 * "),
    without(" && fabs(middle) < 0x1p1000))", " && fabs(middle) < 0x1p1000"),
    without("fabs(top) + fabs(left)", "fabs(top) + "),
    without("fabs(top) + fabs(left)", " + fabs(left)"),
    without("fabs(whole) + fabs(cross)", "fabs(whole) + "),
    without("fabs(whole) + fabs(cross)", " + fabs(cross)"),
    without("3 * fabs(remainder)", "3 * "),
    without("fabs(hi) + fabs(lo), b.rad", " + fabs(lo)"),
    Mutant("mul_add(U, rounding, TINY)", "U * rounding"),
    without("(fabs(middle) - b.rad)", " - b.rad"),
    Mutant("most * (most / root) / 2", "0 * most"),
]

_ROUNDING = [
    Mutant("x.lo + x.rad < (above", "x.lo + x.rad <= (above"),
    Mutant("x.lo - x.rad > (below", "x.lo - x.rad >= (below"),
    Mutant("x.lo + x.rad <", "x.lo <"),
    Mutant("x.lo - x.rad >", "x.lo >"),
    Mutant("(below - x.hi) / 2", "(x.hi - above) / 2"),
    without("x.rad <= fabs(x.lo) && x.lo != 0", "x.rad <= fabs(x.lo) && "),
    without("x.rad <= fabs(x.lo) && x.lo != 0", " && x.lo != 0"),
    Mutant("x.lo > 0 ? above : x.hi", "x.hi + 0 * above"),
    Mutant("x.lo > 0 ? x.hi : below", "x.hi"),
    without("if (above_zero && ldexp", "above_zero && "),
    Mutant("twos + 1075", "twos + 1074"),
    Mutant("normal > DBL_MIN", "normal >= DBL_MIN"),
    without("above_zero && count < 0x1p53", "above_zero && ", "A ball that holds 0 passes only if it all rounds to 0."),
    without("above_zero && count < 0x1p53", " && count < 0x1p53"),
    Mutant("rounding = MIRRORED[rounding];", "(void)MIRRORED;"),
    without("x.ball.hi + 0.0", " + 0.0"),
]

_ELEMENTARY = [
    _never("most <= SMALL"),
    Mutant("mul_add(2.1 * U, most,", "mul_add(0, most,"),
    Mutant("1.01 * spread", "0"),
    without("spread = fabs(x.lo) + x.rad", "fabs(x.lo) + "),
    Mutant("1. / 5040", "0"),
    Mutant("mul_add(h, -1. / 8, 1. / 7)", "1. / 7"),
    Mutant("1. / 10, -1. / 9", "0, -1. / 9"),
    Mutant("0x1.abc9e3b39803fp-56, 0x1p-110", "0x1.abc9e3b39803fp-56, 0"),
    _never("size(w) <= 0.5"),
    Mutant("with_error(sum, size(power))", "sum"),
]

_PROBABILITY = [
    Mutant("if (is_below(x, 850)) return", "if (is_below(x, 700)) return"),
    Mutant("is_below(x, 210) ?", "is_below(x, 100) ?"),
    Mutant("if (!is_below(x, 210))", "if (!is_below(x, 40))"),
    Mutant("MINUTE_NATS 763", "MINUTE_NATS 750"),
    Mutant("ALMOST_ONE_NATS 140", "ALMOST_ONE_NATS 130"),
    Mutant("0x1p-200 * size(value.ball)", "0", "The ball is wider than that already, by its roundings."),
]

_FRACTION = [
    Mutant("count > 0 ? count : 0", "count"),
    without("widened(gap + (13", "gap + "),
    Mutant("13 * found.steps", "0"),
    Mutant("if (!is_in_range(f))", "if (0)"),
    Mutant("is_sharp(f->base, 0.25,", "is_sharp(f->base, 0,"),
    Mutant("(spread + 0x1p-90)", "spread"),
    without("relative_radius(f->base) + ", "relative_radius(f->base) + "),
    without(" + relative_radius(f->slope)", " + relative_radius(f->slope)"),
    without(" + relative_radius(f->weight)", " + relative_radius(f->weight)"),
    Mutant("1.01 * far.rad / far.hi", "0"),
    Mutant("(22 * steps + 20) * U", "0"),
    without("far.rad < 0x1p-20 * far.hi && ", "far.rad < 0x1p-20 * far.hi && "),
    Mutant("plus(convergent, move)", "convergent"),
]

_NEARBY_ROOT = [
    _never("distance <= 0x1p-12"),
    without("(steep * steep + bend)", "steep * steep + "),
    Mutant("(steep * steep + bend)", "(steep * steep + 0 * bend)"),
    Mutant("2 * distance * most", "0"),
]

_BINOMIAL = [
    Mutant("mul_add(square, -1. / 1680, 1. / 1260)", "1. / 1260"),
    _never("widened(growth / (j + 1) + lasting_growth) <= 0.5"),
    Mutant("with_error(density, left_out)", "density"),
    Mutant("with_error(area, left_out)", "area"),
]

_LIMITS = [
    without("(k + 1) * q * q + (m - k) * p * p", "(k + 1) * q * q + "),
    without("(k + 1) * q * q + (m - k) * p * p", " + (m - k) * p * p"),
    Mutant("subtract(at.gap, anchor.p)", "at.gap"),
    Mutant("times(exactly(m - k), -nats)", "exactly(-nats + 0 * (m - k))"),
    Mutant("plus(log_level, 1)", "log_level", "p^k is above 1 − 2^−148, which the results have room for."),
]

_KL = [
    without(" && is_positive(gap))", " && is_positive(gap)"),
    Mutant("size(t) * size(t) + 1", "size(t) * size(t)"),
    Mutant("size(t) * size(t) + 1", "1"),
    Mutant("times(q.rest, nats)", "times(q.p, nats)"),
]

_GAUSSIAN = [
    Mutant("with_error(sum, size(term))", "sum"),
    Mutant("2 * size(square) <= odd", "1", "A ball that wide runs out of terms first."),
    Mutant("is_positive(plus(x, -63))", "is_positive(plus(x, -30))"),
    Mutant("is_positive(plus(negated(x), -63))", "is_positive(plus(negated(x), -12))"),
    Mutant("nearby_root(area, x, 0.5)", "nearby_root(area, x, 0)"),
]

_PUBLIC = [
    without("is_exact(x) && fabs(x.hi) < 0x1p53", "is_exact(x) && "),
    Mutant("fabs(x.hi) < 0x1p53", "fabs(x.hi) < 0x1p62"),
    without(" && x.hi == (double)(int64_t)x.hi", " && x.hi == (double)(int64_t)x.hi"),
    without("x[1].hi >= 0 && x[0].hi <= x[1].hi", "x[1].hi >= 0 && "),
    without("x[1].hi >= 0 && x[0].hi <= x[1].hi", " && x[0].hi <= x[1].hi"),
    Mutant("&& is_coin(coin);", "&& (is_coin(coin) || 1);"),
    without("x[1].hi >= 1 && 0 <= x[0].hi", "x[1].hi >= 1 && "),
    without(" && is_known(x[2])", " && is_known(x[2])", "A bad level has a NaN radius, which module.c refuses too."),
    Mutant("equals(x[0], 1) || is_positive(one_minus(x[0]))", "1"),
    Mutant("return is_not_negative(x[0]) ?", "return 1 ?"),
    without(" && size(x[0]) < LONGEST_CODE", " && size(x[0]) < LONGEST_CODE"),
    _never("is_coin(q) && is_coin(p)"),
]

_MODULE = [Mutant("fesetenv(FE_DFL_ENV);", "")]

_CROSSING = [
    without("high - low + 1 if", " + 1"),
    down("radius", ">>", "surplus"),
    without("Span(middle - radius,", " - radius"),
    without("middle + radius,", " + radius"),
    Mutant("if abs(number) < EXACT_COUNTS else", "if True else"),
]

_ARITHMETIC, _STEPS = "tests/float64/test_balls.py", "tests/float64/test_kernel_steps.py"
_ARRAYS = "tests/float64/test_kernel_arrays.py"
_SOURCE = "float64/kernel_source"

KERNEL: dict[str, tuple[str, list[Mutant]]] = {
    f"{_SOURCE}/ball.h": (f"{_ARITHMETIC} {_STEPS}", _BALL),
    f"{_SOURCE}/rounding.h": (f"{_ARITHMETIC} -k 'rounding or decided'", _ROUNDING),
    f"{_SOURCE}/elementary.h": (_STEPS, _ELEMENTARY),
    f"{_SOURCE}/probability.h": (f"{_STEPS} -k 'floats or anchor'", _PROBABILITY),
    f"{_SOURCE}/fraction.h": (f"{_STEPS} -k fraction", _FRACTION),
    f"{_SOURCE}/nearby_root.h": (f"{_STEPS} -k root", _NEARBY_ROOT),
    f"{_SOURCE}/binomial.h": (f"{_STEPS} -k 'series or tables'", _BINOMIAL),
    f"{_SOURCE}/limits.h": (f"{_STEPS} -k root", _LIMITS),
    f"{_SOURCE}/kl.h": (f"{_STEPS} -k root", _KL),
    f"{_SOURCE}/gaussian.h": (f"{_STEPS} -k 'root or series or whole_ball'", _GAUSSIAN),
    f"{_SOURCE}/public.h": (_ARRAYS, _PUBLIC),
    f"{_SOURCE}/module.c": (f"{_ARRAYS} -k mode", _MODULE),
    "float64/kernel.py": (f"{_ARITHMETIC} -k cross", _CROSSING),
}
