"""A theorem: its bounds, and what a statement of them must say."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from exactbound.declarations.definitions import UNIT, Definition, Range
from exactbound.declarations.parameters import OneOf, Parameter, Role, members_of
from exactbound.results.enclosure import Side


class Command(NamedTuple):
    """What a theorem needs for a command that takes just its parameters."""

    summary: str
    example: str
    # Words the arguments, given by name: counts as integers, and the others as they were typed.
    evidence: Callable[[Mapping[str, Any]], str]


@dataclass(frozen=True, eq=False, kw_only=True)
class Theorem:
    name: str
    title: str
    classifier: str  # whom it is about
    assumption: str  # what must be fixed beforehand
    quantity: str = "true error"
    range: Range = UNIT
    sampling: str = "independent draws from one distribution"
    remark: str | None = None  # a further sentence for whoever reads its result
    upper: Definition | None = None  # None if it takes more than scalars
    lower: Definition | None = None
    one_event: bool = False  # whether both sides hold or fail as one, so that each has the whole δ
    set_aside: Parameter[int] | None = None  # how many of the examples the result is not counted on
    rules_out: tuple[Parameter[Any], ...] = ()  # other theorems' inputs, whose presence would make this one false
    certificate_format: int = 1  # the first that can hold it
    command: Command | None = None

    def definition(self, side: Side) -> Definition:
        definition = self.upper if side == "upper" else self.lower
        assert definition is not None, f"the {self.title} has no {side} side"
        return definition

    @property
    def sides(self) -> tuple[Side, ...]:
        return ("upper",) if self.lower is None else ("lower", "upper")

    def parts(self, sides: int) -> int:
        """Into how many parts δ is cut, for a statement of so many sides."""
        return 1 if self.one_event else sides

    @cached_property
    def result(self) -> Parameter[Any]:
        return self._only("result")

    @cached_property
    def examples(self) -> Parameter[int]:
        return self._only("examples")

    @property
    def takes_count(self) -> bool:
        return self.result.domain.kind == "count"

    @cached_property
    def inputs(self) -> dict[str, Parameter[Any]]:
        """What a row of a table adds to its result and its examples, by name."""
        return {each.name: each for each in self.definition("upper").all_parameters if each.role == "input"}

    @cached_property
    def needs(self) -> list[list[str]]:
        """Groups of inputs, from each of which a row must have one."""
        entries = [each for each in self.definition("upper").parameters if isinstance(each, OneOf) or not each.optional]
        return [[member.name for member in members_of(entry)] for entry in entries if entry.name in self.inputs]

    def trials(self, examples: int, inputs: Mapping[str, Any]) -> int:
        """The examples that the result is counted on."""
        return examples if self.set_aside is None else examples - int(inputs[self.set_aside.name])

    def _only(self, role: Role) -> Parameter[Any]:
        (parameter,) = (each for each in self.definition("upper").all_parameters if each.role == role)
        return parameter


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"
