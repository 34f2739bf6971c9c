"""A table's certificate: each printed number, with its theorem and exact inputs. See docs/formats/certificate.md."""

from typing import Any

from exactbound import __version__
from exactbound.bounds.difference import DIFFERENCE
from exactbound.tables.model import Claim, Contents, Contrast, Disagreements, Entry

_FORMAT_OF_LAYOUTS = 2


def as_certificate(contents: Contents) -> dict[str, Any]:
    display = {"quantity": contents.quantity, "percent": contents.percent}
    rows = [row_fields(line.entry) for line in contents.lines]
    rows += [_contrast_fields(contents, contrast) for contrast in contents.contrasts]
    claims = [line.claims for line in contents.lines] + [contrast.claims for contrast in contents.contrasts]
    return {
        "format": "exactbound-certificate",
        "version": _oldest_format(contents),
        "generator": f"exactbound {__version__}",
        **({} if contents.delta is None else {"delta": contents.delta}),
        "simultaneous": contents.simultaneous,
        "display": {**display, "bold": True} if contents.style.bold else display,
        "rows": rows,
        "claims": [claim_fields(row, claim) for row, own in enumerate(claims) for _, claim in sorted(own.items())],
    }


def _oldest_format(contents: Contents) -> int:
    """The oldest that holds the content, so that the most checkers can read it."""
    formats = [theorem.certificate_format for theorem in contents.theorems]
    if contents.has_groups or contents.contrasts or contents.style.bold:
        formats.append(_FORMAT_OF_LAYOUTS)
    return max(formats)


def row_fields(entry: Entry) -> dict[str, Any]:
    fields: dict[str, Any] = {"name": entry.label, "theorem": entry.theorem.name, "examples": entry.examples}
    if entry.errors is not None:
        fields["errors"] = list(entry.errors)
    fields.update(entry.arguments)
    if entry.rate is not None:
        fields["rate"] = {"quantity": entry.rate.quantity, "value": entry.rate.value, "within": entry.rate.within}
    if entry.delta is not None:
        fields["delta"] = entry.delta
    fields.update((role, name) for role, name in entry.group._asdict().items() if name is not None)
    return fields


def difference_fields(name_a: str, name_b: str, counts: Disagreements | None) -> dict[str, Any]:
    name = f"{name_a} minus {name_b}"
    if counts is None:
        return {"name": name, "theorem": "separate-difference"}
    return {"name": name, "theorem": DIFFERENCE.name, **counts._asdict()}


def _contrast_fields(contents: Contents, contrast: Contrast) -> dict[str, Any]:
    a, b = (contents.lines[index].entry.label for index in (contrast.a, contrast.b))
    return {**difference_fields(a, b, contrast.counts), "compares": [contrast.a, contrast.b], "for": contrast.purpose}


def claim_fields(row: int, claim: Claim) -> dict[str, Any]:
    fields: dict[str, Any] = {"row": row, "side": claim.side, "value": claim.value, "share": str(claim.share)}
    if claim.witness is not None:
        fields["witness"] = dict(claim.witness)
    return fields
