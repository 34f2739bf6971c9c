"""Arithmetic on recipes. The functions fold rationals exactly; the classes enclose what is left."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce

from gmpy2 import is_square, isqrt

from exactbound.errors import Undecided
from exactbound.numerics import elementary, logarithms, mpfr
from exactbound.numerics.domains import as_probability, is_inside_unit, is_positive, require_inside_unit, sign_of
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import ONE, ZERO, Rational, rational
from exactbound.numerics.real import INFINITY, MINUS_INFINITY, Complement, Infinite, Probability, Real, require_finite
from exactbound.numerics.span import OutsideDomain, Span
from exactbound.numerics.sums import SHORT_BITS, full_sums, partial_sums

_GUARD = 4
_MINUS_ONE = rational(-1)


def total(terms: Iterable[Real], fold: Callable[[list[Rational]], list[Rational]] = partial_sums) -> Real:
    """The sum. Its rational terms are folded as far as linear time allows, unless `fold` is `full_sums`."""
    rationals: list[Rational] = []
    others: list[Real] = []
    infinities: set[Real] = set()
    for term in terms:
        if isinstance(term, Rational):
            rationals.append(term)
        elif isinstance(term, Infinite):
            infinities.add(term)
        else:
            others.append(term)
    if len(infinities) > 1:
        raise OutsideDomain("opposite infinities have no sum")
    if infinities:
        return infinities.pop()
    others += fold(rationals)
    if len(others) > 1:
        return Sum(tuple(others))
    return others[0] if others else ZERO


def add(a: Real, b: Real) -> Real:
    return total((a, b))


def negate(x: Real) -> Real:
    return multiply(_MINUS_ONE, x)


def subtract(a: Real, b: Real) -> Real:
    return ZERO if a == b and not isinstance(a, Infinite) else add(a, negate(b))


def multiply(a: Real, b: Real) -> Real:
    if isinstance(b, Rational):
        a, b = b, a
    if isinstance(a, Infinite) or isinstance(b, Infinite):
        return Infinite(sign_of(a) * sign_of(b))
    if not isinstance(a, Rational):
        return Product(a, b)
    if isinstance(b, Rational):
        return a * b
    if isinstance(b, Multiple):
        a, b = a * b.weight, b.inner
    if a == ZERO:
        return ZERO
    return b if a == ONE else Multiple(a, b)


def divide(a: Real, b: Real) -> Real:
    """The quotient, for finite b ≠ 0."""
    if isinstance(b, Rational):
        return multiply(ONE / b, a)
    reciprocal = Reciprocal(b)
    return ONE if a == b else multiply(a, reciprocal)


def log(x: Real) -> Real:
    """ln x, for x ≥ 0."""
    if isinstance(x, Exp | Exponential):
        return x.exponent
    if isinstance(x, Both):
        return add(log(x.first), log(x.second))
    if x == INFINITY:
        return x
    if sign_of(x) == 0:
        return MINUS_INFINITY
    return ZERO if x == ONE else Log(x)


def exp(x: Real) -> Real:
    if isinstance(x, Log):
        return x.inner
    if isinstance(x, Infinite):
        return x if x.sign > 0 else ZERO
    # An exponent of unknown sign is no obstacle: it only keeps the result from being known as a probability.
    with suppress(Undecided):
        sign = sign_of(x)
        if sign <= 0:
            return Exp(x) if sign else ONE
    return Exponential(x)


def sqrt(x: Real) -> Real:
    """√x, for finite x ≥ 0."""
    if isinstance(x, Rational) and x.twos % 2 == 0 == x.fives % 2 and all(map(is_square, (x.numerator, x.denominator))):
        return Rational(int(isqrt(x.numerator)), int(isqrt(x.denominator)), x.twos // 2, x.fives // 2)
    return Sqrt(x)


def both(a: Real, b: Real) -> Real:
    """The product. If the factors are probabilities, its complement stays accurate."""
    if isinstance(a, Rational) and isinstance(b, Rational):
        return a * b
    if ONE not in (a, b) and is_inside_unit(a) and is_inside_unit(b):
        return Both(a, b)
    return multiply(a, b)


def probability_product(*factors: Real) -> Real:
    """The product of probabilities, taken from the left, with an accurate complement."""
    return reduce(both, factors) if factors else ONE


def smaller(a: Real, b: Real) -> Real:
    """The lesser of two probabilities. It needn't know which."""
    a, b = as_probability(a), as_probability(b)
    if ZERO in (a, b):
        return ZERO
    if b in (a, ONE):
        return a
    return b if a == ONE else Smaller(a, b)


def clipped(x: Real) -> Real:
    """x cut to [0, 1]."""
    if compare(x, ONE) >= 0:
        return ONE
    return ZERO if sign_of(x) <= 0 else x


