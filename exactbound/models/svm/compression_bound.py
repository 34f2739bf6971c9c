"""The sample compression bound (Theorem 6.1) for an SVM refitted on its support vectors."""

from __future__ import annotations

import numbers
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from sklearn.base import clone
from sklearn.svm import LinearSVC

from exactbound.bounds.compression import compression_upper
from exactbound.errors import InvalidInput
from exactbound.inputs import DIGITS, Number, read_digits, read_flag, read_level
from exactbound.models.chains import Chain, Estimator, take_apart
from exactbound.models.extra_fields import extended
from exactbound.models.guards.fitted_parts import check_nothing_fitted, check_sample_not_held, is_fitted, parts
from exactbound.models.guards.inferred_types import check_no_type_selector, check_refit_alone, check_types_unread
from exactbound.models.guards.nested_steps import suspects
from exactbound.models.guards.preprocessing_warnings import warn_if_dummies, warn_if_standardised
from exactbound.models.guards.row_mixing import check_row_by_row
from exactbound.models.protocols import Rows, Svm
from exactbound.models.samples import (
    Data,
    Indices,
    Objects,
    as_objects,
    check_known,
    count_errors,
    explained,
    read_labels,
    take_rows,
)
from exactbound.models.svm.support_vectors import check_svm, has_support_labels, has_support_vectors
from exactbound.results.enclosure import Bound

_CONDITION = "C and every other setting must be fixed before seeing the sample, or delta shared among the candidates"
# LinearSVC's solver stops early, which leaves some support vectors just outside the margin.
_SOLVER_SLACK = 1e-2
_PROBED_ROWS = 400


@dataclass(frozen=True, eq=False, repr=False)
class SvmCompressionBound(Bound):
    """The sample compression bound: a `Bound` on an SVM that was refitted on its support vectors.

    Attributes
    ----------
    model : SVC, NuSVC, LinearSVC or Pipeline
        The refitted classifier, which is what it bounds.
    support : tuple of int
        The rows that `model` was fitted on.
    errors : int
        Its errors on the other rows.
    examples : int
        The number of all the rows.
    condition : str
        The sentence that says what must be fixed beforehand.

    Examples
    --------
    >>> from sklearn.svm import SVC
    >>> from exactbound.models import svm_compression_upper
    >>> X, y = [[-2.0], [-1.0], [1.0], [2.0]] * 50, [0, 0, 1, 1] * 50
    >>> svm = SVC(kernel="linear").fit(X, y)
    >>> bound = svm_compression_upper(svm, X, y, "0.05")
    >>> len(bound.support), bound.errors, bound.model.predict([[3.0]]).tolist()
    (2, 0, [1])
    """

    condition: ClassVar[str] = _CONDITION
    model: Svm
    support: tuple[int, ...]
    errors: int
    examples: int

    def __repr__(self) -> str:
        return (
            f"<Bound {self.side} {self:.6g} for .model, refitted on {len(self.support)} of {self.examples} "
            f"examples; {self.condition}>"
        )


def svm_compression_upper(
    model: Svm,
    X: Rows,
    y: Rows,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    fitted_elsewhere: bool = False,
    digits: int = DIGITS,
) -> SvmCompressionBound:
    """The sample compression bound (Theorem 6.1) for a clone of an SVM, refitted on its support vectors.

    Parameters
    ----------
    model : SVC, NuSVC or LinearSVC
        Fitted, alone or in a pipeline. It is left unchanged.
    X : array, sparse matrix, data frame or list
        The examples that it was fitted on, in the same order.
    y : array, series or list
        Their labels.
    delta : number, optional
        The chance that the bound fails. Give it or `confidence`, but not both.
    confidence : number, optional
        1 − delta.
    fitted_elsewhere : bool, default False
        Your word that each frozen step, and each fitted estimator that a step holds, saw none of these examples.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    SvmCompressionBound
        An upper bound on the true error of the clone, its `model`, which can differ from the original.

    Notes
    -----
    C and every other setting must be fixed before seeing the sample, or delta shared among the
    candidates. The examples must be independent draws.

    Examples
    --------
    >>> from sklearn.svm import SVC
    >>> from exactbound.models import svm_compression_upper
    >>> X, y = [[-2.0], [-1.0], [1.0], [2.0]] * 50, [0, 0, 1, 1] * 50
    >>> svm = SVC(kernel="linear").fit(X, y)
    >>> print(f"{svm_compression_upper(svm, X, y, '0.05'):.3f}")
    0.088
    """
    read_level(delta, confidence)
    read_digits(digits)
    chain = take_apart(model)
    _check_scheme(chain)
    fresh = _fresh_clone(model, read_flag("fitted_elsewhere", fitted_elsewhere))
    labels = read_labels(X, y)
    check_no_type_selector(fresh)
    check_sample_not_held(fresh, X, suspects([*chain.steps, chain.final]))
    check_known(labels, chain.final.classes_)
    # In the sample's order, so that the classifier depends on which rows these are and on nothing else.
    support = np.sort(_support(chain, X, labels))
    rest = np.setdiff1d(np.arange(len(labels)), support)
    warn_if_standardised(X)
    warn_if_dummies(X)

    kept_labels = labels[support].astype(chain.final.classes_.dtype)
    with explained("the model cannot be refitted on its support vectors alone"):
        fresh.fit(take_rows(X, support), kept_labels)
    errors = _errors_on_rest(fresh, take_rows(X, rest), labels[rest]) if len(rest) else 0
    check_types_unread(take_apart(fresh), X)
    check_refit_alone(fresh, X, support, kept_labels)
    result = compression_upper(errors, len(labels), len(support), delta, confidence=confidence, digits=digits)
    return extended(
        result, SvmCompressionBound, model=fresh, support=tuple(support.tolist()), errors=errors, examples=len(labels)
    )


