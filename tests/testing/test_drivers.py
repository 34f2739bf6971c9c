"""The example drivers, compiled and run against the real libraries."""

import csv
import os
import shutil
import subprocess
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
GSL_COUNTS = f"--max-examples {2**32 - 1}"

# A library with every way of giving no answer. Its argument chooses one.
UNRULY = """
#include "driver.h"
static double answer(const char *name, const double *v) {
    if (v[0] == 1) abort();
    if (v[0] == 2) exit(0);
    if (v[0] == 3) for (;;) pause();
    return v[0] / 8;
}
int main(int argc, char **argv) { return drive(argv[1], argv[2], "unruly", "0.1", answer); }
"""


def require(present, what):
    if not present:
        (pytest.fail if os.environ.get("REQUIRE_DRIVERS") else pytest.skip)(f"{what} is not installed")


def compiled(folder, compiler, header, source, *flags):
    """Only an absent compiler or header skips. A driver that does not compile fails."""
    require(shutil.which(compiler), compiler)
    probe = [compiler, "-E", "-x", "c++" if compiler == "c++" else "c", "-"]
    require(subprocess.run(probe, input=f"#include <{header}>".encode(), capture_output=True).returncode == 0, header)
    subprocess.run([compiler, source, "-o", folder / "driver", *flags], check=True, timeout=300)
    return [folder / "driver"]


@pytest.fixture(scope="module")
def gsl(tmp_path_factory):
    flags = "-Wall", "-Werror", "-lgsl", "-lgslcblas", "-lm"
    return compiled(tmp_path_factory.mktemp("gsl"), "cc", "gsl/gsl_cdf.h", EXAMPLES / "results_gsl.c", *flags)


@pytest.fixture(scope="module")
def boost(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("boost"), "c++", "boost/math_fwd.hpp", EXAMPLES / "results_boost.cpp")


@pytest.fixture
def r():
    require(shutil.which("Rscript"), "Rscript")
    return ["Rscript", EXAMPLES / "results.R"]


class Trip:
    """Files of vectors and results, and the steps between them."""

    def __init__(self, cli, folder):
        self.cli, self.vectors, self.results = cli, folder / "vectors.csv", folder / "results.csv"

    def draw(self, options):
        assert self.cli(f"vectors {options} --output", self.vectors).status == 0

    def write(self, name, arguments, *rows):
        """The columns that drivers need, in another order than that of `vectors`, and with one that is new."""
        lines = [f"{arguments},value,function,later,regime", *(f"{row},,{name},,mine" for row in rows)]
        self.vectors.write_text("\r\n".join(lines) + "\r\n")

    def attempt(self, driver, *more):
        return subprocess.run([*driver, self.vectors, self.results, *more], capture_output=True, text=True, timeout=120)

    def run(self, driver, *more):
        self.attempt(driver, *more).check_returncode()
        with self.results.open(newline="") as file:
            return list(csv.DictReader(file))

    def audit(self, options, *, whole=True):
        vectors = ("--vectors", self.vectors) if whole else ()
        return self.cli(f"audit {options} --json --results", self.results, *vectors)


@pytest.fixture
def trip(cli, tmp_path):
    return Trip(cli, tmp_path)


def assert_all_pass(trip, driver, name, *more, options=""):
    """A swapped argument or a wrong tail in a driver would fail these."""
    trip.draw(f"{name} --regime ordinary --count 25 {options}")
    trip.run(driver, *more)
    outcome = trip.audit(f"{name} {options}")
    assert (outcome.status, outcome.json["cases"], outcome.json["failed"]) == (0, 25, 0), outcome.out
    return outcome.json


TAILS = ["binomial_pmf", "binomial_cdf", "binomial_sf", "beta_cdf", "beta_sf", "gaussian_tail", "gaussian_isf"]
INVERSES = ["binomial_upper", "binomial_lower", "beta_ppf", "beta_isf"]


@pytest.mark.parametrize("name", [*TAILS, *INVERSES, "binomial_ppf", "binomial_isf"])
def test_boost_passes_ordinary_cases(boost, trip, name):
    report = assert_all_pass(trip, boost, name)
    assert report["subject"] == "Boost.Math" and report["subject_version"].startswith("1.")


