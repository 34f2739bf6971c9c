"""What can be checked without Coq. `scripts/check-coq` compiles the files."""

import json
import math
import re
from fractions import Fraction
from itertools import accumulate
from pathlib import Path

import pytest

from exactbound.export.advice import advise
from exactbound.export.coq_file import LIBRARY, TABLE_HEADING, coq_file
from exactbound.verify import read_certificate
from stress.coq.certificates import ODD_NAMES, TIES, certificate_of, single
from stress.coq.compiler import REAL_AXIOMS, CheckFailed, check_assumptions
from stress.coq.development import THEOREMS, lemmas_in_proofs

ROOT = Path(__file__).parents[2]
SAFE = single("upper", "0.4668", 38, 100, "0.05")


@pytest.fixture
def export(cli, tmp_path):
    def run(*singles, output="Table.v"):
        (tmp_path / "cert.json").write_text(json.dumps(certificate_of(list(singles))))
        return cli("export --format coq", tmp_path / "cert.json", "--output", tmp_path / output)

    return run


def without_comments(text):
    """Reads comments as Coq does: they nest, and a string inside one hides its end."""
    code, depth, in_string = [], 0, False
    for token in re.findall(r"\(\*|\*\)|.", text, re.DOTALL):
        if token == '"':
            in_string = not in_string
        if token == "(*" and not in_string:
            depth += 1
        elif token == "*)" and depth and not in_string:
            depth -= 1
        elif not depth:
            code.append(token)
    assert (depth, in_string) == (0, False)
    return "".join(code)


def advice_for(claim):
    return advise(read_certificate(certificate_of([claim]))[1][0])


def test_a_file_is_self_contained_and_ends_with_its_assumptions(export, tmp_path):
    assert export(SAFE).status == 0
    text = (tmp_path / "Table.v").read_text(encoding="ascii")
    assert "Exactbound" not in text and "Theorem check_is_right" in text
    assert text.count("0.4668") == 1 and "printed row_0_upper AccuracyPercent (53.32)" in text
    assert text.endswith("Print Assumptions table_is_right.\n")
    joined = text.partition("Theorem table_is_right :")[2].partition(".\nProof.")[0]
    stated = re.findall(r"^Theorem row_\w+ : (.*)\.$", text, re.MULTILINE)
    assert len(stated) == 3 and [part.strip() for part in joined.split("/\\")] == stated


@pytest.mark.parametrize("name", [*ODD_NAMES, "x" * 113 + "(*" * 200, "\ud800"], ids=ascii)
@pytest.mark.parametrize("field", ["name", "dataset", "slice"])
def test_a_name_changes_only_comments(name, field):
    def code(text):
        other = {"theorem": "compression", "size": 0, "examples": 9, "errors": [0, 0], "delta": "0.05"}
        certificate = certificate_of([SAFE, (other, {"side": "upper", "value": "1", "share": "1"})]) | {"version": 2}
        for row in certificate["rows"]:
            row[field] = text
        return without_comments(coq_file(certificate).text.encode("ascii").decode())

    assert code(name) == code("plain")


@pytest.mark.parametrize(
    ("prior", "written"),
    [
        ({}, "Holdout"),
        ({"prior": "1/3"}, "Prior (1/3)"),
        ({"prior": "2^-1100"}, "Prior (scaled 1 2 (-1100))"),
        ({"prior": "2.5E-5000"}, "Prior (scaled (2.5) 10 (-5000))"),
        ({"bits": "12.5"}, "Bits (25/2)"),
        ({"nats": "7"}, "Nats (7)"),
    ],
)
def test_a_claim_is_written_with_all_of_its_inputs(prior, written):
    row, claim = single("lower", "0.0000", 38, 100, "0.05", **prior)
    text = coq_file(certificate_of([(row | {"errors": [38, 41]}, claim | {"share": "0.25"})])).text
    assert " ".join(re.search(r"Definition row_0_lower := (.*?\|})", text, re.DOTALL)[1].split()) == (
        "{| side := Lower; value := 0.0000; examples := 100; fewest := 38; most := 41; "
        f"delta := 0.05; share := 1/4; prior := {written} |}}"
    )


def test_a_long_table_is_joined_in_short_chains():
    text = coq_file(certificate_of([single("upper", "1", 1, 1, "0.05")] * 300)).text
    proof = text.partition("Proof. exact\n")[2].partition("Qed.")[0]
    assert len(set(re.findall(r"row_\w+", proof))) == 900
    assert max(accumulate(1 if bracket == "(" else -1 for bracket in re.findall("[()]", proof))) < 40


