"""One cell for each result: what was observed, and its bounds in brackets."""

from decimal import Decimal
from fractions import Fraction

from exactbound.results.printing import fixed
from exactbound.tables.model import Claim, Contents, Entry

_MOST_PLACES = 200


def observed_error(entry: Entry) -> Fraction | None:
    """The error rate as it was reported or counted. None if no example was left to count it on."""
    if entry.rate is not None:
        rate = Fraction(entry.rate.value)
        return 1 - rate if entry.rate.quantity == "accuracy" else rate
    if entry.errors is None:
        return Fraction(entry.worst("upper"))
    return Fraction(entry.errors[0], entry.trials) if entry.trials else None


def result_cell(contents: Contents, index: int) -> str:
    entry, claims = contents.lines[index]
    # A side that the theorem lacks is the end of what is possible.
    lower = claims["lower"].shown if "lower" in claims else "0"
    upper = claims["upper"].shown if "upper" in claims else str(_scale(contents))
    error = observed_error(entry)
    if error is None:
        return f"[{lower}, {upper}]"
    value = 1 - error if contents.quantity == "accuracy" else error
    return f"{_point(contents, value, list(claims.values()), [entry])} [{lower}, {upper}]"


def difference_cell(contents: Contents, index: int) -> str:
    contrast = contents.differences[index]
    entries = [contents.lines[each].entry for each in (contrast.a, contrast.b)]
    a, b = (observed_error(entry) or Fraction(0) for entry in entries)
    point = _point(
        contents, b - a if contents.quantity == "accuracy" else a - b, list(contrast.claims.values()), entries
    )
    sign = "+" if Decimal(point) > 0 else ""
    return f"{sign}{point} [{contrast.claims['lower'].shown}, {contrast.claims['upper'].shown}]"


def _scale(contents: Contents) -> int:
    return 100 if contents.percent else 1


def _point(contents: Contents, value: Fraction, claims: list[Claim], entries: list[Entry]) -> str:
    """Rounded to nearest, with the places of the coarser bound, but never more than were reported."""
    # An exact 0 or 1 is printed to other places than its neighbours, and says nothing of their size.
    telling = [claim for claim in claims if Decimal(claim.value).copy_abs() not in (0, 1)] or claims
    places = min(_MOST_PLACES, *(_places(claim.shown) for claim in telling))
    for entry in entries:
        if entry.rate is not None and entry.rate.within != "0":
            places = min(places, max(_places(entry.rate.value) - (2 if contents.percent else 0), 0))
    return fixed(round(value * _scale(contents) * 10**places), places)


def _places(number: str) -> int:
    return max(-int(Decimal(number).as_tuple().exponent), 0)
