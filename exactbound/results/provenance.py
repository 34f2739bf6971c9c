"""What a bound carries besides its value: the ways in which it can fail, and the range of what it bounds."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from exactbound.numerics.expressions import clipped, total
from exactbound.numerics.rational import ONE, ZERO
from exactbound.numerics.real import Real


class Reach(NamedTuple):
    """Ends, rational or infinite, between which lie both a bound and every value that its quantity may take."""

    least: Real
    greatest: Real

    def complement(self) -> Reach:
        return Reach(self.greatest.complement(), self.least.complement())


class Risk:
    """One event in which a bound fails, with its chance if that is known; or the union of `parts`.

    Events are told apart by identity: two classifiers may have equal counts, and still fail on their own.
    """

    def __init__(self, chance: Real | None, parts: tuple[Risk, ...] = ()) -> None:
        self._chance, self._parts = chance, parts

    def total(self) -> Real | None:
        """The union bound over the distinct events, or None if the chance of one is unknown."""
        if not self._parts:
            return self._chance
        chances = [event._chance for event in self._events()]
        known = [chance for chance in chances if chance is not None]
        return clipped(total(known)) if len(known) == len(chances) else None

    def known_events(self) -> list[Risk]:
        return [event for event in self._events() or (self,) if event._chance is not None]

    def _events(self) -> tuple[Risk, ...]:
        # A long sum nests its unions as deep as it is long, so this must not recurse.
        seen: dict[Risk, None] = {}
        pending = list(self._parts)
        while pending:
            risk = pending.pop()
            if risk not in seen:
                seen[risk] = None
                pending += risk._parts
        return tuple(risk for risk in seen if not risk._parts)

    def __reduce__(self) -> tuple[Callable[..., Risk], tuple[object, ...]]:
        return Risk, (self._chance, self._events())


PROBABILITIES = Reach(ZERO, ONE)
UNKNOWN_RISK = Risk(None)
