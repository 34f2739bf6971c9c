"""Random claims, most of them true but for a side condition that may or may not hold.

Each family takes a random generator, and returns (left, relation, right, ranges, rules).
"""

from operator import eq, ge, gt

from proofs.checker.rules import convexity, logarithms, slope
from tests.proofs import twin_formulas as tf
from tests.proofs.twin_formulas import Values, d, exp, ln, sqrt, twin

x, y, j, k, m, t = map(twin, "xyjkmt")
zero, one = twin(0), twin(1)
PLACES = [-1, -0.5, 0, 0, 0, 0.5, 1, 1, 2]


def place(draw):
    return twin(draw.choice(PLACES))


def reals(draw, variable, low=None):
    low = low or place(draw)
    kind = draw.choice(["real", "above", "above", "at_least", "between", "between"])
    if kind == "between":
        return Values(kind, variable, (low, low + draw.choice([0.5, 1, 2])), draw.choice(["()", "(]", "[)", "[]"]))
    return Values(kind, variable, () if kind == "real" else (low,))


def wholes(draw, variable, low=None):
    low = low or place(draw)
    if draw.random() < 0.7:
        return Values("whole", variable, (low,))
    return Values("each", variable, (low, low + draw.choice([-1, 1, 1.5, 2])))


def formula(draw, variables, depth):
    if depth == 0:
        return draw.choice(variables) - place(draw)
    u, v = formula(draw, variables, depth - 1), formula(draw, variables, draw.randrange(depth))
    smooth = [u, u + v, u - v, u * v, u**2, u**2 + 1, -u, exp(-(u**2)), exp(draw.choice(variables)) * u]
    rough = [u / v, one / u, sqrt(u), sqrt(u**2), ln(u), u**0.5, tf.least(u, v), tf.greatest(u, v), tf.times_ln(u, v)]
    return draw.choice(smooth + rough)


def signs(draw):
    given = draw.choice([[reals(draw, x)], [reals(draw, y), reals(draw, x, y)], [wholes(draw, k), reals(draw, x)]])
    u = formula(draw, [values.x for values in given], draw.choice([1, 1, 2]))
    return draw.choice([u, u**2, sqrt(u**2), tf.erfc(x) * u**2]), draw.choice([ge, gt]), zero, given, []


def identities(draw):
    u, v = (formula(draw, [x], draw.choice([0, 0, 1])) for _ in range(2))
    left, right = draw.choice(
        [
            (u / u, one),
            (u * v / v, u),
            (sqrt(u**2), u),
            (sqrt(u) ** 2, u),
            (sqrt(u * v), sqrt(u) * sqrt(v)),
            (sqrt(one / u), one / sqrt(u)),
            (ln(u * v), ln(u) + ln(v)),
            (ln(u**2), ln(u) * 2),
            (exp(ln(u)), u),
            (u**v * u, u ** (v + 1)),
            (tf.least(u, v), u),
            (tf.f(u), draw.choice([tf.f, tf.g])(u)),
            (tf.at(u, x, v) * 0, zero),
        ]
    )
    return left, eq, right, [reals(draw, x)], []


def derivatives(draw):
    u, v = formula(draw, [x], draw.choice([0, 1])), formula(draw, [x], 0)
    left, relation, right = draw.choice(
        [
            (d(u * v, x), eq, d(u, x) * v + u),
            (d(sqrt(v**2), x) ** 2, draw.choice([eq, ge]), place(draw)),
            (d(d(sqrt(v**2), x), x), draw.choice([eq, ge]), zero),
            (d(tf.greatest(v, 0), x), ge, zero),
            (d(u, x) ** 2, draw.choice([ge, gt]), zero),
            (d(tf.f(v) * tf.g(v), x), eq, d(tf.f(v), x) * tf.g(v) + draw.choice([tf.f, tf.g])(v) * d(tf.g(v), x)),
        ]
    )
    return left, relation, right, [reals(draw, x)], []


