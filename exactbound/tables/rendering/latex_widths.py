"""Estimates how wide LaTeX will set a text, and where a long one may break. Widths are in ems."""

import re
from functools import lru_cache

from exactbound.tables.rendering.latex_text import escaped

# Computer Modern at 9 points, rounded up. Most other text fonts are narrower.
_WIDTHS = {
    **dict.fromkeys("il.,:;'![]|", 0.29),
    **dict.fromkeys(" fj-", 0.34),
    **dict.fromkeys("Irst()_", 0.41),
    **dict.fromkeys("cez", 0.46),
    **dict.fromkeys("0123456789ago/", 0.52),
    **dict.fromkeys("bdhknpquvxyJS", 0.57),
    **dict.fromkeys("m%", 0.86),
    **dict.fromkeys("MW—→∞ÆŒ", 1.06),
}
_OTHER_WIDTH = 0.78
_CODE_WIDTH = 4.7  # of [U+6A21]
BOLD_STRETCH = 1.16
# A word that is wider than this cannot stay whole on any page.
WIDEST_WORD = 27.0
_FRAGMENT_WIDTH = 8.0
# A piece ends after its spaces or separators. A decimal point, as in 0.95, is no separator.
_PIECE_END = re.compile(r"(?<=[ _/-])(?![ _./-])|(?<=\.)(?![ _./\d-])")


def width(text: str) -> float:
    return sum(map(_character_width, text))


@lru_cache(maxsize=4096)
def _character_width(c: str) -> float:
    return _CODE_WIDTH if "U+" in escaped(c) else _WIDTHS.get(c, _OTHER_WIDTH)


def pieces(text: str, widest: float = WIDEST_WORD) -> list[str]:
    """The text, cut wherever a line may end. Only a word that is wider than `widest` is cut inside."""
    found: list[str] = []
    for piece in filter(None, _PIECE_END.split(text)):
        found += filled(list(piece), _FRAGMENT_WIDTH) if width(piece) > widest else [piece]
    return found


def filled(parts: list[str], limit: float) -> list[str]:
    """The lines that these parts make, each with as many as fit."""
    lines, used = [""], 0.0
    for part in parts:
        if lines[-1] and used + width(part.rstrip()) > limit:
            lines.append("")
            used = 0.0
        lines[-1] += part
        used += width(part)
    return lines


def breakable(parts: list[str]) -> str:
    return r"\allowbreak{}".join(map(escaped, parts)).replace(r" \allowbreak{}", " ")
