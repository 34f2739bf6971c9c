import random
from itertools import islice
from operator import eq, ge, gt

import pytest

from proofs.checker.verdicts import decide
from tests.proofs.random_claims import FAMILIES, x, zero
from tests.proofs.twin_formulas import Values, counterexample, d, sqrt

DRAWS, FAIR_NUMBER = 60, 6


def is_proved(left, relation, right, given, rules):
    try:
        verdict = decide(relation(left.term, right.term), [values.for_checker() for values in given], rules)
    except ValueError:
        return False
    # The checker's own search for counterexamples must not hide a wrong proof.
    return verdict.answer == "true" or "at fault" in verdict.detail


@pytest.mark.parametrize("family", FAMILIES)
def test_no_proved_claim_has_a_counterexample_on_a_fine_grid(family):
    proved, others = 0, []
    for seed in range(DRAWS):
        left, relation, right, given, rules = family(random.Random(seed))
        if is_proved(left, relation, right, given, rules):
            assert counterexample(left, relation, right, given) is None, (seed, relation(left.term, right.term).text)
            proved += 1
        else:
            others.append((left, relation, right, given))
    # The draws must hold a fair number of each kind.
    false = (claim for claim in others if counterexample(*claim) is not None)
    assert proved >= FAIR_NUMBER
    assert len(list(islice(false, FAIR_NUMBER))) == FAIR_NUMBER


@pytest.mark.parametrize(
    ("left", "relation", "right", "place"),
    [(x**2, gt, zero, 0), (x / x, eq, zero + 1, 0), (d(sqrt((x - 1) ** 2), x) ** 2, ge, zero, 1)],
)
def test_the_grid_finds_a_single_bad_point(left, relation, right, place):
    assert counterexample(left, relation, right, [Values("real", x)]) == {"x": place}
