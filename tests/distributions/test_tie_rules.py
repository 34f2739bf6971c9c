"""The distributions' rules and forms: each is right where it applies, and gives no wrong sign elsewhere."""

import math
from fractions import Fraction
from itertools import product

import pytest
from scipy import special

from exactbound.distributions.beta import recipes as beta
from exactbound.distributions.binomial import recipes as binomial
from exactbound.distributions.gaussian import recipes as normal
from exactbound.distributions.kl import recipes as kl
from exactbound.numerics.expressions import Exp, Log, Pi, log, negate
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import HALF, ONE, ZERO, rational
from exactbound.numerics.real import INFINITY, MINUS_INFINITY, Complement
from tests.ties import Hidden, Opaque, is_near, never_errs, r, refuses, settles, value

TWO, THIRD, QUARTER, SMALL = r(2), r("1/3"), r("1/4"), Exp(-ONE)
A, B = r("3/2"), r("5/2")
POINTS = [r(text) for text in ("-1", "0", "1/10", "1/3", "1/2", "9/10", "1", "2")]
CHANCES = [THIRD, HALF, r("3/4"), SMALL, Complement(SMALL)]


def with_complements(numbers):
    return [*numbers, *map(Complement, numbers)]


def true_term(k, m, p):
    return math.comb(m, k) * p**k * (1 - p) ** (m - k) if 0 <= k <= m else 0


def true_tail(k, m, p):
    return sum(true_term(j, m, p) for j in range(k + 1))


def true_kl(q, p):
    return special.rel_entr(float(q), float(p)) + special.rel_entr(float(1 - q), float(1 - p))


def test_binomial_functions_keep_the_value():
    inverses = [binomial.InverseTail(1, 4, THIRD), binomial.Tail(1, 4, THIRD), Complement(Opaque(THIRD))]
    for m, p in product(range(6), (ZERO, ONE, *CHANCES, *inverses)):
        x = value(p)
        for k in range(-1, m + 2):
            assert is_near(binomial.pmf(k, m, p), true_term(k, m, x)), (k, m, p)
            assert is_near(binomial.cdf(k, m, p), true_tail(k, m, x)), (k, m, p)
            if 0 <= k < m:
                assert is_near(p, true_tail(k, m, value(binomial.upper_limit(k, m, p)))), (k, m, p)
                assert is_near(p, 1 - true_tail(k, m, value(binomial.lower_limit(k + 1, m, p)))), (k, m, p)
    assert binomial.upper_limit(3, 3, HALF) == binomial.upper_limit(3, 3, ONE) == ONE
    assert binomial.upper_limit(-1, 3, ZERO) == ONE


def test_equal_binomial_numbers_have_one_form():
    for k, m, p in product(range(4), (4, 5), CHANCES):
        q = p.complement()
        assert binomial.cdf(k, m, p) == binomial.cdf(m - k - 1, m, q).complement()
        assert binomial.pmf(k, m, p) == binomial.pmf(m - k, m, q)
        assert binomial.upper_limit(k, m, p) == binomial.upper_limit(m - k - 1, m, q).complement()
        assert binomial.cdf(k, m, binomial.upper_limit(k, m, THIRD)) == THIRD
        assert binomial.upper_limit(k, m, binomial.cdf(k, m, THIRD)) == THIRD
    assert binomial.cdf(0, 1, THIRD) == binomial.upper_limit(0, 1, THIRD) == r("2/3")
    assert binomial.cdf(0, 3, Complement(SMALL)) == Exp(r(-3))
    assert binomial.cdf(1, 4, THIRD) == binomial.Tail(1, 4, THIRD)
    # This is above 1/2, and its complement is too long to write out.
    long = rational(1, 1, 200001, -86136)
    assert binomial.cdf(1, 3, long) == binomial.Tail(1, 3, long)


