"""Holds today's code to the record of a release. It may add to that interface, and change nothing in it."""

import json
from pathlib import Path

import pytest

from tests.released import recording

RECORD = json.loads((Path(__file__).parent / "0.1.0.json").read_text())


def cut_to(current, released):
    """The current value, without the keys that were added since."""
    if isinstance(current, dict) and isinstance(released, dict):
        return {key: cut_to(current[key], each) for key, each in released.items() if key in current}
    if isinstance(current, list) and isinstance(released, list) and len(current) == len(released):
        return [cut_to(*pair) for pair in zip(current, released, strict=True)]
    return current


def assert_takes_the_same_calls(current, released):
    by_name = {each["name"]: each for each in current}
    for position, parameter in enumerate(released):
        now = by_name.pop(parameter["name"])
        assert now["kind"] == parameter["kind"]
        assert parameter["kind"] == "KEYWORD_ONLY" or current[position] is now
        assert parameter["default"] in (None, now["default"])
    assert [name for name, added in by_name.items() if added["default"] is None] == []


@pytest.fixture(scope="module")
def names():
    return recording.names()


@pytest.fixture(scope="module")
def outputs():
    return recording.outputs()


@pytest.mark.parametrize("name", RECORD["names"])
def test_a_released_name_keeps_its_signature_and_members(name, names):
    current, released = names[name], RECORD["names"][name]
    assert current.keys() == released.keys()
    if "parameters" in released:
        assert_takes_the_same_calls(current["parameters"], released["parameters"])
    for method, parameters in released.get("methods", {}).items():
        assert_takes_the_same_calls(current["methods"][method], parameters)
    for part in released.keys() & {"members", "bases", "items"}:
        assert set(released[part]) <= set(current[part])


def test_released_commands_keep_their_flags():
    assert cut_to(recording.flags(), RECORD["flags"]) == RECORD["flags"]


@pytest.mark.parametrize("expression", RECORD["values"])
def test_a_released_call_keeps_its_value(expression):
    released = RECORD["values"][expression]
    assert cut_to(recording.evaluated(expression), released) == released


@pytest.mark.parametrize("command", RECORD["outputs"])
def test_a_released_command_keeps_its_output(command, outputs):
    released = RECORD["outputs"][command]
    assert cut_to(outputs[command], released) == released
