"""Writes any text as ASCII that pdflatex prints as text, with no package and any font encoding."""

import re
import unicodedata
from functools import lru_cache

_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ",
        "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "  # noqa: SIM905
        "varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega".split(),
        strict=True,
    )
)
_MATH = {
    **_GREEK,
    **{"×": "times", "±": "pm", "≤": "leq", "≥": "geq", "≈": "approx", "→": "rightarrow", "∞": "infty"},
    **{"·": "cdot", "†": "dagger", "‡": "ddagger", "√": "surd", "ℓ": "ell", "µ": "mu", "•": "bullet"},
}
_LETTERS = {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "ı": "i"}
_CHARACTERS = {
    **{c: "\\" + c for c in "&%#_{}"},
    "$": r"\ensuremath{\$}",
    **{c: rf"\ensuremath{{\{name}}}" for c, name in _MATH.items()},
    **{c: rf"\{name}{{}}" for c, name in _LETTERS.items()},
    # After the \\ that ends a row, these would start its options.
    **{c: "{" + c + "}" for c in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    "–": r"\textendash{}",
    "—": r"\textemdash{}",
    "−": r"\ensuremath{-}",
    "‘": r"\textquoteleft{}",
    "’": r"\textquoteright{}",
    "“": r"\textquotedblleft{}",
    "”": r"\textquotedblright{}",
    "°": r"\ensuremath{^\circ}",
    **{c: rf"\textsuperscript{{{digit}}}" for digit, c in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{c: rf"\textsubscript{{{digit}}}" for digit, c in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)
_PLAIN = re.compile(r"[A-Za-z0-9 .()/+=]*")
# Two of these in a row would be joined into a dash or a quotation mark.
_LIGATURE = re.compile(r"([-',])(?=\1)")


def escaped(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    return _LIGATURE.sub(r"\1{}", "".join(map(_character, text)))


@lru_cache(maxsize=4096)
def _character(c: str) -> str:
    if c in _CHARACTERS:
        return _CHARACTERS[c]
    if " " <= c <= "~":
        return c
    letter, *marks = list(unicodedata.normalize("NFD", c))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        # An accent above takes the place of the dot.
        if letter in "ij" and marks[0] not in "\u0323\u0327":
            letter = "\\" + letter
        return "\\" + _ACCENTS[marks[0]] + "{" + letter + "}"
    # pdflatex has no glyph for it. Its code keeps two such names apart.
    return f"{{[}}U+{ord(c):04X}{{]}}"
