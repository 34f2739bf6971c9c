"""Reads each source in whichever layout it has, and joins them into one list of results."""

import os
from collections.abc import Collection, Iterable, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from exactbound.errors import InvalidInput
from exactbound.files import Table
from exactbound.files.identity import Identity, identity_of_input
from exactbound.files.table import Caution, check_rows, listed, quoted
from exactbound.inputs import refusal
from exactbound.tables.model import Entry, Group
from exactbound.tables.reading import columns, confusion, lm_eval, reports
from exactbound.tables.reading.choices import ColumnChoices
from exactbound.tables.reading.entries import MissingSize
from exactbound.tables.reading.examples import results
from exactbound.tables.reading.examples.outcomes import ExampleOutcomes
from exactbound.tables.reading.layouts import Found, Layout, layout_of
from exactbound.tables.reading.opened import Opened, opened
from exactbound.tables.reading.request import Request
from exactbound.tables.reading.sources import MAX_ROWS
from exactbound.tables.reading.stems import FileResults, stems_of, with_datasets
from exactbound.tables.reading.summaries import read_summary


class Gathered(NamedTuple):
    entries: list[Entry]
    notes: list[str]
    identities: frozenset[Identity]  # of every file that was read


def gather(source: Any, request: Request) -> Gathered:
    sources = listed_sources(source)
    identities = _distinct_identities(sources)
    is_run = [_is_path(each) and lm_eval.recognises(each) for each in sources]
    runs = [each for each, flag in zip(sources, is_run, strict=True) if flag]
    others = [each for each, flag in zip(sources, is_run, strict=True) if not flag]
    if request.metric is not None and not runs:
        raise InvalidInput(
            "--metric is for lm-eval's output, and there is none; choose a column with --column 'accuracy=HEADER'"
        )
    reader = _Reader(request, len(sources))
    stems = stems_of(others)
    try:
        files = [reader.read(each, stem) for each, stem in zip(others, stems, strict=True)]
    except MissingSize as error:
        hint = f". Where a file names no data set, that is called after the file: {listed(stems, 'and')}"
        raise InvalidInput(f"{error}{hint if stems[1:] else ''}") from None
    if others:
        reader.choices.check_all_used()
    notes = reader.notes
    parts = with_datasets(files, request, notes)
    _note_shared_size(files, parts, request, notes)
    entries = [entry for part in parts for entry in part]
    if runs:
        found, their_notes, paths = lm_eval.read(runs, _left_for_runs(request, entries))
        # Every source before the first run has a part of its own.
        position = sum(map(len, parts[: is_run.index(True)]))
        entries[position:position] = found
        notes += their_notes
        identities = identities.union(*map(identity_of_input, paths))
    _check_sizes_are_used(entries, request)
    check_rows("the files together", len(entries), MAX_ROWS)
    if request.wants_pairs:
        _note_unpaired(entries, notes)
    return Gathered(entries, notes, identities)


def _left_for_runs(request: Request, others: Sequence[Entry]) -> Request:
    """Without the choices that only the other files can have a use for."""
    if not others:
        return request
    return replace(request, columns={}, unit=None, rate_places=None, decimal=None, sheet=None)


def _is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def listed_sources(source: Any) -> list[Any]:
    """Paths may come in any iterable, as from a glob. Anything else is one source."""
    if _is_path(source) or hasattr(source, "keys") or not isinstance(source, Iterable):
        return [source]
    items = iter(source)
    first = list(islice(items, 1))
    if not first or not _is_path(first[0]):
        return [source if isinstance(source, Collection) else chain(first, items)]
    paths = list(chain(first, islice(items, MAX_ROWS)))
    check_rows("the list of paths", len(paths), MAX_ROWS)
    for path in paths:
        if not _is_path(path):
            raise refusal("each item of a list of paths", path, "a path")
    return sorted(paths, key=os.fspath) if isinstance(source, AbstractSet) else paths


