"""Pools a group's tasks, if lm-eval's score for it is their mean weighted by size.

Its examples are then independent but not identically distributed. Hoeffding's Theorem 1 asks no more, and bounds the
average of their expectations, which is the tasks' true scores weighted by size. Their count is not binomial, though.
"""

from collections.abc import Mapping
from fractions import Fraction

from exactbound.tables.reading.lm_eval import figures
from exactbound.tables.reading.lm_eval.documents import number
from exactbound.tables.reading.lm_eval.metrics import Key
from exactbound.tables.reading.lm_eval.reports import Report
from exactbound.tables.reading.lm_eval.scores import Score, Skipped


def pooled(report: Report, group: str, key: Key, scores: Mapping[str, tuple[Key, Score]]) -> Score:
    """`scores` has the tasks that were not skipped."""
    tasks = report.leaves(group)
    if not tasks:
        raise Skipped("the report does not say which tasks are in the group")
    if any(task not in scores or scores[task][0] != key for task in tasks):
        raise Skipped("some task in the group was skipped")
    parts = [scores[task][1] for task in tasks]
    if len({part.is_loss for part in parts}) > 1:
        raise Skipped("more is better in some of the group's tasks, and less in others")
    sources = [(source, scores[task][1].size) for task in tasks if (source := report.documents(task))]
    if len(set(sources)) < len(sources):
        raise Skipped("tasks in the group ask about the same documents, so its examples are not independent")
    size = sum(part.size for part in parts)
    least = sum((part.least * part.size for part in parts), Fraction(0)) / size
    most = sum((part.most * part.size for part in parts), Fraction(0)) / size
    # A report does not record weight_by_size, so only the score can show it.
    if not _is_between(number(report.scores(group)[key]), least, most, size):
        raise Skipped("the group's score is not the mean of its tasks weighted by size, so no bound here is valid")
    return Score(size, least, most, None, parts[0].is_loss)


def _is_between(reported: float | None, least: Fraction, most: Fraction, size: int) -> bool:
    if reported is None:
        return False
    slack = figures.summation_slack(reported, size)
    return least - slack <= reported <= most + slack
