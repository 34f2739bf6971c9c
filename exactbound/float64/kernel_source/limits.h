/* Inverts the binomial tail: one proved evaluation at a guessed anchor, and one step to the root. */
#pragma once

#include "binomial.h"
#include "guesses.h"

enum { MOST_ANCHORS = 3 };

/* An exact coin near the guess. Its lesser side is a double. */
INLINE Coin anchor_near(double p, double rest) {
    return p <= rest ? (Coin){exactly(p), two_sum(1, -p)} : (Coin){two_sum(1, -rest), exactly(rest)};
}

/* The root of ln Pr[X ≤ k] = log_level, from a given anchor. */
static Coin limit_from(double k, double m, Ball log_level, Coin anchor) {
    if (!is_inside_unit(anchor.p, anchor.rest)) return UNKNOWN_COIN;
    Point at = point_at(k, m, anchor);
    Probability term = term_at(&at);
    /* Moving to p + pqu lowers the tail by (m − k)·p·Pr[X = k]·∫g, for g(v) = (1 + qv)^k·(1 − pv)^n. */
    Ball level_by_term = unscaled(exponential(subtract(log_level, term.exponent)));
    Ball goal = divide(level_by_term, multiply(term.factor, times(anchor.p, m - k)));
    Ball area = subtract(inverse_hazard(&at, FOR_ROOT), goal);
    /* |ln(1 + x) − x| ≤ x² for |x| ≤ 1/2. */
    double p = size(anchor.p), q = size(anchor.rest), bend = widened((k + 1) * q * q + (m - k) * p * p);
    return moved(anchor, nearby_root(area, subtract(at.gap, anchor.p), bend));
}

/* The root for a level of about 1/2 or less, where it has d > 0. */
static Coin outer_limit(double k, double m, Ball log_level) {
    Guess guess = limit_guess(k, m, log_level.hi);
    Coin root = limit_from(k, m, log_level, anchor_near(guess.gap, guess.rest));
    for (int turn = 1; turn < MOST_ANCHORS; turn++) {
        Ball lesser = root.p.hi <= 0.5 ? root.p : root.rest;
        if (!(lesser.rad > 0x1p-62 * lesser.hi)) break;
        root = limit_from(k, m, log_level, anchor_near(root.p.hi, root.rest.hi));
    }
    return root;
}

/* Whether the root has q < e^−nats, for nats ≥ 40. At that q the tail exceeds p^k·q^(m−k) > q^(m−k)/e. */
INLINE bool is_limit_next_to_one(double k, double m, Ball log_level, double nats) {
    return is_positive(subtract(times(exactly(m - k), -nats), plus(log_level, 1)));
}

/* The p with ln Pr[X ≤ k] = log_level, for 0 ≤ k < m. */
static Coin upper_limit(double k, double m, Ball log_level) {
    log_level = tidy(log_level);
    if (!is_positive(negated(log_level))) return UNKNOWN_COIN;
    if (log_level.hi <= -0.693) return outer_limit(k, m, log_level);
    Ball rest = size(log_level) < SMALL ? negated(small_expm1(log_level)) : one_minus(unscaled(exponential(log_level)));
    return flipped(outer_limit(m - k - 1, m, logarithm(rest)));
}
