"""Derivatives, integrals, limits and sums."""

from collections.abc import Callable
from dataclasses import replace

import sympy

from proofs.checker.algebra import split_logarithms
from proofs.checker.closed_forms import limit, partial_sum, primitive
from proofs.checker.opaque import Least, smooth_function
from proofs.checker.terms import (
    Binding,
    Definition,
    Expr,
    Operand,
    Scope,
    Term,
    grouped,
    name_of,
    term,
    to_tex,
    variable,
)


def arbitrary(name: str, x: Term) -> Term:
    """Any smooth function of x. The name says which: functions of different names are unrelated."""
    function = smooth_function(name)
    # The definition leaves the argument out, as f(x) and f(y) are one function.
    uses = (*x.uses, Definition(variable(f"{name}(·)"), "any smooth function"))
    return Term(lambda scope: function(0, x.value(scope)), f"{name}({x.text})", f"{to_tex(name)}({x.tex})", uses=uses)


def at(body: Term, x: Term, operand: Operand) -> Term:
    """The value of a formula at one value of x."""
    name, point = name_of(x), term(operand)
    return Term(
        lambda scope: body.value(scope.bound({name: point.value(scope)})),
        f"[{body.text} at {x.text} = {point.text}]",
        rf"\left[{body.tex}\right]_{{{x.tex} = {point.tex}}}",
        uses=body.uses + point.uses,
    )


def continuous(body: Term, x: Term) -> Term:
    """The same formula, but defined only where it is continuous in x."""
    name = name_of(x)
    return replace(body, value=lambda scope: _derivative(body, name, 0, scope))


def d(body: Term, x: Term, order: int = 1) -> Term:
    """A partial derivative, with the other variables held fixed. It is defined only where the formula is smooth."""
    name = name_of(x)

    def value(scope: Scope) -> Expr:
        return _derivative(body, name, order, scope)

    text, tex = {1: ("", ""), 2: ("²", "^2"), 3: ("³", "^3")}[order]
    return _prefixed(value, f"∂{text}/∂{x.text}{text}", rf"\partial_{grouped(x.tex)}{tex}", body, Binding.POWER)


def integral(body: Term, x: Term, start: Operand, end: Operand) -> Term:
    """A definite integral. The integrand must be defined on the whole real line."""
    low, high = term(start), term(end)
    name = name_of(x)

    def value(scope: Scope) -> Expr:
        free = sympy.Dummy(real=True)
        integrand = split_logarithms(body.real_value(scope.bound({name: free})))
        area = primitive(integrand, free, scope)
        return _at_end(area, free, high, scope) - _at_end(area, free, low, scope)

    whole = _prefixed(value, f"∫[{low.text}, {high.text}]", rf"\int_{grouped(low.tex)}^{grouped(high.tex)}", body)
    uses = whole.uses + low.uses + high.uses
    return replace(whole, text=f"{whole.text} d{x.text}", tex=rf"{whole.tex}\,d{x.tex}", uses=uses)


def limit_at_infinity(body: Term, x: Term) -> Term:
    """A limit, which must be finite. The formula must be defined for every x > 0."""
    name = name_of(x)

    def value(scope: Scope) -> Expr:
        free = sympy.Dummy(positive=True)
        return limit(body.real_value(scope.bound({name: free})), free, scope)

    return _prefixed(value, f"lim[{x.text} → ∞]", rf"\lim_{{{x.tex} \to \infty}}", body)


def total(body: Term, index: Term, start: Operand, end: Operand) -> Term:
    """A sum over whole numbers, both ends included. The ends must be whole."""
    first, last = term(start), term(end)

    def value(scope: Scope) -> Expr:
        low, high = scope.need_whole(first.value(scope)), scope.need_whole(last.value(scope))
        if low.is_Integer and high.is_Integer:
            return sympy.Add(*_members(body, index, low, high, scope))
        return _sum_of_any_length(body, index, low, scope.need(high - low, "nonnegative") + low, scope)

    return _ranging(value, "Σ", r"\sum", body, index, first, last)


def product(body: Term, index: Term, start: Operand, end: Operand) -> Term:
    """A product of a definite number of factors."""
    first, last = term(start), term(end)

    def value(scope: Scope) -> Expr:
        return sympy.Mul(*_members(body, index, first.value(scope), last.value(scope), scope))

    return _ranging(value, "∏", r"\prod", body, index, first, last)


