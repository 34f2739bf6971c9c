import math
import platform
import re
import runpy
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
import scipy
from scipy.stats import beta

import exactbound
from exactbound.registry import FUNCTIONS
from exactbound.testing import audit, vectors
from exactbound.testing.auditor.stalls import Stalls
from exactbound.testing.cases.families import CASES

SUBJECTS = Path(__file__).parent / "fixtures" / "subjects.py"
EXAMPLES = Path(__file__).parents[2] / "examples"
code = runpy.run_path(str(SUBJECTS))
SEED = 10


@pytest.mark.parametrize("name", FUNCTIONS)
def test_correctly_rounded_code_passes_with_no_tolerance(name):
    report = audit(name, call=getattr(exactbound, name), count=40, rtol=0)
    assert (report.cases, report.failed, report.unsafe, report.worst) == (40, 0, 0, ())
    assert report.max_ulps <= 1


def test_the_command_passes_a_correct_implementation(cli, monkeypatch):
    monkeypatch.chdir(SUBJECTS.parent)
    outcome = cli("audit binomial_upper --call subjects:correct --count 200 --json")
    assert (outcome.status, outcome.err) == (0, "")
    assert [outcome.json[key] for key in ("cases", "failed", "unsafe")] == [200, 0, 0]
    assert 0.49 < float(outcome.json["max_ulps"]) <= 0.5


def test_the_off_by_one_lower_bound_is_unsafe_in_ordinary_use():
    report = audit("binomial_lower", call=code["off_by_one_lower"], count=100)
    assert report.regimes["ordinary"].unsafe == report.regimes["ordinary"].cases == 20


def test_a_normal_approximation_is_caught(cli):
    outcome = cli("audit binomial_upper --count 100 --json --call", f"{SUBJECTS}:normal_approximation")
    ordinary = outcome.json["regimes"]["ordinary"]
    assert outcome.status == 1 and ordinary["failed"] == 20 and 0 < ordinary["unsafe"] < 20


def test_a_coarse_bisection_is_caught_unless_the_tolerance_is_as_coarse():
    coarse = audit("kl_upper", call=code["coarse_bisection"], count=20, regimes="ordinary")
    assert coarse.unsafe == coarse.failed >= 18
    assert audit("kl_upper", call=code["coarse_bisection"], count=20, regimes="ordinary", rtol=0.1).failed == 0


@pytest.mark.parametrize(("name", "unsafe_factor"), [("binomial_upper", 0.999), ("binomial_lower", 1.001)])
def test_only_the_side_that_breaks_the_guarantee_is_unsafe(name, unsafe_factor):
    def scaled(factor):
        exact = getattr(exactbound, name)
        return audit(name, call=lambda *given: float(exact(*given)) * factor, count=20, regimes="ties")

    unsafe, safe = scaled(unsafe_factor), scaled(1 / unsafe_factor)
    assert (unsafe.failed, unsafe.unsafe, safe.failed, safe.unsafe) == (20, 20, 20, 0)


def test_the_worst_cases_run_as_printed(cli):
    outcome = cli("audit binomial_upper --count 30 --worst 3 --call", f"{SUBJECTS}:normal_approximation")
    setup, *lines = outcome.out.partition("Worst cases:\n")[2].splitlines()
    assert setup == "from subjects import normal_approximation" and len(lines) == 3
    for line in lines:
        assert f"gave {eval(line, code)!r}; true " in line


def test_an_argument_taken_only_by_name_is_passed_and_printed_so(cli):
    outcome = cli("audit occam_upper --call exactbound:occam_upper --count 9 --json")
    assert (outcome.status, outcome.json["call"]) == (0, "occam_upper(k, m, delta, bits=bits)")


def test_output_and_warnings_of_the_audited_code_go_nowhere(capfd):
    from exactbound.cli.main import main

    assert main(["audit", "binomial_upper", "--count", "20", "--json", "--call", f"{SUBJECTS}:noisy"]) == 0
    out, err = capfd.readouterr()
    assert out.startswith('{\n  "function"') and out.endswith("}\n") and "JSON" not in out and err == ""


