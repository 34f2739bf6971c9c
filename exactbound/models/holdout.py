"""The test set bound (Theorems 3.3 and 3.8) for a fitted classifier."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.neighbors import KNeighborsClassifier, RadiusNeighborsClassifier
from sklearn.svm import SVC, NuSVC
from sklearn.utils import get_tags

from exactbound.bounds.holdout import binomial_interval
from exactbound.errors import InvalidInput
from exactbound.inputs import DIGITS, Number, read_digits, read_level, shown
from exactbound.models.chains import Chain, Estimator, take_apart
from exactbound.models.extra_fields import extended
from exactbound.models.guards.inferred_types import check_types_unread
from exactbound.models.guards.lookalikes import kind, lookalike
from exactbound.models.guards.row_mixing import check_predicts_row_by_row
from exactbound.models.guards.same_features import same_numbers
from exactbound.models.protocols import Classifier, Rows
from exactbound.models.samples import Data, Indices, Objects, as_objects, count_errors, explained, read_labels
from exactbound.models.svm.support_vectors import has_support_labels, has_support_vectors
from exactbound.results.enclosure import Bound, Interval


@dataclass(frozen=True, eq=False, repr=False)
class HoldoutBound(Bound):
    """One end of a test set (Clopper–Pearson) interval: a `Bound` with the counts behind it.

    Attributes
    ----------
    errors : int
        The test examples that the model got wrong.
    examples : int
        All the test examples.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> from exactbound.models import holdout_interval
    >>> model = DecisionTreeClassifier().fit([[0], [1]], ["no", "yes"])
    >>> interval = holdout_interval(model, [[1]] * 100, ["yes"] * 92 + ["no"] * 8, "0.05")
    >>> interval.upper.errors, interval.upper.examples
    (8, 100)
    """

    errors: int
    examples: int


if TYPE_CHECKING:

    class HoldoutInterval(Interval):
        """Tells a type checker that both ends have their counts. At run time it is a plain Interval."""

        lower: HoldoutBound
        upper: HoldoutBound

else:
    HoldoutInterval = Interval


def holdout_interval(
    model: Classifier,
    X: Rows,
    y: Rows,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    digits: int = DIGITS,
) -> HoldoutInterval:
    """The test set (Clopper–Pearson) interval for a fitted classifier's true error.

    Parameters
    ----------
    model : classifier
        A fitted classifier, pipeline or search, or any object with `predict`.
    X : array, sparse matrix, data frame or list
        The test examples, one in each row.
    y : array, series or list
        Their labels. A row with several outputs is an error if any is wrong.
    delta : number, optional
        The chance that the bound fails, half on each side. Give it or `confidence`, but not both.
    confidence : number, optional
        1 − delta.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Interval
        Its `lower` and `upper` are each a `HoldoutBound`.

    Notes
    -----
    The whole model must be fixed beforehand: X and y must be independent draws that played no part in
    fitting or choosing it. Only some models keep enough for their training set to be refused.
    A delta above 1/2 gives a warning, since it is usually a confidence.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> from exactbound.models import holdout_interval
    >>> model = DecisionTreeClassifier().fit([[0], [1]], ["no", "yes"])
    >>> interval = holdout_interval(model, [[1]] * 100, ["yes"] * 92 + ["no"] * 8, "0.05")
    >>> print(f"{interval:.4f}")
    [0.0351, 0.1516]
    """
    read_level(delta, confidence)
    read_digits(digits)
    chain = take_apart(model)
    _check_classifier(chain.final)
    labels = read_labels(X, y, several_outputs=True)
    _check_label_kind(chain.final, labels)
    with explained("the model cannot classify X"):
        predicted = as_objects(model.predict(X))
        errors = count_errors(predicted, labels)
    _check_no_lookalikes(chain.final, predicted.reshape(labels.shape), labels)
    if _is_training_set(chain, X, labels):
        raise InvalidInput(
            "X and y must be fresh examples, but the model was fitted on them. Hold some out with "
            "train_test_split, or use a train set bound such as svm_margin_upper"
        )
    check_predicts_row_by_row(model, chain, X, predicted)
    check_types_unread(chain, X)
    ends = binomial_interval(errors, len(labels), delta, confidence=confidence, digits=digits)
    return HoldoutInterval(*(extended(end, HoldoutBound, errors=errors, examples=len(labels)) for end in ends))


def _check_classifier(final: Estimator) -> None:
    role = get_tags(final).estimator_type if isinstance(final, BaseEstimator) else None
    if role in ("regressor", "clusterer", "density_estimator"):
        raise InvalidInput(f"model must be a classifier, but {type(final).__name__} is a {role.replace('_', ' ')}")


def _check_label_kind(final: Estimator, labels: Objects) -> None:
    """A new label is just an error, but text against numbers would make every example one."""
    if labels.ndim == 1 and hasattr(final, "classes_"):
        classes = as_objects(final.classes_).ravel().tolist()
        if {isinstance(x, str) for x in classes}.isdisjoint(isinstance(x, str) for x in labels.tolist()):
            raise InvalidInput(
                f"y must have labels of the same kind as the model's classes, {shown(classes)}, "
                f"but has {shown(labels[0])}: encode y as it was for fitting"
            )


def _check_no_lookalikes(final: Estimator, predicted: Objects, labels: Objects) -> None:
    """A label "3" would count as an error where the model says 3."""
    for said, truth in zip(predicted.reshape(len(labels), -1).T, labels.reshape(len(labels), -1).T, strict=True):
        known = said.tolist()
        if labels.ndim == 1 and hasattr(final, "classes_"):
            known += as_objects(final.classes_).ravel().tolist()
        # A model that uses both kinds may well mean to tell them apart.
        if len(set(map(kind, known))) == 1 and (pair := lookalike(truth.tolist(), known)):
            raise InvalidInput(
                f"y must have labels of the same kind as the model's classes, but has {shown(pair[0])} "
                f"where the model has {shown(pair[1])}: encode y as it was for fitting"
            )


def _is_training_set(chain: Chain, X: Data, labels: Objects) -> bool:
    """Only a model that keeps its examples can tell."""
    final = chain.final
    if isinstance(final, SVC | NuSVC):
        if not has_support_labels(final, labels):
            return False
        features = chain.features(X)
        return has_support_vectors(final, features) and _chance_of_match(chain.numbers(features), final.support_) < 1e-9
    if isinstance(final, KNeighborsClassifier | RadiusNeighborsClassifier) and final.n_samples_fit_ == len(labels):
        return hasattr(final, "_fit_X") and same_numbers(chain.features(X), final._fit_X)
    return False


def _chance_of_match(features: Data, rows: Indices) -> float:
    """Roughly how often fresh examples would repeat these rows. With few distinct examples, that is often."""
    # One number stands for each row. Unlike BLAS, a sparse product rounds equal rows alike.
    keys = sparse.csr_array(features) @ np.random.default_rng(0).random(features.shape[1])
    _, kinds, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return float(np.prod((counts[kinds[rows]] - 1) / len(keys)))
