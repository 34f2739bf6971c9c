"""Says which steps make features that cannot depend on the sample, and refuses the others."""

import inspect
from collections.abc import Callable

from sklearn import feature_extraction, kernel_approximation, preprocessing, random_projection
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.pipeline import FeatureUnion, Pipeline

from exactbound.errors import InvalidInput
from exactbound.models.chains import Chain, Estimator, is_placeholder
from exactbound.models.guards.fitted_parts import check_nothing_fitted, check_sample_not_held
from exactbound.models.guards.inferred_types import check_no_type_selector, check_types_unread
from exactbound.models.guards.nested_steps import step_name
from exactbound.models.guards.row_mixing import check_row_by_row
from exactbound.models.guards.same_features import agree
from exactbound.models.samples import Data, as_objects

# Fitting these reads nothing of the sample but its shape and types.
_FIXED = (
    feature_extraction.FeatureHasher,
    FrozenEstimator,
    HashingVectorizer,
    kernel_approximation.AdditiveChi2Sampler,
    kernel_approximation.PolynomialCountSketch,
    kernel_approximation.SkewedChi2Sampler,
    preprocessing.Binarizer,
    preprocessing.FunctionTransformer,
    preprocessing.Normalizer,
    preprocessing.PolynomialFeatures,
    random_projection.GaussianRandomProjection,
    random_projection.SparseRandomProjection,
)


def _has_declared_categories(encoder: Estimator) -> bool:
    groups_rare_ones = encoder.min_frequency is not None or encoder.max_categories is not None
    return not (isinstance(encoder.categories, str) or groups_rare_ones)


_DECLARED_CATEGORIES = ("give it categories=, and no min_frequency or max_categories", _has_declared_categories)
# These read nothing either, with the right settings.
_FIXED_IF: dict[type, tuple[str, Callable[[Estimator], bool]]] = {
    preprocessing.OneHotEncoder: _DECLARED_CATEGORIES,
    preprocessing.OrdinalEncoder: _DECLARED_CATEGORIES,
    kernel_approximation.RBFSampler: ("give it a number as gamma", lambda step: step.gamma != "scale"),
    CountVectorizer: ("give it vocabulary=", lambda step: step.vocabulary is not None),
    SimpleImputer: (
        "give it strategy='constant', keep_empty_features=True and no add_indicator",
        lambda step: step.strategy == "constant" and step.keep_empty_features and not step.add_indicator,
    ),
}


def fixed_features(chain: Chain, X: Data, fitted_elsewhere: bool) -> Data:
    """The features of X, if the steps that make them could have been written down before the sample."""
    for pipeline in chain.pipelines:
        _check_plain_pipeline(pipeline)
    for step in chain.steps:
        _check_fixed(step, X, fitted_elsewhere)
    features = chain.features(X)
    if chain.steps:
        check_row_by_row(chain, chain.features, X, features)
        check_types_unread(chain, X)
    return features


def _check_plain_pipeline(pipeline: Estimator) -> None:
    kind = type(pipeline)
    if kind.fit is not Pipeline.fit or inspect.getattr_static(kind, "predict") is not vars(Pipeline)["predict"]:
        raise InvalidInput(
            f"the model's {kind.__name__} fits or predicts in its own way, so it may have chosen its steps or "
            "its rows from the sample. Use sklearn.pipeline.Pipeline itself"
        )


def _check_fixed(step: Estimator, X: Data, fitted_elsewhere: bool) -> None:
    kind = type(step)
    if is_placeholder(step):
        return
    if kind in (Pipeline, FeatureUnion, ColumnTransformer):
        for inner in _inner_steps(step):
            _check_fixed(inner, X, fitted_elsewhere)
        return
    if kind not in _FIXED:
        setting, is_fixed = _FIXED_IF.get(kind, ("replace it with a FunctionTransformer of fixed constants", None))
        if is_fixed is None or not is_fixed(step):
            raise InvalidInput(
                f"the model's {kind.__name__} is fitted to the sample, so the prior would depend on the sample. "
                f"Either {setting}; or fit it on other examples, wrap it in sklearn.frozen.FrozenEstimator "
                "and pass fitted_elsewhere=True"
            )
        if _was_reset(step):
            raise InvalidInput(
                f"the model's {kind.__name__} was fitted with other settings than it has now, "
                "and keeps what it learnt from the sample. Refit the model"
            )
    settings = step if kind is FrozenEstimator else step.get_params(deep=False)
    if not fitted_elsewhere:
        check_nothing_fitted(settings)
    check_no_type_selector(settings)
    check_sample_not_held(settings, X, f"the model's {step_name(step)}")


def _was_reset(step: Estimator) -> bool:
    """Whether set_params made a step of _FIXED_IF look fixed, after it had learnt from the sample."""
    if not any(name.endswith("_") for name in vars(step)):
        return False
    if isinstance(step, kernel_approximation.RBFSampler):
        return bool(getattr(step, "_gamma", step.gamma) != step.gamma)
    if isinstance(step, CountVectorizer):
        return not step.fixed_vocabulary_
    if isinstance(step, SimpleImputer):
        fills = [0, "missing_value"] if step.fill_value is None else [step.fill_value]
        return not any(agree(step.statistics_, [fill] * len(step.statistics_)) for fill in fills)
    if getattr(step, "_infrequent_enabled", False) or len(step.categories) != len(step.categories_):
        return True
    # Categories that fitting cut to whole numbers are another check's to explain.
    return not all(
        len(listed) == len(fitted) and (fitted.dtype.kind in "iub" or agree(as_objects(listed), fitted))
        for listed, fitted in zip(step.categories, step.categories_, strict=True)
    )


def _inner_steps(step: Estimator) -> list[Estimator]:
    if not isinstance(step, ColumnTransformer):
        return [inner for _, inner in (step.steps if isinstance(step, Pipeline) else step.transformer_list)]
    if any(callable(columns) and type(columns) is not make_column_selector for *_, columns in step.transformers):
        raise InvalidInput(
            "the model's ColumnTransformer picks columns with a function of the sample, so the prior would "
            "depend on the sample. List the columns instead"
        )
    check_no_type_selector([columns for *_, columns in step.transformers])
    # It fits clones of the steps that it lists, and set_params changes only the list.
    fitted = [inner for _, inner, _ in getattr(step, "transformers_", ())]
    return [step.remainder, *(inner for _, inner, _ in step.transformers), *fitted]
