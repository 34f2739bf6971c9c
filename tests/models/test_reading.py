"""Rows, labels and levels are read as their user meant them, and the work on them is limited."""

import pickle
import warnings
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from exactbound import InvalidInput, LimitExceeded
from exactbound.models import MicrochoiceTree, holdout_interval, svm_compression_upper, svm_margin_upper
from exactbound.models.tree import growth


def holdout(X, y, *level, **options):
    return holdout_interval(DecisionTreeClassifier(max_depth=1).fit(X, np.asarray(y)), X, y, *level, **options).upper


def margin(X, y, *level, **options):
    return svm_margin_upper(SVC(gamma=1).fit(X, np.asarray(y)), X, y, *level, **options)


def compression(X, y, *level, **options):
    return svm_compression_upper(SVC().fit(X, np.asarray(y)), X, y, *level, **options)


def tree(X, y, *level, **options):
    return MicrochoiceTree(*level, **options).fit(X > 0, y).bound_


every_bound = pytest.mark.parametrize("bound", [holdout, margin, compression, tree])


@every_bound
def test_confidence_stands_for_one_minus_delta(blobs, bound):
    X, y = blobs()
    assert bound(X, y, confidence="99%") == bound(X, y, "0.01") != bound(X, y, "0.05")
    with pytest.raises(InvalidInput, match="not both"):
        bound(X, y, 0.05, confidence=0.95)
    with pytest.raises(InvalidInput, match="delta must be given"):
        bound(X, y, None)


def test_a_trees_confidence_survives_cloning_and_pickling(blobs):
    X, y = blobs()
    model = MicrochoiceTree(confidence="0.99")
    for copy in (clone(model), pickle.loads(pickle.dumps(model)), MicrochoiceTree().set_params(confidence="0.99")):
        assert copy.fit(X > 0, y).bound_.failure_probability == Fraction(1, 100)
    assert tree(X, y) == tree(X, y, 0.05)


def test_an_interval_warns_once_of_a_delta_that_looks_like_a_confidence(blobs):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        holdout(*blobs(), 0.5)
        holdout(*blobs(), 0.95)
    assert [("above 1/2" in str(each.message), each.filename) for each in caught] == [(True, __file__)]


@every_bound
def test_refuses_labels_under_another_index(blobs, bound):
    X, y = blobs()
    X, y = pd.DataFrame(X), pd.Series(y)
    for rows, labels in [(X, y.sort_values()), (X[::-1], y), (X[10:70], y[60:])]:
        with pytest.raises(InvalidInput, match="different pandas indexes"):
            bound(rows, labels, 0.05)
    assert bound(X[60:], y[60:].reset_index(drop=True), 0.05) == bound(X[60:], y[60:], 0.05)


@every_bound
def test_refuses_masked_labels(blobs, bound):
    X, y = blobs()
    with pytest.raises(InvalidInput, match="y must have no masked entry"):
        bound(X, np.ma.masked_array(y, np.arange(120) == 5), 0.05)


class Echo:
    def predict(self, X):
        return X


@pytest.mark.parametrize(
    ("said", "truth"),
    [([3, 4], ["3", "4"]), (["3", "4"], ["3", 4.0]), ([True], ["True"]), (["a"], [b"a"]), ([[1, 2]], [[1, "2"]])],
    ids=str,
)
def test_refuses_labels_that_only_look_like_the_predictions(said, truth):
    with pytest.raises(InvalidInput, match="same kind"):
        holdout_interval(Echo(), said, truth, 0.05)


def test_refuses_one_label_written_as_text_but_counts_a_new_one(blobs):
    X, y = blobs()
    model = DecisionTreeClassifier().fit(X, y)
    with pytest.raises(InvalidInput, match="has '1' where the model has 1"):
        holdout_interval(model, X, ["1", *y[1:]], 0.05)
    assert holdout_interval(model, X, ["other", *y[1:]], 0.05).upper.errors == 1


def test_a_tree_refuses_its_own_values_in_another_type():
    X, y = np.array([[3], [4]] * 100), [0, 1] * 100
    for fitted, given in [(X, X.astype(str)), (X.astype(str), X)]:
        with pytest.raises(InvalidInput, match="would not match"):
            MicrochoiceTree().fit(fitted, y).predict(given)


def test_a_column_of_floats_does_not_round_a_column_of_large_integers():
    X, y = pd.DataFrame({"id": [2**53, 2**53 + 1] * 200, "x": 0.5}), [0, 1] * 200
    assert MicrochoiceTree().fit(X, y).errors_ == 0


@pytest.mark.parametrize("name", ["features", "values", "labels"])
def test_a_huge_declared_set_is_refused_unread(name):
    with pytest.raises(LimitExceeded, match="at most 10,000,000 values"):
        MicrochoiceTree(**{name: range(10**30)}).fit([[0]], [0])


def test_a_huge_sparse_table_is_not_made_dense():
    with pytest.raises(LimitExceeded, match="made dense"):
        MicrochoiceTree().fit(sparse.csr_array((1000, 2**20)), [0] * 1000)


def test_work_on_many_labels_is_limited_but_random_floats_need_little(monkeypatch):
    monkeypatch.setattr(growth, "_WORK", 0)
    groups = np.arange(800) // 4
    with pytest.raises(LimitExceeded, match="200 labels passes the limit on work"):
        MicrochoiceTree().fit(groups[:, None], groups)
    assert MicrochoiceTree().fit(np.random.default_rng(0).random((800, 3)), groups % 2).n_leaves_ == 1
