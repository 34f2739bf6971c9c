"""Which column means what."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import Literal, TypeAlias

from exactbound.bounds.reported_rates import may_be_one_rate
from exactbound.errors import InvalidInput
from exactbound.files import Row, Table, column_key, says_percent
from exactbound.files.number_text import readings
from exactbound.files.table import Caution, listed, quoted
from exactbound.inputs import read_share, refusal
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import ONE
from exactbound.numerics.real import Real
from exactbound.registry import TABLE_INPUTS
from exactbound.tables.reading.cells import is_blank

Unit: TypeAlias = Literal["fraction", "percent"]
UNITS: tuple[Unit, ...] = ("fraction", "percent")

_FRACTION_WORDS = ("fraction", "proportion", "0-1")
# Punctuation is no part of a name, but these signs make a column a spread or a change.
_SPREAD = re.compile(r"[±∓∆]|\+/?[-−]")


def _names(common: str, *prefixes: str) -> tuple[str, ...]:
    words = common.split(", ")
    return (*words, *(f"{prefix} {word}" for prefix in prefixes for word in words))


def _rate_names(common: str, count: str) -> tuple[str, ...]:
    # No training results: by default a row gets the test set bound, which does not hold for them.
    plain = _names(common, "test", "holdout", "top-1")
    marked = (f"{name} {word}" for name in (*plain, count) for word in _FRACTION_WORDS)
    return (*plain, *marked, *(f"{word} {count}" for word in _FRACTION_WORDS))


_COUNTED = ("n", "num", "no of", "number of", "test")
# The first name of each role is the role itself, and wins over synonyms that agree with it.
SYNONYMS = {
    "name": _names("name, model, model name, classifier, method, system, algorithm, experiment, run"),
    "examples": (
        *_names("examples, samples, instances, test examples, test samples", *_COUNTED),
        *_names("m, n, total, n test, test n, num test, test size, test set size, sample size"),
    ),
    "errors": (*_names("errors, mistakes, wrong, incorrect, misclassified", *_COUNTED), "error count", "k"),
    "correct": (*_names("correct, successes, hits", *_COUNTED), "correct count", "number correct"),
    "error rate": _rate_names(
        "error rate, error, err, misclassification rate, empirical error, classification error", "errors"
    ),
    "accuracy": _rate_names("accuracy, acc, accuracy score, classification accuracy", "correct"),
    "theorem": ("theorem",),
    **{name: (name, *parameter.headers) for name, parameter in TABLE_INPUTS.items()},
}
# Results that only the loss bound takes.
MEAN_HEADERS = {
    "error rate": _names("loss, mean loss, average loss, mean error, brier, brier score, mean", "test"),
    "accuracy": _names("score, mean score, average score, mean accuracy, average accuracy, mean acc", "test"),
}
# An accuracy only where no other result is found, since it may as well be a count or an error.
TOP_1_HEADERS = _names("top-1, acc@1, accuracy@1, acc top-1", "test")
GROUP_ROLES = ("dataset", "slice")
ROLES = (*SYNONYMS, *GROUP_ROLES)
RESULT_ROLES = ("errors", "correct", "error rate", "accuracy")
_ROLES = {column_key(name): role for role, names in SYNONYMS.items() for name in names}
ROLE_NAMES = {**{column_key(role): role for role in ROLES}, "loss": "error rate", "mean": "error rate"}
_RATE_OF = {"errors": "error rate", "correct": "accuracy"}


def says_fraction(header: str) -> bool:
    return re.search(r"(?<!\d)0-1(?!\d)|fraction|proportion", header.casefold()) is not None


def says_rate(header: str) -> bool:
    """Whether the header is that of an accuracy or an error rate, which cannot exceed 100%."""
    return (
        role_of(header) in _RATE_OF.values() or re.search(r"(?<![a-z])acc|top.?\d|rate", header.casefold()) is not None
    )


def read_mapping(columns: Mapping[str, str | None] | None) -> dict[str, str | None]:
    """The caller's own choice of a header for some roles; None for a role that no column has."""
    if not isinstance(columns, Mapping | None):
        raise refusal("columns", columns, "a mapping such as {'accuracy': 'Top-5'}")
    mapping: dict[str, str | None] = {}
    for name, header in (columns or {}).items():
        role = ROLE_NAMES.get(column_key(str(name)))
        if role is None:
            raise refusal("a column's role", name, "one of " + ", ".join(ROLES))
        mapping[role] = None if header in (None, "") else str(header)
    return mapping


def known_names(mapping: Mapping[str, str | None]) -> list[str]:
    """Every header that is understood, the usual ones first since messages quote them."""
    others = (name for names in SYNONYMS.values() for name in names[1:])
    return [*filter(None, mapping.values()), *SYNONYMS, *others]


