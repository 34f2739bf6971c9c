import random
import re

import openpyxl
import pytest

from exactbound.errors import InvalidInput
from exactbound.files import PlainNumber, Row, Table, column_numbers, read_numbers


def table_of(cells, separator=",", beside="x"):
    rows = [Row(line, (cell, beside)) for line, cell in enumerate(cells, 2)]
    return Table("t.csv", ("value", "other"), rows, "line", separator)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("0,380", "0.380"),
        ("1,234.50", "1234.50"),
        ("1.234.567", "1234567"),
        ("12,34,567", "1234567"),
        ("1’234.5", "1234.5"),
        ("−,5", "-0.5"),
        ("+1,250E-03", "1.250e-03"),
        ("７６．１０％", "76.10%"),
        ("1/3", "1/3"),
        ("2^-1100", "2^-1100"),
    ],
)
def test_written_digits_are_kept(cell, expected):
    assert column_numbers(table_of([cell]), 0) == [expected]


@pytest.mark.parametrize("cell", ["n/a", "NaN", "inf", "10²", "1,23,4", "1 2", "~3", "76.1 ± 0.2", ".", "%", "5k"])
def test_anything_else_is_not_a_number(cell):
    with pytest.raises(InvalidInput, match=r"t\.csv, line 3, column 'value': .* is not a number"):
        column_numbers(table_of(["1", cell]), 0)


@pytest.mark.parametrize(
    ("table", "options", "expected"),
    [
        (table_of(["1,234", "0,5"]), {}, "1.234"),
        (table_of(["1,234", "0.5"]), {}, "1234"),
        (table_of(["1.234"], beside="0,5"), {}, "1234"),
        (table_of(["100,000"], beside="0.5"), {"kind": "count"}, "100000"),
        (table_of(["100.000"]), {"kind": "count", "decimal": "."}, "100.000"),
        (table_of(["76,125"]), {"kind": "rate"}, "76.125"),
        (table_of(["1,234"]), {"decimal": ","}, "1.234"),
        (table_of([PlainNumber("1.234"), "0,5"]), {}, "1.234"),
    ],
)
def test_evidence_settles_three_digits_after_a_mark(table, options, expected):
    assert column_numbers(table, 0, **options)[0] == expected
    assert not table.notes


@pytest.mark.parametrize(("cell", "separator"), [("10,000", ","), ("10.000", ";")])
def test_the_usual_thousands_separator_in_a_count_is_noted(cell, separator):
    table = table_of([cell], separator)
    assert column_numbers(table, 0, "count") == ["10000"]
    assert "as 10000" in table.notes[0]


@pytest.mark.parametrize(
    ("table", "kind", "message"),
    [
        (table_of(["1,234"]), "real", "could be 1234 or 1.234"),
        (table_of(["1.234"], ";"), "real", "could be 1.234 or 1234"),
        (table_of(["10.000"]), "count", "could be 10.000 or 10000"),
        (table_of(["0.5", "0,5"]), "real", "like '0.5' in line 2"),
        (table_of(["5%"]), "count", "is a percentage"),
        (table_of([""]), "real", "is empty"),
    ],
)
def test_doubt_is_an_error(table, kind, message):
    with pytest.raises(InvalidInput, match=re.escape(message)):
        column_numbers(table, 0, kind)


def test_only_the_chosen_rows_are_read():
    table = table_of(["", "2", "n/a"])
    assert column_numbers(table, 0, rows=table.rows[1:2]) == ["2"]


def test_any_local_style_gives_the_digits_back():
    rng = random.Random(1)
    for _ in range(300):
        decimal, thousands = rng.choice([".,", ",.", ", ", ".'", ",\xa0"])
        values = [(rng.randrange(10 ** rng.randrange(9)) + rng.random(), rng.randrange(5)) for _ in range(4)]
        values.append((0.5, 1))
        cells = [f"{x:,.{n}f}".translate({ord("."): decimal, ord(","): thousands}) for x, n in values]
        assert column_numbers(table_of(cells), 0) == [f"{x:.{n}f}" for x, n in values]


