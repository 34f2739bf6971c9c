/* The last step of every inversion: from an anchor to the root beside it. */
#pragma once

#include "ball.h"

/* The u with ∫g = area from 0 to u, where |ln g(v) + slope·v| ≤ bend·v² for all v with bend·v² ≤ 1/4. */
static Ball nearby_root(Ball area, Ball slope, double bend) {
    area = tidy(area);
    double most = size(area), steep = size(slope);
    double distance = widened((steep * steep + bend) * most * most);
    if (!(distance <= 0x1p-12)) return UNKNOWN;
    Ball second_order = times_power(multiply(multiply(slope, area), area), 0.5);
    return tidy(with_error(add(area, second_order), 2 * distance * most));
}

/* p and 1 − p, each with a small relative error. */
typedef struct {
    Ball p, rest;
} Coin;

static const Coin UNKNOWN_COIN = {{NAN, NAN, NAN}, {NAN, NAN, NAN}};

/* The coin at p + p·(1 − p)·u. */
INLINE Coin moved(Coin from, Ball u) {
    Ball move = multiply(multiply(from.p, from.rest), u);
    return (Coin){tidy(add(from.p, move)), tidy(subtract(from.rest, move))};
}

INLINE Coin flipped(Coin coin) { return (Coin){coin.rest, coin.p}; }
