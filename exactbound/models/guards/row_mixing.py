"""Refuses a model whose answer for a row depends on the other rows, which its settings cannot show."""

import warnings
from collections.abc import Callable

import numpy as np

from exactbound.errors import InvalidInput
from exactbound.models.chains import Chain, Estimator
from exactbound.models.guards.nested_steps import all_steps, attempt, runs_users_code, suspects
from exactbound.models.guards.same_features import agree
from exactbound.models.samples import Data, Indices, Objects, count_rows, is_pandas, take_rows

_PROBED_ROWS = 200
_PROBED_COLUMNS = 4
_REPEATS = 20


def check_row_by_row(chain: Chain, function: Callable[[Data], Data], X: Data, whole: Data) -> None:
    """Refuse a function, such as a z-score, whose answer for a row changes with the rows beside it or its place."""
    m = count_rows("X", X)
    if count_rows("the model's features", whole) != m:
        raise InvalidInput("the model's steps must keep every row of X, but add or drop some")
    for rows in _probes(X, whole):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            alone = function(_renumbered(take_rows(X, rows)))
        if not agree(alone, take_rows(whole, rows)):
            raise _mixes_rows(chain, ", or at random")


def check_predicts_row_by_row(model: Estimator, chain: Chain, X: Data, predicted: Objects) -> None:
    """The same for a test set, where a model may answer at random, and only its predictions matter."""
    if not any(map(runs_users_code, all_steps([*chain.steps, chain.final]))):
        return
    first_output = predicted.reshape(len(predicted), -1)[:, 0].astype(str)
    # Rows that share a prediction are unlike the whole sample, so statistics of the batch move the most.
    alike = np.flatnonzero(first_output == first_output[0])[:_PROBED_ROWS]
    for rows in [*_probes(X, None), alike]:
        part = _renumbered(take_rows(X, rows))
        alone = attempt(model.predict, part)
        if alone is None or np.size(alone) != predicted[rows].size:
            continue
        if agree(np.ravel(alone), predicted[rows].ravel()):
            continue
        # scikit-learn's classifiers treat rows alike, but may break a tie in either way.
        if not runs_users_code(chain.final) and _same_features(chain, X, rows, part):
            continue
        if _repeats(model.predict, part, alone) and _repeats(model.predict, X, predicted):
            raise _mixes_rows(chain, "")
        return


def _same_features(chain: Chain, X: Data, rows: Indices, part: Data) -> bool:
    whole, alone = attempt(chain.features, X), attempt(chain.features, part)
    return whole is None or alone is None or agree(alone, take_rows(whole, rows))


def _repeats(function: Callable[[Data], Data], X: Data, answer: Data) -> bool:
    return all(agree(attempt(function, X), answer) for _ in range(_REPEATS))


def _mixes_rows(chain: Chain, otherwise: str) -> InvalidInput:
    return InvalidInput(
        f"{suspects([*chain.steps, chain.final])} treats an example differently when other examples come with it, "
        f"or by its row number{otherwise}, so it depends on the sample. Make each function in it work on one row "
        "at a time, with fixed constants. If the index is part of each example, give the index a name"
    )


def _probes(X: Data, whole: Data | None) -> list[Indices]:
    """Rows spread over X, and those that filling gaps or clipping by the batch's statistics would change."""
    m = count_rows("X", X)
    single = {0, m // 2, m - 1}
    gaps = None
    if is_pandas(X):
        gaps = X.isna().to_numpy()
    elif isinstance(X, np.ndarray) and X.dtype.kind == "f":
        gaps = np.isnan(np.asarray(X))
    if gaps is not None:
        gaps = gaps.reshape(m, -1)
        single.update(gaps.argmax(axis=0)[gaps.any(axis=0)][:_PROBED_COLUMNS].tolist())
    if isinstance(whole, np.ndarray) or is_pandas(whole):
        columns = np.asarray(whole).reshape(m, -1)[:, :_PROBED_COLUMNS]
        if columns.dtype.kind == "f":
            single.update([*columns.argmin(axis=0).tolist(), *columns.argmax(axis=0).tolist()])
    return [*(np.array([row]) for row in sorted(single)), np.arange(0, m, max(2, m // _PROBED_ROWS))]


def _renumbered(X: Data) -> Data:
    """An index of whole numbers with no name is taken to count the rows of a file, which no example knows."""
    if is_pandas(X) and X.index.name is None and X.index.dtype.kind in "iu":
        return X.reset_index(drop=True)
    return X
