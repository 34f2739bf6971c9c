"""Gives array elements to the compiled kernel, which proves the rounding of nearly all, and leaves NaN at the rest."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from exactbound.arrays.elements import Argument, Array
from exactbound.declarations.definitions import Definition, TwoSided, sides_of
from exactbound.declarations.parameters import Values
from exactbound.errors import InvalidInput, Undecided
from exactbound.float64 import kernel
from exactbound.float64.elementwise import Floats, balls_of, exact_floats, rounded
from exactbound.float64.kernel import UNKNOWN, Ball, Kernel, ball_of
from exactbound.numerics.expressions import log
from exactbound.results.rounding import Rounding
from exactbound.workers import local_threads, run_chunks

# A run takes a few milliseconds, so an interrupt is seen at once, and its balls stay in the cache.
_RUN, _LEAST_RUN = 1 << 13, 1 << 9


class Route(NamedTuple):
    """A function of the kernel. It takes these arguments, and then the logarithm of the product of the `factors`."""

    function: str
    arguments: tuple[str, ...]
    factors: tuple[str, ...] = ()


_TAILS = ("binomial_pmf", "binomial_cdf", "binomial_sf", "binomial_logcdf", "binomial_logsf")
ROUTES = {
    **{name: Route(name, ("k", "m", "p")) for name in _TAILS},
    "binomial_upper": Route("limit_above", ("k", "m"), ("delta",)),
    "binomial_lower": Route("limit_below", ("k", "m"), ("delta",)),
    "occam_upper": Route("limit_above", ("k", "m"), ("delta", "prior")),
    "occam_lower": Route("limit_below", ("k", "m"), ("delta", "prior")),
    "binary_kl": Route("binary_kl", ("q", "p")),
    "kl_upper": Route("kl_upper", ("q", "budget")),
    "kl_lower": Route("kl_lower", ("q", "budget")),
    "gaussian_tail": Route("gaussian_tail", ("x",)),
    "gaussian_isf": Route("gaussian_isf", ("q",)),
}
# For each way to give a factor, the function that checks its domain and takes its logarithm.
_LOGARITHMS = {
    "delta": "log_of_level",
    "confidence": "log_from_confidence",
    "prior": "log_of_level",
    "bits": "log_from_bits",
    "nats": "log_from_nats",
}


def fill(
    results: Sequence[Array],
    declared: Definition | TwoSided,
    arguments: Mapping[str, Argument[Any]],
    choices: Values,
    roundings: Sequence[Rounding],
    workers: int,
) -> None:
    """Writes what the kernel proves into each side's flat result, which holds NaN."""
    routes = [ROUTES[side.name] for side in sides_of(declared) if side.name in ROUTES]
    build = kernel.active
    if build is None or not routes or choices.get("method", "exact") != "exact":
        return
    is_halved = isinstance(declared, TwoSided) and not declared.one_event
    operands = _Operands(build, routes[0], arguments, is_halved)

    def fill_run(places: slice) -> None:
        columns = operands.at(places)
        for result, route, rounding in zip(results, routes, roundings, strict=True):
            result[places] = rounded(build, balls_of(build, route.function, *columns), rounding)

    size = len(results[0])
    length = min(_RUN, max(_LEAST_RUN, -(-size // workers)))
    runs = [slice(start, start + length) for start in range(0, size, length)]
    with (
        local_threads(min(workers, len(runs))) as threads,
        closing(run_chunks(fill_run, runs, executor=threads)) as done,
    ):
        for _ in done:
            pass


class _Operands:
    """Turns a run of each argument into what the kernel takes."""

    def __init__(self, build: Kernel, route: Route, arguments: Mapping[str, Argument[Any]], is_halved: bool) -> None:
        self._build, self._route, self._arguments = build, route, arguments
        self._log_share = [balls_of(build, "log_of_level", np.array([0.5]))] if is_halved else []
        self._balls: dict[tuple[str, int], Ball] = {}
        self._reading = Lock()

    def at(self, places: slice) -> list[Floats]:
        columns = [self._column(name, places) for name in self._route.arguments]
        if not self._route.factors:
            return columns
        log_level, *others = (self._column(name, places) for name in self._route.factors)
        for other in (*others, *self._log_share):
            log_level = balls_of(self._build, "add", log_level, other)
        return [*columns, log_level]

    def _column(self, name: str, places: slice) -> Floats:
        argument = self._arguments[name]
        piece = argument.piece(places)
        if not argument.is_plain:
            with self._reading:
                return np.array([self._ball(name, element) for element in piece.tolist()])
        if name in self._route.factors:
            return balls_of(self._build, _LOGARITHMS[argument.parameter.name], exact_floats(piece))
        return exact_floats(piece)

    def _ball(self, name: str, element: object) -> Ball:
        """Of text, a fraction or a result, which is read exactly. The engine reports a bad one, in its turn."""
        argument = self._arguments[name]
        try:
            code = argument.code_of(element)
        except (InvalidInput, Undecided):
            return UNKNOWN
        if (name, code) not in self._balls:
            value = argument.values[code]
            self._balls[name, code] = ball_of(log(value) if name in self._route.factors else value)
        return self._balls[name, code]