@pytest.mark.parametrize("name", ["binomial_cdf", "beta_ppf"])
def test_boost_in_float_passes_as_float32_and_fails_as_float64(boost, trip, name):
    assert_all_pass(trip, boost, name, "float32", options="--dtype float32")
    assert trip.audit(f"{name} --dtype float64", whole=False).json["failed"] > 5


def test_an_exception_of_boost_costs_one_row(boost, trip):
    trip.write("beta_cdf", "x,a,b", "2,1,1", "0.25,1,1")
    assert [(row["outcome"], row["result"]) for row in trip.run(boost)] == [("raised", ""), ("ok", "0.25")]


@pytest.mark.parametrize("name", TAILS)
def test_gsl_passes_ordinary_tails(gsl, trip, name):
    assert assert_all_pass(trip, gsl, name)["subject"] == "GSL"


@pytest.mark.parametrize("name", INVERSES)
def test_gsl_s_inverses_pass_small_cases(gsl, trip, name):
    if name.startswith("beta"):
        trip.write(name, "q,a,b", "0.05,2.5,7.5", "0.9,12,3.25")
    else:
        trip.write(name, "k,m,delta", "3,20,0.05", "0,20,0.05", "20,20,0.05")
    trip.run(gsl)
    assert trip.audit(name, whole=False).status == 0


def test_gsl_s_nan_in_a_large_sample_is_found(gsl, trip):
    trip.write("binomial_cdf", "k,m,p", "1000000,10000000,0.1", "38,100,0.4")
    trip.run(gsl)
    outcome = trip.audit("binomial_cdf", whole=False)
    assert (outcome.status, outcome.json["cases"], outcome.json["failed"], outcome.json["no_answer"]) == (1, 2, 1, 1)
    assert outcome.json["worst"][0]["value"].startswith("0.500266")


def test_gsl_takes_vectors_of_32_bits_and_refuses_others(gsl, trip):
    trip.draw(f"binomial_sf --count 100 {GSL_COUNTS}")
    assert len(trip.run(gsl)) == 100
    trip.draw("binomial_sf --count 100")
    refused = trip.attempt(gsl)
    assert refused.returncode != 0 and GSL_COUNTS in refused.stderr
    trip.draw("kl_upper --count 1")
    refused = trip.attempt(gsl)
    assert refused.returncode != 0 and "no counterpart of kl_upper" in refused.stderr


def test_a_driver_outlives_an_abort_an_exit_and_a_hang(trip, tmp_path):
    (tmp_path / "unruly.c").write_text(UNRULY)
    driver = compiled(tmp_path, "cc", "sys/wait.h", tmp_path / "unruly.c", f"-I{EXAMPLES}")
    trip.write("gaussian_tail", "x", "0.30000000000000004", 1, 2, 3, 4)
    rows = trip.run(driver)
    assert [row["outcome"] for row in rows] == ["ok", "raised", "raised", "hung", "ok"]
    assert [row["result"] for row in rows[1:]] == ["", "", "", "0.5"]
    assert (float(rows[0]["x"]), float(rows[0]["result"])) == (0.1 + 0.2, (0.1 + 0.2) / 8)
    report = trip.audit("gaussian_tail", whole=False).json
    assert (report["subject"], report["subject_version"], report["no_answer"]) == ("unruly", "0.1", 3)


@pytest.mark.parametrize(
    "name",
    ["binomial_pvalue", "gaussian_isf", "beta_cdf", "beta_sf", "beta_logcdf", "beta_logsf", "beta_ppf", "beta_isf"],
)
def test_r_passes_ordinary_cases(r, trip, name):
    assert assert_all_pass(trip, r, name)["subject"] == "R"


def test_an_error_of_r_costs_one_row(r, trip):
    trip.write("binomial_pvalue", "k,m,p", "1,3,0.5", "5,3,0.5", "3,3,1")
    assert [row["outcome"] for row in trip.run(r)] == ["ok", "raised", "ok"]


def test_r_gets_the_very_floats_of_the_vectors(r, trip):
    """R's own reading of the first three is one float off. The others are ties, subnormal or short."""
    texts = "0.5556269333149813", "1.786767360055378e-21", "1.885295153607855e-308", "1.272990736387291e-308"
    texts += "5e-324", "-1e+23", "1e-05", "0.0", "38"
    trip.write("gaussian_tail", "x", *texts)
    assert [float(row["x"]) for row in trip.run(r)] == list(map(float, texts))
