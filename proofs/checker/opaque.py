"""Functions of which sympy is told only what is stated here."""

from functools import cache

import sympy

from proofs.checker.terms import Expr


class Smooth(sympy.Function):  # type: ignore[misc]
    """Smooth(order, x) is a derivative of an arbitrary smooth function. Each such function is a subclass."""

    is_real = True

    def fdiff(self, argindex: int = 2) -> Expr:
        return self.func(self.args[0] + 1, self.args[1])


@cache
def smooth_function(name: str) -> Expr:
    # The prefix stops sympy from evaluating a function that is called "sin" as the sine.
    return type(f"Smooth_{name}", (Smooth,), {})


class Least(sympy.Function):  # type: ignore[misc]
    """The least of its arguments. sympy's Min would choose between numbers in floating point."""

    is_real = True

    @classmethod
    def eval(cls, *values: Expr) -> Expr:
        return min(values) if all(value.is_Rational for value in values) else None

    def _eval_is_positive(self) -> bool | None:
        return all(value.is_positive for value in self.args) or None

    def _eval_is_nonnegative(self) -> bool | None:
        return all(value.is_nonnegative for value in self.args) or None

    def _eval_is_negative(self) -> bool | None:
        return any(value.is_negative for value in self.args) or None

    def _eval_is_nonpositive(self) -> bool | None:
        return any(value.is_nonpositive for value in self.args) or None
