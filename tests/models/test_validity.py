"""Each bound holds over repeated samples from a problem whose true errors are known.

A large delta makes the bounds tight. Each test also shows that the same samples catch a bound that cheats.
"""

import itertools

import numpy as np
import pytest
from scipy.special import ndtr
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from exactbound import binomial_isf, binomial_upper
from exactbound.models import MicrochoiceTree, holdout_interval, svm_compression_upper, svm_margin_upper

DELTA, TRIALS, SHIFT = 0.2, 100, 1.5
# A valid bound fails more often than this with a chance below 1 in 1,000.
MOST_FAILURES = binomial_isf("0.001", TRIALS, DELTA)


def true_error(model, features):
    b, *at_axes = model.decision_function(np.vstack([np.zeros(features), np.eye(features)]))
    w = np.array(at_axes) - b
    return ndtr((np.array([b, -b]) - SHIFT * w[0]) / np.linalg.norm(w)).mean()


@pytest.mark.filterwarnings("ignore:delta, the chance of failure, is above")
def test_holdout(blobs):
    model = LinearSVC().fit(*blobs(seed=TRIALS))
    truth = true_error(model, 3)
    samples = [blobs(400, seed) for seed in range(TRIALS)]

    def failures(delta):
        return sum(not low <= truth <= high for low, high in (holdout_interval(model, *s, delta) for s in samples))

    assert 0 < failures(DELTA) <= MOST_FAILURES < failures(0.9)


def test_margin(blobs):
    # The stochastic classifier's true error has no closed form, but 100,000 examples give it to about 0.001.
    fresh, labels = blobs(100_000, seed=TRIALS, features=20)
    directions = np.c_[fresh, np.ones(len(fresh))] * (2 * labels - 1)[:, None]
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    failures = cheats = 0
    for seed in range(TRIALS):
        X, y = blobs(200, seed, features=20)
        svm = LinearSVC().fit(X, y)
        bound = svm_margin_upper(svm, X, y, DELTA)
        w = np.append(svm.coef_, svm.intercept_)
        stochastic = ndtr(-float(bound.mu) * directions @ w / np.linalg.norm(w)).mean()
        assert true_error(svm, 20) <= 2 * stochastic and bound < 0.5
        failures += bound < stochastic or bound.svm < true_error(svm, 20)
        cheats += bound.stochastic_error < stochastic
    assert failures <= MOST_FAILURES < cheats


def test_compression(blobs):
    failures = cheats = 0
    for seed in range(TRIALS):
        X, y = blobs(200, seed)
        bound = svm_compression_upper(make_pipeline(StandardScaler(), SVC(kernel="linear")).fit(X, y), X, y, DELTA)
        truth = true_error(bound.model, 3)
        failures += bound < truth
        cheats += binomial_upper(bound.errors, 200 - len(bound.support), DELTA) < truth
        assert bound < 0.7
    assert failures <= MOST_FAILURES < cheats


def test_tree():
    cells = np.array(list(itertools.product(range(2), repeat=8)))
    chance = 0.5 + 0.05 * (2 * cells[:, 0] - 1)
    failures = cheats = 0
    for seed in range(TRIALS):
        rng = np.random.default_rng(seed)
        drawn = rng.integers(len(cells), size=60)
        declared = {"features": range(8), "values": [0, 1], "labels": [0, 1]} if seed % 2 else {}
        tree = MicrochoiceTree(DELTA, **declared).fit(cells[drawn], (rng.random(60) < chance[drawn]).astype(int))
        truth = np.where(tree.predict(cells) == 1, 1 - chance, chance).mean()
        failures += tree.bound_ < truth
        cheats += binomial_upper(tree.errors_, 60, DELTA) < truth
    assert failures <= MOST_FAILURES < cheats