def _check_scheme(chain: Chain) -> None:
    if chain.searches:
        search = chain.searches[0]
        count = len(getattr(search, "cv_results_", {}).get("params", ())) or "their number"
        raise InvalidInput(
            f"model is a fitted {type(search).__name__}, which chose its settings from the whole sample. "
            f"{_CONDITION}: if they were listed beforehand, pass its best_estimator_ with delta divided by {count}"
        )
    if chain.frozen:
        raise InvalidInput("the SVM is inside a FrozenEstimator, which cannot be refitted. Pass it unfrozen")
    check_svm(chain.final)
    if getattr(chain.final, "kernel", None) == "precomputed":
        raise InvalidInput(
            "a precomputed kernel describes each example by the whole sample, so the support vectors alone "
            "cannot rebuild the model. Refit on the examples themselves, with the kernel as a name or a function"
        )


def _fresh_clone(model: Estimator, fitted_elsewhere: bool) -> Estimator:
    with explained("the model cannot be cloned"):
        fresh = clone(model)
    if not fitted_elsewhere:
        check_nothing_fitted(fresh)
    # A generator's state can tell of the sample that it was used on, and calling again must not be a second try.
    for part in parts(fresh, into_functions=False):
        if not (is_fitted(part) or isinstance(getattr(part, "random_state", 0), numbers.Integral)):
            part.random_state = 0
    return fresh


def _support(chain: Chain, X: Data, labels: Objects) -> Indices:
    """The theorem holds for every subset at once, so a poor choice here costs only tightness."""
    svm = chain.final
    if isinstance(svm, LinearSVC):
        return _within_margin(chain, X, labels)
    if not (has_support_labels(svm, labels) and _may_hold_vectors(chain, X)):
        raise InvalidInput(
            f"X and y must be the {svm.shape_fit_[0]} examples that the model was fitted on, in the same order, "
            "but its support vectors are not in their rows. Sample weights of 0 misnumber them, so fit without "
            "those. For fresh examples, use holdout_interval"
        )
    return np.asarray(svm.support_, dtype=np.intp)


def _may_hold_vectors(chain: Chain, X: Data) -> bool:
    """A callable kernel keeps no vectors, and a step such as TargetEncoder gives its training data special ones."""
    if callable(chain.final.kernel):
        return True
    features = chain.numbers(chain.features(X))
    return bool(chain.steps) or has_support_vectors(chain.final, features)


def _within_margin(chain: Chain, X: Data, labels: Objects) -> Indices:
    with explained("X does not suit the model"):
        scores = chain.final.decision_function(chain.features(X)).reshape(len(labels), -1)
    members = labels[:, None] == as_objects(chain.final.classes_)
    margins = np.where(members[:, -scores.shape[1] :], scores, -scores).min(axis=1)
    # The refit needs every class, so each gives at least its closest example.
    closest = np.where(members, margins[:, None], np.inf).argmin(axis=0)
    return np.union1d(np.flatnonzero(margins <= 1 + _SOLVER_SLACK), closest)


def _errors_on_rest(fresh: Estimator, X: Data, labels: Objects) -> int:
    remedy = "Each step must take any example, as an encoder does with handle_unknown='ignore'"
    with explained("the model refitted on its support vectors cannot classify the rest of X", remedy):
        errors = count_errors(as_objects(fresh.predict(X)), labels)
        chain = take_apart(fresh)
        probe = take_rows(X, np.arange(min(len(labels), _PROBED_ROWS)))
        check_row_by_row(chain, fresh.decision_function, probe, fresh.decision_function(probe))
    return errors
