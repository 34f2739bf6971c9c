"""Says whether a model is an SVM with support vectors, and whether those are rows of the data given."""

import numpy as np
from sklearn.svm import SVC, LinearSVC, NuSVC

from exactbound.errors import InvalidInput
from exactbound.models.chains import Estimator
from exactbound.models.guards.same_features import same_numbers
from exactbound.models.samples import Data, Objects, as_objects, explained, take_rows


def check_svm(final: Estimator) -> None:
    # A subclass is refused too: it may choose its kernel while it fits, or predict in another way.
    if type(final) not in (SVC, NuSVC, LinearSVC):
        raise InvalidInput(
            f"model must be an SVC, NuSVC or LinearSVC, or a pipeline that ends in one, but has "
            f"{type(final).__name__} there. For any other classifier, use holdout_interval on fresh examples"
        )
    if not isinstance(final, LinearSVC) and not len(final.support_):
        raise InvalidInput(f"model must have support vectors, but has none: refit it with tol below {final.tol}")


def has_support_labels(svm: Estimator, labels: Objects) -> bool:
    """Whether the labels are as many as the SVM was fitted on, and agree with it at each support vector."""
    if len(labels) != svm.shape_fit_[0] or not len(svm.support_):
        return False
    return bool(np.array_equal(labels[svm.support_], np.repeat(as_objects(svm.classes_), svm.n_support_)))


def has_support_vectors(svm: Estimator, features: Data) -> bool:
    with explained("X does not suit the model"):
        return same_numbers(take_rows(features, svm.support_), svm.support_vectors_)
