"""What a header says about the bounds below it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal, TypeAlias

from exactbound.files import says_percent
from exactbound.tables.model import Quantity
from exactbound.tables.reading.columns import Unit, says_fraction

Form: TypeAlias = Literal["lower", "upper", "interval", "margin"]

_SIGNS = {"≥": "lower", ">=": "lower", "≤": "upper", "<=": "upper", "±": "pm", "+/-": "pm", "+-": "pm"}
_PHRASES = {
    "at ?least": "lower",
    "at ?most": "upper",
    "margin of error|half ?width": "moe",
    "standard (?:error|deviation)|std (?:err|error|dev)": "se",
    "conf int|c i": "ci",
    "ci (?:min|l|left|from|start)|(?:ci|conf)(?:low|lower|lo)": "ci lower",
    "ci (?:max|u|right|to)|(?:ci|conf)(?:high|upper|hi)": "ci upper",
    "lowerbound": "lower",
    "upperbound": "upper",
}
_FORMS: dict[Form, set[str]] = {
    "lower": {"lower", "low", "lo", "lb", "lcl", "lcb", "lci", "lwr"},
    "upper": {"upper", "upp", "high", "hi", "ub", "ucl", "ucb", "uci", "upr"},
    "margin": {"pm", "moe"},
    "interval": {"ci", "cis", "interval", "intervals", "confint", "bounds", "limits"},
}
_QUANTITIES: dict[Quantity, set[str]] = {
    "accuracy": {"accuracy", "acc"},
    "error": {"error", "err", "risk", "misclassification"},
}
_DEVIATIONS = {"se", "sem", "stderr", "sd", "std", "stdev", "stddev"}
_ABOUT_BOUNDS = set().union(
    *_FORMS.values(),
    _DEVIATIONS,
    re.split(" ", "bound limit end conf confidence cl one two sided certified guaranteed asymp asymptotic approx"),
    re.split(" ", "wald wilson exact clopper pearson cp normal agresti coull jeffreys beta binomial bootstrap boot"),
    re.split(" ", "hoeffding chernoff kl pac bayes occam"),
)
_NEUTRAL = re.split(" ", "of on the for in with and true test holdout rate generalization generalisation mean score")
_UNITS = ("percent", "percentage", "pct", "fraction", "proportion")
# Without a % only the usual levels count, since the 50 of "ResNet-50 lower" is none.
_LEVEL = re.compile(
    r"(?<![\d.,])(?:(?P<percent>[5-9]\d(?:[.,]\d+)?)(?:\s*\\?%|[ _]?(?:percent|pct))"
    r"|(?P<bare>(?:68|80|90|95|97\.5|98|99(?:\.\d+)?)(?!\d))|(?P<fraction>0?\.[89]\d*))"
)
_DELTA = re.compile(r"(?:δ|delta|α|alpha)\s*=\s*(0?\.\d+)")
_QUANTILE = re.compile(r"(\d*\.?\d+) ?(%?)")


@dataclass(frozen=True)
class Heading:
    form: Form | None
    quantity: Quantity | None
    unit: Unit | None
    delta: str | None  # 1 minus the confidence that it states
    is_deviation: bool  # whether it calls a spread a standard error or deviation
    subject: frozenset[str]  # its other words, which may name another measure
    plain: str  # without what it says of bounds: "Accuracy (95% CI)" is "accuracy"


def read_heading(header: str) -> Heading:
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", header)).casefold()
    text, delta = _without_level(text)
    unit: Unit | None = None
    if says_percent(text):
        unit = "percent"
    elif says_fraction(text):
        unit = "fraction"
    words = _words(text)
    forms = [form for form, names in _FORMS.items() if names.intersection(words)]
    if "lower" in forms and "upper" in forms:
        forms = ["interval"]
    if not forms and "bound" in words:
        # In learning theory, a bound with no side is an upper bound on the error.
        forms = ["lower" if _QUANTITIES["accuracy"].intersection(words) else "upper"]
    quantities = [quantity for quantity, names in _QUANTITIES.items() if names.intersection(words)]
    kept = [word for word in words if word not in _ABOUT_BOUNDS and word not in _UNITS]
    subject = set(kept).difference(_NEUTRAL, *_QUANTITIES.values())
    if "mean" in kept and len(kept) > 1:
        kept.remove("mean")
    plain = " ".join(word for word in kept if word not in ("with", "and", "in"))
    return Heading(
        form=next(iter(forms), None),
        quantity=quantities[0] if len(quantities) == 1 else None,
        unit=unit,
        delta=delta,
        is_deviation=bool(_DEVIATIONS.intersection(words)),
        subject=frozenset(subject),
        plain=plain + {"percent": " (%)", "fraction": " (fraction)", None: ""}[unit],
    )


def read_headings(headers: Sequence[str]) -> list[Heading]:
    """R and statsmodels head an interval's ends with their quantiles, as "2.5 %" and "97.5 %"."""
    headings = list(map(read_heading, headers))
    quantiles: dict[Decimal, tuple[int, Heading]] = {}
    for column, header in enumerate(headers):
        if (match := _QUANTILE.search(header)) and not (rest := read_heading(header.replace(match[0], " "))).subject:
            number = Decimal(match[1])
            quantiles[number.scaleb(-2) if match[2] or number > 1 else number] = column, rest
    for tail, (low, lower) in quantiles.items():
        if 0 < tail < Decimal("0.25") and 1 - tail in quantiles:
            (high, upper), delta = quantiles[1 - tail], delta_of(1 - 2 * tail)
            headings[low] = replace(lower, form="lower", delta=delta)
            headings[high] = replace(upper, form="upper", delta=delta)
    return headings


def delta_of(confidence: Decimal) -> str:
    return f"{(1 - confidence).normalize():f}"


def _without_level(text: str) -> tuple[str, str | None]:
    """The % of "95% CI" is no unit."""
    if match := _DELTA.search(text):
        return text.replace(match[0], " "), match[1]
    if match := _LEVEL.search(text):
        confidence = Decimal(match["fraction"] or (match["percent"] or match["bare"]).replace(",", ".") + "e-2")
        return text.replace(match[0], " "), delta_of(confidence)
    return text, None


def _words(text: str) -> list[str]:
    for sign, word in _SIGNS.items():
        text = text.replace(sign, f" {word} ")
    text = re.sub(r"top\W?_?(\d)", r"top\1", re.sub(r"(?<!\d)0-1(?!\d)", " ", text))
    text = " ".join(re.findall(r"[^\W_]+|[Δδ∆]", text))
    for phrase, word in _PHRASES.items():
        text = re.sub(rf"\b(?:{phrase})\b", word, text)
    return text.split()
