"""One random case of each public function. A case notes its call, makes it, and raises Fault if it is wrong."""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Any

from flint import arb

import exactbound as eb
from stress import betas, coordinates, draws, formulas, oracles, p_values
from stress.draws import Exact
from stress.judges import (
    Rising,
    check_crossing,
    check_mpf,
    check_root,
    check_round,
    check_value,
    confirmed_root,
    require,
    sign,
)
from stress.oracles import Ball, Pair, ball

_HALF = Fraction(1, 2)
_WAYS = (None, "down", "up", "nearest")


class Case(Random):
    """A source of randomness that remembers the last call to the library, for the report."""

    called = ""

    def call(self, function: Callable[..., Any], *arguments: object, **options: object) -> Any:
        plain = [each.argument if isinstance(each, Exact) else each for each in arguments]
        named = {name: each.argument if isinstance(each, Exact) else each for name, each in options.items()}
        self.called = f"{function.__name__}(*{plain}, **{named})"
        return function(*plain, **named)

    def note(self, call: str) -> None:
        self.called = call

    def check_root(self, result: eb.Enclosure, digits: int, sides: Rising, flatness: int = 0) -> None:
        """Next to 1 only the complement shows a root's digits, so it is judged as well."""
        check_root(result, digits, sides, flatness=flatness)
        if result.hi > 0.99 and self.random() < 0.5:
            try:
                check_root(result, digits, sides, complement=True, flatness=flatness)
            except eb.LimitExceeded:
                gap = arb((1, -(10**100)))
                require(
                    sign(lambda bits: sides((1 - gap, gap), bits), 64) <= 0, "refused a complement within the limit"
                )


def tail(case: Case) -> None:
    (k, m), digits = draws.counts(case), draws.digits(case)
    p, side, logarithm = draws.true_error(case, k, m), case.randrange(2), case.random() < 0.3 and k < m
    functions = (eb.binomial_logcdf, eb.binomial_logsf) if logarithm else (eb.binomial_cdf, eb.binomial_sf)

    def truth(bits: int) -> Ball:
        both = oracles.tails(k, m, *p.pair(), bits)
        return oracles.log_of(both[side], both[1 - side]) if logarithm else both[side]

    check_value(case.call(functions[side], k, m, p, digits=digits), digits, truth)


def term(case: Case) -> None:
    (k, m), digits = draws.counts(case), draws.digits(case)
    p = draws.true_error(case, k, m)
    check_value(case.call(eb.binomial_pmf, k, m, p, digits=digits), digits, lambda _: oracles.term(k, m, *p.pair()))


def limit(case: Case) -> None:
    (k, m), digits, delta = draws.counts(case), draws.digits(case), draws.probability(case)
    if min(k, m - k) < 1000 and case.random() < 0.003:
        digits = case.choice((1000, 2000))
    if case.random() < 0.5:
        case.check_root(case.call(eb.binomial_upper, k, m, delta, digits=digits), digits, _tail_falls(k, m, delta.pair))
    else:
        sides = _tail_falls(k - 1, m, lambda: delta.pair()[::-1])
        case.check_root(case.call(eb.binomial_lower, k, m, delta, digits=digits), digits, sides)


def beta_tail(case: Case) -> None:
    (a, b), digits = betas.shapes(case), draws.digits(case)
    x, side, logarithm = betas.point(case, a, b), case.randrange(2), case.random() < 0.3
    functions = (eb.beta_logcdf, eb.beta_logsf) if logarithm else (eb.beta_cdf, eb.beta_sf)

    def truth(bits: int) -> Ball:
        both = betas.tails(ball(a), ball(b), *x.pair(), bits)
        return oracles.log_of(both[side], both[1 - side]) if logarithm else both[side]

    check_value(case.call(functions[side], x, a, b, digits=digits), digits, truth)


