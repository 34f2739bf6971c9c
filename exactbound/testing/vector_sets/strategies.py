"""Hypothesis strategies for the regimes. Hypothesis is imported only when one is asked for."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

from exactbound.errors import MissingExtra
from exactbound.inputs import Count
from exactbound.testing.calls import Function, read_function
from exactbound.testing.cases.drawing import Regimes
from exactbound.testing.cases.scope import Scope
from exactbound.testing.dtypes import DtypeName
from exactbound.testing.vector_sets.generation import Vector, drawable_regimes, next_case, try_case

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def vector_strategy(
    function: Function,
    *,
    regimes: Regimes | None = None,
    dtype: DtypeName = "float64",
    max_examples: Count | None = None,
) -> SearchStrategy[Vector]:
    """A Hypothesis strategy of test vectors for a function. It needs the `testing` extra.

    Parameters
    ----------
    function : str or function
        One of exactbound's functions that has vectors, or its name, such as "binomial_upper".
    regimes : str, or list or set of str, optional
        Draw only from these of `REGIMES`. By default, from all that the function has.
    dtype : {"float64", "float32"}, optional
        As for `vectors`.
    max_examples : int, optional
        As for `vectors`: the greatest m, and not the setting of Hypothesis that has this name.

    Returns
    -------
    hypothesis.strategies.SearchStrategy of Vector

    Examples
    --------
    >>> from statistics import NormalDist
    >>> from hypothesis import given, settings
    >>> from exactbound.testing import assert_close, vector_strategy
    >>> @settings(deadline=None, max_examples=10)
    ... @given(vector_strategy("gaussian_tail", regimes="ordinary"))
    ... def test_tail(vector):
    ...     assert_close(NormalDist().cdf(-vector.arguments["x"]), vector)
    >>> test_tail()
    """
    try:
        from hypothesis import strategies
    except ImportError:
        raise MissingExtra("vector_strategy", "testing") from None
    entry = read_function(function)
    scope = Scope.read(entry, dtype, max_examples)

    def build(regime: str, random: Random) -> Vector:
        # Hypothesis steers the first try, which lets it shrink. It could steer every later one astray too.
        case = try_case(entry, regime, random, scope) or next_case(entry, regime, Random(random.getrandbits(32)), scope)
        return case.vector(entry, scope.dtype)

    chosen = strategies.sampled_from(drawable_regimes(entry, regimes, scope))
    return strategies.builds(build, chosen, strategies.randoms(use_true_random=False))
