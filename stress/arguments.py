"""Random arguments, by name, for any function that `definitions` knows."""

import math
from fractions import Fraction
from random import Random
from typing import Any

from stress import betas, draws, oracles
from stress.draws import Exact

COUNTS = ("binomial_ppf", "binomial_isf")
# Those of `exactbound.arrays`.
NAMES = (
    *COUNTS,
    *(f"binomial_{name}" for name in ("pmf", "cdf", "sf", "logcdf", "logsf", "pvalue")),
    *(f"beta_{name}" for name in ("cdf", "sf", "logcdf", "logsf", "ppf", "isf")),
    *(
        f"{bound}_{end}"
        for bound in ("binomial", "occam", "loss", "difference")
        for end in ("lower", "upper", "interval")
    ),
    *("anytime_interval", "compression_upper", "pac_bayes_upper", "catoni_upper", "mcnemar_pvalue"),
    *("binary_kl", "kl_lower", "kl_upper", "gaussian_tail", "gaussian_isf"),
)
_CHANCES = ("p", "q", "x", "mean", "error", "test_share")


def options(rng: Random, name: str) -> dict[str, Any]:
    """The choices that all elements of an array share: the variant, and which keywords are given."""
    methods = ["exact", "exact", "chernoff", "hoeffding"] + ["realizable"] * name.endswith("upper")
    return {
        "method": rng.choice(methods),
        "alternative": rng.choice(("two-sided", "less", "greater")),
        "constant": rng.choice(("m+1", "2sqrt(m)", "xi")),
        "weight": rng.choice(("prior", "bits", "nats")),
        "has_draws": rng.random() < 0.3,
        "by_confidence": rng.random() < 0.2,
    }


def drawn(rng: Random, name: str, chosen: dict[str, Any], digits: int) -> dict[str, Any]:
    family, _, end = name.rpartition("_")
    if end not in ("lower", "upper", "interval") or family == "kl":
        return _for_a_distribution(rng, name, chosen, digits)
    delta = draws.level(rng) if end == "interval" or rng.random() < 0.3 else draws.probability(rng)
    if family == "difference":
        delta = draws.level(rng)
    given = {"delta": delta} | _for_a_bound(rng, family, chosen, digits)
    if chosen["by_confidence"]:
        given["confidence"] = Exact(1 - given.pop("delta").fraction)
    return given


def at_an_edge(rng: Random, given: dict[str, Any]) -> dict[str, Any]:
    return given | {key: Exact(Fraction(rng.randrange(2))) for key in _CHANCES if key in given and rng.random() < 0.7}


def as_floats(given: dict[str, Any]) -> dict[str, Any]:
    """Each real moved to a float nearby, and never onto 0 or 1."""
    return {key: _as_float(each) if isinstance(each, Exact) else each for key, each in given.items()}


def _as_float(number: Exact) -> Exact:
    exact = number.fraction * Fraction(10) ** max(number.tens, -400)
    nearest = float(exact)
    if nearest in (0, 1) and nearest != exact:
        nearest = math.nextafter(nearest, math.inf if exact > nearest else -math.inf)
    return Exact(Fraction(nearest))


def _for_a_distribution(rng: Random, name: str, chosen: dict[str, Any], digits: int) -> dict[str, Any]:
    if name.startswith("binomial"):
        k, m = draws.counts(rng, digits)
        first = {"q": draws.probability(rng)} if name in COUNTS else {"k": k}
        last = {"alternative": chosen["alternative"]} if name == "binomial_pvalue" else {}
        return first | {"m": m, "p": draws.true_error(rng, k, m)} | last
    if name.startswith("beta"):
        # A shape at its limit could pass it on becoming a float.
        a, b = (min(max(each, Fraction(2, 10**300)), Fraction(10**59)) for each in betas.shapes(rng, digits))
        if name in ("beta_ppf", "beta_isf"):
            return {"q": betas.level(rng, *((a, b) if name == "beta_ppf" else (b, a))), "a": Exact(a), "b": Exact(b)}
        return {"x": betas.point(rng, a, b), "a": Exact(a), "b": Exact(b)}
    if name == "mcnemar_pvalue":
        return dict(zip(("only_a_wrong", "only_b_wrong"), draws.disagreements(rng, digits), strict=False))
    if name == "gaussian_tail":
        x = Exact(Fraction(rng.uniform(0, 40))) if rng.random() < 0.6 else draws.positive(rng, 10**45)
        return {"x": x.times(Fraction(rng.choice((-1, 1, 1))))}
    rest = {"binary_kl": {"p": draws.probability(rng)}, "gaussian_isf": {}}.get(name, {"budget": draws.positive(rng)})
    return {"q": draws.probability(rng)} | rest


def _for_a_bound(rng: Random, family: str, chosen: dict[str, Any], digits: int) -> dict[str, Any]:
    has_tail = family in ("compression", "train_test") or (
        family in ("binomial", "occam") and chosen["method"] == "exact"
    )
    k, m = draws.counts(rng, digits if has_tail else 0)
    weight = {chosen["weight"]: draws.level(rng) if chosen["weight"] == "prior" else draws.positive(rng)}
    if family in ("binomial", "occam"):
        given = {"k": 0 if chosen["method"] == "realizable" else k, "m": m, "method": chosen["method"]}
        return given | weight if family == "occam" else given
    if family == "compression":
        most = min(m - k, draws.LONGEST_SUM) if digits > draws.LONG else m - k
        return {"k": draws.spread(rng, most), "m": m, "size": k}
    if family == "train_test":
        test = rng.choice(((k, m), draws.counts(rng, digits)))
        share = {"test_share": rng.choices((draws.level(rng), Exact(Fraction(0))), (9, 1))[0]}
        return {"train": (k, m), "test": test} | weight | rng.choice(({}, share, share))
    if family == "difference":
        return _disagreements(rng, digits)
    if family == "loss":
        return {"mean": Exact(Fraction(k, m)) if rng.random() < 0.4 else draws.probability(rng), "m": m}
    if family == "anytime":
        return {"k": k, "m": m}
    given = {"error": draws.probability(rng), "divergence": draws.positive(rng), "m": m}
    if family == "catoni":
        return given | {"c": draws.positive(rng)}
    if chosen["constant"] == "xi" and m > 300 and m**5 <= 10 ** (2 * digits + 40):
        # Here the oracle's sum is too long, and its series too coarse.
        given["m"] = rng.randint(1, 300)
    if chosen["has_draws"]:
        given |= {"draws": draws.examples(rng), "draws_delta": draws.level(rng)}
    return given | {"constant": chosen["constant"]}


def _disagreements(rng: Random, digits: int) -> dict[str, Any]:
    a, b, m = draws.disagreements(rng, digits)
    given = {"only_a_wrong": a, "only_b_wrong": b, "m": m, "method": "conditional"}
    if 0 < b <= a + b <= 40 and rng.random() < 0.3:
        # One side's limit on the split is then exactly 1/2.
        tail = oracles.exact_tail(a, a + b, Fraction(1, 2))
        return given | {"delta": Exact(min(tail * rng.choice((10, 20)) / 9, Fraction(1)))}
    return given
