"""Every recipe constructor, on arguments inside and outside its domain, raises or agrees with Arb."""

import importlib
import inspect
import math
import pkgutil
from dataclasses import dataclass
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from flint import arb, ctx

import exactbound
from exactbound import Undecided
from exactbound.bounds import anytime, catoni
from exactbound.distributions.beta import recipes as beta
from exactbound.distributions.binomial import exact as exact_tails
from exactbound.distributions.binomial import p_values, xi
from exactbound.distributions.binomial import recipes as tails
from exactbound.distributions.gaussian import mean_tail as normal_mean
from exactbound.distributions.gaussian import recipes as normal
from exactbound.distributions.kl import coordinate_terms, long_recipes
from exactbound.distributions.kl import recipes as divergences
from exactbound.float64.columns import Column
from exactbound.numerics import domains, real, steps
from exactbound.numerics import expressions as ex
from exactbound.numerics.precision import compare, narrow
from exactbound.numerics.rational import HALF, ONE, ZERO, Rational, rational
from exactbound.numerics.real import INFINITY, MINUS_INFINITY, Infinite, Real
from exactbound.numerics.span import OutsideDomain
from exactbound.results.enclosure import enclosure
from stress import betas, oracles
from stress.oracles import ball
from tests.spans import answered, ball_ends

NAN, INF = arb("nan"), arb("inf")


@dataclass
class Drawn:
    """An argument for the library, and the same for Arb."""

    given: object
    value: object


def exact(numerator, denominator=1):
    return Drawn(rational(numerator, denominator), ball(Fraction(numerator, denominator)))


def fraction(rng):
    if rng.random() < 0.6:
        return exact(rng.randint(1, 15), 16)
    return exact(*rng.choice([(0, 1), (1, 1), (1, 2), (-1, 1), (2, 1), (rng.randint(-40, 40), 7)]))


def number(rng):
    kind = rng.random()
    if kind < 0.55:
        return fraction(rng)
    j = rng.choice((2, 3, 5, 7, 11, 13))
    if kind < 0.75:
        return rng.choice(
            [
                Drawn(ex.sqrt(rational(j, 17)), (arb(j) / 17).sqrt()),
                Drawn(ex.exp(rational(-j, 4)), (arb(-j) / 4).exp()),
                Drawn(ex.exp(rational(-j, 4)).complement(), 1 - (arb(-j) / 4).exp()),
            ]
        )
    # Six is two times three, so this is 0 in value but not in form.
    nothing = ex.subtract(ex.log(rational(6)), ex.add(ex.log(rational(2)), ex.log(rational(3))))
    return rng.choice(
        [
            Drawn(ex.sqrt(rational(j)), arb(j).sqrt()),
            Drawn(ex.negate(ex.sqrt(rational(j))), -arb(j).sqrt()),
            Drawn(ex.log(rational(j, 6)), (arb(j) / 6).log()),
            Drawn(nothing, arb(0)),
            Drawn(ex.add(nothing, ONE), arb(1)),
            Drawn(INFINITY, INF),
            Drawn(MINUS_INFINITY, -INF),
        ]
    )


def whole(rng):
    value = rng.randint(-2, rng.choice((3, 9)))
    return Drawn(value, value)


def larger_whole(rng):
    value = rng.randint(5, 12)
    return Drawn(value, value)


def multiplication(_):
    return Drawn(ex.multiply, None)


def several(*kinds):
    def draw(rng):
        rows = [[kind(rng) for kind in kinds] for _ in range(rng.choice((0, 1, 1, 2, 2)))]
        if len(kinds) == 1:
            return Drawn(tuple(x.given for (x,) in rows), [x.value for (x,) in rows])
        return Drawn(tuple(tuple(x.given for x in row) for row in rows), [[x.value for x in row] for row in rows])

    return draw


def counted(sign):
    def draw(rng):
        size, times = exact(sign * rng.randint(-1, 4), 4), rng.randint(-1, 3)
        return Drawn({size.given: times}, [(size.value, times)])

    return draw


def column(rng, least):
    values = [rng.randint(least, 3) for _ in range(2)]
    return Drawn(Column((2,), np.array(values)), list(map(arb, values)))


def gaussian_parts(rng):
    """Two coordinates. Reading has checked the signs of a column, so only scalars may be out of their domain."""
    parts = [column(rng, least) if rng.random() < 0.6 else exact(rng.randint(1, 6), 2) for least in (-2, 1, -2, 1)]
    values = [part.value if isinstance(part.value, list) else [part.value] * 2 for part in parts]
    return Drawn([part.given for part in parts], list(zip(*values, strict=True)))


def weight(rng):
    return exact(rng.randint(0, 5), 4)


def mass(rng):
    return exact(rng.randint(1, 5), 4)


