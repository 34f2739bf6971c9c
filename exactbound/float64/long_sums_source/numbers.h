/* Reads the elements of an array exactly, from their bits. No floating-point instruction is used. */

#ifndef LONG_SUMS_NUMBERS_H
#define LONG_SUMS_NUMBERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

typedef uint64_t limb;
__extension__ typedef unsigned __int128 double_limb;

#define TOP_BIT ((limb)1 << 63)

/* ±mantissa·2^exponent. The mantissa is 0 or has its top bit set. */
typedef struct {
    limb mantissa;
    int32_t exponent;
    uint32_t is_negative;
} number;

/* These hold for every bit pattern, those of NaN included, so no input can lead outside a table. */
enum { LEAST_EXPONENT = -1074 - 63, MOST_EXPONENT = 1024 - 63 };

typedef enum { ONES, FLOAT32, FLOAT64, INT64, UINT64 } kind;

typedef struct {
    kind kind;
    const char *bytes;
} column;

INLINE number normalised(limb whole, int32_t exponent, uint32_t is_negative) {
    if (whole == 0) {
        return (number){0, 0, 0};
    }
    int shift = __builtin_clzll(whole);
    return (number){whole << shift, exponent - shift, is_negative};
}

INLINE number from_float(limb bits, int fraction_bits, int exponent_bits) {
    limb fraction = bits & (((limb)1 << fraction_bits) - 1);
    int32_t field = (int32_t)(bits >> fraction_bits) & ((1 << exponent_bits) - 1);
    int32_t bias = (1 << (exponent_bits - 1)) - 1;
    uint32_t is_negative = (uint32_t)(bits >> (fraction_bits + exponent_bits));
    if (field == 0) {
        return normalised(fraction, 1 - bias - fraction_bits, is_negative);
    }
    return (number){TOP_BIT | fraction << (63 - fraction_bits), field - bias - 63, is_negative};
}

INLINE number element(column values, size_t index) {
    if (values.kind == ONES) {
        return normalised(1, 0, 0);
    }
    if (values.kind == FLOAT32) {
        uint32_t short_bits;
        memcpy(&short_bits, values.bytes + 4 * index, 4);
        return from_float(short_bits, 23, 8);
    }
    limb bits;
    memcpy(&bits, values.bytes + 8 * index, 8);
    if (values.kind == FLOAT64) {
        return from_float(bits, 52, 11);
    }
    if (values.kind == INT64 && bits >= TOP_BIT) {
        return normalised(-bits, 0, 1);
    }
    return normalised(bits, 0, 0);
}

INLINE bool is_positive(number x) { return x.mantissa != 0 && !x.is_negative; }

#endif
