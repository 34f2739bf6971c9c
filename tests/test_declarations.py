"""Everything that derives from a declaration agrees with it, and nothing that must be written by hand is missing."""

import inspect
import pickle

import numpy as np
import pytest

import exactbound
from exactbound import InvalidInput, arrays
from exactbound.declarations.definitions import Definition
from exactbound.declarations.parameters import OneOf
from exactbound.registry import DECLARED
from scripts import array_types
from tests.user_types import lines_refused

DEFINITIONS = {name: each for name, each in DECLARED.items() if isinstance(each, Definition)}
# These take sequences, or read text by rules of their own.
UNDECLARED = {"discrete_kl", "error_counts", "gaussian_kl", "margin_upper", "microchoice_prior", "train_test_upper"}


def typical(definition):
    needed = [each.members[0] if isinstance(each, OneOf) else each for each in definition.parameters]
    return {parameter.name: parameter.typical for parameter in needed}


def test_every_function_of_scalars_is_declared_and_exported():
    functions = {name for name in exactbound.__all__ if inspect.isfunction(getattr(exactbound, name))}
    assert set(DECLARED) == functions - UNDECLARED
    assert all(declared.call is getattr(exactbound, name) for name, declared in DECLARED.items())


@pytest.mark.parametrize("name", DEFINITIONS)
def test_the_public_function_passes_on_just_the_declared_parameters(name):
    definition = DEFINITIONS[name]
    signature = dict(inspect.signature(definition.call).parameters)
    signature.pop("digits", None)
    assert set(signature) == {parameter.name for parameter in definition.all_parameters}
    for parameter in definition.all_parameters:
        assert not parameter.optional or signature[parameter.name].default == parameter.default
    for entry in definition.parameters:
        for parameter in entry.members if isinstance(entry, OneOf) else [entry]:
            others = {key: value for key, value in typical(definition).items() if key != entry.name}
            assert definition.range.least <= definition.call(**others, **{parameter.name: parameter.typical})
            with pytest.raises(InvalidInput, match=f"^{parameter.name} must be"):
                definition.call(**others, **{parameter.name: "no number"})


@pytest.mark.parametrize("name", [name for name in DEFINITIONS if name in arrays.__all__])
def test_an_array_function_rounds_its_scalar_function(name):
    definition, function = DEFINITIONS[name], getattr(arrays, name)
    given = typical(definition)
    twice = {
        key: value if key in ("method", "constant", "alternative") else [value, value] for key, value in given.items()
    }
    assert function(**twice).tolist() == [float(definition.call(**given))] * 2
    assert pickle.loads(pickle.dumps(function)) is function and pickle.loads(pickle.dumps(definition)) is definition
    with pytest.raises(TypeError, match=name):
        function(**given, digits=5)


def test_the_bounds_that_arrays_gained():
    sizes, errors = np.array([0, 5, 98]), np.array([[0.0], [0.02]])
    assert arrays.compression_upper(2, 100, sizes, "0.05").tolist() == [
        float(exactbound.compression_upper(2, 100, size, "0.05")) for size in sizes
    ]
    options = {"constant": "xi", "draws": 1000, "draws_delta": "0.01"}
    assert arrays.pac_bayes_upper(errors, [5, np.inf], 100, confidence="0.95", **options).tolist() == [
        [float(exactbound.pac_bayes_upper(error, 5, 100, "0.05", **options)), 1] for error in errors.flat
    ]
    assert arrays.catoni_upper(0.02, 5, 100, 0.05, [0.5, 2], rounding="down").tolist() == [
        exactbound.catoni_upper(0.02, 5, 100, 0.05, c).to_float("down") for c in (0.5, 2)
    ]
    with pytest.raises(InvalidInput, match=r"k must be at most m - size = 1.*at result\[1\]"):
        arrays.compression_upper(2, 100, [5, 99], 0.05)
    with pytest.raises(InvalidInput, match="both draws and draws_delta"):
        arrays.pac_bayes_upper([0.02], 5, 100, 0.05, draws=10)


def test_the_types_of_arrays_are_current():
    assert array_types.STUB.read_text(encoding="utf-8") == array_types.stub(), "run python scripts/array_types.py"


def test_a_type_checker_knows_what_arrays_take_and_give(tmp_path):
    accepted = """
import numpy as np
from numpy.typing import NDArray
import exactbound as eb
from exactbound import arrays

one: np.float64 = arrays.binomial_upper(38, 100, "0.05")
many: NDArray[np.float64] = arrays.occam_upper(np.arange(3), [[10], [20]], confidence=0.95, prior=eb.size_prior(3, 7))
lower, upper = arrays.binomial_interval(range(5), 10, 0.05, method="chernoff", rounding="nearest")
widths: NDArray[np.float64] = upper - lower + arrays.catoni_upper(lower, 5, 100, 0.05, 1)
"""
    refused = [
        "arrays.binomial_upper(object(), None, print)",
        "arrays.binomial_upper([1], 10, 0.05, method='wald')",
        "arrays.binomial_cdf([1], 10)",
        "text: str = arrays.gaussian_tail([1.0])",
        "arrays.kl_budget(100, 0.05)",
    ]
    assert lines_refused(accepted, refused, tmp_path) == refused
