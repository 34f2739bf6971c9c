"""`compare`, in Python and as a command."""

import json
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from exactbound import InvalidInput, difference_interval, mcnemar_pvalue
from exactbound.errors import DoubtfulInput
from exactbound.tables import compare, differences
from exactbound.tables.certificate import claim_fields
from exactbound.tables.computing import Display
from exactbound.tables.model import Disagreements
from exactbound.verify import verify

# Only A is wrong on 3, only B on 20, and both on 5.
TRUTH = [n % 4 for n in range(100)]
PRED_A = [(y + 1) % 4 if n < 8 else y for n, y in enumerate(TRUTH)]
PRED_B = [(y + 2) % 4 if 3 <= n < 28 else y for n, y in enumerate(TRUTH)]
FRAME = pd.DataFrame({"id": [f"x{n}" for n in range(100)], "y_true": TRUTH, "pred_a": PRED_A, "pred_b": PRED_B})
A, B = FRAME.drop(columns="pred_b"), FRAME.drop(columns="pred_a")


def counts(result):
    return result.only_a_wrong, result.only_b_wrong, result.examples


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(**frames):
        for name, frame in frames.items():
            frame.to_csv(f"{name}.csv", index=False)

    return save


@pytest.mark.parametrize(
    "kind", [list, iter, np.array, pd.Series, pd.Categorical, lambda y: np.array(y, "float32"), lambda y: map(str, y)]
)
def test_labels_of_any_kind_give_the_library_s_interval(kind):
    result = compare(TRUTH, kind(PRED_A), kind(PRED_B), confidence=0.9)
    assert (*counts(result), result.errors_a, result.errors_b, result.better) == (3, 20, 100, 8, 25, "A")
    assert f"[{result.lower}, {result.upper}]" == str(difference_interval(3, 20, 100, "0.1"))
    assert (result.lower.side, result.upper.failure_probability) == ("lower", "0.05")
    assert result.p_value == mcnemar_pvalue(3, 20)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 0], [1, 0], [1]), "pred_b has 1"),
        (([], [], []), "at least 1"),
        (([1, 0], [1, None], [1, 0]), r"pred_a\[1\]: the prediction is missing"),
        (([1, np.nan], [1, 0], [1, 0]), r"y_true\[1\]: the truth is missing"),
        (([1, 0], [1, 0], pd.Series([1, pd.NA], dtype="Int64")), r"pred_b\[1\].*missing"),
        (([1, 0], [1, 0], np.ma.array([1.0, 0.0], mask=[0, 1])), r"pred_b\[1\].*missing"),
        ((pd.Series([1, 0]), pd.Series([1, 0], index=[1, 0]), [1, 0]), "different labels"),
        (([1, 0], np.eye(2), [1, 0]), "pred_a must be a flat"),
        (([1, 0], [0.9, 0.2], [1, 0]), r"pred_a\[0\].*score"),
        ((["cat", "dog"], ["cat", "dog"], [0, 1]), r"pred_b\[0\].*no true label"),
        (([1, 0], [1, 0]), "give y_true, pred_a and pred_b"),
        ((3, 20, 100), "counts="),
        ((), "give y_true"),
    ],
)
def test_bad_labels_are_refused(arguments, message):
    with pytest.raises(InvalidInput, match=message):
        compare(*arguments)


def test_sources_in_python(saved):
    saved(both=FRAME, a=A, b=B[::-1])
    for sources in (
        ["both.csv"],
        [FRAME],
        [FRAME.to_dict("records")],
        ["a.csv", "b.csv"],
        [A.set_index("id"), B[::-1]],
    ):
        assert counts(compare(*sources)) == (3, 20, 100)
    with pytest.raises(InvalidInput, match="overwrite the input"):
        compare("a.csv", "b.csv").save(certificate="b.csv")
    with pytest.warns(DoubtfulInput, match="paired by position"):
        assert counts(compare(A, B, columns={"id": None})) == (3, 20, 100)


def test_the_three_forms_of_the_command_agree_with_python(cli, saved):
    saved(both=FRAME, a=A, b=B.sample(frac=1, random_state=0).astype({"y_true": float}))
    result = compare(counts=(3, 20, 100))
    for form in ("--counts 3 20 100", "both.csv", "a.csv b.csv"):
        fields = cli(f"compare {form} --json --certificate c.json").json
        for key in ("only_a_wrong", "only_b_wrong", "examples", "better"):
            assert fields[key] == getattr(result, key)
        assert [Decimal(fields[key]) for key in ("lower", "upper", "p_value")] == [
            Decimal(str(each)) for each in (result.lower, result.upper, result.p_value)
        ]
        assert all(hasattr(result, key) for key in fields)
        with open("c.json") as file:
            assert [claim["value"] for claim in json.load(file)["claims"]] == [fields["lower"], fields["upper"]]
        assert cli("verify c.json").status == 0
    assert cli("compare --counts 3 20 100").out == f"{result}\n"
    assert cli("compare b.csv a.csv").out.startswith("B (a) is better than A (b)")


