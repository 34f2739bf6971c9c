"""Warns of signs that X was prepared from the whole sample, outside the model, where no check can see it."""

from collections import defaultdict

import numpy as np
from scipy import sparse

from exactbound.errors import warn
from exactbound.models.samples import Data, is_pandas


def warn_if_dummies(X: Data) -> None:
    """get_dummies makes a column for each value that occurs. One that occurs once suggests that others were missed."""
    if not (is_pandas(X) and X.ndim == 2):
        return
    groups = defaultdict(list)
    for name, column in X.items():
        if isinstance(name, str) and "_" in name and column.dtype == bool:
            groups[name.rpartition("_")[0]].append(column.to_numpy())
    for prefix, columns in groups.items():
        if len(columns) > 1 and np.sum(columns, axis=0).max() == 1 and np.sum(columns, axis=1).min() == 1:
            warn(
                f"the columns {prefix}_... of X look as if get_dummies made them. If it took the categories from "
                "the sample, the features depend on the sample and this bound is invalid: list them beforehand"
            )
            return


def warn_if_standardised(X: Data) -> None:
    """A scaler applied before the model cannot be seen, but a StandardScaler leaves a trace."""
    if sparse.issparse(X) or getattr(X, "ndim", None) != 2:
        return
    columns = np.asarray(X)
    if columns.dtype.kind != "f" or np.abs(columns.mean(axis=0, dtype=float)).max() > 1e-6:
        return
    squares = np.einsum("ij,ij->j", columns, columns, dtype=float)
    unit = np.isclose(squares, len(columns), rtol=1e-6) | np.isclose(squares, len(columns) - 1, rtol=1e-6)
    # Columns of +1 and -1 can balance by chance.
    if unit.any() and (unit | (squares == 0)).all() and not np.isin(columns[0], (-1, 0, 1)).all():
        warn(
            "every column of X has mean 0 and variance 1. If X was scaled by its own statistics, the features "
            "depend on the sample and this bound is invalid: scale by constants fixed beforehand"
        )
