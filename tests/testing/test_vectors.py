import csv
import io
import json
import math
import shlex
import tracemalloc
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import islice
from pathlib import Path

import pandas as pd
import pytest
from flint import arb, ctx

import exactbound
from exactbound import InvalidInput, Undecided
from exactbound.registry import FUNCTIONS
from exactbound.testing import REGIMES, Vector, read_vectors, vectors
from exactbound.testing.cases.regimes import ROUND_GRID
from exactbound.testing.truth import Truth
from exactbound.testing.vector_sets import generation

FIXTURES = Path(__file__).parent / "fixtures"
REAL_VALUED = [name for name, function in FUNCTIONS.items() if not function.returns_count]


@cache
def sample(name):
    return list(vectors(name, count=120, seed=3))


def rounded(value):
    """The nearest float and the two directed ones, by rational arithmetic alone."""
    nearest = float(value)
    down = nearest if Fraction(nearest) <= value else math.nextafter(nearest, -math.inf)
    return nearest, down, down if down == value else math.nextafter(down, math.inf)


def exact_cdf(k, m, p):
    a, b = Fraction(p).as_integer_ratio()
    return Fraction(sum(math.comb(m, j) * a**j * (b - a) ** (m - j) for j in range(k + 1)), b**m)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_vector_agrees_with_the_public_function(name):
    for vector in sample(name):
        result, floats = vector.reference(), (vector.nearest, vector.down, vector.up)
        assert all(float(value) == value for value in vector.arguments.values())
        if isinstance(result, int):
            assert (vector.value, floats) == (str(result), (result,) * 3)
        else:
            assert floats == tuple(result.to_float(way) for way in ("nearest", "down", "up")), vector
            assert Decimal(vector.value) == Decimal(format(result, ".40g")), vector
            assert len(Decimal(vector.value).as_tuple().digits) == 40 or vector.value in ("0", "inf", "-inf")


def test_tails_match_rational_arithmetic():
    small = [v for v in sample("binomial_cdf") if v.arguments["m"] <= 100]
    assert len(small) >= 20
    for vector in small:
        truth = exact_cdf(**vector.arguments)
        assert (vector.nearest, vector.down, vector.up) == rounded(truth)
        assert abs(Fraction(vector.value) - truth) <= truth * Fraction(5, 10**40)


def test_upper_limits_are_bracketed_by_rational_arithmetic():
    small = [v for v in sample("binomial_upper") if v.arguments["k"] < v.arguments["m"] <= 100]
    assert len(small) >= 20
    for vector in small:
        k, m, delta = vector.arguments.values()
        assert exact_cdf(k, m, vector.down) >= delta >= exact_cdf(k, m, vector.up)
        assert exact_cdf(k, m, vector.value) <= delta, "the 40 digits are rounded outward"


def test_gaussian_tails_match_arb(monkeypatch):
    monkeypatch.setattr(ctx, "prec", 300)
    for vector in sample("gaussian_tail"):
        truth = (arb(vector.arguments["x"]) / arb(2).sqrt()).erfc() / 2
        assert abs(arb(vector.value) / truth - 1) < 1e-39


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_short_sweep_has_every_regime_that_applies(name):
    irrational = "log" in name or "kl" in name or "gaussian" in name
    absent = {"ties"} if irrational else set()
    absent |= {"few-errors"} if "gaussian" in name else set()
    assert {vector.regime for vector in sample(name)[:9]} == set(REGIMES) - absent


def test_regimes_are_what_they_say():
    holds = {
        "ordinary": lambda k, m, delta: m <= 10**5 and 1e-4 <= delta <= 0.51,
        "few-errors": lambda k, m, delta: k < 4000 and m >= 10**6,
        "tiny-delta": lambda k, m, delta: delta <= 1e-10,
        "delta-near-1": lambda k, m, delta: 0.99 <= delta < 1,
        "near-underflow": lambda k, m, delta: 0 < delta <= 1e-295,
    }
    assert all(holds[v.regime](**v.arguments) for v in sample("binomial_upper") if v.regime in holds)
    assert all(v.nearest < 1e-280 for v in sample("binomial_sf") if v.regime == "near-underflow")
    assert all(v.nearest > 0.9 for v in sample("binomial_cdf") if v.regime == "delta-near-1")


