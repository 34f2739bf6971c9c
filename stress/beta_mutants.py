"""Each rounding direction, error term, guard and tie rule of the beta distribution, with the edit that breaks it."""

from stress.edits import Mutant, unless, without

_TESTS = "tests/distributions/test_beta_kernels.py"

_SHAPES = [
    unless("a.lo <= 0 or b.lo <= 0"),
    without("(a * b).scaled(1)", ".scaled(1)"),
    without(".scaled(1).from_zero()", ".from_zero()"),
    without(" + step.from_zero()", " + step.from_zero()"),
    Mutant("if a.magnitude <= -bits:", "if a.magnitude <= 2 - bits:"),
    Mutant("_across(a, _at_lower_ends(a, b, bits))", "_at_lower_ends(a, b, bits)"),
    Mutant("return _across(b, at_lower_b)", "return at_lower_b"),
]

_POWER_SERIES = [
    Mutant("z.on_grid(0)[1]", "z.on_grid(0)[0]"),
    Mutant("3 * most // 2 + 1", "most + 1"),
    without("3 * most // 2 + 1", " + 1"),
    without("min(a.lo, b.lo, x.lo)", "a.lo, "),
    without("min(a.lo, b.lo, x.lo)", "b.lo, "),
    without("min(a.lo, b.lo, x.lo)", ", x.lo"),
    Mutant("4 * x.upper() - 3", "4 * x.lower() - 3"),
    without(" or count < 2 * most", " or count < 2 * most"),
    without("(x_hi - x_lo) + ", "(x_hi - x_lo) + "),
    without("(z_hi - z_lo) + ", "(z_hi - z_lo) + "),
    Mutant("(z_hi - z_lo) + 2", "(z_hi - z_lo) + 1"),
    Mutant("((a_lo >> places) + 1) ** 2", "((a_lo >> places) + 2) ** 2"),
    without("** 2 + 1", " + 1"),
    without("drift + sway", " + sway"),
    without("drift + sway", "drift + "),
    without("sway << growth)", " << growth"),
    without("<< growth) + 1", " + 1"),
    without("count * each_term", "count * "),
    without("3 * (abs(term)", "3 * "),
    without("abs(term) + ", "abs(term) + "),
    without("(drift << growth))", " << growth"),
    without("total - error", " - error"),
    without("total + error", " + error"),
]

_HAZARD = [
    without("odds.lo <= 0 or self.a", "odds.lo <= 0 or "),
    Mutant("self.a <= 0", "self.a < 0"),
    without(" or self.b < 0", " or self.b < 0"),
    without("(a_hi - self.a) + ", "(a_hi - self.a) + "),
    without(" + (b_hi - self.b)", " + (b_hi - self.b)"),
    Mutant("(a + b) * odds.offsets()", "a * odds.offsets()"),
    Mutant("odds.lower()).scaled(-2)", "odds.upper()).scaled(-2)"),
    Mutant(".scaled(-2)", ".scaled(-3)"),
    without(".either_sign()", ".either_sign()"),
    without("_by_integral(point, bits) + point.slack", " + point.slack"),
    without("bits + 12) + point.slack", " + point.slack"),
    unless("point.lean < 0"),
    Mutant("odds + (mode - odds.lower()).from_zero()", "mode"),
    unless("steps < 1"),
    Mutant("least = low = steps * one", "least = steps * one\n    low = 2 * least"),
    Mutant("high = 0  #", "high = 2 * low  #"),
    without("base + near + 1", " + 1"),
    without("base + far + 1", " + 1"),
    Mutant("(base + far, base", "(base + far + 1, base"),
    Mutant("(base + near, base", "(base + near + 1, base"),
    Mutant("low = least\n", "low = least + one\n"),
]

_ROOT = [
    Mutant("((b + 1) * start).scaled(3)", "((b + 1) * start).scaled(2)"),
    Mutant("((b + 1) * start)", "(b * start)"),
    Mutant("min(-bits, -1)", "-bits"),
    without("drift.scaled(1).either_sign()", ".scaled(1)"),
    without("drift.scaled(1).either_sign()", ".either_sign()"),
    without(".lower().at(work_bits)", ".lower()"),
    without("(a_hi - a_lo) + ", "(a_hi - a_lo) + "),
    without(" + (b_hi - b_lo)", " + (b_hi - b_lo)"),
    without("min(a_lo, b_lo) < 0 or ", "min(a_lo, b_lo) < 0 or "),
    without(" or width > one", " or width > one"),
    without("one - width", " - width"),
    without("one + width", " + width"),
]

_RULES = [
    Mutant("compare(x, other.x)", "compare(other.x, x)"),
    Mutant("compare(x, HALF)", "compare(HALF, x)"),
    Mutant("compare(x, mirror.x.complement())", "compare(x, mirror.x)"),
    Mutant("compare(self.level, cdf(other, self.a, self.b))", "compare(cdf(other, self.a, self.b), self.level)"),
    Mutant("(shape + j - 1)", "(shape + j)"),
    Mutant("return upper.complement()", "return upper"),
    without("HALF if a == b and x == HALF", "a == b and "),
    without("HALF if a == b and level == HALF", "a == b and "),
]

BETA = {
    "distributions/beta/kernels/shapes.py": (f"{_TESTS} -k constant", _SHAPES),
    "distributions/beta/kernels/power_series.py": (f"{_TESTS} -k power_series", _POWER_SERIES),
    "distributions/beta/kernels/hazard.py": (f"{_TESTS} -k 'hazard or fraction'", _HAZARD),
    "distributions/beta/kernels/root.py": (f"{_TESTS} -k root", _ROOT),
    "distributions/beta/recipes.py": ("tests/distributions/test_beta.py -k 'ties or ordered or drawn'", _RULES),
}
