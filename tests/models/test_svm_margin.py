import pickle
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import HashingVectorizer, TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.kernel_approximation import Nystroem, RBFSampler
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import (
    FunctionTransformer,
    Normalizer,
    OneHotEncoder,
    PolynomialFeatures,
    StandardScaler,
    scale,
)
from sklearn.svm import SVC, LinearSVC, NuSVC

from exactbound import Bound, InvalidInput, margin_upper
from exactbound.models import svm_margin_upper

SCALER = StandardScaler().fit(np.eye(3))


def plain_margins(svm, X, y, c):
    if isinstance(svm, LinearSVC):
        w_square, diagonal = (svm.coef_**2).sum(), (X * X).sum(axis=1)
    else:
        gamma = 1 / X.shape[1] if svm.gamma == "auto" else svm.gamma
        K = pairwise_kernels(X, metric=svm.kernel, filter_params=True, gamma=gamma, degree=svm.degree, coef0=svm.coef0)
        alpha = svm.dual_coef_[0]
        w_square, diagonal = alpha @ K[np.ix_(svm.support_, svm.support_)] @ alpha, K.diagonal()
    b = np.ravel(svm.intercept_)[0]
    return (2 * y - 1) * svm.decision_function(X) / np.sqrt((w_square + b * b / c**2) * (diagonal + c**2))


@pytest.mark.parametrize("constant", [1, 0.25])
@pytest.mark.parametrize(
    "svm",
    [
        SVC(gamma=0.3),
        SVC(gamma="auto", class_weight="balanced", C=10),
        SVC(kernel="linear"),
        SVC(kernel="poly", gamma=0.5, coef0=1),
        NuSVC(gamma=0.2),
        LinearSVC(intercept_scaling=5),
        LinearSVC(fit_intercept=False),
    ],
    ids=str,
)
def test_agrees_with_the_formula(blobs, svm, constant):
    X, y = blobs()
    bound = svm_margin_upper(svm.fit(X, y), X, y, "0.05", constant=constant)
    expected = plain_margins(svm, X, y, constant)
    assert bound.margins == pytest.approx(expected, abs=1e-8)
    assert 0 < bound.allowance < 1e-8
    assert margin_upper(bound.margins, "0.05", mu=bound.mu) < bound
    assert float(bound) == pytest.approx(float(margin_upper(expected, "0.05")), abs=1e-8)


def test_merging_margins_in_the_search_costs_next_to_nothing(blobs):
    X, y = blobs(3000, shift=3)
    bound = svm_margin_upper(LinearSVC().fit(X, y), X, y, 0.05)
    assert 0 < float(bound) - float(margin_upper(bound.margins, 0.05)) < 1e-7


def test_result_says_what_it_bounds_and_keeps_its_fields(blobs):
    X, y = blobs(400)
    bound = svm_margin_upper(LinearSVC().fit(X, y), X, y, "1/20")
    assert isinstance(bound, Bound) and "stochastic classifier" in repr(bound)
    assert (bound.theorem, bound.failure_probability, bound.side) == ("Corollary 5.4", Fraction(1, 20), "upper")
    assert float(bound.svm) == 2 * float(bound) < 1
    assert bound.complement().svm == bound.svm.complement() and bound.complement().svm.side == "lower"
    for copy in (bound.refine(60), pickle.loads(pickle.dumps(bound))):
        assert copy == bound and copy.svm == bound.svm
        assert (copy.mu, copy.margins, copy.allowance) == (bound.mu, bound.margins, bound.allowance)


def test_a_model_with_no_weights_gets_a_vacuous_bound(blobs):
    X, y = blobs()
    bound = svm_margin_upper(LinearSVC(C=1e-9, penalty="l1").fit(X, y), X, y, "1e-600")
    assert bound > 0.5 and bound.svm == 1


