"""Reads users' tables as rows of text, and writes files whole or not at all. See docs/formats/files.md."""

from exactbound.files.number_lists import read_numbers
from exactbound.files.number_text import column_numbers
from exactbound.files.reader import open_table, read_table
from exactbound.files.table import PlainNumber, Row, Table, column_key, says_percent
from exactbound.files.writer import open_whole, write_whole

__all__ = [
    "PlainNumber",
    "Row",
    "Table",
    "column_key",
    "column_numbers",
    "open_table",
    "open_whole",
    "read_numbers",
    "read_table",
    "says_percent",
    "write_whole",
]
