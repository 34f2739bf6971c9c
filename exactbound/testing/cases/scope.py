"""Which arguments the code under test can take: those of its float type, up to a number of examples."""

from fractions import Fraction
from functools import cache
from typing import NamedTuple

from exactbound.declarations.definitions import Definition
from exactbound.errors import InvalidInput
from exactbound.inputs import read_count
from exactbound.testing.calls import Arguments, counts_among, takes_counts
from exactbound.testing.dtypes import FLOAT64, Dtype, read_dtype


class Scope(NamedTuple):
    dtype: Dtype = FLOAT64
    max_examples: int | None = None

    @staticmethod
    def read(function: Definition, dtype: object, max_examples: object, prefix: str = "") -> "Scope":
        chosen = read_dtype(f"{prefix}dtype", dtype)
        if max_examples is None:
            return Scope(chosen)
        name = f"{prefix}max-examples" if prefix else "max_examples"
        if not takes_counts(function) and not _shapes(function):
            raise InvalidInput(f"{function.name} has no number of examples and no shapes, so it takes no {name}")
        return Scope(chosen, read_count(name, max_examples, 1))

    @property
    def greatest_count(self) -> int:
        """The greatest to draw. Up to 2^bits the type holds every whole number, so k + 1 and m − k are exact too."""
        whole = 1 << self.dtype.bits
        return whole if self.max_examples is None else min(whole, self.max_examples)

    def is_too_large(self, function: Definition, arguments: Arguments) -> bool:
        """Whether a count exceeds `max_examples`, or a + b − 1 does: Beta(k + 1, m − k) stands for m examples."""
        if self.max_examples is None:
            return False
        shapes = sum(Fraction(arguments[index]) for index in _shapes(function))
        return max((*counts_among(function, arguments), shapes - 1)) > self.max_examples


WIDEST = Scope()


@cache
def _shapes(function: Definition) -> tuple[int, ...]:
    """The places of the shape parameters. They are the only real arguments that must be above 0."""
    places = []
    for index, parameter in enumerate(function.audited):
        try:
            parameter.read(0)
        except InvalidInput:
            if parameter.domain.kind == "real":
                places.append(index)
    return tuple(places)
