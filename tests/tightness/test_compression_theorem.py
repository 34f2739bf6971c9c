import pytest

from exactbound.tightness import compression_problem
from exactbound.tightness.wording import notes


@pytest.mark.parametrize("delta", ["1", "0.5", "0.01"])
@pytest.mark.parametrize("m", [1, 2, 5, 12])
def test_one_problem_meets_both_claims_of_the_theorem(m, delta):
    problem = compression_problem(m - 1, m, delta)
    assert problem.learner_exact > problem.target
    assert f"{problem.learner_exact:.20g}" == f"{problem.exact:.20g}"
    assert notes(problem) == []


@pytest.mark.parametrize("as_printed", [False, True])
def test_a_problem_that_falls_short_is_not_said_to_count_against_the_theorem(as_printed):
    problem = compression_problem(1, 4, "0.1", as_printed=as_printed)
    assert problem.learner_exact < problem.target
    assert "Theorem 6.2 and its 'furthermore' clause are true" in notes(problem)[0]
