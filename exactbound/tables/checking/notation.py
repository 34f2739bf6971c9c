"""Splits a cell such as 76.1 [75.6, 76.6] or 76.1 ± 0.4 into its numbers, which stay as they were written."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from exactbound.tables.checking.headings import delta_of

_MAX_CHARACTERS = 500
_NUMBER = r"[-+]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][-+]?\d+)?(?: ?%)?"
_BETWEEN = r" ?(?:; ?|, |-{1,3}|~|\.{2,3}|to) ?"
_LEVEL = re.compile(r"(?P<level>[5-9]\d(?:\.\d+)?) ?% ?CI\b[:,=]? ?", re.IGNORECASE)
_FORMS = [
    re.compile(pattern)
    for pattern in (
        # Only in brackets may a bare comma or a space part two numbers: 75,6 is one.
        rf"(?:(?P<point>{_NUMBER}),? ?)?"
        rf"[\[(] ?(?P<lower>{_NUMBER})(?:{_BETWEEN}| ?, ?| )(?P<upper>{_NUMBER}) ?[\])] ?%?",
        rf"(?P<lower>{_NUMBER}){_BETWEEN}(?P<upper>{_NUMBER})",
        rf"\(?(?P<point>{_NUMBER})? ?\(?± ?(?P<margin>(?![-+]){_NUMBER})\)? ?%?",
    )
]
_DASHES = str.maketrans("\u2010\u2011\u2012\u2013\u2014\u2212", "------")
_MARKUP = re.compile(r"\\(?:textbf|mathbf|bfseries|,)|[${}*]|\\(?=%)")
_NUMPY_SCALAR = re.compile(r"np\.float\d+\(([^()]*)\)")
_DOUBTFUL_COMMAS = re.compile(r"[\[(] ?\d+,\d+,\d+ ?[\])]")


class Parts(NamedTuple):
    point: str | None = None
    lower: str | None = None
    upper: str | None = None
    margin: str | None = None
    delta: str | None = None  # from a confidence within the cell


def split(cell: str) -> Parts | None:
    """None unless the cell is an interval or has a margin. A % on any of its ends is on both, and on the point."""
    if len(cell) > _MAX_CHARACTERS:
        return None
    text = _NUMPY_SCALAR.sub(r"\1", unicodedata.normalize("NFKC", cell).translate(_DASHES))
    text = " ".join(re.sub(r"\\pm|\+/?-", "±", _MARKUP.sub("", text)).split())
    level = _LEVEL.search(text)
    text = _LEVEL.sub("", text)
    match = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if match is None or _DOUBTFUL_COMMAS.search(text):
        return None
    sign = "%" if "%" in text else ""
    numbers = {part: number.rstrip(" %") + sign for part, number in match.groupdict().items() if number}
    # In 0.761 ± 0.4% the sign may belong to the margin alone.
    point = match.groupdict().get("point")
    if sign and point and "%" not in point and "margin" in numbers and float(point.replace(",", ".")) <= 1:
        return None
    return Parts(**numbers, delta=delta_of(Decimal(level["level"]).scaleb(-2)) if level else None)
