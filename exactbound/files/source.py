"""Opens a file or standard input within a size limit, and decodes it line by line."""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any, BinaryIO

from exactbound.errors import InvalidInput, LimitExceeded
from exactbound.files.lines import FilledLines, Lines

FilePath = str | os.PathLike[str]

# Without this limit, a file with no line ends would have to be held in memory. A million floats fit.
MAX_LINE_CHARACTERS = 2**25
# Beyond one for each filled line. A spreadsheet may save all of its 1,048,576 rows, however few are filled.
MAX_BLANK_LINES = 1_100_000

_HEAD_BYTES = 4096
# Few enough that a block's cells stay in the processor's cache.
_BLOCK_CHARACTERS = 2**13
# UTF-32 comes first because its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls or a password-protected workbook",
    b"\x1f\x8b": "compressed with gzip",
    b"%PDF-": "a PDF",
    b"PAR1\x15": "a Parquet file",
    b"\x93NUMPY": "a NumPy array",
}
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_FILLED = re.compile(r'[^\s,;|"\0\ufeff\u200b]')
_BLANK_LINE = re.compile(r'\n[\s,;|"\0\ufeff\u200b]*?\n')
_CODE_FENCE = re.compile(r"```\w*\s*")


@dataclass
class Source:
    name: str
    head: bytes  # the first bytes, which `stream` also delivers
    stream: io.BufferedReader
    size: int = 0  # in bytes, if that is known beforehand
    notes: list[str] = field(default_factory=list)
    document: Any = None  # the whole as JSON, once it is parsed

    @property
    def is_workbook(self) -> bool:
        return self.head.startswith(b"PK\x03\x04")

    def check_sheet(self, sheet: str | None) -> None:
        if sheet is not None and not self.is_workbook:
            raise InvalidInput(f"{self.name}: not an xlsx workbook, so it has no sheet to choose")

    def limit_size(self, max_bytes: int, *, of_whole: bool = True) -> None:
        """Set a limit that depends on the format, once that is known: on the whole, or only on what is read of it."""
        assert isinstance(self.stream.raw, _Metered)
        if of_whole:
            _check_size(self.name, self.size, max_bytes)
        self.stream.raw.max_bytes = max_bytes

    def restart(self, *, is_last: bool) -> None:
        """Go back to the first byte, even of a pipe. Until the last pass, whatever is read stays in memory."""
        assert isinstance(self.stream.raw, _Metered)
        self.stream, self.notes = io.BufferedReader(self.stream.raw.restarted(is_last)), []

    def is_json(self, encoding: str | None) -> bool:
        if self.name.lower().endswith((".json", ".jsonl", ".ndjson")):
            return True
        start = self.head.decode(self._encoding(encoding) or "utf-8", "replace")
        # A title such as "[draft] results" is not JSON.
        return re.match(r'\ufeff?\s*(```\w*\s*)?(\{\s*["}]|\[\s*([\[\]{"]|-?\d))', start) is not None

    def lines(self, encoding: str | None) -> "Lines":
        """Each line, with its line end turned into a line feed."""
        return Lines(self._blocks(encoding))

    def _blocks(self, encoding: str | None) -> Iterator[str]:
        """Yield whole lines: many at once where none needs attention, and otherwise one by one."""
        encoding = self._encoding(encoding)
        errors = "strict" if encoding else "surrogateescape"
        text = io.TextIOWrapper(self.stream, encoding or "utf-8", errors)
        noted, number, blank_surplus = False, 0, 0
        try:
            while block := text.read(_BLOCK_CHARACTERS):
                block += text.readline(MAX_LINE_CHARACTERS + 1)
                if _is_plain(block):
                    filled = FilledLines(block)
                    filled.size = block.count("\n")
                    number += filled.size
                    blank_surplus -= filled.size
                    yield filled
                    continue
                for line in io.StringIO(block):
                    number += 1
                    if len(line) > MAX_LINE_CHARACTERS:
                        raise LimitExceeded(
                            f"{self.name}, line {number}: longer than the limit of "
                            f"{MAX_LINE_CHARACTERS:,} characters; break it into lines"
                        )
                    if line == "\n" or not _FILLED.search(line) or _CODE_FENCE.fullmatch(line):
                        blank_surplus += 1
                        if blank_surplus > MAX_BLANK_LINES:
                            raise LimitExceeded(f"{self.name}: more than the limit of {MAX_BLANK_LINES:,} blank lines")
                    else:
                        blank_surplus -= 1
                    if not line.isascii() and _UNDECODED_BYTE.search(line):
                        line = line.encode("utf-8", "surrogateescape").decode("cp1252")
                        if not noted:
                            noted = True
                            self.notes.append(
                                f"{self.name}, line {number}: not UTF-8, so read as Windows-1252; "
                                "if names look wrong, save the file as UTF-8"
                            )
                    line = line.removeprefix("\ufeff")
                    yield "\n" if _CODE_FENCE.fullmatch(line) else line
        except UnicodeError:
            raise InvalidInput(
                f"{self.name}: not text in {encoding or 'UTF-8 or Windows-1252'}; save it as UTF-8"
            ) from None

    def _encoding(self, requested: str | None) -> str | None:
        """Return the encoding, or None if it is UTF-8 or Windows-1252 and only the lines can tell."""
        for mark, encoding in _BYTE_ORDER_MARKS.items():
            if self.head.startswith(mark):
                return encoding
        if requested:
            try:
                b"0".decode(requested, "replace")
            except (LookupError, ValueError):
                raise InvalidInput(f"unknown encoding {requested!r}; use a name such as cp1251") from None
            return requested
        # In UTF-16 every other byte of a digit or a Latin letter is zero.
        even, odd = self.head[0::2].count(0), self.head[1::2].count(0)
        if max(even, odd) > len(self.head) / 4 + 4 * min(even, odd):
            return "utf-16-le" if odd > even else "utf-16-be"
        if len(re.findall(rb"[\x01-\x08\x0e-\x19]", self.head)) > len(self.head) / 50:
            raise InvalidInput(f"{self.name}: not a text file; save the table as CSV, TSV, JSON or xlsx")
        return None


