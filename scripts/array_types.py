"""Writes the types of exactbound.arrays, whose functions a type checker cannot see being derived."""

import inspect
from pathlib import Path

from exactbound import arrays
from exactbound.arrays.derived import ARRAY_FUNCTIONS

STUB = Path(arrays.__file__).with_suffix(".pyi")
_HEAD = """# Written by scripts/array_types.py from the declarations. Do not edit.
# ruff: noqa: E501
# mypy: disable-error-code="overload-overlap"
# fmt: off
from collections.abc import Sequence
from concurrent.futures import Executor
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, Protocol, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from exactbound.results.enclosure import Enclosure
from exactbound.results.endpoint import Mpf
from exactbound.results.rounding import Rounding

class _Column(Protocol):
    def __array__(self) -> Any: ...

_Scalar: TypeAlias = float | str | Decimal | Fraction | np.integer[Any] | np.floating[Any] | Enclosure | Mpf
_Plain: TypeAlias = _Scalar | NDArray[np.integer[Any] | np.floating[Any] | np.str_ | np.object_] | Sequence[_Plain]
_Values: TypeAlias = _Plain | _Column | Sequence[_Values]
"""
# What goes in, and what then comes out. A pandas object gives one of its own type.
_OVERLOADS = (("_Scalar", "np.float64"), ("_Plain", "NDArray[np.float64]"), ("_Values", "Any"))


def stub() -> str:
    blocks = [_HEAD, f"__all__ = {arrays.__all__}\n".replace("'", '"'), "has_kernel: bool\n"]
    for name, function in sorted(ARRAY_FUNCTIONS.items()):
        signature = inspect.signature(function)
        blocks.append("".join(f"@overload\ndef {name}{_typed(signature, *types)}: ...\n" for types in _OVERLOADS))
    return "\n".join(blocks)


def _typed(signature: inspect.Signature, values: str, floats: str) -> str:
    pieces: list[str] = []
    for parameter in signature.parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in pieces:
            pieces.append("*")
        default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
        pieces.append(f"{parameter.name}: {parameter.annotation.replace('Values', values)}{default}")
    return f"({', '.join(pieces)}) -> {signature.return_annotation.replace('Floats', floats)}".replace("'", '"')


if __name__ == "__main__":
    STUB.write_text(stub(), encoding="utf-8")
