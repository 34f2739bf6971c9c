"""Proves the sign of an expression for all values of its symbols, by rewriting it until sympy can see that sign.

Every rewriting is an identity under the assumptions on the symbols. None is forced, and no value is sampled.
"""

from functools import lru_cache

import sympy

from proofs.checker.balls import has_sign, is_constant
from proofs.checker.terms import Expr, Scope, Sign


# The same conditions for being defined come up in step after step.
@lru_cache(maxsize=4096)
def proves(expression: Expr, sign: Sign) -> bool:
    """True if the expression is shown to have this sign everywhere. False says only that it was not shown."""
    if expression.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo) or _has_guessed_sign(expression):
        return False
    if sign == "real":
        return True
    if is_constant(expression):
        known = has_sign(expression, sign)
        return known if known is not None else sign in ("zero", "nonnegative") and _normal(expression) == 0
    if sign == "zero":
        return bool(_normal(expression) == 0)
    if sign == "nonzero":
        return proves(expression, "positive") or proves(-expression, "positive")
    if isinstance(expression, sympy.log) and proves(expression.args[0] - 1, sign):
        return True
    if isinstance(-expression, sympy.log) and proves(1 - (-expression).args[0], sign):
        return True
    return _shows(expression, sign) or _shows(sympy.factor(_normal(expression)), sign)


def is_defined(scope: Scope) -> bool:
    """Whether everything evaluated in this scope stayed clear of 1/0, ln 0 and the like."""
    return all(proves(needed, sign) for needed, sign in dict.fromkeys(scope.needs))


def split_logarithms(expression: Expr) -> Expr:
    """Each logarithm as a sum over the factors of its argument, as far as those are known to be positive."""
    return expression.replace(sympy.log, lambda argument: sympy.expand_log(sympy.log(_factored(argument))))


def _shows(expression: Expr, sign: Sign) -> bool:
    return _believes(expression, sign) and not _has_guessed_sign(expression)


def _has_guessed_sign(expression: Expr) -> bool:
    """Whether sympy, which works in floating point, gives some number in here a sign that Arb does not confirm."""
    numbers = {part for part in sympy.preorder_traversal(expression) if part.is_number and not part.is_Atom}
    signs: tuple[Sign, ...] = ("positive", "nonnegative", "nonzero")
    sides = (side for number in numbers for side in (number, -number))
    return any(_believes(side, sign) and not has_sign(side, sign) for side in sides for sign in signs)


def _believes(expression: Expr, sign: Sign) -> bool:
    return getattr(expression, f"is_{sign}") is True


def _normal(expression: Expr) -> Expr:
    """A reduced quotient of polynomials in the symbols and in whatever cannot be taken apart."""
    expression = _without_growth(expression)
    expression = expression.replace(sympy.erfc, lambda x: 1 - sympy.erf(x))
    expression = expression.replace(sympy.erf, lambda x: sympy.erf(sympy.factor(x)))
    expression = expression.replace(sympy.factorial, _split_factorial)
    expression = split_logarithms(expression)
    expression = expression.replace(lambda part: part.is_Pow and not part.exp.is_Integer, _split_power)
    expression = expression.replace(sympy.exp, _split_exponential)
    numerator, denominator = sympy.together(expression).as_numer_denom()
    return sympy.expand(numerator, log=False) / denominator


def _without_growth(expression: Expr) -> Expr:
    """Put ln(1 + t) for each positive t that occurs as e^t. It has the same range, and shows that e^t > 1."""
    exponents = (power.args[0].as_coeff_Mul()[1] for power in expression.atoms(sympy.exp))
    return expression.xreplace({t: sympy.log(1 + t) for t in exponents if t.is_Symbol and _is_any_positive(t)})


def _is_any_positive(symbol: Expr) -> bool:
    return bool(symbol.is_positive and not symbol.is_integer)


def _factored(expression: Expr) -> Expr:
    return expression if expression.is_Atom else sympy.factor(sympy.together(expression))


def _split_factorial(count: Expr) -> Expr:
    """(n + 2)! as n!·(n + 1)·(n + 2)."""
    surplus, n = sympy.expand(count).as_coeff_Add()
    if not (surplus.is_Integer and surplus >= 0 and n.is_nonnegative):
        return sympy.factorial(count)
    return sympy.factorial(n) * sympy.Mul(*(n + step for step in range(1, surplus + 1)))


def _split_power(power: Expr) -> Expr:
    base = _factored(power.base)
    if power.exp.is_Rational or not base.is_positive:
        return sympy.expand_power_base(base**power.exp)
    return sympy.exp(power.exp * sympy.expand_log(sympy.log(base)))


def _split_exponential(exponent: Expr) -> Expr:
    parts = sympy.Add.make_args(sympy.expand(sympy.cancel(sympy.expand(exponent))))
    return sympy.Mul(*map(sympy.exp, parts))
