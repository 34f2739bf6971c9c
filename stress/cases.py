"""Random cases of the functions of scalars. A case notes its call, makes it, and raises Fault if it is wrong."""

import math
from decimal import Decimal
from fractions import Fraction

from flint import arb

import exactbound as eb
import exactbound.math
from stress import arguments, betas, coordinates, definitions, draws, equations, formulas, oracles, p_values
from stress.calls import Case
from stress.draws import Exact
from stress.equations import level_sign
from stress.judges import check_mpf, check_root, check_round, check_value, require
from stress.oracles import Ball, Pair, ball

_HALF = Fraction(1, 2)
_WAYS = (None, "down", "up", "nearest")
_ENDS = ("lower", "upper", "interval")


def tail(case: Case) -> None:
    digits = case.digits()
    k, m = draws.counts(case, digits)
    name = case.choices(("cdf", "sf", "logcdf", "logsf"), (7, 7, 3, 3))[0]
    case.judge(f"binomial_{name}", digits, k=k, m=m, p=draws.true_error(case, k, m))


def term(case: Case) -> None:
    k, m = draws.counts(case)
    case.judge("binomial_pmf", case.digits(), k=k, m=m, p=draws.true_error(case, k, m))


def limit(case: Case) -> None:
    digits = case.digits()
    k, m = draws.counts(case, digits)
    case.judge(case.choice(("binomial_lower", "binomial_upper")), digits, k=k, m=m, delta=draws.probability(case))


def beta_tail(case: Case) -> None:
    digits = case.digits()
    a, b = betas.shapes(case, digits)
    name = case.choices(("cdf", "sf", "logcdf", "logsf"), (7, 7, 3, 3))[0]
    case.judge(f"beta_{name}", digits, x=betas.point(case, a, b), a=Exact(a), b=Exact(b))


def beta_quantile(case: Case) -> None:
    digits, is_upper = case.digits(), case.random() < 0.5
    a, b = betas.shapes(case, digits)
    level = betas.level(case, *((b, a) if is_upper else (a, b)))
    case.judge("beta_isf" if is_upper else "beta_ppf", digits, q=level, a=Exact(a), b=Exact(b))


def _any_arguments(case: Case, name: str) -> None:
    digits = case.digits()
    case.judge(name, digits, **arguments.drawn(case, name, arguments.options(case, name), digits))


def holdout(case: Case) -> None:
    _any_arguments(case, f"binomial_{case.choice(_ENDS)}")


def occam(case: Case) -> None:
    _any_arguments(case, f"occam_{case.choice(_ENDS)}")


def compression(case: Case) -> None:
    _any_arguments(case, "compression_upper")


def train_test(case: Case) -> None:
    _any_arguments(case, "train_test_upper")


def pac_bayes(case: Case) -> None:
    _any_arguments(case, "pac_bayes_upper")


def catoni(case: Case) -> None:
    _any_arguments(case, "catoni_upper")


def loss(case: Case) -> None:
    _any_arguments(case, f"loss_{case.choice(_ENDS)}")


def anytime(case: Case) -> None:
    _any_arguments(case, "anytime_interval")


def difference(case: Case) -> None:
    _any_arguments(case, f"difference_{case.choice(_ENDS)}")


def mcnemar(case: Case) -> None:
    digits = case.digits()
    a, b, _ = draws.disagreements(case, digits)
    (result,) = case.judge("mcnemar_pvalue", digits, only_a_wrong=a, only_b_wrong=b)
    require(a + b > 12 or result == p_values.exact(a, a + b, _HALF, "two-sided"), "is not equal to its exact value")


def inverse_divergence(case: Case) -> None:
    _any_arguments(case, case.choice(("kl_lower", "kl_upper")))


def edges(case: Case) -> None:
    """Chances of exactly 0 and 1, which the other cases leave out."""
    name, digits = case.choice([name for name in arguments.NAMES if name not in arguments.COUNTS]), case.digits()
    given = arguments.drawn(case, name, arguments.options(case, name), digits)
    case.judge(name, digits, **arguments.at_an_edge(case, given))


def size_prior(case: Case) -> None:
    size, count, digits = draws.spread(case, 10**60), 1 + draws.spread(case, 10**80), case.digits()
    result = case.call(eb.size_prior, size, count, digits=digits)
    check_value(result, digits, lambda _: 6 / (arb.pi() ** 2 * (size + 1) ** 2 * count))


def microchoice_prior(case: Case) -> None:
    sizes, digits = (
        [1 + draws.spread(case, case.choice((30, 10**80))) for _ in range(case.randint(1, 6))],
        case.digits(),
    )
    # The library changes its method for a product too long to multiply out.
    repeats = [1 + draws.spread(case, 10**4 if case.random() < 0.03 else 5) for _ in sizes]
    options = [size for size, times in zip(sizes, repeats, strict=True) for _ in range(times)]
    result = case.call(eb.microchoice_prior, options, digits=digits)
    check_value(
        result, digits, lambda _: 1 / math.prod(arb(n) ** times for n, times in zip(sizes, repeats, strict=True))
    )


