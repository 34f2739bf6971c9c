"""Takes one metric's values from the samples of one task, in a single pass."""

import hashlib
import json
from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from exactbound.errors import InvalidInput
from exactbound.files.table import listed, quoted
from exactbound.tables.reading.lm_eval.documents import number
from exactbound.tables.reading.lm_eval.metrics import NO_FILTER, Key

_MAX_FILTERS = 100
_NOT_METRICS = {
    *("doc_id", "doc", "target", "arguments", "resps", "filtered_resps", "filter", "metrics"),
    *("doc_hash", "prompt_hash", "target_hash"),
}


@dataclass
class Column:
    """The values under one filter, one for each document, unless there is a `flaw`."""

    source: str
    place: Callable[[int], str]
    lines: dict[str, int] = field(default_factory=dict)  # by the document's id
    values: "array[float]" = field(default_factory=lambda: array("d"))
    hashes: list[str | None] = field(default_factory=list)  # of the documents, if they were asked for
    fingerprints: "array[int]" = field(default_factory=lambda: array("q"))  # enough to count repeated documents
    metrics: dict[str, None] = field(default_factory=dict)
    flaw: str | None = None  # why the metric is no mean over the documents
    fault: str | None = None  # the first value that should be there, and is not

    def first(self, test: Callable[[float], bool]) -> tuple[str, float] | None:
        """The first value that passes the test, after its place."""
        pairs = zip(self.lines.values(), self.values, strict=True)
        return next(((self.place(line), value) for line, value in pairs if test(value)), None)


@dataclass
class SampleReader:
    source: str
    unit: str  # what the numbers of the records count
    metric: str
    filters: Sequence[str]  # from the report, if there is one
    wants_hashes: bool

    def read(self, records: Iterable[tuple[int, Any]]) -> dict[Key, Column]:
        """Every metric and filter is a key, but only `metric` has its values kept."""
        named: dict[str, Column] = {}
        unnamed: list[Column] = []
        for line, record in records:
            document = self._id(line, record)
            if "filter" in record:
                column = self._named(named, str(record["filter"]), line, document)
            else:
                column = self._next_unnamed(unnamed, line, document)
            if named and unnamed:
                raise InvalidInput(f"{self._place(line)}: only some samples name their filter; keep those of one run")
            column.lines[document] = line
            self._take(column, line, record)
        columns = named or self._given_names(unnamed)
        if len({len(column.lines) for column in columns.values()}) > 1:
            sizes = ", ".join(f"{len(column.lines)} under {quoted(name)}" for name, column in columns.items())
            raise InvalidInput(f"{self.source}: the filters differ in their examples, {sizes}; copy the file again")
        return {Key(metric, name): column for name, column in columns.items() for metric in column.metrics}

    def _place(self, line: int) -> str:
        return f"{self.source}, {self.unit} {line}"

    def _id(self, line: int, record: object) -> str:
        document = record.get("doc_id") if isinstance(record, dict) else None
        if isinstance(document, float) and document.is_integer():
            document = int(document)
        if not isinstance(document, int | str):
            raise InvalidInput(f"{self._place(line)}: not a sample, since it has no doc_id; correct or delete it")
        return str(document).strip()

    def _named(self, columns: dict[str, Column], name: str, line: int, document: str) -> Column:
        if name not in columns:
            if len(columns) == _MAX_FILTERS:
                raise InvalidInput(f"{self._place(line)}: more than the limit of {_MAX_FILTERS} filters")
            columns[name] = Column(self.source, self._place)
        if document in columns[name].lines:
            raise self._repeated(line, document, columns[name])
        return columns[name]

    def _next_unnamed(self, columns: list[Column], line: int, document: str) -> Column:
        """Older samples do not name their filter, but hold each document once for each, in the filters' order."""
        for column in columns:
            if document not in column.lines:
                return column
        if len(columns) == (len(self.filters) or _MAX_FILTERS):
            raise self._repeated(line, document, columns[0])
        columns.append(Column(self.source, self._place))
        return columns[-1]

    def _given_names(self, columns: list[Column]) -> dict[str, Column]:
        if columns and len(columns[-1].lines) < len(columns[0].lines):
            document, line = next(iter(columns[-1].lines.items()))
            raise self._repeated(line, document, columns[0])
        if not self.filters:
            names = [NO_FILTER] if len(columns) == 1 else [str(place + 1) for place in range(len(columns))]
            return dict(zip(names, columns, strict=True))
        if len(columns) < len(self.filters):
            raise InvalidInput(
                f"{self.source}: does not hold each document once for each of the filters "
                f"{listed(self.filters, 'and')}; copy the file again, or give the results alone"
            )
        return dict(zip(self.filters, columns, strict=True))

    def _repeated(self, line: int, document: str, column: Column) -> InvalidInput:
        return InvalidInput(
            f"{self._place(line)}: doc_id {quoted(document)} is also in {self.unit} {column.lines[document]}; "
            "an example may count only once for each filter, so remove the repeats"
        )

    def _take(self, column: Column, line: int, record: dict[str, Any]) -> None:
        declared = record.get("metrics")
        if isinstance(declared, list):
            column.metrics.update(dict.fromkeys(map(str, declared)))
        else:
            column.metrics.update(dict.fromkeys(name for name in record if name not in _NOT_METRICS))
        if self.wants_hashes:
            column.hashes.append(_hash_of_document(record))
        if document := record.get("doc_hash") or record.get("doc"):
            column.fingerprints.append(hash(str(document)))
        written = record.get(self.metric)
        if (value := number(written)) is not None:
            column.values.append(value)
        elif isinstance(written, list | dict):
            column.flaw = "its samples hold no single number for each example"
        elif self.metric not in record and isinstance(declared, list) and self.metric not in declared:
            column.flaw = "only some of the documents were scored"
        elif column.fault is None:
            found = quoted(json.dumps(written)) if self.metric in record else "missing"
            column.fault = f"{self._place(line)}: {self.metric} is {found}, but must be a number; score it again"


def _hash_of_document(record: dict[str, Any]) -> str | None:
    if record.get("doc_hash"):
        return str(record["doc_hash"])
    if record.get("doc") is None:
        return None
    # The text that lm-eval hashes, so that a run from before doc_hash can be paired with a later one.
    text = json.dumps(record["doc"], indent=2, ensure_ascii=False)
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()
