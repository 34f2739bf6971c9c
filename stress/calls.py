"""One case's randomness, and its record of what it asked of the library."""

from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import Any

import exactbound as eb
from stress import definitions, draws
from stress.draws import Exact
from stress.judges import require
from stress.truths import Root, Truth


class Case(Random):
    """A source of randomness that remembers the last call to the library, for the report."""

    called = ""
    # The chance that a draw of digits is above `draws.LONG`, and the greatest draw so far.
    long_share = 0.0
    most_digits = 0

    def digits(self) -> int:
        drawn = draws.long_digits(self) if self.random() < self.long_share else draws.digits(self)
        self.most_digits = max(self.most_digits, drawn)
        return drawn

    def level(self, delta: Exact | Fraction) -> dict[str, Any]:
        """The keyword that gives this delta: itself, or at times the confidence."""
        exact = delta if isinstance(delta, Exact) else Exact(delta)
        return {"delta": exact} if exact.tens or self.random() < 0.8 else {"confidence": Exact(1 - exact.fraction)}

    def call(self, function: Callable[..., Any], *arguments: object, **options: object) -> Any:
        plain = [each.argument if isinstance(each, Exact) else each for each in arguments]
        named = {name: each.argument if isinstance(each, Exact) else each for name, each in options.items()}
        self.called = f"{function.__name__}(*{plain}, **{named})"
        return function(*plain, **named)

    def note(self, call: str) -> None:
        self.called = call

    def check(self, result: eb.Enclosure, digits: int, truth: Truth) -> None:
        """Next to 1 only the complement shows a root's digits, so it is judged as well."""
        truth.check(result, digits)
        if isinstance(truth, Root) and result.hi > 0.99 and self.random() < 0.5:
            truth.check_complement(result, digits)

    def judge(self, name: str, digits: int, **given: Any) -> list[Any]:
        """Calls a function of `exactbound`, and holds it to its definition. Gives no results if it rightly refused."""
        try:
            found = self.call(getattr(eb, name), **given, digits=digits)
        except eb.LimitExceeded:
            require_beyond_limit(definitions.of(name, given, digits))
            return []
        results = list(found) if isinstance(found, tuple) else [found]
        for result, truth in zip(results, definitions.of(name, given, digits), strict=True):
            self.check(result, digits, truth)
        if sides := definitions.sides_of(name):
            require([each.side for each in results] == sides, "has the wrong side")
        if sides and (chance := definitions.failure_probability(name, given)):
            require(all(each.failure_probability == chance.argument for each in results), "has the wrong delta")
        return results


def require_beyond_limit(truths: list[Truth]) -> None:
    require(any(isinstance(each, Root) and each.is_beyond_limit() for each in truths), "refused a result in the limit")
