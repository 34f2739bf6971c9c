"""Elementary functions, and ways to give a formula a name."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cache

import sympy

from proofs.checker.balls import Number, as_expression, as_fraction
from proofs.checker.opaque import Least
from proofs.checker.terms import (
    Binding,
    Claim,
    Definition,
    Expr,
    Operand,
    Scope,
    Term,
    bracketed,
    grouped,
    name_of,
    number,
    term,
    to_tex,
    variable,
)

pi = Term(lambda _: sympy.pi, "π", to_tex("π"))
# No claim can meet this need, so ∞ serves only as an end of an integral, which drops it.
infinity = Term(lambda scope: scope.need(sympy.oo, "positive"), "∞", to_tex("∞"))


def ln(operand: Operand) -> Term:
    x = term(operand)
    return _call("ln", [x], lambda scope: sympy.log(scope.need(x.value(scope), "positive")), r"\ln")


def times_ln(weight: Term, x: Term) -> Term:
    """weight·ln(x), which is 0 where the weight is."""
    product = weight * ln(x)
    return replace(product, value=lambda scope: sympy.S.Zero if weight.value(scope) == 0 else product.value(scope))


def exp(x: Term) -> Term:
    return replace(variable("e") ** x, value=lambda scope: sympy.exp(x.real_value(scope)))


def erfc(x: Term) -> Term:
    return _call("erfc", [x], lambda scope: 1 - sympy.erf(x.real_value(scope)))


def sqrt(operand: Operand) -> Term:
    x = term(operand)
    return Term(
        lambda scope: sympy.sqrt(scope.need(x.value(scope), "nonnegative")),
        f"√{x.text_within(Binding.ATOM)}",
        rf"\sqrt{{{x.tex}}}",
        Binding.POWER,
        x.uses,
    )


def least(*operands: Operand) -> Term:
    return _extreme("min", 1, [term(operand) for operand in operands])


def greatest(*operands: Operand) -> Term:
    return _extreme("max", -1, [term(operand) for operand in operands])


def choose(whole: Term, part: Term) -> Term:
    def value(scope: Scope) -> Expr:
        n, k = scope.need_whole(whole.value(scope)), scope.need_whole(part.value(scope))
        rest = scope.need(n - scope.need(k, "nonnegative"), "nonnegative")
        if k.is_Integer and rest.is_Integer and k >= 0 and rest >= 0:
            return sympy.Integer(math.comb(n, k))
        return sympy.factorial(n) / (sympy.factorial(k) * sympy.factorial(rest))

    return replace(_call("C", [whole, part], value), tex=rf"\binom{{{whole.tex}}}{{{part.tex}}}")


def rounds_to(x: Term, figure: str) -> Claim:
    """That x is within half a unit in the last place of this decimal."""
    shown = number(figure)
    half_unit = sympy.Rational(10) ** Decimal(figure).as_tuple().exponent / 2
    room = Term(lambda _: half_unit**2, "", "")
    return Claim(room, (x - shown) ** 2, "nonnegative", f"{x.text} ≈ {figure}", rf"{x.tex} \approx {shown.tex}")


def let(name: str, body: Term) -> Term:
    """A name for a formula."""
    shown = variable(name)
    return replace(shown, value=body.value, uses=(*body.uses, Definition(shown, body)))


def define(name: str, parameters: Sequence[Term], body: Term, *, tex: str | None = None) -> Callable[..., Term]:
    """A function. Variables of the body that are not parameters keep their meaning from outside."""
    if len({name_of(x) for x in parameters}) < len(parameters):
        raise ValueError(f"{name} has two parameters of one name")
    definition = Definition(_call(name, parameters, body.value, tex), body)

    def call(*operands: Operand) -> Term:
        arguments = [term(operand) for operand in operands]
        pairs = list(zip(parameters, arguments, strict=True))
        applied = _call(name, arguments, lambda s: body.value(s.bound({x.text: a.value(s) for x, a in pairs})), tex)
        return replace(applied, uses=(*applied.uses, *body.uses, definition))

    return call


def computed(name: str, parameters: Sequence[Term], meaning: str, work: Callable[..., Number]) -> Callable[..., Term]:
    """A function of exact numbers that a program works out, exactly or as an enclosure."""

    @cache
    def result(*arguments: int | Fraction) -> Expr:
        return as_expression(work(*arguments))

    body = Term(lambda scope: result(*(as_fraction(x.value(scope)) for x in parameters)), "", "")
    function = define(name, parameters, body)
    definition = Definition(function(*parameters), meaning)

    def call(*operands: Operand) -> Term:
        applied = function(*operands)
        return replace(applied, uses=(*applied.uses[:-1], definition))

    return call


def indexed(name: str) -> Callable[..., Term]:
    """A family of arbitrary real numbers, such as the coordinates of a vector."""

    def member(*indices: Term) -> Term:
        def value(scope: Scope) -> Expr:
            place = [index.value(scope) for index in indices]
            if not all(index.is_Integer for index in place):
                raise ValueError(f"each index of {name} must be one whole number")
            return sympy.Symbol(f"{name}{place}", real=True)

        text, tex = ",".join(index.text for index in indices), ",".join(index.tex for index in indices)
        uses = tuple(definition for index in indices for definition in index.uses)
        return Term(value, f"{name}[{text}]", f"{to_tex(name)}_{grouped(tex)}", uses=uses)

    return member


def _extreme(name: str, sign: int, arguments: list[Term]) -> Term:
    return _call(name, arguments, lambda scope: sign * Least(*(sign * x.value(scope) for x in arguments)), f"\\{name}")


def _call(name: str, arguments: Sequence[Term], value: Callable[[Scope], Expr], tex: str | None = None) -> Term:
    comma, tex_comma = ("‖", r"\,\Vert\,") if name == "KL" else (", ", ", ")
    return Term(
        value,
        f"{name}({comma.join(x.text for x in arguments)})",
        (tex or to_tex(name)) + bracketed(tex_comma.join(x.tex for x in arguments)),
        uses=tuple(definition for x in arguments for definition in x.uses),
    )
