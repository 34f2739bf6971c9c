"""Finds estimators fitted earlier, and the sample itself, in a model's settings and the functions that it holds."""

import dis
import functools
import inspect
import itertools
from collections.abc import Iterator
from types import CodeType
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.frozen import FrozenEstimator

from exactbound.errors import InvalidInput
from exactbound.models.samples import Data, is_pandas

# Reading these of the sample tells nothing of its values.
_LAYOUT = frozenset({"shape", "columns", "ndim"})


def check_nothing_fitted(root: object) -> None:
    """Refuse an estimator that was fitted earlier, wherever in these settings or functions it is held."""
    for part in parts(root, into_functions=True):
        if is_fitted(part):
            name = type(part.estimator if isinstance(part, FrozenEstimator) else part).__name__
            raise InvalidInput(
                f"the model holds a {name} that was fitted earlier, and the bound is invalid if that used any "
                "of this sample. Fit it on other examples, and pass fitted_elsewhere=True to say so"
            )


def check_sample_not_held(root: object, X: Data, holder: str) -> None:
    """Refuse settings or functions that reach X itself, as `lambda Z: Z - X.mean()` does."""
    for part in parts(root, into_functions=True):
        if part is X or _is_copy(part, X):
            raise InvalidInput(
                f"{holder} holds X itself, so it depends on the sample. Give it constants that were fixed beforehand"
            )


def _is_copy(part: Any, X: Data) -> bool:
    if not all(isinstance(x, np.ndarray) or is_pandas(x) for x in (part, X)) or np.shape(part) != X.shape:
        return False
    first, second = np.asarray(part), np.asarray(X)
    return first.dtype.kind in "biuf" and second.dtype.kind in "biuf" and np.array_equal(first, second, equal_nan=True)


def is_fitted(part: object) -> bool:
    if not isinstance(part, BaseEstimator):
        return False
    return isinstance(part, FrozenEstimator) or any(name.endswith("_") and name[0] != "_" for name in vars(part))


def parts(root: object, *, into_functions: bool) -> Iterator[Any]:
    """Everything that the settings of `root` reach, short of the inside of a fitted estimator."""
    waiting, seen = [root], {}
    while waiting:
        part = waiting.pop()
        if id(part) in seen:
            continue
        # Holding the object keeps its id from being used again.
        seen[id(part)] = part
        yield part
        if isinstance(part, BaseEstimator):
            if not is_fitted(part):
                waiting += part.get_params(deep=False).values()
        elif isinstance(part, list | tuple | dict):
            waiting += part.values() if isinstance(part, dict) else part
        elif into_functions and callable(part):
            waiting += _held_by(part)


def _held_by(function: Any) -> list[object]:
    if isinstance(function, functools.partial):
        return [function.func, function.args, function.keywords]
    if inspect.ismethod(function):
        return [function.__self__, getattr(function.__self__, "__dict__", None)]
    if not inspect.isfunction(function):
        return [] if isinstance(function, type) else list(getattr(function, "__dict__", {}).values())
    named = map(function.__globals__.get, _names_read(function.__code__, "LOAD_GLOBAL"))
    # Following the functions of other modules would walk through whole libraries.
    nearby = [x for x in named if not inspect.isfunction(x) or x.__module__ == function.__module__]
    nonlocals = inspect.getclosurevars(function).nonlocals
    enclosed = map(nonlocals.get, _names_read(function.__code__, "LOAD_DEREF"))
    return [*enclosed, *nearby, function.__defaults__, function.__kwdefaults__]


def _names_read(code: CodeType, operation: str) -> Iterator[str]:
    """inspect.getclosurevars would miss globals in a comprehension, and can mistake an attribute for one."""
    for step, following in itertools.pairwise(dis.get_instructions(code)):
        if step.opname == operation and not (following.opname == "LOAD_ATTR" and following.argval in _LAYOUT):
            yield step.argval
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_read(inner, operation)
