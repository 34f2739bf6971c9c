"""Enclosure, Bound and Interval."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, Self, cast

from gmpy2 import mpz

from exactbound.errors import InvalidInput, LimitExceeded
from exactbound.inputs import MAX_EXPONENT, Count, Number, read_choice, read_count, read_digits, read_real, refusal
from exactbound.numerics.precision import compare, first_precision, narrow, separated
from exactbound.numerics.real import Infinite, Real
from exactbound.numerics.span import Span
from exactbound.results.floats import rounded_float
from exactbound.results.printing import formatted
from exactbound.results.provenance import PROBABILITIES, UNKNOWN_RISK, Reach, Risk
from exactbound.results.rounding import ROUNDINGS, Rounder, Rounding

if TYPE_CHECKING:
    from exactbound.results.endpoint import Mpf

Side = Literal["lower", "upper"]
SAFE_ROUNDING: dict[Side | None, Rounding] = {"upper": "up", "lower": "down", None: "nearest"}
OPPOSITE: dict[Side, Side] = {"lower": "upper", "upper": "lower"}


@dataclass(frozen=True, eq=False, repr=False)
class Enclosure:
    """An interval [lo, hi] that provably holds a real number, and the recipe to narrow it further.

    Comparisons and roundings are about that true number. Only the library makes enclosures, and its
    functions take one as an argument in place of its true value.

    Attributes
    ----------
    lo, hi : mpmath.mpf
        The exact ends, with hi − lo ≤ 10^−digits·|value|.

    Notes
    -----
    `<`, `<=`, `>`, `>=` and `==` refine until they are decided, or raise `Undecided`. `float()`, `str()` and
    `format()` round correctly, and take a neighbour at a tie that cannot be settled. So does `round()`, which gives a
    Decimal. The formats are those of floats: `e`, `f`, `g` and `%`. For a `Bound`, all four round to its safe side.

    `+`, `-`, `*` and `/` take any number and give a result with all its digits. It is a `Bound` if the formula is
    monotone in every bound in it, and they all push the same way.

    Results are immutable, can be pickled and have no hash. mpmath does not convert them implicitly: use `to_mpf`.

    Examples
    --------
    >>> from exactbound import binomial_cdf
    >>> tail = binomial_cdf(1, 3, "0.1")
    >>> tail == "0.972", tail.lo < tail.hi
    (True, True)
    >>> tail.to_decimal(2, "up"), f"{tail.complement():.1%}"
    (Decimal('0.98'), '2.8%')
    """

    _recipe: Real
    _span: Span
    _digits: int
    # Whether no bound went into it, so that a formula may take it as a constant.
    _is_fixed: bool = field(default=True, kw_only=True)

    @property
    def lo(self) -> Mpf:
        """The lower end, as an exact `mpmath.mpf`."""
        return self._as_mpf(self._span.lo, self._span.exp)

    @property
    def hi(self) -> Mpf:
        """The upper end, as an exact `mpmath.mpf`."""
        return self._as_mpf(self._span.hi, self._span.exp)

    def refine(self, digits: Count) -> Self:
        """The same number, enclosed to `digits` significant digits or better.

        Parameters
        ----------
        digits : int
            From 1 to 2,000.

        Returns
        -------
        Enclosure
            Of the same kind: a bound stays a bound.
        """
        wanted = read_digits(digits)
        if wanted <= self._digits:
            return self
        return replace(self, _span=_span_of(self._recipe, wanted), _digits=wanted)

    def complement(self) -> Self:
        """1 − value, which turns an error rate into an accuracy. It has its own full number of digits."""
        recipe = self._recipe.complement()
        return replace(self, _recipe=recipe, _span=_span_of(recipe, self._digits))

    def to_float(self, rounding: Rounding | None = None) -> float:
        """The true value, correctly rounded to a float.

        Parameters
        ----------
        rounding : {"down", "up", "nearest"}, optional
            Toward −∞, toward +∞, or to nearest with ties to even. By default a bound's safe side, or else nearest.

        Returns
        -------
        float

        Raises
        ------
        Undecided
            If the value ties with a point where the rounding changes, and no exact argument settles it.
        """
        return rounded_float(self._recipe, self._read_rounding(rounding), span=self._span)

    def to_decimal(self, places: Count, rounding: Rounding | None = None) -> Decimal:
        """The true value, correctly rounded to `places` decimal places.

        Parameters
        ----------
        places : int
            How many digits follow the point, at least 0.
        rounding : {"down", "up", "nearest"}, optional
            Toward −∞, toward +∞, or to nearest with ties to even. By default a bound's safe side, or else nearest.

        Returns
        -------
        Decimal
            With its trailing zeros kept.

        Raises
        ------
        Undecided
            If the value ties with a point where the rounding changes, and no exact argument settles it.
        """
        wanted = read_count("places", places, 0, MAX_EXPONENT)
        return _decimal(self._rounder(rounding), wanted)

    def to_mpf(self, dps: Count | None = None, rounding: Rounding | None = None) -> Mpf:
        """The true value, correctly rounded to the bits that mpmath uses for `dps` digits.

        Parameters
        ----------
        dps : int, optional
            From 1 to 2,000. By default this result's digits. mpmath's own setting plays no part.
        rounding : {"down", "up", "nearest"}, optional
            Toward −∞, toward +∞, or to nearest with ties to even. By default a bound's safe side, or else nearest.

        Returns
        -------
        mpmath.mpf
            What mpmath then computes with it is not proved.

        Raises
        ------
        Undecided
            If the value ties with a point where the rounding changes, and no exact argument settles it.
        """
        from mpmath.libmp import dps_to_prec

        from exactbound.results.binary import rounded_binary

        bits = dps_to_prec(self._digits if dps is None else read_digits(dps, "dps"))
        chosen = self._read_rounding(rounding)
        if isinstance(self._recipe, Infinite):
            return self.lo
        return self._as_mpf(*rounded_binary(self._recipe, self._span, bits, chosen))

    def log(self) -> Enclosure:
        """The natural logarithm, which is −∞ at 0. A bound keeps its side."""
        return _applied("log", self)

    def exp(self) -> Enclosure:
        """The exponential. A bound keeps its side."""
        return _applied("exp", self)

    def sqrt(self) -> Enclosure:
        """The square root. A bound keeps its side."""
        return _applied("sqrt", self)

    def __add__(self, other: Number) -> Enclosure:
        return _combined(self, "+", other)

    def __radd__(self, other: Number) -> Enclosure:
        return _combined(other, "+", self)

    def __sub__(self, other: Number) -> Enclosure:
        return _combined(self, "-", other)

    def __rsub__(self, other: Number) -> Enclosure:
        return _combined(other, "-", self)

    def __mul__(self, other: Number) -> Enclosure:
        return _combined(self, "*", other)

    def __rmul__(self, other: Number) -> Enclosure:
        return _combined(other, "*", self)

    def __truediv__(self, other: Number) -> Enclosure:
        return _combined(self, "/", other)

    def __rtruediv__(self, other: Number) -> Enclosure:
        return _combined(other, "/", self)

    def __neg__(self) -> Enclosure:
        return _combined(-1, "*", self)

    def __pos__(self) -> Self:
        return self

    def __round__(self, places: int | None = None) -> Decimal:
        wanted = 0 if places is None else operator.index(places)
        if abs(wanted) > MAX_EXPONENT:
            raise refusal("places", places, "at most 10^15 in size", LimitExceeded)
        return _decimal(self._rounder(None, lenient=True), wanted)

    def __float__(self) -> float:
        return rounded_float(self._recipe, self._default_rounding, lenient=True, span=self._span)

    def __format__(self, specification: str) -> str:
        return formatted(self._rounder(None, lenient=True), specification, self._digits)

    def __str__(self) -> str:
        return format(self)

    def __repr__(self) -> str:
        return f"<Enclosure {self}>"

    def _repr_html_(self) -> str:
        return _html(str(self), "rounded to nearest")

    def __bool__(self) -> bool:
        return not self._span.is_zero

    def __eq__(self, other: object) -> bool:
        try:
            return self._holds(operator.eq, other)
        except LimitExceeded:
            raise
        except InvalidInput:
            return NotImplemented

    def __lt__(self, other: Number) -> bool:
        return self._holds(operator.lt, other)

    def __le__(self, other: Number) -> bool:
        return self._holds(operator.le, other)

    def __gt__(self, other: Number) -> bool:
        return self._holds(operator.gt, other)

    def __ge__(self, other: Number) -> bool:
        return self._holds(operator.ge, other)

    @property
    def _default_rounding(self) -> Rounding:
        return "nearest"

    def _read_rounding(self, rounding: Rounding | None) -> Rounding:
        return self._default_rounding if rounding is None else read_choice("rounding", rounding, ROUNDINGS)

    def _rounder(self, rounding: Rounding | None, *, lenient: bool = False) -> Rounder | float:
        """What rounds this number in decimal; or the number itself, if it is infinite."""
        chosen = self._read_rounding(rounding)
        if isinstance(self._recipe, Infinite):
            return math.inf * self._recipe.sign
        return Rounder(self._recipe, self._span, chosen, lenient)

    @cached_property
    def _operand(self) -> Real:
        """The recipe as arithmetic takes it. It is kept, so that many uses of one result share their work."""
        from exactbound.numerics.steps import first_step

        return first_step(self._recipe, self._span, first_precision(self._digits))

    def _as_mpf(self, mantissa: int, exp: int) -> Mpf:
        # mpmath takes longer to import than the rest of the library, and most uses never need it.
        import mpmath

        if isinstance(self._recipe, Infinite):
            return cast("Mpf", mpmath.inf if self._recipe.sign > 0 else mpmath.ninf)
        return cast("Mpf", mpmath.mp.make_mpf(mpmath.libmp.from_man_exp(mantissa, exp)))

    def _holds(self, relation: Callable[[int, int], bool], other: object) -> bool:
        recipe = read_real("the value compared with a result", other, infinite=True)
        sign = None
        if not (isinstance(recipe, Infinite) or isinstance(self._recipe, Infinite)):
            sign = separated(self._span, other._span if isinstance(other, Enclosure) else _span_of(recipe, 30))
        return relation(compare(self._recipe, recipe) if sign is None else sign, 0)


@dataclass(frozen=True, eq=False, repr=False)
class Bound(Enclosure):
    """An enclosure of an upper or lower bound, which rounds and prints on its safe side.

    Attributes
    ----------
    side : {"lower", "upper"}
        An upper bound rounds up by default, and a lower bound down. `complement()` swaps the side.
    theorem : str or None
        The theorem that it comes from. None for a bare inverse, such as `kl_upper`, and after arithmetic.
    failure_probability : Enclosure or None
        The most that its chance of failing can be: all of its deltas together, or those of the distinct bounds in
        its formula. None for a bare inverse, and for a formula with one.
    lo, hi : mpmath.mpf
        The ends of the enclosure of the bound itself, not an interval for the bounded quantity.

    Notes
    -----
    Write `f"{bound:.2f}"`, never `"%.2f" % bound`, which rounds a float to nearest.

    Examples
    --------
    >>> from exactbound import binomial_upper
    >>> error = binomial_upper(38, 100, "0.05")
    >>> error.side, f"{error:.4f}", error.failure_probability == "0.05"
    ('upper', '0.4668', True)
    >>> accuracy = error.complement()
    >>> accuracy.side, f"{accuracy:.4f}"
    ('lower', '0.5332')
    """

    side: Side
    theorem: str | None
    _risk: Risk
    _reach: Reach = field(default=PROBABILITIES, kw_only=True)
    _is_fixed: bool = field(default=False, kw_only=True)

    @property
    def failure_probability(self) -> Enclosure | None:
        """The chance that the bound fails: all of its deltas together."""
        chance = self._risk.total()
        return None if chance is None else enclosure(chance, self._digits)

    def complement(self) -> Self:
        """1 − value: an upper bound on the error rate becomes a lower bound on the accuracy."""
        return replace(super().complement(), side=OPPOSITE[self.side], _reach=self._reach.complement())

    def __repr__(self) -> str:
        return f"<Bound {self.side} {self}>"

    def _repr_html_(self) -> str:
        return _html(str(self), f"{self.side} bound, rounded {self._default_rounding}")

    @property
    def _default_rounding(self) -> Rounding:
        return SAFE_ROUNDING[self.side]


class Interval(NamedTuple):
    """A lower and an upper bound that hold together: a confidence interval, as a named tuple.

    Attributes
    ----------
    lower, upper : Bound
        The ends, which round outward. `x in interval` asks whether lower ≤ x ≤ upper.

    Notes
    -----
    It formats as `[lower, upper]`, with the format applied to each end.

    Examples
    --------
    >>> from exactbound import binomial_interval
    >>> interval = binomial_interval(38, 100, "0.1")
    >>> f"{interval:.2f}", "0.38" in interval
    ('[0.29, 0.47]', True)
    """

    lower: Bound
    upper: Bound

    def complement(self) -> Interval:
        """1 − each end, which turns an interval for the error rate into one for the accuracy."""
        return Interval(self.upper.complement(), self.lower.complement())

    def __contains__(self, value: object) -> bool:
        """Whether the value lies between the ends. A plain tuple would ask only whether it is one of them."""
        try:
            return self.lower._holds(operator.le, value) and self.upper._holds(operator.ge, value)
        except LimitExceeded:
            raise
        except InvalidInput:
            return False

    def __format__(self, specification: str) -> str:
        return f"[{self.lower:{specification}}, {self.upper:{specification}}]"

    def __str__(self) -> str:
        return format(self)

    def _repr_html_(self) -> str:
        return _html(str(self), "interval, rounded outward")


def enclosure(recipe: Real, digits: Count, *, is_fixed: bool = True) -> Enclosure:
    wanted = read_digits(digits)
    return Enclosure(recipe, _span_of(recipe, wanted), wanted, _is_fixed=is_fixed)


def bound(
    recipe: Real,
    side: Side,
    digits: Count,
    theorem: str | None = None,
    risk: Risk = UNKNOWN_RISK,
    reach: Reach = PROBABILITIES,
) -> Bound:
    wanted = read_digits(digits)
    return Bound(recipe, _span_of(recipe, wanted), wanted, side, theorem, risk, _reach=reach)


def _combined(left: object, symbol: str, right: object) -> Enclosure:
    # That module makes results, so it cannot be imported before they are defined.
    from exactbound.results.arithmetic import combined

    return combined(left, symbol, right)


def _applied(name: str, argument: Enclosure) -> Enclosure:
    from exactbound.results.arithmetic import FUNCTIONS, applied

    return applied(FUNCTIONS[name], argument, argument._digits)


def _html(digits: str, meaning: str) -> str:
    # Only a notebook needs it, and its table of entities is slow to import.
    from html import escape

    return f"<code>{escape(digits)}</code> <small>({escape(meaning)})</small>"


def _decimal(rounder: Rounder | float, places: int) -> Decimal:
    if isinstance(rounder, float):
        return Decimal("Infinity" if rounder > 0 else "-Infinity")
    return Decimal(f"{mpz(rounder.to_places(places))}E{-places}")


def _span_of(recipe: Real, digits: int) -> Span:
    # An infinity has no span, so its sign stands in for one.
    return Span.of(recipe.sign, 1) if isinstance(recipe, Infinite) else narrow(recipe, digits)
