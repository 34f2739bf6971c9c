"""Tells from a spreadsheet's number format in which unit a cell is shown."""

import re
from functools import lru_cache

from exactbound.files.table import other_scale

# After _ and * comes a character that only pads. Quotes, a backslash and [$…] hold text that is shown as it is.
_TOKEN = re.compile(
    r'[_*].|"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<symbol>[^]\[-]*+)[^]\[]*\]|\[[^]\[]*\]|(?P<bare>.)'
)
_CONDITION = re.compile(r"\[[<>=]")


@lru_cache(maxsize=256)
def unit_shown(number_format: str, negative: bool) -> str:
    """ "scaled to %" if the value is multiplied by 100; otherwise the unit that is written after it, or "".

    Any unit but % makes the cell's text no number, so that a column which is read refuses it.
    """
    sections: list[list[re.Match[str]]] = [[]]
    for token in _TOKEN.finditer(number_format):
        if token["bare"] == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    units = [_unit_of(section) for section in sections]
    if _CONDITION.search(number_format):
        # Sections that show no digits, such as "<0.1%", say nothing of the unit.
        shown = {unit for unit, section in zip(units, sections, strict=True) if _shows_digits(section)}
        return shown.pop() if len(shown) == 1 else " in a format that changes its unit with its size"
    return units[1] if negative and len(units) > 1 else units[0]


def _shows_digits(section: list[re.Match[str]]) -> bool:
    return any(token["bare"] in ("0", "#", "?", "G") for token in section)


def _unit_of(section: list[re.Match[str]]) -> str:
    if any(token["bare"] == "%" for token in section):
        return "scaled to %"
    text = "".join(token["quoted"] or token["escaped"] or token["symbol"] or token["bare"] or "" for token in section)
    # A percent sign that is only shown follows a value which is in percent already. That of "95% CI" does not.
    if re.search(r"(?<![1-9])%", text):
        return "%"
    # Commas after the digits scale what is shown, and leave the value as it is.
    if re.search(r"[0#],(?![0#])", text):
        return ""
    return other_scale(text) or ""
