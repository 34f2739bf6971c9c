"""Closed forms of integrals, sums and limits.

sympy's own hold only for typical values of the parameters: it takes (a·x + 1)/(a·x + 2) to tend to 1, even if a may
be 0, and it takes ln 6 − ln 2 − ln 3 for positive. So a primitive or a sum is a guess until it is checked here, and
sympy takes no limit.
"""

import itertools

import sympy

from proofs.checker.algebra import proves
from proofs.checker.opaque import Least, Smooth
from proofs.checker.terms import Expr, Scope

_SMOOTH_EVERYWHERE = (sympy.Add, sympy.Mul, sympy.exp, sympy.erf, sympy.erfc, sympy.atan)


def primitive(integrand: Expr, x: Expr, scope: Scope) -> Expr:
    """A function that is smooth on the whole line, and has this derivative."""
    if integrand.is_polynomial(x):
        # The general integrator is slow to notice a polynomial.
        return sympy.Poly(integrand, x).integrate().as_expr()
    guess = _gaussian_primitive(integrand, x)
    if guess is None:
        guess = sympy.integrate(integrand, x, conds="none")
    if _need_smooth(guess, scope) and proves(sympy.diff(guess, x) - integrand, "zero"):
        return guess
    return scope.undefined()


def partial_sum(summand: Expr, index: Expr, last: Expr, scope: Scope) -> Expr:
    """The sum over the index from 0 to `last`, which is whole and at least 0. It is proved by induction."""
    if not summand.has(index):
        return (last + 1) * summand
    n = sympy.Dummy(integer=True, nonnegative=True)
    guess = sympy.summation(summand, (index, 0, n))
    if not _need_smooth(guess, scope):
        return scope.undefined()
    start = guess.subs(n, 0) - summand.subs(index, 0)
    step = guess.subs(n, n + 1) - guess - summand.subs(index, n + 1)
    return guess.subs(n, last) if proves(start, "zero") and proves(step, "zero") else scope.undefined()


def limit(expression: Expr, x: Expr, scope: Scope) -> Expr:
    """The finite limit as x, a positive symbol, grows."""
    if expression.has(Smooth, Least):
        return scope.undefined()
    parts = (part.as_independent(x, as_Add=False) for part in sympy.Add.make_args(_expanded(expression, x)))
    return sympy.Add(*(factor * _limit_of_part(moving, x, scope) for factor, moving in parts))


def _expanded(expression: Expr, x: Expr) -> Expr:
    """A sum of products. `expand` would also take e^(−x) into a denominator, and multiply it out there."""
    if expression.is_rational_function(x):
        return expression
    if expression.is_Add:
        return sympy.Add(*(_expanded(part, x) for part in expression.args))
    if expression.is_Mul:
        sums = (sympy.Add.make_args(_expanded(factor, x)) for factor in expression.args)
        return sympy.Add(*(sympy.Mul(*factors) for factors in itertools.product(*sums)))
    return expression


def _limit_of_part(part: Expr, x: Expr, scope: Scope) -> Expr:
    """Only a ratio of polynomials is known, perhaps times erf, atan or exp of polynomials."""
    for factor in sympy.Mul.make_args(part):
        if isinstance(factor, sympy.erf | sympy.atan):
            level = factor.func(sympy.oo) * _direction(factor.args[0], x, scope)
            return level * _limit_of_part(part / factor, x, scope)
    rest, exponent = _without_exponentials(part)
    if not rest.is_rational_function(x):
        return scope.undefined()
    above, below = (sympy.Poly(side, x) for side in rest.as_numer_denom())
    scope.need(below.LC(), "nonzero")
    if exponent != 0:
        return sympy.S.Zero if _direction(exponent, x, scope) == -1 else scope.undefined()
    return above.nth(below.degree()) / below.LC() if above.degree() <= below.degree() else scope.undefined()


def _gaussian_primitive(integrand: Expr, x: Expr) -> Expr | None:
    """A guess for polynomial·exp(quadratic), on which the general integrator is slow or gives up."""
    rest, exponent = _without_exponentials(integrand)
    if not (rest.is_polynomial(x) and exponent.is_polynomial(x) and sympy.degree(exponent, x) == 2):
        return None
    a, b, _ = sympy.Poly(exponent, x).all_coeffs()
    # By parts: the slope of x^n·exp(exponent) removes the term in x^(n + 1).
    weights, outside = sympy.Poly(rest, x).all_coeffs()[::-1], sympy.S.Zero
    for n in reversed(range(len(weights) - 1)):
        weight = weights[n + 1] / (2 * a)
        outside += weight * x**n
        weights[n] -= weight * b
        if n > 0:
            weights[n - 1] -= weight * n
    scale, peak = sympy.sqrt(-a), -b / (2 * a)
    area = sympy.exp(sympy.cancel(exponent.subs(x, peak))) * sympy.sqrt(sympy.pi) / (2 * scale)
    return outside * sympy.exp(exponent) + weights[0] * area * sympy.erf(scale * (x - peak))


def _without_exponentials(product: Expr) -> tuple[Expr, Expr]:
    """The product as rest·exp(exponent)."""
    exponentials, others = sympy.sift(sympy.Mul.make_args(product), lambda f: isinstance(f, sympy.exp), binary=True)
    return sympy.Mul(*others), sympy.Add(*(factor.args[0] for factor in exponentials))


def _direction(polynomial: Expr, x: Expr, scope: Scope) -> Expr:
    """1 if it rises without end, and −1 if it falls without end."""
    if polynomial.is_polynomial(x) and sympy.degree(polynomial, x) > 0:
        leading = sympy.Poly(polynomial, x).LC()
        for direction in (sympy.S.One, sympy.S.NegativeOne):
            if proves(direction * leading, "positive"):
                return direction
    return scope.undefined()


def _need_smooth(guess: Expr, scope: Scope) -> bool:
    """Record what a formula of sympy's needs in order to be real and smooth. False if a part of it is unknown."""
    for part in sympy.preorder_traversal(guess):
        if isinstance(part, sympy.log):
            scope.need(part.args[0], "positive")
        elif part.is_Pow:
            if not part.exp.is_integer:
                scope.need(part.base, "positive")
            elif not part.exp.is_nonnegative:
                scope.need(part.base, "nonzero")
        elif not (isinstance(part, _SMOOTH_EVERYWHERE) or part.is_Symbol or part.is_Rational or part.is_NumberSymbol):
            return False
    return True
