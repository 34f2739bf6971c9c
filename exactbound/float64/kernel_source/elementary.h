/* The exponential and the logarithm of a ball, to about 80 bits. */
#pragma once

#include "ball.h"

/* The short series hold for arguments up to this size. */
#define SMALL 0x1p-9

enum { EXP_STEPS = 256, LOG_STEPS = 512, FIRST_LOG = 384, LAST_LOG = 768 };

static const Ball TWO_PI = {0x1.921fb54442d18p+2, 0x1.1a62633145c07p-52, 0x1p-106};
static const Ball LN_TWO = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56, 0x1p-110};
static const Ball THIRD = {0x1.5555555555555p-2, 0x1.5555555555555p-56, 0x1p-109};

static Ball roots_of_two[EXP_STEPS];
static struct {
    double reciprocal;
    Ball minus_its_log;
} logs[LAST_LOG - FIRST_LOG + 1];

/* x³·P(x) for a tidy x, given P(x.hi) to within U. It needs |P| ≤ 0.34 and a slope up to 1.01·x². */
INLINE Ball cubic_term(Ball x, double polynomial) {
    double spread = fabs(x.lo) + x.rad, most = fabs(x.hi) + spread;
    if (!(most <= SMALL)) return UNKNOWN;
    return (Ball){x.hi * x.hi * x.hi * polynomial, 0, widened(most * most * mul_add(2.1 * U, most, 1.01 * spread))};
}

/* e^x − 1, for a tidy x up to SMALL in size. */
INLINE Ball small_expm1(Ball x) {
    double h = x.hi;
    double polynomial = mul_add(h, mul_add(h, mul_add(h, mul_add(h, 1. / 5040, 1. / 720), 1. / 120), 1. / 24), 1. / 6);
    return add(add(x, times_power(multiply(x, x), 0.5)), cubic_term(x, polynomial));
}

/* x − ln(1 + x) = x²·(1/2 − x/3 + x²/4 − x³/5 + …), for a tidy x up to SMALL in size. */
INLINE Ball small_excess(Ball x) {
    double h = x.hi, polynomial = mul_add(h, mul_add(h, mul_add(h, 1. / 10, -1. / 9), 1. / 8), -1. / 7);
    polynomial = mul_add(h, mul_add(h, polynomial, 1. / 6), -1. / 5);
    Ball square = multiply(x, x);
    Ball odd = subtract(cubic_term(x, polynomial), multiply(x, THIRD));
    return multiply(square, add(plus(times_power(square, 0.25), 0.5), odd));
}

static Scaled exponential(Ball x) {
    x = tidy(x);
    if (!(fabs(x.hi) < 0x1p20)) return (Scaled){UNKNOWN, 0};
    /* e^x = 2^(steps/256)·e^r for any steps. The offset keeps the count positive, so that the cast rounds down. */
    int64_t offset = INT64_C(1) << 30, raised = (int64_t)(x.hi * (EXP_STEPS / LN_TWO.hi) + (offset + 0.5));
    double steps = (double)(raised - offset);
    Ball r = tidy(subtract(x, times(LN_TWO, steps / EXP_STEPS)));
    Ball power = multiply(roots_of_two[raised % EXP_STEPS], plus(small_expm1(r), 1));
    return (Scaled){power, (double)(raised / EXP_STEPS - offset / EXP_STEPS)};
}

/* ln(1 + x), for a tidy x up to SMALL in size, to an absolute 2^−79. */
INLINE Ball quick_log1p(Ball x) {
    double h = x.hi, polynomial = mul_add(h, mul_add(h, -1. / 8, 1. / 7), -1. / 6);
    polynomial = mul_add(h, mul_add(h, mul_add(h, polynomial, 1. / 5), -1. / 4), 1. / 3);
    return add(subtract(x, times_power(multiply(x, x), 0.5)), cubic_term(x, polynomial));
}

INLINE Ball fine_log1p(Ball x) { return subtract(x, small_excess(x)); }

/* ln x, from a table and one of those two series. */
INLINE Ball logarithm_by(Ball (*small_log1p)(Ball), Ball x) {
    x = tidy(x);
    double twos = 0;
    if (is_exact(x) && x.hi < 0x1p-900) {
        x.hi *= 0x1p200;
        twos = -200;
    }
    if (!(0x1p-1000 < x.hi && x.hi < 0x1p1000)) return UNKNOWN;
    /* Adding half a binade to the bits gives the exponent that leaves a factor in [3/4, 3/2). */
    uint64_t bits;
    memcpy(&bits, &x.hi, sizeof bits);
    int exponent = (int)((bits + (UINT64_C(1) << 51)) >> 52) - 1023;
    double unscale = two_to(-exponent);
    int place = (int)(x.hi * unscale * LOG_STEPS + 0.5) - FIRST_LOG;
    Ball z = tidy(plus(times(x, logs[place].reciprocal * unscale), -1));
    Ball known = add(times(LN_TWO, twos + exponent), logs[place].minus_its_log);
    return tidy(add(known, small_log1p(z)));
}

static Ball logarithm(Ball x) { return logarithm_by(quick_log1p, x); }

static Ball fine_logarithm(Ball x) { return logarithm_by(fine_log1p, x); }

/* ln(1 + x), with a small relative error near 0 as well. */
static Ball log_one_plus(Ball x) {
    x = tidy(x);
    return size(x) < SMALL ? tidy(fine_log1p(x)) : fine_logarithm(plus(x, 1));
}

/* b − a − a·ln(b/a), for a ≥ 0 and b > 0, where gap = b − a. It is b at a = 0. */
static Ball divergence(Ball a, Ball b, Ball gap) {
    if (equals(a, 0)) return b;
    if (fabs(gap.hi) < 0.99 * SMALL * a.hi) return multiply(a, small_excess(tidy(divide(gap, a))));
    return tidy(subtract(gap, multiply(a, fine_logarithm(divide(b, a)))));
}

/* atanh(w)/w − 1 = w²/3 + w⁴/5 + …, for |w| ≤ 1/2. It is slow, and fills the tables. */
static Ball atanh_series(Ball w) {
    w = tidy(w);
    if (!(size(w) <= 0.5)) return UNKNOWN;
    Ball square = tidy(multiply(w, w)), power = square, sum = exactly(0);
    for (double odd = 3; size(power) > 0x1p-110; odd += 2) {
        sum = tidy(add(sum, divide(power, exactly(odd))));
        power = tidy(multiply(power, square));
    }
    /* The terms left out total at most power/3 · (1 + 1/4 + 1/16 + …). */
    return with_error(sum, size(power));
}

static void fill_elementary_tables(void) {
    Ball root = exactly(2);
    roots_of_two[0] = exactly(1);
    for (int bit = EXP_STEPS / 2; bit; bit /= 2) {
        root = tidy(square_root(root));
        for (int i = 0; i < EXP_STEPS; i += 2 * bit) roots_of_two[i + bit] = tidy(multiply(roots_of_two[i], root));
    }
    for (int i = FIRST_LOG; i <= LAST_LOG; i++) {
        /* −ln r = 2·atanh((1 − r)/(1 + r)). */
        double reciprocal = (double)LOG_STEPS / i;
        Ball w = tidy(divide(two_sum(1, -reciprocal), two_sum(1, reciprocal)));
        logs[i - FIRST_LOG].reciprocal = reciprocal;
        logs[i - FIRST_LOG].minus_its_log = tidy(times_power(multiply(w, plus(atanh_series(w), 1)), 2));
    }
}
