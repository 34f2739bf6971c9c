/* Adds GSL's answers to a file of vectors, for `exactbound audit --results`.
   Build: cc results_gsl.c -o results_gsl -lgsl -lgslcblas -lm
   Usage: results_gsl VECTORS.csv RESULTS.csv */
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_version.h>
#include <limits.h>

#include "driver.h"

static unsigned count(double number) {
    if (number > UINT_MAX) refuse("GSL's counts have 32 bits: make the vectors with", "--max-examples 4294967295");
    return (unsigned)number;
}

static double answer(const char *name, const double *v) {
    if (!strcmp(name, "binomial_pmf")) return gsl_ran_binomial_pdf(count(v[0]), v[2], count(v[1]));
    if (!strcmp(name, "binomial_cdf")) return gsl_cdf_binomial_P(count(v[0]), v[2], count(v[1]));
    if (!strcmp(name, "binomial_sf")) return gsl_cdf_binomial_Q(count(v[0]), v[2], count(v[1]));
    if (!strcmp(name, "binomial_upper")) return v[0] == v[1] ? 1 : gsl_cdf_beta_Qinv(v[2], v[0] + 1, v[1] - v[0]);
    if (!strcmp(name, "binomial_lower")) return v[0] == 0 ? 0 : gsl_cdf_beta_Pinv(v[2], v[0], v[1] - v[0] + 1);
    if (!strcmp(name, "beta_cdf")) return gsl_cdf_beta_P(v[0], v[1], v[2]);
    if (!strcmp(name, "beta_sf")) return gsl_cdf_beta_Q(v[0], v[1], v[2]);
    if (!strcmp(name, "beta_ppf")) return gsl_cdf_beta_Pinv(v[0], v[1], v[2]);
    if (!strcmp(name, "beta_isf")) return gsl_cdf_beta_Qinv(v[0], v[1], v[2]);
    if (!strcmp(name, "gaussian_tail")) return gsl_cdf_ugaussian_Q(v[0]);
    if (!strcmp(name, "gaussian_isf")) return gsl_cdf_ugaussian_Qinv(v[0]);
    refuse("GSL has no counterpart of", name);
}

int main(int argc, char **argv) {
    if (argc != 3) refuse("usage: results_gsl", "VECTORS.csv RESULTS.csv");
    /* The default handler aborts at any error, even an underflow on the way to a good answer. */
    gsl_set_error_handler_off();
    return drive(argv[1], argv[2], "GSL", gsl_version, answer);
}
