"""Each rounding direction and error term of the certificate checker, with the edit that breaks it."""

from stress.edits import Mutant, unless, up, without

_OPPOSITE = {"down": "up", "up": "down", "lo": "hi", "hi": "lo", "floor": "ceil", "ceil": "floor"}


def _flip(marked: str, harmless: str = "") -> Mutant:
    """Turns the direction or the end in «these marks» into its opposite."""
    before, word, after = marked.replace("»", "«").split("«")
    return Mutant(before + word + after, before + _OPPOSITE[word] + after, harmless)


_ARITHMETIC = [
    Mutant("decimal.ROUND_FLOOR", "decimal.ROUND_HALF_EVEN"),
    Mutant("decimal.ROUND_FLOOR", "decimal.ROUND_DOWN"),
    Mutant("decimal.ROUND_CEILING", "decimal.ROUND_HALF_EVEN"),
    Mutant("decimal.ROUND_CEILING", "decimal.ROUND_UP"),
    _flip("«down».divide(top, bottom)"),
    _flip("«up».divide(top, bottom)"),
    _flip("«down».add(self.lo, other.lo)"),
    _flip("«up».add(self.hi, other.hi)"),
    _flip("«down».subtract(self.lo, other.hi)"),
    _flip("down.subtract(self.lo, other.«hi»)"),
    _flip("«up».subtract(self.hi, other.lo)"),
    _flip("up.subtract(self.hi, other.«lo»)"),
    Mutant("if factor >= 0 else", "if True else"),
    _flip("«down».divide(down.multiply("),
    _flip("«down».multiply(lo,"),
    _flip("«up».divide(up.multiply("),
    _flip("«up».multiply(hi,"),
    _flip("«down».divide(self.lo, other.hi)"),
    _flip("down.divide(self.lo, other.«hi»)"),
    _flip("«up».divide(self.hi, other.lo)"),
    _flip("up.divide(self.hi, other.«lo»)"),
    _flip("math.«floor»(down.scaleb("),
    _flip("«down».scaleb(self.lo,"),
    _flip("math.«ceil»(up.scaleb("),
    _flip("«up».scaleb(self.hi,"),
]

_FUNCTIONS = [
    Mutant('Decimal("-Infinity")', 'Decimal("-1e9")'),
    without("up.next_plus(up.ln(self.hi))", "up.next_plus"),
    _flip("nearest = down.ln(self.«lo»)"),
    _flip("rise = «up».divide("),
    _flip("«up».subtract(self.hi, self.lo)"),
    _flip("self.lo), self.«lo»)"),
    without("down.next_minus(nearest)", "down.next_minus"),
    without("up.next_plus(nearest)", "up.next_plus"),
    _flip("«up».add(up.next_plus(nearest)"),
    Mutant("(nearest), rise)", "(nearest), 0)"),
    without("down.next_minus(down.exp(self.lo))", "down.next_minus"),
    without("up.next_plus(up.exp(self.hi))", "up.next_plus"),
    _flip("down.exp(self.«lo»)"),
    _flip("up.exp(self.«hi»)"),
    without("(self * 3).ln() - ln(3, self.digits)", " - ln(3, self.digits)"),
    without("(-1) ** (j - 1) * n * tangent", "(-1) ** (j - 1) * "),
    Mutant("abs(term) * 10**digits < 1", "abs(term) * 10**digits < 10"),
    Mutant("abs(term) * 10**digits < 1", "term * 10**digits < 1"),
    Mutant('Decimal(f"-1e-{digits}")', "Decimal(0)"),
    Mutant('Decimal(f"1e-{digits}")', "Decimal(0)"),
]

_SUMS = [
    up("term_lo * top * factor_lo", "//", "divisor"),
    _flip("term_lo * top * factor_«lo»"),
    without("factor_hi // divisor + 1", " + 1"),
    _flip("term_hi * top * factor_«hi»"),
    _flip("sum_lo += term_«lo»"),
    _flip("sum_hi += term_«hi»"),
    _flip("above, below = top * factor_«hi»"),
    Mutant("if above < below:", "if above != below:"),
    without("sum_hi + term_hi * above // (below - above)", " + term_hi * above // (below - above)"),
    _flip("term_«hi» * above"),
    Mutant("// (below - above)", "// below"),
    without("(below - above) + 1", " + 1"),
    Mutant("Interval(Decimal(lo), Decimal(hi)", "Interval(Decimal(hi), Decimal(hi)"),
    Mutant("Interval(Decimal(lo), Decimal(hi)", "Interval(Decimal(lo), Decimal(lo)"),
]

_INTEGRALS = [
    Mutant("step, least, digits)[0]", "step, greatest, digits)[0]"),
    Mutant("step, greatest, digits)[1]", "step, least, digits)[1]"),
    without("Fraction(mean - radius, parts)", " - radius"),
    without("Fraction(mean + radius, parts)", " + radius"),
    without("parts) + beyond", " + beyond"),
    without("(height + radius) / decay", " + radius"),
    without("step) - k * rho * parts / (parts + rho)", " - k * rho * parts / (parts + rho)"),
    _flip("math.«floor»(scale * least)"),
    _flip("math.«ceil»(scale * greatest)"),
    without("i >= contracts_from and last", "i >= contracts_from and "),
    without("(abs(u) * error + abs(v)", "abs(u) * error + "),
    without("error + abs(v) * previous_error", " + abs(v) * previous_error"),
    without("previous_error) // w + 2", " + 2"),
    without("radius += error + 1", "error + "),
    without("radius + 2 * last", " + 2 * last"),
    Mutant("require(decay > 0,", "require(True,"),
    Mutant("require(room > 0,", "require(True,"),
]

