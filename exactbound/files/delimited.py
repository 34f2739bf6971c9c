"""Streams CSV and its relatives, after finding the separator and the header in the first lines."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from exactbound.errors import InvalidInput
from exactbound.files.lines import FilledLines, Lines
from exactbound.files.source import Source, empty
from exactbound.files.table import (
    BATCH_ROWS,
    HEADER_SEARCH_ROWS,
    Batch,
    RaggedRow,
    Row,
    Table,
    clean,
    column_keys,
    header_score,
    no_header,
)

# In order of preference. Tab leads so that a lone column keeps its decimal commas.
_SEPARATORS = "\t;,| "
_LINE_END = "\x1e"
_QUOTED = re.compile(r'"[^"]*"')
_NUMBERED_IN_QUOTES = re.compile(r'"\d+"([\t;, ])\S')


class Header(NamedTuple):
    score: int
    offset: int  # how many lines stand above it
    separator: str


def first_lines(lines: Iterator[str]) -> list[str]:
    """Take the lines in which the header is sought."""
    sample: list[str] = []
    filled = 0
    for line in islice(lines, 100 * HEADER_SEARCH_ROWS):
        sample.append(line)
        if line.strip():
            filled += 1
        if filled == HEADER_SEARCH_ROWS:
            break
    return sample


def find_header(sample: list[str], known: Collection[str]) -> Header | None:
    keys = column_keys(known)
    candidates: list[tuple[tuple[int, int, int], Header]] = []
    for separator in _SEPARATORS:
        for offset in range(len(sample)):
            if not sample[offset].strip():
                continue
            # Each line gets a fresh start, so that a stray quote in a title cannot swallow the header.
            try:
                cells = next(csv.reader(sample[offset:], delimiter=separator, skipinitialspace=True))
            except csv.Error:
                continue
            score = header_score(cells, keys)
            if separator == " " and not _splits_at_spaces(sample[offset:], len(cells), score):
                continue
            if score:
                # Punctuation is no part of a name, so an unsplit "margin;" would match too.
                candidates.append(((score, -offset, len(cells)), Header(score, offset, separator)))
    return max(candidates, key=lambda candidate: candidate[0])[1] if candidates else None


def _splits_at_spaces(lines: list[str], width: int, score: int) -> bool:
    """Tell a header that is separated by spaces from a title that mentions some columns."""
    below = next((line for line in lines[1:] if line.strip()), "")
    # Where spaces only follow another separator, they would also split a name such as "train accuracy".
    header, row = _QUOTED.sub("", lines[0]), _QUOTED.sub("", below)
    if any(f"{other} " in header and f"{other} " in row for other in ",;|"):
        return False
    return (score > 1 or '"' in lines[0]) and len(below.split()) >= width - 1 > 0 and bool(re.search(r"\d", below))


def read_delimited(source: Source, lines: Lines, known: Collection[str], *, keep_ragged: bool = False) -> Table:
    """The table's rows and its batches draw on the same lines, so only one of them may be read."""
    sample = first_lines(lines)
    first = next((line.strip() for line in sample if line.strip()), None)
    if first is None:
        raise empty(source.name)
    header = find_header(sample, known)
    if header is None:
        raise no_header(source.name, known, first)
    if any(line.strip() and not line.lower().startswith("sep=") for line in sample[: header.offset]):
        source.notes.append(f"{source.name}: skipped the text above the header on line {header.offset + 1}")

    separator = header.separator
    below = "".join(sample[header.offset + 1 : header.offset + 2])
    numbered = _NUMBERED_IN_QUOTES.match(below)
    if numbered and separator not in sample[header.offset]:
        separator = numbered[1]  # a lone column from R: only its rows show the separator
    lines.put_back(sample[header.offset :])
    records = _records(source.name, lines, separator)
    columns = next(records).cells
    start = list(islice(records, 3))
    if _has_unnamed_row_names(columns, start, below):
        columns = ("", *columns)
    rows = _fitted(source.name, chain(start, records), columns, keep_ragged)
    batches = _batches(source.name, start, lines, separator, columns)
    return Table(source.name, columns, rows, "line", separator, source.notes, batches=batches)


def _batches(name: str, start: list[Row], lines: Lines, separator: str, columns: tuple[str, ...]) -> Iterator[Batch]:
    """A block whose lines are all regular is split at once. Any other goes row by row, which finds its faults."""
    rows = start
    while True:
        if rows:
            yield Batch.of(list(_fitted(name, rows, columns, keep_ragged=False)))
        while (block := lines.next_filled()) and (batch := _split(block, lines.taken + 1, separator, len(columns))):
            lines.skip_filled()
            yield batch
        rows = []
        for row in _records(name, lines, separator):
            rows.append(row)
            if len(rows) == BATCH_ROWS or lines.next_filled():
                break
        if not rows:
            return


def _split(block: FilledLines, first: int, separator: str, width: int) -> Batch | None:
    """None unless each line is one row with `width` cells."""
    if _LINE_END in block:
        return None
    # Each line end becomes a cell of its own. The rows are regular if those all fall in one column.
    text, step = block.replace("\n", f"{separator}{_LINE_END}{separator}"), width + 1
    if '"' in block or separator == " " or len(block) > csv.field_size_limit():
        try:
            cells = next(_reader([text], separator))
        except csv.Error:
            return None
    else:
        cells = text.split(separator)
    cells.pop()
    if len(cells) != block.size * step or cells[width::step].count(_LINE_END) != block.size:
        return None
    return Batch(range(first, first + block.size), lambda index: cells[index::step])


def _reader(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    # Strict, since otherwise an unclosed quote would silently swallow the rows after it.
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _records(name: str, lines: Lines, separator: str) -> Iterator[Row]:
    line = lines.taken + 1
    try:
        for record in _reader(lines, separator):
            cells = tuple(map(clean, record))
            if any(cells):
                yield Row(line, cells)
            line = lines.taken + 1
    except csv.Error as error:
        raise InvalidInput(
            f"{name}, line {line}: a quote is unclosed or misplaced, or a cell is too long ({error}); "
            "put the whole cell in quotes and double any quote inside it"
        ) from None


def _has_unnamed_row_names(columns: tuple[str, ...], rows: list[Row], first_line: str) -> bool:
    """Recognise R's write.table, whose header is one cell short.

    An unquoted 10,000 also makes a row one cell too long, so the first cells must look like R's.
    """
    if not rows or any(len(row.cells) != len(columns) + 1 or not row.cells[-1] for row in rows):
        return False
    return bool(_NUMBERED_IN_QUOTES.match(first_line)) or [row.cells[0] for row in rows] == ["1", "2", "3"]


def _fitted(name: str, rows: Iterable[Row], columns: tuple[str, ...], keep_ragged: bool) -> Iterator[Row]:
    width = len(columns)
    named = max(index for index, column in enumerate(columns) if column) + 1
    for row in rows:
        count = len(row.cells)
        if count == width:
            yield row
        elif count >= named and not any(row.cells[named:]):
            yield Row(row.line, row.cells[:named] + ("",) * (width - named))
        else:
            remedy = (
                "put quotes round any cell that holds the separator"
                if count > named
                else "add the missing cells, even if empty, or delete the line"
            )
            cells = "1 cell" if count == 1 else f"{count} cells"
            fault = f"{name}, line {row.line}: {cells} where the header has {width}; {remedy}"
            if not keep_ragged:
                raise InvalidInput(fault)
            ragged = RaggedRow(row.line, ("",) * width)
            ragged.fault = fault
            yield ragged