@pytest.mark.parametrize("make", [partial(SVC, gamma=0.3), LinearSVC])
def test_containers_and_labels_change_nothing(blobs, make):
    X, y = blobs()
    X = X.astype(np.float32).astype(float)
    expected = float(svm_margin_upper(make().fit(X, y), X, y, 0.05))
    words = np.array(["yes", "no"])[y]
    for data, labels in [
        (sparse.csr_matrix(X), y == 1),
        (sparse.dok_array(X), y),
        (sparse.coo_array(X), 5.0 - 7 * y),
        (X.astype(np.float32), words),
        (X.tolist(), words.tolist()),
        (pd.DataFrame(X, columns=list("abc"), index=range(500, 620)), pd.Series(words, dtype="category")),
    ]:
        assert float(svm_margin_upper(make().fit(data, labels), data, labels, 0.05)) == pytest.approx(
            expected, abs=1e-3
        )


def test_other_examples_get_their_own_margins(blobs):
    svm, (X, y) = SVC(gamma=0.3).fit(*blobs()), blobs(50, seed=9)
    margins = np.array(svm_margin_upper(svm, X, y, 0.05).margins)
    assert np.array_equal(margins > 0, svm.predict(X) == y)


@pytest.mark.parametrize(
    "step",
    [
        "passthrough",
        Normalizer(),
        FunctionTransformer(np.tanh),
        RBFSampler(gamma=0.1, random_state=0),
        make_union(PolynomialFeatures(), make_pipeline(Normalizer(), FunctionTransformer(lambda X: X / 3))),
        make_column_transformer((Normalizer(), [1, 2]), remainder="passthrough"),
        SimpleImputer(strategy="constant", keep_empty_features=True),
        make_pipeline(FunctionTransformer(np.sign), OneHotEncoder(categories=[[-1, 1]] * 3)),
    ],
    ids=lambda step: type(step).__name__,
)
def test_fixed_steps_are_part_of_the_kernel(blobs, step):
    X, y = blobs()
    model = make_pipeline(step, make_pipeline(SVC(gamma=0.3))).fit(X, y)
    features = X if step == "passthrough" else model[0].transform(X)
    assert svm_margin_upper(model, X, y, 0.05) == svm_margin_upper(model[-1][-1], features, y, 0.05)


def test_text_is_hashed_but_not_counted():
    X, y = ["good fine", "bad poor", "fine day", "poor day"] * 50, [1, 0] * 100
    assert svm_margin_upper(make_pipeline(HashingVectorizer(), LinearSVC()).fit(X, y), X, y, 0.05) < 0.3
    with pytest.raises(InvalidInput, match="TfidfVectorizer"):
        svm_margin_upper(make_pipeline(TfidfVectorizer(), LinearSVC()).fit(X, y), X, y, 0.05)


