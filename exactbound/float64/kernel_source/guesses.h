/* Starting points in plain doubles. Nothing here is trusted: a bad guess leaves an element to the engine. */
#pragma once

#include "binomial.h"

enum { MOST_GUESSES = 40, QUANTILE_STEPS = 32, TABLED_QUANTILES = 35 * QUANTILE_STEPS };

#define ROOT_TWO_PI 2.5066282746310002
#define FIRST_QUANTILE 1.1774100225154747 /* √(2·ln 2), where the quantile is 0 */

/* The normal quantile z, and its slope, as functions of t = √(−2·ln Pr[Z > z]). */
static struct {
    double z, slope;
} quantiles[TABLED_QUANTILES + 1];

static void fill_quantile_table(void) {
    double z = 0;
    for (int i = 0; i <= TABLED_QUANTILES; i++) {
        double t = FIRST_QUANTILE + (double)i / QUANTILE_STEPS, mills = 0;
        for (int turn = 0; turn < 3; turn++) {
            double tail = erfc(z / sqrt(2)) / 2;
            mills = tail * ROOT_TWO_PI * exp(z * z / 2);
            z += (log(tail) + t * t / 2) * mills;
        }
        quantiles[i].z = z, quantiles[i].slope = t * mills / QUANTILE_STEPS;
        z += quantiles[i].slope;
    }
}

/* The z ≥ 0 whose upper Gaussian tail has the given logarithm, to about 1e-8. */
static double normal_quantile(double log_tail) {
    double t = sqrt(-2 * log_tail), place = (t - FIRST_QUANTILE) * QUANTILE_STEPS;
    if (!(place > 0)) return 0;
    if (!(place < TABLED_QUANTILES)) {
        double z = t;
        for (int turn = 0; turn < 3; turn++) z = sqrt(t * t - 2 * log(z * ROOT_TWO_PI) - (2 - 5 / (z * z)) / (z * z));
        return z;
    }
    int i = (int)place;
    double x = place - i, rise = quantiles[i + 1].z - quantiles[i].z;
    double first = quantiles[i].slope - rise, second = rise - quantiles[i + 1].slope;
    return quantiles[i].z + x * (rise + (1 - x) * ((1 - x) * first + x * second));
}

INLINE double float_divergence(double a, double b, double gap) {
    if (a == 0) return b;
    double x = gap / a;
    if (fabs(x) > 0x1p-10) return gap - a * log(b / a);
    return gap * x * (0.5 - x * (1. / 3 - x * (0.25 - x * 0.2)));
}

INLINE double float_stirling(double n) { return n < TABLED ? stirling_rests[(int)n].hi : 1 / (12 * n); }

INLINE double float_expm1(double x) {
    if (fabs(x) > 0x1p-5) return exp(x) - 1;
    return x + x * x * ((0.5 + x * (1. / 6)) + x * x * ((1. / 24 + x * (1. / 120)) + x * x * (1. / 720)));
}

/* A probability p = origin + gap = 1 − rest. */
typedef struct {
    double gap, rest;
} Guess;

/* Raises ln(p/(1 − p)) by `step`. */
INLINE Guess stepped(Guess at, double origin, double step) {
    double p = origin + at.gap, growth = float_expm1(step), shrink = 1 / (at.rest + p * (1 + growth));
    return (Guess){at.gap + p * at.rest * growth * shrink, at.rest * shrink};
}

typedef struct {
    double length;
    bool is_last;
} Step;

/* The h with h + first·h²/2 + second·h³/6 + third·h⁴/24 = newton, or Newton's own step if that is far. */
INLINE Step reverted(double newton, double first, double second, double third) {
    double a = first * newton / 2, b = second * newton * newton * (1. / 6);
    double c = third * newton * newton * newton * (1. / 24), reach = a * a + fabs(b);
    if (!(reach < 0.04 && fabs(c) < 0.01)) return (Step){newton, false};
    double length = newton * (1 - a + (2 * a * a - b) + (5 * a * (b - a * a) - c));
    return (Step){length, reach < 8e-4 && fabs(c) < 2e-5};
}

