"""A source whose start may be looked at before it is read, though it be a pipe or a generator."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, Protocol

from exactbound.files import Table
from exactbound.files.lines import Lines
from exactbound.files.reader import batches_in, checked_batches, first_rows, held, table_in
from exactbound.files.source import Source, open_source
from exactbound.files.table import HEADER_SEARCH_ROWS
from exactbound.tables.reading import sources
from exactbound.tables.reading.request import Request
from exactbound.tables.reading.sources import MAX_BYTES, MAX_EXAMPLES, MAX_HELD_BYTES, MAX_ROWS


class Opened(Protocol):
    """After any number of calls to `start` and `first_lines`, one of the others reads the whole."""

    @property
    def name(self) -> str: ...

    @property
    def document(self) -> Any:
        """The source as one JSON value or dictionary, if `start` has found it to be that."""

    def start(self, known: Collection[str]) -> Table:
        """The header and the first rows."""

    def first_lines(self) -> list[str]:
        """None, unless the source is plain text."""

    def lines(self) -> Iterator[str]: ...

    def whole(self, known: Collection[str]) -> Table:
        """With its rows in a list."""

    def streamed(self, known: Collection[str]) -> Table:
        """With batches in place of its rows."""


@contextmanager
def opened(source: Any, request: Request) -> Iterator[Opened]:
    if isinstance(source, str | os.PathLike):
        with open_source(source, None) as file:
            yield _File(file, request.encoding, request.sheet)
    else:
        yield _InMemory(source, request.encoding, request.sheet)


class _File:
    def __init__(self, source: Source, encoding: str | None, sheet: str | None) -> None:
        self._source, self._encoding, self._sheet = source, encoding, sheet
        self.name = source.name

    @property
    def document(self) -> Any:
        return self._source.document

    def start(self, known: Collection[str]) -> Table:
        self._restart(MAX_HELD_BYTES, is_last=False)
        # A workbook is read only this far. JSON that is not streamed is parsed once, and kept.
        rows = HEADER_SEARCH_ROWS if self._source.is_workbook else MAX_ROWS
        return first_rows(batches_in(self._source, known, MAX_HELD_BYTES, rows, self._encoding, self._sheet))

    def first_lines(self) -> list[str]:
        if self._source.is_workbook or self._source.is_json(self._encoding):
            return []
        return list(islice(self._text(MAX_HELD_BYTES, is_last=False), HEADER_SEARCH_ROWS))

    def lines(self) -> Iterator[str]:
        return self._text(MAX_BYTES, is_last=True)

    def whole(self, known: Collection[str]) -> Table:
        self._restart(MAX_BYTES, is_last=True)
        return held(table_in(self._source, known, MAX_BYTES, MAX_ROWS, self._encoding, self._sheet), MAX_ROWS)

    def streamed(self, known: Collection[str]) -> Table:
        self._source.restart(is_last=True)
        table = batches_in(self._source, known, MAX_HELD_BYTES, MAX_EXAMPLES, self._encoding, self._sheet)
        return checked_batches(table, MAX_EXAMPLES)

    def _text(self, max_bytes: int, *, is_last: bool) -> Lines:
        self._restart(max_bytes, is_last=is_last)
        return self._source.lines(self._encoding)

    def _restart(self, max_bytes: int, *, is_last: bool) -> None:
        self._source.restart(is_last=is_last)
        self._source.limit_size(max_bytes, of_whole=is_last)


class _InMemory:
    def __init__(self, source: Any, encoding: str | None, sheet: str | None) -> None:
        self._options, self._all, self._head = (encoding, sheet), source, source
        self.document = source if isinstance(source, Mapping) else None
        self.name = "the dictionary"
        if sources.is_frame(source):
            self.name, self._head = "the DataFrame", source.head(HEADER_SEARCH_ROWS)
        elif self.document is None:
            sources.check_in_memory(source, encoding, sheet)
            records = iter(source)
            self.name, self._head = "the records", list(islice(records, HEADER_SEARCH_ROWS))
            self._all = chain(self._head, records)

    def start(self, known: Collection[str]) -> Table:
        return first_rows(sources.in_batches(self._head, *self._options))

    def first_lines(self) -> list[str]:
        return []

    def lines(self) -> Iterator[str]:
        return iter(())

    def whole(self, known: Collection[str]) -> Table:
        return sources.load(self._all, known, *self._options)

    def streamed(self, known: Collection[str]) -> Table:
        return sources.in_batches(self._all, *self._options)
