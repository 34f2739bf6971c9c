/* The kernel for processors that have a fused multiply-add. module.c calls it on no other. */
#include "variant.h"

#if defined(__x86_64__) && defined(__clang__)
#pragma clang attribute push(__attribute__((target("fma"))), apply_to = function)
#elif defined(__x86_64__)
#pragma GCC target("fma")
#endif

#define HAS_FMA 1
#include "functions.h"

#if defined(__x86_64__) && defined(__clang__)
#pragma clang attribute pop
#endif

const Variant WITH_FMA = {is_arithmetic_sound, fill_tables, rounded, FUNCTIONS};
