"""The `margin` command passes its options and its limits to the reader."""

import json

import openpyxl
import pytest


@pytest.fixture
def margin(cli, tmp_path):
    def run(content, flags=""):
        (tmp_path / "margins").write_bytes(content.encode() if isinstance(content, str) else content)
        return cli(f"margin --mu 2 --json {flags}", tmp_path / "margins")

    return run


def test_flags_settle_what_the_file_leaves_in_doubt(margin, tmp_path):
    assert "one number or several" in margin("0,5").refusal
    assert margin("0,5", "--decimal ,").json == margin("0.5").json
    assert margin("margin\n0.5\n".encode("cp037"), "--encoding cp037").json == margin("0.5").json
    book = openpyxl.Workbook()
    book.active.append([0.25])
    book.create_sheet("Second").append([0.5])
    book.save(tmp_path / "book.xlsx")
    saved = (tmp_path / "book.xlsx").read_bytes()
    assert "choose a sheet" in margin(saved).refusal
    assert margin(saved, "--sheet second").json == margin("0.5").json


@pytest.mark.parametrize("flags", ["--decimal x", "--encoding nonsense", "--encoding undefined", "--sheet one"])
def test_bad_flags_are_refused(margin, flags):
    assert flags.split()[0][2:] in margin("0.5", flags).refusal


@pytest.mark.parametrize("count", [6, 500])
@pytest.mark.parametrize("write", ["\n".join, " ".join, ";".join, json.dumps, lambda items: f"[{','.join(items)}]"])
def test_the_limit_on_margins_holds_in_every_layout(margin, monkeypatch, write, count):
    monkeypatch.setattr("exactbound.cli.commands.margin.MAX_MARGINS", 5)
    assert margin(write(["0.5"] * 5)).json["examples"] == 5
    assert "limit of 5 rows" in margin(write(["0.5"] * count)).refusal


def test_a_file_that_is_too_large_is_not_read(cli, tmp_path):
    with open(tmp_path / "margins", "wb") as file:
        file.truncate(2**26 + 1)
    assert "67,108,864 bytes" in cli("margin", tmp_path / "margins").refusal


def test_a_bad_margin_is_named_by_its_line(margin):
    assert "line 5: a margin must be between -1 and 1" in margin("id,margin\n1,0.5\n\n2,0.1\n3,1.5\n").refusal
    assert "item 2: a margin must be" in margin("[0.5, -3]").refusal


def test_a_long_file_is_not_to_be_split(margin, monkeypatch):
    monkeypatch.setattr("exactbound.cli.commands.margin.MAX_MARGINS", 5)
    refusal = margin("0.5\n" * 6).refusal
    assert "split" not in refusal and "margin_upper" in refusal


@pytest.mark.parametrize("blank", ["\n", " \t\n", ",,\r\n", "```\n"])
def test_blank_lines_have_a_limit_of_their_own(margin, cli, tmp_path, monkeypatch, blank):
    monkeypatch.setattr("exactbound.files.source.MAX_BLANK_LINES", 1000)
    assert "1,000 blank lines" in margin("0.5\n" + blank * 5000).refusal
    (tmp_path / "t").write_text("n,errors\n10,1\n" + blank * 5000)
    assert "1,000 blank lines" in cli("table", tmp_path / "t").refusal
    assert margin("0.5\n\n" * 5000).json["examples"] == 5000
