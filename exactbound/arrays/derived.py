"""Makes an array function, with its signature and its docstring, from a declaration."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any

from exactbound.arrays.evaluation import evaluate
from exactbound.declarations.definitions import Definition, TwoSided, sides_of
from exactbound.declarations.parameters import OneOf, Parameter
from exactbound.registry import DECLARED
from exactbound.results.enclosure import SAFE_ROUNDING

_KEYWORD = inspect.Parameter.KEYWORD_ONLY
_OWN_PARAMETERS = (
    inspect.Parameter("rounding", _KEYWORD, default=None, annotation="Rounding | None"),
    inspect.Parameter("executor", _KEYWORD, default=None, annotation="Executor | None"),
    inspect.Parameter("workers", _KEYWORD, default=1, annotation="int"),
)
_DOCSTRING = """{summary}

This is `exactbound.{name}` for each element, correctly rounded to a float. The arguments broadcast together.

Parameters
----------
{parameters}
rounding : {{"down", "up", "nearest"}}, optional
    By default {rounding}.
executor : concurrent.futures.Executor, optional
    Spreads the elements that the compiled kernel does not take, and changes no result.
workers : int, default 1
    The threads for the compiled kernel, or -1 for all cores. It changes no result.

Returns
-------
{returns} of float64
    A Series or a DataFrame if an argument is one, with its labels; a scalar if all arguments are.

Raises
------
InvalidInput
    For a bad or missing element, NaN included. The message gives its position.

Notes
-----
See `exactbound.{name}` for the formula, and for what must be fixed beforehand.

Examples
--------
>>> import exactbound
>>> from exactbound import arrays
>>> {results} = arrays.{name}([{first}, {first}]{rest})
>>> bool({last}[0] == float(exactbound.{name}({first}{rest}){side}))
True
"""


def _array_function(declared: Definition | TwoSided) -> Callable[..., Any]:
    signature = _signature(declared)

    def function(*arguments: object, **keywords: object) -> Any:
        try:
            given: dict[str, Any] = signature.bind(*arguments, **keywords).arguments
        except TypeError as error:
            raise TypeError(f"{declared.name}(): {error}") from None
        options = {each.name: given.pop(each.name, each.default) for each in _OWN_PARAMETERS}
        results = evaluate(declared, given, **options)
        return results if isinstance(declared, TwoSided) else results[0]

    function.__name__ = function.__qualname__ = declared.name
    function.__module__, function.__doc__ = "exactbound.arrays", _docstring(declared, signature)
    function.__signature__ = signature  # type: ignore[attr-defined]
    return function


def _by_name(declared: Definition | TwoSided) -> dict[str, Parameter[Any]]:
    return {parameter.name: parameter for parameter in sides_of(declared)[0].all_parameters}


def _signature(declared: Definition | TwoSided) -> inspect.Signature:
    """The scalar function's, with arrays for its numbers, and no `digits`."""
    by_name, parameters = _by_name(declared), []
    for scalar in inspect.signature(declared.call).parameters.values():
        if scalar.name not in by_name:
            continue
        if choices := by_name[scalar.name].domain.choices:
            parameters.append(scalar.replace(annotation=f"Literal{list(choices)}"))
        else:
            parameters.append(scalar.replace(annotation="Values | None" if scalar.default is None else "Values"))
    returns = "tuple[Floats, Floats]" if isinstance(declared, TwoSided) else "Floats"
    return inspect.Signature([*parameters, *_OWN_PARAMETERS], return_annotation=returns)


def _docstring(declared: Definition | TwoSided, signature: inspect.Signature) -> str:
    definition, by_name = sides_of(declared)[0], _by_name(declared)
    described = [
        f"{name} : {_kind(by_name[name], each.default)}\n    {by_name[name].help}"
        for name, each in signature.parameters.items()
        if name in by_name
    ]
    needed = [by_name[each.name] for each in definition.parameters if isinstance(each, OneOf) or not each.optional]
    first, *rest = needed
    is_interval = isinstance(declared, TwoSided)
    return _DOCSTRING.format(
        name=declared.name,
        summary=textwrap.fill((inspect.getdoc(declared.call) or "").partition("\n\n")[0], 116),
        parameters="\n".join(described),
        rounding="outward" if is_interval else repr(SAFE_ROUNDING[definition.side]),
        returns="lower, upper : ndarray" if is_interval else "ndarray",
        results="lower, upper" if is_interval else "values",
        last="upper" if is_interval else "values",
        side=".upper" if is_interval else "",
        first=repr(first.typical),
        rest="".join(f", {parameter.name}={parameter.typical!r}" for parameter in rest),
    )


def _kind(parameter: Parameter[Any], default: object) -> str:
    choices = parameter.domain.choices
    kind = "{" + ", ".join(map(repr, choices)) + "}" if choices else "array_like"
    return kind if default is inspect.Parameter.empty else f"{kind}, optional"


ARRAY_FUNCTIONS = {
    name: _array_function(declared)
    for name, declared in DECLARED.items()
    if isinstance(declared, Definition | TwoSided) and sides_of(declared)[0].in_arrays
}
