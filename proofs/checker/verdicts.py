"""The one checker. True steps, negative controls and refutations all go through `decide`."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import sympy
from flint import ctx

from proofs.checker.algebra import is_defined, proves
from proofs.checker.balls import BITS, Enclosed, has_sign
from proofs.checker.domains import Range, cases
from proofs.checker.opaque import Smooth
from proofs.checker.rules import Rule
from proofs.checker.terms import Claim, Expr, Scope

_TRIES = 12
# The names that functions.py prints for its own constants and functions.
_BUILT_IN = frozenset({"e", "π", "∞", "ln(", "erfc(", "min(", "max(", "C("})
_COUNTS = [sympy.Integer(count) for count in (0, 1, 2, 3, 7)]
_POSITIVES = [sympy.Rational(text) for text in ("1/19", "1/3", "2/3", "1", "3/2", "4", "19")]


@dataclass(frozen=True)
class Verdict:
    """True rests on a proof, and false on a certified counterexample. All else is undecided."""

    answer: Literal["true", "false", "undecided"]
    detail: str = ""


def decide(claim: Claim, given: Sequence[Range] = (), by: Sequence[Rule] = ()) -> Verdict:
    """Try both to prove the claim and to break it, so that each half is a check on the other."""
    _check_names(claim, given)
    premises = [claim]
    for rule in by:
        premises = [simpler for premise in premises for simpler in rule.premises(premise, given)]
    with ctx.workprec(BITS):
        scopes = list(cases(given))
        if not scopes:
            return Verdict("undecided", "there are no such values")
        gaps = [claim.gap.value(scope) for scope in scopes]
        if not all(map(is_defined, scopes)):
            return Verdict("undecided", "sympy cannot show that both sides are defined")
        if by:
            proved = all(_is_proved(premise, scope) for premise in premises for scope in scopes)
        else:
            proved = all(proves(gap, claim.sign) for gap in gaps)
        found = (_counterexample(claim, gap, scope) for gap, scope in zip(gaps, scopes, strict=True))
        counterexample = next(filter(None, found), None)
    if counterexample and proved:
        return Verdict("undecided", f"the checker is at fault: it proved a claim that is {counterexample}")
    if counterexample:
        return Verdict("false", counterexample)
    return Verdict("true") if proved else Verdict("undecided", "sympy cannot decide this")


def _check_names(claim: Claim, given: Sequence[Range]) -> None:
    ends = [end for values in given for end in (values.low, values.high) if end is not None]
    meanings = {values.x.text: (values.x.text, "a variable") for values in given}
    for definition in (definition for formula in (claim.gap, *ends) for definition in formula.uses):
        words = definition.meaning if isinstance(definition.meaning, str) else definition.meaning.text
        meaning = definition.name.text, words
        # f(x) and f(y) are one name.
        name = "".join(definition.name.text.partition("(")[:2])
        if name in _BUILT_IN or meanings.setdefault(name, meaning) != meaning:
            raise ValueError(f"{definition.name.text} has two meanings in {claim.text}")


def _is_proved(premise: Claim, case: Scope) -> bool:
    scope = Scope(case.values)
    gap = premise.gap.value(scope)
    return is_defined(scope) and proves(gap, premise.sign)


def _counterexample(claim: Claim, gap: Expr, scope: Scope) -> str | None:
    gap = _with_exponentials(gap)
    symbols = gap.free_symbols.union(*(value.free_symbols for value in scope.values.values()))
    unknowns = sorted((symbol for symbol in symbols if not isinstance(symbol, Enclosed)), key=str)
    draw = random.Random(0)
    for _ in range(_TRIES if unknowns else 1):
        point = {symbol: draw.choice(_candidates(symbol)) for symbol in unknowns}
        if has_sign(gap, claim.sign, point) is False:
            values = {name: value.xreplace(point) for name, value in scope.values.items()}
            values |= {str(symbol): value for symbol, value in point.items() if str(symbol) not in values}
            where = ", ".join(f"{name} = {value}" for name, value in values.items())
            return f"false at {where}" if where else "false"
    return None


def _with_exponentials(gap: Expr) -> Expr:
    """e^x, 2·e^x and so on for the arbitrary functions. They are smooth, and are their own derivatives."""
    functions = sorted({call.func for call in gap.atoms(Smooth)}, key=str)
    return gap.replace(
        lambda part: isinstance(part, Smooth), lambda call: (functions.index(call.func) + 1) * sympy.exp(call.args[1])
    )


def _candidates(symbol: Expr) -> list[Expr]:
    if symbol.is_integer:
        return _COUNTS
    return _POSITIVES if symbol.is_positive else [*_POSITIVES, *(-value for value in _POSITIVES)]
