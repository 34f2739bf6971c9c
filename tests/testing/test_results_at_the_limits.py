import pytest

import exactbound


@pytest.mark.parametrize(
    ("name", "header", "right", "wrong"),
    [
        ("binomial_cdf", "k,m,p", "-1,5,0.5,0", "-2,5,0.5,0.5"),
        ("binomial_sf", "k,m,p", "-1,5,0.5,1", "-2,5,0.5,0"),
        ("binomial_pmf", "k,m,p", "-1,5,0.5,0", "-2,5,0.5,1"),
        ("binomial_logcdf", "k,m,p", "-1,5,0.5,-Inf", "-2,5,0.5,0"),
        ("binomial_logsf", "k,m,p", "-1,5,0.5,0", "-2,5,0.5,-Inf"),
        ("gaussian_tail", "x", "Inf,0", "-Inf,0"),
        ("kl_upper", "q,budget", "0.5,Inf,1", "0.25,Inf,0.9"),
        ("kl_lower", "q,budget", "0.5,Inf,0", "0.25,Inf,0.1"),
    ],
)
def test_negative_counts_and_infinities_are_judged_where_the_function_has_a_value(judged, name, header, right, wrong):
    outcome = judged(f"{header},result\n{right}\n{wrong}\n", name)
    (case,) = outcome.json["worst"]
    assert (outcome.status, outcome.json["cases"], case["place"]) == (1, 2, "line 3")
    assert float(eval(case["line"], vars(exactbound).copy())) == float(case["value"])