def test_other_claims_are_listed_and_still_pay(cli, tmp_path):
    cli("table --simultaneous", ROOT / "examples/theorems.csv", "--certificate", tmp_path / "cert.json")
    done = cli("export", tmp_path / "cert.json")
    for name in ("Stochastic net", "Support vectors"):
        assert re.search(f"NOT COVERED: .*{name}", done.out) and re.search(f"not covered: .*{name}", done.err)
    assert "4 of 6" in done.err and done.status == 0
    shares = re.search(r"all_rows_within_delta : affordable \[(.*?)\]", done.out, re.DOTALL)[1]
    assert " ".join(shares.split()) == (
        "share row_0_lower; share row_0_upper; share row_1_lower; share row_1_upper; 1/4; 1/4"
    )


def test_bold_marks_pay_for_every_pair(cli, tmp_path):
    (tmp_path / "in.csv").write_text("name,errors,examples\na,10,1000\nb,300,1000\nc,12,1000\n")
    assert cli("table --simultaneous --bold", tmp_path / "in.csv", "--certificate", tmp_path / "cert.json").status == 0
    text = cli("export", tmp_path / "cert.json").out.partition(TABLE_HEADING)[2]
    own = re.findall(r"share := ([\d/]+)", text)
    others = re.findall(r"\b\d+/\d+", re.search(r"affordable \[(.*?)\]", text, re.DOTALL)[1])
    assert len(others) == 1 and sum(map(Fraction, own + others)) == 1


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (single("upper", "0.4667", 38, 100, "0.05"), "refuted"),
        (single("upper", "0.1000005", 10**11, 10**12, "0.05"), "750,000 terms"),
        (single("upper", "0.5", 10**5, 2 * 10**5 + 1, "0.5"), "ties with its bound"),
        (single("upper", "0.9", 3, 100, "0.05", nats="1e-2000"), "1,000 digits"),
        (({**SAFE[0], "theorem": "compression", "size": 1}, {**SAFE[1], "value": "1"}), "only compression"),
        ((SAFE[0], {**SAFE[1], "value": "0.5 |}. Axiom x"}), "must be a number"),
    ],
)
def test_a_refusal_writes_nothing(export, tmp_path, claim, message):
    (tmp_path / "Table.v").write_text("earlier")
    assert message in export(claim).refusal
    assert (tmp_path / "Table.v").read_text() == "earlier"


def test_an_undecided_certificate_writes_nothing(export, tmp_path):
    assert export(single("upper", "0." + "5" * 1000, 38, 100, "0.05")).status == 3
    assert not (tmp_path / "Table.v").exists()


def test_the_certificate_is_not_overwritten(export):
    assert "would overwrite the input" in export(SAFE, output="cert.json").refusal


def test_a_name_that_coqc_refuses_gets_a_warning(export):
    assert "rename" in export(SAFE, output="my-table.v").err
    assert "rename" not in export(SAFE).err


@pytest.mark.parametrize("tie", TIES)
def test_ties_are_left_to_fractions(tie):
    advice = advice_for(tie)
    assert advice.bits is None and advice.below + advice.above == tie[0]["examples"] - 1


@pytest.mark.parametrize(("k", "m", "value"), [(38, 100, "0.4668"), (300, 1000, "0.32476047"), (300, 1000, "0.9")])
def test_the_terms_advised_are_enough_and_not_all(k, m, value):
    advice, p = advice_for(single("upper", value, k, m, "0.05")), Fraction(value)
    terms = [math.comb(m, j) * p**j * (1 - p) ** (m - j) for j in range(m + 1)]
    start = k - advice.below
    tail, other = start * terms[start] + sum(terms[start : k + 1]), sum(terms[k + 1 : k + 2 + advice.above])
    assert tail / (tail + other) < Fraction(1, 20) and start <= (m + 1) * p
    assert advice.below + advice.above < m / 2


def test_a_loose_value_needs_few_terms_however_far_the_mode():
    advice = advice_for(single("upper", "0.001", 5, 10**40, "2^-700"))
    assert advice.below + advice.above < 20


def test_the_coq_sources_assume_nothing_and_hold_what_the_docs_name():
    library = list((ROOT / "exactbound/export/coq").glob("*.v"))
    code = {file.stem: without_comments(file.read_text()) for file in [*library, *(ROOT / "coq").glob("*.v")]}
    assert {file.stem for file in library} == set(LIBRARY)
    assert not re.search(r"\b(Admitted|admit|Axiom|Parameter|Conjecture|Unset)\b", " ".join(code.values()))
    for lemma in lemmas_in_proofs() | {f"Theorems.{name}" for name in THEOREMS}:
        file, name = lemma.split(".")
        assert re.search(rf"^ *(Lemma|Theorem) {name}\b", code[file], re.MULTILINE), lemma


def test_an_unlisted_assumption_fails():
    printed = "Axioms:\n" + "".join(f"{name}\n  : forall P, P\n" for name in REAL_AXIOMS)
    check_assumptions(printed, REAL_AXIOMS)
    with pytest.raises(CheckFailed, match="lemma"):
        check_assumptions(printed + "lemma : False\n", REAL_AXIOMS)
