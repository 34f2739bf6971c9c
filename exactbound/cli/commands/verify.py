"""`verify`: runs the independent checker."""

import json
from typing import Annotated

import typer

from exactbound.cli.commands.table import TABLES_PANEL
from exactbound.cli.options import Json
from exactbound.errors import InvalidInput


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=TABLES_PANEL)(verify)


def verify(
    certificate: Annotated[
        str, typer.Argument(metavar="CERTIFICATE", help="From 'table', 'grid' or 'compare'. - is standard input.")
    ],
    as_json: Json = False,
    table: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Check too that this LaTeX, Markdown, CSV or text file prints that table."),
    ] = None,
) -> None:
    """Prove each number in a certificate safe, with a checker that shares no code with the library.

    Exits with 0 if verified, 1 if refuted or not the table certified, 2 if a file is unusable, and 3 if undecided.

    Example: exactbound verify cert.json --table paper.tex
    """
    from exactbound.verify import InvalidCertificate, verify_file

    try:
        report = verify_file(certificate, table)
    except InvalidCertificate as error:
        raise InvalidInput(str(error)) from None
    print(json.dumps(report.to_json(), indent=2) if as_json else report.to_text())
    raise typer.Exit(report.exit_status)
