"""Random formulas on results, each built beside its value in Arb and, where it is rational, in exact fractions."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any, TypeAlias

from flint import arb, ctx

import exactbound as eb
from stress import draws, oracles
from stress.judges import Fault, check_value, require
from stress.oracles import Ball, ball

BITS = 3000
_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}

# Values to put in place of some of the bounds.
Truths: TypeAlias = Mapping["Source", Ball]


@dataclass(frozen=True, eq=False)
class Source:
    """One bound. Its quantity lies between its value and `far`, except with the chance `delta`."""

    value: Callable[[], Ball]
    far: int
    delta: Fraction


@dataclass(frozen=True)
class Formula:
    text: str
    result: Any
    value: Callable[[Truths], Ball]
    exact: Fraction | None = None
    sources: tuple[Source, ...] = ()

    def ball(self) -> Ball:
        with ctx.workprec(BITS):
            return self.value({})

    def ends(self, digits: int) -> tuple[Fraction, Fraction]:
        """Only a formula of rational steps must settle a tie. Any other may round to either neighbour there."""
        if self.exact is not None:
            return self.exact, self.exact
        bits = BITS + 4 * digits
        with ctx.workprec(bits):
            low, high = oracles.ends(self.value({}))
        return low - abs(low) / 2**bits, high + abs(high) / 2**bits


def leaf(rng: Random, digits: int) -> Formula:
    return rng.choices((_tail, _gaussian_tail, _limit, _difference), (3, 1, 4, 1))[0](rng, digits)


def grown(rng: Random, parts: list[Formula], note: Callable[[str], None]) -> Formula | None:
    """One more operation on the parts. None if it was rightly refused, or is too extreme to build on."""
    a, name = rng.choice((parts[-1], rng.choice(parts))), rng.choice((*_OPERATORS, *_OPERATORS, "log", "exp", "sqrt"))
    if name in _OPERATORS:
        b = rng.choice(parts) if rng.random() < 0.6 else _constant(rng, a)
        operands = (a, b) if rng.random() < 0.5 else (b, a)
        text, operation = f"({operands[0].text} {name} {operands[1].text})", _OPERATORS[name]
        note(text)
        if name == "/" and operands[1].exact == 0:
            _require_refusal(partial(operation, *(each.result for each in operands)))
            return None
        return _applied(text, operation, operands, is_rational=True)
    text, operation = f"{a.text}.{name}()", operator.methodcaller(name)
    note(text)
    if name != "exp" and a.ball() < 0:
        _require_refusal(partial(operation, a.result))
        return None
    if name == "exp" and not abs(a.ball()) < 200:
        return None
    return _applied(text, operation, (a,), is_rational=False)


def check(rng: Random, formula: Formula, digits: int) -> None:
    check_value(formula.result, digits, lambda _: formula.value({}))
    if isinstance(formula.result, eb.Bound):
        with ctx.workprec(BITS):
            _check_side(rng, formula)
            _check_risk(formula)


def _check_side(rng: Random, formula: Formula) -> None:
    """Wherever all the bounds in it hold, the formula of the true quantities lies on the side claimed."""
    claimed = formula.value({})
    for _ in range(6):
        shares = {source: rng.choice((0, 2**-30, rng.random(), 1 - 2**-30)) for source in formula.sources}
        true = formula.value({source: _moved(source, share) for source, share in shares.items()})
        fails = true > claimed if formula.result.side == "upper" else true < claimed
        require(not fails, f"is no {formula.result.side} bound, as the true value may be {true.str(10)}")


def _check_risk(formula: Formula) -> None:
    claimed, chance = formula.value({}), formula.result.failure_probability
    felt = [source for source in formula.sources if abs(formula.value({source: _moved(source, 0.01)}) - claimed) > 0]
    least, most = (min(sum(source.delta for source in sources), 1) for sources in (felt, formula.sources))
    require(least <= chance <= most, f"has the chance of failure {chance}, outside [{least}, {most}]")


def _moved(source: Source, share: float) -> Ball:
    return source.value() + (source.far - source.value()) * share


def _applied(
    text: str, operation: Callable[..., Any], operands: tuple[Formula, ...], *, is_rational: bool
) -> Formula | None:
    def value(truths: Truths) -> Ball:
        return operation(*(each.value(truths) for each in operands))

    exacts = [each.exact for each in operands]
    exact = operation(*exacts) if is_rational and None not in exacts else None
    with ctx.workprec(BITS):
        truth = value({})
    try:
        result = operation(*(each.result for each in operands))
    except eb.Undecided:
        require(truth.contains(0), "was undecided, though it is not next to 0")
        return None
    if truth.contains(0):
        require(truth.contains(arb(result.lo)), f"is {result}, and not next to 0")
        return None
    if not arb((1, -BITS // 3)) < abs(truth) < arb((1, BITS // 3)):
        return None
    sources = tuple(dict.fromkeys(source for each in operands for source in each.sources))
    return Formula(text, result, value, exact, sources)


def _require_refusal(call: Callable[[], object]) -> None:
    try:
        result = call()
    except eb.InvalidInput:
        return
    raise Fault(f"has no value, but gave {result}")


def _constant(rng: Random, other: Formula) -> Formula:
    """A plain number, which is often so near to the other operand that their difference cancels."""
    number = Fraction(rng.randint(-8, 8), rng.choice((1, 1, 2, 3, 10)))
    if rng.random() < 0.2:
        number = oracles.ends(other.ball())[0].limit_denominator(10 ** rng.randint(1, 40))
    argument = rng.choice((number, str(number)))
    return Formula(repr(argument), argument, lambda _: ball(number), number)


def _tail(rng: Random, digits: int) -> Formula:
    m, p = rng.randint(1, 12), Fraction(rng.randint(1, 9), rng.choice((10, 16, 11)))
    k = rng.randrange(m)
    exact = oracles.exact_tail(k, m, p)
    text = f"binomial_cdf({k}, {m}, '{p}', digits={digits})"
    return Formula(text, eb.binomial_cdf(k, m, p, digits=digits), lambda _: ball(exact), exact)


def _gaussian_tail(rng: Random, digits: int) -> Formula:
    x = Fraction(rng.randint(-150, 150), 10)
    text = f"gaussian_tail('{x}', digits={digits})"
    return Formula(text, eb.gaussian_tail(x, digits=digits), lambda _: oracles.gaussian_tail(ball(x)))


def _limit(rng: Random, digits: int) -> Formula:
    """With no errors, or nothing else, a limit has a closed form."""
    m, delta = 1 + draws.spread(rng, 1000), Fraction(rng.randint(1, 40), 100)
    if rng.random() < 0.5:
        return _bound(eb.binomial_upper, (0, m), digits, Source(lambda: 1 - ball(delta).root(m), 0, delta))
    return _bound(eb.binomial_lower, (m, m), digits, Source(lambda: ball(delta).root(m), 1, delta))


def _difference(rng: Random, digits: int) -> Formula:
    """A bound on a quantity of either sign. It has a closed form if only B is wrong, and always is."""
    m, delta = rng.randint(1, 12), Fraction(rng.randint(1, 40), 100)

    def value() -> Ball:
        lead = 1 - 2 * ball(delta * 9 / 10).root(m)
        return lead if lead > 0 else lead * ball(delta / 10).root(m)

    if rng.random() < 0.5:
        return _bound(eb.difference_upper, (0, m, m), digits, Source(value, -1, delta))
    return _bound(eb.difference_lower, (m, 0, m), digits, Source(lambda: -value(), 1, delta))


def _bound(function: Callable[..., eb.Bound], counts: tuple[int, ...], digits: int, source: Source) -> Formula:
    text = f"{function.__name__}(*{counts}, '{source.delta}', digits={digits})"
    result = function(*counts, source.delta, digits=digits)
    return Formula(text, result, lambda truths: truths.get(source, source.value()), sources=(source,))
