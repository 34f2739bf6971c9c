"""How numbers and reports are written to standard output, and messages to standard error."""

import json
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from exactbound.errors import InvalidInput
from exactbound.inputs import DIGITS, MAX_DIGITS, read_count, read_digits
from exactbound.results.enclosure import Enclosure

_TEXT_DIGITS = 6


@dataclass(frozen=True)
class Output:
    """The choices made by --json, --places and --significant."""

    as_json: bool
    specification: str

    @staticmethod
    def chosen(as_json: bool, places: str | None = None, significant: str | None = None) -> "Output":
        if places is not None and significant is not None:
            raise InvalidInput("give --places or --significant, not both")
        if places is not None:
            return Output(as_json, f".{read_count('--places', places, 0, MAX_DIGITS)}f")
        default = DIGITS if as_json else _TEXT_DIGITS
        return Output(as_json, f"#.{read_digits(default if significant is None else significant, '--significant')}g")

    def real(self, value: Enclosure) -> str:
        """A bound rounded outward, and any other number to nearest."""
        return format(value, self.specification)

    def report(self, lines: Iterable[str], fields: Mapping[str, object]) -> None:
        """Print the lines, or with --json the fields, which may hold results at any depth."""
        print(json.dumps(fields, indent=2, default=self.real) if self.as_json else "\n".join(lines), flush=True)


def tell(message: str) -> None:
    """One line on standard error."""
    print("exactbound:", " ".join(message.split()), file=sys.stderr)