/* The p > q with KL(q‖p) = budget, where rest = 1 − q. */
static Guess kl_guess(double q, double rest, double budget) {
    double variance = q * rest, linear = sqrt(2 * budget) * sqrt(variance);
    Guess at;
    if (linear < 0.7 * rest && linear < 4 * q) {
        /* The first terms of the series in √budget. */
        at.gap = linear + budget * ((rest - q) * (2. / 3) + linear * (1 - 13 * variance) / (18 * variance));
        at.rest = rest - at.gap;
        if (linear < 1e-3 * variance) return at;
    } else {
        /* KL ≥ (p − q)²/(2p), and KL ≥ q·ln q + rest·ln(rest/(1 − p)). Newton's method descends from there. */
        double entropy = q > 0 ? -q * (rest < 0.5 ? log1p(-rest) : log(q)) : 0, drop = (budget + entropy) / rest;
        double by_square = q > 0 ? budget + sqrt(budget) * sqrt(budget + 2 * q) : 1;
        at = (Guess){-rest * expm1(-drop), rest * exp(-drop)};
        if (by_square < at.gap) at = (Guess){by_square, rest - by_square};
    }
    for (int turn = 0; turn < MOST_GUESSES; turn++) {
        double p = q + at.gap, inverse = 1 / at.gap, bend = p * at.rest * inverse;
        double found = float_divergence(q, p, at.gap) + float_divergence(rest, at.rest, -at.gap);
        Step step = reverted((budget - found) * inverse, bend, bend * (at.rest - p), bend * (1 - 6 * p * at.rest));
        at = stepped(at, q, step.length);
        if (step.is_last) break;
    }
    return at;
}

/* The p with ln Pr[X ≤ k] = log_level ≤ ln(1/2). */
static Guess limit_guess(double k, double m, double log_level) {
    if (k == 0) return (Guess){-expm1(log_level / m), exp(log_level / m)};
    if (k + 1 == m) {
        double log_p = log1p(-exp(log_level)) / m;
        return (Guess){exp(log_p), -expm1(log_p)};
    }
    double a = k + 1, b = m - k, fewer = a < b ? a : b, z = normal_quantile(log_level);
    Guess at;
    if (z * z < 16 + 2 * fewer) {
        /* Carter's approximation to a quantile of the beta distribution (Abramowitz and Stegun, 26.5.22). */
        double of_a = 1 / (2 * a - 1), of_b = 1 / (2 * b - 1), mean = (of_a + of_b) / 2, excess = (z * z - 3) / 6;
        double shift = z * sqrt(mean * (1 + excess * mean)) + (of_b - of_a) * (excess + 5. / 6 - mean * (2. / 3));
        double weight = a * exp(2 * shift), inverse = 1 / (weight + b);
        at = (Guess){weight * inverse, b * inverse};
        if (fewer > 2000 + z * z * (2000 + 30 * z * z)) return at;
    } else {
        at = kl_guess(k / m, b / m, -log_level / m);
        at.gap += k / m;
    }
    /* At p = k/m, (m − k)·Pr[X = k] is peak_factor·e^peak_exponent. */
    double peak_exponent = float_stirling(m) - float_stirling(k) - float_stirling(b);
    double peak_factor = sqrt(m * b / k) * (1 / ROOT_TWO_PI);
    for (int turn = 0; turn < MOST_GUESSES; turn++) {
        double p = at.gap, q = at.rest, d = p <= 0.5 ? m * p - k : b - m * q;
        Fraction fraction = {exactly(d), exactly(1 + q), exactly(q), a, 1};
        double hazard = convergents(&fraction, 0, 0x1p-22).last, inverse = 1 / hazard;
        double exponent = peak_exponent - float_divergence(k, m * p, d) - float_divergence(b, m * q, -d);
        double residual = exponent + log(peak_factor * p * inverse) - log_level;
        /* In the log odds, ln Pr[X ≤ k] has the slope −hazard, and ln(hazard) has the slope e. */
        double spread = (m + 1) * p * q, e = hazard - d + q, e1 = hazard * e - spread;
        double e2 = hazard * (e * e + e1) - spread * (q - p);
        Step step = reverted(residual * inverse, e, e * e + e1, e * (e * e + 3 * e1) + e2);
        at = stepped(at, 0, step.length);
        if (step.is_last) break;
    }
    return at;
}
