import subprocess
import sys

import pytest

BOUNDS = """
import math, os, time
from fractions import Fraction
import exactbound as eb
from exactbound import binomial_interval, binomial_upper

def noisy(k, m, delta):
    print("thinking")
    return k / m + math.sqrt(-math.log(delta) / (2 * m))

def rounded(k, m, delta): return eb.binomial_upper(k, m, delta).to_float("nearest")
def thirds(k, m, delta): return [Fraction(k, m) - Fraction(1, 3), str(Fraction(k, m) + Fraction(1, 3))]
def raises(k, m, delta): return 1 / (k - 7) * 0 + 1
def nan(k, m, delta): return math.nan if k == 7 else 1.0
def hangs(k, m, delta): return time.sleep(60) if k == 7 else 1.0
def dies(k, m, delta): return os._exit(5) if k == 7 else 1.0
def own(k, m, delta): return Own() if k == 7 else 1.0
class Own: pass
Pair = __import__("collections").namedtuple("Pair", "lower upper")
def named(k, m, delta): return Pair(0, 1 - 1e-16)
def swapped(m, k, delta): return 1
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(BOUNDS)
    return tmp_path


def test_a_function_is_judged_on_its_exact_values(cli):
    found = cli("worst-case 100 --call mine.py:noisy --significant 6 --json")
    assert found.status == 0 and (found.json["failure"], found.json["verdict"]) == ("0.00934219", "valid")
    assert cli("worst-case 20 --call mine:binomial_upper --delta 1/16 --json").json["share"] == "1." + "0" * 29
    assert "valid for" in cli("worst-case 20 --call mine:binomial_interval --side both").out
    # At p = 1/3 from above, 0 errors fail and so do 3.
    assert cli("worst-case 3 --call mine:thirds --side both --places 4 --json").json["failure"] == "0.3333"
    short = cli("worst-case 5 --call mine:named --side both").out
    assert "just above 1 - 1.11e-16" in short and "upper bound 1 at k = m" in short
    assert "m would get k" in cli("worst-case 5 --call mine:swapped").refusal
    rounded = cli("worst-case 20 --call mine:rounded")
    assert rounded.status == 1 and "through rounding only" in rounded.out


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("raises", "raised ZeroDivisionError"),
        ("nan", "returned nan"),
        ("hangs --timeout 1", "gave no answer within 1 s"),
        ("dies", "ended its process (exit status 5)"),
        ("own", "returned an object of its own"),
    ],
)
def test_a_function_that_goes_wrong_is_reported_with_its_arguments(cli, name, phrase):
    assert f"(k=7, m=10, delta=0.05) {phrase}" in cli(f"worst-case 10 --call mine.py:{name}").refusal


@pytest.mark.parametrize(
    "text",
    [
        "k,upper\n0,0.75\n1,0.9\n2,1\n",
        "errors;m;delta;Result (%)\n2;2;0,2;100\n0;2;0,2;75\n1;2;0,20000000000000001;90,0\n",
        '[{"k": 0, "bound": 0.75}, {"k": 1, "bound": "9/10"}, {"k": 2, "bound": 1.5}]',
        "k,upper\n0,0.75\n1,0.9\n2,Inf\n",
    ],
)
def test_a_file_in_any_form(cli, folder, text):
    (folder / "b").write_text(text)
    found = cli("worst-case 2 --results b --delta 0.2 --places 3 --json").json
    assert (found["failure"], found["at"], found["verdict"], found["share"]) == ("0.190", "0.900", "valid", "0.950")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("k,upper\n0,0.75\n2,1\n", "lacks k = 1"),
        ("k,upper\n0,0.75\n1,0.9\n1,0.9\n2,1\n", "line 4, column 'k': k = 1 is in line 3 too"),
        ("k,upper\n0,0.75\n1,0.9\n2,1\n3,1\n", "at most m = 2"),
        ("k,upper\n0,0.75\n1,NaN\n2,1\n", "line 3, column 'upper': 'NaN' is not a number"),
        ("k,upper\n0,0.75\n1,\n2,1\n", "empty"),
        ("k,lower\n0,0\n1,0\n2,0\n", "no column is called 'upper'"),
        ("k,m,upper\n0,2,0.75\n1,3,0.9\n2,2,1\n", "for m = 3"),
        ("k,delta,upper\n0,0.1,0.75\n1,0.1,0.9\n2,0.1,1\n", "for delta = 0.1"),
        ("k,side,bound\n0,lower,0\n1,lower,0\n2,lower,0\n", "the side is lower"),
        ("k,upper\n0,75\n1,90\n2,100\n", "percentages"),
    ],
)
def test_a_file_that_is_not_the_whole_bound_is_refused(cli, folder, text, message):
    (folder / "b.csv").write_text(text)
    assert message in cli("worst-case 2 --results b.csv").refusal


def test_standard_input():
    command = [sys.executable, "-m", "exactbound", "worst-case", "1", "--results", "-"]
    done = subprocess.run(command, input="k,upper\n0,0.96\n1,1\n", capture_output=True, text=True, check=True)
    assert "uses 80.0% of delta" in done.stdout


def test_one_end_of_an_interval_is_judged_with_a_warning(cli, folder):
    (folder / "b.csv").write_text("k,lower,upper\n0,0,0.75\n1,0.25,1\n")
    assert "give --side both" in cli("worst-case 1 --results b.csv").err
    assert cli("coverage 1 --results b.csv --at 0.8 --places 2 --json").json["coverage"] == "0.80"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "give one of"),
        ("--method exact --call mine:nan", "give one of"),
        ("--call exact", "MODULE:NAME"),
        ("--method mine:nan", "--method must be one of"),
        ("--method exact --timeout 1", "only for --call"),
        ("--method exact --plot picture.doc", ".png"),
        ("--call missing:nothing", "cannot load"),
    ],
)
def test_bad_options(cli, options, message):
    assert message in cli(f"worst-case 10 {options}").refusal


def test_coverage_and_plots_take_a_function(cli, folder):
    own = cli("coverage 20 --call mine:binomial_interval --points 9 --plot own.png --places 8 --json").json
    assert own["points"] == cli("coverage 20 --points 9 --places 8 --json").json["points"]
    assert cli("worst-case 20 --method wilson --plot worst.svg").status == 1
    assert (folder / "own.png").stat().st_size and "<svg" in (folder / "worst.svg").read_text()
