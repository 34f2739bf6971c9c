"""A reference page for each public module, from its docstrings."""

import importlib
import inspect
from collections.abc import Iterator
from typing import Any

from numpydoc.docscrape import NumpyDocString

import exactbound
from exactbound.bounds.margin import MarginBound
from exactbound.tables.checking.report import CheckedTable
from exactbound.tables.comparison import Comparison
from manual.markdown import fenced, page, prose, table

# Each module's page, and what stands under its title.
MODULES = {
    "exactbound": "The bounds, the distributions and their results. All keep the [contract](../reference.md).",
    "exactbound.math": "Functions for [formulas of results](../rules/arithmetic.md).",
    "exactbound.arrays": "Each takes the arguments of the [function of the same name](exactbound.md) as arrays. "
    "See the [rules for arrays](../rules/arrays.md). The first is shown in full.",
    "exactbound.tables": "Start from [a benchmark table](../guides/benchmark-table.md).",
    "exactbound.testing": "Start from [auditing a library](../guides/audit-in-ci.md). "
    "`REGIMES` has the names of the [regimes](../formats/vector-files.md#regimes).",
    "exactbound.tightness": "Start from [checking your own bound](../guides/check-your-bound.md).",
    "exactbound.models": "Start from [bounds for a fitted model](../guides/scikit-learn.md).",
}
# Classes that public functions return, and whose own names are not public.
_RESULTS: dict[str, list[type]] = {"exactbound": [MarginBound], "exactbound.tables": [CheckedTable, Comparison]}
_LISTS = ("Parameters", "Attributes", "Returns", "Yields", "Raises", "Warns")


def module_page(name: str) -> str:
    module = importlib.import_module(name)
    things = {member: getattr(module, member) for member in module.__all__}
    things |= {result.__name__: result for result in _RESULTS.get(name, [])}
    members = {member: things[member] for member in sorted(things, key=str.lower) if callable(things[member])}
    if name == "exactbound.arrays":
        # The rest of each docstring is derived from the scalar function's.
        rows = [(f"`{member}{_signature(thing)}`", _summary(thing)) for member, thing in members.items()]
        contents, members = table(("function", "value"), rows), dict([next(iter(members.items()))])
    else:
        rows = [(f"[`{member}`](#{member.lower()})", _summary(thing)) for member, thing in members.items()]
        contents = table(("name", "what it is"), rows)
    entries = [block for member, thing in members.items() for block in _entry(member, thing, "##")]
    shared = inspect.cleandoc(module.__doc__ or "").partition("\n\n")[2]
    return page([f"# `{name}`", MODULES[name], prose(shared), contents, *entries])


def methods(cls: type) -> dict[str, Any]:
    """The public methods and properties that the library gives a class."""
    own = [base for base in cls.__mro__ if base.__module__.startswith("exactbound")]
    members = {name: member for base in reversed(own) for name, member in vars(base).items()}
    written = {name: member.fget if isinstance(member, property) else member for name, member in members.items()}
    return {
        name: member
        for name, member in written.items()
        if not name.startswith("_") and inspect.isfunction(member) and member.__module__.startswith("exactbound")
    }


def _docstring(thing: Any) -> Any:
    return NumpyDocString(inspect.cleandoc(thing.__doc__))


def _summary(thing: Any) -> str:
    return prose(" ".join(_docstring(thing)["Summary"]))


def _signature(function: Any) -> str:
    """Without types, which the list of parameters gives in words."""
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


def _entry(name: str, thing: Any, level: str, is_property: bool = False) -> Iterator[str]:
    sections = _docstring(thing)
    yield f"{level} `{name}`"
    # Most classes are results, which users do not construct.
    if not is_property and (sections["Parameters"] or not inspect.isclass(thing)):
        yield fenced("text", name + _signature(thing))
    yield _summary(thing)
    yield prose("\n".join(sections["Extended Summary"]))
    for title in _LISTS:
        if sections[title]:
            yield f"**{title}**"
            yield "\n".join(map(_item, sections[title]))
    yield prose("\n".join(sections["Notes"]))
    if sections["See Also"]:
        yield "See also " + ", ".join(f"`{other}`" for names, _ in sections["See Also"] for other, _ in names) + "."
    if sections["Examples"]:
        yield fenced("pycon", "\n".join(sections["Examples"]))
    if inspect.isclass(thing):
        attributes = {name for entry in sections["Attributes"] for name in entry.name.split(", ")}
        for method_name, method in methods(thing).items():
            if method_name not in attributes and not _is_described_with_a_base(thing, method_name):
                is_attribute = isinstance(getattr(thing, method_name), property)
                yield from _entry(f"{name}.{method_name}", method, "###", is_attribute)


def _is_described_with_a_base(cls: type, method_name: str) -> bool:
    return any(base.__name__ in exactbound.__all__ and hasattr(base, method_name) for base in cls.__mro__[1:])


def _item(entry: Any) -> str:
    label = " ".join(filter(None, [entry.name and f"`{entry.name}`", entry.type and f"*{prose(entry.type)}*"]))
    return f"- {label}: {prose(' '.join(line.strip() for line in entry.desc))}".removesuffix(": ")