@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        ("raises", "raised ZeroDivisionError: division by zero"),
        ("exits", "raised SystemExit: 0"),
        ("interrupts", "raised KeyboardInterrupt"),
        ("asks", "raised EOFError"),
        ("gives_nan", "gave nan"),
        ("gives_none", "returned None"),
        ("gives_text", "returned '0.5'"),
        ("gives_complex", "returned 1j"),
        ("vanishes", "ended its process (exit status 3)"),
        ("crashes", "ended its process (signal SIGSEGV)"),
        ("sleeps", "gave no answer within"),
        ("spins", "gave no answer within"),
    ],
)
def test_misbehaviour_is_a_failure_and_the_audit_goes_on(cli, name, outcome):
    even = [v.arguments["m"] % 2 == 0 for v in vectors("binomial_upper", count=3, seed=SEED, regimes="ordinary")]
    assert even == [False, True, False], "choose a seed that puts the bad case between two good ones"
    options = f"--count 3 --seed {SEED} --regime ordinary --timeout 1 --json --call"
    run = cli(f"audit binomial_upper {options}", f"{SUBJECTS}:{name}")
    assert (run.status, *(run.json[key] for key in ("cases", "failed", "unsafe", "no_answer"))) == (1, 3, 1, 0, 1)
    assert run.json["worst"][0]["outcome"].startswith(outcome)


def test_stalls_in_large_samples_are_cut_short_and_hide_no_wrong_answer_in_small_ones(cli):
    sizes = [vector.arguments["m"] for vector in vectors("binomial_upper", count=60, regimes="ordinary")]
    line = "audit binomial_upper --count 60 --regime ordinary --max-stalls 2 --json --call"
    run = cli(line, f"{SUBJECTS}:dies_in_large_samples")
    assert (run.status, run.json["unsafe"]) == (1, sum(m < 1000 for m in sizes))
    assert run.json["no_answer"] + run.json["skipped"] == sum(m >= 1000 for m in sizes)
    assert 2 <= run.json["no_answer"] < run.json["skipped"] and "raise --max-stalls" in run.err


def test_a_case_is_skipped_only_after_enough_stalls_and_in_a_regime_that_has_failed():
    stalls = Stalls(FUNCTIONS["binomial_upper"], 2)
    stalls.add("edges", (5, 100, 0.5), answered=False)
    assert not stalls.rules_out("edges", (5, 100, 0.1))
    stalls.add("ties", (50, 60, 0.5), answered=False)
    cases = [(5, 100, 0.1), (50, 70, 0.1), (4, 10**9, 0.5), (49, 99, 0.5)]
    assert [stalls.rules_out("edges", case) for case in cases] == [True, True, False, False]
    stalls.add("ordinary", (0, 1, 0.5), answered=True)
    assert not stalls.rules_out("ordinary", (5, 100, 0.5)) and not stalls.rules_out("edges", (4, 99, 0.5))
    stalls.add("ties", (4, 99, 0.5), answered=True)
    assert stalls.rules_out("edges", (4, 99, 0.5))


def test_an_exception_counts_as_a_stall_if_it_is_slow():
    report = audit("gaussian_tail", call=f"{SUBJECTS}:gives_up_slowly", count=9, regimes="edges", max_stalls=1)
    assert (report.cases, report.skipped, report.worst[0].outcome) == (1, 8, "raised ArithmeticError")
    assert "1 of 1 cases; 8 more skipped." in str(report)


def test_a_callable_takes_no_timeout():
    with pytest.raises(exactbound.InvalidInput, match="cannot be interrupted, so it takes no timeout"):
        audit("gaussian_tail", call=math.erfc, timeout=1)


def test_a_callable_may_print_warn_and_exit(capsys):
    def rude(x):
        print("noise")
        warnings.warn("noise", stacklevel=1)
        raise SystemExit(1)

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        report = audit("gaussian_tail", call=rude, count=5)
    assert (report.failed, report.max_ulps, report.worst[0].outcome) == (5, None, "raised SystemExit: 1")
    assert capsys.readouterr() == ("", "")


def test_an_infinite_answer_is_a_miss_with_a_side():
    report = audit("binomial_upper", call=lambda k, m, delta: -math.inf, count=9)
    assert (report.unsafe, report.as_json()["max_ulps"]) == (9, "inf")


def test_jobs_change_nothing(cli):
    line = "audit gaussian_tail --call math:erfc --count 250 --json --jobs"
    assert cli(line, 2).json == cli(line, 1).json


@pytest.mark.skipif(not scipy.__version__.startswith("1.17."), reason="these faults were measured in SciPy 1.17")
def test_the_default_sweep_finds_both_kinds_of_unsafe_answer_in_scipy(cli):
    outcome = cli("audit binomial_upper --peer scipy --json")
    report = outcome.json
    assert (outcome.status, report["cases"], report["regimes"]["ordinary"]["failed"]) == (1, 2000, 0)
    assert report["call"].startswith("beta.isf(delta, k + 1, m - k)") and report["subject_version"] == scipy.__version__
    gross = [case["arguments"] for case in report["worst"] if case["unsafe"] and float(case["relative_error"]) > 1e-3]
    assert any(case["m"] >= 10**9 and float(case["delta"]) > 1e-13 for case in gross)
    assert any(float(case["delta"]) < 1e-250 for case in gross)


