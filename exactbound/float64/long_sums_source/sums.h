/* The two long sums, in integers of any number of limbs, least significant first. docs/long-sums.md has the proofs. */

#ifndef LONG_SUMS_SUMS_H
#define LONG_SUMS_SUMS_H

#include "numbers.h"

enum {
    /* The limbs of a first pass. The loops are compiled once more for this number, so that they unroll. */
    USUAL_LIMBS = 4,
    /* Reciprocals are made this many at a time, so that their divisions overlap. */
    BLOCK = 64,
    /* A table of products has a row for each exponent of a·b/d and each sign. */
    LEAST_PRODUCT_EXPONENT = 2 * LEAST_EXPONENT - MOST_EXPONENT,
    PRODUCT_ROWS = 2 * (2 * MOST_EXPONENT - LEAST_EXPONENT - LEAST_PRODUCT_EXPONENT + 1),
    /* A table of powers has a row for each place and digit of a weight in base 256. A mantissa covers 9 places. */
    LEAST_PLACE = (LEAST_EXPONENT - 7) / 8,
    POWER_ROWS = 256 * (MOST_EXPONENT / 8 + 9 - LEAST_PLACE),
};

#define UNROLLED _Pragma("GCC unroll 4")

/* For each mantissa d, ⌊(2^(64·limbs + 63) − 1)/d⌋, which has exactly 64·limbs bits. */
INLINE void find_reciprocals(limb *reciprocals, const number *divisors, size_t count, size_t limbs) {
    limb remainders[BLOCK];
    for (size_t i = 0; i < count; i++) {
        remainders[i] = TOP_BIT - 1;
    }
    for (size_t j = limbs; j-- > 0;) {
        for (size_t i = 0; i < count; i++) {
            limb quotient = (limb)(((double_limb)remainders[i] << 64 | UINT64_MAX) / divisors[i].mantissa);
            remainders[i] = UINT64_MAX - quotient * divisors[i].mantissa;
            reciprocals[i * limbs + j] = quotient;
        }
    }
}

/* sum += wide·factor, exactly. The caller leaves room for the carry. */
INLINE void add_multiple(limb *restrict sum, const limb *restrict wide, limb factor, size_t limbs) {
    limb carry = 0;
    UNROLLED
    for (size_t j = 0; j < limbs; j++) {
        double_limb product = (double_limb)wide[j] * factor;
        limb low = (limb)product, high = (limb)(product >> 64);
        high += __builtin_add_overflow(low, sum[j], &low);
        high += __builtin_add_overflow(low, carry, &sum[j]);
        carry = high;
    }
    carry = __builtin_add_overflow(sum[limbs], carry, &sum[limbs]);
    if (__builtin_add_overflow(sum[limbs + 1], carry, &sum[limbs + 1])) {
        sum[limbs + 2]++;
    }
}

/* Adds a·b·reciprocal to its row of limbs + 3 limbs, which fewer than 2^64 terms cannot overflow. */
INLINE void add_product(limb *table, number a, number b, number divisor, const limb *reciprocal, size_t limbs) {
    size_t row = 2 * (size_t)(a.exponent + b.exponent - divisor.exponent - LEAST_PRODUCT_EXPONENT);
    limb *sum = table + (row + (a.is_negative ^ b.is_negative)) * (limbs + 3);
    double_limb product = (double_limb)a.mantissa * b.mantissa;
    if ((limb)product != 0) {
        add_multiple(sum, reciprocal, (limb)product, limbs);
    }
    add_multiple(sum + 1, reciprocal, (limb)(product >> 64), limbs);
}

/* Adds Σ a·b/d for each pair (a, b) to its table. `reciprocals` has room for a block. False if some d ≤ 0. */
INLINE bool add_products(limb *tables, const column *pairs, size_t pair_count, column divisors, size_t size,
                         limb *reciprocals, size_t limbs) {
    number block[BLOCK];
    for (size_t start = 0; start < size; start += BLOCK) {
        size_t count = size - start < BLOCK ? size - start : BLOCK;
        for (size_t i = 0; i < count; i++) {
            block[i] = element(divisors, start + i);
            if (!is_positive(block[i])) {
                return false;
            }
        }
        /* Ones have the same reciprocals in every block. */
        if (start == 0 || divisors.kind != ONES) {
            find_reciprocals(reciprocals, block, count, limbs);
        }
        for (size_t pair = 0; pair < pair_count; pair++) {
            limb *table = tables + pair * PRODUCT_ROWS * (limbs + 3);
            column a = pairs[2 * pair], b = pairs[2 * pair + 1];
            for (size_t i = 0; i < count; i++) {
                add_product(table, element(a, start + i), element(b, start + i), block[i], reciprocals + i * limbs,
                            limbs);
            }
        }
    }
    return true;
}

/* A row is a mantissa with its top bit set, then an exponent; or all zeros, for 1. The product is rounded down. */
INLINE void multiply_row(limb *row, number x, size_t limbs) {
    if (row[limbs - 1] == 0) {
        row[limbs - 1] = TOP_BIT;
        row[limbs] = 1 - 64 * (limb)limbs;
    }
    double_limb product = (double_limb)row[0] * x.mantissa;
    limb dropped = (limb)product;
    UNROLLED
    for (size_t j = 1; j < limbs; j++) {
        product = (double_limb)row[j] * x.mantissa + (limb)(product >> 64);
        row[j - 1] = (limb)product;
    }
    row[limbs - 1] = (limb)(product >> 64);
    /* Both factors had their top bits set, so at most one leading bit is 0. A branch on it could not be predicted. */
    limb shift = ~row[limbs - 1] >> 63;
    UNROLLED
    for (size_t j = 0; j < limbs; j++) {
        limb old = row[j];
        row[j] = (old + (old & -shift)) | (dropped >> 63 & shift);
        dropped = old;
    }
    row[limbs] += (limb)(x.exponent + 64) - shift;
}

/* Multiplies each x into the row of each nonzero digit of its weight. False if a weight < 0, or x ≤ 0 < weight. */
INLINE bool multiply_powers(limb *table, column weights, column values, size_t size, size_t limbs) {
    for (size_t i = 0; i < size; i++) {
        number weight = element(weights, i), x = element(values, i);
        if (weight.mantissa == 0) {
            continue;
        }
        if (!is_positive(weight) || !is_positive(x)) {
            return false;
        }
        int zeros = __builtin_ctzll(weight.mantissa);
        size_t position = (size_t)(weight.exponent + zeros - 8 * LEAST_PLACE);
        /* A float has at most 53 bits here, and an integer gets back no more zeros than it lost, so this fits. */
        limb digits = (weight.mantissa >> zeros) << position % 8;
        for (size_t place = position / 8; digits != 0; place++, digits >>= 8) {
            size_t digit = digits & 255;
            if (digit != 0) {
                multiply_row(table + (256 * place + digit) * (limbs + 1), x, limbs);
            }
        }
    }
    return true;
}

#endif
