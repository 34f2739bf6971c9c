"""Is a printed number on the safe side of a bound?"""

from dataclasses import dataclass
from typing import Literal

from exactbound.inputs import DIGITS, MAX_DIGITS, written_decimal
from exactbound.numerics.rational import Rational, rational
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Bound, Side, enclosure


@dataclass(frozen=True)
class Printed:
    """The number to judge, and what it is said to bound."""

    text: str
    value: Real
    quantity: Literal["error", "accuracy"]

    @property
    def is_above_one(self) -> bool:
        return enclosure(self.value, DIGITS) > 1


@dataclass(frozen=True)
class Judgement:
    claim: Printed
    side: Side  # of the claim's quantity
    verified: bool
    rounding_only: bool = False
    nearest_safe: str | None = None  # a fraction, with the claim's digits
    nearest_shown: str | None = None  # the same, but a percentage if the claim is one

    @property
    def fields(self) -> dict[str, object]:
        return {
            "claim": self.claim.text,
            "claim_quantity": self.claim.quantity,
            "verdict": "verified" if self.verified else "refuted",
            "rounding_only": self.rounding_only,
            "nearest_safe": self.nearest_safe,
        }


def judge(claim: Printed, error: Bound) -> Judgement:
    bound = error.complement() if claim.quantity == "accuracy" else error
    stated = enclosure(claim.value, DIGITS)
    verified = stated >= bound if bound.side == "upper" else stated <= bound
    if verified:
        return Judgement(claim, bound.side, verified=True)
    written = written_decimal(claim.text)
    rounding_only = written is not None and _rounds_to(bound, *written)
    safe = _like_claim(bound, claim.text, None if written is None else written[1])
    shown = safe if not claim.text.endswith("%") or written is None else f"{bound:.{_places(written[1] - 2)}%}"
    return Judgement(claim, bound.side, False, rounding_only, safe, shown)


def _rounds_to(bound: Bound, value: Rational, places: int) -> bool:
    """Whether the bound, rounded to nearest with ties to even, is this unsafe value."""
    half_unit = rational(1 if bound.side == "upper" else -1, 2, -places, -places)
    midpoint = enclosure(value.plus(half_unit) or value, DIGITS)
    if midpoint == bound:
        return (value * rational(1, 2, places, places)).is_whole
    return (midpoint > bound) == (bound.side == "upper")


def _places(written: int) -> int:
    return min(max(written, 0), MAX_DIGITS)


def _like_claim(bound: Bound, claim: str, places: int | None) -> str:
    """The bound on its safe side, with as many digits as the claim has."""
    mantissa, exponent, _ = claim.lower().partition("e")
    if places is None:
        return f"{bound:.6g}"
    if exponent:
        digits = len("".join(filter(str.isdigit, mantissa)).lstrip("0"))
        return f"{bound:.{_places(digits - 1)}e}"
    return f"{bound:.{_places(places)}f}"
