"""Follows rows through a fitted model, to learn what each step at any depth receives."""

import warnings
from collections.abc import Callable, Iterable, Iterator

import numpy as np
from scipy import sparse
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import _safe_indexing

from exactbound.models.chains import Estimator, is_placeholder
from exactbound.models.samples import Data, count_rows, is_pandas, take_rows

# Versions of the same rows, which pass through the model side by side.
Batches = tuple[Data, ...]
# What a step makes of the batches, or None if they cannot be followed further.
Advance = Callable[[Estimator, Batches], Batches | None]


def attempt(function: Callable[[Data], Data], X: Data) -> Data | None:
    """The function's answer for a copy of X, or None if it fails. A user's code may raise anything on a probe."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return function(take_rows(X, np.arange(count_rows("X", X))))
    except Exception:
        return None


def transformed(step: Estimator, batches: Batches) -> Batches | None:
    if not hasattr(step, "transform"):
        return None
    outputs = tuple(attempt(step.transform, batch) for batch in batches)
    return None if any(output is None for output in outputs) else outputs


def visits(
    steps: Iterable[Estimator], batches: Batches, advance: Advance = transformed
) -> Iterator[tuple[Estimator, Batches]]:
    """Each of these successive steps, and each step inside them, with its input."""
    previous = None
    for step in steps:
        if is_placeholder(step):
            continue
        if previous is not None:
            if (outputs := advance(previous, batches)) is None:
                return
            batches = outputs
        yield step, batches
        for branch, columns in _branches(step):
            yield from visits(branch, tuple(_columns_of(step, batch, columns) for batch in batches), advance)
        previous = step


def all_steps(steps: Iterable[Estimator]) -> Iterator[Estimator]:
    """These fitted steps, and those inside them."""
    for step in steps:
        if not is_placeholder(step):
            yield step
            for branch, _ in _branches(step):
                yield from all_steps(branch)


def runs_users_code(step: Estimator) -> bool:
    if not type(step).__module__.startswith(("sklearn.", "exactbound.")):
        return True
    if isinstance(step, FrozenEstimator):
        return False
    return any(callable(value) and not isinstance(value, type) for value in step.get_params(deep=False).values())


def step_name(step: Estimator) -> str:
    if isinstance(step, FunctionTransformer) and hasattr(step.func, "__name__"):
        return f"FunctionTransformer({step.func.__name__})"
    return type(step).__name__


def suspects(steps: Iterable[Estimator]) -> str:
    """Names, for a message, the steps whose behaviour is not known."""
    names = dict.fromkeys(step_name(step) for step in all_steps(steps) if runs_users_code(step))
    return f"the model's {' or '.join(names)}" if names else "the model"


def _branches(step: Estimator) -> list[tuple[list[Estimator], object]]:
    """The sequences of fitted steps directly inside this one, each with its columns, or None for all."""
    if isinstance(step, FrozenEstimator):
        return [([step.estimator], None)]
    if isinstance(step, Pipeline):
        return [([inner for _, inner in step.steps], None)]
    if isinstance(step, FeatureUnion):
        return [([inner], None) for _, inner in step.transformer_list]
    if isinstance(step, ColumnTransformer) and hasattr(step, "transformers_"):
        # A step that was given no columns is never fitted or run.
        used = {name for name, place in step.output_indices_.items() if place.stop > place.start}
        return [([inner], columns) for name, inner, columns in step.transformers_ if name in used]
    return []


def _columns_of(step: Estimator, X: Data, columns: object) -> Data:
    if columns is None:
        return X
    if sparse.issparse(X):
        X = X.tocsr()
    elif is_pandas(X):
        # The step finds its columns by name, wherever they now are.
        names = list(getattr(step, "feature_names_in_", X.columns))
        X = X if names == list(X.columns) else X.reindex(columns=names)
    elif not hasattr(X, "shape"):
        X = np.asarray(X, dtype=object)
    return _safe_indexing(X, columns, axis=1)
