"""The verdicts on a file's bounds, in words and as JSON."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass, replace
from typing import Any

from exactbound.declarations.theorems import counted
from exactbound.errors import InvalidInput, warn
from exactbound.files.table import Caution
from exactbound.inputs import doubt_about_level, read_choice, read_delta
from exactbound.results.claims import Judgement
from exactbound.tables.checking.judging import Finding, Verdict, claimed, judge_row, overall
from exactbound.tables.checking.reading import Paper
from exactbound.tables.computing import Display
from exactbound.tables.labels import told_apart
from exactbound.tables.model import Contents
from exactbound.tables.rendering import records
from exactbound.tables.rendering.caption import failure_probability
from exactbound.tables.rendering.layout import visible

FORMATS = ("text", "json")
_WIDTH = 100


@dataclass(frozen=True, repr=False)
class CheckedTable:
    """The verdicts on the bounds that a file prints, as `table(..., check=True)` returns them.

    It is true only if every bound is safe.

    Attributes
    ----------
    verdict : {"verified", "refuted", "undecided"}
        "refuted" if any bound is.
    rows : list of dict
        Each row's name, exact inputs and certified bounds, and under "bounds" the verdict on each printed one.
        The keys are those of the command's JSON.
    notes : tuple of str
        Which column took each role, and what was skipped or assumed.

    Examples
    --------
    >>> from exactbound.tables import table
    >>> result = table([{"name": "SVM", "examples": 100, "errors": 38, "upper": "0.46"}], check=True)
    >>> result.verdict, result.rows[0]["bounds"][0]["nearest_safe"]
    ('refuted', '0.47')
    """

    _contents: Contents
    _findings: list[list[Finding]]  # for each line
    _remarks: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def verdict(self) -> Verdict:
        """Whether all bounds are safe, one is not, or one is too close to call."""
        return overall(self._all)

    @property
    def rows(self) -> list[dict[str, Any]]:
        """The usual keys, with `bounds` and `verdict`, which is None for a row that prints no bound."""
        return [
            {**row, "verdict": overall(own) if own else None, "bounds": list(map(_fields, own))}
            for row, own in zip(records.rows(self._contents), self._findings, strict=True)
        ]

    def render(self, format: str = "text") -> str:
        """The report.

        Parameters
        ----------
        format : {"text", "json"}, optional
            Text has a line for each bound, and then a summary.
        """
        if read_choice("the format of a check", format, FORMATS) == "text":
            paragraphs = (
                textwrap.fill(visible(text), _WIDTH, break_on_hyphens=False, break_long_words=False)
                for text in [self._basis(), *self._remarks, self._summary()]
            )
            return "\n".join([*self._lines(), "", *paragraphs, ""])
        contents = self._contents
        failure = failure_probability(contents)
        return records.json_lines(
            {
                "verdict": self.verdict,
                "summary": self._summary(),
                "caption": self._basis(),
                "remarks": " ".join(self._remarks) or None,
                "delta": contents.delta,
                "failure_probability": None if failure is None else str(failure),
                "simultaneous": contents.simultaneous,
                "quantity": contents.quantity,
                "percent": contents.percent,
                "rows": self.rows,
            }
        )

    def __bool__(self) -> bool:
        return self.verdict == "verified"

    def __repr__(self) -> str:
        return "\n".join([self.render().rstrip(), *(f"note: {note}" for note in self.notes)])

    @property
    def _all(self) -> list[Finding]:
        return [finding for own in self._findings for finding in own]

    def _lines(self) -> list[str]:
        rows = [["name", "column", "claim", "certified", "verdict", "nearest safe", ""]]
        for (entry, _), own in zip(self._contents.lines, self._findings, strict=True):
            name = ", ".join(filter(None, [entry.label, entry.group.title]))
            for each in own:
                column, side, claim = each.stated
                statement = f"{claim.quantity} {'>=' if side == 'lower' else '<='} {claim.text}"
                nearest = each.judgement.nearest_shown if each.judgement else None
                cells = [name, column, statement, each.certified or "-", each.verdict, nearest or "", _comment(each)]
                rows.append(list(map(visible, cells)))
        widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
        return ["  ".join(map(str.ljust, cells, widths)).rstrip() for cells in rows]

    def _basis(self) -> str:
        contents = self._contents
        delta = "each row's own delta" if contents.delta is None else f"delta {contents.delta}"
        scope = "shared by all rows at once" if contents.simultaneous else "for each row on its own"
        titles = " and the ".join(theorem.title for theorem in contents.theorems)
        sentences = [f"Judged by the {titles}, at {delta}, {scope}."]
        if any(len(claims) == 2 and not entry.theorem.one_event for entry, claims in contents.lines):
            sentences.append("The two sides of a row share its delta equally.")
        if any(entry.further_failures for entry, _ in contents.lines):
            sentences.append("The chance of failure is delta plus that of the draws (draws_delta).")
        if any(entry.worst("lower") != entry.worst("upper") for entry, _ in contents.lines):
            sentences.append("Each bound must be safe for the worst result that the rounded rate allows.")
        for theorem in contents.theorems:
            sentences.append(
                f"The {theorem.title} assumes that the examples are {theorem.sampling}, and that {theorem.assumption}."
            )
            sentences += filter(None, [theorem.remark])
        return " ".join(sentences)

    def _summary(self) -> str:
        findings = self._all
        verdicts = [finding.verdict for finding in findings]
        sentences = [f"{self.verdict}: {verdicts.count('verified')} of {counted(len(findings), 'bound')} proved safe."]
        counts = {
            "Not safe": verdicts.count("refuted"),
            "Of those, only rounded the wrong way": len([each for each in findings if each.rounding_only]),
            "Safe for some of the results that a rounded rate allows, so ask for the counts": len(
                [each for each in findings if each.safe_for_some_count]
            ),
            "Undecided": verdicts.count("undecided"),
            "Rows with no bound": self._findings.count([]),
        }
        return " ".join([*sentences, *(f"{what}: {count}." for what, count in counts.items() if count)])


def checked(paper: Paper, display: Display) -> CheckedTable:
    stated = [claimed(entry, own) for entry, own in zip(paper.entries, paper.stated, strict=True)]
    if not any(stated):
        raise InvalidInput(f"{paper.entries[0].place}: no bound here or below says anything; fill in the upper bounds")
    if all(each.claim.quantity == "accuracy" for own in stated for each in own):
        display = replace(display, accuracy=True)
    sharing = len(list(filter(None, stated))) if paper.simultaneous else 1
    judged = [
        judge_row(entry, own, sharing, display) for entry, own in zip(told_apart(paper.entries), stated, strict=True)
    ]
    lines, deltas = [line for line, _ in judged], list(dict.fromkeys(entry.delta for entry in paper.entries))
    if paper.simultaneous and len(deltas) > 1:
        raise InvalidInput(f"rows at delta {deltas[0]} and {deltas[1]} cannot share one; check them apart")
    if len(deltas) == 1:
        lines = [line._replace(entry=replace(line.entry, delta=None)) for line in lines]
    delta = deltas[0] if len(deltas) == 1 else None
    contents = Contents(lines, delta, paper.simultaneous, "accuracy" if display.accuracy else "error", display.percent)
    doubts = [Caution(doubt) for each in deltas if (doubt := doubt_about_level(read_delta(each)))]
    notes = dict.fromkeys([*paper.notes, *doubts])
    for note in [*notes, *map(Caution, paper.remarks)]:
        if isinstance(note, Caution):
            warn(str(note))
    return CheckedTable(contents, [findings for _, findings in judged], tuple(paper.remarks), tuple(map(str, notes)))


def _fields(finding: Finding) -> dict[str, object]:
    column, side, claim = finding.stated
    judgement = finding.judgement or Judgement(claim, side, verified=False)
    return {
        "column": column,
        "side": side,
        **judgement.fields,
        "verdict": finding.verdict,
        "safe_for_some_count": finding.safe_for_some_count,
    }


def _comment(finding: Finding) -> str:
    comments = []
    if finding.rounding_only:
        comments.append("only rounded the wrong way")
    if finding.safe_for_some_count:
        comments.append("safe for some counts, not all")
    if finding.verdict == "verified" and finding.stated.claim.is_above_one:
        comments.append("above 1, so it says nothing")
    return "; ".join(comments)
