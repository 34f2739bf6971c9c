"""`export`: a certificate as theorems for a proof assistant."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from exactbound.cli.commands.table import TABLES_PANEL
from exactbound.cli.output import tell
from exactbound.errors import InvalidInput, LimitExceeded, Undecided
from exactbound.inputs import read_choice

if TYPE_CHECKING:
    from exactbound.verify import Report


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=TABLES_PANEL)(export)


def export(
    certificate: Annotated[
        str, typer.Argument(metavar="CERTIFICATE", help="From 'table' or 'grid'. - is standard input.")
    ],
    file_format: Annotated[str, typer.Option("--format", metavar="coq", help="The proof assistant.")] = "coq",
    output: Annotated[
        str, typer.Option("--output", metavar="OUT", help="Write this file, such as Table.v. - is standard output.")
    ] = "-",
) -> None:
    """Write a certificate's holdout and Occam claims as theorems, in one file that coqc checks.

    Other claims are listed as not covered. Nothing is written unless 'verify' accepts the certificate.

    Exits with 0 when done, 2 if the certificate is refuted, has no such claim or is past a limit, and 3 if undecided.

    Example: exactbound export cert.json --format coq --output Table.v
    """
    from exactbound.export.coq_file import check_file_name, coq_file
    from exactbound.files.identity import check_not_input, identity_of_input
    from exactbound.files.writer import check_writable, write_whole

    read_choice("--format", file_format, ("coq",))
    if output != "-":
        check_not_input("export", output, identity_of_input(certificate))
        check_writable(output)
    exported = coq_file(_verified(certificate))
    if output == "-":
        print(exported.text, end="", flush=True)
    else:
        write_whole(output, exported.text)
        check_file_name(output)
    for claim in exported.left_out:
        tell(f"not covered: {claim}")
    tell(f"claims with a theorem: {exported.covered} of {exported.covered + len(exported.left_out)}")


def _verified(path: str) -> Any:
    """Read the file once, so that what is exported is what was verified."""
    from exactbound.verify import MAX_BYTES, InvalidCertificate, parse, read_file, verify

    try:
        data = read_file(path)
        if len(data) > MAX_BYTES:
            raise LimitExceeded(f"the certificate has over {MAX_BYTES:,} bytes, which is the limit")
        certificate = parse(data)
        report = verify(certificate)
    except InvalidCertificate as error:
        raise InvalidInput(str(error)) from None
    if report.verdict == "refuted":
        raise InvalidInput(f"the certificate is refuted, so nothing was written: {_first_fault(report)}")
    if report.verdict == "undecided":
        raise Undecided(f"the certificate could not be verified, so nothing was written: {_first_fault(report)}")
    return certificate


def _first_fault(report: "Report") -> str:
    faults = [f"{claim.statement}: {claim.reason}" for claim in report.claims if claim.verdict == report.verdict]
    return [*faults, *report.problems][0]
