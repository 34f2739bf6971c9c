"""The exact rates, against the figures in the audit of the tutorial and against direct sums."""

import itertools
import math
import pickle
from fractions import Fraction

import pytest
from scipy.stats import beta, binom

from exactbound import InvalidInput, LimitExceeded, size_prior
from exactbound.distributions.binomial.recipes import upper_limit
from exactbound.numerics.rational import rational
from exactbound.results.enclosure import enclosure
from exactbound.tightness import compression_problem, holdout_problem, occam_problem, pac_bayes_problem
from exactbound.tightness.failure_chances import _LearnerRate, failure_rate
from exactbound.tightness.families import judged_family


def rounded_like(figure, value):
    return str(value.to_decimal(len(figure) - 2, "nearest"))


@pytest.mark.parametrize(
    ("m", "k", "priors", "delta", "rate"),
    [
        (100, 10, ["1/10"] * 10, "0.1", "0.0956179250"),
        (10, 2, ["1/2", "1/4", "1/8", "1/8"], "0.1", "0.0967615234375"),
        (20, 5, ["1/10"] * 10, "0.5", "0.401263060762"),
        (100, 10, ["1/100"] * 100, "0.05", "0.0487824697577"),
    ],
)
def test_occam_table(m, k, priors, delta, rate):
    problem = occam_problem(k, m, delta, priors=priors)
    assert rounded_like(rate, problem.exact) == rate == rounded_like(rate, problem.learner_exact)
    limit = 1 - math.prod(1 - Fraction(delta) * Fraction(prior) for prior in priors)
    assert limit - Fraction(1, 2**64) < problem.exact < limit


@pytest.mark.parametrize(
    ("m", "k", "some", "learner"),
    [
        (2, 0, "0.0969062500", "0.0797625787"),
        (3, 1, "0.0960139546", "0.0877110325"),
        (4, 1, "0.0956392519", "0.0761374609"),
        (6, 2, "0.0953546716", "0.0583116110"),
        (20, 5, "0.0951752077", "0.0186490108"),
        (100, 10, "0.0951630439", "0.0035752125"),
    ],
)
def test_compression_table(m, k, some, learner):
    problem = compression_problem(k, m, "0.1")
    assert (rounded_like(some, problem.exact), rounded_like(learner, problem.learner_exact)) == (some, learner)
    assert problem.target == "0.09"


def test_the_audits_other_figures():
    printed = occam_problem(10, 100, "0.1", classifiers=10, as_printed=True)
    assert f"{printed.exact:.10f}" == "0.0422186564"
    assert f"{compression_problem(1, 4, '0.1', as_printed=True).exact:.10f}" == "0.0082592459"
    assert f"{compression_problem(1, 4, '0.5').learner_exact:.10f}" == "0.2949656147"
    pac_bayes = pac_bayes_problem(10, 100, "0.1", classifiers=10)
    assert f"{pac_bayes.exact:.8e}" == "8.81732748e-05"
    assert f"{pac_bayes._families[0].bound(10).to_float('nearest'):.4f}" == "0.2736"
    assert f"{printed._families[0].bound(10).to_float('nearest'):.4f}" == "0.1913"


