"""Hands a table's notes to the caller."""

from collections.abc import Iterable

from exactbound.errors import warn
from exactbound.files.table import Caution
from exactbound.inputs import doubt_about_level, read_delta


def level_cautions(deltas: Iterable[str]) -> list[Caution]:
    return [Caution(doubt) for delta in deltas if (doubt := doubt_about_level(read_delta(delta)))]


def told(notes: Iterable[str]) -> tuple[str, ...]:
    """Each note once. A script seldom reads them, so those that bear on the numbers are warnings too."""
    distinct = dict.fromkeys(notes)
    for note in distinct:
        if isinstance(note, Caution):
            warn(str(note))
    return tuple(map(str, distinct))
