"""The files whose generated mutants are all caught or explained, and the tests that must catch them."""

from typing import NamedTuple


class Group(NamedTuple):
    """`files` gives, for each file, the names that `generated` skips there."""

    tests: str
    files: dict[str, str]


# The tie rules are all of a recipe but its spans.
_SPANS = "enclose split"

GROUPS = {
    "exact rationals": Group(
        "tests/numerics/test_rational.py tests/distributions/test_exact.py",
        # The names skipped only limit the work, or choose between two ways to the same integer.
        {
            "numerics/rational.py": "growth is_long _multiply",
            "distributions/binomial/exact.py": "_MAX_BITS middle",
        },
    ),
    "tie rules": Group(
        "tests/numerics/test_tie_rules.py tests/distributions/test_tie_rules.py",
        {
            "numerics/real.py": "",
            "numerics/domains.py": "",
            "numerics/logarithms.py": "_MAX_TERMS _MAX_BITS",
            "numerics/precision.py": "precisions first_precision",
            "numerics/expressions.py": "_enclose_exponent bits",
            "distributions/binomial/recipes.py": f"{_SPANS} _EXACT_CHOOSE_BITS",
            "distributions/beta/recipes.py": f"{_SPANS} _split _log_bits _log_size _EXACT_BITS",
            "distributions/gaussian/recipes.py": _SPANS,
            "distributions/kl/recipes.py": f"{_SPANS} _term _exact_difference _from_compiled_root",
        },
    ),
    "rounding": Group(
        "tests/results/test_rounding_steps.py tests/results/test_float32.py tests/results/test_binary.py"
        " tests/testing/test_vector_rounding.py tests/results/test_spans_at_ties.py"
        # These take seconds each, and test_rounding_steps.py has a few cases of each.
        " -k 'not (binades or decades or wide_span or beside_ties or below_a_decade or at_once)'",
        {
            "results/rounding.py": "",
            "results/floats.py": "_is_no_coincidence",
            "results/float32.py": "",
            "results/binary.py": "",
            "testing/truth.py": "",
            "testing/dtypes.py": "read_dtype",
            "testing/vector_sets/generation.py": "Sweep.blocks Sweep.cases drawable_regimes _has_cases next_case",
        },
    ),
    "models' allowances": Group(
        "tests/float64/test_float_functions.py tests/models/test_allowances.py tests/models/test_rounding.py"
        " tests/models/test_svm_margin.py",
        {
            "float64/float_functions.py": "",
            "models/svm/kernels.py": "",
            "models/svm/lowered_margins.py": "step",
            "models/svm/decision_function.py": "",
            "models/svm/margin_bound.py": "_good_mu",
        },
    ),
    "other numerics": Group(
        "tests/numerics/test_span_ends.py tests/numerics/test_elementary.py tests/numerics/test_sums.py"
        " tests/numerics/test_search.py tests/numerics/test_steps.py tests/numerics/test_preconditions.py",
        {
            "numerics/span.py": "",
            "numerics/elementary.py": "bits",
            "numerics/mpfr.py": "",
            "numerics/sums.py": "SHORT_BITS least_terms",
            "numerics/search.py": "newton_guess stride",
            "numerics/steps.py": "kept",
        },
    ),
    "short kernels": Group(
        "tests/distributions/test_kernel_widths.py tests/distributions/test_density_series.py"
        " tests/distributions/test_quick_kernels.py tests/distributions/test_kernels.py"
        " -k 'widths or density or fraction or for_xi or terms_and_tails'",
        {
            "distributions/binomial/kernels/terms_and_tails.py": "guard_bits",
            "distributions/binomial/kernels/density_series.py": "",
            "distributions/binomial/kernels/fraction.py": "steps_for",
            "distributions/binomial/kernels/xi_series.py": "",
            "distributions/binomial/xi.py": "",
        },
    ),
}
