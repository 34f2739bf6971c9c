/* Probabilities that may lie far below the least double, and their complements and logarithms. */
#pragma once

#include "elementary.h"

/* factor·e^exponent, which is known to lie strictly between 0 and 1. */
typedef struct {
    Ball exponent, factor;
} Probability;

/* Any number strictly between 0 and 2^−1100, and any strictly between 1 − 2^−200 and 1. */
static const Scaled MINUTE = {{1, 0, 1}, -1101};
static const Ball ALMOST_ONE = {1, -0x1p-201, 0x1p-201};
/* e^−763 < 2^−1100, and e^−140 < 2^−201. */
#define MINUTE_NATS 763
#define ALMOST_ONE_NATS 140

INLINE Scaled plain(Ball a) { return (Scaled){a, 0}; }

INLINE Scaled exact_result(double x) { return plain(exactly(x)); }

INLINE bool is_inside_unit(Ball p, Ball rest) { return is_positive(p) && is_positive(rest); }

INLINE bool is_probability(Ball p, Ball rest) { return is_inside_unit(p, rest) || equals(p, 0) || equals(p, 1); }

/* Whether the probability is below 2^100·e^−nats. */
INLINE bool is_below(Probability x, double nats) {
    return is_positive(plus(negated(x.exponent), -nats)) && size(x.factor) < 0x1p100;
}

INLINE Ball unscaled(Scaled x) { return fabs(x.twos) < 1000 ? times_power(x.ball, two_to((int)x.twos)) : UNKNOWN; }

static Scaled value_of(Probability x) {
    /* 2^100·e^−850 < 2^−1126. */
    if (is_below(x, 850)) return MINUTE;
    Scaled power = exponential(x.exponent);
    return (Scaled){multiply(power.ball, x.factor), power.twos};
}

static Ball complement_of(Probability x) {
    /* 2^100·e^−210 < 2^−202. */
    return is_below(x, 210) ? ALMOST_ONE : one_minus(unscaled(value_of(x)));
}

static Ball log_of(Probability x) { return add(x.exponent, logarithm(x.factor)); }

static Scaled log_of_complement(Probability x) {
    Scaled value = value_of(x);
    if (!is_below(x, 210)) return plain(log_one_plus(negated(unscaled(value))));
    /* x < −ln(1 − x) < x·(1 + 2^−200). MINUTE has room for that already. */
    if (!is_below(x, 850)) value.ball = with_error(value.ball, 0x1p-200 * size(value.ball));
    return (Scaled){negated(value.ball), value.twos};
}
