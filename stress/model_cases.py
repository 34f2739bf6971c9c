"""Cases of `exactbound.models` on tiny samples. The oracles start from the fitted parameters, taken exactly."""

import math
import re
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, ctx
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC, NuSVC

from exactbound import models
from stress import definitions, draws, oracles
from stress.calls import Case
from stress.draws import Exact
from stress.judges import require
from stress.oracles import Ball, ball
from stress.truths import Known, Root

_BITS = 300


class _Threshold:
    def __init__(self, at: float) -> None:
        self.at = at

    def predict(self, rows: Any) -> Any:
        return (np.asarray(rows)[:, 0] > self.at).astype(int)


def model_holdout(case: Case) -> None:
    (rows, labels), at, digits, level = _sample(case), case.uniform(-1, 1), case.digits(), _level(case)
    errors = sum((row[0] > at) != label for row, label in zip(rows.tolist(), labels.tolist(), strict=True))
    found = case.call(models.holdout_interval, _Threshold(at), rows, labels, **level, digits=digits)
    truths = definitions.of("binomial_interval", {"k": errors, "m": len(rows)} | level, digits)
    for result, truth in zip(found, truths, strict=True):
        require((result.errors, result.examples) == (errors, len(rows)), "has the wrong counts")
        case.check(result, digits, truth)


def svm_margin(case: Case) -> None:
    (rows, labels), digits, level = _sample(case), case.digits(), _level(case)
    svm, constant = _svm(case).fit(rows, labels), case.choice((1, 0.25, 10))
    result = case.call(models.svm_margin_upper, svm, rows, labels, **level, constant=constant, digits=digits)
    with ctx.workprec(_BITS):
        for lowered, margin in zip(result.margins, _margins(svm, rows, labels, constant), strict=True):
            require(not arb(lowered) > margin, f"the margin {margin} was raised to {lowered}")
            # The allowance is counted from the computed margin, which may be as far below the true one.
            require(not margin - lowered > 2 * result.allowance + 1e-15, f"the margin {margin} fell to {lowered}")
        mean = sum(oracles.gaussian_tail(ball(result.mu) * each) for each in result.margins) / len(rows)
        require(0 < ball(result.stochastic_error) - mean < 2**-38 or result.stochastic_error == 1, "misses the mean")
    given = {"error": Exact(result.stochastic_error), "divergence": Exact(result.mu**2 / 2), "m": len(rows)}
    (truth,) = definitions.of("pac_bayes_upper", given | level, digits)
    case.check(result, digits, truth)
    assert isinstance(truth, Root)
    Root(lambda p, bits: truth.sides((p[0] / 2, 1 - p[0] / 2), bits)).check(result.svm, digits)


def svm_compression(case: Case) -> None:
    (rows, labels), digits, level = _sample(case), case.digits(), _level(case)
    svm = _svm(case, (SVC, LinearSVC)).fit(rows, labels)
    result = case.call(models.svm_compression_upper, svm, rows, labels, **level, digits=digits)
    support, m = list(result.support), len(rows)
    if isinstance(svm, SVC):
        require(support == sorted(svm.support_), "keeps other rows than the support vectors")
        require(np.array_equal(result.model.support_vectors_, rows[support][result.model.support_]), "refits on others")
    with ctx.workprec(_BITS):
        signed = [(2 * int(labels[j]) - 1) * _decision(result.model, rows[j]) for j in range(m) if j not in support]
    # The model's own floats decide a row that lies on its boundary.
    fewest, most = (sum(bool(each < edge) for each in signed) for edge in (-1e-9, 1e-9))
    require(fewest <= result.errors <= most and result.examples == m, f"counts {result.errors} errors")
    (truth,) = definitions.of("compression_upper", {"k": result.errors, "m": m, "size": len(support)} | level, digits)
    case.check(result, digits, truth)


