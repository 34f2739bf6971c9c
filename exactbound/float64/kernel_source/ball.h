/* Arithmetic on balls. Each result holds the true one for all points of its operands; docs/kernel.md has the proofs.
 *
 * hi is what plain doubles would give, and lo corrects it. No proof needs lo to be small, so only `tidy` makes it so.
 */
#pragma once

#include "variant.h"

#define INLINE static inline __attribute__((always_inline))

/* A rounding to x errs by at most U·|x|, and by 2^−1075 more if a product or a quotient underflows. */
#define U 0x1p-53
#define TINY 0x1p-1000

static const Ball UNKNOWN = {NAN, NAN, NAN};

INLINE Ball exactly(double x) { return (Ball){x, 0, 0}; }

INLINE bool is_exact(Ball a) { return a.lo == 0 && a.rad == 0; }

INLINE bool equals(Ball a, double x) { return a.hi == x && is_exact(a); }

/* a·b + c. Every proof allows for two roundings here. */
INLINE double mul_add(double a, double b, double c) {
#if HAS_FMA
    return __builtin_fma(a, b, c);
#else
    return a * b + c;
#endif
}

/* Above the true value of a positive formula that was computed with up to 20 roundings, and some underflows. */
INLINE double widened(double radius) { return mul_add(radius, 1 + 0x1p-48, TINY); }

/* Above |x| for every x in the ball. */
INLINE double size(Ball a) { return widened(fabs(a.hi + a.lo) + a.rad); }

INLINE bool is_positive(Ball a) { return a.hi + a.lo > widened(a.rad); }

INLINE Ball with_error(Ball a, double error) { return (Ball){a.hi, a.lo, widened(a.rad + error)}; }

/* Knuth's sum, which is exact. */
INLINE Ball two_sum(double a, double b) {
    double sum = a + b, from_b = sum - a, from_a = sum - from_b;
    return (Ball){sum, (a - from_a) + (b - from_b), 0};
}

/* hi + lo is a·b, but for an underflow, which TINY covers. */
INLINE Ball two_product(double a, double b) {
    double product = a * b;
#if HAS_FMA
    return (Ball){product, __builtin_fma(a, b, -product), 0};
#else
    /* Dekker's product, of halves that are short enough to multiply exactly. */
    double a_long = a * (0x1p27 + 1), a_top = a_long - (a_long - a), a_rest = a - a_top;
    double b_long = b * (0x1p27 + 1), b_top = b_long - (b_long - b), b_rest = b - b_top;
    return (Ball){product, (((a_top * b_top - product) + a_top * b_rest) + a_rest * b_top) + a_rest * b_rest, 0};
#endif
}

/* The same ball, with hi the double nearest to its middle. It restores the precision after a cancellation. */
INLINE Ball tidy(Ball a) {
    Ball sum = two_sum(a.hi, a.lo);
    return (Ball){sum.hi, sum.lo, a.rad};
}

INLINE Ball negated(Ball a) { return (Ball){-a.hi, -a.lo, a.rad}; }

INLINE Ball add(Ball a, Ball b) {
    Ball sum = two_sum(a.hi, b.hi);
    double lows = a.lo + b.lo, lo = lows + sum.lo;
    return (Ball){sum.hi, lo, widened(mul_add(U, fabs(lows) + fabs(lo), a.rad + b.rad))};
}

INLINE Ball subtract(Ball a, Ball b) { return add(a, negated(b)); }

INLINE Ball plus(Ball a, double b) {
    Ball sum = two_sum(a.hi, b);
    double lo = a.lo + sum.lo;
    return (Ball){sum.hi, lo, widened(mul_add(U, fabs(lo), a.rad))};
}

INLINE Ball one_minus(Ball a) { return tidy(plus(negated(a), 1)); }

INLINE Ball times(Ball a, double b) {
    Ball product = two_product(a.hi, b);
    double cross = a.lo * b, lo = cross + product.lo;
    return (Ball){product.hi, lo, widened(mul_add(U, fabs(cross) + fabs(lo), a.rad * fabs(b)))};
}

/* `power` is a power of two, so only an underflow rounds. */
INLINE Ball times_power(Ball a, double power) { return (Ball){a.hi * power, a.lo * power, widened(a.rad * power)}; }

/* For −1022 ≤ twos ≤ 1023. */
INLINE double two_to(int twos) {
    uint64_t bits = (uint64_t)(twos + 1023) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

INLINE Ball multiply(Ball a, Ball b) {
    Ball product = two_product(a.hi, b.hi);
    double a_middle = a.hi + a.lo, b_middle = b.hi + b.lo;
    double first = a.hi * b.lo, second = a.lo * b_middle, lo = (first + product.lo) + second;
    /* `first` is rounded once and `second` twice. The inner sum is at most |lo| + |second| in size. */
    double rounding = mul_add(3, fabs(second), mul_add(2, fabs(lo), fabs(first)));
    double spread = mul_add(fabs(a_middle), b.rad, (fabs(b_middle) + b.rad) * a.rad);
    return (Ball){product.hi, lo, widened(mul_add(U, rounding, spread))};
}

INLINE Ball divide(Ball a, Ball b) {
    double middle = b.hi + b.lo, hi = a.hi / b.hi;
    if (!(2 * b.rad <= fabs(middle) && fabs(middle) < 0x1p1000)) return UNKNOWN;
    /* a − hi·b, at the two middles. */
    Ball product = two_product(hi, b.hi);
    double top = a.hi - product.hi, left = top - product.lo, whole = left + a.lo;
    double cross = hi * b.lo, remainder = whole - cross, lo = remainder / middle;
    double rounding = fabs(top) + fabs(left) + fabs(whole) + fabs(cross) + 3 * fabs(remainder);
    /* Over the ball, the quotient moves by at most (a.rad + |a/b|·b.rad)/(|b| − b.rad). */
    double spread = mul_add(fabs(hi) + fabs(lo), b.rad, a.rad);
    return (Ball){hi, lo, widened((mul_add(U, rounding, TINY) + spread) / (fabs(middle) - b.rad))};
}

static Ball square_root(Ball a) {
    if (!is_positive(a)) return UNKNOWN;
    double root = sqrt(a.hi + a.lo);
    /* With e = (a − root²)/root, √a = root + e/2 − θ·e²/(2·root) for some θ in [0, 1]. */
    Ball excess = divide(tidy(subtract(a, times(exactly(root), root))), exactly(root));
    double most = size(excess);
    return with_error(plus(times_power(excess, 0.5), root), most * (most / root) / 2);
}

/* Whether doubles round to nearest, underflow gradually, and are neither fused nor reordered by the compiler. */
static bool is_arithmetic_sound(void) {
    volatile double one = 1, near_one = 1 + 0x1p-30, least = 0x1p-1074, small = 0x1p-60;
    volatile double doubled = least + least;
    bool to_nearest = one + small == 1 && one - small == 1;
    bool gradual = doubled * 0x1p1000 == 0x1p-73;
    bool unfused = near_one * near_one - (1 + 0x1p-29) == 0;
    return to_nearest && gradual && unfused && two_sum(one, small).lo == small;
}
