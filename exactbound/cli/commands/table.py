"""`table`: certified bounds for a file of results. `grid` shares its options for output."""

import io
import sys
import warnings
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from exactbound.cli.options import (
    READING_PANEL,
    Anytime,
    BestOf,
    Confidence,
    DecimalMark,
    Delta,
    Encoding,
    Json,
    Metric,
    Places,
    Sheet,
    Significant,
    headers_by_role,
)
from exactbound.cli.status import Status
from exactbound.cli.streams import check_standard_output
from exactbound.errors import DoubtfulInput, InvalidInput
from exactbound.inputs import DIGITS, refusal
from exactbound.registry import TABLE_THEOREMS

if TYPE_CHECKING:
    from exactbound.tables import CertifiedTable
    from exactbound.tables.checking.report import CheckedTable

TABLES_PANEL = "Tables and certificates"
_STATUSES = {"verified": Status.DONE, "refuted": Status.REFUTED, "undecided": Status.UNDECIDED}


def _text(flag: str, metavar: str, meaning: str, panel: str | None = None) -> object:
    return typer.Option(flag, metavar=metavar, help=meaning, rich_help_panel=panel)


def _switch(flag: str, meaning: str) -> object:
    return typer.Option(flag, help=meaning, rich_help_panel=_LAYOUT)


_IN, _LAYOUT, _OUT = READING_PANEL, "Layout", "Output"
Sides = Annotated[str, _text("--sides", "S", "both, upper or lower, of the quantity shown.")]
Accuracy = Annotated[bool, typer.Option("--accuracy", help="Bound the accuracy, not the error rate.")]
Percent = Annotated[bool, typer.Option("--percent", help="Show percentages, not fractions.")]
Format = Annotated[
    str | None, _text("--format", "F", "text, latex, tabular (bare LaTeX), markdown, csv or json.", _OUT)
]
OutputPath = Annotated[str | None, _text("--output", "OUT", "Write the table here; the ending sets the format.", _OUT)]
Certificate = Annotated[str | None, _text("--certificate", "OUT", "Write a certificate for 'verify'.", _OUT)]
Plot = Annotated[str | None, _text("--plot", "OUT", "Draw the intervals, as .png, .pdf or .svg.", _OUT)]


@dataclass(frozen=True)
class Destination:
    """Where a table goes, and in which format."""

    format: str
    output: str | None
    certificate: str | None
    plot: str | None

    @staticmethod
    def chosen(
        format: str | None,
        as_json: bool,
        output: str | None,
        certificate: str | None,
        plot: str | None,
        sources: Sequence[str] = (),
    ) -> "Destination":
        """Refuses a destination that cannot be written, or that is one of the input files `sources`."""
        from exactbound.files.identity import identity_of_input
        from exactbound.tables.certified import format_for
        from exactbound.tables.saving import check_targets

        if as_json and format not in (None, "json"):
            raise InvalidInput(f"give --json or --format {format}, not both")
        if certificate == "-":
            raise refusal("--certificate", certificate, "the path of a file")
        output = None if output == "-" else output
        chosen = format_for("json" if as_json else format, output)
        check_targets(output, certificate, plot, frozenset().union(*map(identity_of_input, sources)))
        if output is None:
            check_standard_output()
        return Destination(chosen, output, certificate, plot)

    def significant(self, places: str | None, significant: str | None) -> str | int | None:
        return DIGITS if self.format == "json" and places is None and significant is None else significant

    def deliver(self, result: "CertifiedTable") -> None:
        from exactbound.files.writer import writing_together

        with writing_together(result._files(self.output, self.format, self.certificate, self.plot)):
            for note in result.notes:
                print(f"note: {note}", file=sys.stderr)
            if self.format in ("csv", "tabular"):
                print(result.caption, file=sys.stderr)
            if self.output is None:
                # The other formats are files, which must hold the same names in any locale.
                if self.format != "text" and isinstance(sys.stdout, io.TextIOWrapper):
                    sys.stdout.reconfigure(encoding="utf-8")
                print(result.render(self.format), end="", flush=True)

    def report(self, result: "CheckedTable") -> None:
        """Ends the command with the status of the verdict."""
        from exactbound.files.writer import writing_together

        text = result.render(self.format)
        with writing_together({} if self.output is None else {self.output: text.encode()}):
            for note in result.notes:
                print(f"note: {note}", file=sys.stderr)
            if self.output is None:
                print(text, end="", flush=True)
        raise typer.Exit(_STATUSES[result.verdict])