@dataclass
class Columns:
    """Finds columns when they are needed, so that two of a role that no row needs do no harm."""

    table: Table
    mapping: Mapping[str, str | None]
    unit: Unit | None  # of rates, if the caller gave one
    _taken: dict[str, list[int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._mapped: dict[str, int] = {}
        for role, header in self.mapping.items():
            # The slice may be a column that has another role.
            if header is not None and role != "slice":
                index = self.table.index_of(header)
                if index in self._mapped.values():
                    raise InvalidInput(f"{self.table.source}: column {quoted(header)} is given two roles; keep one")
                self._mapped[role] = index

    def find(self, role: str) -> int | None:
        if role not in self._taken:
            index = self._mapped.get(role) if role in self.mapping else self._by_name(role)
            self.take(role, [] if index is None else [index])
        return next(iter(self._taken[role]), None)

    def take(self, role: str, columns: list[int]) -> None:
        self._taken[role] = columns

    def release(self, role: str) -> None:
        self._taken[role] = []

    def free(self) -> list[int]:
        """The columns that no role has taken so far."""
        used = {index for columns in self._taken.values() for index in columns}
        return [index for index in range(len(self.table.columns)) if index not in used]

    def missing(self, roles: list[str], why: str = "", other_remedy: str = "") -> InvalidInput:
        flag = f"'{roles[0]}=HEADER'" if len(roles) == 1 else f"with its role, such as '{roles[-1]}=HEADER'"
        remedies = ", ".join(filter(None, ["Rename one", other_remedy, f"or give --column {flag}"]))
        return InvalidInput(
            f"{self.table.source}: no column is called {listed(roles, 'or')}{why}; its columns are "
            f"{listed(self.table.columns, 'and')}. {remedies}"
        )

    def notes(self) -> list[str]:
        """Which columns were left out, and which took each role."""
        table = self.table
        unused = [
            self._label(index)
            for index in self.free()
            if table.columns[index] or (index >= table.index_columns and any(row.cells[index] for row in table.rows))
        ]
        taken = [(role, self._taken[role]) for role in dict.fromkeys([*ROLES, *self._taken]) if self._taken.get(role)]
        roles = "; ".join(f"{role} from {' and '.join(map(self._label, columns))}" for role, columns in taken)
        notes = [f"{table.source}: columns not used: {', '.join(unused)}"] if unused else []
        notes.append(f"{table.source}: columns used: {roles}")
        errors = None if "errors" in self.mapping else next(iter(self._taken.get("errors", ())), None)
        if unused and errors is not None and column_key(table.columns[errors]) == "k":
            remedy = "if it is a setting, as in k-NN, name the result with --column"
            notes.append(Caution(f"{table.source}: column {self._label(errors)} was read as the errors; {remedy}"))
        return notes

    def _label(self, index: int) -> str:
        return quoted(self.table.columns[index]) if self.table.columns[index] else f"number {index + 1}"

    def _by_name(self, role: str) -> int | None:
        headers = self.table.columns
        found = [i for i, header in enumerate(headers) if role_of(header) == role and i not in self._mapped.values()]
        plain = [i for i in found if column_key(headers[i]) == column_key(role)] or found
        if len(plain) > 1:
            raise self._rivalry(role, plain[0], plain[1])
        for other in (i for i in found if i not in plain and role != "name"):
            row = self._first_difference(role, plain[0], other)
            if row is None:
                continue
            if column_key(headers[other]) != "k":
                raise self._rivalry(role, plain[0], other, f", and differ in {self.table.unit} {row.line}")
            # Beside a column of errors, k is far likelier a setting, as in k-NN.
            cause = f"not taken for the errors, since it differs from {self._label(plain[0])}"
            self.table.notes.append(Caution(f"{self.table.place(row, other)}: {cause}"))
        return plain[0] if plain else None

    def _first_difference(self, role: str, used: int, other: int) -> Row | None:
        """The first row in which the two cells cannot be one number, under either decimal mark."""
        is_rate = role in _RATE_OF.values()
        units = [possible_units(self.table, used, self.unit), possible_units(self.table, other)] if is_rate else []
        for row in self.table.rows:
            first, second = row.cells[used], row.cells[other]
            if first == second or is_blank(first) or is_blank(second):
                continue
            if is_rate:
                pairs = product(_as_rates(first, units[0]), _as_rates(second, units[1]))
                same = any(may_be_one_rate(a, b) for a, b in pairs)
            else:
                ours, theirs = _as_numbers(first), _as_numbers(second)
                # A share, such as a test size of 0.2, is no rival to a count.
                is_share = role == "examples" and bool(theirs) and all(number.inside_unit for number in theirs)
                same = is_share or bool(ours & theirs)
            if not same:
                return row
        return None

    def _rivalry(self, role: str, first: int, second: int, evidence: str = "") -> InvalidInput:
        both = " and ".join(f"{i + 1} ({quoted(self.table.columns[i])})" for i in sorted((first, second)))
        return InvalidInput(
            f"{self.table.source}: columns {both} could each be the {role}{evidence}; "
            f"rename one, or choose with --column '{role}=HEADER'"
        )


def role_of(header: str) -> str | None:
    if _SPREAD.search(header):
        return None
    role = _ROLES.get(column_key(header))
    return _RATE_OF[role] if role in _RATE_OF and says_percent(header) else role


def possible_units(table: Table, column: int, given: Unit | None = None) -> tuple[Unit, ...]:
    """The units that a column's cells may have, where they lack a percent sign."""
    header = table.columns[column]
    if says_percent(header):
        return ("percent",)
    if says_fraction(header):
        return ("fraction",)
    if given is not None:
        return (given,)
    for row in table.rows:
        cell = row.cells[column]
        if "%" not in cell and (numbers := _as_numbers(cell)) and all(compare(x, ONE) > 0 for x in numbers):
            return ("percent",)
    return UNITS


def _as_rates(cell: str, units: tuple[Unit, ...]) -> list[str]:
    texts = [text for text in readings(cell) if text]
    signs = ["%" if unit == "percent" else "" for unit in units]
    return [text if "%" in text or "/" in text else text + sign for text in texts for sign in signs]


def _as_numbers(cell: str) -> set[Real]:
    """The cell under either decimal mark."""
    numbers = set()
    for text in filter(None, readings(cell)):
        with suppress(InvalidInput):
            numbers.add(read_share("a cell", text))
    return numbers
