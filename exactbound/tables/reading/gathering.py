"""Reads each source in whichever layout it has, and joins them into one list of results."""

from typing import Any, NamedTuple

from exactbound.tables.model import Entry
from exactbound.tables.reading.columns import known_names, read_mapping
from exactbound.tables.reading.entries import read_entries
from exactbound.tables.reading.request import Request
from exactbound.tables.reading.sources import load
from exactbound.tables.saving import Identity, identity_of_input


class Gathered(NamedTuple):
    entries: list[Entry]
    notes: list[str]
    identities: frozenset[Identity]  # of every file that was read


def gather(source: Any, request: Request) -> Gathered:
    if isinstance(source, list) and len(source) == 1 and isinstance(source[0], str):
        (source,) = source
    mapping = read_mapping({role: next(iter(headers), None) for role, headers in request.columns.items()})
    table = load(source, known_names(mapping), request.encoding, request.sheet)
    return Gathered(read_entries(table, request), table.notes, identity_of_input(source))
