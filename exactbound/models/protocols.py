"""What the public functions ask of a model and of data. scikit-learn has no types of its own to name."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray


class _Array(Protocol):
    """A NumPy array, a series or a data frame."""

    def __array__(self) -> object: ...


class _SparseMatrix(Protocol):
    def tocsr(self) -> object: ...


class _List(Protocol):
    """A list, a tuple or a range. Text fails `__contains__`, which there takes only text, and a dict lacks `index`."""

    def __len__(self) -> int: ...
    def __contains__(self, value: object, /) -> bool: ...
    def index(self, value: Any, /) -> int: ...


# One entry for each example.
Rows: TypeAlias = _Array | _SparseMatrix | _List
# The sets that a tree's user declares: one set, or one for each column. Mapping allows no union as its key,
# which is a position or a name.
Names: TypeAlias = Collection[Hashable]
NamesByColumn: TypeAlias = Sequence[Names | None] | Mapping[Any, Names | None]


# Each model takes its own kinds of X, so the methods below leave that open.
class Classifier(Protocol):
    """A fitted classifier, alone or in a pipeline or a search."""

    def predict(self, X: Any, /) -> Rows: ...


class Svm(Protocol):
    """A fitted SVC, NuSVC or LinearSVC, alone or in a pipeline or a search."""

    def predict(self, X: Any, /) -> NDArray[Any]: ...
    def decision_function(self, X: Any, /) -> NDArray[np.float64]: ...
    def score(self, X: Any, y: Any, /) -> float: ...
