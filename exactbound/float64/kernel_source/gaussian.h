/* The upper tail of the standard normal distribution, and its inverse. φ is the density. */
#pragma once

#include "binomial.h"
#include "guesses.h"

/* Below this the series is the quicker, and above it the continued fraction. */
#define LAST_BY_SERIES 2.5

static Ball root_two_pi, inverse_root_two_pi;

static void fill_gaussian_constants(void) {
    root_two_pi = tidy(square_root(TWO_PI));
    inverse_root_two_pi = tidy(divide(exactly(1), root_two_pi));
}

INLINE Ball half_square(Ball x) { return times_power(multiply(x, x), 0.5); }

/* (1/2 − Pr[Z > x])/φ(x) = x + x³/3 + x⁵/(3·5) + … */
static Ball central_ratio(Ball x) {
    Ball square = multiply(x, x), term = x, sum = x;
    double negligible = 0x1p-82 * size(x) + 0x1p-990;
    int odd = 3;
    for (; size(term) > negligible; odd += 2) {
        if (odd > MOST_TERMS) return UNKNOWN;
        term = multiply(term, multiply(square, reciprocals[odd]));
        sum = add(sum, term);
    }
    /* Each later term is at most half the one before it. */
    return 2 * size(square) <= odd ? tidy(with_error(sum, size(term))) : UNKNOWN;
}

/* Pr[Z > x]/φ(x) = 1/(x + 1/(x + 2/(x + …))), for x ≥ 1. */
static Ball mills_ratio(Ball x) {
    Fraction fraction = {x, exactly(0), exactly(1), 1, 0};
    return divide(exactly(1), fraction_from(&fraction, 0, FOR_VALUE));
}

static Scaled normal_tail(Ball x) {
    x = tidy(x);
    /* Pr[Z > 63] < e^−1984. */
    if (is_positive(plus(x, -63))) return MINUTE;
    if (is_positive(plus(negated(x), -63))) return plain(ALMOST_ONE);
    if (fabs(x.hi) <= LAST_BY_SERIES) {
        Ball density = multiply(unscaled(exponential(negated(half_square(x)))), inverse_root_two_pi);
        return plain(plus(negated(multiply(density, central_ratio(x))), 0.5));
    }
    Ball factor = multiply(mills_ratio(x.hi > 0 ? x : negated(x)), inverse_root_two_pi);
    Probability lesser = {negated(half_square(x)), factor};
    return x.hi > 0 ? value_of(lesser) : plain(complement_of(lesser));
}

/* The x with Pr[Z > x] = level, from an anchor near it, where gap = 1/2 − level. */
static Ball normal_root_from(Ball log_level, Ball gap, double anchor) {
    /* Moving by u lowers the tail by φ(x)·∫g, for g(v) = e^(−xv − v²/2). */
    Ball x = exactly(anchor), area;
    if (anchor <= LAST_BY_SERIES) {
        Ball inverse_density = multiply(unscaled(exponential(half_square(x))), root_two_pi);
        area = subtract(multiply(gap, inverse_density), central_ratio(x));
    } else {
        area = subtract(mills_ratio(x), multiply(unscaled(exponential(add(log_level, half_square(x)))), root_two_pi));
    }
    return plus(nearby_root(area, x, 0.5), anchor);
}

/* The same with no anchor given, for 0 < level < 1/2. */
static Ball normal_root(Ball level, Ball gap) {
    Ball log_level = logarithm(level);
    double w = ROOT_TWO_PI * gap.hi, square = w * w;
    double anchor = w < 0.1 ? w * (1 + square * (1. / 6 + square * (7. / 120))) : normal_quantile(log_level.hi);
    return normal_root_from(log_level, gap, anchor);
}
