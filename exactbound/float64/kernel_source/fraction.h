/* Continued fractions R_j = b_j + a_(j+1)/R_(j+1), with b_j = base + j·slope and a_j = j·max(top − j·fall, 0)·weight.
 *
 * No term is negative. So the far end needs only doubles, and the first steps, in balls, damp its error.
 */
#pragma once

#include "ball.h"

enum { MOST_STEPS = 2048 };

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

/* Whether the ball lies within a relative 2·U of its hi, which is at least 0 and at most `most`. */
INLINE bool is_sharp(Ball x, double most) { return fabs(x.lo) + x.rad <= 1.5 * U * x.hi && x.hi <= most; }

/* R_first for first ≥ 1, to about 42 bits. */
INLINE Ball far_fraction(const Fraction *f, double first) {
    bool in_range = is_sharp(f->base, 0x1p60) && is_sharp(f->slope, 2) && is_sharp(f->weight, 1);
    if (!(in_range && f->base.hi + f->slope.hi >= 1 && f->weight.hi > TINY)) return UNKNOWN;
    Convergents found = convergents(f, first, 0x1p-44);
    /* R lies between the true convergents. Each step adds a relative 6·U to their numerators and denominators. */
    double gap = fabs(found.last - found.before);
    return (Ball){found.last, 0, widened(gap + (13 * found.steps + 6) * U * (found.last + gap))};
}

/* R_first, to about 72 bits, for a whole `first` from 0 to MOST_STEPS. */
static Ball fraction_from(const Fraction *f, double first) {
    /* The steps that settle a convergent to 30 bits also damp an error by 30 bits. */
    double j = first + convergents(f, first, 0x1p-28).steps;
    Ball rest, b;
    if (f->fall == 1 && j + 1 >= f->top) {
        j = f->top > first ? f->top - 1 : first;
        rest = b = add(f->base, times(f->slope, j));
    } else {
        rest = far_fraction(f, j);
        b = add(f->base, times(f->slope, j));
    }
    for (; j > first; j -= 1) {
        b = subtract(b, f->slope);
        rest = add(b, divide(times(times(f->weight, j), count_at(f, j)), rest));
    }
    return tidy(rest);
}
