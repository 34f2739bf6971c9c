"""Cases of `exactbound.testing`: the numbers in a test vector, and those in an audit's report."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

import exactbound as eb
from exactbound import testing
from stress import definitions, draws, oracles
from stress.calls import Case, require_beyond_limit
from stress.draws import Exact
from stress.judges import ends_of, require
from stress.roundings import SAFE_WAY, WAYS, check_float, check_significant
from stress.truths import Truth

_FUNCTIONS = (
    *(f"binomial_{name}" for name in ("pmf", "cdf", "sf", "logcdf", "logsf", "pvalue", "ppf", "isf", "lower", "upper")),
    *(f"beta_{name}" for name in ("cdf", "sf", "logcdf", "logsf", "ppf", "isf")),
    *("occam_upper", "binary_kl", "kl_lower", "kl_upper", "gaussian_tail", "gaussian_isf"),
)
_VALUE_DIGITS = 40


def vector(case: Case) -> None:
    name, digits, dtype = case.choice(_FUNCTIONS), case.digits(), case.choice(("float64", "float64", "float32"))
    # Finding a vector that is hard to round takes a search.
    regime = case.choices(testing.REGIMES, [1 if each == "hard-to-round" else 5 for each in testing.REGIMES])[0]
    has_size = name.startswith(("binomial", "beta", "occam"))
    most = draws.LONGEST_SUM if has_size and (digits > draws.LONG or case.random() < 0.2) else None
    options = {"seed": case.getrandbits(50), "regimes": regime, "dtype": dtype, "max_examples": most}
    try:
        (found,) = case.call(testing.vectors, name, count=1, **options)
    except eb.InvalidInput as error:
        require("regime" in str(error), f"refused: {error}")
        return
    case.note(f"{case.called}, at {found.arguments}")
    truth = _truth(name, found.arguments)
    for way in WAYS:
        check_float(getattr(found, way), way, truth)
    if dtype == "float32":
        for way, value in zip(WAYS, (found.down32, found.up32, found.nearest32), strict=True):
            check_float(value, way, truth, np.float32)
    check_significant(found.value, _VALUE_DIGITS, SAFE_WAY[_side(name)], truth)
    try:
        reference = found.reference(digits)
    except eb.LimitExceeded:
        require_beyond_limit([truth])
    else:
        case.check(reference, digits, truth)


def audit(case: Case) -> None:
    """The code audited is off by known amounts."""
    name = case.choice(("binomial_upper", "binomial_lower", "kl_upper", "gaussian_isf"))
    rtol, atol, answers = Fraction(1, 10 ** case.randint(3, 12)), case.choice((0, Fraction(1, 10**7))), []

    def call(*values: float) -> float:
        result = getattr(eb, name)(*values)
        answers.append((values, result, float(result) * (1 + case.choice((-1, 0, 1)) * 10 ** -case.uniform(2, 15))))
        return answers[-1][2]

    options = {"count": case.randint(1, 3), "seed": case.getrandbits(50), "regimes": "ordinary"}
    report = case.call(testing.audit, name, call=call, rtol=rtol, atol=atol, **options)
    keys = {"kl_upper": ("q", "budget"), "gaussian_isf": ("q",)}.get(name, ("k", "m", "delta"))
    failed, unsafe, ulps = 0, 0, Fraction(0)
    for values, result, answer in answers:
        _truth(name, dict(zip(keys, values, strict=True))).check(result, 30)
        true = max((oracles.ends(end)[0] for end in ends_of(result, 30)), key=abs)
        error = Fraction(answer) - true
        is_failure = abs(error) > max(rtol * abs(true), atol)
        failed += is_failure
        unsafe += is_failure and _side(name) == ("upper" if error < 0 else "lower")
        inward = float(true) if abs(float(true)) <= abs(true) else math.nextafter(float(true), 0)
        ulps = max(ulps, abs(error) / Fraction(math.ulp(inward)))
    found = (report.cases, report.failed, report.unsafe, report.no_answer, report.passed)
    require(found == (len(answers), failed, unsafe, 0, not failed), f"counts {found}")
    # A root within 30 digits of 1 may be counted in the gap on either side of it.
    if all(abs(1 - answer) > 0.02 for _, _, answer in answers):
        require(abs(Fraction(report.max_ulps) - ulps) <= ulps / 10**5 + 1e-9, f"{report.max_ulps} is not {float(ulps)}")


def _side(name: str) -> Any:
    return next(iter(definitions.sides_of(name)), None)


def _truth(name: str, given: dict[str, Any]) -> Truth:
    exact = {
        key: each if key in ("k", "m") or math.isinf(each) else Exact(Fraction(each)) for key, each in given.items()
    }
    return definitions.of(name, exact, _VALUE_DIGITS)[0]
