/* What the Python module sees of the kernel, which is compiled twice: with fused multiply-add, and without. */
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || (FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16)
#error "The kernel's proofs need IEEE doubles, with each operation rounded once."
#endif

/* The numbers x with |x − hi − lo| < rad, or hi + lo alone if rad = 0. With a NaN in it, it says nothing. */
typedef struct {
    double hi, lo, rad;
} Ball;

/* ball·2^twos, for a whole twos. */
typedef struct {
    Ball ball;
    double twos;
} Scaled;

typedef enum { NEAREST, DOWN, UP } Rounding;

enum { MOST_OPERANDS = 5 };

typedef struct {
    const char *name;
    int operands;
    Scaled (*enclose)(const Ball *);
} Function;

typedef struct {
    bool (*is_arithmetic_sound)(void);
    void (*fill_tables)(void);
    double (*rounded)(Scaled, Rounding);
    const Function *functions; /* ends with one that has no name */
} Variant;

extern const Variant PORTABLE, WITH_FMA;
