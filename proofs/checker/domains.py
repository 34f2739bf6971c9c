"""The values that a claim is about. One object gives both the assumption that is shown and the one that is used."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import sympy

from proofs.checker.algebra import is_defined
from proofs.checker.terms import Expr, Operand, Scope, Term, name_of, term

Ends = Literal["()", "(]", "[)", "[]"]


@dataclass(frozen=True, eq=False)
class Range:
    """The values of one variable. Its ends may depend on the variables before it."""

    x: Term
    low: Term | None
    high: Term | None
    ends: Ends = "()"
    is_whole: bool = False

    def __post_init__(self) -> None:
        name = name_of(self.x)
        if self.ends not in get_args(Ends):
            raise ValueError(f"the ends of {name} must be one of {', '.join(get_args(Ends))}")
        if self.low is None and (self.high is not None or self.is_whole):
            raise ValueError(f"{name} needs a lower end")
        if self.is_whole and self.ends != ("[)" if self.high is None else "[]"):
            raise ValueError(f"{name} is whole, so its ends must be included")

    @property
    def is_finite(self) -> bool:
        return self.is_whole and self.high is not None

    @property
    def text(self) -> str:
        if self.low is None:
            return f"real {self.x.text}"
        if self.high is None:
            name = f"whole {self.x.text}" if self.is_whole else self.x.text
            relation = "≥" if self.ends[0] == "[" else ">"
            return f"{name} {relation} {self.low.text}"
        if self.is_whole:
            return f"{self.x.text} = {self.low.text}, …, {self.high.text}"
        first, second = ("≤" if end in "[]" else "<" for end in self.ends)
        return f"{self.low.text} {first} {self.x.text} {second} {self.high.text}"

    def cover(self, scope: Scope) -> list[Expr]:
        """Expressions that between them take every value of the range, as a new symbol takes all of its own."""
        if self.low is None:
            return [sympy.Symbol(self.x.text, real=True)]
        if self.is_whole:
            first, last = self.whole_ends(scope)
            if last is None:
                return [first + sympy.Symbol(self.x.text, integer=True, nonnegative=True)]
            if not (first.is_Integer and last.is_Integer):
                raise ValueError(f"{self.x.text} must run between two definite rational numbers")
            # An empty range leaves no case in which its ends would be checked.
            if first > last and not is_defined(scope):
                raise ValueError(f"the ends of {self.x.text} may be undefined")
            return [sympy.Integer(i) for i in range(first, last + 1)]
        low, t = self.low.value(scope), sympy.Symbol(self.x.text, positive=True)
        included = [low] if self.ends[0] == "[" else []
        if self.high is None:
            return [low + t, *included]
        high = self.high.value(scope)
        scope.need(high - low, "positive")
        if self.ends[1] == "]":
            included.append(high)
        return [(low * t + high) / (1 + t), *included]

    def whole_ends(self, scope: Scope) -> tuple[Expr, Expr | None]:
        """The first and last members of a whole range. An end must be a rational number, or be known to be whole."""

        def rounded(end: Term, inward: Expr) -> Expr:
            value = end.value(scope)
            return inward(value) if value.is_Rational else scope.need_whole(value)

        assert self.low is not None
        return rounded(self.low, sympy.ceiling), None if self.high is None else rounded(self.high, sympy.floor)


def real(x: Term) -> Range:
    return Range(x, None, None)


def above(x: Term, low: Operand) -> Range:
    return Range(x, term(low), None)


def at_least(x: Term, low: Operand) -> Range:
    return Range(x, term(low), None, "[)")


def between(x: Term, low: Operand, high: Operand, ends: Ends = "()") -> Range:
    return Range(x, term(low), term(high), ends)


def whole(x: Term, low: Operand) -> Range:
    """Every whole number from `low` on."""
    return Range(x, term(low), None, "[)", is_whole=True)


def each(x: Term, low: Operand, high: Operand) -> Range:
    """The whole numbers from `low` to `high`, one by one. This makes a step finite."""
    return Range(x, term(low), term(high), "[]", is_whole=True)


def cases(given: Sequence[Range], scope: Scope | None = None) -> Iterator[Scope]:
    """Scopes that between them cover all of the values given."""
    scope = scope or Scope({})
    if not given:
        yield scope
        return
    if given[0].x.text in scope.values:
        raise ValueError(f"{given[0].x.text} is given twice")
    for value in given[0].cover(scope):
        yield from cases(given[1:], Scope({**scope.values, given[0].x.text: value}, list(scope.needs)))


def described(given: Sequence[Range]) -> str:
    return "; ".join(values.text for values in given)