def kl_budget(case: Case) -> None:
    nats, m, delta, digits = draws.positive(case), draws.examples(case), draws.probability(case), case.digits()
    constant = 1 + draws.spread(case, m)
    result = case.call(eb.kl_budget, m, delta, divergence=nats, constant=constant, digits=digits)
    check_value(result, digits, lambda _: (nats.ball() + arb(constant).log() - oracles.log_of(*delta.pair())) / m)


def quantile(case: Case) -> None:
    k, m = draws.counts(case)
    p, level, upper = draws.true_error(case, k, m), draws.probability(case), case.random() < 0.5
    found = case.call(eb.binomial_isf if upper else eb.binomial_ppf, level, m, p)
    signs = [level_sign(j, m, p, lambda: level.pair()[:: -1 if upper else 1]) for j in (found - 1, found)]
    require(0 <= found <= m and signs[0] >= 0 >= signs[1], f"{found} is not the quantile")


def planning(case: Case) -> None:
    k, m = draws.counts(case)
    epsilon, delta = draws.true_error(case, k, m), draws.probability(case)
    if case.random() < 0.5:
        most = case.call(eb.max_errors, m, epsilon, **case.level(delta))
        most = -1 if most is None else most
        places = ((most, m), (most + 1, m))
    else:
        try:
            least = case.call(eb.sample_size, epsilon, **case.level(delta), errors=k)
        except eb.LimitExceeded:
            require(level_sign(k, 10**60, epsilon, delta.pair) <= 0, "refused a size within the limit")
            return
        places = ((k, least), (k, least - 1))
    enough, too_little = (level_sign(*place, epsilon, delta.pair) for place in places)
    require(enough >= 0 >= too_little, f"the bound does not cross epsilon between {places}")


def divergence(case: Case) -> None:
    q, digits = draws.probability(case), case.digits()
    p = draws.probability(case)
    if case.random() < 0.4 and not q.tens:
        p = Exact(
            q.fraction + min(q.fraction, 1 - q.fraction) / case.choice((-2, 2)) / (1 + draws.spread(case, 10**80))
        )
    case.judge("binary_kl", digits, q=q, p=p)


def gaussian_coordinates(case: Case) -> None:
    size, digits = coordinates.size(case), case.digits()
    mean_p, variance_p = coordinates.column(case, size, signed=True), coordinates.column(case, size)
    mean_q, variance_q = coordinates.near(case, mean_p, signed=True), coordinates.near(case, variance_p)
    given = [coordinates.or_scalar(case, each) for each in (mean_q, variance_q, mean_p, variance_p)]
    result = case.call(eb.gaussian_kl, *given, digits=digits)
    check_value(result, digits, lambda _: coordinates.gaussian_divergence(*given))


def discrete_coordinates(case: Case) -> None:
    (q, p), digits = coordinates.distributions(case), case.digits()
    result = case.call(eb.discrete_kl, q, p, digits=digits)
    if ((q > 0) & (p == 0)).any():
        require(result.lo == math.inf, "is finite, though Q has mass where P has none")
    else:
        check_value(result, digits, lambda _: coordinates.discrete_divergence(q, p))


def gaussian(case: Case) -> None:
    _any_arguments(case, "gaussian_tail")


def margin(case: Case) -> None:
    least, digits, delta = case.choice((-1, 0, 0.5)), case.digits(), draws.small(case)
    margins = [case.choice((case.uniform(least, 1), case.randint(-2, 2) / 2)) for _ in range(case.randint(1, 8))]
    repeats, mu = 1 + draws.spread(case, 30), Fraction(1 + draws.spread(case, 10**4), 100)
    m, is_searched = repeats * len(margins), case.random() < 0.2
    result = case.call(
        eb.margin_upper, margins * repeats, **case.level(delta), mu=None if is_searched else mu, digits=digits
    )
    require(result.mu > 0 if is_searched else result.mu == mu, f"has mu = {result.mu}")
    mu = result.mu

    def error() -> Pair:
        scaled = [ball(mu * Fraction(each)) for each in margins]
        return tuple(sum(oracles.gaussian_tail(way * x) for x in scaled) / len(scaled) for way in (1, -1))  # type: ignore[return-value]

    sides = equations.divergence_rises(error, lambda: (ball(mu**2 / 2) + ((m + 1) / delta.ball()).log()) / m)
    check_root(result, digits, sides)