def test_one_in_a_binomial_coefficient():
    assert [binomial.one_in_choose(5, k) for k in range(6)] == [rational(1, math.comb(5, k)) for k in range(6)]
    assert binomial.one_in_choose(10**6, 10**6 - 1) == rational(1, 10**6)
    assert is_near(log(binomial.one_in_choose(2000, 700)), -math.log(math.comb(2000, 700)))
    assert [binomial.LogChoose(3, k).known_sign for k in range(4)] == [0, 1, 1, 0]


def test_binomial_domains():
    for build in (binomial.pmf, binomial.cdf, binomial.upper_limit):
        refuses(build, (0, -1, HALF), (1, 3, TWO))
    for build in (binomial.Term, binomial.Tail, binomial.InverseTail):
        refuses(build, (-1, 3, HALF), (3, 3, HALF), (1, 3, ONE))
    for build in (binomial.LogChoose, binomial.one_in_choose):
        refuses(build, (3, 4), (3, -1))
    refuses(binomial.Term, (0, 3, HALF))
    refuses(binomial.upper_limit, (-1, 3, HALF), (-1, 3, ONE))


def test_a_term_is_below_either_power_alone():
    term = binomial.Term(2, 5, THIRD)
    settles(term, r("10/9"), r("80/27"))
    assert term.settle(r("1/100")) is None and term.expanded() == r("80/243")
    assert binomial.Term(2, 5, SMALL).expanded() == binomial.Term(2, 5, SMALL)


def test_tails_against_tails():
    for k, m in (1, 3), (2, 5), (1, 4):
        tails = [binomial.Tail(k, m, p) for p in (QUARTER, THIRD, HALF, r("2/3"), r("3/4"))]
        for tail in tails:
            settles(tail, *([HALF, *with_complements(tails)] if m % 2 else tails))
    tails = [binomial.Tail(k, m, p) for k, m in ((0, 3), (1, 3), (2, 3), (1, 4), (2, 4)) for p in (THIRD, r("3/5"))]
    never_errs([HALF, THIRD, *with_complements(tails), binomial.Tail(1, 3, SMALL)])
    assert binomial.Tail(1, 3, THIRD).expanded() == r("20/27")


def test_the_union_bounds_are_strict_only_for_two_events_or_more():
    p = Fraction(1, 7)
    for m in range(1, 5):
        for k in range(m):
            tail = binomial.Tail(k, m, r(p))
            assert tail.settle(r(1 - math.comb(m, k + 1) * p ** (k + 1))) == (1 if k + 1 < m else None)
            assert tail.settle(r(math.comb(m, k) * (1 - p) ** (m - k))) == (-1 if k else None)


def test_an_inverse_tail_against_any_point():
    for k, m in (0, 2), (0, 9), (1, 3), (2, 4):
        settles(binomial.InverseTail(k, m, QUARTER), *POINTS, SMALL, Complement(SMALL))
    settles(binomial.InverseTail(0, 2, THIRD), binomial.InverseTail(0, 4, r("1/9")))


SHAPES = [(A, B), (B, A), (A, A), (ONE, A), (A, ONE), (TWO, r(3)), (TWO, A), (A, r(3)), (Pi(), A), (Pi(), Pi())]


@pytest.mark.parametrize(("a", "b"), SHAPES)
def test_beta_functions_keep_the_value(a, b):
    shapes = float(value(a)), float(value(b))
    others = [kind(THIRD, *pair) for kind in (beta.BetaTail, beta.InverseBetaTail) for pair in ((A, B), (B, A))]
    for x in (ZERO, ONE, THIRD, HALF, r("3/4"), Complement(SMALL), *(with_complements(others) if a == A != b else ())):
        tail = special.betainc(*shapes, float(value(x)))
        assert is_near(beta.cdf(x, a, b), tail) and is_near(beta.cdf(x, a, b).expanded(), tail), x
        assert is_near(beta.quantile(x, a, b), special.betaincinv(*shapes, float(value(x)))), x


