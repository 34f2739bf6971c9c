"""What lm-eval's metrics are, by their names, and which one was asked for."""

import re
from collections.abc import Collection
from typing import Literal, NamedTuple

from exactbound.errors import InvalidInput
from exactbound.files.table import listed, quoted
from exactbound.inputs import refusal

NO_FILTER = "none"

# What an example can score. It goes by name, since a theorem must not be chosen by looking at the scores.
Kind = Literal["0 or 1", "in [0, 1]", "unknown", "unbounded"]

_ZERO_OR_ONE = re.compile(
    r"acc|acc_norm|acc_bytes|acc_mutual_info|accuracy|exact_match|exact_match_original|em|mc1|math_verify|r@\d+"
    r"|prompt_level_(strict|loose)_acc|(bleu|bleurt|rouge\w)_acc|pct_stereotype"
)
_IN_UNIT_RANGE = re.compile(r"mc2|mrr|f1|pass(@|_at_)(?P<tries>\d+)")
_UNBOUNDED = re.compile(
    r".*(perplexity|likelihood|bleu|chrf|bert_?score).*|ppl|bits_per_byte|ter|wer|mcc|brier_score|bypass|acc_all"
    r"|inst_level_.*|rouge.*_(max|diff)|eqbench|percent_.*"
)
# By task and metric, where a task has its own meaning for a usual name.
_EXCEPTIONS: list[tuple[str, str, Kind]] = [
    (r".*mc2.*", "acc", "in [0, 1]"),  # the probability of the true answers
    (r"coq(a|cat).*", "em", "in [0, 1]"),  # a mean over several references
    (r"ethics_.*|mc_taco", "em", "unbounded"),  # scored on sets of examples
    (r"scrolls_.*|squad_?v?2", "em|exact|f1", "unbounded"),  # in percent
]
_LOWER_IS_BETTER = re.compile(r"pct_.*|.*toxicity.*")


class Key(NamedTuple):
    """A metric, as computed on the answers that one filter extracted."""

    metric: str
    filter: str

    @staticmethod
    def of(text: str) -> "Key":
        metric, _, chosen_filter = text.partition(",")
        return Key(metric, chosen_filter or NO_FILTER)

    def __str__(self) -> str:
        return self.metric if self.filter == NO_FILTER else f"{self.metric},{self.filter}"


class Wanted(NamedTuple):
    metric: str
    filter: str | None

    @staticmethod
    def of(text: object) -> "Wanted":
        if text is None:
            return Wanted("acc", None)
        if not isinstance(text, str) or not text.partition(",")[0].strip():
            raise refusal("metric", text, "a name such as acc_norm or exact_match,strict-match")
        metric, _, chosen_filter = text.partition(",")
        return Wanted(metric.strip(), chosen_filter.strip() or None)

    def __str__(self) -> str:
        return self.metric if self.filter is None else f"{self.metric},{self.filter}"

    def among(self, keys: Collection[Key], place: str) -> Key | None:
        found = [key for key in keys if key.metric == self.metric and self.filter in (None, key.filter)]
        if len(found) > 1:
            choices = listed([",".join(key) for key in found], "or")
            raise InvalidInput(f"{place}: {quoted(self.metric)} has several filters; choose --metric {choices}")
        return found[0] if found else None


def kind_of(task: str, metric: str, repeats: float | None = None) -> Kind:
    """`repeats` is the number of answers drawn for each example, if that is known."""
    for tasks, metrics, kind in _EXCEPTIONS:
        if re.fullmatch(tasks, task) and re.fullmatch(metrics, metric):
            return kind
    if _ZERO_OR_ONE.fullmatch(metric):
        return "0 or 1"
    if found := _IN_UNIT_RANGE.fullmatch(metric):
        # With just k answers, pass@k says whether any passed. With more, it is a share of their subsets.
        return "0 or 1" if found["tries"] and float(found["tries"]) == repeats else "in [0, 1]"
    return "unbounded" if _UNBOUNDED.fullmatch(metric.lower()) else "unknown"


def is_always_a_mean(task: str, metric: str) -> bool:
    """Unless a task says otherwise. F1 is a mean for answers in words, but by default one ratio for a whole task."""
    return metric != "f1" and kind_of(task, metric) in ("0 or 1", "in [0, 1]")


def is_usually_a_loss(metric: str) -> bool:
    return _LOWER_IS_BETTER.fullmatch(metric) is not None
