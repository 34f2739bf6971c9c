"""Digests by which a later run can tell that a file, or a user's function, has changed."""

import dis
import hashlib
import inspect
import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from numbers import Number
from pathlib import Path
from types import CodeType, FunctionType, MethodType
from typing import Any

import numpy as np

from exactbound.results.enclosure import Enclosure

_ASSIGNMENTS = ("STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR")


def digest(content: object) -> str:
    """Of bytes, or of anything that JSON can hold."""
    data = content if isinstance(content, bytes) else json.dumps(content, sort_keys=True).encode()
    return hashlib.sha256(data).hexdigest()


def source_digest(function: Any) -> str | None:
    """Of the file that defines the function, if there is one."""
    while isinstance(function, partial):
        function = function.func
    try:
        defined = inspect.unwrap(function) if inspect.isroutine(function) else type(function)
        return digest(Path(inspect.getfile(defined)).read_text(errors="replace").encode())
    except (OSError, TypeError, ValueError):
        return None


def function_digest(function: object) -> str:
    """Of its code, the functions of its own module that it names, and the numbers, text and arrays that they read.

    Lists, dictionaries and variables that the code assigns to are left out, since they are often caches or counters.
    """
    return digest(list(_parts(function, set(), None)))


def _parts(thing: Any, seen: set[int], module: str | None) -> Iterator[str]:
    """`module` is that of the function which names the thing, or None if the thing was handed over."""
    if isinstance(thing, int):
        yield hex(thing)
    elif thing is None or isinstance(thing, Number | str | bytes | range | Enclosure):
        yield repr(thing)
    elif isinstance(thing, np.ndarray) and not thing.dtype.hasobject:
        yield f"{thing.dtype} {thing.shape} {digest(thing.tobytes())}"
    elif isinstance(thing, tuple):
        yield f"tuple of {len(thing)}"
        for item in thing:
            yield from _parts(item, seen, module)
    elif isinstance(thing, frozenset):
        yield from sorted(part for item in thing for part in _parts(item, seen, module))
    elif isinstance(thing, CodeType):
        yield from _parts((thing.co_code, thing.co_names, thing.co_consts), seen, module)
    elif callable(thing) and not isinstance(thing, type) and id(thing) not in seen:
        seen.add(id(thing))
        yield from _callable_parts(thing, seen, module)


def _callable_parts(thing: Any, seen: set[int], module: str | None) -> Iterator[str]:
    if isinstance(thing, partial):
        yield from _parts((thing.func, thing.args, tuple(sorted(thing.keywords.items()))), seen, None)
    elif isinstance(thing, MethodType):
        yield from _method_parts(thing.__func__, thing.__self__, seen, module)
    elif isinstance(thing, FunctionType) and module in (None, thing.__module__):
        yield from _function_parts(thing, seen)
    elif hasattr(thing, "__wrapped__"):
        yield from _parts(thing.__wrapped__, seen, module)
    elif isinstance(type(thing).__call__, FunctionType) and module in (None, type(thing).__module__):
        yield from _method_parts(type(thing).__call__, thing, seen, module)
    else:
        yield str(getattr(thing, "__qualname__", type(thing).__qualname__))


def _method_parts(method: Any, owner: object, seen: set[int], module: str | None) -> Iterator[str]:
    assigned = _names(method.__code__, _ASSIGNMENTS) if isinstance(method, FunctionType) else set()
    attributes = tuple(item for item in sorted(getattr(owner, "__dict__", {}).items()) if item[0] not in assigned)
    yield from _parts((method, attributes), seen, module)


def _function_parts(function: FunctionType, seen: set[int]) -> Iterator[str]:
    code = function.__code__
    assigned = _names(code, _ASSIGNMENTS)
    keywords = tuple(sorted((function.__kwdefaults__ or {}).items()))
    yield from _parts((code, function.__defaults__, keywords), seen, None)
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        if name not in assigned:
            # A cell is empty until its variable is first set.
            with suppress(ValueError):
                yield from _parts(cell.cell_contents, seen, None)
    for name in sorted(_names(code, ("LOAD_GLOBAL",)) - assigned):
        yield from _parts(function.__globals__.get(name), seen, function.__module__)


def _names(code: CodeType, operations: tuple[str, ...]) -> set[str]:
    """The names on which the code, or a function inside it, does one of these operations."""
    names = {step.argval for step in dis.get_instructions(code) if step.opname in operations}
    return names.union(*(_names(inner, operations) for inner in code.co_consts if isinstance(inner, CodeType)))