class Linear(Real):
    """A recipe that settles ties by collecting like terms."""

    def settle(self, other: Real) -> int | None:
        like_terms: dict[Real, list[Rational]] = defaultdict(list)
        terms = (*linear_terms(ONE, self), *linear_terms(_MINUS_ONE, other))
        # Large weights go first, so that they cancel before a minute one makes their sum too long.
        for weight, atom in sorted(terms, key=lambda term: -term[0].enclose(8).magnitude):
            like_terms[atom].append(weight)
        weights: dict[Real, Rational] = {}
        for atom, parts in like_terms.items():
            collected = full_sums(parts)
            if len(collected) > 1:
                return None
            weights[atom] = collected[0] if collected else ZERO
        logs = {x: x.inner for x in weights if isinstance(x, Log) and isinstance(x.inner, Rational)}
        cancelled = logs if logarithms.cancel([(weights[x], inner) for x, inner in logs.items()]) else {}
        constant = weights.pop(ONE, ZERO)
        left = [(w, atom) for atom, w in weights.items() if w != ZERO and atom not in cancelled]
        if not left:
            return constant.sign
        if len(left) > 1:
            return None
        weight, atom = left[0]
        if isinstance(atom, Log):
            return None if (sign := atom.against(-constant / weight)) is None else weight.sign * sign
        return weight.sign * compare(atom, -constant / weight)


def linear_terms(weight: Rational, x: Real) -> Iterator[tuple[Rational, Real]]:
    """weight·x as a sum of rational multiples of atoms, with the atom ONE for its constant."""
    if isinstance(x, Rational):
        yield weight * x, ONE
    elif isinstance(x, Sum):
        for term in x.terms:
            yield from linear_terms(weight, term)
    elif isinstance(x, Multiple):
        yield from linear_terms(weight * x.weight, x.inner)
    elif isinstance(x, Complement):
        yield weight, ONE
        yield from linear_terms(-weight, x.inner)
    else:
        yield weight, x


def _collected(factors: Iterable[tuple[Real, int]]) -> Real:
    """A product of powers ±1, with like factors cancelled and the rest in one order, so that a·b equals b·a in form."""
    weight, pending = ONE, list(factors)
    powers: dict[Real, int] = defaultdict(int)
    while pending:
        x, power = pending.pop()
        if isinstance(x, Rational):
            weight *= x**power
        elif isinstance(x, Multiple):
            pending += [(x.weight, power), (x.inner, power)]
        elif isinstance(x, Product):
            pending += [(x.first, power), (x.second, power)]
        elif isinstance(x, Reciprocal):
            pending.append((x.inner, -power))
        elif isinstance(x, Sqrt) and powers[x] == power:
            powers[x] = 0
            pending.append((x.inner, power))
        else:
            powers[x] += power
    left = [x if powers[x] > 0 else Reciprocal(x) for x in sorted(powers, key=hash) for _ in range(abs(powers[x]))]
    return multiply(weight, reduce(Product, left)) if left else weight


def _sign_of_product(a: Real, b: Real) -> int | None:
    first = a.known_sign
    second = first if b is a else b.known_sign
    return None if first is None or second is None else first * second


@dataclass(frozen=True)
class Sum(Linear):
    terms: tuple[Real, ...]

    def __post_init__(self) -> None:
        if not self.terms:
            raise OutsideDomain("a Sum needs a term")
        require_finite(*self.terms)

    @property
    def known_sign(self) -> int | None:
        signs = {term.known_sign for term in self.terms}
        return signs.pop() if len(signs) == 1 else None

    def enclose(self, bits: int) -> Span:
        bits += _GUARD + len(self.terms).bit_length()
        return sum((term.enclose(bits) for term in self.terms[1:]), self.terms[0].enclose(bits))

    def complement(self) -> Real:
        return total((ONE, *map(negate, self.terms)))

    def expanded(self) -> Real:
        return total((term.expanded() for term in self.terms), full_sums)


@dataclass(frozen=True)
class Multiple(Linear):
    weight: Rational
    inner: Real

    def __post_init__(self) -> None:
        require_finite(self.inner)

    @property
    def known_sign(self) -> int | None:
        return _sign_of_product(self.weight, self.inner)

    def enclose(self, bits: int) -> Span:
        return self.weight.enclose(bits + _GUARD) * self.inner.enclose(bits + _GUARD)

    def expanded(self) -> Real:
        return multiply(self.weight, self.inner.expanded())

    def settle(self, other: Real) -> int | None:
        if self.weight.core_bits > SHORT_BITS and isinstance(self.inner, Sum):
            # A long weight is divided out, since copying it into each term of a long sum would be quadratic.
            sign = self.inner.settle(divide(other, self.weight))
            return None if sign is None else self.weight.sign * sign
        return super().settle(other)


@dataclass(frozen=True)
class Log(Linear):
    inner: Real

    def __post_init__(self) -> None:
        if not is_positive(self.inner):
            raise OutsideDomain("a logarithm needs a number above 0")

    @property
    def known_sign(self) -> int | None:
        if self.inner.inside_unit:
            return -1
        return 1 if self.inner.above_one else None

    def enclose(self, bits: int) -> Span:
        value, rest = self.inner.split(bits + _GUARD)
        return elementary.log_probability(value, rest)

    def expanded(self) -> Real:
        return log(self.inner.expanded())

    def settle(self, other: Real) -> int | None:
        return compare(self.inner, other.inner) if isinstance(other, Log) else super().settle(other)

    def against(self, number: Rational) -> int | None:
        """The sign of self − number, in the two cases that refinement may never reach."""
        if number == ZERO:
            return compare(self.inner, ONE)
        # ln x < x − 1 for x ≠ 1.
        return -1 if self.inner.complement() == -number else None


