/* The float to which every number in a ball rounds, or NaN if the ball does not show one. */
#pragma once

#include "ball.h"

/* For a positive normal x. */
INLINE double neighbour(double x, int64_t way) {
    int64_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits += way;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* To 53 bits, for a tidy ball with a positive middle. */
INLINE double rounded_positive(Ball x, Rounding rounding) {
    if (!(0x1p-960 < x.hi && x.hi < 0x1p1000)) return NAN;
    double below = neighbour(x.hi, -1), above = neighbour(x.hi, 1);
    if (rounding == NEAREST) {
        /* Rounding never decreases, so a strict inequality between floats holds for the true sums too. */
        return x.lo + x.rad < (above - x.hi) / 2 && x.lo - x.rad > (below - x.hi) / 2 ? x.hi : NAN;
    }
    /* lo is at most half the gap on its side, so an open ball that leaves out hi lies inside that gap. */
    if (!(x.rad <= fabs(x.lo) && x.lo != 0)) return NAN;
    if (rounding == UP) return x.lo > 0 ? above : x.hi;
    return x.lo > 0 ? x.hi : below;
}

static double rounded_scaled(Ball x, int twos, Rounding rounding) {
    bool above_zero = is_positive(x) || (x.lo == 0 && 0 < x.hi && x.rad <= x.hi);
    if (above_zero && ldexp(size(x), twos + 1075) < 1) return rounding == UP ? 0x1p-1074 : 0;
    double normal = ldexp(rounded_positive(x, rounding), twos);
    if (normal > DBL_MIN) return normal <= DBL_MAX ? normal : NAN;
    if (twos < -2000 || twos > -100) return NAN;
    /* Up to 2^−1021 the floats are the multiples of 2^−1074, and from 2^52 to 2^53 they are the whole numbers. */
    double count = rounded_positive(tidy(plus(times_power(x, two_to(twos + 1074)), 0x1p52)), rounding);
    return above_zero && count < 0x1p53 ? (count - 0x1p52) * 0x1p-1074 : NAN;
}

static double rounded(Scaled x, Rounding rounding) {
    /* Adding 0 takes the sign from a zero. */
    if (is_exact(x.ball) && x.twos == 0) return x.ball.hi + 0.0;
    if (!(fabs(x.twos) < 0x1p30 && x.ball.rad >= 0)) return NAN;
    Ball ball = tidy(x.ball);
    double sign = 1;
    if (ball.hi < 0) {
        static const Rounding MIRRORED[] = {[NEAREST] = NEAREST, [DOWN] = UP, [UP] = DOWN};
        ball = negated(ball);
        rounding = MIRRORED[rounding];
        sign = -1;
    }
    if (fabs(x.twos) < 60 && ball.hi < 0x1p900) return sign * rounded_positive(ball, rounding) * two_to((int)x.twos);
    return sign * rounded_scaled(ball, (int)x.twos, rounding) + 0.0;
}
