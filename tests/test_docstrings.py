"""Every public function and class explains itself in NumPy's style, and its example runs."""

import doctest
import importlib
import inspect

import pytest

from manual.api import methods
from tests.released.recording import MODULES
from tests.test_docs import FLAGS

PUBLIC = {
    f"{module.__name__}.{name}": thing
    for module in map(importlib.import_module, [*MODULES, "exactbound.math"])
    for name in module.__all__
    if callable(thing := getattr(module, name))
}


def section(docstring, title):
    return docstring.partition(f"\n{title}\n{'-' * len(title)}\n")[2].partition("\n---")[0]


def assert_parameters_are_described(function, docstring):
    lines = section(docstring, "Parameters").splitlines()
    described = {name for line in lines if " : " in line for name in line.partition(" : ")[0].split(", ")}
    assert described == set(inspect.signature(function).parameters) - {"self"}, function.__name__


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_is_described(name):
    thing = PUBLIC[name]
    docstring = inspect.cleandoc(thing.__doc__)
    assert ">>> " in section(docstring, "Examples")
    if inspect.isclass(thing):
        for method in methods(thing).values():
            assert_parameters_are_described(method, inspect.cleandoc(method.__doc__))
    else:
        assert_parameters_are_described(thing, docstring)
        assert any(section(docstring, title) for title in ("Returns", "Yields", "Raises"))


@pytest.mark.parametrize("name", [name for name, thing in PUBLIC.items() if not inspect.isclass(thing)])
def test_a_signature_shows_short_names_for_its_types(name):
    signature = str(inspect.signature(PUBLIC[name]))
    assert not any(noise in signature for noise in ("typing.", "exactbound.", "collections.", "Union["))


@pytest.mark.parametrize("name", PUBLIC)
def test_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    thing, runner = PUBLIC[name], doctest.DocTestRunner(optionflags=FLAGS)
    for each in [thing, *(methods(thing).values() if inspect.isclass(thing) else [])]:
        runner.run(doctest.DocTestParser().get_doctest(each.__doc__ or "", {}, name, None, 0))
    assert runner.tries and not runner.failures
