/* Binomial terms and tails. Throughout, 0 ≤ k < m < 2^53, n = m − k − 1, q = 1 − p and the gap is d = m·p − k. */
#pragma once

#include "fraction.h"
#include "nearby_root.h"
#include "probability.h"

enum { TABLED = 1024, MOST_TERMS = 100 };

static Ball log_factorials[TABLED];
/* ln n! − ln(√(2πn)·(n/e)^n), from n = 1. */
static Ball stirling_rests[TABLED];
static Ball reciprocals[MOST_TERMS + 2];

typedef struct {
    double k, m;
    Coin coin;
    Ball gap;
} Point;

static Ball stirling_rest(double n) {
    if (n < TABLED) return stirling_rests[(int)n];
    Ball x = tidy(divide(exactly(1), exactly(n)));
    double square = x.hi * x.hi, polynomial = mul_add(square, mul_add(square, -1. / 1680, 1. / 1260), -1. / 360);
    return add(times_power(multiply(x, THIRD), 0.25), cubic_term(x, polynomial));
}

static void fill_binomial_tables(void) {
    Ball rest = stirling_rest(TABLED);
    for (int n = TABLED - 1; n; n--) {
        /* The rest falls by (n + 1/2)·ln(1 + 1/n) − 1 from n to n + 1. */
        rest = tidy(add(rest, atanh_series(divide(exactly(1), exactly(2 * n + 1)))));
        stirling_rests[n] = rest;
    }
    for (int n = 2; n < TABLED; n++) log_factorials[n] = tidy(add(log_factorials[n - 1], fine_logarithm(exactly(n))));
    for (int n = 1; n < MOST_TERMS + 2; n++) reciprocals[n] = tidy(divide(exactly(1), exactly(n)));
}

INLINE Point point_at(double k, double m, Coin coin) {
    /* The lesser of p and q has the smaller absolute error. */
    Ball gap = coin.p.hi <= 0.5 ? plus(times(coin.p, m), -k) : plus(times(coin.rest, -m), m - k);
    return (Point){k, m, coin, tidy(gap)};
}

/* Pr[X = k]. */
static Probability term_at(const Point *at) {
    double k = at->k, m = at->m;
    if (m < TABLED) {
        Ball ways = subtract(log_factorials[(int)m], add(log_factorials[(int)k], log_factorials[(int)(m - k)]));
        Ball powers = add(times(logarithm(at->coin.p), k), times(logarithm(at->coin.rest), m - k));
        return (Probability){tidy(add(ways, powers)), exactly(1)};
    }
    /* Here those logarithms would cancel too far. The term is its value at p = k/m times e^(−m·KL(k/m‖p)). */
    Ball errors = divergence(exactly(k), times(at->coin.p, m), at->gap);
    Ball fall = add(errors, divergence(exactly(m - k), times(at->coin.rest, m), negated(at->gap)));
    if (k == 0) return (Probability){negated(fall), exactly(1)};
    Ball rests = subtract(stirling_rest(m), add(stirling_rest(k), stirling_rest(m - k)));
    return (Probability){subtract(rests, fall), square_root(divide(exactly(m), times(times(TWO_PI, k), m - k)))};
}

/* Its R_0 is the hazard (m − k)·p·Pr[X = k]/Pr[X ≤ k], if d > 0. */
INLINE Fraction hazard_fraction(const Point *at) {
    return (Fraction){at->gap, tidy(plus(at->coin.rest, 1)), at->coin.rest, at->k + 1, 1};
}

static Ball hazard_by_fraction(const Point *at, double damping) {
    Fraction fraction = hazard_fraction(at);
    return is_positive(at->gap) ? fraction_from(&fraction, 0, damping) : UNKNOWN;
}

/* 1/hazard, from the hazard at p + pqu and the Taylor series of g(v) = (1 + qv)^k·(1 − pv)^n up to v = u. */
static Ball inverse_hazard_by_series(const Point *at, double u) {
    Ball alpha = times(at->coin.rest, u), beta = times(at->coin.p, u), cross = multiply(alpha, beta);
    /* (j + 1)·c[j+1] = near·c[j] + far·c[j−1], with near = kα − nβ + (β − α)j and far = αβ(j − m). */
    Ball near = tidy(times(subtract(at->coin.p, at->gap), u)), near_step = tidy(subtract(beta, alpha));
    Ball far = times(cross, -at->m);
    double growth = size(near) + size(far), lasting_growth = size(near_step) + size(cross);
    Ball previous = exactly(0), current = exactly(1), density = current, area = current;
    int j = 0;
    for (; size(current) + size(previous) > 0x1p-78; j++) {
        if (j == MOST_TERMS) return UNKNOWN;
        Ball next = multiply(add(multiply(near, current), multiply(far, previous)), reciprocals[j + 1]);
        previous = current, current = next;
        near = add(near, near_step), far = add(far, cross);
        density = add(density, current);
        area = add(area, multiply(current, reciprocals[j + 2]));
    }
    /* Each later term is at most half the larger of the two before it, so they total at most twice that. */
    if (!(widened(growth / (j + 1) + lasting_growth) <= 0.5)) return UNKNOWN;
    double left_out = 2 * (size(current) + size(previous));
    density = tidy(with_error(density, left_out)), area = tidy(with_error(area, left_out));
    Point further = point_at(at->k, at->m, moved(at->coin, exactly(u)));
    Ball fall = multiply(density, multiply(plus(alpha, 1), one_minus(beta)));
    return add(times(area, u), divide(fall, hazard_by_fraction(&further, FOR_VALUE)));
}

/* Pr[X ≤ k]/((m − k)·p·Pr[X = k]), for d > 0. */
static Ball inverse_hazard(const Point *at, double damping) {
    /* Near the middle of a large sample the fraction is slow, so it is taken 1.7 standard deviations out. */
    double deviation = sqrt(at->k * at->coin.rest.hi), gap = at->gap.hi;
    if (20 * gap + 800 * (1 + at->coin.rest.hi) < 18 * deviation) {
        return inverse_hazard_by_series(at, (1.7 - gap / deviation) / deviation);
    }
    return divide(exactly(1), hazard_by_fraction(at, damping));
}

/* Pr[X ≤ k], for d > 0. */
static Probability lower_tail(const Point *at) {
    Ball ratio = multiply(times(at->coin.p, at->m - at->k), inverse_hazard(at, FOR_VALUE));
    Probability term = term_at(at);
    return (Probability){term.exponent, multiply(term.factor, ratio)};
}

typedef struct {
    Probability chance;
    bool is_lower;
} OuterTail;

/* Pr[X ≤ k] or Pr[X > k], whichever lies beyond the middle. The mirror image has the gap 1 − d. */
static OuterTail outer_tail(double k, double m, Coin coin) {
    Point at = point_at(k, m, coin);
    bool is_lower = at.gap.hi >= 0.5;
    if (!is_lower) at = (Point){m - k - 1, m, flipped(coin), one_minus(at.gap)};
    return (OuterTail){lower_tail(&at), is_lower};
}
