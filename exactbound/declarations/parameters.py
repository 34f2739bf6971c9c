"""Parameters, the rules that bind several of them, and those that many functions share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeAlias

from exactbound.declarations.domains import (
    COUNT,
    POSITIVE_COUNT,
    POSITIVE_PROBABILITY,
    PROBABILITY,
    UP_TO_INFINITY,
    Domain,
    Value,
)
from exactbound.errors import InvalidInput
from exactbound.inputs import gives_confidence, read_confidence, refusal
from exactbound.results.enclosure import Side

# Arguments as a caller gave them, and as they were read. Both are by name.
Given: TypeAlias = Mapping[str, object]
Values: TypeAlias = Mapping[str, Any]
Constraint: TypeAlias = Callable[[Values], None]
# In a theorem: how the classifier did; on how many examples; δ; a further fact about the classifier, which a table
# takes from a column; or a choice of formula, which a certificate cannot hold.
Role: TypeAlias = Literal["result", "examples", "level", "input", "variant"]


@dataclass(frozen=True, eq=False)
class Parameter(Generic[Value]):
    name: str  # the keyword, the flag and the column
    domain: Domain[Value]
    help: str
    typical: object  # a value for examples
    role: Role = "input"
    optional: bool = False
    default: object = None  # of an optional one; without it, the formula does not get the argument
    headers: tuple[str, ...] = ()  # other names for its column
    json_key: str | None = None  # in a command's JSON, if not its name
    looser: Side | None = None  # the side to which it may be rounded, as that only loosens a bound
    is_failure: bool = False  # whether it adds to the bound's chance of failure

    def read(self, value: object) -> Value:
        return self.domain.read(self.name, value)


@dataclass(frozen=True, eq=False)
class OneOf:
    """Ways to give one thing. Each reads to the same value, which the formula gets under the first one's name."""

    members: tuple[Parameter[Any], ...]
    choose: Callable[[Given], Parameter[Any]]  # refuses none, or several

    @property
    def name(self) -> str:
        return self.members[0].name

    def read(self, **given: object) -> Any:
        member = self.choose(given)
        return member.read(given[member.name])


def members_of(entry: Parameter[Any] | OneOf) -> tuple[Parameter[Any], ...]:
    return entry.members if isinstance(entry, OneOf) else (entry,)


def at_most_the_examples(count: Parameter[int]) -> Constraint:
    def check(values: Values) -> None:
        if values[count.name] > values["m"]:
            raise refusal(count.name, values[count.name], f"at most m = {values['m']}, the number of examples")

    return check


def together(first: Parameter[Any], second: Parameter[Any], message: str) -> Constraint:
    def check(values: Values) -> None:
        if (first.name in values) != (second.name in values):
            raise InvalidInput(message)

    return check


def _delta_or_confidence(given: Given) -> Parameter[Any]:
    return CONFIDENCE if gives_confidence(given.get("delta"), given.get("confidence")) else DELTA


ERRORS = Parameter("k", COUNT, "The number of errors.", 38, "result", json_key="errors")
EXAMPLES = Parameter("m", POSITIVE_COUNT, "The number of examples.", 100, "examples", json_key="examples")
DELTA = Parameter("delta", POSITIVE_PROBABILITY, "The chance of failure allowed.", "0.05", "level", is_failure=True)
CONFIDENCE = Parameter(
    "confidence",
    Domain(lambda name, value: read_confidence(value).complement(), "probability"),
    "In place of delta: 1 - delta.",
    "0.95",
    "level",
)
LEVEL = OneOf((DELTA, CONFIDENCE), _delta_or_confidence)
TRAINING_ERROR = Parameter(
    "error",
    PROBABILITY,
    "The posterior's mean training error, such as 0.028 or 2.8%. It is taken as exact, so round it up.",
    "0.02",
    "result",
)
DIVERGENCE = Parameter(
    "divergence", UP_TO_INFINITY, "KL(posterior || prior), in nats.", 5, headers=("KL", "KL divergence"), looser="upper"
)
