"""What a table holds: its rows' exact inputs, and the numbers printed for them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from exactbound.declarations.theorems import Theorem
from exactbound.results.enclosure import Side

Quantity: TypeAlias = Literal["error", "accuracy"]


class Rate(NamedTuple):
    """A reported rate. It stands for every rate at most `within` from `value`, both fractions of 1."""

    quantity: Quantity
    value: str
    within: str
    written: str


class Outcome(NamedTuple):
    """How a classifier did."""

    errors: tuple[int, int] | None  # the fewest and the most, where the theorem takes a count
    error: tuple[str, str] | None  # the least and the greatest error rate, where it takes a real number
    rate: Rate | None = None


@dataclass(frozen=True)
class Entry:
    """One classifier. Reals are text that both the library and the checker read exactly."""

    name: str
    place: str  # where it came from, to start a message
    theorem: Theorem
    examples: int
    errors: tuple[int, int] | None  # the fewest and the most; None if the theorem takes a real error
    inputs: Mapping[str, str | int] = field(default_factory=dict)  # the theorem's other arguments
    rate: Rate | None = None
    error: tuple[str, str] | None = None  # the least and the greatest error rate, if the theorem takes no count
    delta: str | None = None  # only in a grid, where each row has its own

    @property
    def trials(self) -> int:
        return self.theorem.trials(self.examples, self.inputs)

    @property
    def further_failures(self) -> dict[str, str]:
        """The inputs that add to δ, such as the chance that the draws mislead."""
        return {name: str(value) for name, value in self.inputs.items() if self.theorem.inputs[name].is_failure}

    @property
    def arguments(self) -> dict[str, str | int | list[str]]:
        """The real error, if the theorem takes one, and its other inputs. One side needs only the greatest error."""
        if self.error is None:
            return dict(self.inputs)
        result = self.error[1] if self.theorem.lower is None else list(self.error)
        return {self.theorem.result.name: result, **self.inputs}

    def worst(self, side: Side) -> int | str:
        """Both bounds rise with the result, so each side's worst is its own end of the range."""
        ends = self.errors or self.error
        assert ends is not None
        return ends[1] if side == "upper" else ends[0]


class Claim(NamedTuple):
    """One printed number."""

    side: Side  # of the error rate
    value: str  # the error rate, as a fraction
    share: Fraction  # of delta
    shown: str  # in the table's own form, without a percent sign


class Line(NamedTuple):
    entry: Entry
    claims: dict[Side, Claim]  # by the side of the quantity shown


@dataclass(frozen=True)
class Contents:
    lines: list[Line]
    delta: str | None
    simultaneous: bool
    quantity: Quantity
    percent: bool

    @property
    def unit(self) -> str:
        return "%" if self.percent else ""

    @property
    def are_losses(self) -> bool:
        return all(line.entry.theorem.name == "loss" for line in self.lines)

    @property
    def measure(self) -> str:
        """What the bounds are on, in one word."""
        return self.name_of(self.quantity)

    def name_of(self, quantity: Quantity) -> str:
        return "loss" if quantity == "error" and self.are_losses else quantity

    @property
    def subject(self) -> str:
        if self.are_losses:
            return f"true mean {self.measure}"
        return "true accuracy" if self.quantity == "accuracy" else "true error rate"

    @property
    def sides(self) -> list[Side]:
        both: tuple[Side, Side] = ("lower", "upper")
        return [side for side in both if any(side in line.claims for line in self.lines)]

    @property
    def theorems(self) -> list[Theorem]:
        return list({line.entry.theorem.name: line.entry.theorem for line in self.lines}.values())
