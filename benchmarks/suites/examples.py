"""The reader of per-example files against a bare csv.reader loop."""

import csv
import random
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.measure import Report, duration, side_by_side
from exactbound.tables import compare, table

_EXAMPLES = 10**6
_ROUNDS = 5
_COMMANDS = ("compare", "table")
_WORDS = ("airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck")
# The classes, the text of an id if there is one, and how cells are quoted.
_FILES: dict[str, tuple[list[str], str | None, int]] = {
    "10 numbered classes": (list(map(str, range(10))), None, csv.QUOTE_MINIMAL),
    "10 numbered classes, ids": (list(map(str, range(10))), "{}", csv.QUOTE_MINIMAL),
    "1,000 numbered classes, ids": (list(map(str, range(1000))), "{}", csv.QUOTE_MINIMAL),
    "10 named classes, file names, all in quotes": (list(_WORDS), "image_{:07}.png", csv.QUOTE_ALL),
}


def run(report: Report) -> None:
    times = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "predictions.csv")
        for name, layout in _FILES.items():
            _write(path, *layout)
            rivals: dict[str, Callable[[int], object]] = {
                "bare": lambda _: _bare(path),
                "compare": lambda _: compare(path),
                "table": lambda _: table(path),
            }
            times[name] = side_by_side(rivals, rounds=_ROUNDS)
    rows = []
    for name, each in times.items():
        cells = [f"{duration(each[command])}, {each[command] / each['bare']:.2f}" for command in _COMMANDS]
        rows.append([name, duration(each["bare"]), *cells])
    headers = [f"{command}, and its ratio" for command in _COMMANDS]
    report.table(["a million examples, two predictions each", "csv.reader", *headers], rows)
    for command in _COMMANDS:
        for name, each in times.items():
            report.at_most(f"{command} over a bare csv.reader loop, {name}", each[command] / each["bare"], 3)


def _write(path: Path, classes: list[str], id_text: str | None, quoting: int) -> None:
    rng = random.Random(0)
    with path.open("w", newline="") as file:
        writer = csv.writer(file, quoting=quoting)  # type: ignore[arg-type]
        writer.writerow([*(["id"] if id_text else []), "y_true", "pred_a", "pred_b"])
        for index in range(_EXAMPLES):
            truth = rng.choice(classes)
            predictions = [truth if rng.random() < accuracy else rng.choice(classes) for accuracy in (0.8, 0.75)]
            writer.writerow([*([id_text.format(index)] if id_text else []), truth, *predictions])


def _bare(path: Path) -> None:
    with path.open(newline="") as file:
        for _ in csv.reader(file):
            pass
