/* The binary KL divergence, and its inverse in the second argument. */
#pragma once

#include "guesses.h"
#include "nearby_root.h"
#include "probability.h"

/* KL(q‖p), for 0 < p < 1 and gap = p − q. Neither term is negative, so they do not cancel. */
static Ball coin_divergence(Coin q, Coin p, Ball gap) {
    return add(divergence(q.p, p.p, gap), divergence(q.rest, p.rest, negated(gap)));
}

/* The p > q with KL(q‖p) = budget, from an anchor near it, where gap = anchor − q. */
static Coin kl_root_from(Coin q, Ball budget, Coin anchor, Ball gap) {
    if (!(is_inside_unit(anchor.p, anchor.rest) && is_positive(gap))) return UNKNOWN_COIN;
    /* Moving to p + p(1 − p)u raises KL by gap·∫g, for g(v) = (1 + tv)/((1 + (1 − p)v)(1 − pv)). */
    Ball area = divide(tidy(subtract(budget, coin_divergence(q, anchor, gap))), gap);
    Ball t = multiply(divide(anchor.p, gap), anchor.rest), slope = subtract(subtract(anchor.rest, anchor.p), t);
    return moved(anchor, nearby_root(area, slope, widened(size(t) * size(t) + 1)));
}

/* The same with no anchor given, for 0 ≤ q < 1 and budget > 0. */
static Coin kl_root(Coin q, Ball budget) {
    Guess guess = kl_guess(q.p.hi, q.rest.hi, budget.hi);
    /* The lesser of p − q and 1 − p is made exact, so that neither comes from a cancellation. */
    if (guess.gap <= guess.rest) {
        Coin anchor = {tidy(plus(q.p, guess.gap)), tidy(plus(q.rest, -guess.gap))};
        return kl_root_from(q, budget, anchor, exactly(guess.gap));
    }
    Coin anchor = {two_sum(1, -guess.rest), exactly(guess.rest)};
    return kl_root_from(q, budget, anchor, tidy(plus(q.rest, -guess.rest)));
}

/* Whether the root has 1 − p < e^−nats, which follows from 1 − p ≤ (1 − q)·e^(−budget/(1 − q)). */
INLINE bool is_root_next_to_one(Coin q, Ball budget, double nats) {
    return is_positive(subtract(budget, times(q.rest, nats)));
}
