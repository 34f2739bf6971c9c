"""The caller's choices for reading results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from exactbound.bounds.reported_rates import read_size
from exactbound.declarations.theorems import Theorem
from exactbound.errors import InvalidInput
from exactbound.files.number_text import DecimalMark, read_mark
from exactbound.inputs import Count, read_choice, read_count, refusal
from exactbound.tables.reading.columns import UNITS, Unit, read_mapping
from exactbound.tables.reading.rate_column import MAX_RATE_PLACES


@dataclass(frozen=True)
class Request:
    theorem: Theorem | None
    size: int | None  # of the test set
    sizes: Mapping[str, int]  # in its place, by data set
    columns: Mapping[str, Sequence[str]]  # the headers for some roles; none, for a role that no column has
    metric: str | None
    unit: Unit | None
    rate_places: int | None
    decimal: DecimalMark | None
    encoding: str | None
    sheet: str | None
    wants_pairs: bool  # whether entries need their `outcomes`, which can take memory for each example

    @property
    def mapping(self) -> dict[str, str | None]:
        """The columns, for a layout that has one for each role."""
        return read_mapping({role: next(iter(headers), None) for role, headers in self.columns.items()})

    def size_of(self, dataset: str | None) -> int | None:
        return self.size if dataset is None else self.sizes.get(dataset, self.size)

    def check_size(self, place: str, dataset: str | None, found: int) -> None:
        """For a layout that tells the size itself."""
        if (given := self.size_of(dataset)) not in (None, found):
            raise InvalidInput(
                f"{place}: has {found} examples, which contradicts --examples {given}; drop that, "
                "or give it only for other data sets, as --examples DATASET=N"
            )

    @staticmethod
    def chosen(
        *,
        theorem: Theorem | None,
        examples: Count | Mapping[str, Count] | None,
        columns: Mapping[str, str | Sequence[str] | None] | None,
        metric: str | None,
        rate_unit: str | None,
        rate_places: Count | None,
        decimal: str | None,
        encoding: str | None,
        sheet: str | None,
        wants_pairs: bool,
    ) -> "Request":
        size, sizes = None, {}
        if isinstance(examples, Mapping):
            sizes = {str(dataset): read_size(f"examples for {dataset}", each) for dataset, each in examples.items()}
        elif examples is not None:
            size = read_size("examples", examples)
        unit = None if rate_unit is None else read_choice("rate_unit", rate_unit, UNITS)
        places = None if rate_places is None else read_count("rate_places", rate_places, 0, MAX_RATE_PLACES)
        mark = read_mark(decimal)
        return Request(
            theorem, size, sizes, _headers(columns), metric, unit, places, mark, encoding, sheet, wants_pairs
        )


def _headers(columns: object) -> dict[str, list[str]]:
    if not isinstance(columns, Mapping | None):
        raise refusal("columns", columns, "a mapping such as {'accuracy': 'Top-5'}")
    chosen = {}
    for role, headers in (columns or {}).items():
        several = headers if isinstance(headers, list | tuple) else [headers]
        chosen[str(role)] = [str(header) for header in several if header not in (None, "")]
    return chosen
