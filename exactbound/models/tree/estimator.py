"""MicrochoiceTree, as a scikit-learn classifier."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping, Sequence, Set
from types import MappingProxyType
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from exactbound.bounds.occam import occam_upper
from exactbound.bounds.priors import microchoice_prior
from exactbound.errors import InvalidInput
from exactbound.inputs import Number, read_flag, read_level, shown
from exactbound.models.chains import take_apart
from exactbound.models.guards.fixed_steps import fixed_features
from exactbound.models.guards.lookalikes import kind, lookalike
from exactbound.models.guards.preprocessing_warnings import warn_if_dummies
from exactbound.models.protocols import Classifier, Names, NamesByColumn, Rows
from exactbound.models.samples import Data, Indices, Objects, count_rows, explained, read_labels
from exactbound.models.tree.growth import grow
from exactbound.models.tree.language import Leaf, Node, Split
from exactbound.models.tree.pruning import prune
from exactbound.models.tree.reading import read_language, read_table, with_text
from exactbound.results.enclosure import Bound, Enclosure, enclosure


class _DefaultDelta(float):
    """A float that can be told from the same one given by a caller, even in a clone."""


_DELTA = _DefaultDelta(0.05)


class MicrochoiceTree(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A decision tree on nominal features, pruned to minimise its own Occam (microchoice) bound.

    Parameters
    ----------
    delta : number, default 0.05
        The chance that the bound fails.
    confidence : number, optional
        1 − delta, in its place.
    features : list of int or str, optional
        The columns that it may split on, as positions or names.
    values : list or dict, optional
        One list of values for all columns; or a list, or None, for each column, in order or in a dict.
    labels : list, optional
        The labels. They must be declared unless they are whole numbers, strings or bytes.

    Attributes
    ----------
    bound_ : Bound
        After `fit`, the Occam bound on the true error.
    prior_ : Enclosure
        The tree's prior.
    choices_ : tuple of int
        The number of options at each choice that describes the tree.
    errors_ : int
        The train errors.
    n_leaves_ : int
        The number of leaves.
    classes_ : ndarray
        The labels.

    Notes
    -----
    Every argument must be fixed before seeing the sample, whose examples must be independent draws.
    The prior pays for whatever is not declared. The tree cannot see the steps before it in a pipeline,
    and one that is fitted to the sample makes `bound_` invalid: `tree_upper` checks for that.
    `score(X, y)` is scikit-learn's: the accuracy as a plain float.

    Sparse input is made dense, up to 10^8 cells. A declared set has at most 10^7 values. Each node reads its rows
    and counts every label for every candidate split, so growth stops with `LimitExceeded` at 10^8 counts for one
    node, or at 10^9 steps in all plus 1,000 for each cell of X.

    Examples
    --------
    >>> from exactbound.models import MicrochoiceTree
    >>> X, y = [["sun"], ["rain"]] * 100, ["go", "stay"] * 100
    >>> tree = MicrochoiceTree("0.05", features=[0], values=["rain", "sun"], labels=["go", "stay"]).fit(X, y)
    >>> print(tree.rules())
    if x[0] == 'rain':
        'stay'
    else: 'go'
    >>> print(f"{tree.bound_:.4f}")
    0.0318
    """

    bound_: Bound
    prior_: Enclosure
    choices_: tuple[int, ...]
    errors_: int
    n_leaves_: int
    classes_: NDArray[Any]

    # A tree that was pickled before these existed has neither.
    confidence: Number | None = None
    _misread: Mapping[int, Set[Hashable]] = MappingProxyType({})

    def __init__(
        self,
        delta: Number | None = _DELTA,
        *,
        confidence: Number | None = None,
        features: Collection[int | str] | None = None,
        values: Names | NamesByColumn | None = None,
        labels: Names | None = None,
    ) -> None:
        self.delta = delta
        self.confidence = confidence
        self.features = features
        self.values = values
        self.labels = labels

    def fit(self, X: Rows, y: Rows) -> Self:
        """Grow the tree, prune it, and certify its bound.

        Parameters
        ----------
        X : array, sparse matrix, data frame or list
            The training examples, one in each row. Every value is a name, and none may be missing.
        y : array, series or list
            Their labels.

        Returns
        -------
        MicrochoiceTree
            This tree.
        """
        replaced = isinstance(self.delta, _DefaultDelta) and self.confidence is not None
        delta = enclosure(read_level(None if replaced else self.delta, self.confidence), 17)
        table, targets = read_table(X), read_labels(X, y)
        warn_if_dummies(X)
        names = list(getattr(X, "columns", ()))
        language = read_language(table, targets, names, features=self.features, values=self.values, labels=self.labels)
        table = with_text(table, language.values)
        index = {label: at for at, label in enumerate(language.labels)}
        labels, m = np.array([index[label] for label in targets.tolist()]), len(targets)

        def estimate(errors: int, nats: float) -> float:
            return float(occam_upper(errors, m, delta, nats=nats, digits=17))

        tree = prune(language, grow(language, table, labels), estimate)
        self._check_columns(X, table, reset=True)
        self._tree, self._declared, self._examples = tuple(tree), frozenset(language.values), m
        self._misread = _open_to_misreading(tree, table)
        self.classes_ = _as_classes(language.labels)
        self.n_leaves_ = sum(isinstance(node, Leaf) for node in tree)
        # Counted afresh, so that the bound rests on what the tree predicts and not on the search.
        self.errors_ = int((_classify(tree, table) != labels).sum())
        self.choices_ = tuple(language.choices(tree))
        self.prior_ = microchoice_prior(self.choices_)
        self.bound_ = occam_upper(self.errors_, m, delta, prior=self.prior_)
        return self

    def predict(self, X: Rows) -> NDArray[Any]:
        """Classify each row. A value that the tree never saw answers no at every split.

        Parameters
        ----------
        X : array, sparse matrix, data frame or list
            Examples with the columns that the tree was fitted on.

        Returns
        -------
        ndarray
            One label for each row.
        """
        check_is_fitted(self)
        table = read_table(X)
        self._check_columns(X, table, reset=False)
        for column, asked in self._misread.items():
            if pair := lookalike(table[:, column].tolist(), asked):
                raise InvalidInput(
                    f"column {column} of X has {shown(pair[0])}, but the tree was fitted on {shown(pair[1])} "
                    "and would not match the two. Give the column the type that it had for fitting"
                )
        return self.classes_[_classify(self._tree, with_text(table, self._declared))]

    def rules(self) -> str:
        """The fitted tree as indented text."""
        check_is_fitted(self)
        names = getattr(self, "feature_names_in_", [f"x[{column}]" for column in range(self.n_features_in_)])
        classes, lines, waiting = self.classes_.tolist(), [], [(0, False)]
        for node in self._tree:
            depth, otherwise = waiting.pop()
            indent = "    " * depth
            if isinstance(node, Leaf):
                lead = "else: " if otherwise else ""
                lines.append(f"{indent}{lead}{classes[node.label]!r}")
            else:
                keyword = "elif" if otherwise else "if"
                lines.append(f"{indent}{keyword} {names[node.column]} == {node.value!r}:")
                waiting += [(depth, True), (depth + 1, False)]
        return "\n".join(lines)

    def _check_columns(self, X: Data, table: Objects, *, reset: bool) -> None:
        with explained("X does not suit the tree"):
            validate_data(self, X if hasattr(X, "columns") else table, reset=reset, skip_check_array=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = tags.input_tags.sparse = True
        # scikit-learn's own checks score classifiers on continuous features.
        tags.classifier_tags.poor_score = True
        return tags


def tree_upper(model: Classifier, X: Rows, *, fitted_elsewhere: bool = False) -> Bound:
    """The Occam bound of a pipeline that ends in a MicrochoiceTree, if its steps leave that bound valid.

    Parameters
    ----------
    model : Pipeline or MicrochoiceTree
        Fitted on X. A search is refused.
    X : array, sparse matrix, data frame or list
        The examples that it was fitted on.
    fitted_elsewhere : bool, default False
        Your word that each frozen step, and each fitted estimator that a step holds, saw none of these examples.

    Returns
    -------
    Bound
        The tree's `bound_`.

    Notes
    -----
    Every step before the tree, and the tree's own arguments, must be fixed before seeing the sample.
    It refuses the same steps as `svm_margin_upper`.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> from sklearn.preprocessing import Binarizer
    >>> from exactbound.models import MicrochoiceTree, tree_upper
    >>> X, y = [[0.2], [0.9]] * 100, [0, 1] * 100
    >>> model = make_pipeline(Binarizer(threshold=0.5), MicrochoiceTree("0.05")).fit(X, y)
    >>> print(f"{tree_upper(model, X):.4f}")
    0.0713
    """
    chain = take_apart(model)
    # A subclass is refused too: it may declare its sets while it fits.
    if type(chain.final) is not MicrochoiceTree:
        raise InvalidInput(f"model must end in a MicrochoiceTree, but ends in {type(chain.final).__name__}")
    if chain.searches:
        raise InvalidInput(
            f"model is a fitted {type(chain.searches[0]).__name__}, which chose the prior from the sample. "
            "Give each candidate delta divided by their number, and pass its best_estimator_"
        )
    if (m := count_rows("X", X)) != chain.final._examples:
        raise InvalidInput(f"X must be the {chain.final._examples} examples that the tree was fitted on, but has {m}")
    fixed_features(chain, X, read_flag("fitted_elsewhere", fitted_elsewhere))
    return chain.final.bound_


def _open_to_misreading(tree: Sequence[Node], table: Objects) -> dict[int, set[Hashable]]:
    """The values that the tree asks about, in each column that held only text or held none."""
    asked: dict[int, set[Hashable]] = {}
    for node in tree:
        if isinstance(node, Split):
            asked.setdefault(node.column, set()).add(node.value)
    return {column: values for column, values in asked.items() if len(set(map(kind, table[:, column]))) == 1}


def _classify(tree: Sequence[Node], table: Objects) -> Indices:
    labels = np.empty(len(table), dtype=np.intp)
    waiting = [np.arange(len(table))]
    for node in tree:
        rows = waiting.pop()
        if isinstance(node, Leaf):
            labels[rows] = node.label
        else:
            # Set membership, since NumPy's == rounds a number to the other's type before it compares.
            yes = np.fromiter(map({node.value}.__contains__, table[rows, node.column].tolist()), bool, len(rows))
            waiting += [rows[~yes], rows[yes]]
    return labels


def _as_classes(labels: Sequence[object]) -> NDArray[Any]:
    """A plain array if that changes no label, as scikit-learn's scorers need one."""
    objects = np.fromiter(labels, dtype=object, count=len(labels))
    if not all(np.isscalar(label) for label in labels):
        return objects
    plain = np.array(labels)
    return plain if plain.tolist() == list(labels) else objects
