"""Bounds for scikit-learn classifiers. docs/rules/models.md says what each assumes.

Without scikit-learn 1.6 or later, the import raises an `ImportError` with the install command. Results keep their
fields through `refine()` and pickling.

For a type checker, `X` and `y` are anything with `__array__` or `tocsr`, or a sequence other than text. A model is
anything with `predict`, and an SVM has `decision_function` and `score` too. scikit-learn has no type annotations, so
mypy takes any of its objects for either.
"""

from exactbound.errors import MissingExtra

try:
    # This module is new in scikit-learn 1.6, the oldest version that the extra allows.
    import sklearn.frozen  # noqa: F401
except ImportError as error:
    raise MissingExtra("exactbound.models", "sklearn") from error

from exactbound.models.holdout import HoldoutBound, holdout_interval
from exactbound.models.svm.compression_bound import SvmCompressionBound, svm_compression_upper
from exactbound.models.svm.margin_bound import SvmMarginBound, svm_margin_upper
from exactbound.models.tree.estimator import MicrochoiceTree, tree_upper

__all__ = [
    "HoldoutBound",
    "MicrochoiceTree",
    "SvmCompressionBound",
    "SvmMarginBound",
    "holdout_interval",
    "svm_compression_upper",
    "svm_margin_upper",
    "tree_upper",
]
