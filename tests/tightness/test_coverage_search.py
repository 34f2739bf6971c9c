"""The search for the counts whose interval contains p starts next to them."""

import pytest

from exactbound.numerics.search import first_true
from exactbound.tightness import coverage, interval_coverage


@pytest.mark.parametrize("method", ["wilson", "two-sigma"])
@pytest.mark.parametrize("m", [2, 100, 10**6, 10**15])
@pytest.mark.parametrize("p", ["1e-7", "0.013", "0.5"])
def test_each_end_takes_at_most_three_tests(monkeypatch, method, m, p):
    probes = []

    def counted(holds, *arguments):
        return first_true(lambda k: probes.append(k) or holds(k), *arguments)

    monkeypatch.setattr(interval_coverage, "first_true", counted)
    coverage(m, p, method=method, digits=6)
    assert 2 <= len(probes) <= 6
