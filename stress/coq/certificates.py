"""Certificates that try the export: its ties and edges, and seeded claims of every size."""

import random
from typing import Any

from exactbound import occam_lower, occam_upper

Json = dict[str, Any]

ODD_NAMES = (
    "a *) Axiom bad : False. (* b",
    'one " quotation mark',
    "(* never closed",
    "(*)",
    "line\nbreak\x00 é \U0001f600 \\",
    "ends with (",
)


def single(side: str, value: str, errors: int, examples: int, delta: str, **prior: str) -> tuple[Json, Json]:
    """A row, and its one claim."""
    row = {"theorem": "occam" if prior else "holdout", "examples": examples, "errors": [errors, errors], "delta": delta}
    return row | prior, {"side": side, "value": value, "share": "1"}


def certificate_of(singles: list[tuple[Json, Json]]) -> Json:
    return {
        "format": "exactbound-certificate",
        "version": 1,
        "simultaneous": False,
        "display": {"quantity": "accuracy", "percent": True},
        "rows": [row | {"name": ODD_NAMES[index % len(ODD_NAMES)]} for index, (row, _) in enumerate(singles)],
        "claims": [claim | {"row": index} for index, (_, claim) in enumerate(singles)],
    }


TIES = [
    single("upper", "0.95", 0, 1, "0.05"),
    single("lower", "0.05", 1, 1, "0.05"),
    single("upper", "0.9", 1, 3, "0.028"),
    single("lower", "0.1", 2, 3, "0.028"),
    single("upper", "0.5", 50, 101, "1/2"),
    single("upper", "0.5", 0, 1101, "0.5", bits="1100"),
    single("upper", "0.9", 0, 3, "0.1", prior="10^-2"),
    single("lower", "0.1", 2, 2, "1e-2", nats="0"),
    # The level is the union bound, which is within 10^-3000 of the tail.
    single("lower", "1e-3000", 1, 3, "3e-3000"),
]
EDGES = [
    single("upper", "1.0000", 7, 7, "0.05"),
    single("upper", "1e+5000", 7, 7, "0.05", nats="1e60"),
    single("lower", "0.0000", 0, 10**60, "0.05", bits="0.5"),
    single("lower", "-0.25", 3, 10, "0.05"),
    single("upper", "0", 3, 10**60, "1.0"),
    single("lower", "1", 3, 10, "1", prior="3/3"),
    single("upper", "0.01", 10**9, 10**10, "1"),
    single("upper", "0.5", 100, 10**5, "0.05"),
    single("upper", "0.3", 38, 100, "0." + "9" * 60),
    single("lower", "1E-1000000000000", 1, 50000, "1e-999999999000", bits="1000.5"),
]


def seeded(count: int, seed: int) -> list[tuple[Json, Json]]:
    draw = random.Random(seed)
    return [_drawn(draw) for _ in range(count)]


def _drawn(draw: random.Random) -> tuple[Json, Json]:
    examples = 1 + int(10 ** draw.uniform(0, draw.choice([2, 5, 60])))
    rarer = int(min(examples, 10**4) ** draw.random()) - draw.randrange(2)
    errors = draw.choice([rarer, examples - rarer])
    delta = draw.choice(["0.05", "0.5", "0.999", "1/3", "1e-30", "2^-700"])
    form, amount = draw.choice([("prior", "1"), ("prior", "1e-7"), ("bits", "30"), ("bits", "12.5"), ("nats", "40.25")])
    prior: Json = {form: amount}
    side, bound = draw.choice([("upper", occam_upper), ("lower", occam_lower)])
    places = draw.choice([1, 3, 10, 40]) + draw.choice([0, len(str(examples))])
    value = bound(errors, examples, delta, **prior).to_decimal(places)
    return single(side, str(value), errors, examples, delta, **prior)
