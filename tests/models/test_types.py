"""mypy accepts the documented calls, and refuses plainly wrong ones."""

import subprocess
import sys
from pathlib import Path

# Strict mypy reports an ignore that is not needed, so each marked line must be refused, for the reason given.
PROGRAM = """
from fractions import Fraction
from typing import assert_type

import numpy as np
from sklearn.svm import SVC

from exactbound import Bound, Enclosure
from exactbound.models import MicrochoiceTree, holdout_interval, svm_compression_upper, svm_margin_upper, tree_upper

class Constant:
    def predict(self, X: list[list[float]]) -> list[int]:
        return [0] * len(X)

class Sparse:
    def tocsr(self, copy: bool = False) -> "Sparse":
        return self

X, y = np.zeros((4, 2)), [0, 1, 0, 1]
assert_type(holdout_interval(Constant(), [[0.5]], ("a",), "0.05").upper.errors, int)
assert_type(holdout_interval(SVC(), Sparse(), range(4), confidence=0.95).lower.examples, int)
assert_type(svm_margin_upper(SVC(), X, y, Fraction(1, 20), constant=2).svm, Bound)
assert_type(svm_compression_upper(SVC(), X, y, 0.05).model.score(X, y), float)
tree = MicrochoiceTree("0.05", features=range(2), values=["sun", "rain"], labels={"go", "stay"}).fit(X, y)
MicrochoiceTree(features=[0, "sky"], values=[range(3), None], labels=np.arange(2))
MicrochoiceTree(values={0: [1, 2], "sky": ("sun", "rain"), "wind": None})
MicrochoiceTree(features=np.arange(2), values=np.zeros((2, 3)))
assert_type(tree.bound_, Bound)
assert_type(tree.prior_, Enclosure)
assert_type(tree_upper(tree, X), Bound)

holdout_interval(object(), X, y, 0.05)  # type: ignore[arg-type]
holdout_interval(X, y, y, 0.05)  # type: ignore[arg-type]
holdout_interval(SVC(), "test.csv", y, 0.05)  # type: ignore[arg-type]
holdout_interval(SVC(), {"a": [1]}, y, 0.05)  # type: ignore[arg-type]
holdout_interval(SVC(), X, None, 0.05)  # type: ignore[arg-type]
holdout_interval(SVC(), X, 0.05)  # type: ignore[arg-type]
svm_margin_upper(Constant(), X, y, 0.05)  # type: ignore[arg-type]
svm_compression_upper(SVC(), X, {0, 1}, 0.05)  # type: ignore[arg-type]
tree_upper(print, X)  # type: ignore[arg-type]
tree.predict(3)  # type: ignore[arg-type]
MicrochoiceTree(features=3)  # type: ignore[arg-type]
MicrochoiceTree(values=3)  # type: ignore[arg-type]
MicrochoiceTree(labels=2)  # type: ignore[arg-type]
"""


def test_mypy_accepts_documented_calls_and_refuses_wrong_ones(tmp_path):
    program = tmp_path / "use_of_models.py"
    program.write_text(PROGRAM, encoding="utf-8")
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", str(program)]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