def doubts_left_to_notes() -> AbstractContextManager[object]:
    """A table's warnings are among its notes, which `deliver` prints."""
    return warnings.catch_warnings(action="ignore", category=DoubtfulInput)


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=TABLES_PANEL)(table)


def table(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE", help="CSV, TSV, JSON, xlsx or lm-eval's folder. - is standard input."),
    ],
    delta: Delta = None,
    confidence: Confidence = None,
    theorem: Annotated[
        str | None, _text("--theorem", "T", f"One of {', '.join(TABLE_THEOREMS)}. By default holdout.")
    ] = None,
    best_of: BestOf = None,
    anytime: Anytime = False,
    sides: Sides = "both",
    simultaneous: Annotated[
        bool, typer.Option("--simultaneous", help="Share delta, so all rows hold at once.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Judge the bounds that the file prints, and make no table.")
    ] = False,
    accuracy: Accuracy = False,
    percent: Percent = False,
    places: Places = None,
    significant: Significant = None,
    pivot: Annotated[bool, _switch("--pivot", "Put the models down and the data sets across.")] = False,
    compact: Annotated[bool, _switch("--compact", "One cell for each result: 76.1 [75.6, 76.6].")] = False,
    bold: Annotated[bool, _switch("--bold", "Mark each model not shown to be worse than another.")] = False,
    baseline: Annotated[
        str | None, _text("--baseline", "NAME", "Add each model's certified difference from this one.", _LAYOUT)
    ] = None,
    caption: Annotated[str | None, _text("--caption", "TEXT", "Your own start for the caption.", _LAYOUT)] = None,
    label: Annotated[str | None, _text("--label", "KEY", "LaTeX's key for the table.", _LAYOUT)] = None,
    examples: Annotated[
        list[str] | None,
        _text("--examples", "N", "The size of the test set, where the file lacks it; or DATASET=N, repeated.", _IN),
    ] = None,
    column: Annotated[
        list[str] | None, _text("--column", "ROLE=HEADER", "Such as accuracy=Top-5. May be repeated.", _IN)
    ] = None,
    metric: Metric = None,
    rate_unit: Annotated[
        str | None, _text("--rate-unit", "U", "fraction or percent, for rates with no %.", _IN)
    ] = None,
    rate_places: Annotated[str | None, _text("--rate-places", "N", "The rates were rounded to N places.", _IN)] = None,
    decimal: DecimalMark = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    format: Format = None,
    as_json: Json = False,
    output: OutputPath = None,
    certificate: Certificate = None,
    plot: Plot = None,
) -> None:
    """Turn a file of results into a table in which every printed digit is safe.

    The columns are name, examples, and one of errors, correct, error rate and accuracy.

    With --check, the file also has bounds, in columns such as lower and upper, or 95% CI.

    Exits with 0 when done, 2 for bad input, and 3 if a bound cannot be decided.

    With --check, 0 means that every bound is safe, 1 that one is refuted, and 2 also a reading in doubt or no bounds.

    Example: exactbound table results.csv --places 4 --output table.tex --certificate cert.json
    """
    from exactbound import tables
    from exactbound.tables.results_table import refuse_beside_check

    if check:
        refuse_beside_check({"certificate": certificate, "plot": plot})
    destination = Destination.chosen(format, as_json, output, certificate, plot, files)
    with doubts_left_to_notes():
        result = tables.table(
            files,
            check=check,
            theorem=theorem,
            best_of=best_of,
            anytime=anytime,
            sides=sides,
            simultaneous=simultaneous,
            accuracy=accuracy,
            percent=percent,
            places=places,
            significant=destination.significant(places, significant),
            pivot=pivot,
            compact=compact,
            bold=bold,
            baseline=baseline,
            caption=caption,
            label=label,
            columns=headers_by_role(column or []),
            metric=metric,
            rate_unit=rate_unit,
            rate_places=rate_places,
            decimal=decimal,
            encoding=encoding,
            sheet=sheet,
            delta=delta,
            confidence=confidence,
            examples=_sizes(examples or []),
        )
    if isinstance(result, tables.CertifiedTable):
        destination.deliver(result)
    else:
        destination.report(result)


def _sizes(given: list[str]) -> str | dict[str, str] | None:
    if len(given) <= 1 and not any("=" in each for each in given):
        return given[0] if given else None
    sizes: dict[str, str] = {}
    for each in given:
        dataset, equals, size = each.rpartition("=")
        if not equals or dataset.strip() in sizes:
            raise refusal("--examples", each, "given once as N, or once for each data set as DATASET=N")
        sizes[dataset.strip()] = size
    return sizes
