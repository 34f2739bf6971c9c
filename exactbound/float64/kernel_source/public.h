/* The library's functions on unchecked operands. Each takes its exact edges, and says nothing of a bad argument. */
#pragma once

#include "gaussian.h"
#include "kl.h"
#include "limits.h"

#define NO_RESULT ((Scaled){UNKNOWN, 0})
/* The most bits or nats that a prior may have. */
#define LONGEST_CODE 1e15

INLINE bool is_whole(Ball x) { return is_exact(x) && fabs(x.hi) < 0x1p53 && x.hi == (double)(int64_t)x.hi; }

INLINE Coin coin_of(Ball p) { return (Coin){tidy(p), equals(p, 1) ? exactly(0) : one_minus(p)}; }

INLINE bool is_coin(Coin coin) { return is_probability(coin.p, coin.rest); }

INLINE bool is_not_negative(Ball x) { return is_positive(x) || equals(x, 0); }

INLINE bool is_known(Ball x) { return size(x) <= DBL_MAX; }

/* The operands k, m and p of a term or a tail. */
INLINE bool is_binomial(const Ball *x, Coin coin) {
    return is_whole(x[0]) && is_whole(x[1]) && x[1].hi >= 0 && x[0].hi <= x[1].hi && is_coin(coin);
}

static Scaled binomial_pmf(const Ball *x) {
    double k = x[0].hi, m = x[1].hi;
    Coin coin = coin_of(x[2]);
    if (!is_binomial(x, coin)) return NO_RESULT;
    if (k < 0) return exact_result(0);
    if (m == 0 || equals(coin.p, 0)) return exact_result(k == 0 ? 1 : 0);
    if (equals(coin.p, 1)) return exact_result(k == m ? 1 : 0);
    Point at = k == m ? point_at(0, m, flipped(coin)) : point_at(k, m, coin);
    return value_of(term_at(&at));
}

INLINE Scaled certainty(bool holds, bool as_log) {
    if (as_log) return exact_result(holds ? 0 : -INFINITY);
    return exact_result(holds ? 1 : 0);
}

static Scaled binomial_tail(const Ball *x, bool lower, bool as_log) {
    double k = x[0].hi, m = x[1].hi;
    Coin coin = coin_of(x[2]);
    if (!is_binomial(x, coin)) return NO_RESULT;
    if (k < 0) return certainty(!lower, as_log);
    if (k == m || equals(coin.p, 0)) return certainty(lower, as_log);
    if (equals(coin.p, 1)) return certainty(!lower, as_log);
    OuterTail outer = outer_tail(k, m, coin);
    if (outer.is_lower == lower) return as_log ? plain(log_of(outer.chance)) : value_of(outer.chance);
    return as_log ? log_of_complement(outer.chance) : plain(complement_of(outer.chance));
}

static Scaled binomial_cdf(const Ball *x) { return binomial_tail(x, true, false); }

static Scaled binomial_sf(const Ball *x) { return binomial_tail(x, false, false); }

static Scaled binomial_logcdf(const Ball *x) { return binomial_tail(x, true, true); }

static Scaled binomial_logsf(const Ball *x) { return binomial_tail(x, false, true); }

/* The operands k, m and the logarithm of a level in (0, 1]. */
INLINE bool is_sample(const Ball *x) {
    return is_whole(x[0]) && is_whole(x[1]) && x[1].hi >= 1 && 0 <= x[0].hi && x[0].hi <= x[1].hi && is_known(x[2]);
}

static Scaled limit_above(const Ball *x) {
    if (!is_sample(x)) return NO_RESULT;
    double k = x[0].hi, m = x[1].hi;
    if (k == m) return exact_result(1);
    return plain(is_limit_next_to_one(k, m, x[2], ALMOST_ONE_NATS) ? ALMOST_ONE : upper_limit(k, m, x[2]).p);
}

static Scaled limit_below(const Ball *x) {
    if (!is_sample(x)) return NO_RESULT;
    double m = x[1].hi, successes = m - x[0].hi;
    if (successes == m) return exact_result(0);
    return is_limit_next_to_one(successes, m, x[2], MINUTE_NATS) ? MINUTE : plain(upper_limit(successes, m, x[2]).rest);
}

/* The logarithm of a level, from each of the forms in which it can be given. */
static Scaled log_of_level(const Ball *x) {
    return equals(x[0], 1) || is_positive(one_minus(x[0])) ? plain(logarithm(x[0])) : NO_RESULT;
}

static Scaled log_from_confidence(const Ball *x) {
    return is_not_negative(x[0]) ? plain(log_one_plus(negated(x[0]))) : NO_RESULT;
}

static Scaled log_from_nats(const Ball *x) {
    return is_not_negative(x[0]) && size(x[0]) < LONGEST_CODE ? plain(negated(x[0])) : NO_RESULT;
}

static Scaled log_from_bits(const Ball *x) { return plain(multiply(log_from_nats(x).ball, LN_TWO)); }

static Scaled binary_kl(const Ball *x) {
    Coin q = coin_of(x[0]), p = coin_of(x[1]);
    if (!(is_coin(q) && is_coin(p))) return NO_RESULT;
    if (is_exact(q.p) && equals(p.p, q.p.hi)) return exact_result(0);
    if (equals(p.p, 0) || equals(p.p, 1)) return exact_result(INFINITY);
    return plain(coin_divergence(q, p, tidy(subtract(p.p, q.p))));
}

static Scaled kl_upper(const Ball *x) {
    Coin q = coin_of(x[0]);
    Ball budget = tidy(x[1]);
    if (!(is_coin(q) && is_not_negative(x[1]))) return NO_RESULT;
    if (equals(x[1], 0) || equals(q.p, 1)) return plain(q.p);
    if (equals(x[1], INFINITY)) return exact_result(1);
    return plain(is_root_next_to_one(q, budget, ALMOST_ONE_NATS) ? ALMOST_ONE : kl_root(q, budget).p);
}

static Scaled kl_lower(const Ball *x) {
    Coin q = coin_of(x[0]);
    Ball budget = tidy(x[1]);
    if (!(is_coin(q) && is_not_negative(x[1]))) return NO_RESULT;
    if (equals(x[1], 0) || equals(q.p, 0)) return plain(q.p);
    if (equals(x[1], INFINITY)) return exact_result(0);
    return is_root_next_to_one(flipped(q), budget, MINUTE_NATS) ? MINUTE : plain(kl_root(flipped(q), budget).rest);
}

static Scaled gaussian_tail(const Ball *x) {
    if (equals(x[0], INFINITY)) return exact_result(0);
    if (equals(x[0], -INFINITY)) return exact_result(1);
    return equals(x[0], 0) ? exact_result(0.5) : normal_tail(x[0]);
}

static Scaled gaussian_isf(const Ball *x) {
    if (equals(x[0], 0)) return exact_result(INFINITY);
    if (equals(x[0], 1)) return exact_result(-INFINITY);
    if (equals(x[0], 0.5)) return exact_result(0);
    bool above_zero = is_positive(x[0]) || (is_exact(x[0]) && x[0].hi > 0);
    if (!(above_zero && is_positive(one_minus(x[0])))) return NO_RESULT;
    Ball gap = tidy(plus(negated(x[0]), 0.5));
    return plain(gap.hi > 0 ? normal_root(x[0], gap) : negated(normal_root(one_minus(x[0]), negated(gap))));
}
