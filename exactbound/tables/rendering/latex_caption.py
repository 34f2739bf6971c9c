"""The caption in LaTeX: the author's own source, and then the statement, escaped."""

import re

from exactbound.inputs import refusal
from exactbound.tables.model import Contents
from exactbound.tables.rendering.caption import own_caption, statement
from exactbound.tables.rendering.latex_text import escaped
from exactbound.tables.rendering.latex_widths import breakable, pieces, width

# In ems. A longer word, such as a baseline's name, may need to break in a narrow column.
_WHOLE_WORD = 12.0
_WIDEST_WORD = 20.0
_TOKEN = re.compile(
    # These take a key, an address or a formula, in which _ must stay as it is.
    r"(?P<verbatim>\\(?:[A-Za-z]*(?:cite[A-Za-z]*|ref)|label|url|ensuremath)\*?"
    r"(?:\[[^][{}$]*\])*\{(?:[^{}\\]|\\.|\{[^{}]*\})*\})|\\.?|."
)
_CLOSERS = {"{": "}", "$": "$", r"\(": r"\)"}
_ALWAYS_SPECIAL = re.compile(r"\\.|[%#]")


def latex_caption(contents: Contents) -> str:
    return " ".join(filter(None, [_authors(contents), _statement(contents)]))


def _statement(contents: Contents) -> str:
    words = [
        breakable(pieces(word, _WIDEST_WORD)) if width(word) > _WHOLE_WORD else escaped(word)
        for word in statement(contents).split(" ")
    ]
    return " ".join(words).replace("least 1 - ", "least 1 $-$ ")


def _authors(contents: Contents) -> str:
    """Commands and formulas stay. A character that could only be a slip where it stands is escaped."""
    given = contents.style.caption or ""
    if (len(given) - len(given.rstrip("\\"))) % 2:
        raise refusal("caption", given, r"LaTeX that does not end in a backslash; write \textbackslash{} for one")
    awaited: list[str] = []
    source = []
    for match in _TOKEN.finditer(own_caption(contents)):
        token = match[0]
        if awaited and token == awaited[-1]:
            awaited.pop()
        elif token in _CLOSERS:
            awaited.append(_CLOSERS[token])
        elif token in _CLOSERS.values():
            raise _unbalanced(given)
        elif match["verbatim"]:
            token = _ALWAYS_SPECIAL.sub(lambda found: found[0] if len(found[0]) == 2 else f"\\{found[0]}", token)
        elif len(token) == 1:
            token = _character(token, in_formula="$" in awaited or r"\)" in awaited)
        source.append(token)
    if awaited:
        raise _unbalanced(given)
    return "".join(source)


def _character(c: str, in_formula: bool) -> str:
    special = "%#&" if in_formula else "%#&_^<>|"
    return escaped(c) if c in special or not " " <= c <= "~" else c


def _unbalanced(given: str) -> Exception:
    return refusal("caption", given, r"LaTeX whose braces and $ signs are balanced; write \{, \} or \$ to print one")
