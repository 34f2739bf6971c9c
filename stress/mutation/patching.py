"""Puts a mutant into a process that has already imported the library."""

import ast
import gc
from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from stress.mutation.generation import Generated


def live_functions(files: Set[str]) -> dict[tuple[str, str], list[FunctionType]]:
    """The functions from these files, by file and qualified name, however they are wrapped or imported."""
    found = defaultdict(list)
    for each in gc.get_objects():
        if type(each) is FunctionType and each.__code__.co_filename in files:
            found[each.__code__.co_filename, each.__code__.co_qualname].append(each)
    return found


def live_caches() -> list[Any]:
    """The library's caches. What they kept from the true code would hide a mutant."""
    kind = type(cache(int))
    return [each for each in gc.get_objects() if type(each) is kind and each.__module__.startswith("exactbound")]


def install(mutant: Generated, tree: ast.Module, functions: list[FunctionType]) -> None:
    """Changes the functions, and the tree, for the rest of the process."""
    definition = mutant.path[0]
    assert isinstance(definition, ast.FunctionDef)
    first_line = min([definition.lineno, *(node.lineno for node in definition.decorator_list)])
    (function,) = (each for each in functions if each.__code__.co_firstlineno == first_line)
    if function.__code__.co_freevars:
        # A method must keep its closure, even if the mutant drops its call of super().
        definition.body.append(ast.Expr(ast.Name("__class__", ast.Load())))
    with mutant.applied():
        module = compile(ast.fix_missing_locations(tree), function.__code__.co_filename, "exec", dont_inherit=True)
    place = mutant.function, first_line
    (function.__code__,) = (code for code in _codes(module) if (code.co_qualname, code.co_firstlineno) == place)


def _codes(code: CodeType) -> Iterator[CodeType]:
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield each
            yield from _codes(each)