def beta_quantile(case: Case) -> None:
    (a, b), digits, is_upper = betas.shapes(case), draws.digits(case), case.random() < 0.5
    level = betas.level(case, *((b, a) if is_upper else (a, b)))

    def sides(x: Pair, bits: int) -> tuple[Ball, Ball]:
        (below, above), (wanted, rest) = betas.tails(ball(a), ball(b), *x, bits), level.pair()[:: -1 if is_upper else 1]
        return (below, wanted) if wanted < 0.5 else (rest, above)

    # With a tiny shape the tail is so flat that it takes that many more bits to see it move.
    flatness = math.ceil(1 / min(a, b)).bit_length()
    try:
        result = case.call(eb.beta_isf if is_upper else eb.beta_ppf, level, a, b, digits=digits)
    except eb.LimitExceeded:
        least = arb((1, -(10**100)))
        require(sign(lambda bits: sides((least, 1 - least), bits), 64) >= 0, "refused a root within the limit")
    else:
        case.check_root(result, digits, sides, flatness)


def occam(case: Case) -> None:
    (k, m), digits, delta = draws.counts(case), draws.digits(case), draws.probability(case)
    length, unit = draws.positive(case), case.choice(("bits", "nats"))

    def level() -> Pair:
        return _shrunk(delta, length.ball() * (arb(2).log() if unit == "bits" else 1))

    if case.random() < 0.7:
        result = case.call(eb.occam_upper, k, m, delta, digits=digits, **{unit: length})
        case.check_root(result, digits, _tail_falls(k, m, level))
    else:
        result = case.call(eb.occam_lower, k, m, delta, digits=digits, **{unit: length})
        case.check_root(result, digits, _tail_falls(k - 1, m, lambda: level()[::-1]))


def size_prior(case: Case) -> None:
    size, count, digits = draws.spread(case, 10**60), 1 + draws.spread(case, 10**80), draws.digits(case)
    result = case.call(eb.size_prior, size, count, digits=digits)
    check_value(result, digits, lambda _: 6 / (arb.pi() ** 2 * (size + 1) ** 2 * count))


def kl_budget(case: Case) -> None:
    nats, m, delta, digits = draws.positive(case), draws.examples(case), draws.probability(case), draws.digits(case)
    constant = 1 + draws.spread(case, m)
    result = case.call(eb.kl_budget, m, delta, divergence=nats, constant=constant, digits=digits)
    check_value(result, digits, lambda _: (nats.ball() + arb(constant).log() - oracles.log_of(*delta.pair())) / m)


def compression(case: Case) -> None:
    (size, m), digits, delta = draws.counts(case), draws.digits(case), draws.probability(case)
    k = draws.spread(case, m - size)
    sides = _tail_falls(k, m - size, lambda: _shrunk(delta, arb(m).log() + oracles.log_choose(m, size)))
    case.check_root(case.call(eb.compression_upper, k, m, size, delta, digits=digits), digits, sides)


def quantile(case: Case) -> None:
    k, m = draws.counts(case)
    p, level, upper = draws.true_error(case, k, m), draws.probability(case), case.random() < 0.5
    found = case.call(eb.binomial_isf if upper else eb.binomial_ppf, level, m, p)
    signs = [_level_sign(j, m, p, lambda: level.pair()[:: -1 if upper else 1]) for j in (found - 1, found)]
    require(0 <= found <= m and signs[0] >= 0 >= signs[1], f"{found} is not the quantile")


def planning(case: Case) -> None:
    k, m = draws.counts(case)
    epsilon, delta = draws.true_error(case, k, m), draws.probability(case)
    if case.random() < 0.5:
        most = case.call(eb.max_errors, m, epsilon, delta)
        most = -1 if most is None else most
        places = ((most, m), (most + 1, m))
    else:
        try:
            least = case.call(eb.sample_size, epsilon, delta, errors=k)
        except eb.LimitExceeded:
            require(_level_sign(k, 10**60, epsilon, delta.pair) <= 0, "refused a size within the limit")
            return
        places = ((k, least), (k, least - 1))
    enough, too_little = (_level_sign(*place, epsilon, delta.pair) for place in places)
    require(enough >= 0 >= too_little, f"the bound does not cross epsilon between {places}")


def divergence(case: Case) -> None:
    q, digits = draws.probability(case), draws.digits(case)
    p = draws.probability(case)
    if case.random() < 0.4 and not q.tens:
        p = Exact(
            q.fraction + min(q.fraction, 1 - q.fraction) / case.choice((-2, 2)) / (1 + draws.spread(case, 10**80))
        )
    result = case.call(eb.binary_kl, q, p, digits=digits)
    check_value(result, digits, lambda _: arb(0) if p == q else oracles.coin_divergence(q.pair(), p.pair()))