def _is_plain(block: str) -> bool:
    """Whether the block is complete lines, of which none is blank, too long or in need of repair."""
    if len(block) > MAX_LINE_CHARACTERS or not block.endswith("\n") or "```" in block:
        return False
    if not block.isascii() and ("\ufeff" in block or _UNDECODED_BYTE.search(block)):
        return False
    return not _BLANK_LINE.search("\n" + block)


@contextmanager
def open_source(path: FilePath, max_bytes: int | None) -> Iterator[Source]:
    name = "standard input" if path == "-" else os.fspath(path)
    name = name if name.isprintable() else repr(name)
    with ExitStack() as stack:
        try:
            file = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
            size = 0 if path == "-" else os.fstat(file.fileno()).st_size
            _check_size(name, size, max_bytes)
            head = file.read(_HEAD_BYTES)
        except OSError as error:
            raise _unreadable(name, error) from None
        if not head.strip() and len(head) < _HEAD_BYTES:
            raise empty(name)
        for signature, kind in _OTHER_FORMATS.items():
            if head.startswith(signature):
                raise InvalidInput(f"{name}: this is {kind}; save the table as CSV, TSV, JSON or xlsx")
        yield Source(name, head, io.BufferedReader(_Metered(name, head, file, max_bytes)), size)


def empty(name: str) -> InvalidInput:
    return InvalidInput(f"{name}: the file is empty")


def _unreadable(name: str, error: OSError) -> InvalidInput:
    return InvalidInput(f"cannot read {name}: {error.strerror or error}")


def _check_size(name: str, size: int, max_bytes: int | None) -> None:
    if max_bytes is not None and size > max_bytes:
        raise LimitExceeded(f"{name}: larger than the limit of {max_bytes:,} bytes")


class _Metered(io.RawIOBase):
    """Replays the head and counts the bytes, since a pipe can be neither rewound nor measured."""

    def __init__(self, name: str, head: bytes, file: BinaryIO, max_bytes: int | None) -> None:
        self._name, self._head, self._file, self.max_bytes = name, io.BytesIO(head), file, max_bytes
        self._count = 0
        self._kept, self._keeps = [head], False

    def restarted(self, is_last: bool) -> "_Metered":
        assert self._keeps or not self._count
        again = _Metered(self._name, b"".join(self._kept), self._file, None)
        again._keeps = not is_last
        return again

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._head.read(len(buffer))
            if not data:
                data = self._file.read(len(buffer))
                if self._keeps:
                    self._kept.append(data)
        except OSError as error:
            raise _unreadable(self._name, error) from None
        self._count += len(data)
        _check_size(self._name, self._count, self.max_bytes)
        buffer[: len(data)] = data
        return len(data)
