"""`compare`: which of two classifiers is better on one test set, and by how much."""

import sys
from typing import Annotated

import typer

from exactbound.cli.commands.table import doubts_left_to_notes
from exactbound.cli.options import (
    BOUNDS_PANEL,
    READING_PANEL,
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
from exactbound.cli.output import Output
from exactbound.cli.streams import check_standard_output
from exactbound.errors import InvalidInput
from exactbound.inputs import DIGITS, refusal

Files = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="FILE",
        help="One row for each example: both models in one file, or one in each of two. - is standard input.",
    ),
]
Counts = Annotated[
    tuple[str, str, str] | None,
    typer.Option(
        "--counts", metavar="A B M", help="In place of files: only A was wrong on A examples, only B on B, out of M."
    ),
]
Column = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="ROLE=HEADER",
        help="One of truth, prediction, is_correct, id, name, slice and dataset. Give a role twice for A and B.",
        rich_help_panel=READING_PANEL,
    ),
]
Certificate = Annotated[
    str | None, typer.Option("--certificate", metavar="OUT", help="Write a certificate for 'verify'.")
]


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=BOUNDS_PANEL)(compare)


def compare(
    files: Files = None,
    counts: Counts = None,
    delta: Delta = None,
    confidence: Confidence = None,
    places: Places = None,
    significant: Significant = None,
    as_json: Json = False,
    certificate: Certificate = None,
    column: Column = None,
    metric: Metric = None,
    decimal: DecimalMark = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Tell which of two classifiers is better on one test set, and by how much.

    The columns are such as y_true, pred_a and pred_b, or correct_a and correct_b.

    Two files are joined on their ids. They may be lm-eval's samples, or the folders of two of its runs.

    Exits with 0 for any verdict, and 2 for bad input.

    Example: exactbound compare --counts 200 300 10000 --places 4
    """
    from exactbound import tables
    from exactbound.files.identity import identity_of_input
    from exactbound.files.writer import writing_together
    from exactbound.tables.saving import check_targets

    files = files or []
    if len(files) not in ((1, 2) if counts is None else (0,)):
        raise InvalidInput("give one file with both models, two files with one model each, or --counts A B M alone")
    output = Output.chosen(as_json, places, significant)
    if certificate == "-":
        raise refusal("--certificate", certificate, "the path of a file")
    check_targets(None, certificate, None, frozenset().union(*map(identity_of_input, files)))
    check_standard_output()
    with doubts_left_to_notes():
        result = tables.compare(
            *files,
            counts=counts,
            delta=delta,
            confidence=confidence,
            places=places,
            significant=DIGITS if as_json and places is None and significant is None else significant,
            columns=headers_by_role(column or []),
            metric=metric,
            decimal=decimal,
            encoding=encoding,
            sheet=sheet,
        )
    with writing_together(result._files(certificate)):
        for note in result.notes:
            print(f"note: {note}", file=sys.stderr)
        output.report([str(result)], result._fields())