def _derivative(body: Term, name: str, order: int, scope: Scope) -> Expr:
    """The derivative of the formula that holds for a general x, so that no special case such as 0·ln 0 applies.

    Every operation is continuous where its needs are met. All but `Least` are smooth where they are met strictly.
    """
    free, point = sympy.Dummy(real=True), scope.values[name]
    inner = Scope({**scope.values, name: free})
    general = body.real_value(inner)
    known = set().union(*(value.atoms(sympy.Dummy) for value in inner.values.values()), general.atoms(sympy.Dummy))
    for needed, sign in inner.needs:
        is_strict = order > 0 and sign == "nonnegative" and needed.has(free)
        # What holds at the point for every t of an integral or a limit may fail, for some t, at every point nearby.
        has_bound_variable = not needed.atoms(sympy.Dummy) <= known
        scope.need(needed if has_bound_variable else needed.subs(free, point), "positive" if is_strict else sign)
    if order > 0 and any(choice.has(free) for choice in general.atoms(Least)):
        return scope.undefined()
    derivative = sympy.diff(general, free, order)
    # sympy writes the slope of x^n as n·x^n/x. A division that does not cancel needs x ≠ 0.
    if order > 0 and any(power.base.has(free) and not power.exp.is_Rational for power in general.atoms(sympy.Pow)):
        derivative = sympy.powsimp(derivative, deep=True, combine="exp")
        for power in derivative.atoms(sympy.Pow):
            if not power.exp.is_nonnegative:
                scope.need(power.base.subs(free, point), "nonzero")
    return derivative.subs(free, point)


def _at_end(area: Expr, x: Expr, end: Term, scope: Scope) -> Expr:
    inner = Scope(scope.values)
    place = end.value(inner)
    if place in (sympy.oo, -sympy.oo) and inner.needs == [(sympy.oo, "positive")]:
        far = sympy.Dummy(positive=True)
        return limit(area.subs(x, sympy.sign(place) * far), far, scope)
    scope.needs.extend(inner.needs)
    return area.subs(x, place)


def _members(body: Term, index: Term, low: Expr, high: Expr, scope: Scope) -> list[Expr]:
    if not (low.is_Integer and high.is_Integer):
        raise ValueError(f"{index.text} must run between two definite whole numbers")
    return [body.value(scope.bound({index.text: sympy.Integer(i)})) for i in range(low, high + 1)]


def _sum_of_any_length(body: Term, index: Term, low: Expr, high: Expr, scope: Scope) -> Expr:
    before, after = (sympy.Dummy(integer=True, nonnegative=True) for _ in range(2))
    inner = Scope({**scope.values, index.text: low + before})
    summand = body.real_value(inner)
    # Every summand must be defined. Writing high = index + after says that the index is at most high.
    within = _solved(sympy.expand(high - (low + before + after)), high.free_symbols)
    for needed, sign in inner.needs:
        for part in sympy.Mul.make_args(needed) if sign == "nonzero" else [needed]:
            scope.need(part.subs(within) if part.has(before) else part, sign)
    return partial_sum(summand, before, high - low, scope)


def _solved(zero: Expr, symbols: set[Expr]) -> dict[Expr, Expr]:
    """One of the symbols in terms of the rest, if the equation is linear in it. Otherwise nothing."""
    for symbol in sorted(symbols, key=str):
        slope = sympy.diff(zero, symbol)
        if slope.is_Rational and slope != 0:
            return {symbol: symbol - zero / slope}
    return {}


def _ranging(value: Callable[[Scope], Expr], text: str, tex: str, body: Term, index: Term, a: Term, b: Term) -> Term:
    limits = f"_{{{index.tex}={a.tex}}}^{grouped(b.tex)}"
    whole = _prefixed(value, f"{text}[{name_of(index)} = {a.text}..{b.text}]", tex + limits, body)
    return replace(whole, uses=whole.uses + a.uses + b.uses)


def _prefixed(
    value: Callable[[Scope], Expr], text: str, tex: str, body: Term, inside: Binding = Binding.PREFIX
) -> Term:
    shown = f"{text} {body.text_within(inside)}", f"{tex} {body.tex_within(inside)}"
    return Term(value, *shown, Binding.PREFIX, body.uses)