def test_equal_beta_numbers_have_one_form():
    for x, (a, b) in product((THIRD, HALF, SMALL), ((A, B), (A, A), (Pi(), Pi()))):
        assert beta.cdf(x, a, b) == beta.cdf(x.complement(), b, a).complement()
        assert beta.quantile(x, a, b) == beta.quantile(x.complement(), b, a).complement()
    for a, b in (A, B), (Pi(), A):
        assert beta.cdf(beta.quantile(THIRD, a, b), a, b) == beta.quantile(beta.cdf(THIRD, a, b), a, b) == THIRD
        assert beta.cdf(Complement(beta.InverseBetaTail(THIRD, b, a)), a, b) == r("2/3")
        assert beta.quantile(Complement(beta.BetaTail(THIRD, b, a)), a, b) == r("2/3")
    assert beta.cdf(THIRD, TWO, r(3)) == binomial.cdf(1, 4, THIRD).complement()
    assert beta.quantile(THIRD, TWO, r(3)) == binomial.upper_limit(1, 4, r("2/3"))
    assert beta.cdf(SMALL, HALF, ONE) == beta.cdf(Complement(SMALL), ONE, HALF).complement() == Exp(-HALF)
    assert beta.quantile(SMALL, HALF, ONE) == beta.quantile(Complement(SMALL), ONE, HALF).complement() == Exp(-TWO)
    assert beta.cdf(Complement(SMALL), ONE, A) == Complement(Exp(-A))
    assert beta.quantile(Complement(SMALL), ONE, A) == Complement(Exp(r("-2/3")))


def test_a_beta_tail_with_one_whole_shape_is_a_finite_sum():
    # The sum is √x·(1 + y/2 + 3y²/8).
    assert compare(beta.BetaTail(QUARTER, HALF, r(3)), r("203/256")) == 0
    assert compare(beta.BetaTail(r("3/4"), r(3), HALF), r("53/256")) == 0
    assert beta.BetaTail(Hidden(HALF), A, A).expanded() == HALF
    for tail in beta.BetaTail(THIRD, A, r(10**9)), beta.BetaTail(THIRD, Pi(), TWO), beta.BetaTail(SMALL, A, TWO):
        assert tail.expanded() == tail


def test_beta_rules():
    points = (THIRD, HALF, r("2/3"))
    for x, (a, b) in product(points, ((A, B), (A, A))):
        mirrors = [Complement(beta.BetaTail(y, b, a)) for y in points]
        settles(beta.BetaTail(x, a, b), *(beta.BetaTail(y, a, b) for y in points), *mirrors, *([HALF] * (a == b)))
    tails = [beta.BetaTail(x, a, b) for x in (r("2/5"), r("3/5")) for a, b in ((A, B), (B, A), (A, A))]
    never_errs([HALF, r("1/10"), *with_complements(tails)])
    settles(beta.InverseBetaTail(THIRD, A, B), *POINTS)


def test_beta_domains():
    for build in (beta.cdf, beta.quantile, beta.BetaTail, beta.InverseBetaTail):
        refuses(build, (HALF, ZERO, A), (HALF, A, ZERO), (HALF, A, INFINITY), (TWO, A, B))
    for build in (beta.BetaTail, beta.InverseBetaTail):
        refuses(build, (ZERO, A, B), (ONE, A, B))


def test_gaussian_functions():
    for x in (*POINTS, Pi(), negate(Pi())):
        assert is_near(normal.upper_tail(x), special.ndtr(-float(value(x))))
        assert normal.inverse_tail(normal.upper_tail(x)) == x
    for q in CHANCES:
        assert is_near(normal.inverse_tail(q), -special.ndtri(float(value(q))))
        assert normal.upper_tail(normal.inverse_tail(q)) == q
    assert (normal.upper_tail(INFINITY), normal.upper_tail(MINUS_INFINITY)) == (ZERO, ONE)
    assert (normal.inverse_tail(ZERO), normal.inverse_tail(ONE)) == (INFINITY, MINUS_INFINITY)
    refuses(normal.NormalTail, [ZERO], [-ONE], [INFINITY])
    refuses(normal.InverseNormalTail, [ZERO], [HALF], [r("2/3")])


