"""Random arrays for the divergences of many coordinates, and their values by Arb and exact fractions."""

from fractions import Fraction
from random import Random
from typing import Any

import numpy as np
from flint import arb

from stress.oracles import Ball, ball


def size(rng: Random) -> int:
    return rng.randint(1, 8) if rng.random() < 0.4 else rng.randint(250, 400)


def column(rng: Random, size: int, *, signed: bool = False) -> Any:
    """Numbers of one type, which may cover its whole range. Unless `signed`, they are above 0."""
    source = np.random.default_rng(rng.getrandbits(64))
    dtype = np.dtype(rng.choice(("f8", "f8", "f4", "f4", "f2", "i8", "u8", "i1")))
    values: Any
    if dtype.kind != "f":
        limits = np.iinfo(dtype)
        values = source.integers(limits.min if signed else 1, limits.max, size, dtype=dtype, endpoint=True)
    else:
        if rng.random() < 0.3:
            infinity = np.array(np.inf, dtype).view(f"u{dtype.itemsize}")
            values = source.integers(1, rng.choice((50, int(infinity))), size, dtype=infinity.dtype).view(dtype)
        else:
            values = source.uniform(0.01, 2, size).astype(dtype)
        if signed:
            values = values * source.integers(-1, 2, size).astype(dtype)
    return source.choice(values[: rng.randint(1, 3)], size) if rng.random() < 0.15 else values


def near(rng: Random, other: Any, *, signed: bool = False) -> Any:
    """An unrelated column, or a copy in which a few last bits may differ, so that the divergence cancels."""
    if rng.random() < 0.5:
        return column(rng, len(other), signed=signed)
    values = other.copy()
    bits = values.view(f"u{values.itemsize}")
    for index in rng.sample(range(len(other)), rng.choice((0, 1, len(other)))):
        if signed or bits[index] > 1:
            bits[index] ^= 1
    return values


def or_scalar(rng: Random, values: Any) -> Any:
    """The column, or a decimal close to its first number."""
    return f"{values[0].item():.{rng.choice((2, 25))}e}" if rng.random() < 0.2 else values


def distributions(rng: Random) -> tuple[Any, Any]:
    source, count = np.random.default_rng(rng.getrandbits(64)), size(rng)

    def drawn() -> Any:
        logits = source.normal(0, rng.choice((0, 1e-9, 1, 20, 300)), count)
        masses = np.exp(logits - logits.max())
        return (masses / masses.sum()).astype(rng.choice(("f4", "f8")))

    p = drawn()
    if rng.random() < 0.6:
        return drawn(), p
    q = p.copy()
    index = rng.choice((int(p.argmin()), rng.randrange(count)))
    q[index] = np.nextafter(q[index], q.dtype.type(rng.randrange(2)))
    return q, p


def gaussian_divergence(*arguments: Any) -> Ball:
    count = max((len(each) for each in arguments if not isinstance(each, str)), default=1)
    columns = ([Fraction(each)] * count if isinstance(each, str) else _fractions(each) for each in arguments)
    terms = (ball((mq - mp) ** 2 / vp) + _excess(vq / vp) for mq, vq, mp, vp in zip(*columns, strict=True))
    return sum(terms, arb(0)) / 2


def discrete_divergence(q: Any, p: Any) -> Ball:
    """Each term gains b − a, which adds nothing in all and keeps the terms from cancelling."""
    posterior, prior = _fractions(q), _fractions(p)
    mass_q, mass_p = sum(posterior), sum(prior)
    pairs = ((a / mass_q, b / mass_p) for a, b in zip(posterior, prior, strict=True))
    return sum((ball(a) * _excess(b / a) if a else ball(b) for a, b in pairs), arb(0))


def _excess(ratio: Fraction) -> Ball:
    gap = ball(ratio - 1)
    return gap - (gap.log1p() if ratio > 0.5 else ball(ratio).log())


def _fractions(values: Any) -> list[Fraction]:
    return [Fraction(each) for each in values.reshape(-1).tolist()]
