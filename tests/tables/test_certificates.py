"""The checker accepts what tables print, and nothing tighter."""

import decimal
import json
import random
import re
from decimal import Decimal
from pathlib import Path

import pytest

from exactbound import registry
from exactbound.registry import TABLE_THEOREMS
from exactbound.tables import grid, table
from exactbound.verify import THEOREMS, verify, verify_file

RELEASED = Path(__file__).parent / "released"
WIDE = decimal.Context(prec=400, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)


def assert_sharp(result):
    certificate = json.loads(json.dumps(result.certificate()))
    report = verify(certificate)
    assert report.verdict == "verified", report.to_text()
    shown = [
        f"{relation} {row[side]}" + "%" * certificate["display"]["percent"]
        for row in result.rows
        for side, relation in (("lower", ">="), ("upper", "<="))
        if row[side] is not None
    ]
    assert [" ".join(claim.statement.split()[-2:]) for claim in report.claims] == shown
    for claim in certificate["claims"]:
        value = Decimal(claim["value"])
        moved = WIDE.add(value, Decimal((claim["side"] == "upper", (1,), value.as_tuple().exponent)))
        tampered = certificate | {"claims": [claim | {"value": str(moved)}]}
        assert verify(tampered).verdict == "refuted", tampered


def random_row(rng):
    m = n = rng.choice([1, 2, 3, 10, 100, 1000, 50000])
    row = {"name": "x", "theorem": rng.choice(list(TABLE_THEOREMS)), "examples": m}
    if row["theorem"] == "occam":
        row |= rng.choice([{"bits": 1}, {"bits": "1100.5"}, {"nats": 2.5}, {"prior": "1/3"}, {"prior": "2^-4000"}])
    elif row["theorem"] == "compression":
        row["size"] = rng.choice([0, 1, m // 3, m])
        n -= row["size"]
    elif row["theorem"] == "pac-bayes":
        row |= {"divergence": rng.choice([0, "0.7", 80]), "constant": rng.choice(["m+1", "2sqrt(m)", "xi"])}
        row |= rng.choice([{}, {"draws": rng.choice([1, 10**4]), "draws_delta": rng.choice(["0.01", 1])}])
    elif row["theorem"] == "catoni":
        row |= {"divergence": rng.choice([0, "0.7", 80]), "c": rng.choice([1, "0.05", "1/3", 30])}
    k = rng.choice([0, n, n // 2, rng.randint(0, n)])
    forms = [{"errors": k}, {"correct": n - k}]
    if n:
        forms += [{"accuracy": f"{1 - k / n:.1%}"}, {"error rate": f"{k}/{n}"}]
    return row | rng.choice(forms)


@pytest.mark.parametrize("seed", range(120))
def test_random_tables(seed):
    rng = random.Random(seed)
    switches = {name: rng.random() < 0.5 for name in ("simultaneous", "accuracy", "percent")}
    digits = rng.choice([{"places": rng.choice([0, 1, 4, 20])}, {"significant": rng.choice([1, 6, 30])}])
    delta = rng.choice(["0.05", "0.5", "1", "1/3", "1e-600", 0.01])
    assert_sharp(table([random_row(rng) for _ in range(rng.randint(1, 4))], delta=delta, **switches, **digits))


@pytest.mark.parametrize(
    ("row", "delta", "upper"),
    [
        ({"examples": 1, "errors": 0}, "0.05", "0.9500"),
        ({"examples": 2, "errors": 1}, "0.99", "0.1000"),
        ({"examples": 10**6 + 1, "errors": 500_000}, "0.5", "0.5000"),
        ({"examples": 10**9, "errors": 0, "theorem": "occam", "bits": 10**9 - 1}, "0.5", "0.5000"),
        ({"examples": 4, "errors": 0, "theorem": "compression", "size": 2}, "0.24", "0.9000"),
        ({"examples": 1, "errors": 0, "theorem": "pac-bayes", "divergence": 0}, "0.1", "0.9500"),
    ],
)
def test_ties(row, delta, upper):
    result = table([row], delta=delta, sides="upper", places=4)
    assert result.rows[0]["upper"] == upper
    assert_sharp(result)


def test_a_billion_examples_and_a_billion_bits():
    rows = [
        {"examples": 10**9, "errors": 4 * 10**8},
        {"examples": 10**9, "errors": 9, "theorem": "occam", "bits": "1e9"},
    ]
    assert_sharp(table(rows, significant=12))


def test_a_grid():
    assert_sharp(grid("0..2", "2,50", delta="0.05,1/7,2**-9,.5", percent=True))


def test_the_checker_knows_each_theorem_of_scalars():
    formats = {name: theorem.certificate_format for name, theorem in registry.THEOREMS.items() if theorem.upper}
    # This one only joins the bounds of two other rows, so the library has no theorem of that name.
    formats["separate-difference"] = 2
    assert {name: rule.first_version for name, rule in THEOREMS.items()} == formats


@pytest.mark.parametrize("name", ["version-1-table", "version-1-grid"])
def test_released_certificates_still_open_whole(name):
    """Never regenerate these files: they stand for certificates that are already published."""
    report = verify_file(RELEASED / f"{name}.json")
    claims = json.loads((RELEASED / f"{name}.json").read_text())["claims"]
    assert report.verdict == "verified"
    assert [(c.row, c.side, c.value) for c in report.claims] == [(c["row"], c["side"], c["value"]) for c in claims]


def test_the_released_certificate_covers_every_theorem_and_field():
    rows = json.loads((RELEASED / "version-1-table.json").read_text())["rows"]
    for theorem, rule in THEOREMS.items():
        if rule.first_version == 1:
            fields = {*rule.required, *rule.optional}
            assert {key for row in rows if row["theorem"] == theorem for key in row} >= {*fields, "rate"}


def test_the_documented_example_gives_the_documented_report():
    blocks = re.findall(
        r"```\w+\n(.*?)```", (Path(__file__).parents[2] / "docs/formats/certificate.md").read_text("utf-8"), re.S
    )
    example = json.loads(next(block for block in blocks if block.startswith("{")))
    assert any(verify(example).to_text() in block for block in blocks)