@pytest.mark.parametrize(
    "content",
    [
        "0.50\n-0.25\n1\n",
        "0,50\r\n-0,25\r\n1",
        "Margin\n0,50\n\n-0,25\n1\n",
        "My run\n\nmargin\n0.50\n-0.25\n1\n",
        '"V1"\n0.50\n-0.25\n1\n',
        "0.50,-0.25,1",
        "margin\n0.50, -0.25, 1\n",
        "0.50 -0.25\t1",
        "0,50 -0,25 1",
        "0,50;-0,25;1",
        "[0.50, -0.25, 1]",
        '{"margins": [0.50, -0.25, 1]}',
        '[{"id": 1, "margin": 0.50}, {"id": 2, "margin": -0.25}, {"id": 3, "margin": 1}]',
        "id;margin\n7;0,50\n8;-0,25\n9;1\n",
        'A report\n""\nmargin\n0.50\n-0.25\n1\n',
        "margin;\n0,50;\n-0,25;\n1;\n",
        '"","x"\n"1",0.50\n"2",-0.25\n"3",1\n',
        '"margin"\n"1" 0.50\n"2" -0.25\n"3" 1\n',
        ",0\n0,0.50\n1,-0.25\n2,1\n",
    ],
)
def test_lists_of_numbers(tmp_path, content):
    (tmp_path / "list").write_text(content)
    assert read_numbers(tmp_path / "list", ["margin", "margins"]) == ["0.50", "-0.25", "1"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("NaN\n0.5\n0.2\n", "line 1"),
        ("about 0.5\n0.5\n0.2\n", "line 1"),
        ("0.5\noops\n", "line 2"),
        ("0.5,,0.2", "item 2"),
        ("[0.5, null]", "item 2"),
        ("0,5", "one number or several"),
        ("a,b\n0.1,0.2\n", "several columns"),
        ("0.1 0.2\n0.3 0.4\n", "several columns"),
        ("margin\n", "no rows"),
    ],
)
def test_a_list_never_loses_an_entry(tmp_path, content, message):
    (tmp_path / "list").write_text(content)
    with pytest.raises(InvalidInput, match=message):
        read_numbers(tmp_path / "list", ["margin"])


@pytest.mark.parametrize(
    "rows", [[[0.5], [-1]], [[0.5, -1]], [["x"], [0.5], [-1]], [["id", "margin"], [1, 0.5], [2, -1]]]
)
def test_lists_in_a_workbook(tmp_path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "list.xlsx")
    assert read_numbers(tmp_path / "list.xlsx", ["margin"]) == ["0.5", "-1"]


def test_other_columns_do_not_give_a_count_three_decimals():
    with pytest.raises(InvalidInput, match=r"could be 100\.000 or 100000"):
        column_numbers(table_of(["100.000"], beside="0.5"), 0, "count")


@pytest.mark.parametrize("content", ['margin\n""\n0.5\n', '[{"margin": 0.5}, {"margin": null}]'])
def test_a_missing_value_in_a_lone_column_is_an_error(tmp_path, content):
    (tmp_path / "list").write_text(content)
    with pytest.raises(InvalidInput, match="2: the value is missing"):
        read_numbers(tmp_path / "list", ["margin"])


def test_a_missing_value_below_a_title_keeps_its_line_number(tmp_path):
    (tmp_path / "list").write_text('A report\n""\nmargin\n0.5\n""\n1\n')
    with pytest.raises(InvalidInput, match="line 5: the value is missing"):
        read_numbers(tmp_path / "list", ["margin"])


def test_a_gap_in_a_list_is_noted(tmp_path, capsys):
    (tmp_path / "list").write_text("margin\n0.5\n\n0.2\n")
    assert read_numbers(tmp_path / "list", ["margin"]) == ["0.5", "0.2"]
    assert "line 3: blank" in capsys.readouterr().err
