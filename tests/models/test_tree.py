import datetime
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Binarizer, KBinsDiscretizer, OrdinalEncoder
from sklearn.svm import SVC

from exactbound import InvalidInput, microchoice_prior, occam_upper
from exactbound.models import MicrochoiceTree, tree_upper


@pytest.fixture
def weather():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"sky": rng.choice(["sun", "rain", "fog"], 600), "wind": rng.integers(2, size=600)})
    return X, np.where((X.sky == "sun") & (X.wind == 0), "go", "stay")


def test_declared_tree_by_hand(weather):
    declared = {"values": {"sky": ["sun", "rain", "fog"], "wind": [0, 1]}, "labels": ["go", "stay"]}
    tree = MicrochoiceTree(delta="0.05", features=["sky", "wind"], **declared).fit(*weather)
    assert tree.rules() == "if sky == 'sun':\n    if wind == 0:\n        'go'\n    else: 'stay'\nelse: 'stay'"
    assert tree.choices_ == (2, 2, 3, 2, 2, 1, 2, 2, 2, 2, 2, 2)
    assert tree.bound_ == occam_upper(0, 600, "0.05", prior="1/3072")
    assert tree.prior_ == microchoice_prior(tree.choices_) and tree.n_leaves_ == 3


@pytest.mark.parametrize(
    "declared",
    [{"features": [0, 1]}, {"labels": {"go", "stay"}}, {"values": [["sun", "rain", "fog"], None]}],
    ids=lambda declared: next(iter(declared)),
)
def test_whatever_is_not_declared_is_paid_for(weather, declared):
    bare, tree = MicrochoiceTree().fit(*weather), MicrochoiceTree(**declared).fit(*weather)
    assert bare.errors_ == tree.errors_ == 0
    assert tree.bound_ < bare.bound_ < 0.12


def test_a_label_read_from_the_sample_is_paid_for_by_its_length():
    X = np.zeros((50, 1))
    assert MicrochoiceTree().fit(X, ["a"] * 50).bound_ < 0.25
    assert MicrochoiceTree().fit(X, ["a" * 500] * 50).bound_ > 0.99


def test_noise_and_identifiers_earn_no_bound_below_one_half():
    rng = np.random.default_rng(1)
    X, y = np.c_[np.arange(500), rng.integers(3, size=(500, 6))], rng.integers(2, size=500)
    tree = MicrochoiceTree().fit(X, y)
    assert "x[0]" not in tree.rules() and tree.errors_ == (tree.predict(X) != y).sum() and tree.bound_ > 0.5


def test_parity_is_learnt_though_no_single_split_helps():
    X = np.random.default_rng(2).integers(2, size=(800, 3))
    assert MicrochoiceTree().fit(X, X.sum(axis=1) % 2).errors_ == 0


def test_a_new_value_answers_no(weather):
    tree = MicrochoiceTree().fit(*weather)
    assert tree.predict(pd.DataFrame({"sky": ["hail", "sun"], "wind": [0, 0]})).tolist() == ["stay", "go"]


def test_containers_and_row_order_change_nothing():
    X = np.random.default_rng(3).integers(3, size=(300, 3))
    y = (X[:, 0] == 1) | (X[:, 2] == 0)
    expected = MicrochoiceTree().fit(X, y).bound_
    for data in (sparse.csr_matrix(X), X.tolist(), X.astype(np.float32), pd.DataFrame(X).astype("category")):
        tree = MicrochoiceTree().fit(data, y)
        assert tree.bound_ == expected and np.array_equal(tree.predict(data), y)
    assert MicrochoiceTree().fit(X[::-1], y[::-1]).bound_ == expected


@pytest.mark.parametrize("pair", [(1, "1"), (b"x", b"y"), (-3, 10**30), (0.5, 1.5), (datetime.date.min, "é")], ids=str)
def test_any_values_and_labels(pair):
    y = list(pair) * 400
    X = [[label] for label in y]
    assert MicrochoiceTree(values=pair, labels=pair).fit(X, y).predict(X).tolist() == y


