"""One random case of each public function. A case notes its call, makes it, and raises Fault if it is wrong."""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Any

from flint import arb

import exactbound as eb
from stress import draws, oracles
from stress.draws import Exact
from stress.judges import Rising, check_root, check_value, require, sign
from stress.oracles import Ball, Pair, ball


class Case(Random):
    """A source of randomness that remembers the last call to the library, for the report."""

    called = ""

    def call(self, function: Callable[..., Any], *arguments: object, **options: object) -> Any:
        plain = [each.argument if isinstance(each, Exact) else each for each in arguments]
        named = {name: each.argument if isinstance(each, Exact) else each for name, each in options.items()}
        self.called = f"{function.__name__}(*{plain}, **{named})"
        return function(*plain, **named)

    def check_root(self, result: eb.Enclosure, digits: int, sides: Rising) -> None:
        """Next to 1 only the complement shows a root's digits, so it is judged as well."""
        check_root(result, digits, sides)
        if result.hi > 0.99 and self.random() < 0.5:
            try:
                check_root(result, digits, sides, complement=True)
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
    require(case.call(eb.binomial_ppf, level, m, p) == k, "a tie moved the quantile")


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
}
