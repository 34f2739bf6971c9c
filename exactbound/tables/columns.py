"""Which column means what."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product

from exactbound.bounds.reported_rates import may_be_one_rate
from exactbound.errors import InvalidInput
from exactbound.files import Table, column_key, says_percent
from exactbound.files.number_text import readings
from exactbound.files.table import Caution, listed, quoted
from exactbound.inputs import read_share, refusal
from exactbound.tables.cells import is_blank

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
    "prior": _names("prior, prior probability, P(c)"),
    "bits": ("bits",),
    "nats": ("nats",),
    "divergence": _names("divergence, KL, KL divergence"),
    "constant": ("constant",),
    "draws": ("draws",),
    "draws_delta": ("draws_delta",),
    "size": _names("size, compression size"),
}
_ROLES = {column_key(name): role for role, names in SYNONYMS.items() for name in names}
_RATE_OF = {"errors": "error rate", "correct": "accuracy"}


def says_fraction(header: str) -> bool:
    return re.search(r"0-1(?!\d)|fraction|proportion", header.casefold()) is not None


def read_mapping(columns: Mapping[str, str | None] | None) -> dict[str, str | None]:
    """The caller's own choice of a header for some roles; None for a role that no column has."""
    if not isinstance(columns, Mapping | None):
        raise refusal("columns", columns, "a mapping such as {'accuracy': 'Top-5'}")
    mapping: dict[str, str | None] = {}
    for name, header in (columns or {}).items():
        role = next((role for role in SYNONYMS if column_key(role) == column_key(str(name))), None)
        if role is None:
            raise refusal("a column's role", name, "one of " + ", ".join(SYNONYMS))
        mapping[role] = None if header in (None, "") else str(header)
    return mapping


def known_names(mapping: Mapping[str, str | None]) -> list[str]:
    """Every header that is understood, the usual ones first since messages quote them."""
    return [*filter(None, mapping.values()), *SYNONYMS, *(name for names in SYNONYMS.values() for name in names[1:])]


@dataclass
class Columns:
    """Finds columns when they are needed, so that two of a role that no row needs do no harm."""

    table: Table
    mapping: Mapping[str, str | None]
    _taken: dict[str, list[int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._mapped: dict[str, int] = {}
        for role, header in self.mapping.items():
            if header is not None:
                exact = self.table.columns.count(header) == 1
                index = self.table.columns.index(header) if exact else self.table.require([header])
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
        taken = [(role, self._taken[role]) for role in SYNONYMS if self._taken.get(role)]
        roles = "; ".join(f"{role} from {' and '.join(map(self._label, columns))}" for role, columns in taken)
        notes = [f"{table.source}: columns not used: {', '.join(unused)}"] if unused else []
        notes.append(f"{table.source}: columns used: {roles}")
        errors = None if "errors" in self.mapping else self.find("errors")
        if unused and errors is not None and column_key(table.columns[errors]) == "k":
            remedy = "if it is a setting, as in k-NN, name the result with --column"
            notes.append(Caution(f"{table.source}: column {self._label(errors)} was read as the errors; {remedy}"))
        return notes

    def _label(self, index: int) -> str:
        return quoted(self.table.columns[index]) if self.table.columns[index] else f"number {index + 1}"

    def _by_name(self, role: str) -> int | None:
        headers = self.table.columns
        found = [i for i, header in enumerate(headers) if _role(header) == role and i not in self._mapped.values()]
        plain = [i for i in found if column_key(headers[i]) == column_key(role)] or found
        if len(plain) > 1:
            raise self._rivalry(role, plain[0], plain[1])
        if role != "name":
            for other in (i for i in found if i not in plain):
                for row in self.table.rows:
                    if not _say_the_same(row.cells[plain[0]], row.cells[other], role in _RATE_OF.values()):
                        raise self._rivalry(role, plain[0], other, f", and differ in {self.table.unit} {row.line}")
        return plain[0] if plain else None

    def _rivalry(self, role: str, first: int, second: int, evidence: str = "") -> InvalidInput:
        both = " and ".join(f"{i + 1} ({quoted(self.table.columns[i])})" for i in sorted((first, second)))
        return InvalidInput(
            f"{self.table.source}: columns {both} could each be the {role}{evidence}; "
            f"rename one, or choose with --column '{role}=HEADER'"
        )


def _role(header: str) -> str | None:
    if _SPREAD.search(header):
        return None
    role = _ROLES.get(column_key(header))
    return _RATE_OF[role] if role in _RATE_OF and says_percent(header) else role


def _say_the_same(first: str, second: str, are_rates: bool) -> bool:
    """Whether two cells can be one number, under either decimal mark and, as rates, in either unit."""
    if first == second or is_blank(first) or is_blank(second):
        return True
    pairs = product(filter(None, readings(first)), filter(None, readings(second)))
    if are_rates:
        return any(may_be_one_rate(a + c, b + d) for (a, b), c, d in product(pairs, ("", "%"), ("", "%")))
    for a, b in pairs:
        with suppress(InvalidInput):
            if "/" not in a + b and read_share("a cell", a) == read_share("a cell", b):
                return True
    return False
