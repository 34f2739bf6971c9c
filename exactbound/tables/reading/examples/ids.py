"""Refuses missing and repeated ids, and joins two models' outcomes by theirs."""

from array import array
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, count
from operator import ne
from typing import TypeAlias

from exactbound.declarations.theorems import counted
from exactbound.errors import InvalidInput
from exactbound.files.table import Caution, quoted
from exactbound.tables.reading.examples.tallies import Tally
from exactbound.tables.reading.repeats import repeated_hashes

# An id alone, or after its data set.
Id: TypeAlias = str | tuple[str, str]


class Ids:
    """The ids of one source, in order."""

    def __init__(self, place: Callable[[int], str], unit: str) -> None:
        """`place` names a line, to start a message. `unit` is what lines are called."""
        self._place, self._unit = place, unit
        # A set of a million ids would take several times the memory, and as long as all the rest of the reading.
        self._hashes = array("q")
        self._batches: list[tuple[Sequence[int], str | Sequence[Id]]] = []

    def add(self, lines: Sequence[int], ids: Sequence[str], datasets: Sequence[str] | None = None) -> None:
        """An id may come once in each data set."""
        keys: Sequence[Id] = ids if datasets is None else list(zip(datasets, ids, strict=True))
        self._hashes.fromlist(list(map(hash, keys)))
        joined = "\n".join(ids)
        splits_back = datasets is None and joined.count("\n") == len(ids) - 1
        self._batches.append((lines, joined if splits_back else keys))

    def numbered(self) -> Iterator[tuple[int, Id]]:
        """Each id, after its line."""
        for lines, ids in self._batches:
            yield from zip(lines, ids.split("\n") if isinstance(ids, str) else ids, strict=True)

    def check_distinct(self) -> None:
        """Call this after the last `add`. Equal hashes only raise a suspicion, which the ids themselves settle."""
        suspects = set(repeated_hashes(self._hashes))
        first: dict[Id, int] = {}
        for line, example in self.numbered() if suspects else ():
            if example in first:
                raise InvalidInput(
                    f"{self._place(line)}: the id {_shown(example)} is also in {self._unit} {first[example]}; "
                    "an example may count only once, so remove the repeats, "
                    "or name the column that tells them apart with --column 'id=HEADER'. "
                    "If the column does not name the examples, give --column id="
                )
            if hash(example) in suspects:
                first[example] = line


@dataclass
class Run:
    """One model's outcome on each example, in order. Any reader can fill one."""

    source: str
    place: Callable[[int], str]
    ids: Ids | None  # checked to be distinct
    lines: list[int] = field(default_factory=list)
    wrong: bytearray = field(default_factory=bytearray)  # 1 if wrong, and 0 if right
    # What the other run must share, example by example, such as the truth or a hash of the document.
    evidence: list[Hashable] = field(default_factory=list)
    evidence_name: str = "truth"


def join(a: Run, b: Run, notes: list[str]) -> Tally:
    """The tally of the two models, over examples that are paired by id, or failing that by position."""
    if a.ids is None or b.ids is None:
        order: Sequence[int] = _by_position(a, b)
        remedy = "if the rows are in another order, give each file an id column"
        notes.append(
            Caution(
                f"{a.source} and {b.source} have no id column, so their rows were paired by position. "
                "The truths agree, but that cannot show that the order is the same"
            )
        )
    else:
        rows_a, rows_b = ({example: row for row, (_, example) in enumerate(ids.numbered())} for ids in (a.ids, b.ids))
        _check_all_in(a, rows_a, b, rows_b)
        _check_all_in(b, rows_b, a, rows_a)
        order = list(map(rows_b.__getitem__, rows_a))
        remedy = "both models must be tested on the same examples, under the same ids"
    if a.evidence and b.evidence:
        for row in compress(count(), map(ne, a.evidence, map(b.evidence.__getitem__, order))):
            raise InvalidInput(
                f"{a.place(a.lines[row])}: the {a.evidence_name} is {quoted(str(a.evidence[row]))}, but "
                f"{quoted(str(b.evidence[order[row]]))} in {b.place(b.lines[order[row]])}; {remedy}"
            )
    tally = Tally(2)
    tally.add([bytes(a.wrong), bytes(map(b.wrong.__getitem__, order))])
    return tally


def _by_position(a: Run, b: Run) -> range:
    for lacking, other in ((a, b), (b, a)):
        if other.ids is not None:
            raise InvalidInput(
                f"{lacking.source}: has no id column, though {other.source} has; add one, name it with "
                "--column 'id=HEADER', or pair the rows by position with --column id="
            )
    if not (a.evidence and b.evidence):
        raise InvalidInput(
            f"{a.source} and {b.source} have no id column, and without a {a.evidence_name} in both nothing shows that "
            "their rows match; add ids, name them with --column 'id=HEADER', or put both models in one file"
        )
    if len(a.wrong) != len(b.wrong):
        raise InvalidInput(
            f"{a.source} has {counted(len(a.wrong), 'example')} and {b.source} has {len(b.wrong)}; "
            "both models must be tested on the same examples"
        )
    return range(len(a.wrong))


def _check_all_in(run: Run, rows: Mapping[Id, int], other: Run, other_rows: Mapping[Id, int]) -> None:
    if absent := [example for example in rows if example not in other_rows]:
        example, line = absent[0], run.lines[rows[absent[0]]]
        more = f", nor are {counted(len(absent) - 1, 'other')}" if len(absent) > 2 else ""
        raise InvalidInput(
            f"{run.place(line)}: the id {_shown(example)} is not in {other.source}{more}; "
            "both models must be tested on the same examples, under the same ids"
        )


def _shown(example: Id) -> str:
    return quoted(example) if isinstance(example, str) else f"{quoted(example[1])} of {quoted(example[0])}"
