"""Help, and warnings about doubtful input."""

import re
import warnings

import pytest
import typer

from exactbound.cli.app import build
from exactbound.cli.commands import tail

COMMANDS = sorted(typer.main.get_command(build()).commands)


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_has_no_python_types_and_no_braces(cli, command):
    text = cli(f"{command} --help").out
    assert "--help" in text and not re.search(r"<(bool|str|int|list)|[{}]", text)


def test_usage_names_the_arguments(cli):
    assert "exactbound table [OPTIONS] FILE... " in cli("table --help").out
    assert "Missing argument 'FILE'" in cli("table").refusal


@pytest.mark.parametrize("action", ["ignore", "error", "default"])
@pytest.mark.parametrize("line", ["interval 10 10", "coverage 10 --at 0.5"])
def test_a_doubt_is_one_line_whatever_the_filters(cli, line, action):
    with warnings.catch_warnings(action=action):
        done = cli(f"{line} --delta 0.95")
    assert done.status == 0 and done.err.startswith("exactbound: warning: delta") and done.err.count("\n") == 1


def test_a_doubt_that_is_raised_twice_is_told_once(cli, tmp_path):
    done = cli("coverage 5 --at 0.5 --points 3 --delta 0.95 --plot", tmp_path / "coverage.svg")
    assert done.status == 0 and done.err.count("exactbound: warning:") == 1


def test_other_warnings_are_left_to_python(cli, monkeypatch):
    compute = tail.binomial_cdf

    def noisy(*arguments, **options):
        warnings.warn("another matter", RuntimeWarning, stacklevel=1)
        return compute(*arguments, **options)

    monkeypatch.setattr(tail, "binomial_cdf", noisy)
    with pytest.warns(RuntimeWarning, match="another matter"):
        assert cli("tail 1 2 0.5").err == ""


def test_a_tables_doubts_are_printed_once_as_notes(cli, tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("name,errors\nA,38\n")
    for line in (f"table {path} --examples 100 --json", "grid --errors 38 --examples 100 --json"):
        assert cli(f"{line} --confidence 90%").json == cli(f"{line} --delta 0.1").json != cli(line).json
        assert "not both" in cli(f"{line} --confidence 0.9 --delta 0.05").refusal
        told = cli(f"{line} --delta 0.95").err
        assert told.count("above 1/2") == 1 and "warning" not in told
