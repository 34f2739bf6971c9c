"""Every table that the library writes matches its certificate, and no longer does after one edit."""

import random
import re

import pytest

from exactbound.tables import grid, table
from exactbound.tables.certified import FORMATS
from exactbound.verify import check_table, read_certificate, read_tables
from tests.tables.test_certificates import random_row

pytestmark = pytest.mark.filterwarnings("ignore")

NAMES = [
    *("SVM", "svm", "ResNet_50 & co", "a-b", "a--b", "a–b", "a−b", "100% {x} #y $z$", "[x]*", "*x*", "x *", "a|b"),
    *(
        "a\\b",
        "~^<b>\"`'',,",
        "ülç ñ í ß ø",
        "α β Ω µ ≤ °",
        "x² H₂O",
        "模型",
        "模形",
        "=SUM(A)",
        "-x",
        "a;b",
        "a\rb\x07",
    ),
    *("name", "examples", "accuracy", "minus SVM", "www.x.org &amp;", "org/a-very-long_name." * 5, "long words " * 9),
]
PRINTED = [name for name in FORMATS if name not in ("json", "html")]


def matched(result, text, ending=""):
    certificate = result.certificate()
    return check_table(certificate, *read_certificate(certificate), read_tables(text, ending))


def random_table(rng):
    options = {name: rng.random() < 0.5 for name in ("accuracy", "percent")}
    options |= rng.choice([{"places": rng.choice([0, 1, 4, 20])}, {"significant": rng.choice([1, 6, 50])}])
    delta = rng.choice(["0.05", "0.5", "1/3", "1e-60", "2^-9", 0.01])
    kind = rng.choice(["grid", "theorems", "models", "models", "loss", "examples"])
    if kind == "grid":
        return grid("0,3", "7,50000", delta=f"{delta},1/7", sides=rng.choice(["both", "upper", "lower"]), **options)
    options |= {name: rng.random() < 0.4 for name in ("simultaneous", "compact", "pivot")} | {"delta": delta}
    names = rng.sample(NAMES, rng.randint(2, 4))
    groups = rng.choice([[{}], [{"dataset": name} for name in rng.sample(NAMES, rng.randint(1, 5))]])
    if rng.random() < 0.3:
        groups = [group | {"slice": name} for group in groups[:2] for name in rng.sample(NAMES, 2)]
    cells = [group | {"name": name} for name in names for group in groups]
    if len(cells) > 2 * len(groups) and rng.random() < 0.5:
        cells[-1] = cells[-2] | {"name": names[-1]} if rng.random() < 0.5 else dict(cells[-2])
    if kind == "theorems":
        return table([random_row(rng) | cell for cell in cells], **options)
    if rng.random() < 0.7:
        options |= {"bold": rng.random() < 0.7, "baseline": rng.choice([None, names[0]])}
    else:
        options["sides"] = rng.choice(["upper", "lower"])
    if kind == "examples":
        columns = {"truth": "truth", "prediction": ["SVM", "tree"]}
        rows = [{"truth": 1, "SVM": int(rng.random() < 0.9), "tree": int(rng.random() < 0.4)} for _ in range(60)]
        return table(rows, columns=columns, **options | {"baseline": "SVM"})
    if kind == "loss":
        rows = [cell | {"examples": 900, "loss": f"{rng.random():.3f}"} for cell in cells]
        return table(rows, theorem="loss", **options)
    return table([cell | {"examples": 5000, "accuracy": f"{rng.uniform(70, 80):.1f}%"} for cell in cells], **options)


def bound_digits(result, text):
    """The position of each digit of each number that is spelled like a bound, outside captions and definitions."""
    keys = ("lower", "upper", "difference_lower", "difference_upper")
    bounds = {row[key].lstrip("+-") for row in result.rows for key in keys if row.get(key)}
    start = 0
    for line in text.split("\n\n")[0].split("\n"):
        if "&" in line or "\\toprule" not in text:
            for number in re.finditer(r"(?<![\w.])[0-9]+(\.[0-9]+)?(?![\w.]|em)", line):
                if number[0] in bounds:
                    yield from (start + i for i in range(*number.span()) if line[i] != ".")
        start += len(line) + 1


def check_round_trip(seed, edits):
    rng = random.Random(seed)
    result = random_table(rng)
    for format in PRINTED:
        text = result.render(format)
        report = matched(result, text)
        assert report.mismatches == [], text
        assert not any("caption's words" in note for note in report.notes), report.notes
        digits = list(bound_digits(result, text))
        for at in rng.sample(digits, min(edits, len(digits))):
            edited = text[:at] + rng.choice("0123456789".replace(text[at], "")) + text[at + 1 :]
            assert not matched(result, edited).matches, (at, edited)


@pytest.mark.parametrize("seed", range(30))
def test_a_random_table_matches_until_a_digit_is_changed(seed):
    check_round_trip(seed, edits=2)


@pytest.mark.parametrize(("models", "datasets"), [(90, 1), (2, 14)])
def test_a_table_in_parts_matches_only_with_all_of_its_rows(models, datasets):
    rows = [
        {"name": f"model {i}", "dataset": f"data set {j}", "examples": 1000, "errors": 100 + i % 3 + j % 2}
        for i in range(models)
        for j in range(datasets)
    ]
    result = table(rows, pivot=datasets > 1, places=3)
    text = result.render("latex")
    report = matched(result, text)
    assert text.count(r"\toprule") > 1 and report.matches and report.bounds_matched == 2 * models * datasets
    lines = text.split("\n")
    del lines[max(i for i, line in enumerate(lines) if f"model {models - 1}" in line)]
    assert not matched(result, "\n".join(lines)).matches