def gaussian_coordinates(case: Case) -> None:
    size, digits = coordinates.size(case), draws.digits(case)
    mean_p, variance_p = coordinates.column(case, size, signed=True), coordinates.column(case, size)
    mean_q, variance_q = coordinates.near(case, mean_p, signed=True), coordinates.near(case, variance_p)
    given = [coordinates.or_scalar(case, each) for each in (mean_q, variance_q, mean_p, variance_p)]
    result = case.call(eb.gaussian_kl, *given, digits=digits)
    check_value(result, digits, lambda _: coordinates.gaussian_divergence(*given))


def discrete_coordinates(case: Case) -> None:
    (q, p), digits = coordinates.distributions(case), draws.digits(case)
    result = case.call(eb.discrete_kl, q, p, digits=digits)
    if ((q > 0) & (p == 0)).any():
        require(result.lo == math.inf, "is finite, though Q has mass where P has none")
    else:
        check_value(result, digits, lambda _: coordinates.discrete_divergence(q, p))


def inverse_divergence(case: Case) -> None:
    q, budget, digits = draws.probability(case), draws.positive(case), draws.digits(case)
    if case.random() < 0.5:
        result = case.call(eb.kl_upper, q, budget, digits=digits)
        case.check_root(result, digits, _divergence_rises(q.pair, budget.ball))
        return
    mirrored = _divergence_rises(lambda: q.pair()[::-1], budget.ball)
    try:
        result = case.call(eb.kl_lower, q, budget, digits=digits)
    except eb.LimitExceeded:
        gap = arb((1, -(10**100)))
        require(sign(lambda bits: mirrored((1 - gap, gap), bits), 64) <= 0, "refused a result within the limit")
        return
    check_root(result, digits, lambda p, bits: mirrored(p[::-1], bits)[::-1])


def approximation(case: Case) -> None:
    (k, m), digits, delta = draws.counts(case), draws.digits(case), draws.probability(case)
    rate, method = Exact(Fraction(k, m)), case.choice(("chernoff", "hoeffding", "realizable"))
    result = case.call(eb.binomial_upper, 0 if method == "realizable" else k, m, delta, method=method, digits=digits)

    def budget() -> Ball:
        return -oracles.log_of(*delta.pair()) / m

    if method == "chernoff":
        case.check_root(result, digits, _divergence_rises(rate.pair, budget))
    elif method == "hoeffding":
        check_value(result, digits, lambda _: (rate.ball() + (budget() / 2).sqrt()).min(1))
    else:
        check_value(result, digits, lambda _: budget().min(1))


def pac_bayes(case: Case) -> None:
    error, nats, m, delta = draws.probability(case), draws.positive(case), draws.examples(case), draws.small(case)
    digits, constants = draws.digits(case), {"m+1": lambda: arb(m + 1), "2sqrt(m)": lambda: 2 * arb(m).sqrt()}
    if m <= 300 or m**5 > 10 ** (2 * digits + 40):
        constants["xi"] = lambda: oracles.xi(m)
    name = case.choice(list(constants))
    sides = _divergence_rises(error.pair, lambda: (nats.ball() + (constants[name]() / delta.ball()).log()) / m)
    case.check_root(case.call(eb.pac_bayes_upper, error, nats, m, delta, constant=name, digits=digits), digits, sides)


def catoni(case: Case) -> None:
    error, nats, m, delta = draws.probability(case), draws.positive(case), draws.examples(case), draws.probability(case)
    c, digits = draws.positive(case), draws.digits(case)

    def truth(_: int) -> Ball:
        exponent = c.ball() * error.ball() + (nats.ball() - oracles.log_of(*delta.pair())) / m
        return ((-exponent).expm1() / (-c.ball()).expm1()).min(1)

    check_value(case.call(eb.catoni_upper, error, nats, m, delta, c, digits=digits), digits, truth)


