"""Cases of the methods of results: refining, rounding, printing and comparing."""

import operator
from decimal import Decimal
from fractions import Fraction
from typing import Any

from flint import arb

import exactbound as eb
from stress import arguments, definitions, draws, oracles
from stress.calls import Case
from stress.draws import Exact
from stress.judges import ends_of, require
from stress.roundings import SAFE_WAY, WAYS, check_float, check_places, check_significant
from stress.truths import Complement, Truth

_RELATIONS = (operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt)


def methods(case: Case) -> None:
    """A result of few digits is asked for more, so each method must refine it."""
    digits, names = case.digits(), [name for name in arguments.NAMES if name not in arguments.COUNTS]
    # This case asks its oracle a dozen times, and the beta's is too slow for that at long digits.
    name = case.choice([name for name in names if digits <= draws.LONG or not name.startswith("beta")])
    given = arguments.as_floats(arguments.drawn(case, name, arguments.options(case, name), max(digits, 30)))
    first = case.randint(1, min(digits, 30))
    results = case.judge(name, first, **given)
    if not results:
        return
    result, truth = case.choice(list(zip(results, definitions.of(name, given, digits + 30), strict=True)))
    call, finer = case.called, result.refine(digits)
    case.note(f"{call}.refine({digits})")
    case.check(finer, digits, truth)
    require(type(finer) is type(result) and _side(finer) == _side(result), "changed its kind")
    low, high = ends_of(finer, digits)
    # The judges below write numbers out in full. Next to 1, the library may rightly fail to settle a rounding.
    if not (arb((1, -3000)) < abs(low) < 2**200 and abs(1 - low) > arb((1, -3000))):
        return
    method = case.choice((_round, _print, _compare))
    case.note(f"{call}, {method.__name__} at {digits} digits")
    near = oracles.ends(case.choice((low, high)))[0]
    method(case, result, truth, digits, near)


def interval(case: Case) -> None:
    name, digits = f"{case.choice(('binomial', 'anytime'))}_interval", case.digits()
    m = 1 + draws.spread(case, 1000)
    given = {"k": case.randint(0, m), "m": m, "delta": Exact(Fraction(case.randint(1, 50), 101))}
    found = eb.Interval(*case.judge(name, digits, **given))
    lower, upper = definitions.of(name, given, digits)
    turned = found.complement()
    require((turned.lower.side, turned.upper.side) == ("lower", "upper"), "complement() has the wrong sides")
    for result, truth in ((turned.lower, upper), (turned.upper, lower)):
        Complement(truth).check(result, digits)
    texts = format(turned, f".{digits - 1}f").strip("[]").split(", ")
    for text, way, truth in zip(texts, ("down", "up"), (upper, lower), strict=True):
        check_places(Decimal(text), digits - 1, way, Complement(truth))
    x = case.choice(
        (Fraction(case.random()), *(oracles.ends(end)[0] for each in found for end in ends_of(each, digits)))
    )
    above, below = lower.place(Exact(x), digits + 30), upper.place(Exact(x), digits + 30)
    require(above is None or below is None or (x in found) == (above >= 0 >= below), f"misplaces {x}")


def _side(result: eb.Enclosure) -> Any:
    return result.side if isinstance(result, eb.Bound) else None


def _round(case: Case, result: eb.Enclosure, truth: Truth, digits: int, near: Fraction) -> None:
    way: Any = case.choice((None, *WAYS))
    safe, places = SAFE_WAY[_side(result)], max(digits - len(str(abs(int(near)))), 0)
    check_float(float(result), safe, truth)
    check_float(result.to_float(way), way or safe, truth)
    check_places(result.to_decimal(places, way), places, way or safe, truth)
    check_places(round(result, places), places, safe, truth)
    check_places(round(result), 0, safe, truth)


def _print(case: Case, result: eb.Enclosure, truth: Truth, digits: int, near: Fraction) -> None:
    safe, places = SAFE_WAY[_side(result)], max(digits - len(str(abs(int(near)))) - 2, 0)
    style = case.choice("efg%s")
    if style in "eg":
        check_significant(format(result, f".{digits - (style == 'e')}{style}"), digits, safe, truth)
    elif style == "s":
        check_significant(str(result.refine(digits)), digits, safe, truth)
    elif style == "f":
        check_places(Decimal(format(result, f".{places}f")), places, safe, truth)
    else:
        check_places(Decimal(format(result, f".{places}%").replace("%", "e-2")), places + 2, safe, truth)


def _compare(case: Case, result: eb.Enclosure, truth: Truth, digits: int, near: Fraction) -> None:
    relation, place = case.choice(_RELATIONS), truth.place(Exact(near), digits + 15)
    require(bool(result), "is false, though it is not 0")
    truth.check(+(0 - -result.refine(digits)), digits)
    if place is not None:
        require(relation(result, near) == relation(0, place), f"{relation.__name__} is wrong for {near}")
        require(relation(near, result) == relation(place, 0), f"{relation.__name__} is wrong for {near} on the left")