@dataclass(frozen=True)
class Product(Real):
    first: Real
    second: Real

    def __post_init__(self) -> None:
        require_finite(self.first, self.second)

    @property
    def known_sign(self) -> int | None:
        return _sign_of_product(self.first, self.second)

    def enclose(self, bits: int) -> Span:
        first = self.first.enclose(bits + _GUARD)
        return first * (first if self.second is self.first else self.second.enclose(bits + _GUARD))

    def expanded(self) -> Real:
        return _collected(((self.first.expanded(), 1), (self.second.expanded(), 1)))


@dataclass(frozen=True)
class Reciprocal(Real):
    inner: Real

    def __post_init__(self) -> None:
        require_finite(self.inner)
        if sign_of(self.inner) == 0:
            raise OutsideDomain("0 has no reciprocal")

    @property
    def known_sign(self) -> int | None:
        return self.inner.known_sign

    def enclose(self, bits: int) -> Span:
        return 1 / self.inner.enclose(bits + _GUARD)

    def expanded(self) -> Real:
        return _collected(((self.inner.expanded(), -1),))

    def settle(self, other: Real) -> int | None:
        if not isinstance(other, Rational):
            return None
        sign = sign_of(self.inner)
        return compare(ONE / other, self.inner) if other.sign == sign else sign


@dataclass(frozen=True)
class Sqrt(Real):
    inner: Real

    def __post_init__(self) -> None:
        require_finite(self.inner)
        if sign_of(self.inner) < 0:
            raise OutsideDomain("a negative number has no square root")

    @property
    def above_one(self) -> bool:
        return self.inner.above_one

    @property
    def known_sign(self) -> int | None:
        return self.inner.known_sign

    def enclose(self, bits: int) -> Span:
        return self.inner.enclose(bits + _GUARD).sqrt()

    def expanded(self) -> Real:
        return sqrt(self.inner.expanded())

    def settle(self, other: Real) -> int | None:
        if not isinstance(other, Rational):
            return None
        return 1 if other.sign < 0 else compare(self.inner, other * other)


@dataclass(frozen=True)
class Pi(Real):
    @property
    def known_sign(self) -> int:
        return 1

    def enclose(self, bits: int) -> Span:
        return mpfr.pi(bits)


def _enclose_exponent(exponent: Real, bits: int) -> Span:
    # The exponent's absolute error becomes the result's relative error.
    span = exponent.enclose(bits + 32)
    if 28 < span.magnitude <= elementary.UNDERFLOW:
        return exponent.enclose(bits + span.magnitude + _GUARD)
    return span


@dataclass(frozen=True)
class Exponential(Real):
    """e^exponent, for any finite exponent."""

    exponent: Real

    def __post_init__(self) -> None:
        require_finite(self.exponent)

    @property
    def known_sign(self) -> int:
        return 1

    def enclose(self, bits: int) -> Span:
        return elementary.exp(_enclose_exponent(self.exponent, bits))

    def expanded(self) -> Real:
        return exp(self.exponent.expanded())


@dataclass(frozen=True)
class Exp(Probability):
    """e^exponent, for a negative exponent."""

    exponent: Real

    def __post_init__(self) -> None:
        require_finite(self.exponent)
        if sign_of(self.exponent) >= 0:
            raise OutsideDomain("e^x is a probability only for x < 0")

    def split(self, bits: int) -> tuple[Span, Span]:
        exponent = _enclose_exponent(self.exponent, bits)
        return elementary.exp(exponent), -elementary.expm1(exponent)

    def expanded(self) -> Real:
        return exp(self.exponent.expanded())

    def settle(self, other: Real) -> int | None:
        if not isinstance(other, Rational | Complement | Exp):
            return None
        return 1 if compare(other, ZERO) <= 0 else compare(self.exponent, log(other))


@dataclass(frozen=True)
class Both(Probability):
    first: Real
    second: Real

    def __post_init__(self) -> None:
        require_inside_unit(self.first, self.second)

    def split(self, bits: int) -> tuple[Span, Span]:
        (a, a_rest), (b, b_rest) = self.first.split(bits + _GUARD), self.second.split(bits + _GUARD)
        return a * b, a_rest + a * b_rest

    def expanded(self) -> Real:
        return both(self.first.expanded(), self.second.expanded())


@dataclass(frozen=True)
class Smaller(Probability):
    first: Real
    second: Real

    def __post_init__(self) -> None:
        require_inside_unit(self.first, self.second)

    def split(self, bits: int) -> tuple[Span, Span]:
        (a, a_rest), (b, b_rest) = self.first.split(bits), self.second.split(bits)
        return a.minimum(b), -(-a_rest).minimum(-b_rest)

    def settle(self, other: Real) -> int | None:
        sign = compare(self.first, other)
        return sign if sign < 0 else min(sign, compare(self.second, other))
