"""Commands that print few digits ask for few, and print what they would without the kernel and with all 30."""

import random

import pytest

from exactbound.cli import first_digits
from exactbound.distributions.binomial.recipes import InverseTail, Tail
from exactbound.distributions.compiled import MOST_BITS
from exactbound.distributions.gaussian.mean_tail import MeanTail
from exactbound.float64 import kernel
from exactbound.inputs import DIGITS
from exactbound.tables import computing, contrasts, differences
from exactbound.tables.checking import judging

COMMANDS = [
    "coverage 200 --points 19",
    "coverage 1 --points 3 --delta 0.5",
    "coverage 8 --points 15 --places 6 --delta 0.25",
    "coverage 300 --points 9 --delta 1e-25",
    "coverage 1000000 --points 6 --method wilson --significant 3",
    "coverage 30 --points 9 --method two-sigma --places 4",
    "coverage 30 --points 6 --json --places 3",
    "coverage 30 --points 6 --json",
    "coverage 100 --at 0.01 --method wilson",
    "grid --errors 0..3 --examples 3,1000,1e12 --delta 0.25,1e-40 --format csv --certificate cert.json",
    "table results.csv --baseline m0 --bold --certificate cert.json",
    "table results.csv --baseline m1 --significant 18 --json --certificate cert.json",
    "table results.csv --accuracy --percent --places 1 --format latex --certificate cert.json",
    "table claims.csv --check",
    "table claims.csv --check --json",
    "compare --counts 30 12 1000 --certificate cert.json",
    "compare --counts 7 7 50 --json --certificate cert.json",
    "margin margins.txt",
    "margin margins.txt --json",
    "margin margins.txt --json --places 3",
    "margin margins.txt --mu 500 --places 2",
    "margin margins.txt --mu 1e-30",
    "margin margins.txt --claim 0.1",
    "margin margins.txt --claim-accuracy 0.1",
]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = random.Random(0)
    rows = [f"m{index},{m},{rng.randrange(m // 2)}" for index, m in enumerate([100, 100, 2000, 10**4, 10**6])]
    (tmp_path / "results.csv").write_text("\n".join(["name,examples,errors", *rows]))
    # The first upper bound is exactly 0.975. The second is 0.30849710781876082...
    uppers = ["1,0,0.975", "1,0,0.97499999999999999999999", "10,0,0.3085", "10,0,0.308497107818760", "100,38,0.48"]
    claims = [f"m{index},{upper},0" for index, upper in enumerate(uppers)]
    (tmp_path / "claims.csv").write_text("\n".join(["name,examples,errors,upper,lower", *claims]))
    (tmp_path / "margins.txt").write_text("\n".join(f"{rng.gauss(0.2, 0.15):.5f}" for _ in range(150)))


@pytest.mark.parametrize("line", COMMANDS)
def test_output_depends_neither_on_the_kernel_nor_on_the_first_precision(cli, monkeypatch, tmp_path, line):
    def printed():
        outcome, certificate = cli(line), tmp_path / "cert.json"
        assert outcome.status in (0, 1), outcome
        return outcome, certificate.read_bytes() if certificate.name in line else None

    quick = printed()
    monkeypatch.setattr(kernel, "active", None)
    assert printed() == quick
    monkeypatch.setattr(first_digits, "_FEW_DIGITS", DIGITS)
    for module in (computing, judging):
        monkeypatch.setattr(module, "SPARE_DIGITS", DIGITS)
    for module in (contrasts, differences):
        monkeypatch.setattr(module, "WORKING_DIGITS", DIGITS)
    assert printed() == quick


@pytest.mark.parametrize(
    ("line", "recipe"),
    [
        ("coverage 200 --points 19", Tail),
        ("grid --errors 1..3 --examples 1000", InverseTail),
        ("table results.csv --baseline m0 --bold", InverseTail),
        ("table printed.csv --check", InverseTail),
        ("margin margins.txt", MeanTail),
    ],
)
def test_few_digits_need_no_more_bits_than_the_kernel_has(cli, monkeypatch, line, recipe):
    assert cli("table results.csv --output printed.csv").status == 0
    asked, split = [], recipe.split

    def recorded(self, bits):
        asked.append(bits)
        return split(self, bits)

    monkeypatch.setattr(recipe, "split", recorded)
    assert cli(line).status == 0
    assert max(asked) <= MOST_BITS
