"""Refuses missing and repeated ids, and joins two models' outcomes by theirs."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress, count
from operator import ne
from typing import TypeAlias

from exactbound.declarations.theorems import counted
from exactbound.errors import InvalidInput
from exactbound.files.table import Caution, quoted
from exactbound.tables.reading.examples.tallies import Tally

# An id alone, or after its data set.
Id: TypeAlias = str | tuple[str, str]


class Ids:
    """The ids of one source, in order."""

    def __init__(self, place: Callable[[int], str], unit: str) -> None:
        """`place` names a line, to start a message. `unit` is what lines are called."""
        self._place, self._unit = place, unit
        self._seen: set[Id] = set()
        self._batches: list[tuple[Sequence[int], Sequence[Id]]] = []

    def add(self, lines: Sequence[int], ids: Sequence[Id]) -> None:
        expected = len(self._seen) + len(ids)
        self._seen.update(ids)
        # The garbage collector soon stops looking into a tuple of strings, but never into a list.
        self._batches.append((lines, tuple(ids)))
        if len(self._seen) < expected:
            raise self._repeat()

    def __iter__(self) -> Iterator[Id]:
        return chain.from_iterable(ids for _, ids in self._batches)

    def __contains__(self, example: Id) -> bool:
        return example in self._seen

    def _repeat(self) -> InvalidInput:
        first: dict[Id, int] = {}
        numbered = (pair for lines, ids in self._batches for pair in zip(lines, ids, strict=True))
        line, example = next(pair for pair in numbered if first.setdefault(pair[1], pair[0]) != pair[0])
        return InvalidInput(
            f"{self._place(line)}: the id {_shown(example)} is also in {self._unit} {first[example]}; an example may "
            "count only once, so remove the repeats, or name the column that tells them apart with --column 'id=HEADER'"
        )


@dataclass
class Run:
    """One model's outcome on each example, in order. Any reader can fill one."""

    source: str
    place: Callable[[int], str]
    ids: Ids | None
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
        _check_all_in(a, a.ids, b, b.ids)
        _check_all_in(b, b.ids, a, a.ids)
        order = list(map(dict(zip(b.ids, count())).__getitem__, a.ids))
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


def _check_all_in(run: Run, ids: Ids, other: Run, other_ids: Ids) -> None:
    if absent := [(line, example) for line, example in zip(run.lines, ids, strict=True) if example not in other_ids]:
        line, example = absent[0]
        more = f", nor are {counted(len(absent) - 1, 'other')}" if len(absent) > 2 else ""
        raise InvalidInput(
            f"{run.place(line)}: the id {_shown(example)} is not in {other.source}{more}; "
            "both models must be tested on the same examples, under the same ids"
        )


def _shown(example: Id) -> str:
    return quoted(example) if isinstance(example, str) else f"{quoted(example[1])} of {quoted(example[0])}"
