"""One pass over a table that has a row for each example."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count
from operator import ne
from typing import NamedTuple

from exactbound.errors import InvalidInput, LimitExceeded
from exactbound.files.number_text import DecimalMark
from exactbound.files.reader import SUMMARIES
from exactbound.files.table import Batch, Caution, Table, all_clean, column_key, quoted
from exactbound.tables.model import Group
from exactbound.tables.reading.examples.ids import Ids, Run
from exactbound.tables.reading.examples.labels import Labels
from exactbound.tables.reading.examples.roles import MAX_MODELS, Model, Roles
from exactbound.tables.reading.examples.screens import screens_for
from exactbound.tables.reading.examples.tallies import GroupTallies, Tally


@dataclass(frozen=True)
class Results:
    models: list[str]  # in the order in which the tallies know them
    groups: dict[Group, Tally]
    owners: list[str]  # the models that a column names, whose rows were pooled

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
    tallies, owners = GroupTallies(len(roles.models)), dict[str, None]()
    for judged in Pass(table, roles, decimal, pools_slices=True):
        owners.update(dict.fromkeys(judged.names or ()))
        slices = None if roles.slice is None else all_clean(judged.batch.column(roles.slice))
        tallies.add([judged.datasets, slices], judged.wrong)
    groups = {Group(*key): tally for key, tally in tallies.totals().items()}
    return Results([model.name for model in roles.models], groups, list(owners))


def read_runs(table: Table, roles: Roles, decimal: DecimalMark | None = None) -> tuple[dict[str, Run], list[str]]:
    """The only column of results, by the model that each row names or else by ""; and the data sets."""
    rows = Pass(table, roles, decimal, pools_slices=True)
    runs, datasets = dict[str, Run](), dict[str, None]()
    for judged in rows:
        datasets.update(dict.fromkeys(judged.datasets or ()))
        evidence = rows.labels.meanings(judged.truths)
        names = dict.fromkeys(judged.names or [""])
        for name in names:
            if name not in runs:
                if len(runs) == MAX_MODELS:
                    raise LimitExceeded(f"{table.source}: more than the limit of {MAX_MODELS} models; keep two")
                runs[name] = Run(table.source, table.at, rows.ids)
                if name and rows.ids is not None:
                    runs[name].ids = Ids(table.at, table.unit)
            run, lines, (wrong,), ids, truths = runs[name], judged.batch.lines, judged.wrong, judged.ids, evidence
            if len(names) > 1:
                own = [each == name for each in judged.names or ()]
                lines, wrong = list(compress(lines, own)), bytes(compress(wrong, own))
                ids, truths = list(compress(ids, own)), list(compress(truths, own))
            run.lines += lines
            run.wrong += wrong
            run.evidence += truths
            if name and run.ids is not None:
                run.ids.add(lines, ids)
    return runs, list(datasets)


def _scopes(names: Sequence[str] | None, datasets: Sequence[str] | None) -> Sequence[str] | None:
    """For each row, that within which its id may come only once."""
    if names and datasets:
        return list(map(" on ".join, zip(names, datasets, strict=True)))
    return names or datasets


class Pass:
    """Judges each batch, and then checks the whole."""

    def __init__(self, table: Table, roles: Roles, decimal: DecimalMark | None, *, pools_slices: bool) -> None:
        self._table, self._roles = table, roles
        self._screens = screens_for(table, roles, pools_slices=pools_slices)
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
            for screen in self._screens:
                screen.add(batch)
            truths = self.labels.truths(batch)
            wrong = [self._wrong(batch, model, truths) for model in roles.models]
            yield Judged(batch, names, datasets, ids, truths, wrong)
        for screen in self._screens:
            screen.finish()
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
