"""Finds two values that are written alike but are not equal, such as "3" and 3."""

from collections.abc import Collection, Hashable
from contextlib import suppress

_TRUTH_VALUES = {"true": 1.0, "false": 0.0}


def lookalike(values: Collection[object], known: Collection[object]) -> tuple[object, object] | None:
    """A value that is not known, with a known one of another kind that is written alike, such as "3" with 3."""
    distinct = {x for x in known if isinstance(x, Hashable)}
    by_look = {_look(x): x for x in distinct}
    for value in dict.fromkeys(x for x in values if isinstance(x, Hashable)):
        if value not in distinct and (look := _look(value)) in by_look and kind(value) != kind(by_look[look]):
            return value, by_look[look]
    return None


def kind(value: object) -> str:
    if isinstance(value, str):
        return "text"
    return "bytes" if isinstance(value, bytes) else "other"


def _look(value: object) -> object:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, str):
        with suppress(ValueError):
            return float(value)
        return _TRUTH_VALUES.get(value.lower(), value)
    return value
