/* Everything that Python can call by name: the library's functions, and the steps that the tests check one by one. */
#pragma once

#include "public.h"
#include "rounding.h"

static void fill_tables(void) {
    fill_elementary_tables();
    fill_binomial_tables();
    fill_gaussian_constants();
    fill_quantile_table();
}

/* The operands k and m of a step that needs 0 ≤ k < m. */
INLINE bool has_tail(const Ball *x) { return is_whole(x[0]) && is_whole(x[1]) && 0 <= x[0].hi && x[0].hi < x[1].hi; }

/* R_first of the hazard's fraction, from k, m, p, 1 − p and first. */
static Scaled hazard_from(const Ball *x, Ball (*method)(const Fraction *, double), double least) {
    bool has_start = is_whole(x[4]) && least <= x[4].hi && x[4].hi <= MOST_STEPS;
    if (!(has_tail(x) && has_start && is_inside_unit(x[2], x[3]))) return NO_RESULT;
    Point at = point_at(x[0].hi, x[1].hi, (Coin){tidy(x[2]), tidy(x[3])});
    Fraction fraction = hazard_fraction(&at);
    return is_positive(at.gap) ? plain(method(&fraction, x[4].hi)) : NO_RESULT;
}

static Ball whole_fraction(const Fraction *f, double first) { return fraction_from(f, first, FOR_VALUE); }

static Ball far_fraction_alone(const Fraction *f, double first) {
    return is_in_range(f) ? far_fraction(f, first) : UNKNOWN;
}

static Scaled step_fraction(const Ball *x) { return hazard_from(x, whole_fraction, 0); }

static Scaled step_far_fraction(const Ball *x) { return hazard_from(x, far_fraction_alone, 1); }

static Scaled step_series(const Ball *x) {
    Coin coin = coin_of(x[2]);
    if (!(has_tail(x) && is_inside_unit(coin.p, coin.rest))) return NO_RESULT;
    Point at = point_at(x[0].hi, x[1].hi, coin);
    return plain(inverse_hazard_by_series(&at, x[3].hi));
}

static Scaled step_limit(const Ball *x) {
    if (!has_tail(x)) return NO_RESULT;
    return plain(limit_from(x[0].hi, x[1].hi, x[2], anchor_near(x[3].hi, 1 - x[3].hi)).p);
}

static Scaled step_kl_root(const Ball *x) {
    return plain(kl_root_from(coin_of(x[0]), x[1], coin_of(x[2]), tidy(subtract(x[2], x[0]))).p);
}

static Scaled step_normal_root(const Ball *x) {
    return plain(normal_root_from(logarithm(x[0]), plus(negated(x[0]), 0.5), x[1].hi));
}

static Scaled step_stirling(const Ball *x) {
    return is_whole(x[0]) && x[0].hi >= 1 ? plain(stirling_rest(x[0].hi)) : NO_RESULT;
}

static Scaled step_add(const Ball *x) { return plain(add(x[0], x[1])); }

static Scaled step_plus(const Ball *x) { return plain(plus(x[0], x[1].hi)); }

static Scaled step_times(const Ball *x) { return plain(times(x[0], x[1].hi)); }

static Scaled step_multiply(const Ball *x) { return plain(multiply(x[0], x[1])); }

static Scaled step_divide(const Ball *x) { return plain(divide(x[0], x[1])); }

static Scaled step_square_root(const Ball *x) { return plain(square_root(x[0])); }

static Scaled step_exponential(const Ball *x) { return exponential(x[0]); }

static Scaled step_logarithm(const Ball *x) { return plain(logarithm(x[0])); }

static Scaled step_fine_logarithm(const Ball *x) { return plain(fine_logarithm(x[0])); }

static Scaled step_expm1(const Ball *x) { return plain(small_expm1(tidy(x[0]))); }

static Scaled step_excess(const Ball *x) { return plain(small_excess(tidy(x[0]))); }

static Scaled step_atanh_series(const Ball *x) { return plain(atanh_series(x[0])); }

static Scaled step_central_ratio(const Ball *x) { return plain(central_ratio(x[0])); }

static Scaled step_nearby_root(const Ball *x) { return plain(nearby_root(x[0], x[1], x[2].hi)); }

static const Function FUNCTIONS[] = {
    {"binomial_pmf", 3, binomial_pmf},
    {"binomial_cdf", 3, binomial_cdf},
    {"binomial_sf", 3, binomial_sf},
    {"binomial_logcdf", 3, binomial_logcdf},
    {"binomial_logsf", 3, binomial_logsf},
    {"limit_above", 3, limit_above},
    {"limit_below", 3, limit_below},
    {"log_of_level", 1, log_of_level},
    {"log_from_confidence", 1, log_from_confidence},
    {"log_from_bits", 1, log_from_bits},
    {"log_from_nats", 1, log_from_nats},
    {"binary_kl", 2, binary_kl},
    {"kl_upper", 2, kl_upper},
    {"kl_lower", 2, kl_lower},
    {"gaussian_tail", 1, gaussian_tail},
    {"gaussian_isf", 1, gaussian_isf},
    {"add", 2, step_add},
    {"plus", 2, step_plus},
    {"times", 2, step_times},
    {"multiply", 2, step_multiply},
    {"divide", 2, step_divide},
    {"square_root", 1, step_square_root},
    {"exponential", 1, step_exponential},
    {"logarithm", 1, step_logarithm},
    {"fine_logarithm", 1, step_fine_logarithm},
    {"small_expm1", 1, step_expm1},
    {"small_excess", 1, step_excess},
    {"atanh_series", 1, step_atanh_series},
    {"stirling_rest", 1, step_stirling},
    {"fraction", 5, step_fraction},
    {"far_fraction", 5, step_far_fraction},
    {"inverse_hazard_by_series", 4, step_series},
    {"central_ratio", 1, step_central_ratio},
    {"nearby_root", 3, step_nearby_root},
    {"limit_from", 4, step_limit},
    {"kl_root_from", 3, step_kl_root},
    {"normal_root_from", 2, step_normal_root},
    {NULL, 0, NULL},
};
