"""Each kind of case fails when the library is made slightly wrong."""

import math
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import exactbound as eb
import exactbound.math
from exactbound import arrays, models, tables, testing, tightness
from exactbound.results import provenance, sides
from stress import arguments, weights
from stress.calls import Case
from stress.judges import Fault

# Deltas near 1 are drawn on purpose.
pytestmark = pytest.mark.filterwarnings("ignore::exactbound.errors.DoubtfulInput")

CHECKS = {check.__name__: check for check in weights.WEIGHTS}
ENDS = ("lower", "upper", "interval")


def finds_a_fault(kind, long_share=0.0):
    for number in range(300):
        case = Case(f"test {number}")
        case.long_share = long_share
        try:
            CHECKS[kind](case)
        except Fault:
            return True
    return False


def scaled(result, place=25):
    """Wrong in one digit, with all its other fields as they were."""
    if isinstance(result, eb.Interval):
        return eb.Interval(*(scaled(end, place) for end in result))
    wrong = result * (1 - Fraction(1, 10**place))
    return replace(result, _recipe=wrong._recipe, _span=wrong._span)


def with_field(name, change=scaled):
    def changed(result):
        # Some of these are cached properties of frozen classes.
        object.__setattr__(result, name, change(getattr(result, name)))
        return result

    return changed


def next_float(found):
    return tuple(map(next_float, found)) if isinstance(found, tuple) else np.nextafter(found, math.inf)


def next_decimal(text):
    """One unit further from 0, which for an upper bound is safe and still wrong."""
    sign, digits, exponent = Decimal(text).as_tuple()
    return f"{'-' * sign}{int(''.join(map(str, digits))) + 1}e{exponent}"


def with_cell(key):
    class Table:
        def __init__(self, right):
            self.rows = [row | {key: row.get(key) and next_decimal(row[key])} for row in right.rows]

    return Table


def each_vector(name, change):
    return lambda found: [with_field(name, change)(vector) for vector in found]


def plus_one(count):
    return count + 1


SCALED = {
    "tail": ["binomial_cdf", "binomial_logsf"],
    "term": ["binomial_pmf"],
    "limit": ["binomial_lower", "binomial_upper"],
    "beta_tail": ["beta_sf", "beta_logcdf"],
    "beta_quantile": ["beta_ppf", "beta_isf"],
    "holdout": [f"binomial_{end}" for end in ENDS],
    "occam": [f"occam_{end}" for end in ENDS],
    "difference": [f"difference_{end}" for end in ENDS],
    "loss": [f"loss_{end}" for end in ENDS],
    "compression": ["compression_upper"],
    "train_test": ["train_test_upper"],
    "pac_bayes": ["pac_bayes_upper"],
    "catoni": ["catoni_upper"],
    "margin": ["margin_upper"],
    "anytime": ["anytime_interval"],
    "divergence": ["binary_kl"],
    "inverse_divergence": ["kl_lower", "kl_upper"],
    "size_prior": ["size_prior"],
    "microchoice_prior": ["microchoice_prior"],
    "kl_budget": ["kl_budget"],
    "gaussian": ["gaussian_tail"],
    "inverse_gaussian": ["gaussian_isf"],
    "mcnemar": ["mcnemar_pvalue"],
    "p_value": ["binomial_pvalue"],
    "rounding": ["binomial_cdf"],
    "edges": ["loss_upper"],
    "gaussian_coordinates": ["gaussian_kl"],
    "discrete_coordinates": ["discrete_kl"],
}
# The kind of case, the function's owner and name, and what is done to its result.
CHANGES = [
    *((kind, eb, name, scaled) for kind, names in SCALED.items() for name in names),
    *(("elementary", exactbound.math, name, scaled) for name in ("log", "exp", "sqrt")),
    ("quantile", eb, "binomial_ppf", plus_one),
    ("planning", eb, "sample_size", plus_one),
    ("written_rate", eb, "error_counts", lambda found: (found[0], found[1] + 1)),
    ("computed_rate", eb, "error_counts", lambda found: (found[1], found[1])),
    ("arithmetic", eb.Enclosure, "sqrt", scaled),
    ("methods", eb.Enclosure, "refine", scaled),
    ("methods", eb.Enclosure, "to_float", next_float),
    ("methods", eb.Enclosure, "__float__", lambda found: float(next_float(found))),
    ("methods", eb.Enclosure, "to_decimal", lambda found: Decimal(next_decimal(found))),
    ("methods", eb.Enclosure, "__round__", lambda found: Decimal(next_decimal(found))),
    ("methods", eb.Enclosure, "__str__", next_decimal),
    ("methods", eb.Enclosure, "__format__", lambda found: next_decimal(found) if found[-1].isdigit() else found),
    ("methods", eb.Enclosure, "__le__", lambda found: not found),
    ("methods", eb.Enclosure, "__neg__", scaled),
    ("interval", eb.Interval, "complement", scaled),
    ("interval", eb.Interval, "__contains__", lambda _: True),
    ("array_tie", arrays, "binomial_cdf", next_float),
    ("coverage", tightness, "coverage", scaled),
    ("coverage_curve", tightness, "coverage_curve", with_field("points", lambda points: points[::-1])),
    ("coverage_curve", tightness, "coverage_curve", with_field("lowest", lambda pair: (pair[0], scaled(pair[1])))),
    *(("worst_case", tightness, "worst_case", with_field(name)) for name in ("failure", "at", "share")),
    ("worst_case", tightness, "worst_case", with_field("rounding_only", lambda _: False)),
    ("worst_case", tightness, "worst_case", with_field("verdict", lambda _: "valid")),
    *(
        ("exact_rates", tightness, f"{name}_problem", with_field(field))
        for name in ("holdout", "occam", "pac_bayes", "compression")
        for field in ("exact", "learner_exact", "target")
    ),
    ("own_bound_rates", tightness, "occam_problem", with_field("learner_exact", lambda rate: scaled(rate, 15))),
    ("simulation", tightness, "simulate", with_field("interval")),
    ("simulation", tightness, "simulate", with_field("verdict", lambda _: "inconclusive")),
    ("custom_simulation", tightness, "simulate", with_field("failures", plus_one)),
    ("custom_simulation", tightness, "simulate", with_field("invalid", lambda _: False)),
    ("trials_needed", tightness, "trials_needed", lambda trials: trials * 9 // 10),
    ("model_holdout", models, "holdout_interval", scaled),
    ("svm_margin", models, "svm_margin_upper", scaled),
    ("svm_margin", models, "svm_margin_upper", with_field("margins", lambda found: [x + 1e-10 for x in found])),
    ("svm_compression", models, "svm_compression_upper", scaled),
    ("svm_compression", models, "svm_compression_upper", with_field("errors", plus_one)),
    ("tree", models, "tree_upper", scaled),
    ("tree", models.MicrochoiceTree, "fit", with_field("prior_")),
    *(("table", tables, "table", with_cell(side)) for side in ("lower", "upper")),
    ("grid", tables, "grid", with_cell("upper")),
    ("baseline", tables, "table", with_cell("difference_upper")),
    *(("compare", tables, "compare", with_field(name)) for name in ("lower", "upper", "p_value")),
    *(("vector", testing, "vectors", each_vector(name, next_float)) for name in ("down", "up", "nearest")),
    ("vector", testing, "vectors", each_vector("value", next_decimal)),
    ("audit", testing, "audit", with_field("unsafe", lambda _: 0)),
    ("audit", testing, "audit", with_field("max_ulps", lambda ulps: ulps * Decimal("1.001"))),
]


def spoil(monkeypatch, owner, name, change):
    right = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given, **options: change(right(*given, **options)))