def columns_and_sums(rng):
    """All four arguments at once, since the sums must be those of the columns."""
    a, b = column(rng, 1), column(rng, 1)
    return [a, exact(int(a.given.values.sum())), b, exact(int(b.given.values.sum()))]


def pairs_and_sums(rng):
    a, mass_a, b, mass_b = columns_and_sums(rng)
    pairs = list(zip(a.given.numbers, b.given.numbers, strict=True))
    return [Drawn(pairs, list(zip(a.value, b.value, strict=True))), mass_a, mass_b]


def are_probabilities(*values):
    return all(0 <= x <= 1 for x in values)


def product(a, b):
    if a.is_finite() and b.is_finite():
        return a * b
    return NAN if a == 0 or b == 0 else INF * a.sgn() * b.sgn()


def quotient(a, b):
    return NAN if b == 0 else product(a, 1 / b)


def logarithm(x):
    return -INF if x == 0 else x.log()


def least(a, b):
    return a.min(b)


def monomial(k, m, p, q):
    return math.comb(m, k) * math.prod([p] * k + [q] * (m - k), start=arb(1)) if 0 <= k <= m else arb(0)


def term(k, m, p):
    return monomial(k, m, p, 1 - p) if m >= 0 and are_probabilities(p) else NAN


def tail(k, m, p):
    return sum((term(j, m, p) for j in range(k + 1)), 0 * term(0, m, p))


def last_true(holds, start):
    """Bisects [start, 1] for the end of the range where a test, true at the start, holds."""
    low, high = start, arb(1)
    for _ in range(90):
        middle = ((low + high) / 2).mid()
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low.union(high)


def upper_limit(k, m, level):
    if m < 0 or not are_probabilities(level) or (k < 0 and level > 0):
        return NAN
    return last_true(lambda p: k >= m or not tail(k, m, p) < level, arb(0))


def beta_tail(x, a, b):
    if not (are_probabilities(x) and 0 < a < INF and 0 < b < INF):
        return NAN
    with ctx.workprec(200):
        return betas.tails(a, b, x, 1 - x, 100)[0]


def beta_quantile(level, a, b):
    if level in (0, 1) or beta_tail(level, a, b).is_nan():
        return level + 0 * beta_tail(level, a, b)
    return last_true(lambda x: not beta_tail(x, a, b) > level, arb(0))


def masses(pairs):
    valid = all(x > 0 and x.is_finite() for pair in pairs for x in pair)
    return sum((b - a - a * (b / a).log() for a, b in pairs), arb(0)) if valid else NAN


def gaussians(coordinates, _=None):
    if not all(vq > 0 and vp > 0 and (mq + vq + mp + vp).is_finite() for mq, vq, mp, vp in coordinates):
        return NAN
    means = sum(((mq - mp) * (mq - mp) / vp for mq, _, mp, vp in coordinates), arb(0))
    return (means + masses([(arb(1), vq / vp) for _, vq, _, vp in coordinates])) / 2


def unnormalised(pairs):
    return sum((b if a == 0 else masses([(a, b)]) for a, b in pairs), arb(0))


def normalised(pairs, mass_a, mass_b):
    return masses([(a / mass_a, b / mass_b) for a, b in pairs])


def coins(q, p):
    return oracles.coin_divergence((q, 1 - q), (p, 1 - p)) if are_probabilities(q, p) else NAN


def largest_within(q, budget):
    if not are_probabilities(q) or budget < 0:
        return NAN
    return last_true(lambda p: not coins(q, p) > budget, q)


def budget_for(m, level, divergence, constant):
    if level < 0:
        constant, level = -constant, -level
    return quotient(divergence + logarithm(constant) - logarithm(level), arb(m))


def catoni_ratio(rate, budget, scale):
    return (-scale * rate - budget).expm1() / (-scale).expm1()


def catoni_limit(rate, budget, scale):
    if not (are_probabilities(rate) and budget >= 0 and scale > 0):
        return NAN
    return arb(1) if budget == INF else catoni_ratio(rate, budget, scale).min(1)


def gaussian_tail(x):
    if x.is_finite():
        return oracles.gaussian_tail(x)
    return arb(0) if x > 0 else arb(1)


def gaussian_inverse(q):
    if q in (0, 1):
        return INF if q == 0 else -INF
    return (2 * q).erfcinv() * arb(2).sqrt()


def two_sided(k, m, p):
    terms = [term(j, m, p) for j in range(m + 1)]
    return sum((each for each in terms if not each > terms[k]), arb(0))


def mean_tail(scale, terms, count):
    if count < 1:
        return NAN
    return 0.5 + sum((times * (gaussian_tail(scale * x) - 0.5) for x, times in terms), arb(0)) / count


def from_parts(numerator, denominator, twos, fives):
    return arb(numerator) / denominator * arb(2) ** twos * arb(5) ** fives