def test_the_documented_report_is_what_that_version_of_scipy_gives(cli):
    page = (EXAMPLES.parent / "docs/findings.md").read_text(encoding="utf-8")
    shown = re.search(r"```sh\nexactbound (.*)\n```\n\nWith SciPy (\S+) this prints:\n\n```text\n([^`]*)```", page)
    line, version, report = shown.groups()
    if (scipy.__version__, sys.platform, platform.machine()) != (version, "linux", "x86_64"):
        pytest.skip(f"the page shows SciPy {version} on x86-64 Linux")
    assert cli(line).out == report


def test_any_version_of_scipy_runs_as_a_peer_and_is_really_judged(cli):
    line = "audit binomial_upper --peer scipy --regime ordinary --count 100 --json"
    usual, exact = cli(line), cli(f"{line} --rtol 0")
    assert (usual.status, usual.json["cases"], usual.json["subject_version"]) == (0, 100, scipy.__version__)
    # With no tolerance, just the answers that are neither the nearest float nor the safe one fail.
    drawn = list(vectors("binomial_upper", count=100, regimes="ordinary"))
    answers = [beta.isf(delta, k + 1, m - k) for k, m, delta in (vector.arguments.values() for vector in drawn)]
    assert exact.json["failed"] == sum(x not in (v.nearest, v.up) for x, v in zip(answers, drawn, strict=True))
    assert exact.json["unsafe"] == sum(x < v.nearest for x, v in zip(answers, drawn, strict=True))


@pytest.mark.parametrize(
    ("recipe", "name"),
    [pytest.param(peer, name, id=f"{peer.package}-{name}") for name, cases in CASES.items() for peer in cases.peers],
)
def test_each_peer_is_called_for_the_right_quantity(recipe, name, monkeypatch):
    import mpmath

    monkeypatch.setattr(mpmath.mp, "dps", mpmath.mp.dps)
    function, names = FUNCTIONS[name], {"inf": math.inf}
    exec(recipe.setup, names)
    usual = {"m": 20, "p": 0.3, "q": 0.2, "delta": 0.05, "bits": 3.0, "x": -1.5}
    if name.startswith("beta"):
        usual |= {"x": 0.3, "a": 2.5, "b": 7.25}
    for k in (0, 7, 20):
        given = {argument: (usual | {"k": k})[argument] for argument in function.arguments}
        answer = eval(recipe.line(function, tuple(given.values())), names)
        assert float(answer) == pytest.approx(float(function.call(**given)), rel=1e-12)


def test_mpmath_runs_as_a_peer(cli):
    outcome = cli("audit binomial_logsf --peer mpmath --regime edges --count 12 --max-stalls 1 --timeout 1 --json")
    assert outcome.json["cases"] > outcome.json["failed"] and "NameError" not in outcome.out


@pytest.mark.skipif(shutil.which("Rscript") is None, reason="R is not installed: the round trip needs Rscript")
@pytest.mark.parametrize("name", ["binomial_upper", "binomial_cdf"])
def test_the_round_trip_through_r(cli, tmp_path, name):
    made, results = tmp_path / "vectors.csv", tmp_path / "results.csv"
    cli(f"vectors {name} --count 200 --output", made)
    subprocess.run(["Rscript", EXAMPLES / "results.R", made, results], check=True, timeout=120)
    report = cli(f"audit {name} --json --results", results).json
    ordinary = report["regimes"]["ordinary"]
    assert (report["cases"], ordinary["cases"], ordinary["failed"]) == (200, 40, 0)
    assert 0 < float(ordinary["max_ulps"]) < 10**4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("kl_upper", "give exactly one of --results, --call, --peer; none was given"),
        ("kl_upper --peer scipy --call a:b", "--call and --peer were given"),
        ("kl_upper --peer numpy", "--peer must be one of"),
        ("kl_upper --peer scipy", "scipy has no counterpart of kl_upper"),
        ("kl_upper --call math", "--call must be MODULE:NAME"),
        ("kl_upper --call no_such_module:f", "cannot load no_such_module:f: ModuleNotFoundError"),
        ("kl_upper --call math:nothing", "AttributeError"),
        ("kl_upper --call math:pi", "pi is not a function"),
        ("kl_upper --call math:pow --rtol -1", "--rtol must be at least 0"),
        ("kl_upper --call math:pow --rtol nan", "--rtol must be a finite number"),
        ("kl_upper --call math:pow --count 0", "--count must be"),
        ("kl_upper --call math:pow --timeout 0", "--timeout must be above 0"),
        ("kl_upper --results r.csv --count 5", "takes no --count"),
        ("kl_upper --results missing.csv", "cannot read missing.csv"),
    ],
)
def test_bad_usage_is_refused(cli, line, message):
    assert message in cli(f"audit {line}").refusal
