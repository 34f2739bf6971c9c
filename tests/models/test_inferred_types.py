"""pandas infers types and categories from all the rows, so whatever goes by them has learnt from the sample."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.kernel_approximation import AdditiveChi2Sampler
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from exactbound import InvalidInput
from exactbound.models import MicrochoiceTree, holdout_interval, svm_compression_upper, svm_margin_upper, tree_upper


def margin(steps, X, y):
    return svm_margin_upper(make_pipeline(*steps, SVC(kernel="linear")).fit(X, y), X, y, 0.05)


def compression(steps, X, y):
    return svm_compression_upper(make_pipeline(*steps, SVC(kernel="linear")).fit(X, y), X, y, 0.05)


def tree(steps, X, y):
    return tree_upper(make_pipeline(*steps, MicrochoiceTree()).fit(X, y), X)


def holdout(steps, X, y):
    model = make_pipeline(*steps, SVC(kernel="linear")).fit(X[:100], y[:100])
    return holdout_interval(model, X[100:], y[100:], 0.05).upper


train_set_bounds = pytest.mark.parametrize("bound", [margin, compression, tree])
every_bound = pytest.mark.parametrize("bound", [margin, compression, tree, holdout])


def read(seed=0, columns=40, gap=""):
    """Each column holds the label but for 1.2% gaps. It is read as integers only if this sample has no gap in it."""
    rng = np.random.default_rng(seed)
    y = rng.choice([-1, 1], 200)
    cells = np.where(rng.random((200, columns)) < 0.012, gap, y[:, None].astype(str))
    lines = [[f"c{column}" for column in range(columns)], *cells]
    return pd.read_csv(io.StringIO("\n".join(map(",".join, lines)))), y


def imputer():
    return SimpleImputer(strategy="constant", fill_value=-999, keep_empty_features=True)


def imputing(columns):
    return make_column_transformer((imputer(), columns))


def integers():
    return make_column_selector(dtype_include="integer")


@every_bound
def test_refuses_the_columns_that_happen_to_have_no_gap(bound):
    with pytest.raises(InvalidInput, match=r"picks columns by dtype.*List the columns"):
        bound([imputing(integers())], *read(columns=600))


@train_set_bounds
@pytest.mark.parametrize(
    "step",
    [
        imputing(make_column_selector(dtype_exclude="float")),
        imputing(make_column_selector("c", dtype_include="number")),
        make_union(make_pipeline(imputing(integers()))),
        make_column_transformer(("drop", ["c0"]), remainder=imputing(integers())),
        make_column_transformer(("drop", make_column_selector(dtype_include="float")), remainder="passthrough"),
    ],
    ids=["excluded", "with a pattern", "nested", "in the remainder", "dropped"],
)
def test_refuses_a_selector_by_dtype_at_any_depth(bound, step):
    with pytest.raises(InvalidInput, match="make_column_selector picks columns by dtype"):
        bound([step], *read())


@every_bound
@pytest.mark.parametrize("gap", ["", "?", "0.5"])
def test_refuses_functions_that_select_by_dtype(bound, gap):
    def whole_numbers(X):
        return X.select_dtypes("integer")

    with pytest.raises(InvalidInput, match=r"FunctionTransformer\(whole_numbers\) goes by the types"):
        bound([FunctionTransformer(whole_numbers)], *read(gap=gap))
    with pytest.raises(InvalidInput, match=r"ColumnTransformer picks columns.*List the columns"):
        bound([imputing(lambda X: list(whole_numbers(X)))], *read(gap=gap))


@every_bound
def test_types_are_followed_through_earlier_steps(bound):
    steps = [FunctionTransformer(lambda X: X.fillna(-999)), FunctionTransformer(lambda X: X.select_dtypes("integer"))]
    with pytest.raises(InvalidInput, match="goes by the types"):
        bound(steps, *read())


def test_refuses_a_step_that_notes_the_types_while_it_is_refitted():
    class WholeNumbers(TransformerMixin, BaseEstimator):
        def fit(self, X, y=None):
            self.columns_ = list(X.select_dtypes("integer"))
            return self

        def transform(self, X):
            return X[self.columns_]

    with pytest.raises(InvalidInput, match="WholeNumbers goes by the types or categories of X while it is fitted"):
        compression([WholeNumbers()], *read())


@every_bound
@pytest.mark.parametrize("encode", [pd.get_dummies, lambda X: X.apply(lambda column: column.cat.codes)])
def test_refuses_inferred_categories_but_not_declared_ones(bound, encode):
    sizes = ["small", "medium", "large"]
    X = pd.DataFrame({"size": np.random.default_rng(0).choice(sizes, 200)})
    y = (X["size"] == "large").to_numpy()
    with pytest.raises(InvalidInput, match="types or categories"):
        bound([FunctionTransformer(encode)], X.astype("category"), y)
    declare = FunctionTransformer(lambda X: X.astype(str).astype(pd.CategoricalDtype(sizes)))
    expected = bound([FunctionTransformer(encode)], X.astype(pd.CategoricalDtype(sizes, ordered=True)), y)
    assert bound([declare, FunctionTransformer(encode)], X.astype("category"), y) == expected < 0.5


@every_bound
def test_refuses_an_encoder_that_ignores_the_columns_read_as_text(bound):
    encoder = OneHotEncoder(categories=[[-1, 1]] * 40, handle_unknown="ignore")
    with pytest.raises(InvalidInput, match=r"OneHotEncoder has the category -?1, which does not match '-?1'"):
        bound([encoder], *read(gap="?"))


@every_bound
def test_refuses_categories_that_were_cut_to_the_columns_type(bound):
    X, y = read(gap="1", columns=2)
    with pytest.raises(InvalidInput, match=r"cut the category 1\.5"):
        bound([OneHotEncoder(categories=[[-1, 1.5]] * 2, handle_unknown="ignore")], X, y)


@train_set_bounds
def test_refuses_a_sampler_that_truncates_unless_there_is_a_gap(bound):
    X, y = read(columns=8)
    filled = SimpleImputer(strategy="constant", fill_value=0, keep_empty_features=True)
    with pytest.raises(InvalidInput, match="AdditiveChi2Sampler goes by the types"):
        bound([filled, AdditiveChi2Sampler()], X + 2, y)
    assert bound([FunctionTransformer(lambda X: X.astype(float)), filled, AdditiveChi2Sampler()], X + 2, y) < 1


@every_bound
def test_columns_by_name_and_functions_of_values_are_unaffected_by_types(bound):
    X, y = read(columns=8)
    expected = bound([], X.fillna(-999).to_numpy(), y)
    for step in (
        imputing(make_column_selector(pattern="^c")),
        imputing(list(X)),
        FunctionTransformer(lambda X: X.fillna(-999)),
        FunctionTransformer(lambda X: X.select_dtypes("number").fillna(-999)),
    ):
        assert float(bound([step], X, y)) == pytest.approx(float(expected), rel=1e-9)


def test_a_test_set_that_was_read_apart_cannot_have_chosen_the_columns():
    model, (X, y) = make_pipeline(imputing(integers()), SVC(kernel="linear")).fit(*read()), read(seed=1)
    assert holdout_interval(model, X, y, 0.05).upper.errors == (model.predict(X) != y).sum()


def test_a_test_set_takes_a_selector_whose_choice_no_few_rows_decide():
    X, y = read(columns=3)
    X["town"] = np.random.default_rng(0).choice(["Ayr", "Bath"], 200)
    step = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), make_column_selector(dtype_include="number")),
        (OneHotEncoder(), make_column_selector(dtype_exclude="number")),
    )
    model = make_pipeline(step, SVC()).fit(X[:100], y[:100])
    for fresh in (X[100:], X[100:].iloc[:, ::-1]):
        assert holdout_interval(model, fresh, y[100:], 0.05).upper.errors == (model.predict(fresh) != y[100:]).sum()


def test_rows_that_were_read_together_are_not_elsewhere():
    X, y = read()
    model = make_pipeline(FrozenEstimator(imputing(integers()).fit(X[:50])), SVC(kernel="linear")).fit(X[50:], y[50:])
    for function in (svm_margin_upper, svm_compression_upper):
        with pytest.raises(InvalidInput, match="picks columns by dtype"):
            function(model, X[50:], y[50:], 0.05, fitted_elsewhere=True)
    search = GridSearchCV(make_pipeline(imputing(integers()), SVC()), {"svc__C": [1, 2]}, cv=2).fit(X[:50], y[:50])
    with pytest.raises(InvalidInput, match="picks columns by dtype"):
        holdout_interval(search, X[50:], y[50:], 0.05)


@train_set_bounds
def test_warns_of_columns_made_for_the_values_that_occur(bound):
    towns = pd.DataFrame({"town": ["Ayr", "Bath"] * 50 + ["Cork"]})
    with pytest.warns(UserWarning, match="town_.*get_dummies"):
        bound([], pd.get_dummies(towns), towns.town == "Ayr")
