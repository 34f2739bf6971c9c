"""Proves a bound for one classifier valid or invalid, from its greatest chance of failure."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

from exactbound.errors import Undecided
from exactbound.inputs import DIGITS, Count, Number, read_choice, read_count, read_digits, read_level
from exactbound.numerics.expressions import divide
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import rational
from exactbound.results.enclosure import Enclosure, Side, enclosure
from exactbound.tightness.bound_values import SIDES, BoundValues, Sides
from exactbound.tightness.failure_search import greatest_failure
from exactbound.tightness.user_bounds import UserBound, values_of

_OUTWARD = {"lower": rational(10**12 - 1, 10**12), "upper": rational(10**12 + 1, 10**12)}


@dataclass(frozen=True, eq=False)
class WorstCase:
    """The greatest chance that a bound fails, over all true errors. `worst_case` makes one.

    Attributes
    ----------
    failure : Enclosure
        That chance. It is a supremum, which may be only approached.
    at : Enclosure
        The true error beside which it is approached: one of the bound's own values. It is 0 if the bound never fails.
    verdict : {"valid", "invalid"}
        Whether `failure` is at most `delta`, by a certified comparison.
    rounding_only : bool
        Whether an invalid bound is valid once each of its values moves outward by a relative 10^−12.
    share : Enclosure
        failure/delta: how much of its allowance the bound uses.
    examples : int
        The size of the sample.
    side : {"upper", "lower", "both"}
        What was judged.
    delta : Enclosure
        The chance of failure allowed. For a function it is the float that the function got, if that is larger.

    Examples
    --------
    >>> from exactbound.tightness import worst_case
    >>> worst = worst_case("hoeffding", 100, "0.05")
    >>> print(worst.verdict, f"{worst.failure:.6g} {worst.share:.1%}")
    valid 0.00934219 18.7%
    """

    failure: Enclosure
    at: Enclosure
    verdict: Literal["valid", "invalid"]
    rounding_only: bool
    share: Enclosure
    examples: int
    side: Sides
    delta: Enclosure
    _place: tuple[Side, int] | None = field(repr=False)
    _values: BoundValues = field(repr=False)


def worst_case(
    bound: UserBound,
    m: Count,
    delta: Number | None = None,
    side: Sides = "upper",
    *,
    confidence: Number | None = None,
    timeout: Number | None = None,
    digits: int = DIGITS,
) -> WorstCase:
    """The exact greatest chance, over all true errors, that a bound from m test examples fails.

    Parameters
    ----------
    bound : function, str, os.PathLike or sequence
        A function of (k, m, delta), which gets two ints and a float, and returns a number or a result, or the pair
        (lower, upper) for `side="both"`. Or "MODULE:NAME" for one; a file with a row for each k; the m + 1 values
        themselves; or one of "exact", "chernoff", "hoeffding", "wilson" and "two-sigma".
    m : int
        The size of the sample, from 1 to 10^7.
    delta : number or str
        The chance of failure that the bound claims.
    side : {"upper", "lower", "both"}, default "upper"
        The side that it bounds the true error on.
    confidence : number or str, optional
        1 − delta, in its place.
    timeout : number or str, optional
        The seconds after which a call of "MODULE:NAME" counts as hung; by default 2. A hang of any other function
        is not caught, since it runs in your process.
    digits : int, default 30
        The significant digits to enclose.

    Returns
    -------
    WorstCase
        The chance, where it is approached, and the verdict.

    Raises
    ------
    InvalidInput
        If the bound falls anywhere as k grows, or if its function raises or returns no number.
    Undecided
        If the chance ties with `delta` in a way that cannot be proved.

    Notes
    -----
    The values are clipped to [0, 1], and are otherwise taken exactly. A bound fails where the true error lies strictly
    outside it. The verdict is for this m and this delta alone, with independent draws and m fixed beforehand.

    Examples
    --------
    >>> from exactbound.tightness import worst_case
    >>> worst = worst_case(lambda k, m, delta: k / m + 0.08, 100, "0.05")
    >>> print(worst.verdict, f"{worst.failure:.4f} {worst.at:.4f}")
    invalid 0.0667 0.5100
    """
    examples, level = read_count("m", m, 1), read_level(delta, confidence)
    sides, wanted = read_choice("side", side, SIDES), read_digits(digits)
    values = values_of(bound, examples, level, sides, timeout)
    values.require_monotone()
    peak = greatest_failure(values)
    try:
        is_valid = compare(peak.failure, values.delta) <= 0
    except Undecided:
        raise Undecided(
            f"the greatest chance of failure, at {enclosure(peak.at, 6):.6g}, equals delta to thousands of digits, and "
            "no exact argument shows that it is no greater; round the bound outward, as float(bound) does"
        ) from None
    return WorstCase(
        failure=enclosure(peak.failure, wanted),
        at=enclosure(peak.at, wanted),
        verdict="valid" if is_valid else "invalid",
        rounding_only=not is_valid and _is_valid_moved_outward(values),
        share=enclosure(divide(peak.failure, values.delta), wanted),
        examples=examples,
        side=sides,
        delta=enclosure(values.delta, wanted),
        _place=peak.place,
        _values=values,
    )


def _is_valid_moved_outward(bound: BoundValues) -> bool:
    moved = {side: values.times(_OUTWARD[side]) for side, values in bound.sides.items()}
    looser = replace(bound, lower=moved.get("lower"), upper=moved.get("upper"))
    return compare(greatest_failure(looser).failure, bound.delta) <= 0
