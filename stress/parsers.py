"""Damaged numbers and files. Each must give a result or a named error."""

import io
import json
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from fractions import Fraction
from functools import cache
from pathlib import Path

import openpyxl

import exactbound as eb
from exactbound.cli.main import main
from exactbound.cli.status import Status
from exactbound.inputs import read_real
from exactbound.tables.certified import FORMATS
from exactbound.verify import verify_file
from stress.calls import Case
from stress.judges import require

_NUMBERS = ("0.05", "1/3", "1e-600", "2^-1100", "76.1%", "38", "1e9", "10**(-3)", "1_000", "-.5E+3", "0x1.8p-3")
_PIECES = (
    *"0159+-.,;:eE^*/_%()[]{}'\"\\ \t\r\n\0|#=\ufeff\u2212\u00a0\u0663\u00b2",
    *("nan", "inf", "NA", "null", "true", "e999999999999999", "e-999999999999999", "^99999999", "9" * 70, "9" * 5000),
    *("[" * 2000, "\\ud800", '""'),
)
_ROWS: list[dict[str, object]] = [
    {"name": "a", "examples": 100, "accuracy": "62.0%", "theorem": "holdout", "bits": "", "divergence": "", "size": ""},
    {"name": "b", "examples": 500, "accuracy": "90.2%", "theorem": "occam", "bits": 20, "divergence": "", "size": ""},
    {"name": "c", "examples": 900, "accuracy": "81%", "theorem": "pac-bayes", "bits": "", "divergence": 5, "size": ""},
    {
        "name": "d",
        "examples": 110,
        "accuracy": "97%",
        "theorem": "compression",
        "bits": "",
        "divergence": "",
        "size": 10,
    },
]
_MARGINS: list[dict[str, object]] = [{"margin": 0.5}, {"margin": -0.25}, {"margin": 0.125}]
_RESULTS: list[dict[str, object]] = [{"k": 3, "m": 10, "p": 0.5, "result": 0.171875}] * 2
_COMMANDS = {"table": _ROWS, "margin": _MARGINS, "audit binomial_cdf --results": _RESULTS}
_FORMS = ("csv", "csv", "tsv", "json", "xlsx")
_FIELDS: tuple[object, ...] = (
    None,
    True,
    -1,
    0,
    1,
    0.5,
    10**9,
    10**60,
    [],
    {},
    [0, 0],
    [0, 100],
    "0",
    "1",
    "1e-999999999999999",
    "1e60",
)


def number(case: Case) -> None:
    """Text that Python's Fraction reads must mean the same here."""
    text = _damaged(case, case.choice(_NUMBERS))
    calls: tuple[Callable[[], object], ...] = (
        lambda: case.call(eb.binomial_upper, 3, 10, text),
        lambda: case.call(eb.binomial_cdf, 3, text, "1/7"),
        lambda: case.call(eb.gaussian_tail, text),
        lambda: case.call(eb.error_counts, 1000, accuracy=text),
        lambda: case.call(eb.occam_upper, 3, 10, "0.05", bits=text),
    )
    with suppress(eb.InvalidInput):
        str(case.choice(calls)())
    if len(text) < 9:
        with suppress(ValueError, ZeroDivisionError):
            value = case.call(read_real, "x", text)
            if value.expanded_bits < 10**4:
                require(value.as_fraction() == Fraction(text), "was misread")


def file(case: Case) -> None:
    (command, rows), form = case.choice(list(_COMMANDS.items())), case.choice(_FORMS)
    harm = case.choices(("none", "cell", "text", "both", "byte"), (1, 9, 6, 2, 2))[0]
    if harm in ("cell", "both"):
        rows, row = [dict(each) for each in rows], case.randrange(len(rows))
        column = case.choice(list(rows[row]))
        rows[row][column] = _damaged(case, str(rows[row][column]))
    if form == "xlsx":
        data = _workbook(case, rows, harm in ("text", "both"))
    else:
        separator = "\t" if form == "tsv" else case.choice(",;")
        lines = (separator.join(map(str, cells)) for cells in (rows[0], *(row.values() for row in rows)))
        text = json.dumps(rows) if form == "json" else "\n".join(lines)
        encoding = case.choice(("utf-8", "utf-8", "utf-16", "cp1252"))
        data = (_damaged(case, text) if harm in ("text", "both") else text).encode(encoding, "replace")
    status = _run(case, command, form, _flipped(case, data) if harm == "byte" else data)
    require(harm != "none" or status == Status.DONE, "was refused, though undamaged")


def certificate(case: Case) -> None:
    """Most damage is to one field, since damaged JSON never reaches the checker's arithmetic."""
    if case.random() < 0.25:
        text = _damaged(case, _certificate())
    else:
        document = json.loads(_certificate())
        fields = case.choice((document, document["display"], *document["rows"], *document["claims"]))
        key = case.choice(list(fields))
        if isinstance(fields[key], str) and case.random() < 0.8:
            fields[key] = _damaged(case, fields[key])
        else:
            fields[key] = case.choice(_FIELDS)
        text = json.dumps(document)
    _run(case, "verify", "json", text.encode())


def _damaged(case: Case, text: str) -> str:
    for _ in range(case.choice((1, 1, 2, 4))):
        start = case.randint(0, len(text))
        end = start + case.choice((0, 0, 1, 1, 5))
        text = (
            text[:start]
            + case.choice((case.choice(_PIECES), case.choice(_PIECES), "", text[start:end] * 2))
            + text[end:]
        )
    return text


def _flipped(case: Case, data: bytes) -> bytes:
    place = case.randint(0, len(data))
    return data[:place] + case.randbytes(1) + case.choice((data[place + 1 :], b""))


def _workbook(case: Case, rows: list[dict[str, object]], damage: bool) -> bytes:
    book, clean, damaged = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for cells in (rows[0], *(row.values() for row in rows)):
        book.active.append([cell.replace("\0", "") if isinstance(cell, str) else cell for cell in cells])
    book.save(clean)
    with zipfile.ZipFile(clean) as source, zipfile.ZipFile(damaged, "w") as target:
        chosen = case.choice(("xl/worksheets/sheet1.xml", case.choice(source.namelist()))) if damage else None
        for name in source.namelist():
            part = source.read(name).decode()
            target.writestr(name, _damaged(case, part) if name == chosen else part)
    return damaged.getvalue()


@cache
def _certificate() -> str:
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        table, written = Path(folder, "table.json"), Path(folder, "certificate.json")
        table.write_text(json.dumps(_ROWS))
        require(main(["table", str(table), "--certificate", str(written)]) == 0, "the clean table was refused")
        require(verify_file(written).verdict == "verified", "the clean certificate was not verified")
        return json.dumps(json.loads(written.read_text()))


def _run(case: Case, command: str, suffix: str, data: bytes) -> int:
    case.called = f"{command} on the .{suffix} file {data!r}"
    errors = io.StringIO()
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()), redirect_stderr(errors):
        path, written = Path(folder, f"input.{suffix}"), Path(folder, "certificate.json")
        path.write_bytes(data)
        outputs = ["--format", case.choice(list(FORMATS)), "--certificate", str(written)]
        if command != "table":
            outputs = []
        status = main([*command.split(), str(path), *outputs])
        if outputs and status == Status.DONE:
            require(verify_file(written).verdict == "verified", "gave a certificate that was not verified")
    require(status <= Status.UNDECIDED, errors.getvalue()[-600:])
    return status


WEIGHTS: dict[Callable[[Case], None], int] = {number: 70, file: 20, certificate: 10}