def log_choose(m, k):
    return arb(math.comb(m, k)).log() if 0 <= k <= m else NAN


BINOMIAL, ONE_NUMBER, TWO_NUMBERS = (whole, whole, number), (number,), (number, number)
# For each constructor: how to draw its arguments, and its value, which is NaN where it has none.
CONSTRUCTORS = {
    rational: ((whole,) * 4, from_parts),
    Rational: ((whole,) * 4, from_parts),
    Infinite: ((whole,), lambda sign: INF * sign if abs(sign) == 1 else NAN),
    real.Complement: (ONE_NUMBER, lambda x: 1 - x),
    domains.as_probability: (ONE_NUMBER, lambda x: x if are_probabilities(x) else NAN),
    ex.total: ((several(number),), lambda terms: sum(terms, arb(0))),
    ex.Sum: ((several(number),), lambda terms: sum(terms, arb(0))),
    ex.add: (TWO_NUMBERS, lambda a, b: a + b),
    ex.negate: (ONE_NUMBER, lambda x: -x),
    ex.subtract: (TWO_NUMBERS, lambda a, b: a - b),
    ex.multiply: (TWO_NUMBERS, product),
    ex.Multiple: ((fraction, number), product),
    ex.Product: (TWO_NUMBERS, product),
    ex.both: (TWO_NUMBERS, product),
    ex.Both: (TWO_NUMBERS, product),
    ex.probability_product: ((number,) * 3, lambda a, b, c: product(product(a, b), c)),
    ex.divide: (TWO_NUMBERS, quotient),
    ex.Reciprocal: (ONE_NUMBER, lambda x: quotient(arb(1), x)),
    ex.log: (ONE_NUMBER, logarithm),
    ex.Log: (ONE_NUMBER, logarithm),
    ex.exp: (ONE_NUMBER, arb.exp),
    ex.Exp: (ONE_NUMBER, arb.exp),
    ex.Exponential: (ONE_NUMBER, arb.exp),
    ex.sqrt: (ONE_NUMBER, arb.sqrt),
    ex.Sqrt: (ONE_NUMBER, arb.sqrt),
    ex.smaller: (TWO_NUMBERS, least),
    ex.Smaller: (TWO_NUMBERS, least),
    ex.clipped: (ONE_NUMBER, lambda x: x.max(0).min(1) if x.is_finite() else gaussian_tail(-x)),
    ex.Pi: ((), arb.pi),
    tails.pmf: (BINOMIAL, term),
    tails.Term: (BINOMIAL, term),
    tails.cdf: (BINOMIAL, tail),
    tails.Tail: (BINOMIAL, tail),
    tails.upper_limit: (BINOMIAL, upper_limit),
    tails.InverseTail: (BINOMIAL, upper_limit),
    tails.lower_limit: (BINOMIAL, lambda k, m, level: 1 - upper_limit(m - k, m, level)),
    tails.one_in_choose: ((whole, whole), lambda m, k: (-log_choose(m, k)).exp()),
    tails.LogChoose: ((whole, whole), log_choose),
    exact_tails.exact_monomial: ((whole, whole, fraction, fraction), monomial),
    exact_tails.exact_cdf: ((whole, whole, fraction), tail),
    beta.cdf: ((number,) * 3, beta_tail),
    beta.BetaTail: ((number,) * 3, beta_tail),
    beta.quantile: ((number,) * 3, beta_quantile),
    beta.InverseBetaTail: ((number,) * 3, beta_quantile),
    divergences.coin_divergence: (TWO_NUMBERS, coins),
    divergences.CoinDivergence: (TWO_NUMBERS, coins),
    divergences.largest_within: (TWO_NUMBERS, largest_within),
    divergences.InverseKl: (TWO_NUMBERS, largest_within),
    divergences.least_within: (TWO_NUMBERS, lambda q, budget: 1 - largest_within(1 - q, budget)),
    divergences.budget_for: ((whole, number, number, number), budget_for),
    divergences.mass_divergence: ((several(number, number),), masses),
    divergences.MassDivergence: ((several(number, number),), masses),
    coordinate_terms.gaussian_terms: ((several(number, number, number, number),), gaussians),
    coordinate_terms.unnormalised_kl: ((several(weight, mass),), unnormalised),
    coordinate_terms.normalised_afterwards: (pairs_and_sums, normalised),
    long_recipes.long_gaussian: ((gaussian_parts, lambda _: Drawn(2, 2)), gaussians),
    long_recipes.long_discrete: (
        columns_and_sums,
        lambda a, mass_a, b, mass_b: normalised(zip(a, b, strict=True), mass_a, mass_b),
    ),
    catoni.catoni_limit: ((number,) * 3, catoni_limit),
    catoni.CatoniRatio: ((number,) * 3, catoni_ratio),
    normal.upper_tail: (ONE_NUMBER, gaussian_tail),
    normal.NormalTail: (ONE_NUMBER, gaussian_tail),
    normal_mean.mean_tail: (
        (fraction, counted(1), counted(-1), whole),
        lambda scale, above, below, count: mean_tail(scale, above + below, count),
    ),
    normal_mean.MeanTail: ((fraction, several(number, whole), whole), mean_tail),
    normal.inverse_tail: (ONE_NUMBER, gaussian_inverse),
    normal.InverseNormalTail: (ONE_NUMBER, gaussian_inverse),
    p_values.two_sided: (BINOMIAL, two_sided),
    p_values.LogTermRatio: (
        (whole, whole, larger_whole, number),
        lambda j, k, m, p: (term(j, m, p) / term(k, m, p)).log(),
    ),
    anytime.Peak: ((whole, whole), lambda k, m: (m + 1) * term(k, m, arb(k) / m)),
    steps.first_step: (ONE_NUMBER, lambda x: x),
    steps.step: ((multiplication, number, number), lambda _, a, b: product(a, b)),
    xi.Xi: ((whole,), lambda m: oracles.xi(m) if m > 0 else NAN),
}


