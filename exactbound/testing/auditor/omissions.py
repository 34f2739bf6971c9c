"""The rows of a results file that got no verdict, in memory that doesn't grow with their number."""

from dataclasses import dataclass, field
from typing import NamedTuple

from exactbound.errors import InvalidInput, Undecided

_MAX_LISTED = 1000
_MAX_IN_MESSAGE = 10


class BadRow(NamedTuple):
    place: str  # such as "line 7"
    kind: type[InvalidInput] | type[Undecided]
    reason: str  # names the file and the place


@dataclass
class Omissions:
    left_out: int = 0  # by the choice of regimes
    not_judged: int = 0
    bad_rows: list[BadRow] = field(default_factory=list)  # the first of those not judged
    first_invalid: BadRow | None = None
    stop: InvalidInput | None = None  # what kept the rest of the file from being read

    def add(self, row: BadRow) -> None:
        self.not_judged += 1
        if len(self.bad_rows) < _MAX_LISTED:
            self.bad_rows.append(row)
        if self.first_invalid is None and row.kind is not Undecided:
            self.first_invalid = row

    def error(self) -> InvalidInput | Undecided | None:
        """What the audit ends with, if it is incomplete. Bad input outranks a row that was undecided."""
        if not self.not_judged:
            return self.stop
        first = self.first_invalid or self.bad_rows[0]
        kind, message = first.kind, first.reason
        if self.not_judged > 1:
            places = [row.place for row in self.bad_rows[:_MAX_IN_MESSAGE]]
            if self.not_judged > len(places):
                places.append("...")
            message += f"; in all, {self.not_judged} rows were not judged ({', '.join(places)})"
        if self.stop is not None:
            message += f"; reading then stopped: {self.stop}"
            if self.first_invalid is None:
                kind = type(self.stop)
        return kind(message)