_PROBABILITIES = [
    _flip("self.fraction(), SUM_DIGITS).«hi»"),
    _flip("40).exp().«hi»"),
    _flip("format(«up».normalize(failure)"),
    _flip("success = «down».subtract"),
    Mutant("if enclosure.lo > 1 or", "if enclosure.hi > 1 or"),
    _flip("enclosure.«hi» <= 1"),
    Mutant("if total > 1:", "if total >= 1:"),
]

_COMPARISONS = [
    without("return 1 if gap.hi <= hi else 0", " if gap.hi <= hi else 0"),
    Mutant("Decimal(-1))", "Decimal(1))"),
    Mutant("Decimal(200))", "Decimal(2))"),
    _flip("for end in (gap.«lo»,"),
    _flip("gap.«hi»))"),
    _flip("if sum_«hi» < target_lo"),
    _flip("if sum_hi < target_«lo»"),
    _flip("if sum_«lo» > target_hi"),
    _flip("if sum_lo > target_«hi»"),
    _flip("claim.level.ln(precisions[0]).«hi» >= 0"),
    _flip("(p * (n + 1)).«lo»", "where the two ends disagree, the terms of both tails decrease"),
    _flip("q_«hi» < p and"),
    _flip("exp_kl(q_«hi», p, m)"),
    _flip("digits).«lo» > budget.hi"),
    _flip("digits).lo > budget.«hi»"),
    _flip("if q_«lo» >= p or"),
    _flip("exp_kl(q_«lo», p, m)"),
    _flip("digits).«hi» < budget.lo"),
    _flip("digits).hi < budget.«lo»"),
    _flip("excess(lo).«hi» < 0"),
    _flip("excess(hi).«lo» > 0"),
    Mutant("return error, Fraction(1)", "return error, error"),
]

_TIES = [
    Mutant("rest // factor, 2 * pairs + 2", "rest // factor, 2 * pairs + 1"),
    without("times * power + other_times * other_power", "other_times * "),
    without("return not self.nats and equal(", "not self.nats and "),
    without("if n == 2 * k + 1 and value", "n == 2 * k + 1 and "),
    without('value == Decimal("0.5") and is_tie', 'value == Decimal("0.5") and '),
    Mutant("[(choose(n, k), 1), *q_power]", "q_power"),
    unless("self.divergence"),
    Mutant("if self.draws_delta and not equal(self.draws_delta.product(), []):", "if self.draws_delta and near != q:"),
    Mutant("not equal(exp_kl(self.error, q, -self.draws), self.draws_delta.product())", "False"),
]

_INPUTS = [
    Mutant("k = most if upper else", "k = fewest if upper else"),
    Mutant("else n - fewest", "else n - most"),
    without("max(error - within,", " - within"),
    without("min(error + within,", " + within"),
    _flip("math.«ceil»(least * self.trials)"),
    _flip("math.«floor»(greatest * self.trials)"),
    Mutant("self.error >= greatest", "self.error >= least"),
    without("delta.product(), (self.share, 1)", ", (self.share, 1)"),
    without("*allowed, (self.examples, -1)", ", (self.examples, -1)"),
    without("logarithm - ln_choose(*self.subsets, digits)", " - ln_choose(*self.subsets, digits)"),
]

_CATONI = [
    _flip("«down».multiply(self.lo, other.lo)"),
    _flip("down.multiply(self.«lo», other.lo)"),
    _flip("down.multiply(self.lo, other.«lo»)"),
    _flip("«up».multiply(self.hi, other.hi)"),
    _flip("up.multiply(self.«hi», other.hi)"),
    _flip("up.multiply(self.hi, other.«hi»)"),
    _flip("if y.«hi» > Decimal("),
    Mutant("total + term if i % 2 else total - term", "total + term"),
    Mutant("term.times(y) * Fraction(1, i + 1)", "term.times(y) * Fraction(1, 2)"),
    Mutant("term.hi.copy_negate(), term.hi,", "Decimal(0), term.hi,"),
    Mutant("term.hi.copy_negate(), term.hi,", "term.hi.copy_negate(), Decimal(0),"),
    _flip("term.«hi».copy_negate()"),
    _flip("copy_negate(), term.«hi»"),
    _flip("if offered.«lo» > needed.hi"),
    _flip("if offered.lo > needed.«hi»"),
    _flip("if offered.«hi» < needed.lo"),
    _flip("if offered.hi < needed.«lo»"),
    _flip("max(budget.«lo», Decimal(0))"),
    _flip("Decimal(0)), budget.«hi»"),
    unless("not level.equals([])"),
    Mutant("if not level.equals([]):", "if True:"),
    without("return p == 0 and self.error", "p == 0 and "),
    without("self.error == 0 and self.divergence", "self.error == 0 and "),
    without("self.divergence == 0 and claim", "self.divergence == 0 and "),
    without("== 0 and claim.level.equals([])", " and claim.level.equals([])"),
    unless("digits == first and is_tie(claim, [(1 - p, self.examples)])"),
    without("first and is_tie(claim, [(1 - p, self.examples)])", " and is_tie(claim, [(1 - p, self.examples)])"),
    Mutant("[(1 - p, self.examples)]", "[(1 - p, 1)]"),
    Mutant("first_version = 2", "first_version = 1"),
    Mutant(".coefficient <= 0:", ".coefficient < 0:"),
]

CHECKER = [*_ARITHMETIC, *_FUNCTIONS, *_SUMS, *_INTEGRALS, *_COMPARISONS, *_TIES, *_INPUTS, *_PROBABILITIES, *_CATONI]
