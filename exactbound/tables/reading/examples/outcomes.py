"""Keeps what pairs two models' examples: a tally that they share, or else their ids."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, count
from operator import ne

from exactbound.errors import InvalidInput
from exactbound.files.table import quoted
from exactbound.tables.model import Disagreements, Outcomes
from exactbound.tables.reading.examples.tallies import Tally


@dataclass
class KeptRows:
    """The examples of one tally, with distinct ids. They are put in the order of those when first asked for."""

    place: Callable[[int], str]
    wrong: list[bytearray]  # by model
    lines: list[int] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    truths: list[Hashable] = field(default_factory=list)  # empty if the table has none

    def include(self, other: "KeptRows") -> None:
        self.lines += other.lines
        self.ids += other.ids
        self.truths += other.truths
        for ours, theirs in zip(self.wrong, other.wrong, strict=True):
            ours += theirs

    @cached_property
    def in_order(self) -> "KeptRows":
        order = sorted(range(len(self.ids)), key=self.ids.__getitem__)
        wrong = [bytearray(map(each.__getitem__, order)) for each in self.wrong]
        truths = [self.truths[row] for row in order] if self.truths else []
        return KeptRows(self.place, wrong, [self.lines[row] for row in order], [self.ids[row] for row in order], truths)


@dataclass(frozen=True, eq=False)
class ExampleOutcomes:
    tally: Tally
    model: int
    rows: KeptRows | None

    def against(self, other: Outcomes) -> Disagreements | None:
        if not isinstance(other, ExampleOutcomes):
            return None
        if other.tally is self.tally:
            return self.tally.disagreements(self.model, other.model)
        if self.rows is None or other.rows is None or self.rows.in_order.ids != other.rows.in_order.ids:
            return None
        a, b = self.rows.in_order, other.rows.in_order
        for row in compress(count(), map(ne, a.truths, b.truths)):
            raise InvalidInput(
                f"{a.place(a.lines[row])}: the truth is {quoted(str(a.truths[row]))}, but {quoted(str(b.truths[row]))} "
                f"for the same id in {b.place(b.lines[row])}; test both models on the same examples under the same "
                "ids, or compare them unpaired with --column id="
            )
        both = Tally(2)
        both.add([bytes(a.wrong[self.model]), bytes(b.wrong[other.model])])
        return both.disagreements(0, 1)
