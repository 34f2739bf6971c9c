// Adds Boost.Math's answers to a file of vectors, for `exactbound audit --results`.
// Build: c++ results_boost.cpp -o results_boost
// Usage: results_boost VECTORS.csv RESULTS.csv [float32]
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/version.hpp>
#include <string>

#include "driver.h"

using namespace boost::math;

// Exactbound's conventions. By default Boost rounds a quantile outward, and throws in place of an infinity.
using Policy = policies::policy<policies::discrete_quantile<policies::integer_round_up>,
                                policies::overflow_error<policies::ignore_error>>;

// An exception ends the call's process, and its row says "raised".
template <class Real> double answer(const char *function, const double *arguments) {
    using Binomial = binomial_distribution<Real, Policy>;
    const normal_distribution<Real, Policy> normal;
    const std::string name = function;
    auto v = [=](int i) { return static_cast<Real>(arguments[i]); };

    if (name == "binomial_pmf") return pdf(Binomial(v(1), v(2)), v(0));
    if (name == "binomial_cdf") return cdf(Binomial(v(1), v(2)), v(0));
    if (name == "binomial_sf") return cdf(complement(Binomial(v(1), v(2)), v(0)));
    if (name == "binomial_ppf") return quantile(Binomial(v(1), v(2)), v(0));
    if (name == "binomial_isf") return quantile(complement(Binomial(v(1), v(2)), v(0)));
    if (name == "binomial_upper") return Binomial::find_upper_bound_on_p(v(1), v(0), v(2));
    if (name == "binomial_lower") return Binomial::find_lower_bound_on_p(v(1), v(0), v(2));
    if (name == "beta_cdf") return ibeta(v(1), v(2), v(0), Policy());
    if (name == "beta_sf") return ibetac(v(1), v(2), v(0), Policy());
    if (name == "beta_ppf") return ibeta_inv(v(1), v(2), v(0), Policy());
    if (name == "beta_isf") return ibetac_inv(v(1), v(2), v(0), Policy());
    if (name == "gaussian_tail") return cdf(complement(normal, v(0)));
    if (name == "gaussian_isf") return quantile(complement(normal, v(0)));
    refuse("Boost.Math has no counterpart of", function);
}

int main(int argc, char **argv) {
    const bool single = argc == 4 && !strcmp(argv[3], "float32");
    if (argc != 3 && !single) refuse("usage: results_boost", "VECTORS.csv RESULTS.csv [float32]");
    const auto version = std::to_string(BOOST_VERSION / 100000) + "." + std::to_string(BOOST_VERSION / 100 % 1000);
    return drive(argv[1], argv[2], "Boost.Math", version.c_str(), single ? answer<float> : answer<double>);
}
