"""Reads a fitted SVM as a function in the feature space of a kernel that was fixed before the sample."""

from dataclasses import dataclass

import numpy as np
from sklearn.svm import LinearSVC

from exactbound.errors import InvalidInput
from exactbound.inputs import read_count, shown
from exactbound.models.chains import Chain, Estimator
from exactbound.models.samples import Floats, dense
from exactbound.models.svm.kernels import Gaussian, Matrix, Polynomial, Settings
from exactbound.models.svm.support_vectors import check_svm

# These move the weights and leave the feature space alone. The bound holds for all weights at once.
_WEIGHT_SETTINGS = frozenset(
    {"C", "nu", "class_weight", "loss", "penalty", "dual", "fit_intercept", "intercept_scaling", "multi_class"}
    | {"tol", "max_iter", "shrinking", "cache_size", "random_state"}
)
_OTHER_KERNEL = "Use kernel='linear', 'rbf' or 'poly'"
_UNSET = object()


@dataclass(frozen=True)
class Machine:
    """The function f(x) = Σ weights[i]·k(vectors[i], x) + intercept."""

    kernel: Settings
    vectors: Matrix
    weights: Floats
    intercept: float


def read_machine(chain: Chain) -> Machine:
    svm = chain.final
    check_svm(svm)
    if len(svm.classes_) != 2:
        raise InvalidInput(
            f"the margin bound needs two classes, but the model has {len(svm.classes_)}. Fit one class "
            "against the rest, or use svm_compression_upper or holdout_interval"
        )
    for search in chain.searches:
        _check_search(search, svm)
    intercept = float(np.ravel(svm.intercept_)[0])
    # Summed weights cancel once, where a linear kernel's sums would cancel twice and lose far more to rounding.
    if isinstance(svm, LinearSVC) or svm.kernel == "linear":
        return Machine(Settings(Polynomial), svm.coef_, np.ones(1), intercept)
    return Machine(_read_kernel(svm), svm.support_vectors_, dense(svm.dual_coef_).ravel(), intercept)


def _read_kernel(svm: Estimator) -> Settings:
    if svm.kernel == "sigmoid":
        raise InvalidInput(
            "kernel='sigmoid' is not positive semidefinite, so it has no feature space and no margins. "
            f"{_OTHER_KERNEL}, or svm_compression_upper"
        )
    if svm.kernel not in ("rbf", "poly"):
        raise InvalidInput(
            f"a {'callable' if callable(svm.kernel) else svm.kernel} kernel cannot be shown to be positive "
            f"semidefinite and fixed before the sample. {_OTHER_KERNEL}, or give your own normalised "
            "margins to exactbound.margin_upper"
        )
    if svm.kernel == "rbf":
        return Settings(Gaussian, _read_gamma(svm))
    if svm.coef0 < 0:
        raise InvalidInput(
            f"a polynomial kernel with coef0={svm.coef0} is not positive semidefinite, so it has no feature "
            "space and no margins. Refit with coef0 >= 0, or use svm_compression_upper"
        )
    return Settings(Polynomial, _read_gamma(svm), float(svm.coef0), read_count("degree", svm.degree))


def _read_gamma(svm: Estimator) -> float:
    if svm.gamma == "scale":
        raise InvalidInput(
            "gamma='scale', scikit-learn's default, comes from the variance of X, so the prior would depend on "
            "the sample. Refit with gamma='auto', or with a number chosen before seeing the sample"
        )
    gamma = 1 / svm.n_features_in_ if svm.gamma == "auto" else float(svm.gamma)
    # set_params(gamma=...) after fitting leaves the model predicting with the old value.
    if getattr(svm, "_gamma", gamma) != gamma:
        raise InvalidInput(f"gamma={shown(svm.gamma)} was set after fitting, and the model ignores it. Refit the model")
    return float(gamma)


def _check_search(search: Estimator, svm: Estimator) -> None:
    candidates = getattr(search, "cv_results_", {}).get("params")
    if candidates is None:
        raise InvalidInput(
            f"model is a {type(search).__name__} that doesn't list its candidates. If it chose only C, "
            "pass its best_estimator_"
        )
    owners = {"": search.best_estimator_} | search.best_estimator_.get_params()
    varied = []
    for name in sorted({name for candidate in candidates for name in candidate}):
        owner, _, setting = name.rpartition("__")
        first, *others = (candidate.get(name, _UNSET) for candidate in candidates)
        constant = all(
            other is first or (np.isscalar(first) and np.isscalar(other) and other == first) for other in others
        )
        if not (constant or (owners.get(owner) is svm and setting in _WEIGHT_SETTINGS)):
            varied.append(name)
    if varied:
        raise InvalidInput(
            f"the search chose {', '.join(varied)} from the sample, so the prior would depend on the sample. "
            "Search over C alone; or pass its best_estimator_, with delta divided by the number of "
            f"settings of {', '.join(varied)} in a list that was fixed beforehand"
        )