def gaussian(case: Case) -> None:
    x = Exact(Fraction(case.uniform(0, 40))) if case.random() < 0.6 else draws.positive(case, 10**45)
    x, digits = Exact(x.fraction * case.choice((-1, 1, 1)), x.tens), draws.digits(case)
    check_value(case.call(eb.gaussian_tail, x, digits=digits), digits, lambda _: oracles.gaussian_tail(x.ball()))


def margin(case: Case) -> None:
    least, digits, delta = case.choice((-1, 0, 0.5)), draws.digits(case), draws.small(case)
    margins = [case.choice((case.uniform(least, 1), case.randint(-2, 2) / 2)) for _ in range(case.randint(1, 8))]
    repeats, mu = 1 + draws.spread(case, 30), Fraction(1 + draws.spread(case, 10**4), 100)
    m = repeats * len(margins)

    def error() -> Pair:
        scaled = [ball(mu * Fraction(each)) for each in margins]
        return tuple(sum(oracles.gaussian_tail(way * x) for x in scaled) / len(scaled) for way in (1, -1))  # type: ignore[return-value]

    sides = _divergence_rises(error, lambda: (ball(mu**2 / 2) + ((m + 1) / delta.ball()).log()) / m)
    check_root(case.call(eb.margin_upper, margins * repeats, delta, mu=mu, digits=digits), digits, sides)


def rounding(case: Case) -> None:
    """Exact fractions, reached as tails and as roots, so that ties are common."""
    m, denominator = case.randint(1, 25), case.choice((2, 4, 5, 10, 20, 100, 1024, 3, 997))
    k, p = case.randrange(m), Fraction(case.randint(1, denominator - 1), denominator)
    level, digits = oracles.exact_tail(k, m, p), draws.digits(case)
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


def difference(case: Case) -> None:
    (a, b, m), digits, delta = draws.disagreements(case), draws.digits(case), draws.level(case)
    if 0 < b <= a + b <= 40 and case.random() < 0.3:
        # One side's limit on the split is then exactly 1/2.
        delta = Exact(min(oracles.exact_tail(a, a + b, _HALF) * case.choice((10, 20)) / 9, Fraction(1)))
    functions = (eb.difference_lower, eb.difference_upper, eb.difference_interval)
    results, level = _some_sides(case, functions, (a, b, m), delta, digits)
    for result in results:
        check_value(result, digits, _difference_limit(result.side, a, a + b, m, level, digits))


def mcnemar(case: Case) -> None:
    (a, b, _), digits = draws.disagreements(case), draws.digits(case)
    _check_p_value(case.call(eb.mcnemar_pvalue, a, b, digits=digits), digits, a, a + b, Exact(_HALF), "two-sided")


def p_value(case: Case) -> None:
    (k, m), digits = draws.counts(case), draws.digits(case)
    p, alternative = draws.true_error(case, k, m), case.choices(("two-sided", "less", "greater"), (8, 1, 1))[0]
    if case.random() < 0.4:
        k, m, tie = p_values.tie(case)
        p = Exact(tie + min(tie, 1 - tie) * case.choice((-1, 0, 0, 1)) / 10 ** case.randint(1, 150))
    elif m <= 12 and case.random() < 0.2:
        p = Exact(Fraction(case.randrange(2)))
    result = case.call(eb.binomial_pvalue, k, m, p, alternative=alternative, digits=digits)
    _check_p_value(result, digits, k, m, p, alternative)


def loss(case: Case) -> None:
    (k, m), digits, delta = draws.counts(case), draws.digits(case), draws.level(case)
    mean = Exact(Fraction(k, m)) if case.random() < 0.4 else draws.probability(case)

    def rises(side: str, level: Exact) -> Rising:
        way = 1 if side == "upper" else -1
        sides = _divergence_rises(lambda: mean.pair()[::way], lambda: -oracles.log_of(*level.pair()) / m)
        return lambda p, bits: sides(p[::way], bits)[::way]

    try:
        results, level = _some_sides(case, (eb.loss_lower, eb.loss_upper, eb.loss_interval), (mean, m), delta, digits)
    except eb.LimitExceeded:
        least, sides = arb((1, -(10**100))), rises("lower", delta.times(_HALF))
        is_beyond = sign(lambda bits: sides((least, 1 - least), bits), 64) >= 0
        require(is_beyond and "loss_upper" not in case.called, "refused a result within the limit")
        return
    for result in results:
        case.check_root(result, digits, rises(result.side, level))


