"""The checker's report says no more than was proved, and only in its own words."""

import json
import os
import subprocess
import sys

import pytest

from exactbound import verify as checker
from exactbound.verify import InvalidCertificate, verify, verify_file
from tests.test_verify import EXAMPLE, binomial, certificate, pac_bayes


def verdict_line(report):
    (line,) = (line for line in report.to_text().splitlines() if line.startswith("Certificate "))
    return line


def with_draws(delta, draws_deltas, simultaneous):
    rows = [pac_bayes("0.1", "1", 100, draws=100, draws_delta=each) for each in draws_deltas]
    claims = [{"row": i, "side": "upper", "value": "0.9", "share": f"1/{len(rows)}"} for i in range(len(rows))]
    return certificate(None, delta, "upper", "1") | {"rows": rows, "claims": claims, "simultaneous": simultaneous}


@pytest.mark.parametrize(("delta", "verdict"), [("0.05", "verified"), ("0.01", "refuted")])
def test_a_row_without_claims_is_named(delta, verdict):
    report = verify(EXAMPLE | {"claims": EXAMPLE["claims"][:2], "delta": delta})
    assert report.verdict == verdict
    (unclaimed,) = report.to_json()["unclaimed_rows"]
    assert unclaimed["row"] == 1 and unclaimed["label"].startswith("Gibbs [")
    assert f"unclaimed  {unclaimed['label']}: nothing is proved of rows[1]" in report.to_text()
    assert "nothing is proved: 1." in verdict_line(report)


def test_an_ordinary_certificate_gets_no_remarks():
    report = verify(EXAMPLE)
    assert verdict_line(report) == "Certificate verified. Values proved safe: 3 of 3."
    assert (report.unclaimed_rows, report.warning, report.failure_probability) == ([], None, "0.05")


@pytest.mark.parametrize(
    ("document", "fails", "holds"),
    [
        (certificate(binomial(3, 10), "1", "upper", "0"), "1", "0"),
        (certificate(binomial(3, 10), "2^-1", "upper", "0.9"), "0.5", "0.5"),
        (with_draws("1/3", ["1/6"], False), "0.500001", "0.499999"),
        (with_draws("0.05", ["0.1", "0.6"], False), "0.65", "0.35"),
        (with_draws("0.05", ["0.15"] * 3, True), "0.5", "0.5"),
        (with_draws("0.05", ["0.9"] * 3, True), "1", "0"),
    ],
)
def test_the_verdict_warns_of_a_likely_failure(document, fails, holds):
    report = verify(document)
    assert (report.verdict, report.failure_probability) == ("verified", fails)
    assert verdict_line(report).endswith(f"Warning: {report.warning}")
    assert f"probability of {fails}," in report.warning and report.warning.endswith(f"only {holds}.")


def test_a_rows_own_delta_counts():
    document = certificate(binomial(3, 10, delta="0.7"), "1", "upper", "0.9")
    del document["delta"]
    assert "only 0.3." in verdict_line(verify(document))


def test_only_the_draws_that_count_are_added():
    assert verify(with_draws("0.05", ["0.15"] * 3, False)).failure_probability == "0.2"
    assert verify(with_draws("0.05", ["0.44" + "9" * 900], False)).warning is None
    document = with_draws("0.05", ["0.1", "0.1", "0.1", "0.9"], True)
    del document["claims"][3]
    report = verify(document)
    assert (report.failure_probability, report.warning) == ("0.35", None)
    assert "draws_delta, and so with probability at least 0.65," in report.guarantee


def test_a_refuted_certificate_guarantees_no_probability():
    report = verify(certificate(binomial(3, 10), "0.9", "upper", "0.01"))
    assert report.failure_probability is None and "guaranteed" not in report.to_text()


def test_a_pac_bayes_line_is_about_the_stochastic_classifier():
    assert ["stochastic classifier's true" in claim.statement for claim in verify(EXAMPLE).claims] == [0, 0, 1]


@pytest.mark.parametrize(
    "name", ["a ［holdout］ ⩽ 0.1", "a b", "a:", "é", "٣", "a\n", "\x1b[2J", "\u202e", "\ud800", "'\"", "Verified"]
)
def test_any_name_beyond_letters_and_digits_is_quoted(name):
    document = certificate(binomial(38, 100, name=name), "0.05", "upper", "0.5") | {"generator": "forged"}
    document["rows"] *= 2
    text = verify(document).to_text()
    assert text.count(f"  {name!a} [holdout") == 2 and "forged" not in text
    assert text.isascii() and all(line.isprintable() for line in text.split("\n"))


def test_a_spelling_cannot_hide_the_size_of_a_number():
    text = verify(certificate(binomial(3, 10, "occam", prior="0.00001e5"), "0.0000004e6", "upper", "0.9")).to_text()
    assert "prior 1e+0]" in text and "1 - 4e-1," in text


def test_refusals_escape_what_they_quote(tmp_path, capsys):
    odd = "\x1b\x7f\x9b⩽"
    for attempt in (lambda: verify_file(tmp_path / odd), lambda: verify(EXAMPLE | {odd: 1})):
        with pytest.raises(InvalidCertificate) as caught:
            attempt()
        assert str(caught.value).isascii() and str(caught.value).isprintable()
    with pytest.raises(SystemExit):
        checker.main(["a", odd])
    assert r"\x1b\x7f\x9b\u2a7d" in capsys.readouterr().err


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(("streams", "lines"), [(">/dev/full", 1), (">&-", 1), ("<&-", 1), (">&- 2>/dev/full", 0)])
def test_a_report_that_is_not_delivered_has_no_verdicts_status(streams, lines):
    command = ["sh", "-c", f'"$0" -I -S "$1" - {streams}', sys.executable, checker.__file__]
    done = subprocess.run(command, input=json.dumps(EXAMPLE), capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (2, lines)