def tree(case: Case) -> None:
    """The prior and the errors are worked out from the printed rules."""
    source, digits, level = np.random.default_rng(case.getrandbits(64)), case.digits(), _level(case)
    m, columns, values = case.randint(5, 150), case.randint(1, 3), case.randint(2, 4)
    rows = source.integers(values, size=(m, columns))
    labels = (rows[:, 0] == 0) ^ ((rows[:, -1] == 1) & (case.random() < 0.5)) ^ (source.random(m) < 0.05)
    sets = {"features": range(columns), "values": list(range(values)), "labels": [0, 1]}
    declared = {key: each for key, each in sets.items() if case.random() < 0.6}
    model = case.call(models.MicrochoiceTree, **level, **declared).fit(rows, labels.astype(int))
    result = case.call(models.tree_upper, make_pipeline(model), rows)
    nodes = [tuple(int(part) for part in node if part) for node in re.findall(r"x\[(\d)\] == (\d)|(\d)", model.rules())]
    classes = [0, 1] if "labels" in declared else sorted(set(labels.astype(int).tolist()))
    paths = 1 if "features" in declared else _count_code(columns)
    if "labels" not in declared:
        paths *= _count_code(len(classes)) * math.prod(2 * _count_code(label + 1) for label in classes)
    for node in nodes:
        if len(node) == 1:
            paths *= 2 * len(classes)
        else:
            asked = 2 * _count_code(node[1] + 1) if "values" not in declared else 1 if values == 2 else values
            paths *= 2 * columns * asked
    errors = sum(_label(nodes[::-1], row) != label for row, label in zip(rows.tolist(), labels.tolist(), strict=True))
    require(model.errors_ == errors and 2 * model.n_leaves_ == len(nodes) + 1, "has the wrong counts")
    require(math.prod(model.choices_) == paths, f"has the choices {model.choices_}")
    require(abs(model.score(rows, labels.astype(int)) - (m - errors) / m) < 1e-15, "has the wrong score")
    Known(Fraction(1, paths)).check(model.prior_.refine(digits), digits)
    (truth,) = definitions.of("occam_upper", {"k": errors, "m": m, "prior": Exact(Fraction(1, paths))} | level, digits)
    for bound in (result, model.bound_):
        case.check(bound.refine(digits), digits, truth)


def _count_code(count: int) -> int:
    return 1 << (2 * count.bit_length() - 1)


def _label(nodes: list[tuple[int, ...]], row: list[int]) -> int:
    """Takes one tree off the end of the list, whose nodes are in reversed preorder."""
    node = nodes.pop()
    if len(node) == 1:
        return node[0]
    yes, no = _label(nodes, row), _label(nodes, row)
    return yes if row[node[0]] == node[1] else no


def _level(case: Case) -> dict[str, Any]:
    return case.level(Fraction(case.randint(1, 50), 100) / 10 ** draws.spread(case, 10))


def _sample(case: Case) -> tuple[Any, Any]:
    source, m = np.random.default_rng(case.getrandbits(64)), case.randint(6, 24)
    labels = np.arange(m) % 2
    centres = (2 * labels[:, None] - 1) * case.choice((0.3, 1, 3))
    return source.normal(centres, 1, (m, case.randint(1, 3))) * case.choice((0.1, 1, 1)), labels


def _svm(case: Case, kinds: tuple[Any, ...] = (SVC, SVC, NuSVC, LinearSVC)) -> Any:
    kind, c = case.choice(kinds), case.choice((0.1, 1, 10))
    if kind is LinearSVC:
        return LinearSVC(C=c, dual=False, fit_intercept=case.random() < 0.7)
    kernel = case.choice(("linear", "rbf", "poly"))
    shape = {"gamma": case.uniform(0.05, 0.5), "degree": case.randint(2, 3), "coef0": case.choice((0.5, 1))}
    return SVC(C=c, kernel=kernel, **shape) if kind is SVC else NuSVC(nu=0.8, kernel=kernel, **shape)


def _kernel(svm: Any, a: Any, b: Any) -> Ball:
    kind, pairs = getattr(svm, "kernel", "linear"), list(zip(a.tolist(), b.tolist(), strict=True))
    if kind == "rbf":
        return (-svm.gamma * sum((arb(x) - y) * (arb(x) - y) for x, y in pairs)).exp()
    product = sum(arb(x) * y for x, y in pairs)
    return product if kind == "linear" else math.prod([svm.gamma * product + svm.coef0] * svm.degree)


def _expansion(svm: Any) -> list[tuple[float, Any]]:
    if getattr(svm, "kernel", "linear") == "linear":
        return [(1.0, svm.coef_[0])]
    return list(zip(svm.dual_coef_[0].tolist(), svm.support_vectors_, strict=True))


def _intercept(svm: Any) -> Ball:
    return arb(float(np.ravel(svm.intercept_)[0]))


def _decision(svm: Any, row: Any) -> Ball:
    return sum(weight * _kernel(svm, vector, row) for weight, vector in _expansion(svm)) + _intercept(svm)


def _margins(svm: Any, rows: Any, labels: Any, constant: float) -> list[Ball]:
    square = sum(weight * (_decision(svm, vector) - _intercept(svm)) for weight, vector in _expansion(svm))
    square += _intercept(svm) * _intercept(svm) / constant**2
    lengths = [(square * (_kernel(svm, row, row) + constant**2)).sqrt() for row in rows]
    signed = [(2 * label - 1) * _decision(svm, row) for row, label in zip(rows, labels.tolist(), strict=True)]
    return [each / length if square != 0 else arb(0) for each, length in zip(signed, lengths, strict=True)]
