"""What a table holds: its rows' exact inputs, and the numbers printed for them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple, Protocol, TypeAlias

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


class Disagreements(NamedTuple):
    only_a_wrong: int
    only_b_wrong: int
    examples: int


class Group(NamedTuple):
    """The examples that some results share, and so a column of a pivoted table. None is a role that no column has."""

    dataset: str | None
    slice: str | None

    @property
    def title(self) -> str:
        return ", ".join(part for part in self if part is not None)


class Outcomes(Protocol):
    """Whether one model was right on each example."""

    def against(self, other: "Outcomes") -> Disagreements | None:
        """With this model as A. None if nothing pairs the examples of the two."""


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
    dataset: str | None = None
    slice: str | None = None
    details: Mapping[str, str] = field(default_factory=dict)  # what may tell equal names apart, the most telling first
    variant: str = ""  # the details that do
    outcomes: Outcomes | None = None
    is_success_rate: bool = False  # whether its slice names a rate, such as sensitivity, that must show as an accuracy
    remark: str | None = None  # a sentence that the caption needs for it

    @property
    def label(self) -> str:
        """The name as it is shown, which no other row of its group has."""
        return f"{self.name} ({self.variant})".lstrip() if self.variant else self.name

    @property
    def group(self) -> Group:
        return Group(self.dataset, self.slice)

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
    witness: Mapping[str, str] | None = None  # the limits from which a difference follows


class Line(NamedTuple):
    entry: Entry
    claims: dict[Side, Claim]  # by the side of the quantity shown


class Contrast(NamedTuple):
    """Bounds on the true error of line `a` minus that of line `b`."""

    purpose: Literal["baseline", "bold"]
    a: int
    b: int
    counts: Disagreements | None  # None if it comes from two separate intervals
    claims: dict[Side, Claim]  # by the side of the quantity shown


@dataclass(frozen=True)
class Style:
    """How the results are arranged, marked and titled."""

    pivot: bool = False
    compact: bool = False  # true whenever `pivot` is
    bold: bool = False
    baseline: str | None = None
    caption: str | None = None
    label: str | None = None


@dataclass(frozen=True)
class Contents:
    lines: list[Line]
    delta: str | None
    simultaneous: bool
    quantity: Quantity
    percent: bool
    style: Style = field(default_factory=Style)
    contrasts: list[Contrast] = field(default_factory=list)

    @cached_property
    def differences(self) -> dict[int, Contrast]:
        """From the baseline, by line."""
        return {each.a: each for each in self.contrasts if each.purpose == "baseline"}

    @cached_property
    def bold_lines(self) -> frozenset[int]:
        """Those not shown to be worse than another of their group."""
        worse = {each.a for each in self.contrasts if each.purpose == "bold"}
        return frozenset(range(len(self.lines))) - worse if self.style.bold else frozenset()

    @cached_property
    def has_variants(self) -> bool:
        return any(line.entry.variant for line in self.lines)

    @cached_property
    def has_groups(self) -> bool:
        return any(line.entry.group != Group(None, None) for line in self.lines)

    @property
    def unit(self) -> str:
        return "%" if self.percent else ""

    @cached_property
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

    @cached_property
    def theorems(self) -> list[Theorem]:
        return list({line.entry.theorem.name: line.entry.theorem for line in self.lines}.values())
