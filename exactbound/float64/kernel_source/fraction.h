/* Continued fractions R_j = b_j + a_(j+1)/R_(j+1), with b_j = base + j·slope and a_j = j·max(top − j·fall, 0)·weight.
 *
 * No term is negative. So nothing cancels, and the far end, whose error the first steps damp, needs only doubles.
 */
#pragma once

#include "ball.h"

enum { MOST_PAIR_STEPS = 256, MOST_STEPS = 2048 };

/* How far the first steps are to damp the far end's error. A root has more good bits than the tail that it solves. */
#define FOR_VALUE 0x1p-26
#define FOR_ROOT 0x1p-20

/* The balls are tidy. top is a whole number up to 2^53, and fall is 0 or 1. */
typedef struct {
    Ball base, slope, weight;
    double top, fall;
} Fraction;

typedef struct {
    double last, before, steps;
} Convergents;

INLINE double count_at(const Fraction *f, double j) {
    double count = f->top - j * f->fall;
    return count > 0 ? count : 0;
}

/* Two convergents in a row of R_first, in doubles. They agree to `tolerance`, unless that takes too many steps. */
INLINE Convergents convergents(const Fraction *f, double first, double tolerance) {
    double base = f->base.hi, slope = f->slope.hi, weight = f->weight.hi, j = first;
    double above = mul_add(j, slope, base), below = 1, above_before = 1, below_before = 0;
    do {
        for (int twice = 0; twice < 2; twice++) {
            j += 1;
            double a = j * count_at(f, j) * weight, b = mul_add(j, slope, base);
            double above_next = mul_add(b, above, a * above_before), below_next = mul_add(b, below, a * below_before);
            above_before = above, above = above_next;
            below_before = below, below = below_next;
        }
        if (above > 0x1p400) {
            above *= 0x1p-300, above_before *= 0x1p-300;
            below *= 0x1p-300, below_before *= 0x1p-300;
        }
    } while (fabs(above * below_before - above_before * below) > tolerance * above * below_before && j < MOST_STEPS);
    return (Convergents){above / below, above_before / below_before, j - first};
}

/* Whether the ball lies within a relative 1.5·U of its hi, which is from `least` to `most`. */
INLINE bool is_sharp(Ball x, double least, double most) {
    return fabs(x.lo) + x.rad <= 1.5 * U * x.hi && least <= x.hi && x.hi <= most;
}

/* What the error bounds below need. It keeps the convergents' numerators and denominators from underflow. */
INLINE bool is_in_range(const Fraction *f) {
    bool is_each = is_sharp(f->base, 0.25, 0x1p60) && is_sharp(f->slope, 0, 2) && is_sharp(f->weight, 0x1p-900, 1);
    return is_each && (f->slope.hi >= 1 || (f->slope.hi == 0 && f->base.hi >= 1));
}

/* R_first for first ≥ 1, to about 42 bits. */
INLINE Ball far_fraction(const Fraction *f, double first) {
    Convergents found = convergents(f, first, 0x1p-44);
    /* R lies between the true convergents. Each step adds a relative 6·U to their numerators and denominators. */
    double gap = fabs(found.last - found.before);
    return (Ball){found.last, 0, widened(gap + (13 * found.steps + 6) * U * (found.last + gap))};
}

/* hi + lo, with an error that `fraction_from` bounds for all its steps at once. */
typedef struct {
    double hi, lo;
} Pair;

INLINE Pair pair_times(Pair x, double factor) {
    Ball product = two_product(x.hi, factor);
    return (Pair){product.hi, mul_add(x.lo, factor, product.lo)};
}

INLINE Pair b_at(const Fraction *f, double j) {
    Pair rise = pair_times((Pair){f->slope.hi, f->slope.lo}, j);
    Ball sum = two_sum(f->base.hi, rise.hi);
    return (Pair){sum.hi, (f->base.lo + rise.lo) + sum.lo};
}

INLINE Pair a_at(const Fraction *f, double j) {
    return pair_times(pair_times((Pair){f->weight.hi, f->weight.lo}, j), count_at(f, j));
}

/* b·last + a·before. */
INLINE Pair recurred(Pair b, Pair last, Pair a, Pair before) {
    Ball near = two_product(b.hi, last.hi), far = two_product(a.hi, before.hi), sum = two_sum(near.hi, far.hi);
    double lo = mul_add(b.lo, last.hi, near.lo) + mul_add(a.lo, before.hi, far.lo) + sum.lo;
    return (Pair){sum.hi, mul_add(b.hi, last.lo, mul_add(a.hi, before.lo, lo))};
}

INLINE Pair shrunk(Pair x) { return (Pair){x.hi * 0x1p-200, x.lo * 0x1p-200}; }

INLINE double relative_radius(Ball x) { return x.rad == 0 ? 0 : x.rad / x.hi; }

/* R_first to about 2^−44·damping, for a whole `first` from 0 to MOST_STEPS. */
static Ball fraction_from(const Fraction *f, double first, double damping) {
    if (!is_in_range(f)) return UNKNOWN;
    Pair above = b_at(f, first), below = {1, 0}, above_before = {1, 0}, below_before = {0, 0};
    /* The convergent above/below differs from the one before it by determinant/(below·below_before). */
    double determinant = -1, j = first;
    do {
        j += 1;
        Pair a = a_at(f, j), b = b_at(f, j);
        Pair above_next = recurred(b, above, a, above_before), below_next = recurred(b, below, a, below_before);
        above_before = above, above = above_next;
        below_before = below, below = below_next;
        determinant *= -a.hi;
        if (above.hi > 0x1p340) {
            above = shrunk(above), above_before = shrunk(above_before);
            below = shrunk(below), below_before = shrunk(below_before);
            determinant *= 0x1p-400;
        }
    } while (fabs(determinant) > damping * above.hi * below_before.hi && j < first + MOST_PAIR_STEPS);
    double steps = j - first;
    Ball convergent = divide((Ball){above.hi, above.lo, 0}, (Ball){below.hi, below.lo, 0});
    /* Each step adds the coefficients' relative error, and under 2^−90 for its roundings, above and below. */
    double spread = relative_radius(f->base) + relative_radius(f->slope) + relative_radius(f->weight);
    double error = 2.1 * (steps + 1) * (spread + 0x1p-90) * convergent.hi;
    /* What is left of the fraction, in the place of a_(j+1)/R_(j+1), moves the convergent by this much. */
    Ball far = far_fraction(f, j + 1);
    double a = a_at(f, j + 1).hi;
    double move = -determinant * a / (below.hi * mul_add(below.hi, far.hi, a * below_before.hi));
    if (!(far.rad < 0x1p-20 * far.hi && fabs(move) <= DBL_MAX)) return UNKNOWN;
    error += fabs(move) * (1.01 * far.rad / far.hi + (22 * steps + 20) * U);
    return tidy(with_error(plus(convergent, move), error));
}
