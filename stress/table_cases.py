"""Cases of `exactbound.tables`: every printed bound is the true one, rounded outward."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

from exactbound import tables
from stress import brackets, definitions, draws
from stress.calls import Case
from stress.draws import Exact
from stress.judges import require
from stress.roundings import SAFE_WAY, check_places, check_significant
from stress.truths import Complement, Truth, Valued

_FAMILIES = {"holdout": "binomial", "pac-bayes": "pac_bayes"}
_ONE_SIDED = ("pac-bayes", "catoni", "compression")
_OTHER = {"lower": "upper", "upper": "lower"}


def table(case: Case) -> None:
    theorem = case.choice(("holdout", "occam", "anytime", "loss", *_ONE_SIDED))
    records = [_record(case, theorem, name) for name in "ab"[: case.randint(1, 2)]]
    shown, delta, is_shared = _display(case), _delta(case), case.random() < 0.4
    options: dict[str, Any] = {"anytime": True} if theorem == "anytime" else {"theorem": theorem}
    if theorem in _ONE_SIDED:
        shown["sides"] = "lower" if shown["accuracy"] else "upper"
    if theorem == "loss":
        shown["accuracy"] = False
    prior: dict[str, Any] = {}
    if theorem == "holdout" and case.random() < 0.4:
        options["best_of"] = case.randint(2, 1000)
        theorem, prior = "occam", {"prior": Exact(Fraction(1, options["best_of"]))}
    source = [record for record, _ in records]
    found = case.call(tables.table, source, **case.level(delta), simultaneous=is_shared, **options, **shown)
    level = {"delta": Exact(delta / len(records) if is_shared else delta)}
    for row, (_, given) in zip(found.rows, records, strict=True):
        _check_row(row, _FAMILIES.get(theorem, theorem), given | prior | level, shown)


def grid(case: Case) -> None:
    sizes, delta, shown = sorted({1 + draws.spread(case, 10**6) for _ in range(2)}), _delta(case), _display(case)
    k = draws.spread(case, sizes[0])
    found = case.call(tables.grid, k, sizes, **case.level(delta), **shown)
    for row, m in zip(found.rows, sizes, strict=True):
        _check_row(row, "binomial", {"k": k, "m": m, "delta": Exact(delta)}, shown)


def baseline(case: Case) -> None:
    """Each end of a difference is from two limits, at a quarter of delta each."""
    (first, a), (second, b) = (_record(case, "holdout", name) for name in "ab")
    delta, places = _delta(case), case.randint(1, 12)
    row = case.call(tables.table, [first, second], delta=delta, baseline="b", places=places).rows[0]
    for side, other in _OTHER.items():
        ours, theirs = (brackets.limit(s, x["k"], x["m"], Exact(delta / 4), 60) for s, x in ((side, a), (other, b)))
        truth = Valued(lambda _, ours=ours, theirs=theirs: ours - theirs)  # type: ignore[misc]
        check_places(Decimal(row[f"difference_{side}"]), places, SAFE_WAY[side], truth)


def compare(case: Case) -> None:
    digits, level = case.digits(), case.level(_delta(case))
    m, places = 1 + draws.spread(case, 10**4), case.randint(1, 12)
    shown = case.choice(({"places": places}, {"significant": places}))
    if case.random() < 0.5:
        a = draws.spread(case, m)
        b = draws.spread(case, m - a)
        found = case.call(tables.compare, counts=(a, b, m), **level, **shown, digits=digits)
    else:
        m = case.randint(2, 60)
        labels, chances = [j % 2 for j in range(m)], (case.random(), case.random())
        wrong = [[case.random() < chance for _ in labels] for chance in chances]
        predictions = [[label ^ flip for label, flip in zip(labels, flips, strict=True)] for flips in wrong]
        a, b = (sum(pair == only for pair in zip(*wrong, strict=True)) for only in ((True, False), (False, True)))
        found = case.call(tables.compare, labels, *predictions, **level, **shown, digits=digits)
        require([found.errors_a, found.errors_b] == [sum(flips) for flips in wrong], "has the wrong errors")
    require((found.only_a_wrong, found.only_b_wrong, found.examples) == (a, b, m), "has the wrong counts")
    counts = {"only_a_wrong": a, "only_b_wrong": b}
    definitions.of("mcnemar_pvalue", counts, digits)[0].check(found.p_value, digits)
    truths = definitions.of("difference_interval", counts | {"m": m} | level, max(digits, 30))
    for result, truth in zip((found.lower, found.upper), truths, strict=True):
        truth.check(result, digits)
    for claim, truth in zip(found.certificate()["claims"], truths, strict=True):
        _check_text(claim["value"], claim["side"], truth, shown)


def _delta(case: Case) -> Fraction:
    return Fraction(case.randint(1, 49), 10 ** (2 + draws.spread(case, 10)))


def _display(case: Case) -> dict[str, Any]:
    length = {case.choice(("places", "significant")): 1 + draws.spread(case, 97)}
    flags = {"accuracy": case.random() < 0.4, "percent": case.random() < 0.4}
    return length | flags | {"sides": case.choice(("both", "both", "lower", "upper"))}


def _record(case: Case, theorem: str, name: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """A row of a table, and the same as arguments of the theorem's function."""
    m = 2 + draws.spread(case, 298 if theorem == "pac-bayes" else 10**6)
    k, amount = draws.spread(case, m - 1), Fraction(case.randint(1, 400), 10)
    extras: dict[str, dict[str, Any]] = {
        "occam": case.choice(({"bits": amount}, {"nats": amount}, {"prior": 1 / (1 + amount)})),
        "compression": {"size": draws.spread(case, min(m - k, 20))},
        "catoni": {"divergence": amount, "c": Fraction(case.randint(1, 30), 10)},
        "pac-bayes": {"divergence": amount, "constant": case.choice(("m+1", "2sqrt(m)", "xi"))},
    }
    extra, rate = extras.get(theorem, {}), Exact(Fraction(k, m))
    given = {key: Exact(each) if isinstance(each, Fraction) else each for key, each in extra.items()}
    result = {"loss": {"mean": rate}, "catoni": {"error": rate}, "pac-bayes": {"error": rate}}.get(theorem, {"k": k})
    return {"name": name, "examples": m, "errors": k} | extra, given | result | {"m": m}


def _check_row(row: dict[str, Any], family: str, given: dict[str, Any], shown: dict[str, Any]) -> None:
    sides = list(_OTHER) if shown["sides"] == "both" else [shown["sides"]]
    for side in sides:
        of_error = _OTHER[side] if shown["accuracy"] else side
        if len(sides) == 2 or family == "anytime":
            truth = definitions.of(f"{family}_interval", given, 100)[of_error == "upper"]
        else:
            (truth,) = definitions.of(f"{family}_{of_error}", given, 100)
        _check_text(row[side], side, Complement(truth) if shown["accuracy"] else truth, shown)


def _check_text(text: str, side: str, truth: Truth, shown: dict[str, Any]) -> None:
    shift = 2 if shown.get("percent") else 0
    mantissa, _, exponent = text.partition("e")
    fraction = f"{mantissa}e{int(exponent or 0) - shift}"
    if "places" in shown:
        check_places(Decimal(fraction), shown["places"] + shift, SAFE_WAY[side], truth)
    else:
        check_significant(fraction, shown["significant"], SAFE_WAY[side], truth)
