"""What a function's audit cases consist of: its draws, its exact cases, and other libraries' calls."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Literal, NamedTuple, TypeAlias

from exactbound.declarations.definitions import Definition
from exactbound.numerics.rational import Rational
from exactbound.testing.calls import Arguments
from exactbound.testing.cases.regimes import Situation

PeerName: TypeAlias = Literal["scipy", "statsmodels", "mpmath"]
PEERS: tuple[PeerName, ...] = ("scipy", "statsmodels", "mpmath")


class ExactCase(NamedTuple):
    """Arguments at which the value is exactly a float, a midpoint between two, or a step of a quantile."""

    arguments: Arguments
    value: Rational


class Edge(NamedTuple):
    """A case that a peer's call cannot take, so that its users answer it themselves."""

    argument: str
    equals: str | int  # another argument, or a number
    answer: str


@dataclass(frozen=True)
class Peer:
    """How another library computes a function. The audit runs these very lines, and prints them in its report."""

    package: PeerName
    setup: str
    template: str  # with the arguments' names in braces
    edge: Edge | None = None

    def line(self, function: Definition, arguments: Arguments) -> str:
        values = dict(zip(function.arguments, arguments, strict=True))
        if self.edge is not None:
            argument, equals, answer = self.edge
            if values[argument] == (values[equals] if isinstance(equals, str) else equals):
                return answer
        return self.template.format_map(values)

    def description(self, function: Definition) -> str:
        call = self.template.format_map({name: name for name in function.arguments})
        if self.edge is None:
            return call
        return f"{call}, or {self.edge.answer} if {self.edge.argument} = {self.edge.equals}"


def in_scipy(name: str, arguments: str, edge: Edge | None = None) -> Peer:
    """A method of a distribution in scipy.stats, such as "binom.cdf"."""
    return Peer("scipy", f"from scipy.stats import {name.partition('.')[0]}", f"{name}({arguments})", edge)


def in_mpmath(template: str, edge: Edge | None = None) -> Peer:
    return Peer("mpmath", "from mpmath import *; mp.dps = 30", template, edge)


@dataclass(frozen=True)
class Cases:
    """One function's audit cases. The floats that these compute only choose where to look."""

    # Turns a regime's situation into arguments, or gives None if the function has no counterpart of it.
    draw: Callable[[Random, str, Situation], Arguments | None]
    # The argument that the search for cases that are hard to round moves; None if `draw` gives such cases itself.
    moved: str | None
    # For the regime "ties"; None where all but trivial values are irrational.
    exact: Callable[[Random], ExactCase] | None = None
    peers: tuple[Peer, ...] = ()
    lacks: tuple[str, ...] = ()  # other regimes that mean nothing for it
    at_most: str | None = None  # an argument that the value cannot exceed
    # `exact` for float32. Without it, those of `exact` that are ties in float32 are kept, and few are midpoints.
    exact32: Callable[[Random], ExactCase] | None = None