def test_the_other_reading_of_the_printed_compression_problem():
    families = []
    for family in compression_problem(1, 4, "0.1")._families:
        n, level = family.examples, rational(1, 40 * family.size)
        families.append(judged_family(family.size, n, upper_limit(n // 4, n, level), family.bound, 0))
    assert f"{enclosure(failure_rate(families), 20):.10f}" == "0.0014199896"


def test_a_tie_is_no_failure_and_the_repair_breaks_it():
    for as_printed, last in ((True, 9), (False, 10)):
        (family,) = occam_problem(10, 100, "0.1", classifiers=10, as_printed=as_printed)._families
        assert family.last_failing == last


@pytest.mark.parametrize("m", [1, 5, 43, 100])
def test_the_learner_fails_whenever_any_does_at_the_most_errors(m):
    problem = compression_problem(m - 1, m, "0.1")
    assert f"{problem.learner_exact:.28f}" == f"{problem.exact:.28f}"
    assert problem.exact > "0.09"


@pytest.mark.parametrize("delta", ["1", "0.5", "1e-30", "1e-600"])
def test_the_repaired_rates_lie_between_the_target_and_delta(delta):
    for problem in (
        holdout_problem(3, 10, delta),
        occam_problem(0, 1, delta, classifiers=3),
        compression_problem(2, 5, delta),
    ):
        assert problem.target < problem.exact < delta


def test_a_prior_of_less_mass_has_a_lower_target():
    problem = occam_problem(3, 50, "0.5", priors=["1/4", "1/4"])
    assert problem.target == Fraction(1, 4) - Fraction(1, 16)
    irrational = occam_problem(3, 50, "0.5", priors=[size_prior(size, 1) for size in range(3)])
    assert irrational.target < irrational.exact


def test_priors_far_below_float_range():
    assert f"{occam_problem(3, 50, '0.5', priors=['2^-1100']).exact:.5e}" == "3.68108e-332"
    problem = occam_problem(3, 50, "0.5", priors=["1/2", "1e-1000000"])
    assert [family.last_failing for family in problem._families] == [3, 3]


@pytest.mark.parametrize(("k", "m", "delta"), [(1, 4, 0.1), (2, 5, 0.7), (0, 3, 1.0)])
def test_the_printed_compression_learner_against_a_direct_sum(k, m, delta):
    outcomes = []
    for n in range(1, m + 1):
        level, ways = delta / m / math.comb(m, n), math.comb(m, n)
        error = beta.isf(level, k + 1, m - k)
        bounds = [beta.isf(level, j + 1, n - j) for j in range(n)] + [1]
        chances = [binom.sf(j - 1, n, error) ** ways - binom.sf(j, n, error) ** ways for j in range(n + 1)]
        outcomes.append([(b, error > b + 1e-12, chance) for b, chance in zip(bounds, chances, strict=True)])
    direct = sum(math.prod(each[2] for each in trial) for trial in itertools.product(*outcomes) if min(trial)[1])
    problem = compression_problem(k, m, delta, as_printed=True)
    assert float(problem.learner_exact) == pytest.approx(direct, rel=1e-9, abs=0)


def test_the_pac_bayes_learner_against_a_direct_sum():
    problem = pac_bayes_problem(10, 100, "0.9", priors=["1/1000", "1/2"])
    (p, t), (q, u) = ((float(enclosure(each.true_error, 20)), each.last_failing) for each in problem._families)
    assert t != u
    first = sum(binom.pmf(j, 100, p) * binom.sf(j - 1, 100, q) for j in range(t + 1))
    second = sum(binom.pmf(j, 100, q) * binom.sf(j, 100, p) for j in range(u + 1))
    assert float(problem.learner_exact) == pytest.approx(first + second, rel=1e-10)
    assert problem.learner_exact < problem.exact


@pytest.mark.parametrize(("k", "m"), [(2, 6), (10, 60)])
def test_the_learners_enclosures_hold_its_refined_value(k, m):
    rate = compression_problem(k, m, "0.1").learner_exact
    assert isinstance(rate._recipe, _LearnerRate)
    fine = pickle.loads(pickle.dumps(rate)).refine(90)
    for digits in (1, 5, 30):
        coarse = enclosure(rate._recipe, digits)
        assert coarse.lo <= fine.lo <= fine.hi <= coarse.hi


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: occam_problem(5, 5, "0.1", classifiers=2), "errors must be below examples"),
        (lambda: holdout_problem(6, 5, "0.1"), "errors must be at most examples"),
        (lambda: occam_problem(1, 5, "0.1"), "give either classifiers"),
        (lambda: occam_problem(1, 5, "0.1", classifiers=2, priors=[1]), "give either classifiers"),
        (lambda: occam_problem(1, 5, "0.1", classifiers=0), "classifiers must be"),
        (lambda: occam_problem(1, 5, "0.1", priors=[]), "priors must hold"),
        (lambda: occam_problem(1, 5, "0.1", priors=["1/2", 0]), r"priors\[1\] must be above 0"),
        (lambda: occam_problem(1, 5, "0.1", priors=["0.6", "0.5"]), "exceed it by 0.1$"),
        (lambda: occam_problem(1, 5, "0.1", priors=[0.1] * 10), "a float means its binary value"),
        (lambda: occam_problem(1, 5, "0.1", priors=[1, "1e-1000000000"]), "must sum to at most 1"),
        (lambda: occam_problem(1, 5, "0.1", classifiers=2, as_printed="no"), "as_printed must be True or False"),
        (lambda: occam_problem(1, 5, "0.1", classifiers=2, as_printed=True, method="chernoff"), "method must be"),
        (lambda: compression_problem(1, 5, 0), "delta must be above 0"),
    ],
)
def test_bad_problems_are_refused(make, message):
    with pytest.raises(InvalidInput, match=message):
        make()


@pytest.mark.parametrize(
    "make",
    [
        lambda: compression_problem(1, 2001, "0.1"),
        lambda: compression_problem(1, 201, "1e-11"),
        lambda: holdout_problem(1, 5, "1e-1001"),
        lambda: holdout_problem(10**12, 10**13, "0.1"),
        lambda: occam_problem(1, 5, "0.1", classifiers=10**8),
    ],
)
def test_limits(make):
    with pytest.raises(LimitExceeded):
        make()