@pytest.mark.parametrize(
    "pair", [pd.interval_range(0, 2), pd.date_range("2020-01-01", periods=2), [Decimal("0.1"), 7]], ids=str
)
def test_other_values_are_spelled_as_their_text(pair):
    X, y = pd.DataFrame({"x": list(pair) * 400}), [0, 1] * 400
    tree = MicrochoiceTree(values={"x": None}).fit(X, y)
    text = X.map(lambda cell: cell if isinstance(cell, int) else str(cell))
    assert tree.predict(X).tolist() == y and tree.bound_ == MicrochoiceTree().fit(text, y).bound_


def test_fitting_leaves_an_array_of_objects_unchanged():
    X = np.array([[datetime.date.min], [datetime.date.max]])
    MicrochoiceTree().fit(X, [0, 1])
    assert X[0, 0] == datetime.date.min


def test_works_with_scikit_learn(weather):
    tree = MicrochoiceTree(delta="1/100", labels=["go", "stay"])
    assert clone(tree).get_params() == tree.get_params()
    assert cross_val_score(make_pipeline(OrdinalEncoder(), tree), *weather, cv=3).tolist() == [1, 1, 1]
    search = GridSearchCV(tree, {"features": [["wind"], None]}, cv=2).fit(*weather)
    assert search.best_params_ == {"features": None} and search.best_estimator_.bound_ == tree.fit(*weather).bound_
    copy = pickle.loads(pickle.dumps(tree.fit(*weather)))
    assert copy.bound_ == tree.bound_ and copy.score(*weather) == 1
    with pytest.raises(NotFittedError):
        clone(tree).predict(weather[0])
    with pytest.raises(InvalidInput, match="feature names"):
        tree.predict(weather[0][["wind", "sky"]])


def test_tree_upper_checks_the_steps_before_the_tree(blobs):
    X, y = blobs()
    model = make_pipeline(Binarizer(), MicrochoiceTree()).fit(X, y)
    assert tree_upper(model, X) is model[-1].bound_
    for rows in (0, 1):
        with pytest.raises(InvalidInput, match="the 120 examples that the tree was fitted on"):
            tree_upper(model, X[:rows])
    for model, message in [
        (make_pipeline(KBinsDiscretizer(strategy="uniform"), MicrochoiceTree()), "KBinsDiscretizer"),
        (GridSearchCV(MicrochoiceTree(), {"features": [[0], [1]]}, cv=2), "delta divided"),
        (SVC(), "must end in a MicrochoiceTree"),
    ]:
        with pytest.raises(InvalidInput, match=message):
            tree_upper(model.fit(X, y), X)


@pytest.mark.parametrize(
    ("options", "X", "y", "message"),
    [
        ({}, [["a"], [np.nan]], [0, 1], "NaN.*row 1, column 0"),
        ({}, [[None], ["a"]], [0, 1], "missing"),
        ({}, [[0], [1]], ["a", np.nan], "NaN"),
        ({}, [[0], [1]], [0], "same length"),
        ({}, [0, 1], [0, 1], "table"),
        ({}, [[0], [1, 2]], [0, 1], "table"),
        ({}, [[{}], [1]], [0, 1], "nominal"),
        ({}, [[0], [1]], [0.5, 0.7], "continuous"),
        ({}, [[0]], [datetime.date.min], "declare it"),
        ({"delta": 2}, [[0]], [0], "delta"),
        ({"labels": [0]}, [[0], [1]], [0, 1], "y has 1, which is not among the declared labels"),
        ({"labels": "ab"}, [[0]], ["a"], "labels must be a list"),
        ({"values": [0]}, [[0], [1]], [0, 1], "column 0 of X has 1"),
        ({"values": [[0], [0]]}, [[0]], [0], "each of the 1 columns"),
        ({"features": [1]}, [[0]], [0], "position from 0 to 0"),
        ({"features": []}, [[0]], [0], "features must be"),
    ],
)
def test_bad_input(options, X, y, message):
    with pytest.raises(InvalidInput, match=message):
        MicrochoiceTree(**options).fit(X, y)