def anytime(case: Case) -> None:
    (k, m), digits, delta = draws.counts(case), draws.digits(case), draws.level(case)

    def falls_past(count: int) -> Rising:
        def sides(p: Pair, _: int) -> tuple[Ball, Ball]:
            if p[0] * m <= count or p[1] * m >= m - count:
                return arb(0), arb(1)
            return delta.ball(), arb(0) if p[1] <= 0 else (m + 1) * oracles.term(count, m, *p)

        return sides

    lower, upper = case.call(eb.anytime_interval, k, m, delta, digits=digits)
    require(lower.failure_probability == delta.argument == upper.failure_probability, "an end lacks the whole delta")
    case.check_root(upper, digits, falls_past(k))
    case.check_root(lower, digits, lambda p, bits: falls_past(m - k)(p[::-1], bits)[::-1])


def inverse_gaussian(case: Case) -> None:
    """The lesser tail is drawn, so that both it and its distance from 1/2 are known to full relative accuracy."""
    drawn, digits, way = draws.small(case).times(_HALF), draws.digits(case), case.choice((-1, 1))
    lesser = Exact(_HALF - drawn.fraction) if not drawn.tens and case.random() < 0.4 else drawn
    if case.random() < 0.05:
        lesser = Exact(Fraction(1), -case.choice((10**6, 10**9, 10**14)))

    def sides(x: Ball) -> tuple[Ball, Ball]:
        if lesser.tens or lesser.fraction < 0.25:
            return (lesser.ball(), oracles.gaussian_tail(way * x))[::way]
        return ((way * x / arb(2).sqrt()).erf() / 2, ball(_HALF - lesser.fraction))[::way]

    if way > 0:
        result = case.call(eb.gaussian_isf, lesser, digits=digits)
    elif lesser.tens:
        # No text can hold 1 less so small a number, but a result can.
        case.note(f"gaussian_isf(binomial_cdf(0, 1, {lesser.argument!r}), digits={digits})")
        result = eb.gaussian_isf(eb.binomial_cdf(0, 1, lesser.argument), digits=digits)
    else:
        result = case.call(eb.gaussian_isf, 1 - lesser.fraction, digits=digits)
    check_crossing(result, digits, sides)


def arithmetic(case: Case) -> None:
    digits = draws.digits(case)
    parts = [formulas.leaf(case, digits) for _ in range(case.randint(1, 3))]
    for _ in range(case.randint(1, 8)):
        formula = formulas.grown(case, parts, case.note)
        if formula is not None:
            formulas.check(case, formula, digits)
            parts.append(formula)
    last = parts[-1]
    case.note(last.text)
    ends = last.ends()
    try:
        check_round(last.result, draws.spread(case, 60) - 2, ends)
        check_mpf(last.result, draws.digits(case), case.choice(_WAYS), ends)
    except eb.Undecided:
        # Such as x.sqrt() * x.sqrt() / x, which is 1 for a reason that no exact argument finds.
        simplest = ends[0].limit_denominator(2**900)
        require(last.exact is None and ends[0] <= simplest <= ends[1], "left a rounding undecided")


def _some_sides(
    case: Case, functions: tuple[Callable[..., Any], ...], arguments: tuple[object, ...], delta: Exact, digits: int
) -> tuple[list[eb.Bound], Exact]:
    """Calls one of the lower, upper and two-sided functions. Gives its bounds, and the level that each must have."""
    function, sides = case.choice(list(zip(functions, (["lower"], ["upper"], ["lower", "upper"]), strict=True)))
    result = case.call(function, *arguments, delta, digits=digits)
    results, level = list(result) if len(sides) == 2 else [result], delta.times(Fraction(1, len(sides)))
    require([each.side for each in results] == sides, "has the wrong side")
    require(all(each.failure_probability == level.argument for each in results), "has the wrong chance of failure")
    return results, level


