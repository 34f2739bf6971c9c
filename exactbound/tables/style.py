"""Reads the options that arrange, mark and title a table."""

import re

from exactbound.files.table import clean
from exactbound.inputs import read_flag, refusal
from exactbound.tables.model import Style

MAX_CAPTION_CHARACTERS = 5000


def read_style(pivot: bool, compact: bool, bold: bool, baseline: object, caption: object, label: object) -> Style:
    is_pivot, key = read_flag("pivot", pivot), _text("label", label)
    if key is not None and not re.fullmatch(r"[A-Za-z0-9:._/+-]+", key):
        raise refusal("label", label, "a key of letters, digits and : . _ / + -, such as tab:results")
    is_compact = read_flag("compact", compact) or is_pivot
    return Style(
        is_pivot, is_compact, read_flag("bold", bold), _text("baseline", baseline), _text("caption", caption), key
    )


def _text(name: str, value: object) -> str | None:
    if value is None:
        return None
    if not isinstance(value, str) or len(value) > MAX_CAPTION_CHARACTERS:
        raise refusal(name, value, f"text of at most {MAX_CAPTION_CHARACTERS:,} characters")
    return clean(value)
