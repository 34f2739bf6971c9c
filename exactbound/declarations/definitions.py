"""A function of scalars: its parameters, its formula, and what it returns."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from typing import Any, Literal, NamedTuple, TypeVar

from exactbound.declarations.parameters import Constraint, Given, OneOf, Parameter, Values, members_of
from exactbound.inputs import Count, exact_float, warn_of_levels
from exactbound.numerics.expressions import both, clipped, total
from exactbound.numerics.rational import HALF, Rational
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Bound, Enclosure, Interval, Side, bound, enclosure
from exactbound.results.provenance import Reach, Risk

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Range(NamedTuple):
    """The least and the greatest value that a function can take."""

    least: float
    greatest: float


UNIT = Range(0, 1)
NOT_NEGATIVE = Range(0, math.inf)
NOT_POSITIVE = Range(-math.inf, 0)


@dataclass(frozen=True, eq=False)
class Declared:
    """Anything that may have a public function of the same name."""

    name: str

    def __post_init__(self) -> None:
        _BY_NAME[self.name] = self

    def public(self, function: _Function) -> _Function:
        """Marks the plain `def` that users call, and makes the declaration known to all that derive from it."""
        DECLARED[self.name], _PUBLIC[self.name] = self, function
        return function

    @property
    def call(self) -> Callable[..., Any]:
        return _PUBLIC[self.name]

    def __reduce__(self) -> tuple[Callable[[str], "Declared"], tuple[str]]:
        # A worker imports its own copy, formula and all.
        return _named, (self.name,)


DECLARED: dict[str, Declared] = {}
_BY_NAME: dict[str, Declared] = {}  # with the sides of an interval that have no public function of their own
_PUBLIC: dict[str, Callable[..., Any]] = {}


def _named(name: str) -> Declared:
    # Some declarations are imported only on first use.
    import_module("exactbound.registry")
    return _BY_NAME[name]


@dataclass(frozen=True, eq=False)
class Definition(Declared):
    parameters: tuple[Parameter[Any] | OneOf, ...]
    formula: Callable[..., Real]  # takes the values by name
    returns: Literal["value", "count", "upper", "lower"] = "value"
    range: Range = UNIT
    constraints: tuple[Constraint, ...] = ()
    source: Callable[[Values], str] | None = None  # names the theorem behind a bound
    audited: tuple[Parameter[Any], ...] = ()  # the arguments of its test vectors, if it has audit cases
    in_arrays: bool = True

    @cached_property
    def side(self) -> Side | None:
        return self.returns if self.returns == "upper" or self.returns == "lower" else None

    @property
    def returns_count(self) -> bool:
        return self.returns == "count"

    @cached_property
    def arguments(self) -> tuple[str, ...]:
        """The names of a test vector's arguments."""
        return tuple(parameter.name for parameter in self.audited)

    @cached_property
    def all_parameters(self) -> tuple[Parameter[Any], ...]:
        return tuple(member for entry in self.parameters for member in members_of(entry))

    def chosen(self, given: Given) -> dict[str, tuple[Parameter[Any], object]]:
        """For each argument that the formula will get, the parameter that gave it and the value, still unread."""
        chosen = {}
        for entry in self.parameters:
            parameter = entry.choose(given) if isinstance(entry, OneOf) else entry
            value = given.get(parameter.name, parameter.default)
            if value is not None or parameter.default is not None or not parameter.optional:
                chosen[entry.name] = parameter, value
        return chosen

    def read(self, given: Given) -> Values:
        values = {name: parameter.read(value) for name, (parameter, value) in self.chosen(given).items()}
        self.check(values)
        return values

    def check(self, values: Values) -> None:
        for constraint in self.constraints:
            constraint(values)

    def recipe(self, given: Given) -> Real:
        return self.formula(**self.read(given))

    def enclosure(self, digits: Count, **given: object) -> Enclosure:
        is_fixed = all(each._is_fixed for each in given.values() if isinstance(each, Enclosure))
        return enclosure(self.recipe(given), digits, is_fixed=is_fixed)

    def count(self, **given: object) -> int:
        return whole_number(self.recipe(given))

    def bound(self, digits: Count, **given: object) -> Bound:
        return _resting_on(self.bound_at(self.read(given), digits), given)

    def bound_at(self, values: Values, digits: Count, risk: Risk | None = None) -> Bound:
        """`risk` is that of another bound, if this one holds whenever that does."""
        assert self.side is not None, f"{self.name} is no bound"
        recipe = self.formula(**values)
        if self.source is None:
            return bound(recipe, self.side, digits)
        if risk is None:
            chances = [values[each.name] for each in self.all_parameters if each.is_failure and each.name in values]
            risk = Risk(chances[0] if len(chances) == 1 else clipped(total(chances)))
        return bound(recipe, self.side, digits, self.source(values), risk, self._reach)

    @cached_property
    def _reach(self) -> Reach:
        return Reach(exact_float(self.range.least), exact_float(self.range.greatest))


@dataclass(frozen=True, eq=False)
class TwoSided(Declared):
    """Two bounds with the same parameters, each at half of δ, or at all of it if they fail as `one_event`."""

    lower: Definition
    upper: Definition
    one_event: bool = False

    def interval(self, digits: Count, **given: object) -> Interval:
        values = self.upper.read(given)
        warn_of_levels([values["delta"]])
        values = self.for_one_side(values)
        risk = Risk(values["delta"]) if self.one_event else None
        lower, upper = (_resting_on(side.bound_at(values, digits, risk), given) for side in (self.lower, self.upper))
        return Interval(lower, upper)

    def for_one_side(self, values: Values) -> Values:
        return values if self.one_event else {**values, "delta": both(values["delta"], HALF)}


def sides_of(declared: Definition | TwoSided) -> tuple[Definition, ...]:
    return (declared.lower, declared.upper) if isinstance(declared, TwoSided) else (declared,)


def _resting_on(result: Bound, given: Given) -> Bound:
    """An argument that is itself a bound, such as one on a training error, may fail as well."""
    risks = [event for each in given.values() if isinstance(each, Bound) for event in each._risk.known_events()]
    return replace(result, _risk=Risk(None, (result._risk, *risks))) if risks else result


def whole_number(recipe: Real) -> int:
    """The value of a function that returns a count. A span would round a long one."""
    assert isinstance(recipe, Rational)
    return recipe.as_integer_ratio()[0]
