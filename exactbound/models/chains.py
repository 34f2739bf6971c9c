"""Takes a fitted model apart: the steps that make its features, and the classifier at its end."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted, validate_data

from exactbound.errors import InvalidInput
from exactbound.inputs import refusal
from exactbound.models.samples import Data, explained

# Any step or classifier, inside the package, where the code looks at run time for what it has.
Estimator: TypeAlias = Any


@dataclass(frozen=True)
class Chain:
    """A model with its pipelines flattened. `searches` and `pipelines` are those met on the way to `final`."""

    steps: tuple[Estimator, ...]
    final: Estimator
    searches: tuple[Estimator, ...]
    frozen: bool
    pipelines: tuple[Estimator, ...]

    def features(self, X: Data) -> Data:
        with explained("the model's steps cannot transform X"):
            for step in self.steps:
                X = step.transform(X)
        return X

    def numbers(self, features: Data) -> Data:
        """The features as finite doubles, dense or CSR, if they have the columns that `final` was fitted on."""
        with explained("X does not suit the model"):
            return validate_data(self.final, features, reset=False, accept_sparse="csr", dtype=np.float64)


def take_apart(model: Estimator) -> Chain:
    if isinstance(model, type):
        raise InvalidInput(f"model must be a fitted classifier, but is the class {model.__name__}: make one and fit it")
    steps: list[Estimator] = []
    searches, frozen, pipelines = [], False, []
    while True:
        if isinstance(model, FrozenEstimator):
            model, frozen = model.estimator, True
        elif isinstance(model, Pipeline) and model.steps:
            pipelines.append(model)
            *front, model = (step for _, step in model.steps)
            steps += [step for step in front if not is_placeholder(step)]
        elif hasattr(model, "best_estimator_"):
            searches.append(model)
            model = model.best_estimator_
        else:
            _check_fitted(model)
            return Chain(tuple(steps), model, tuple(searches), frozen, tuple(pipelines))


def is_placeholder(step: Estimator) -> bool:
    """None, "passthrough" or "drop"."""
    return step is None or isinstance(step, str)


def _check_fitted(model: Estimator) -> None:
    name = type(model).__name__
    if hasattr(model, "cv_results_") and getattr(model, "refit", True) is False:
        raise InvalidInput(f"model must be fitted, but this {name} has refit=False and so holds no classifier")
    # Other people's classes need not mark themselves as fitted, so there it is left to predict to complain.
    if type(model).__module__.startswith(("sklearn.", "exactbound.")) and hasattr(model, "fit"):
        try:
            check_is_fitted(model)
        except NotFittedError:
            raise InvalidInput(f"model must be fitted, but this {name} is not fitted: call fit(X, y) first") from None
    if not hasattr(model, "predict"):
        raise refusal("model", model, "a fitted classifier, with a predict method")
