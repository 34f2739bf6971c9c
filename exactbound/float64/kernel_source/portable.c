/* The kernel for any processor. */
#include "variant.h"

#define HAS_FMA 0
#include "functions.h"

const Variant PORTABLE = {is_arithmetic_sound, fill_tables, rounded, FUNCTIONS};