def test_a_role_given_twice_serves_each_file_in_turn(cli, saved):
    saved(a=FRAME.rename(columns={"id": "key"}), b=FRAME[::-1])
    flags = "--column id=key --column id=id --column prediction=pred_b --column prediction=pred_a"
    assert cli(f"compare a.csv b.csv {flags} --json").json["only_a_wrong"] == 20


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        (A, B[:-1], "a.csv, line 101: the id 'x99' is not in b.csv"),
        (A[1:], B, "b.csv, line 2: the id 'x0' is not in a.csv"),
        (A, pd.concat([B, B[:1]]), "b.csv, line 102: the id 'x0' is also in line 2"),
        (A, B.assign(y_true=PRED_A)[::-1], "a.csv, line 2: the truth is '0', but '1' in b.csv, line 101"),
        (A, B.drop(columns="id"), "b.csv: has no id column"),
        (A.drop(columns="id"), B.drop(columns="id")[::-1], "give each file an id column"),
        (A.drop(columns="id"), B.drop(columns="id")[:-4], "has 100 examples and b.csv has 96"),
        (pd.DataFrame({"correct": [1, 0]}), pd.DataFrame({"correct": [0, 1]}), "nothing shows that their rows match"),
        (FRAME, B, "each of two files must hold one"),
        (A.assign(dataset=["p", "q"] * 50), B, "data sets 'p' and 'q'"),
    ],
)
def test_files_that_do_not_join_leave_the_certificate_alone(cli, saved, tmp_path, a, b, message):
    saved(a=a, b=b)
    (tmp_path / "c.json").write_text("old")
    assert message in cli("compare a.csv b.csv --certificate c.json").refusal
    assert (tmp_path / "c.json").read_text() == "old"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--counts 60 50 100", "at most m = 100"),
        ("--counts 1 2 100 --delta 0.1 --confidence 0.9", "not both"),
        ("--counts 1 2 50/50", "one whole number"),
        ("--counts 1 2 100 a.csv", "alone"),
        ("--counts 1 2 100 --sheet x", "only to a file"),
        ("3 20 100", "--counts A B M"),
        ("", "give one file"),
        ("- -", "only one of the two"),
        ("a.csv", "holds one model"),
        ("three.csv", "holds the 3 models"),
        ("a.csv --column guess=x", "one of truth, prediction"),
        ("a.csv three.csv --certificate three.csv", "overwrite the input"),
        ("absent.csv --certificate nowhere/c.json", "nowhere"),
    ],
)
def test_bad_commands_are_refused(cli, saved, line, message):
    saved(a=A, three=FRAME.assign(pred_c=TRUTH))
    assert message in cli(f"compare {line}").refusal


def test_the_sentence_and_the_certificate_follow_the_printed_digits():
    rng, verdicts = random.Random(1), set()
    for _ in range(60):
        m = rng.choice([1, 2, 30, 500, 10**5])
        a = rng.randint(0, min(m, 60))
        b = rng.randint(0, min(m - a, 60))
        shown = rng.choice([{"places": rng.randrange(6)}, {"significant": rng.choice([1, 6, 30])}])
        result = compare(counts=(a, b, m), delta=rng.choice(["0.05", "1/3", "1e-9"]), **shown)
        certificate, (first, second, *_) = result.certificate(), str(result).splitlines()
        lower, upper = (claim["value"] for claim in certificate["claims"])
        assert verify(certificate).verdict == "verified"
        assert f"[{lower}, {upper}]" in second and result.lower >= lower and result.upper <= upper
        assert first.startswith("A is better") == (Decimal(upper) < 0)
        assert first.startswith("B is better") == (Decimal(lower) > 0)
        assert ("cannot tell" in first) == (result.better is None)
        assert ("ask for more" in first) == (result.better is None and (result.upper < 0 or result.lower > 0))
        verdicts.add(first[:4])
    assert verdicts == {"A is", "B is", "The ", "To s"}


@pytest.mark.parametrize(
    ("tallies", "delta"), [((0, 0, 1), "0.05"), ((1, 0, 1), "0.05"), ((0, 50, 50), "1e-600"), ((0, 2, 2), "5/9")]
)
def test_extremes_are_certified(tallies, delta, recwarn):
    assert verify(compare(counts=tallies, delta=delta).certificate()).verdict == "verified"


def test_witnesses_are_short():
    claim = compare(counts=(200, 300, 10000), places=2).certificate()["claims"][0]
    assert (claim["value"], claim["witness"]) == ("-0.02", {"split": "0.35", "disagreement": "0.057"})


def test_a_tie_that_no_witness_reaches_loosens_the_value():
    # The bound is (1 - 1.8 delta) * (0.1 delta) = -9/50 * 59/900 = -0.0118, and no decimal is 59/900.
    tallies, certificate = Disagreements(0, 1, 1), compare(counts=(0, 1, 1)).certificate()
    claim = differences.paired_claim(
        "upper", tallies, "59/90", Fraction(1), Display.chosen("both", False, False, 4, None)
    )
    assert claim.value == "-0.0117"
    assert verify({**certificate, "delta": "59/90", "claims": [claim_fields(0, claim)]}).verdict == "verified"
