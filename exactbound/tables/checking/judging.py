"""Judges each printed bound against the certified one, at its row's share of delta."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, TypeAlias

from exactbound.errors import InvalidInput, Undecided
from exactbound.inputs import DIGITS
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import ONE, ZERO
from exactbound.results.claims import Judgement, judge
from exactbound.results.enclosure import OPPOSITE, Side
from exactbound.tables.checking.meaning import Stated
from exactbound.tables.computing import SPARE_DIGITS, Display, entry_bound, level_at
from exactbound.tables.model import Claim, Entry, Line

Verdict: TypeAlias = Literal["verified", "refuted", "undecided"]


@dataclass(frozen=True)
class Finding:
    stated: Stated
    judgement: Judgement | None  # None if it is undecided
    certified: str | None = None  # in the claim's own quantity and unit
    safe_for_some_count: bool = False  # though refuted, for a result that a rounded rate allows

    @property
    def verdict(self) -> Verdict:
        if self.judgement is None:
            return "undecided"
        return "verified" if self.judgement.verified else "refuted"

    @property
    def rounding_only(self) -> bool:
        return self.judgement is not None and self.judgement.rounding_only


def overall(findings: Sequence[Finding]) -> Verdict:
    verdicts = {finding.verdict for finding in findings}
    if "refuted" in verdicts:
        return "refuted"
    return "undecided" if "undecided" in verdicts else "verified"


def claimed(entry: Entry, stated: Sequence[Stated]) -> list[Stated]:
    """Without the 0 or 1 that stands for a side that the theorem lacks."""
    kept = []
    for each in stated:
        if each.error_side in entry.theorem.sides:
            kept.append(each)
        elif not _says_nothing(each):
            raise InvalidInput(
                f"{entry.place}: the {entry.theorem.title} has no {each.side} bound on the {each.claim.quantity}; "
                f"choose another theorem, empty that cell, or leave its column out with --column '{each.side}='"
            )
    return kept


def _says_nothing(stated: Stated) -> bool:
    if stated.side == "lower":
        return compare(stated.claim.value, ZERO) <= 0
    return compare(stated.claim.value, ONE) >= 0


def judge_row(entry: Entry, stated: Sequence[Stated], rows: int, display: Display) -> tuple[Line, list[Finding]]:
    """`rows` share delta. Safe bounds on one side all lie beyond one limit, so together they need one share."""
    sides = {each.error_side for each in stated}
    claims: dict[Side, Claim] = {}
    findings = []
    for each in stated:
        side, share = each.error_side, Fraction(1, len(sides) * rows)
        level = level_at(entry.delta, Fraction(1, entry.theorem.parts(len(sides)) * rows))
        try:
            digits = _digits_to_judge(each, display)
            limit = entry_bound(entry, side, level, digits)
            judgement = judge(each.claim, limit)
            luckiest = _luckiest(entry, side)
            is_close = not judgement.verified and luckiest.worst(side) != entry.worst(side)
            for_some = is_close and judge(each.claim, entry_bound(luckiest, side, level, digits)).verified
            claims[display.flipped(side)] = display.claim(limit, share)
            percent = display.percent or each.claim.text.endswith("%")
            like_claim = replace(display, accuracy=each.claim.quantity == "accuracy", percent=percent)
            certified = like_claim.claim(limit, share).shown + ("%" if percent else "")
            findings.append(Finding(each, judgement, certified, for_some))
        except Undecided:
            findings.append(Finding(each, None))
        except InvalidInput as error:
            raise type(error)(f"{entry.place}: {error}") from None
    return Line(entry, claims), findings


def _digits_to_judge(stated: Stated, display: Display) -> int:
    """Enough for most verdicts, and few are quicker. A bound refines itself for a closer one."""
    written = len(list(filter(str.isdigit, stated.claim.text)))
    return min(max(written + SPARE_DIGITS, display.digits), DIGITS)


def _luckiest(entry: Entry, side: Side) -> Entry:
    """The entry with the one result that is kindest to a bound on this side."""
    result = entry.worst(OPPOSITE[side])
    if isinstance(result, int):
        return replace(entry, errors=(result, result))
    return replace(entry, error=(result, result))
