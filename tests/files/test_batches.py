"""Batches must hold just what the rows hold, line numbers and faults included."""

import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactbound import InvalidInput, LimitExceeded
from exactbound.files import open_table
from exactbound.files.reader import open_batched
from exactbound.files.table import all_clean

KNOWN = ["a", "b", "c"]


def by_batches(path, **limits):
    with open_batched(path, KNOWN, **{"max_rows": 10**6, "max_held_bytes": 10**6, **limits}) as table:
        rows = []
        for batch in table.batches:
            columns = [all_clean(batch.column(index)) for index in range(len(table.columns))]
            rows += zip(batch.lines, zip(*columns, strict=True), strict=True)
    return table.columns, rows, table.notes


def by_rows(path):
    with open_table(path, KNOWN) as table:
        rows = [tuple(row) for row in table.rows]
    return table.columns, rows, table.notes


def outcome(read, path):
    try:
        return read(path)
    except InvalidInput as error:
        return str(error)


ODD_LINES = [
    *("", " ", ",,", '"","",""', "\xa0,,", "```", "\ufeff1,2,3", " 1 , x y ,\t3", "e\u0301,\xa0é,3", "1,,", ",,3"),
    *('"1,5",2,3', '1,"two\nlines",3', '1,"a\n\n4,5,6\nb",3', '1,"say ""x""",3', '1,5",3', '1,"open,3', '1,"x"y,3'),
    *("1,2", "1,2,3,4", "1,2,3,", "1,2\n1,2,3,4", "1,2,3,4,5,6,7", "1\0,2,3", "1,2,3,\x1e,4,5,6", "caf\udce9,2,3"),
]


@settings(max_examples=120)
@given(
    parts=st.lists(st.tuples(st.integers(0, 12), st.sampled_from(ODD_LINES)), max_size=4),
    separator=st.sampled_from(",;\t "),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    block=st.integers(1, 60),
    is_closed=st.booleans(),
)
def test_blocks_read_as_single_lines_do(tmp_path_factory, parts, separator, end, block, is_closed):
    lines = ["a,b,c", *(f"{n},x,y" for n in range(8))]
    for regular, odd in parts:
        lines += [*(f"{n},p,q" for n in range(regular)), odd]
    text = "\n".join([*lines, *["7,8,9"] * 5]).replace(",", separator) + ("\n" if is_closed else "")
    path = tmp_path_factory.getbasetemp() / "odd.csv"
    path.write_bytes(text.replace("\n", end).encode("utf-8", "surrogateescape"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("exactbound.files.delimited.HEADER_SEARCH_ROWS", 4)
        patch.setattr("exactbound.files.source._BLOCK_CHARACTERS", block)
        quick = outcome(by_batches, path)
        patch.setattr("exactbound.files.source._is_plain", lambda _: False)
        slow = outcome(by_rows, path)
    if isinstance(slow, str) and quick != slow:
        # Of two faults close together, either may be met first.
        assert len(parts) > 1 and isinstance(quick, str)
    else:
        assert quick == slow


@pytest.mark.parametrize("line", ["{},x,y", '"{}","x","y"'])
def test_regular_lines_are_not_read_one_by_one(tmp_path, monkeypatch, line):
    from exactbound.files import delimited

    path = tmp_path / "long.csv"
    path.write_text("a,b,c\n\n" + "".join(line.format(n) + "\n" for n in range(50_000)))
    cleaned = []
    monkeypatch.setattr(delimited, "clean", lambda cell: cleaned.append(cell) or cell)
    _, rows, _ = by_batches(path)
    assert (len(rows), rows[-1]) == (50_000, (50_002, ("49999", "x", "y")))
    assert len(cleaned) < 3 * 4000


@pytest.mark.parametrize(
    ("name", "head", "line"), [("a.csv", "a,b\n", "1,{}\n"), ("a.jsonl", "", '{{"a":1,"b":"{}"}}\n')]
)
def test_long_files_are_streamed(tmp_path, name, head, line):
    path = tmp_path / name
    path.write_text(head + line.format("x" * 1000) * 5000)
    tracemalloc.start()
    try:
        with open_batched(path, KNOWN, max_rows=10**6, max_held_bytes=1000) as table:
            assert sum(len(batch.column(1)) for batch in table.batches) == 5000
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 4
    finally:
        tracemalloc.stop()


def test_json_lines_keep_their_line_numbers_and_note_a_late_key(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text('{"a": 1.50, "b": true}\n\n' * 150 + '{"A": "x", "c": 3}\n')
    columns, rows, notes = by_batches(path)
    assert (columns, rows[1], rows[-1]) == (("a", "b"), (3, ("1.50", "true")), (301, ("x", "")))
    assert notes == [f"{path}, line 301: 'c' is not read, as the first records lack it"]


@pytest.mark.parametrize(
    ("last", "message"),
    [('{"a": 1,}', "not valid JSON"), ('{"a": 1, "a": 2}', "appears twice"), ("[1]", "not an object")],
)
def test_a_bad_json_line_is_named(tmp_path, last, message):
    path = tmp_path / "a.jsonl"
    path.write_text('{"a": 1}\n' * 200 + last)
    with pytest.raises(InvalidInput, match=f"line 201.*{message}"):
        by_batches(path)


def test_limits(tmp_path):
    path = tmp_path / "a.json"
    path.write_text(json.dumps([{"a": 1}] * 5000, indent=1))
    assert len(by_batches(path)[1]) == 5000
    with pytest.raises(LimitExceeded, match="20,000 bytes"):
        by_batches(path, max_held_bytes=20_000)
    with pytest.raises(LimitExceeded, match="4,999 rows"):
        by_batches(path, max_rows=4999)
