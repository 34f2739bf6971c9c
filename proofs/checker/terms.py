"""Formulas that are written once, and give both the sympy expression to check and the text to show.

They print as they were written, without sympy's printers, so the text is the same under every version of sympy.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Literal, TypeAlias

import sympy

# sympy has no type annotations.
Expr: TypeAlias = Any
# "real" asks only that sympy's simplifications of a value could not have rested on a guess about a number in it.
Sign: TypeAlias = Literal["real", "zero", "nonzero", "positive", "nonnegative"]

_GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "varepsilon", "λ": "lambda", "μ": "mu"}
_GREEK |= {"θ": "theta", "κ": "kappa", "ξ": "xi", "π": "pi", "ρ": "rho", "φ": "varphi", "Φ": "Phi", "∞": "infty"}
_TO_TEX = str.maketrans({letter: f"\\{macro} " for letter, macro in _GREEK.items()} | {"*": "^\\ast "})
# GitHub escapes a bare < or > inside mathematics.
_RELATIONS = {"=": "=", "<": r"\lt", "≤": r"\le", ">": r"\gt", "≥": r"\ge"}
_SIGN_OF_GAP: dict[str, Sign] = {"=": "zero", "<": "positive", ">": "positive", "≤": "nonnegative", "≥": "nonnegative"}


class Binding(IntEnum):
    """How tightly a formula holds together. A looser one needs brackets inside a tighter one."""

    SUM = 0
    PREFIX = 1
    PRODUCT = 2
    POWER = 3
    ATOM = 4


@dataclass(frozen=True)
class Scope:
    """The values of the variables, and the signs that a formula needs in order to be defined."""

    values: Mapping[str, Expr]
    needs: list[tuple[Expr, Sign]] = field(default_factory=list)

    def need(self, value: Expr, sign: Sign) -> Expr:
        self.needs.append((value, sign))
        return value

    def undefined(self) -> Expr:
        """A value that is not known to exist. It leaves a need that nothing meets, even if it cancels later."""
        return self.need(sympy.nan, "zero")

    def need_whole(self, value: Expr) -> Expr:
        if not value.is_integer:
            self.undefined()
        return value

    def bound(self, values: Mapping[str, Expr]) -> Scope:
        return Scope({**self.values, **values}, self.needs)


@dataclass(frozen=True, eq=False)
class Definition:
    """A name, with the formula or the words that it stands for."""

    name: Term
    meaning: Term | str


@dataclass(frozen=True, eq=False)
class Term:
    """A real-valued formula. Comparing two gives a Claim."""

    value: Callable[[Scope], Expr]
    text: str
    tex: str
    binding: Binding = Binding.ATOM
    uses: tuple[Definition, ...] = ()
    # A negated product that can take another factor without brackets. After −Σ f, the factor would join f.
    is_negated_product: bool = False

    def real_value(self, scope: Scope) -> Expr:
        """The value, for an operation that sympy may simplify by the signs of the numbers in it."""
        return scope.need(self.value(scope), "real")

    def text_within(self, binding: Binding) -> str:
        return self.text if self.binding >= binding else f"({self.text})"

    def tex_within(self, binding: Binding) -> str:
        return self.tex if self.binding >= binding else bracketed(self.tex)

    def __add__(self, other: Operand) -> Term:
        return _joined(operator.add, self, " + ", " + ", term(other))

    def __radd__(self, other: int) -> Term:
        return term(other) + self

    def __sub__(self, other: Operand) -> Term:
        return _joined(operator.sub, self, " − ", " - ", term(other))

    def __rsub__(self, other: int) -> Term:
        return term(other) - self

    def __neg__(self) -> Term:
        text, tex = self.text_within(Binding.PREFIX), self.tex_within(Binding.PREFIX)
        is_closed = self.binding != Binding.PREFIX
        return Term(lambda scope: -self.value(scope), f"−{text}", f"-{tex}", Binding.SUM, self.uses, is_closed)

    def __mul__(self, other: Operand) -> Term:
        right = term(other)
        # A leading minus sign needs no brackets, and stays in front of the product.
        least = Binding.SUM if self.is_negated_product else Binding.PRODUCT
        right_text = f"({right.text})" if right.binding == Binding.PRODUCT else right.text_within(Binding.PREFIX)
        right_tex = right.tex_within(Binding.PREFIX)
        gap = r" \cdot " if right_tex[0].isdigit() or (self.tex[-1].isdigit() and right_tex[:5] == r"\frac") else r"\,"
        return Term(
            lambda scope: self.value(scope) * right.value(scope),
            f"{self.text_within(least)}·{right_text}",
            f"{self.tex_within(least)}{gap}{right_tex}",
            min(least, Binding.PREFIX if right.binding == Binding.PREFIX else Binding.PRODUCT),
            self.uses + right.uses,
            self.is_negated_product and right.binding != Binding.PREFIX,
        )

    def __rmul__(self, other: int) -> Term:
        return term(other) * self

    def __truediv__(self, other: Operand) -> Term:
        below = term(other)
        return Term(
            lambda scope: self.value(scope) / scope.need(below.value(scope), "nonzero"),
            f"{self.text_within(Binding.PRODUCT)}/{below.text_within(Binding.POWER)}",
            rf"\frac{{{self.tex}}}{{{below.tex}}}",
            Binding.PRODUCT,
            self.uses + below.uses,
        )

    def __rtruediv__(self, other: int) -> Term:
        return term(other) / self

    def __pow__(self, other: Operand) -> Term:
        power = term(other)

        def value(scope: Scope) -> Expr:
            base, exponent = self.real_value(scope), power.real_value(scope)
            is_count = exponent.is_integer and exponent.is_nonnegative
            return (base if is_count else scope.need(base, "positive")) ** exponent

        text = f"{self.text_within(Binding.ATOM)}^{power.text_within(Binding.ATOM)}"
        tex = f"{self.tex_within(Binding.ATOM)}^{grouped(power.tex)}"
        return Term(value, text, tex, Binding.POWER, self.uses + power.uses)

    def __eq__(self, other: Operand) -> Claim:  # type: ignore[override]
        return _related(self, "=", term(other))

    def __lt__(self, other: Operand) -> Claim:
        return _related(self, "<", term(other))

    def __le__(self, other: Operand) -> Claim:
        return _related(self, "≤", term(other))

    def __gt__(self, other: Operand) -> Claim:
        return _related(self, ">", term(other))

    def __ge__(self, other: Operand) -> Claim:
        return _related(self, "≥", term(other))


Operand: TypeAlias = Term | int


@dataclass(frozen=True, eq=False)
class Claim:
    """That larger − smaller has this sign."""

    larger: Term
    smaller: Term
    sign: Sign
    text: str
    tex: str

    @property
    def gap(self) -> Term:
        return self.larger - self.smaller

    def __bool__(self) -> bool:
        # Python would read a < b < c as just one of its halves.
        raise TypeError(f"only the checker can decide {self.text}")


def term(operand: Operand) -> Term:
    if isinstance(operand, Term):
        return operand
    if not isinstance(operand, int):
        raise TypeError(f"{operand!r} is not exact: write it with number()")
    return number(str(operand)) if operand >= 0 else -number(str(-operand))


def number(digits: str) -> Term:
    """An exact decimal, such as "0.05" or "8.8e-5"."""
    if digits.startswith("-"):
        return -number(digits[1:])
    if "/" in digits:
        above, below = digits.split("/")
        return number(above) / number(below)
    exact = sympy.Rational(digits)
    mantissa, _, exponent = digits.partition("e")
    if exponent:
        return Term(lambda _: exact, digits, rf"{mantissa} \cdot 10^{{{exponent}}}", Binding.PRODUCT)
    return Term(lambda _: exact, digits, digits)


def variable(name: str) -> Term:
    return Term(lambda scope: scope.values[name], name, to_tex(name))


def variables(names: str) -> list[Term]:
    return [variable(name) for name in names.split()]


def name_of(x: Term) -> str:
    """The name of a variable. Any other formula is refused, since giving its name a value would not change it."""
    probe = sympy.Dummy(real=True)
    with suppress(KeyError):
        if x.value(Scope({x.text: probe})) == probe:
            return x.text
    raise ValueError(f"{x.text} is not a variable")


def to_tex(name: str) -> str:
    return rf"\mathrm{{{name}}}" if len(name) > 1 and name.isalpha() else name.translate(_TO_TEX)


def bracketed(tex: str) -> str:
    is_tall = any(macro in tex for macro in (r"\frac", r"\sum", r"\int", r"\binom"))
    return rf"\left({tex}\right)" if is_tall else f"({tex})"


def grouped(tex: str) -> str:
    return tex if len(tex) == 1 else f"{{{tex}}}"


def _joined(join: Callable[[Expr, Expr], Expr], left: Term, text: str, tex: str, right: Term) -> Term:
    return Term(
        lambda scope: join(left.value(scope), right.value(scope)),
        left.text + text + right.text_within(Binding.PREFIX),
        left.tex + tex + right.tex_within(Binding.PREFIX),
        Binding.SUM,
        left.uses + right.uses,
    )


def _related(left: Term, relation: str, right: Term) -> Claim:
    larger, smaller = (right, left) if relation in "<≤" else (left, right)
    text, tex = f"{left.text} {relation} {right.text}", f"{left.tex} {_RELATIONS[relation]} {right.tex}"
    return Claim(larger, smaller, _SIGN_OF_GAP[relation], text, tex)