def constructors_in(module):
    for name, member in vars(module).items():
        if name.startswith("_") or getattr(member, "__module__", None) != module.__name__:
            continue
        if inspect.isclass(member) and issubclass(member, Real):
            yield member
        if inspect.isfunction(member):
            returned = inspect.get_annotations(member, eval_str=True)["return"]
            kinds = (returned,) if inspect.isclass(returned) else getattr(returned, "__args__", ())
            is_container = inspect.isclass(getattr(returned, "__origin__", None))
            if not is_container and any(inspect.isclass(kind) and issubclass(kind, Real) for kind in kinds):
                yield member


def test_every_constructor_is_listed():
    found = {*constructors_in(catoni), *constructors_in(anytime)}
    for package in (exactbound.numerics, exactbound.distributions):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            found.update(constructors_in(importlib.import_module(module.name)))
    assert found - {Real, real.Probability, ex.Linear, steps.Step} == set(CONSTRUCTORS)


def check_span(span, truth):
    low, high = ball_ends(span)
    assert low <= high and not (truth < low or truth > high)


def check_recipe(recipe, truth):
    assert not truth.mid().is_nan()
    if isinstance(recipe, Infinite):
        assert truth == INF * recipe.sign
        return
    assert truth.is_finite() and truth.rad() < 1e-24
    for form in (recipe, recipe.expanded()):
        if spans := answered(form.split, 60):
            check_span(spans[0], truth)
            check_span(spans[1], 1 - truth)
    check_span(narrow(recipe, 15), truth)
    assert not recipe.inside_unit or (truth.upper() > 1e-300 and truth.lower() < 1 and 0 <= truth.mid() <= 1)
    assert not recipe.above_one or truth > 1
    if recipe.known_sign is not None:
        assert truth.sgn().contains(recipe.known_sign) and not (recipe.known_sign and truth == 0)
    for other in (exact(-1), exact(0), exact(1, 4), exact(1, 2), exact(1), exact(2)):
        sign = recipe.settle(other.given)
        assert sign is None or (truth - other.value).sgn().contains(sign)


@pytest.mark.parametrize("constructor", CONSTRUCTORS, ids=lambda constructor: constructor.__name__)
def test_a_constructor_raises_or_agrees_with_arb(constructor, fine_arb):
    rng, judged = Random(0), 0
    kinds, oracle = CONSTRUCTORS[constructor]
    for _ in range(150):
        arguments = kinds(rng) if callable(kinds) else [kind(rng) for kind in kinds]
        try:
            recipe = constructor(*(each.given for each in arguments))
        except (OutsideDomain, Undecided, ZeroDivisionError):
            continue
        try:
            check_recipe(recipe, oracle(*(each.value for each in arguments)))
        except Undecided:
            continue
        judged += 1
    assert judged >= 8


def test_exponentials_and_products_above_one_are_ordinary_numbers():
    assert f"{enclosure(ex.exp(ONE), 30):.12f}" == "2.718281828459"
    assert f"{enclosure(ex.both(rational(2), ex.sqrt(rational(2))), 30):.12f}" == "2.828427124746"
    assert compare(ex.exp(ONE), ONE) == 1 and ex.log(ex.exp(HALF)) == HALF


def test_the_union_bound_over_one_event_is_not_strict():
    assert tails.Tail(2, 3, HALF).settle(rational(7, 8)) is None
    assert tails.Tail(1, 3, rational(1, 4)).settle(rational(13, 16)) == 1


def test_whole_powers_of_a_rational_may_be_negative():
    assert rational(-3, 20) ** -3 == rational(-8000, 27)
    with pytest.raises(ZeroDivisionError):
        ZERO**-1