def _distinct_identities(sources: Sequence[Any]) -> frozenset[Identity]:
    first: dict[Identity, Any] = {}
    for source in filter(_is_path, sources):
        # A pipe has no identity but its name.
        found = identity_of_input(source) or {"-"}
        for identity in found & first.keys():
            earlier, later = os.fspath(first[identity]), os.fspath(source)
            twice = "is given twice" if earlier == later else f"is the same file as {quoted(earlier)}"
            raise InvalidInput(f"{quoted(later)} {twice}; give each file once")
        first.update(dict.fromkeys(found, source))
    return frozenset(first) - {"-"}


class _Reader:
    def __init__(self, request: Request, sources: int) -> None:
        self._request, self._is_alone = request, sources == 1
        self.choices = ColumnChoices(request.columns, is_one_source=self._is_alone)
        self.notes: list[str] = []

    def read(self, source: Any, stem: str) -> FileResults:
        with opened(source, self._request) as file:
            found = layout_of(file, self.choices)
            table = _table(file, found)
            try:
                entries = self._entries(table, found, stem)
            except InvalidInput as error:
                if not found.hint:
                    raise
                raise type(error)(f"{error}. {found.hint}") from None
        self.notes += table.notes
        return FileResults(stem, entries, found.layout is Layout.SUMMARY)

    def _entries(self, table: Table, found: Found, stem: str) -> list[Entry]:
        def request_for(roles: Collection[str]) -> Request:
            return replace(self._request, columns=self.choices.applied_to(table, found.layout.value, roles))

        if found.layout is Layout.SUMMARY:
            request = request_for(columns.ROLES)
            # A lone file's nameless rows are numbered, unless the caller has said what sets them apart.
            has_groups = bool(request.sizes) or any(map(request.columns.get, columns.GROUP_ROLES))
            return read_summary(table, request, None if self._is_alone and not has_groups else stem)
        if found.layout is Layout.CONFUSION:
            return confusion.read_confusion(table, request_for(confusion.ROLES), stem)
        if found.layout is Layout.EXAMPLES:
            assert found.start is not None
            request = request_for(results.ROLES)
            if found.flags is not None:
                request = replace(request, columns={**request.columns, "is_correct": [found.flags]})
            return results.read_examples(table, found.start, request, stem, may_join=not self._is_alone)
        return reports.read_report(table, request_for(reports.ROLES), stem)


def _table(file: Opened, found: Found) -> Table:
    if found.layout is Layout.EXAMPLES:
        return file.streamed(found.known)
    if found.layout is Layout.NESTED_REPORT:
        return reports.nested_table(file.name, file.document)
    if found.layout is Layout.PRINTED_REPORT:
        return reports.printed_table(file.name, file.lines())
    return file.whole(found.known)


def _note_shared_size(
    files: Sequence[FileResults], parts: Sequence[list[Entry]], request: Request, notes: list[str]
) -> None:
    summaries = [part for file, part in zip(files, parts, strict=True) if file.takes_size]
    datasets = dict.fromkeys(entry.dataset for part in summaries for entry in part if entry.dataset is not None)
    if request.size is not None and len(datasets) > 1:
        note = (
            f"took --examples {request.size} for the size of each of {listed(datasets, 'and')}; "
            "if they differ, give --examples DATASET=N for each"
        )
        notes.append(Caution(note) if len(summaries) > 1 else note)


def _check_sizes_are_used(entries: Sequence[Entry], request: Request) -> None:
    datasets = dict.fromkeys(entry.dataset for entry in entries if entry.dataset is not None)
    for name in request.sizes:
        if name not in datasets:
            remedy = f"choose from {listed(datasets, 'and')}" if datasets else "there is none, so give --examples N"
            raise InvalidInput(f"--examples: no data set in the table is called {quoted(name)}; {remedy}")


def _note_unpaired(entries: Sequence[Entry], notes: list[str]) -> None:
    first: dict[Group, Entry] = {}
    for entry in entries:
        if isinstance(entry.outcomes, ExampleOutcomes):
            other = first.setdefault(entry.group, entry)
            if other.outcomes is not None and entry.outcomes.against(other.outcomes) is None:
                notes.append(
                    f"{entry.place}: {quoted(entry.name)} and {quoted(other.name)} do not have the same ids, so they "
                    "are compared by separate intervals, like any other such pair; shared ids give narrower ones"
                )
                return