def by_calculus(draw):
    start = place(draw)
    u, v = x - start, x - draw.choice([start, place(draw)])
    bowl = draw.choice([u**2, u**2 * 100, u**4, exp(u) - 1 - u, u - ln(u + 1), zero])
    flaw = draw.choice(
        [
            zero,
            zero,
            sqrt(v**2),
            sqrt(v**2) * u,
            tf.least(v, 0),
            tf.greatest(v, 0),
            one / v**2 - tf.at(one / v**2, x, start),
            one / v - tf.at(one / v, x, start),
            tf.times_ln(u, exp(one / u)),
            sqrt(v),
        ]
    )
    rule = draw.choice([slope, convexity])(x.term, start.term)
    return (
        bowl,
        ge,
        flaw * draw.choice([1, -1]),
        [reals(draw, x, draw.choice([start, start, start - 0.5, None]))],
        [rule],
    )


def from_an_open_end(draw):
    """A rule starts at an end that is left out, where the formula may have a kink or a jump."""
    start = place(draw)
    u = x - start
    flaw = draw.choice([sqrt(u**2), sqrt(u**2), tf.greatest(u, 0), -tf.times_ln(u, exp(-one / u)), -(u**2), -(u**3)])
    rule = draw.choice([slope, convexity])(x.term, start.term)
    return u**2 * draw.choice([1, 100]), ge, flaw, [Values("above", x, (start,))], [rule]


def by_logarithms(draw):
    u, v = (formula(draw, [x], 0) for _ in range(2))
    left, right = draw.choice(
        [(exp(u), one), (u**2, v**2), (u + 1, u), (u * v, u), (exp(u), u + 1), (exp(u + 1), exp(v))]
    )
    rules = draw.choice([[logarithms], [logarithms, slope(x.term, place(draw).term)]])
    return left, draw.choice([ge, ge, ge, gt, eq]), right, [reals(draw, x, twin(draw.choice([-1, 0, 1, 2])))], rules


def whole_numbers(draw):
    given = [wholes(draw, m), wholes(draw, k, draw.choice([m, m / 2, m + 0.5, sqrt(m**2), None]))]
    left, relation, right = draw.choice(
        [
            ((k * 2 - m - place(draw)) ** 2, gt, zero),
            ((k - place(draw)) ** 2, gt, zero),
            ((k - place(draw)) * (k - place(draw)), ge, zero),
            (k * 2, draw.choice([ge, gt]), m),
            (zero**k, eq, draw.choice([zero, one])),
            ((m - 1) ** (k * 2), draw.choice([ge, gt]), zero),
            (twin(-1) ** (k * 2), eq, one),
            (tf.choose(k, m), eq, tf.choose(k, k - m)),
        ]
    )
    return left, relation, right, given, []


def sums(draw):
    low, high = twin(draw.choice([0, 0, 1, 0.5])), draw.choice([m, m, m - 1, m / 2, twin(-2), twin(2)])
    count, pole = high - low + 1, j - draw.choice([place(draw), m, m + 1])
    left, right = draw.choice(
        [
            (tf.total(one, j, low, high), count),
            (tf.total(j * 2, j, low, high), count * (low + high)),
            (tf.total(pole / pole, j, low, high), count),
            (tf.total(twin(2) ** j, j, low, high), twin(2) ** (high + 1) - twin(2) ** low),
            (tf.product(twin(2), j, low, high), twin(2) ** count),
        ]
    )
    return left, eq, right, [wholes(draw, m)], []


def integrals_and_limits(draw):
    u, pole = x - place(draw), t - place(draw)
    left, right = draw.choice(
        [
            (tf.integral(t * 2, t, zero, u), u**2),
            (tf.integral(exp(u * t), t, zero, one) * u, exp(u) - 1),
            (
                tf.integral(one / pole**2, t, twin(-2), twin(3)),
                tf.at(one / pole, t, twin(-2)) - tf.at(one / pole, t, twin(3)),
            ),
            (tf.limit((u * t + 1) / (u * t + 2), t), one),
            (tf.limit(u**2 * t / (u**2 * t + 1), t), one),
            (tf.limit(exp(-(u**2) * t), t), zero),
            (tf.limit(tf.erfc(u * t), t), twin(draw.choice([0, 2]))),
            (tf.limit(u + one / t, t), u),
        ]
    )
    return left, eq, right, [reals(draw, x)], []


FAMILIES = [
    signs,
    identities,
    derivatives,
    by_calculus,
    from_an_open_end,
    by_logarithms,
    whole_numbers,
    sums,
    integrals_and_limits,
]
