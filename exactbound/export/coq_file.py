"""A certificate as one self-contained Coq file: the proved checker, and then a theorem for each claim."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass
from importlib import resources
from typing import Any

from exactbound import __version__
from exactbound.errors import InvalidInput, LimitExceeded, warn
from exactbound.export import coq_text
from exactbound.export.advice import advise
from exactbound.export.coq_text import comment
from exactbound.verify import (
    Claim,
    HoldoutRow,
    OccamRow,
    Row,
    read_certificate,
    share_charges,
    shown_value,
    statement,
)

# Each comes after those that it imports.
LIBRARY = ("Binomial", "Claims", "Sums", "Arithmetic", "Checker")
TABLE_HEADING = "(** * The table *)"
FINAL_THEOREM = "table_is_right"

_LONGEST_CHAIN = 32
_OWN_IMPORT = re.compile(r"^From Exactbound Require .*\n", re.MULTILINE)
_FORMS = {("error", True): "ErrorPercent", ("accuracy", False): "Accuracy", ("accuracy", True): "AccuracyPercent"}


@dataclass(frozen=True)
class CoqFile:
    text: str
    covered: int
    left_out: list[str]  # a line for each claim that has no theorem


@dataclass(frozen=True)
class _Theorem:
    name: str
    statement: str
    lemma: str  # that turns it into a computation

    def text(self) -> str:
        return f"Theorem {self.name} : {self.statement}.\nProof. apply {self.lemma}. vm_compute. reflexivity. Qed."


def coq_file(certificate: Any) -> CoqFile:
    """Write out a certificate that has been verified."""
    rows, claims = read_certificate(certificate)
    display = certificate["display"]
    covered = [claim for claim in claims if _is_covered(claim)]
    if not covered:
        theorems = ", ".join(dict.fromkeys(claim.row.theorem for claim in claims))
        raise InvalidInput(f"the export covers holdout and occam claims, and this certificate has only {theorems}")
    left_out = [f"rows[{claim.index}] {statement(claim, display)}" for claim in claims if not _is_covered(claim)]

    parts = [_preface(len(covered), left_out), *map(_library_file, LIBRARY), TABLE_HEADING]
    theorems_of_claims: list[_Theorem] = []
    for claim in covered:
        try:
            definition, own = _definition(claim), _claim_theorems(claim, display)
        except LimitExceeded as limit:
            raise LimitExceeded(f"cannot export the {claim.side} bound of rows[{claim.index}]: {limit}") from None
        heading = comment(f"rows[{claim.index}] {claim.row.label}")
        if not coq_text.is_written_out(claim.value):
            heading += "\n" + comment("With such an exponent, no theorem converts it to an accuracy or a percentage.")
        parts.append("\n".join([heading, definition, *(theorem.text() for theorem in own)]))
        theorems_of_claims += own
    shares = _share_theorems(rows, claims, certificate["simultaneous"])
    parts += [_shares_comment(certificate["simultaneous"], bool(left_out)), *(theorem.text() for theorem in shares)]
    parts += [_joined([*theorems_of_claims, *shares]), f"Print Assumptions {FINAL_THEOREM}."]
    return CoqFile("\n\n".join(parts) + "\n", len(covered), left_out)


def check_file_name(path: str) -> None:
    stem, ending = os.path.splitext(os.path.basename(path))
    if os.path.isfile(path) and not (ending == ".v" and stem.isidentifier()):
        warn(f"coqc takes only a name of letters, digits and _ with the ending .v, such as Table.v; rename {path}")


def _is_covered(claim: Claim) -> bool:
    return isinstance(claim.row, HoldoutRow | OccamRow)


def _name(claim: Claim) -> str:
    return f"row_{claim.index}_{claim.side}"


def _preface(covered: int, left_out: list[str]) -> str:
    lines = [
        f"A certificate, exported by exactbound {__version__}. Check it with coqc, given Coq and its Interval library.",
        "To see what is proved, read the definitions of choose, pmf, cdf, supremum, upper and lower, those from number "
        "to affordable, and the table at the end. All else is proof.",
        f"Claims with a theorem: {covered} of {covered + len(left_out)}.",
        *(f"NOT COVERED: {claim}" for claim in left_out),
    ]
    return "\n".join(map(comment, lines))


def _library_file(name: str) -> str:
    source = (resources.files("exactbound.export") / "coq" / f"{name}.v").read_text(encoding="utf-8")
    return _OWN_IMPORT.sub("", source).strip()


def _definition(claim: Claim) -> str:
    row = claim.row
    assert isinstance(row, HoldoutRow | OccamRow)
    fewest, most = row.errors
    return (
        f"Definition {_name(claim)} := {{|\n"
        f"  side := {claim.side.title()}; value := {coq_text.number(claim.value)};\n"
        f"  examples := {row.examples}; fewest := {fewest}; most := {most};\n"
        f"  delta := {coq_text.number(row.delta)}; share := {coq_text.fraction(claim.share)}; "
        f"prior := {_prior(row)} |}}."
    )


def _prior(row: HoldoutRow | OccamRow) -> str:
    if isinstance(row, HoldoutRow):
        return "Holdout"
    if row.bits:
        return f"Bits ({coq_text.fraction(row.bits)})"
    if row.nats:
        return f"Nats ({coq_text.fraction(row.nats)})"
    return f"Prior ({coq_text.number(row.prior)})"


def _claim_theorems(claim: Claim, display: dict[str, Any]) -> list[_Theorem]:
    name, advice = _name(claim), advise(claim)
    method = "Fractions" if advice.bits is None else f"(Floats {advice.bits})"
    theorems = [_Theorem(f"{name}_is_safe", f"safe {name}", f"(check_is_right {method} {advice.below} {advice.above})")]
    form = _FORMS.get((display["quantity"], display["percent"]))
    if form and coq_text.is_written_out(claim.value):
        digits = shown_value(claim, display["quantity"], display["percent"]).removesuffix("%")
        theorems.append(_Theorem(f"{name}_is_printed", f"printed {name} {form} ({digits})", "check_printed_is_right"))
    return theorems


def _shares_comment(simultaneous: bool, has_others: bool) -> str:
    if not simultaneous:
        return comment("Each row has a delta of its own, so its claims hold together, and apart from other rows.")
    others = " The plain fractions are what the claims that are not covered pay." if has_others else ""
    return comment(f"All rows share one delta, so their claims hold at once.{others}")


def _share_theorems(rows: list[Row], claims: list[Claim], simultaneous: bool) -> list[_Theorem]:
    payers: dict[str, list[str]] = defaultdict(list)
    for claim in filter(_is_covered, claims):
        payers["all_rows" if simultaneous else f"row_{claim.index}"].append(f"share {_name(claim)}")
    if simultaneous:
        charges, _ = share_charges(rows, [claim for claim in claims if not _is_covered(claim)], simultaneous)
        payers["all_rows"] += [coq_text.fraction(share) for _, share in charges]
    return [
        _Theorem(f"{payer}_within_delta", f"affordable [{_listed(shares)}]%Q", "check_shares_is_right")
        for payer, shares in payers.items()
    ]


def _joined(theorems: list[_Theorem]) -> str:
    statement, proof = _conjunction(theorems)
    return f"Theorem {FINAL_THEOREM} :\n  {statement}.\nProof. exact\n  ({proof}).\nQed."


def _conjunction(theorems: list[_Theorem]) -> tuple[str, str]:
    """Return a statement and its proof. Coq takes quadratic time for one long chain, so a long one is halved."""
    if len(theorems) == 1:
        return theorems[0].statement, theorems[0].name
    cut = len(theorems) // 2 if len(theorems) > _LONGEST_CHAIN else 1
    (first, first_proof), (rest, rest_proof) = _conjunction(theorems[:cut]), _conjunction(theorems[cut:])
    if cut > 1:
        first, first_proof = f"({first})", f"({first_proof})"
    return f"{first} /\\\n  {rest}", f"conj {first_proof}\n  ({rest_proof})"


def _listed(items: list[str]) -> str:
    return ";\n  ".join("; ".join(items[start : start + 3]) for start in range(0, len(items), 3))