def rounding(case: Case) -> None:
    """Exact fractions, reached as tails and as roots, so that ties are common."""
    m, denominator = case.randint(1, 25), case.choice((2, 4, 5, 10, 20, 100, 1024, 3, 997))
    k, p = case.randrange(m), Fraction(case.randint(1, denominator - 1), denominator)
    level, digits = oracles.exact_tail(k, m, p), case.digits()
    choices = ((eb.binomial_cdf, p, level), (eb.binomial_sf, p, 1 - level), (eb.binomial_upper, level, p))
    function, argument, truth = case.choice(choices)
    result, places = case.call(function, k, m, argument, digits=digits), draws.spread(case, 60)
    require(result == truth, f"is not equal to {truth}")
    way, whole = case.choice((("down", math.floor), ("up", math.ceil), ("nearest", round)))
    expected = Decimal(f"{whole(truth * 10**places)}E-{places}")
    require(result.to_decimal(places, way).as_tuple() == expected.as_tuple(), f"to_decimal({places}, {way!r})")
    nearest = float(truth)
    wrong_side = nearest > truth if way == "down" else nearest < truth and way == "up"
    correct = math.nextafter(nearest, 0 if way == "down" else 2) if wrong_side else nearest
    require(result.to_float(way) == correct, f"to_float({way!r})")
    check_round(result, places - 2, (truth, truth))
    check_mpf(result, 1 + draws.spread(case, 60), case.choice(_WAYS), (truth, truth))
    require(case.call(eb.binomial_ppf, level, m, p) == k, "a tie moved the quantile")


def p_value(case: Case) -> None:
    digits = case.digits()
    k, m = draws.counts(case, digits)
    p, alternative = draws.true_error(case, k, m), case.choices(("two-sided", "less", "greater"), (8, 1, 1))[0]
    if case.random() < 0.4:
        k, m, tie = p_values.tie(case, digits)
        p = Exact(tie + min(tie, 1 - tie) * case.choice((-1, 0, 0, 1)) / 10 ** case.randint(1, 150))
    elif m <= 12 and case.random() < 0.2:
        p = Exact(Fraction(case.randrange(2)))
    (result,) = case.judge("binomial_pvalue", digits, k=k, m=m, p=p, alternative=alternative)
    if m <= 12 and not p.tens:
        require(result == p_values.exact(k, m, p.fraction, alternative), "is not equal to its exact value")


def inverse_gaussian(case: Case) -> None:
    """The lesser tail is drawn, so that both it and its distance from 1/2 are known to full relative accuracy."""
    drawn, digits, way = draws.small(case).times(_HALF), case.digits(), case.choice((-1, 1))
    lesser = Exact(_HALF - drawn.fraction) if not drawn.tens and case.random() < 0.4 else drawn
    if case.random() < 0.05:
        lesser = Exact(Fraction(1), -case.choice((10**6, 10**9, 10**14)))

    if way > 0:
        result = case.call(eb.gaussian_isf, lesser, digits=digits)
    elif lesser.tens:
        # No text can hold 1 less so small a number, but a result can.
        case.note(f"gaussian_isf(binomial_cdf(0, 1, {lesser.argument!r}), digits={digits})")
        result = eb.gaussian_isf(eb.binomial_cdf(0, 1, lesser.argument), digits=digits)
    else:
        result = case.call(eb.gaussian_isf, 1 - lesser.fraction, digits=digits)
    definitions.lesser_gaussian_tail(lesser, way).check(result, digits)


def arithmetic(case: Case) -> None:
    digits = case.digits()
    parts = [formulas.leaf(case, digits) for _ in range(case.randint(1, 3))]
    for _ in range(case.randint(1, 8)):
        formula = formulas.grown(case, parts, case.note)
        if formula is not None:
            formulas.check(case, formula, digits)
            parts.append(formula)
    last = parts[-1]
    case.note(last.text)
    dps = case.digits()
    ends = last.ends(dps)
    try:
        check_round(last.result, draws.spread(case, 60) - 2, ends)
        check_mpf(last.result, dps, case.choice(_WAYS), ends)
    except eb.Undecided:
        # Such as x.sqrt() * x.sqrt() / x, which is 1 for a reason that no exact argument finds.
        simplest = ends[0].limit_denominator(2**900)
        require(last.exact is None and ends[0] <= simplest <= ends[1], "left a rounding undecided")


def elementary(case: Case) -> None:
    name, digits, x = case.choice(("log", "exp", "sqrt")), case.digits(), draws.positive(case)
    if name == "exp":
        x = x.times(Fraction(case.choice((-1, 1))))
    elif not x.tens and case.random() < 0.3:
        x = Exact(case.choice((1 + x.fraction, 1 / (1 + x.fraction), x.fraction**2)))

    def truth(_: int) -> Ball:
        return oracles.log_of(*x.pair()) if name == "log" and x.ball() < 2 else getattr(x.ball(), name)()

    check_value(case.call(getattr(exactbound.math, name), x, digits=digits), digits, truth)