def _difference_limit(side: str, a: int, n: int, m: int, level: Exact, digits: int) -> Callable[[int], Ball]:
    """(2·split − 1)·disagreement, with each side by its own definition, and not as the other's mirror image."""
    for_split, for_disagreement = level.times(Fraction(9, 10)), level.times(Fraction(1, 10))
    fewer = a if side == "upper" else n - a
    if n <= 2000 and not level.tens and oracles.exact_tail(fewer, n, _HALF) == for_split.fraction:
        return lambda _: arb(0)
    # The split is about 1/√n from 1/2, so those digits cancel.
    split = _confirmed_limit(side, a, n, for_split, digits + 30 + len(str(n)) // 2)
    is_outward = _level_sign(fewer, n, Exact(_HALF), for_split.pair) < 0
    disagreement = _confirmed_limit("upper" if is_outward else "lower", n, m, for_disagreement, digits + 30)
    return lambda _: (2 * split() - 1) * disagreement()


def _confirmed_limit(side: str, k: int, m: int, level: Exact, digits: int) -> Callable[[], Ball]:
    if side == "upper":
        if k == m:
            return lambda: arb(1)
        hint = eb.binomial_upper(k, m, level.argument, digits=digits)
        return confirmed_root(hint, digits, _tail_falls(k, m, level.pair))
    if k == 0:
        return lambda: arb(0)
    hint = eb.binomial_lower(k, m, level.argument, digits=digits)
    return confirmed_root(hint, digits, _tail_falls(k - 1, m, lambda: level.pair()[::-1]))


def _check_p_value(result: eb.Enclosure, digits: int, k: int, m: int, p: Exact, alternative: str) -> None:
    if m <= 130 and not p.tens:
        exact = p_values.exact(k, m, p.fraction, alternative)
        check_value(result, digits, lambda _: ball(exact))
        require(m > 12 or result == exact, "is not equal to its exact value")
    elif alternative == "less":
        check_value(result, digits, lambda bits: oracles.tails(k, m, *p.pair(), bits)[0])
    elif alternative == "greater":
        check_value(result, digits, lambda bits: oracles.tails(k - 1, m, *p.pair(), bits)[1])
    else:
        check_value(result, digits, p_values.two_sided(k, m, p))


def _shrunk(delta: Exact, nats: Ball) -> Pair:
    exponent = oracles.log_of(*delta.pair()) - nats
    return exponent.exp(), -exponent.expm1()


def _tail_falls(k: int, m: int, level: Callable[[], Pair]) -> Rising:
    """Sides whose difference is level − Pr[X ≤ k], taken on the smaller tail."""

    def sides(p: Pair, bits: int) -> tuple[Ball, Ball]:
        (below, above), (wanted, rest) = oracles.tails(k, m, *p, bits), level()
        return (wanted, below) if wanted < 0.5 else (above, rest)

    return sides


def _level_sign(k: int, m: int, p: Exact, level: Callable[[], Pair]) -> int:
    return sign(lambda bits: _tail_falls(k, m, level)(p.pair(), bits), m.bit_length() + 60)


def _divergence_rises(q: Callable[[], Pair], budget: Callable[[], Ball]) -> Rising:
    def sides(p: Pair, _: int) -> tuple[Ball, Ball]:
        rate = q()
        if p[0] <= rate[0] or p[1] >= rate[1]:
            return arb(0), budget()
        return oracles.coin_divergence(rate, p), budget()

    return sides


WEIGHTS: dict[Callable[[Case], None], int] = {
    tail: 22,
    term: 6,
    limit: 20,
    beta_tail: 10,
    beta_quantile: 10,
    occam: 4,
    compression: 2,
    quantile: 2,
    planning: 1,
    divergence: 8,
    inverse_divergence: 8,
    approximation: 4,
    pac_bayes: 3,
    catoni: 3,
    size_prior: 1,
    kl_budget: 1,
    gaussian: 7,
    margin: 1,
    rounding: 9,
    difference: 3,
    mcnemar: 1,
    p_value: 4,
    loss: 3,
    anytime: 3,
    inverse_gaussian: 4,
    arithmetic: 5,
    gaussian_coordinates: 1,
    discrete_coordinates: 1,
}
