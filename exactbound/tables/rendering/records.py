"""The formats that programs read: CSV and JSON."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from exactbound.results.enclosure import Side
from exactbound.tables.certificate import row_fields
from exactbound.tables.model import Claim, Contents, Entry
from exactbound.tables.rendering.caption import caption, failure_probability, row_failures

# Tabs and line ends stay, since CSV can quote them. The last two ranges reverse the direction of text.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")


def rows(contents: Contents) -> list[dict[str, Any]]:
    return [
        {**row_fields(line.entry), "name": line.entry.name, **_bounds(line.claims), **_further(contents, index)}
        for index, line in enumerate(contents.lines)
    ]


def _further(contents: Contents, index: int) -> dict[str, Any]:
    """The keys that only some tables have."""
    entry = contents.lines[index].entry
    keys: dict[str, Any] = entry.group._asdict() if contents.has_groups else {}
    if contents.has_variants:
        keys["variant"] = entry.variant or None
    if contents.style.bold:
        keys["bold"] = index in contents.bold_lines
    if contents.style.baseline is not None:
        contrast = contents.differences.get(index)
        ends = _bounds({} if contrast is None else contrast.claims)
        keys |= {f"difference_{side}": shown for side, shown in ends.items()}
        keys["paired"] = None if contrast is None else contrast.counts is not None
    return keys


def as_json(contents: Contents) -> str:
    failure = failure_probability(contents)
    return json_lines(
        {
            "caption": caption(contents),
            "delta": contents.delta,
            "failure_probability": None if failure is None else str(failure),
            "simultaneous": contents.simultaneous,
            "quantity": contents.quantity,
            "percent": contents.percent,
            **({} if contents.style.baseline is None else {"baseline": contents.style.baseline}),
            "rows": rows(contents),
        }
    )


def json_lines(document: Mapping[str, object]) -> str:
    """JSON with each row or claim on a line of its own."""

    def laid_out(value: object) -> str:
        if isinstance(value, list):
            return "[\n    " + ",\n    ".join(map(json.dumps, value)) + "\n  ]"
        return json.dumps(value)

    return "{\n" + ",\n".join(f'  "{key}": {laid_out(value)}' for key, value in document.items()) + "\n}\n"


def as_csv(contents: Contents) -> str:
    """A file with no room for a caption, so its last columns say what the bounds mean."""
    inputs = dict.fromkeys(name for line in contents.lines for name in _input_cells(line.entry))
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    # A spreadsheet that expects semicolons or tabs would split an unquoted name there.
    careful = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    header = ["name", "theorem", "examples", "fewest_errors", "most_errors", *inputs, "lower", "upper"]
    # With draws, delta is only a part of the chance of failure.
    failures = row_failures(contents) if any(line.entry.further_failures for line in contents.lines) else []
    last = ["failure_probability"] if failures else []
    writer.writerow([*header, "quantity", "delta", "scope", *last, *_further(contents, 0)])
    for index, line in enumerate(contents.lines):
        entry = line.entry
        (careful if any(c in entry.label + entry.group.title for c in ";\t\r") else writer).writerow(
            [
                _only_text(entry.name),
                entry.theorem.name,
                entry.examples,
                *(entry.errors or ("", "")),
                *(_input_cells(entry).get(name, "") for name in inputs),
                *(shown + contents.unit if shown else "" for shown in _bounds(line.claims).values()),
                contents.quantity,
                entry.delta or contents.delta,
                _scope(contents),
                *failures[index : index + 1],
                *(_further_cell(key, value, contents.unit) for key, value in _further(contents, index).items()),
            ]
        )
    return file.getvalue()


def _scope(contents: Contents) -> str:
    if contents.simultaneous:
        return "all rows"
    # A row's difference has a delta of its own.
    return "each interval" if contents.differences else "each row"


def _input_cells(entry: Entry) -> dict[str, str | int]:
    cells: dict[str, str | int] = {}
    for name, value in entry.arguments.items():
        if isinstance(value, list):
            cells[f"least_{name}"], cells[f"greatest_{name}"] = value
        else:
            cells[name] = value
    return cells


def _only_text(name: str) -> str:
    """A name that neither a spreadsheet nor a terminal will act on."""
    name = _CONTROL.sub(lambda control: ascii(control[0])[1:-1], name)
    is_formula = unicodedata.normalize("NFKC", name).lstrip().startswith(("=", "+", "-", "@"))
    return f"'{name}" if is_formula else name


def _further_cell(key: str, value: str | bool | None, unit: str) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    return value.removeprefix("+") + unit if key.startswith("difference") else _only_text(value)


def _bounds(claims: Mapping[Side, Claim]) -> dict[str, str | None]:
    lower, upper = claims.get("lower"), claims.get("upper")
    return {"lower": lower.shown if lower else None, "upper": upper.shown if upper else None}
