"""Formulas and ranges that are built twice: for the checker, and as plain mpmath arithmetic that judges it."""

import operator
from dataclasses import dataclass
from fractions import Fraction

import mpmath

from proofs.checker import calculus, domains, functions
from proofs.checker.terms import term, variable

mp = mpmath.mp.clone()
mp.prec = 800
rough = mpmath.mp.clone()
STEP, NOISE, TOLERANCE = mp.mpf(2) ** -150, mp.mpf(2) ** -250, 1e-9
# In steps of 1/16, and then closer still to the places where the kinks and poles are put.
GRID = sorted(
    {mp.mpf(i) / 16 for i in range(-48, 49)}
    | {mp.mpf(i) / 2 + side * mp.mpf(2) ** -e for i in range(-4, 5) for side in (1, -1) for e in (7, 11)}
)


class Undefined(Exception):
    pass


def require(condition):
    if not condition:
        raise Undefined


def add(a, b):
    """Cancellation gives 0, not what rounding left over."""
    return mp.zero if abs(a + b) < NOISE**3 * abs(a) else a + b


def divide(a, b):
    require(b != 0)
    return a / b


def power(base, exponent):
    require(base > 0 or (mp.isint(exponent) and exponent >= 0))
    return base**exponent


def log(a):
    require(a > 0)
    return mp.log(a)


def root(a):
    require(a >= 0)
    return mp.sqrt(a)


@dataclass(frozen=True, eq=False)
class Twin:
    term: object
    at: object

    def __add__(self, other):
        return lifted(operator.add, add)(self, other)

    def __sub__(self, other):
        return lifted(operator.sub, lambda a, b: add(a, -b))(self, other)

    def __mul__(self, other):
        return lifted(operator.mul, operator.mul)(self, other)

    def __truediv__(self, other):
        return lifted(operator.truediv, divide)(self, other)

    def __pow__(self, other):
        return lifted(operator.pow, power)(self, other)

    def __neg__(self):
        return lifted(operator.neg, operator.neg)(self)


def twin(value):
    if isinstance(value, Twin):
        return value
    if isinstance(value, str):
        return Twin(variable(value), lambda point: point[value])
    above, below = Fraction(value).as_integer_ratio()
    return Twin(term(above) if below == 1 else term(above) / below, lambda _: mp.mpf(above) / below)


def lifted(for_checker, for_judge):
    def call(*operands):
        parts = [twin(operand) for operand in operands]
        return Twin(for_checker(*(p.term for p in parts)), lambda point: for_judge(*(p.at(point) for p in parts)))

    return call


def binomial(n, k):
    require(mp.isint(n) and mp.isint(k) and 0 <= k <= n)
    return mp.binomial(n, k)


ln, sqrt, exp = lifted(functions.ln, log), lifted(functions.sqrt, root), lifted(functions.exp, mp.exp)
erfc, choose = lifted(functions.erfc, mp.erfc), lifted(functions.choose, binomial)
least, greatest = lifted(functions.least, min), lifted(functions.greatest, max)
times_ln = lifted(functions.times_ln, lambda weight, a: weight * log(a) if weight else weight)
f, g = lifted(lambda a: calculus.arbitrary("f", a), mp.sin), lifted(lambda a: calculus.arbitrary("g", a), mp.cos)


def bound(body, x, point):
    return lambda value: body.at({**point, x.term.text: mp.mpf(value)})


def at(body, x, place):
    return Twin(calculus.at(body.term, x.term, place.term), lambda point: bound(body, x, point)(place.at(point)))


def d(body, x):
    def slope(point):
        left, middle, right = (bound(body, x, point)(x.at(point) + side * STEP) for side in (-1, 0, 1))
        value = (right - left) / (2 * STEP)
        require(abs(left + right - 2 * middle) / STEP < TOLERANCE * (1 + abs(value)))
        return value if abs(value) > NOISE else mp.zero

    return Twin(calculus.d(body.term, x.term), slope)


def _over_whole_numbers(for_checker, for_judge):
    def call(body, index, low, high):
        def value(point):
            first, last = low.at(point), high.at(point)
            require(mp.isint(first) and mp.isint(last))
            return for_judge(map(bound(body, index, point), range(int(first), int(last) + 1)))

        return Twin(for_checker(body.term, index.term, low.term, high.term), value)

    return call


total, product = _over_whole_numbers(calculus.total, mp.fsum), _over_whole_numbers(calculus.product, mp.fprod)


def integral(body, x, low, high):
    def area(point):
        return mp.mpf(rough.quad(bound(body, x, point), [low.at(point), high.at(point)], method="gauss-legendre"))

    return Twin(calculus.integral(body.term, x.term, low.term, high.term), area)


def limit(body, x):
    return Twin(calculus.limit_at_infinity(body.term, x.term), lambda point: bound(body, x, point)(2**100))


@dataclass(frozen=True, eq=False)
class Values:
    """A range, by the name of its constructor."""

    kind: str
    x: Twin
    limits: tuple = ()
    ends: str = "()"

    def for_checker(self):
        ends = [self.ends] if self.kind == "between" else []
        return getattr(domains, self.kind)(self.x.term, *(limit.term for limit in self.limits), *ends)

    def grid(self, point, stride):
        limits = [limit.at(point) for limit in self.limits]
        low, high = [*limits, mp.inf][:2] if limits else (-mp.inf, mp.inf)
        if self.kind in ("whole", "each"):
            return [mp.mpf(i) for i in range(-6, 7) if low <= i <= high]
        values = [value for place, value in enumerate(GRID) if place % stride == 0 or mp.isint(2 * value)]
        inside = [value for value in values if low < value < high]
        if self.kind == "at_least" or self.ends[0] == "[":
            inside.append(low)
        if self.ends[1] == "]":
            inside.append(high)
        return inside


def points(given, point):
    """The last variable has the whole grid, and those before it have a part."""
    if not given:
        yield point
        return
    for value in given[0].grid(point, stride=1 if len(given) == 1 else 40):
        yield from points(given[1:], {**point, given[0].x.term.text: value})


def counterexample(left, relation, right, given):
    """A point of the grid at which the claim is false, or has no meaning."""
    for point in points(given, {}):
        try:
            gap = (left - right).at(point)
        except Undefined:
            return point
        room = TOLERANCE * (1 + abs(left.at(point)))
        if not {operator.eq: abs(gap) < room, operator.ge: gap > -room, operator.gt: gap > 0}[relation]:
            return point
    return None