def test_gaussian_rules():
    tails = [normal.NormalTail(x) for x in (THIRD, ONE, TWO)]
    for tail in tails:
        settles(tail, HALF, *with_complements(tails))
    settles(normal.InverseNormalTail(QUARTER), *POINTS)
    never_errs([*tails, normal.InverseNormalTail(QUARTER), *POINTS])


def test_divergences_keep_the_value():
    roots = [kl.InverseKl(THIRD, ONE), Complement(kl.InverseKl(r("2/3"), TWO))]
    for q, p in product((ZERO, ONE, QUARTER, THIRD, SMALL), (ZERO, ONE, THIRD, SMALL, *roots)):
        found, true = kl.coin_divergence(q, p), true_kl(value(q), value(p))
        assert found == INFINITY if math.isinf(true) else is_near(found, true) and is_near(found.expanded(), true)
    assert [kl.coin_divergence(THIRD, root) for root in roots] == [ONE, TWO]
    assert kl.coin_divergence(THIRD, THIRD) == ZERO
    for q, p in (THIRD, SMALL), (SMALL, THIRD):
        assert kl.CoinDivergence(q, p).expanded() == kl.CoinDivergence(q, p)


def test_a_divergence_of_rationals_is_a_sum_of_logarithms():
    assert compare(kl.coin_divergence(HALF, r("1/5")), log(r("5/4"))) == 0
    masses = kl.mass_divergence([(THIRD, THIRD), (ONE, TWO), (TWO, ONE)])
    assert masses == kl.MassDivergence(((ONE, TWO), (TWO, ONE))) and compare(masses, log(TWO)) == 0
    assert kl.MassDivergence(((ONE, ONE), (ONE, TWO))).known_sign == 1 and kl.mass_divergence([(ONE, ONE)]) == ZERO


def test_inverse_divergences():
    for q in (ZERO, THIRD):
        assert is_near(HALF, true_kl(value(q), value(upper := kl.largest_within(q, HALF)))) and compare(upper, q) == 1
        assert kl.least_within(q.complement(), HALF) == upper.complement()
        assert (kl.largest_within(q, ZERO), kl.largest_within(q, INFINITY)) == (q, ONE)
    assert kl.largest_within(ONE, HALF) == ONE
    roots = [kl.InverseKl(q, budget) for q in (THIRD, r("9/10")) for budget in (r("1/10"), HALF)]
    for root in roots:
        settles(root, *POINTS, *roots)
    # No span tells these two budgets apart.
    assert kl.InverseKl(THIRD, Complement(rational(1, 1, -(10**9)))).settle(kl.InverseKl(THIRD, ONE)) == -1


def test_budgets():
    for level, constant in product((THIRD, SMALL), (TWO, Pi())):
        assert is_near(kl.budget_for(4, level, ONE, constant), (1 + math.log(value(constant) / value(level))) / 4)
    assert kl.budget_for(1, THIRD, ZERO, TWO) == Log(r(6))


def test_divergence_domains():
    refuses(kl.largest_within, (THIRD, -ONE), (ZERO, -ONE), (ONE, -ONE))
    for build in (kl.mass_divergence, kl.MassDivergence):
        refuses(build, [((ZERO, ZERO),)], [((ZERO, ONE),)], [((ONE, ZERO),)])
    refuses(kl.MassDivergence, [((ONE, ONE),)])
    refuses(kl.CoinDivergence, (ZERO, HALF), (HALF, ONE))
    refuses(kl.InverseKl, (ZERO, ONE), (HALF, ZERO), (HALF, INFINITY))
