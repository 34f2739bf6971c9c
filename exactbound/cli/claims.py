"""--claim and --claim-accuracy: is a published number on the safe side of a bound?"""

from dataclasses import dataclass
from typing import Literal

from exactbound.errors import InvalidInput
from exactbound.inputs import DIGITS, MAX_DIGITS, read_share, written_decimal
from exactbound.numerics.rational import Rational, rational
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Bound, enclosure


@dataclass(frozen=True)
class Published:
    """The number to judge, and what it is said to bound."""

    text: str
    value: Real
    quantity: Literal["error", "accuracy"]
    may_be_accuracy: bool = False

    @staticmethod
    def chosen(claim: str | None, claim_accuracy: str | None, *, beside_accuracy: bool = False) -> "Published | None":
        if claim is not None and claim_accuracy is not None:
            raise InvalidInput("give --claim or --claim-accuracy, not both")
        if claim is not None:
            return Published(claim.strip(), read_share("--claim", claim), "error", beside_accuracy)
        if claim_accuracy is not None:
            return Published(claim_accuracy.strip(), read_share("--claim-accuracy", claim_accuracy), "accuracy")
        return None


@dataclass(frozen=True)
class Judgement:
    verified: bool
    sentence: str
    fields: dict[str, object]


def judge(published: Published, error: Bound) -> Judgement:
    claim = published.text
    bound = error.complement() if published.quantity == "accuracy" else error
    stated = enclosure(published.value, DIGITS)
    kind = f"{'an upper' if bound.side == 'upper' else 'a lower'} bound on the {published.quantity}"
    fields: dict[str, object] = {"claim": claim, "claim_quantity": published.quantity}
    verified = stated >= bound if bound.side == "upper" else stated <= bound
    if verified:
        sentences = [f"verified: {claim} is safe as {kind}."]
        fields.update(verdict="verified", rounding_only=False, nearest_safe=None)
    else:
        written = written_decimal(claim)
        rounding_only = written is not None and _rounds_to(bound, *written)
        safe = _like_claim(bound, claim, None if written is None else written[1])
        shown = safe if not claim.endswith("%") or written is None else f"{bound:.{_places(written[1] - 2)}%}"
        sentences = [f"refuted: {claim} is not safe as {kind}."]
        if rounding_only:
            sentences.append("It is the bound rounded to nearest, which falls on the unsafe side.")
        sentences.append(f"The nearest safe value is {shown}.")
        fields.update(verdict="refuted", rounding_only=rounding_only, nearest_safe=safe)
    if stated > 1:
        sentences.append("But it is above 1, so it says nothing;" if verified else "The claim is above 1;")
        sentences.append("a percentage needs its % sign.")
    if published.may_be_accuracy:
        sentences.append("For a claim about the accuracy, give --claim-accuracy.")
    return Judgement(verified, " ".join(sentences), fields)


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