def after(*steps):
    return make_pipeline(*steps, SVC(gamma=0.3))


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (SVC(), "gamma='scale'.*Refit with gamma='auto'"),
        (SVC(kernel="poly"), "gamma='scale'"),
        (SVC(kernel="sigmoid", gamma=1), "sigmoid.*Use kernel="),
        (SVC(kernel="poly", gamma=1, coef0=-0.1), "coef0 >= 0"),
        (SVC(kernel=lambda a, b: a @ b.T), "callable kernel.*margin_upper"),
        (after(StandardScaler()), "StandardScaler.*FrozenEstimator"),
        (make_pipeline(Normalizer(), after(PCA())), "PCA"),
        (after(make_union(Normalizer(), make_pipeline(Nystroem(n_components=5)))), "Nystroem"),
        (after(make_column_transformer(("drop", [0]), remainder=StandardScaler())), "StandardScaler"),
        (after(make_column_transformer((Normalizer(), lambda X: X.std(axis=0) > 1.2))), "List the columns"),
        (after(RBFSampler(gamma="scale")), "a number as gamma"),
        (after(FunctionTransformer(np.sign), OneHotEncoder()), "categories="),
        (after(SimpleImputer()), "strategy='constant'"),
        (after(FunctionTransformer(stats.zscore)), "one row at a time"),
        (after(FunctionTransformer(scale)), "one row at a time"),
        (after(FunctionTransformer(lambda X: X / np.abs(X).max())), "one row at a time"),
        (GridSearchCV(SVC(), {"gamma": [0.1, 1], "C": [1, 2]}, cv=2), "chose gamma .*delta divided"),
        (GridSearchCV(SVC(gamma=1), [{"C": [1]}, {"kernel": ["linear"]}], cv=2), "chose kernel"),
        (GridSearchCV(after(Normalizer()), {"normalizer__norm": ["l1", "l2"]}, cv=2), "chose normalizer__norm"),
        (GridSearchCV(after(RBFSampler()), {"rbfsampler__random_state": [1, 2]}, cv=2), "chose rbfsampler"),
        (make_pipeline(Normalizer(), GridSearchCV(SVC(), {"gamma": [0.1, 1]}, cv=2)), "chose gamma"),
        (GridSearchCV(SVC(gamma=1), {"C": [1, 2]}, cv=2, refit=False), "fitted"),
        (LogisticRegression(), "holdout_interval"),
    ],
    ids=lambda x: x if isinstance(x, str) else "",
)
def test_refuses_what_would_be_invalid(blobs, model, message):
    X, y = blobs(60)
    with pytest.raises(InvalidInput, match=message):
        svm_margin_upper(model.fit(X, y), X, y, 0.05)


def test_refuses_a_precomputed_kernel_and_a_gamma_set_too_late(blobs):
    X, y = blobs()
    with pytest.raises(InvalidInput, match="precomputed"):
        svm_margin_upper(SVC(kernel="precomputed").fit(X @ X.T, y), X @ X.T, y, 0.05)
    with pytest.raises(InvalidInput, match="after fitting"):
        svm_margin_upper(SVC().fit(X, y).set_params(gamma=1), X, y, 0.05)


def test_a_search_over_c_alone_is_free(blobs):
    X, y = blobs()
    search = GridSearchCV(after(Normalizer()), {"svc__C": [0.1, 10], "svc__gamma": [0.5]}, cv=2).fit(X, y)
    assert svm_margin_upper(search, X, y, 0.05) == svm_margin_upper(search.best_estimator_, X, y, 0.05)


def test_a_step_fitted_earlier_needs_the_users_word(blobs):
    scaler, (X, y) = StandardScaler().fit(blobs(seed=5)[0]), blobs()
    for step in (
        FrozenEstimator(scaler),
        FunctionTransformer(scaler.transform),
        FunctionTransformer(lambda X: scaler.transform(X)),
        FunctionTransformer(partial(StandardScaler.transform, scaler)),
    ):
        model = after(step).fit(X, y)
        with pytest.raises(InvalidInput, match=r"StandardScaler that was fitted earlier.*fitted_elsewhere=True"):
            svm_margin_upper(model, X, y, 0.05)
        expected = svm_margin_upper(model[-1], scaler.transform(X), y, 0.05)
        assert svm_margin_upper(model, X, y, 0.05, fitted_elsewhere=True) == expected


def test_warns_of_scaling_done_outside_the_model(blobs):
    X, y = blobs()
    with pytest.warns(UserWarning, match="mean 0 and variance 1"):
        svm_margin_upper(LinearSVC().fit(scale(X), y), scale(X), y, 0.05)


@pytest.mark.parametrize("constant", [0, -1, "1e40", "nan"])
def test_bad_constant(blobs, constant):
    X, y = blobs()
    with pytest.raises(InvalidInput, match="constant"):
        svm_margin_upper(LinearSVC().fit(X, y), X, y, 0.05, constant=constant)


def test_no_constant_is_needed_without_an_intercept(blobs):
    X, y = blobs()
    svm = LinearSVC(fit_intercept=False).fit(X, y)
    assert svm_margin_upper(svm, X, y, 0.05, constant=0) < svm_margin_upper(svm, X, y, 0.05)


