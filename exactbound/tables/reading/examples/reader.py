"""One pass over a table that has a row for each example."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count
from operator import ne
from typing import NamedTuple

from exactbound.errors import InvalidInput
from exactbound.files.number_text import DecimalMark
from exactbound.files.reader import SUMMARIES
from exactbound.files.table import Batch, Caution, Table, all_clean, column_key, quoted
from exactbound.tables.model import Group
from exactbound.tables.reading.examples.ids import Ids, Run
from exactbound.tables.reading.examples.labels import Labels
from exactbound.tables.reading.examples.roles import Model, Roles
from exactbound.tables.reading.examples.tallies import GroupTallies, Tally


@dataclass(frozen=True)
class Results:
    models: list[str]  # in the order in which the tallies know them
    groups: dict[Group, Tally]

    def pooled(self) -> Tally:
        whole = Tally(len(self.models))
        for tally in self.groups.values():
            whole.include(tally)
        return whole


class Judged(NamedTuple):
    batch: Batch
    names: Sequence[str] | None
    datasets: Sequence[str] | None
    ids: Sequence[str]  # empty if the table has none
    truths: Sequence[str]  # empty if the table has none
    wrong: list[bytes]  # by model


def read_results(table: Table, roles: Roles, decimal: DecimalMark | None = None) -> Results:
    """Tally each data set and slice. What was assumed goes into the table's notes."""
    tallies = GroupTallies(len(roles.models))
    for judged in Pass(table, roles, decimal):
        slices = None if roles.slice is None else all_clean(judged.batch.column(roles.slice))
        tallies.add([judged.datasets, slices], judged.wrong)
    groups = {Group(*key): tally for key, tally in tallies.totals().items()}
    return Results([model.name for model in roles.models], groups)


def read_run(table: Table, roles: Roles, decimal: DecimalMark | None = None) -> tuple[Run, list[str]]:
    """The only model's outcome on each example, to be joined with another's; and the data sets that are named."""
    rows = Pass(table, roles, decimal)
    run, datasets = Run(table.source, table.at, rows.ids), dict[str, None]()
    for judged in rows:
        (wrong,) = judged.wrong
        run.lines += judged.batch.lines
        run.wrong += wrong
        run.evidence += rows.labels.meanings(judged.truths)
        datasets.update(dict.fromkeys(judged.datasets or ()))
    return run, list(datasets)


def _scopes(names: Sequence[str] | None, datasets: Sequence[str] | None) -> Sequence[str] | None:
    """For each row, that within which its id may come only once."""
    if names and datasets:
        return list(map(" on ".join, zip(names, datasets, strict=True)))
    return names or datasets


class Pass:
    """Judges each batch, and then checks the whole."""

    def __init__(self, table: Table, roles: Roles, decimal: DecimalMark | None) -> None:
        self._table, self._roles = table, roles
        self.labels = Labels(table, roles.truth, [model.prediction for model in roles.models], decimal)
        self.ids = None if roles.id is None else Ids(table.at, table.unit)

    def __iter__(self) -> Iterator[Judged]:
        roles, last_id = self._roles, ""
        for batch in self._table.batches:
            datasets = None if roles.dataset is None else self.filled(batch, roles.dataset, "data set")
            names = None if roles.name is None else self.filled(batch, roles.name, "model")
            ids: Sequence[str] = ()
            if self.ids is not None and roles.id is not None:
                ids = self.filled(batch, roles.id, "id")
                self.ids.add(batch.lines, ids, _scopes(names, datasets))
                last_id = ids[-1]
            truths = self.labels.truths(batch)
            wrong = [self._wrong(batch, model, truths) for model in roles.models]
            yield Judged(batch, names, datasets, ids, truths, wrong)
        if self.ids is not None:
            self.ids.check_distinct()
        if column_key(last_id) in SUMMARIES:
            doubt = "looks like a total or an average, but was read as an example"
            self._table.notes.append(Caution(f"{self._table.at(batch.lines[-1])}: {doubt}"))
        self.labels.finish(
            model.prediction for model in roles.models if model.prediction is not None and model.is_correct is None
        )

    def filled(self, batch: Batch, column: int, what: str) -> Sequence[str]:
        cells = all_clean(batch.column(column))
        if not all(cells):
            line = batch.lines[cells.index("")]
            raise InvalidInput(f"{self._table.at(line, column)}: the {what} is missing; fill it in")
        return cells

    def _wrong(self, batch: Batch, model: Model, truths: Sequence[str]) -> bytes:
        if model.prediction is None:
            assert model.is_correct is not None
            return self.labels.flagged_wrong(batch, model.is_correct)
        wrong = self.labels.wrong(batch, model.prediction, truths)
        if model.is_correct is not None and wrong != (flagged := self.labels.flagged_wrong(batch, model.is_correct)):
            row = next(compress(count(), map(ne, wrong, flagged)))
            raise InvalidInput(
                f"{self._table.at(batch.lines[row], model.is_correct)}: says that the model was "
                f"{'wrong' if flagged[row] else 'right'}, but it predicted "
                f"{quoted(batch.column(model.prediction)[row])} for the truth {quoted(truths[row])}; correct the row, "
                "or name the columns to trust with --column 'is_correct=HEADER' or --column 'prediction=HEADER'"
            )
        return wrong
