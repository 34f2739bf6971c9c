"""Steps that learn from the sample, though no fitted attribute says so."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.kernel_approximation import RBFSampler
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer, OneHotEncoder, StandardScaler
from sklearn.random_projection import GaussianRandomProjection
from sklearn.svm import SVC, LinearSVC

from exactbound import InvalidInput
from exactbound.models import MicrochoiceTree, holdout_interval, svm_compression_upper, svm_margin_upper, tree_upper

svm_bounds = pytest.mark.parametrize("function", [svm_margin_upper, svm_compression_upper])


def fitted(function, X, y):
    return make_pipeline(FunctionTransformer(function), SVC(kernel="linear")).fit(X, y)


@svm_bounds
def test_refuses_a_function_that_holds_the_sample(blobs, function):
    X, y = blobs()
    for data in (X, X.copy(), pd.DataFrame(X)):
        with pytest.raises(InvalidInput, match=r"FunctionTransformer.* holds X itself"):
            function(fitted(lambda rows: rows - X.mean(axis=0), data, y), data, y, 0.05)
    expected = function(fitted(lambda rows: rows / 3, X, y), X, y, 0.05)
    assert function(fitted(lambda rows: rows / X.shape[1], X, y), X, y, 0.05) == expected


def test_refuses_a_kernel_that_holds_the_sample(blobs):
    X, y = blobs()
    with pytest.raises(InvalidInput, match="SVC holds X itself"):
        svm_compression_upper(SVC(kernel=lambda a, b: a @ b.T / X.var()).fit(X, y), X, y, 0.05)


@svm_bounds
def test_refuses_row_numbers_as_a_feature_but_not_a_named_index(blobs, function):
    X, y = blobs()
    X, y = pd.DataFrame(X), np.sort(y)

    def with_index(rows):
        return np.c_[rows, rows.index / 10]

    with pytest.raises(InvalidInput, match=r"FunctionTransformer\(with_index\).*row number"):
        function(fitted(with_index, X, y), X, y, 0.05)
    X = X.rename_axis("age")
    assert function(fitted(with_index, X, y), X, y, 0.05) < 1


def test_a_rare_gap_or_a_huge_column_does_not_hide_the_batchs_statistics(blobs):
    X, y = blobs(1000)
    holed = X.copy()
    holed[7, 0] = np.nan
    for data, function in [
        (holed, lambda rows: np.where(np.isnan(rows), np.nanmax(rows), rows)),
        (X, lambda rows: np.c_[rows[:, 0] - rows[:, 0].mean(), np.full(len(rows), 1e9)]),
    ]:
        model = make_pipeline(FunctionTransformer(function), LinearSVC()).fit(data, y)
        with pytest.raises(InvalidInput, match="one row at a time"):
            svm_margin_upper(model, data, y, 0.05)


@pytest.mark.parametrize(
    ("step", "settings"),
    [
        (RBFSampler(gamma="scale"), {"gamma": 1.0}),
        (OneHotEncoder(), {"categories": [[-1, 0, 1]] * 3}),
        (OneHotEncoder(categories=[[-1, 1]] * 3, min_frequency=60), {"min_frequency": None}),
        (SimpleImputer(keep_empty_features=True), {"strategy": "constant"}),
    ],
    ids=str,
)
def test_refuses_settings_changed_after_fitting(blobs, step, settings):
    X, y = blobs()
    model = make_pipeline(step, LinearSVC()).fit(np.sign(X), y)
    step.set_params(**settings)
    with pytest.raises(InvalidInput, match="fitted with other settings"):
        svm_margin_upper(model, np.sign(X), y, 0.05)


def test_single_precision_rounding_of_large_features_is_not_mixing_rows(blobs):
    X, y = blobs(features=300)
    X = (X * 1e4).astype(np.float32)
    model = make_pipeline(GaussianRandomProjection(200, random_state=0), SVC(gamma=1e-11)).fit(X, y)
    assert svm_margin_upper(model, X, y, 0.05) == svm_margin_upper(model[-1], model[0].transform(X), y, 0.05)


def test_refuses_a_vocabulary_or_a_step_swapped_in_after_fitting(blobs):
    X, y = ["good day", "bad day"] * 5, [1, 0] * 5
    model = make_pipeline(CountVectorizer(), LinearSVC()).fit(X, y).set_params(countvectorizer__vocabulary=["day"])
    with pytest.raises(InvalidInput, match="CountVectorizer was fitted with other settings"):
        svm_margin_upper(model, X, y, 0.05)
    X, y = blobs()
    model = make_pipeline(make_column_transformer((StandardScaler(), [0, 1])), LinearSVC()).fit(X, y)
    model[0].set_params(standardscaler=Normalizer())
    with pytest.raises(InvalidInput, match="StandardScaler is fitted to the sample"):
        svm_margin_upper(model, X, y, 0.05)


def test_refuses_a_pipeline_that_fits_in_its_own_way(blobs):
    class Choosy(Pipeline):
        def fit(self, X, y):
            self.steps[0][1].set_params(norm="l1" if X.mean() > 0 else "l2")
            return super().fit(X, y)

    class Renamed(Pipeline):
        pass

    X, y = blobs()
    steps = [("scale", Normalizer()), ("svm", SVC(gamma=1))]
    assert svm_margin_upper(Renamed(steps).fit(X, y), X, y, 0.05) == svm_margin_upper(Pipeline(steps), X, y, 0.05)
    with pytest.raises(InvalidInput, match="Choosy fits or predicts in its own way"):
        svm_margin_upper(Choosy(steps).fit(X, y), X, y, 0.05)
    with pytest.raises(InvalidInput, match="Choosy fits or predicts in its own way"):
        tree_upper(Choosy([steps[0], ("tree", MicrochoiceTree())]).fit(X, y), X)


def test_a_test_set_refuses_predictions_that_depend_on_the_other_rows(blobs):
    class UpperHalf:
        def predict(self, X):
            return (X[:, 0] > np.median(X[:, 0])).astype(int)

    with pytest.raises(InvalidInput, match="UpperHalf treats an example differently"):
        holdout_interval(UpperHalf(), *blobs(), 0.05)
    with pytest.raises(InvalidInput, match=r"FunctionTransformer\(zscore\) treats an example differently"):
        holdout_interval(fitted(stats.zscore, *blobs()), *blobs(seed=1), 0.05)


def test_a_test_set_takes_random_models_and_broken_ties(blobs):
    class Coin:
        rng = np.random.default_rng(0)

        def predict(self, X):
            return self.rng.integers(2, size=len(X))

    X, y = blobs(seed=1)
    low, high = holdout_interval(Coin(), X, y, 0.001)
    assert low < 0.5 < high
    for final in (DummyClassifier(strategy="uniform", random_state=0), KNeighborsClassifier(2, algorithm="brute")):
        model = make_pipeline(FunctionTransformer(np.sign), final).fit(*blobs())
        assert holdout_interval(model, X, y, 0.05).upper.errors == (model.predict(X) != y).sum()