def test_the_default_count_meets_every_pair_of_round_counts():
    drawn = vectors("binomial_lower", count=generation.DEFAULT_COUNT // 5, seed=11, regimes="round-numbers")
    assert {(v.arguments["k"], v.arguments["m"]) for v in drawn} >= set(ROUND_GRID)


@pytest.mark.parametrize("name", REAL_VALUED)
def test_hard_cases_lie_beside_a_float_or_a_midpoint(name):
    for vector in vectors(name, count=8, regimes="hard-to-round"):
        place = (Fraction(vector.value) - Fraction(vector.down)) / (Fraction(vector.up) - Fraction(vector.down))
        assert 0 < min(place, abs(place - Fraction(1, 2)), 1 - place) <= 2**-14


@pytest.mark.parametrize("name", ["binomial_pmf", "binomial_sf", "binomial_upper", "occam_upper"])
def test_ties_are_floats_or_midpoints(name):
    kinds = set()
    for vector in vectors(name, count=150, regimes="ties"):
        assert vector.reference() == (Fraction(vector.down) + Fraction(vector.up)) / 2
        assert vector.nearest == float((Fraction(vector.down) + Fraction(vector.up)) / 2)
        kinds.add(vector.down == vector.up)
    assert kinds == {True, False}


def test_a_draw_that_cannot_be_settled_is_replaced(monkeypatch):
    settled = Truth.floats

    def floats(truth):
        if truth.span.guess() > 0.5:
            raise Undecided("a tie")
        return settled(truth)

    monkeypatch.setattr(Truth, "floats", floats)
    drawn = list(vectors("binomial_upper", count=40, regimes="ordinary"))
    assert len(drawn) == 40 and max(vector.nearest for vector in drawn) <= 0.5


def test_seeds_repeat_and_differ_and_a_longer_sweep_extends_a_shorter():
    assert list(vectors(exactbound.kl_upper, count=110, seed=3)) == sample("kl_upper")[:110]
    assert list(vectors("kl_upper", count=5, seed=4)) != sample("kl_upper")[:5]
    assert list(islice(vectors("kl_upper", count=10**12, seed=3), 3)) == sample("kl_upper")[:3]


@pytest.mark.parametrize("file_format", ["csv", "json"])
@pytest.mark.parametrize("name", ["binomial_logcdf", "binomial_isf", "occam_upper"])
def test_files_read_back_whole(cli, tmp_path, name, file_format):
    path = tmp_path / f"vectors.{file_format}"
    assert cli(f"vectors {name} --count 120 --seed 3 --output", path).status == 0
    assert list(read_vectors(path)) == sample(name)
    assert len(getattr(pd, f"read_{file_format}")(path)) == 120


def test_ordinary_readers_find_the_columns_and_the_command_makes_the_file_again(cli):
    text = cli("vectors binomial_logsf --count 30 --seed 7 --regime edges --regime ordinary").out
    rows = list(csv.DictReader(io.StringIO(text)))
    columns = "k m p value nearest down up regime function format_version version seed command"
    assert list(rows[0]) == columns.split() and len(rows) == 30
    assert (rows[-1]["version"], rows[-1]["seed"]) == (exactbound.__version__, "7")
    assert all(repr(float(row[key])) == row[key] for row in rows for key in ("p", "nearest", "down", "up"))
    assert cli(shlex.join(shlex.split(rows[0]["command"])[1:])).out == text

    as_json = cli("vectors binomial_logsf --count 30 --seed 7 --regime edges --regime ordinary --format json").out
    records = json.loads(as_json, parse_constant=pytest.fail)
    assert [list(record) for record in records] == [columns.split()] * 30
    assert [str(record["nearest"]) for record in records] == [row["nearest"] for row in rows]
    assert "-inf" in [record["nearest"] for record in records]


def test_jobs_change_nothing(cli):
    assert cli("vectors gaussian_tail --count 250 --jobs 2").out == cli("vectors gaussian_tail --count 250").out


def test_memory_does_not_grow_with_the_count(cli, tmp_path):
    def peak(count):
        tracemalloc.start()
        cli(f"vectors binomial_pmf --regime ties --count {count} --output", tmp_path / "v.csv")
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(3000) < peak(300) + 200_000


@pytest.mark.parametrize(("file", "count"), [("format-1.csv", 9), ("format-1.json", 8)])
def test_files_of_every_released_format_open_whole(file, count):
    """These fixtures are never made again: they stand for the files that users keep."""
    kept = list(read_vectors(FIXTURES / file))
    assert len(kept) == count
    for vector in kept:
        result = vector.reference()
        assert (vector.nearest, vector.down, vector.up) == tuple(map(result.to_float, ("nearest", "down", "up")))
        assert Decimal(vector.value) == Decimal(format(result, ".40g")) and vector.regime in REGIMES
        assert isinstance(vector, Vector)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",binomial_upper,1,", ",binomial_upper,3,", "line 2.*format '3' is unknown.*upgrade"),
        (",binomial_upper,1,", ",other,1,", "line 2: the function must be one of"),
        ("nearest", "closest", "no column 'nearest'"),
    ],
)
def test_a_file_that_is_not_understood_is_refused(tmp_path, old, new, message):
    (tmp_path / "v.csv").write_text((FIXTURES / "format-1.csv").read_text().replace(old, new))
    with pytest.raises(InvalidInput, match=message):
        list(read_vectors(tmp_path / "v.csv"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("binomial_interval", "function must be one of"),
        ("kl_upper --count 0", "--count must be"),
        ("kl_upper --seed x", "--seed must be"),
        ("kl_upper --format xml", "--format must be"),
        ("kl_upper --regime ties", "a regime of kl_upper must be one of"),
        ("kl_upper --jobs 0", "--jobs must be"),
    ],
)
def test_bad_options_are_refused_and_lose_nothing(cli, tmp_path, line, message):
    (tmp_path / "v.csv").write_text("kept")
    assert message in cli(f"vectors {line} --output", tmp_path / "v.csv").refusal
    assert (tmp_path / "v.csv").read_text() == "kept"