def test_needs_two_classes(blobs):
    X, y = blobs()
    with pytest.raises(InvalidInput, match="two classes, but the model has 3"):
        svm_margin_upper(SVC(gamma=1).fit(X, np.arange(120) % 3), X, y, 0.05)


@pytest.mark.filterwarnings("ignore:Solver terminated early")
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_matrix])
def test_a_linear_kernel_with_a_large_c_loses_nothing_to_rounding(blobs, container):
    X, y = blobs(600, shift=0.8)
    svm = SVC(kernel="linear", C=1e4, max_iter=200_000).fit(container(X), y)
    w = np.append(sparse.csr_array(svm.coef_).toarray(), svm.intercept_)
    expected = (2 * y - 1) * svm.decision_function(X) / np.linalg.norm(w) / np.sqrt((X * X).sum(axis=1) + 1)
    bound = svm_margin_upper(svm, container(X), y, 0.05)
    assert bound.allowance < 1e-12 and bound.margins == pytest.approx(expected, abs=1e-7)


def test_a_fitted_global_is_found_where_it_is_used_and_only_there(blobs):
    X, y = blobs(60)
    model = after(FunctionTransformer(lambda X: np.vstack(list(map(lambda row: SCALER.transform([row]), X)))))  # noqa: C417
    with pytest.raises(InvalidInput, match="fitted earlier"):
        svm_margin_upper(model.fit(X, y), X, y, 0.05)
    frame = pd.DataFrame({"SCALER": X[:, 0]})
    model = after(FunctionTransformer(lambda frame: np.c_[frame.SCALER])).fit(frame, y)
    assert svm_margin_upper(model, frame, y, 0.05) == svm_margin_upper(model[-1], X[:, :1], y, 0.05)


def test_rounding_in_a_frame_of_mixed_types_is_not_mixing_rows(blobs):
    X, y = blobs()

    def mixed(shift):
        return after(FunctionTransformer(lambda X: pd.DataFrame({"a": X[:, 0] + shift(X), "b": X[:, 1] > 0})))

    assert svm_margin_upper(mixed(lambda X: 1e-16 * len(X)).fit(X, y), X, y, 0.05) < 0.5
    with pytest.raises(InvalidInput, match="one row at a time"):
        svm_margin_upper(mixed(np.mean).fit(X, y), X, y, 0.05)


def test_a_searched_setting_is_constant_only_if_it_is_one_object_or_equal_scalars(blobs):
    X, y = blobs(60)
    search = GridSearchCV(SVC(gamma=0.5), {"C": [1]}, cv=2).fit(X, y)
    expected, array = svm_margin_upper(search, X, y, 0.05), np.array([0.5])
    for values in (array, array), (0.5, np.float64(0.5)):
        search.cv_results_ = {"params": [{"gamma": value} for value in values]}
        assert svm_margin_upper(search, X, y, 0.05) == expected
    for values in (array, 0.5), (0.5, array):
        search.cv_results_ = {"params": [{"gamma": value} for value in values]}
        with pytest.raises(InvalidInput, match="chose gamma"):
            svm_margin_upper(search, X, y, 0.05)
    del search.cv_results_
    with pytest.raises(InvalidInput, match="doesn't list its candidates"):
        svm_margin_upper(search, X, y, 0.05)


def test_a_label_that_the_model_does_not_know_is_refused(blobs):
    X, y = blobs(60)
    with pytest.raises(InvalidInput, match="7"):
        svm_margin_upper(LinearSVC().fit(X, y), X, 7 * y, 0.05)


def test_the_constant_may_lie_on_its_limits(blobs):
    X, y = blobs(60)
    svm = LinearSVC().fit(X, y)
    assert all(0 < svm_margin_upper(svm, X, y, 0.05, constant=constant) <= 1 for constant in (2.0**-100, 2.0**100))
