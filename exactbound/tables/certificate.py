"""A table's certificate: each printed number, with its theorem and exact inputs. docs/tables.md has the format."""

from typing import Any

from exactbound import __version__
from exactbound.tables.model import Contents, Entry


def as_certificate(contents: Contents) -> dict[str, Any]:
    return {
        "format": "exactbound-certificate",
        # The oldest format that holds the content, so that the most checkers can read it.
        "version": max(theorem.certificate_format for theorem in contents.theorems),
        "generator": f"exactbound {__version__}",
        **({} if contents.delta is None else {"delta": contents.delta}),
        "simultaneous": contents.simultaneous,
        "display": {"quantity": contents.quantity, "percent": contents.percent},
        "rows": [row_fields(line.entry) for line in contents.lines],
        "claims": [
            {"row": index, "side": claim.side, "value": claim.value, "share": str(claim.share)}
            for index, line in enumerate(contents.lines)
            for _, claim in sorted(line.claims.items())
        ],
    }


def row_fields(entry: Entry) -> dict[str, Any]:
    fields: dict[str, Any] = {"name": entry.name, "theorem": entry.theorem.name, "examples": entry.examples}
    if entry.errors is not None:
        fields["errors"] = list(entry.errors)
    fields.update(entry.arguments)
    if entry.rate is not None:
        fields["rate"] = {"quantity": entry.rate.quantity, "value": entry.rate.value, "within": entry.rate.within}
    if entry.delta is not None:
        fields["delta"] = entry.delta
    return fields
