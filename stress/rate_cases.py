"""Cases of `error_counts`, against the rules of docs/rules/rates.md in exact fractions."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

import exactbound as eb
from stress import draws
from stress.calls import Case
from stress.judges import require

# The noise of each format.
_SINGLE, _DOUBLE = Fraction(3, 10**7), Fraction(1, 10**15)


def written_rate(case: Case) -> None:
    """Up to six places, where no float noise is allowed for."""
    m, places, kind = draws.examples(case), case.randint(1, 6), case.choice(("accuracy", "error_rate"))
    units = case.choice((case.randint(0, 10**places), round(Fraction(case.randint(0, m), m) * 10**places)))
    number = Decimal(units).scaleb(-places)
    forms = [f"{number:f}", number, *([f"{number.scaleb(2):f}%"] if places > 1 else [])]
    rate, reaches = Fraction(units, 10**places), [Fraction(share, 100 * 10**places) for share in (50, 55)]
    if case.random() < 0.2:
        forms, reaches = [f"{units}/{10**places}"], [Fraction(0)]
    error = 1 - rate if kind == "accuracy" else rate
    ranges = [(max(math.ceil((error - each) * m), 0), min(math.floor((error + each) * m), m)) for each in reaches]
    expected = next((each for each in ranges if each[0] <= each[1]), None)
    try:
        found = case.call(eb.error_counts, m, **{kind: case.choice(forms)})
    except eb.InvalidInput:
        found = None
    require(found == expected, f"gives {found}, not {expected}")


def computed_rate(case: Case) -> None:
    """The count behind a float is among those given, and the rest are no further off than its digits and noise."""
    (k, m), kind = draws.counts(case), case.choice(("accuracy", "error_rate"))
    number: Any = np.float32 if m <= 10**30 and case.random() < 0.5 else float
    part = m - k if kind == "accuracy" else k
    rate = case.choice((number(part) / number(m), 1 - number(m - part) / number(m)))
    fewest, most = case.call(eb.error_counts, m, **{kind: rate})
    require(0 <= fewest <= k <= most <= m, f"{(fewest, most)} leaves out {k}")
    noise = _SINGLE if number is np.float32 or _matches_a_single(rate) else _DOUBLE
    require(most - fewest <= (_unit(rate, noise) * Fraction(11, 10) + 4 * noise) * m, f"{(fewest, most)} is too wide")


def _unit(rate: Any, noise: Fraction) -> Fraction:
    """The last place of the shortest decimal within the noise, which the float stands for too."""
    readings = (Fraction(float(rate)), Fraction(str(rate)))
    near = (places for places in range(40) if any(abs(round(each, places) - each) <= noise for each in readings))
    return Fraction(1, 10 ** next(near))


def _matches_a_single(rate: float) -> bool:
    """As a fraction or a percentage, or as 1 less either. Such digits get a single's noise, whatever their type."""
    reach = _unit(rate, _DOUBLE) + _DOUBLE
    forms = ((part * scale, scale) for part in (Fraction(rate), 1 - Fraction(rate)) for scale in (1, 100))
    return any(abs(Fraction(float(np.float32(float(form)))) - form) <= reach * scale for form, scale in forms)
