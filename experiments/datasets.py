"""Real data sets, from scikit-learn and from R's mlbench package. docs/experiments.md credits them.

Every scale and every declared set is a constant here: one computed from the sample would void the bounds.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import rdata
from numpy.typing import NDArray
from sklearn import datasets

from exactbound.models.protocols import Names, NamesByColumn

MLBENCH = Path("/usr/lib/R/site-library/mlbench/data")
_UNKNOWN = "?"
# Round figures at the top of each measurement's range, in its own unit.
_PIMA_SCALES = (20, 200, 120, 100, 1000, 60, 2.5, 100)


@dataclass(frozen=True)
class Dataset:
    """`values` and `labels` are the sets that a tree may take as declared."""

    name: str
    X: NDArray[Any]
    y: NDArray[Any]
    values: Names | NamesByColumn | None = None
    labels: Names | None = None

    def shuffled(self, seed: int) -> Self:
        order = np.random.default_rng(seed).permutation(len(self.y))
        return replace(self, X=self.X[order], y=self.y[order])

    def split(self, train_percent: int) -> tuple[Self, Self]:
        cut = len(self.y) * train_percent // 100
        return replace(self, X=self.X[:cut], y=self.y[:cut]), replace(self, X=self.X[cut:], y=self.y[cut:])


class Shelf:
    """Loads the data sets, smallest first. `missing` names the mlbench files that were wanted but not there."""

    def __init__(self, mlbench: Path) -> None:
        self._mlbench = mlbench
        self.missing: set[str] = set()

    def nominal(self) -> list[Dataset]:
        iris, digits = datasets.load_iris(), datasets.load_digits()
        found = [
            Dataset("Iris", np.rint(iris.data).astype(int), iris.target, range(10), range(3)),
            Dataset("Digits", digits.data >= 8, digits.target, (False, True), range(10)),
        ]
        for name, file, target in (
            ("Zoo", "Zoo", "type"),
            ("Votes", "HouseVotes84", "Class"),
            ("Soybean", "Soybean", "Class"),
            ("Wisconsin", "BreastCancer", "Class"),
            ("DNA", "DNA", "Class"),
            ("Letter", "LetterRecognition", "lettr"),
        ):
            if (frame := self._frame(file)) is not None:
                labels = frame.pop(target)
                X, values = frame.astype(object).fillna(_UNKNOWN).to_numpy(), [_levels(frame[x]) for x in frame]
                found.append(Dataset(name, X, labels.to_numpy(dtype=str), values, list(labels.cat.categories)))
        return sorted(found, key=lambda data: len(data.y))

    def binary(self) -> list[Dataset]:
        """Two classes, and real features whose ranges are about 1 wide."""
        cancer, digits = datasets.load_breast_cancer(), datasets.load_digits()
        found = [
            Dataset("WDBC", np.log10(cancer.data + 0.001), cancer.target),
            Dataset("Digits", digits.data / 16, digits.target % 2),
        ]
        recipes: tuple[tuple[str, str, str, Callable[[Any], Any]], ...] = (
            ("Sonar", "Sonar", "Class", lambda X: X),
            ("Ionosphere", "Ionosphere", "Class", lambda X: X.astype(float) / 2),
            ("Votes", "HouseVotes84", "Class", _votes),
            ("Wisconsin", "BreastCancer", "Class", lambda X: X.astype(float).fillna(0) / 10),
            ("Pima", "PimaIndiansDiabetes", "diabetes", lambda X: X / np.array(_PIMA_SCALES)),
            ("DNA", "DNA", "Class", lambda X: X),
        )
        for name, file, target, scaled in recipes:
            if (frame := self._frame(file)) is not None:
                labels = frame.pop(target)
                # The last class against the rest: for DNA, that is no splice site against either kind.
                y = (labels == labels.cat.categories[-1]).to_numpy(dtype=int)
                found.append(Dataset(name, scaled(frame).astype(float).to_numpy(), y))
        return sorted(found, key=lambda data: len(data.y))

    def _frame(self, name: str) -> Any:
        path = self._mlbench / f"{name}.rda"
        if not path.is_file():
            self.missing.add(name)
            return None
        return rdata.read_rda(path, default_encoding="ascii")[name].drop(columns="Id", errors="ignore")


def _votes(frame: Any) -> Any:
    """1 for yes, 0 for no, and 1/2 for a vote that is not known."""
    return frame.astype(object).map(lambda vote: {"y": 1.0, "n": 0.0}.get(vote, 0.5))


def _levels(column: Any) -> Names:
    """The values in the package's schema for a column. Its numeric columns are counts below 16."""
    if column.dtype == "category":
        return [*map(str, column.cat.categories), _UNKNOWN]
    return (False, True) if column.dtype == "boolean" else range(16)