def test_every_kind_is_shown_to_fail():
    assert {kind for kind, *_ in CHANGES} | {"array"} == set(CHECKS)


@pytest.mark.parametrize(("kind", "owner", "name", "change"), CHANGES, ids=[f"{x[0]}-{x[2]}" for x in CHANGES])
def test_a_case_notices_a_wrong_result(kind, owner, name, change, monkeypatch):
    spoil(monkeypatch, owner, name, change)
    assert finds_a_fault(kind)


@pytest.mark.parametrize("name", arrays.__all__)
def test_an_array_is_not_allowed_the_next_float(name, monkeypatch):
    monkeypatch.setattr(arguments, "NAMES", (name,))
    spoil(monkeypatch, arrays, name, next_float)
    assert finds_a_fault("array")


@pytest.mark.parametrize(("kind", "name"), [("term", "binomial_pmf"), ("difference", "difference_upper")])
def test_a_case_notices_a_wrong_1990th_digit(kind, name, monkeypatch):
    monkeypatch.setattr("stress.draws.long_digits", lambda _: 2000)
    spoil(monkeypatch, eb, name, lambda result: scaled(result, 1990))
    assert finds_a_fault(kind, long_share=1.0)


@pytest.mark.parametrize(
    ("kind", "name", "option"),
    [
        ("holdout", "binomial_lower", "method"),
        ("occam", "occam_upper", "method"),
        ("pac_bayes", "pac_bayes_upper", "constant"),
        ("pac_bayes", "pac_bayes_upper", "draws"),
        ("train_test", "train_test_upper", "test_share"),
    ],
)
def test_a_case_notices_an_option_that_is_ignored(kind, name, option, monkeypatch):
    right = getattr(eb, name)

    def wrong(**given):
        result, rest = right(**given), {key: each for key, each in given.items() if not key.startswith(option)}
        other = right(**rest)
        return replace(result, _recipe=other._recipe, _span=other._span)

    monkeypatch.setattr(eb, name, wrong)
    assert finds_a_fault(kind)


@pytest.mark.parametrize(
    ("owner", "name", "wrong"),
    [
        (sides, "_times", lambda standing, _: standing),
        (sides, "_together", lambda a, b: b if a == "fixed" else a),
        (provenance.Risk, "total", lambda risk: (risk._events() or [risk])[0]._chance),
        (eb.Enclosure, "__round__", lambda result, places: result.to_decimal(max(places, 0), "nearest")),
        (eb.Enclosure, "to_mpf", lambda result, *_: result.lo),
    ],
    ids=["sign of a factor", "opposed bounds", "union bound", "round", "to_mpf"],
)
def test_the_formulas_notice_a_wrong_side_chance_or_rounding(owner, name, wrong, monkeypatch):
    monkeypatch.setattr(owner, name, wrong)
    assert finds_a_fault("arithmetic")
