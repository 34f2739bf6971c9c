"""What a user's type checker makes of the testing tools."""

from tests.user_types import lines_refused

ACCEPTED = """
import exactbound as eb
from exactbound.testing import REGIMES, assert_close, assert_safe, audit, vector_strategy, vectors

vector = next(vectors(eb.binomial_upper, count=1, regimes=REGIMES))
vectors(eb.binomial_ppf, regimes={"ties"}), vectors("kl_upper", regimes=["edges"]), vector_strategy("kl_lower")
delta: float = vector.arguments["delta"]
assert_close(vector.nearest, vector)
assert_close("0.5", eb.gaussian_tail(0), ulps=1)
assert_safe(vector.up, vector)
assert_safe(1, eb.kl_upper(0.5, 1))
report = audit("gaussian_tail", call=lambda x: 0.25, count=1, regimes="ordinary")
counted: int = report.regimes["ordinary"].failed + len(report.worst[0].outcome)
"""
REFUSED = [
    "vectors(3)",
    "vectors(print)",
    "vectors('kl_upper', regimes=[1])",
    "vector_strategy('kl_upper', regimes=1)",
    "audit('binary_kl', peer='numpy')",
    "audit('binary_kl', call=print)",
    "assert_safe(eb.kl_upper(0.5, 1), 0.5)",
    "text: str = vector.arguments['k']",
]


def test_ordinary_use_runs_and_checks_and_wrong_use_is_refused(tmp_path):
    assert lines_refused(ACCEPTED, REFUSED, tmp_path) == REFUSED
