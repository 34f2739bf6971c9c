"""The sets of values that a parameter can take. Each reads a value exactly, from any source, or refuses it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Generic, Literal, TypeVar

from exactbound.inputs import (
    read_choice,
    read_count,
    read_delta,
    read_nonnegative,
    read_positive,
    read_probability,
    read_real,
    read_shape,
    read_threshold,
)

Value = TypeVar("Value", covariant=True)
_Choice = TypeVar("_Choice", bound=str)


@dataclass(frozen=True, eq=False)
class Domain(Generic[Value]):
    read: Callable[[str, object], Value]  # takes the name that a refusal should use
    # How a value is written, which is what a reader of files needs to know.
    kind: Literal["count", "probability", "real", "choice"]
    choices: tuple[str, ...] = ()
    spellings: Mapping[str, str] = field(default_factory=dict)  # other ways to write a choice in a file


def one_of(choices: tuple[_Choice, ...], spellings: Mapping[str, _Choice] | None = None) -> Domain[_Choice]:
    return Domain(partial(read_choice, choices=choices), "choice", choices, spellings or {})


COUNT = Domain(read_count, "count")
POSITIVE_COUNT = Domain(partial(read_count, least=1), "count")
WHOLE_NUMBER = Domain(read_threshold, "count")
PROBABILITY = Domain(read_probability, "probability")
POSITIVE_PROBABILITY = Domain(lambda name, value: read_delta(value, name), "probability")
POSITIVE = Domain(read_positive, "real")
SHAPE = Domain(read_shape, "real")
UP_TO_INFINITY = Domain(partial(read_nonnegative, infinite=True), "real")
REAL_OR_INFINITE = Domain(partial(read_real, infinite=True), "real")
