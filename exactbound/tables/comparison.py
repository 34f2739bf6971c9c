"""Two classifiers on one test set: the result, in words and as a certificate."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from exactbound import __version__
from exactbound.bounds.difference import DIFFERENCE
from exactbound.declarations.theorems import counted
from exactbound.files.identity import Identity
from exactbound.files.source import FilePath
from exactbound.files.writer import writing_together
from exactbound.inputs import DIGITS, read_delta
from exactbound.results.confidence import confidence
from exactbound.results.enclosure import Bound, Enclosure, enclosure
from exactbound.tables.certificate import claim_fields, difference_fields
from exactbound.tables.model import Claim, Disagreements
from exactbound.tables.rendering.notebook import html_sentences
from exactbound.tables.rendering.records import json_lines
from exactbound.tables.saving import check_targets


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """What one test set shows about classifiers A and B, as `compare` returns it. It prints as a few sentences.

    Attributes
    ----------
    lower, upper : Bound
        The ends of the interval for A's true error minus B's. Below 0, A is better.
    p_value : Enclosure
        That of McNemar's exact two-sided test.
    better : {"A", "B", None}
        The one that the printed interval shows to be better, if either.
    only_a_wrong, only_b_wrong, examples : int
        The counts from which all of this follows.
    errors_a, errors_b : int or None
        Each classifier's errors, unless only the counts were given.
    name_a, name_b : str
        From the headers, lm-eval's models, or the files' names.
    failure_probability : Enclosure
        Delta: the most that the interval's chance of failing can be.
    theorem, method : str
        "difference" and "conditional".
    notes : tuple of str
        Which column took each role, and what was skipped or assumed.

    Examples
    --------
    >>> from exactbound.tables import compare
    >>> result = compare(counts=(200, 300, 10000))
    >>> result.better, result.upper < 0
    ('A', True)
    >>> result.save(certificate="a-b.json")
    """

    lower: Bound
    upper: Bound
    p_value: Enclosure
    only_a_wrong: int
    only_b_wrong: int
    examples: int
    errors_a: int | None
    errors_b: int | None
    name_a: str
    name_b: str
    notes: tuple[str, ...]
    _delta: str
    _printed: tuple[Claim, Claim]  # lower, then upper
    _sources: frozenset[Identity]
    theorem: str = DIFFERENCE.name
    method: str = "conditional"

    @property
    def failure_probability(self) -> Enclosure:
        """Delta: the most that the interval's chance of failing can be."""
        return enclosure(read_delta(self._delta), DIGITS)

    @property
    def better(self) -> Literal["A", "B"] | None:
        """The one that the printed interval shows to be better, if either."""
        lower, upper = self._printed
        if Decimal(upper.value) < 0:
            return "A"
        return "B" if Decimal(lower.value) > 0 else None

    def certificate(self) -> dict[str, Any]:
        """The printed bounds, with their counts and witnesses, ready for `json.dump`."""
        counts = Disagreements(self.only_a_wrong, self.only_b_wrong, self.examples)
        return {
            "format": "exactbound-certificate",
            "version": DIFFERENCE.certificate_format,
            "generator": f"exactbound {__version__}",
            "delta": self._delta,
            "simultaneous": False,
            "display": {"quantity": "error", "percent": False},
            "rows": [difference_fields(self.name_a, self.name_b, counts)],
            "claims": [claim_fields(0, claim) for claim in self._printed],
        }

    def save(self, *, certificate: FilePath) -> None:
        """Write the certificate, whole or not at all.

        Parameters
        ----------
        certificate : path
            Where it goes, for `exactbound verify`. It may not be a file that was compared.
        """
        with writing_together(self._files(certificate)):
            pass

    def __str__(self) -> str:
        a, b = _titled("A", self.name_a), _titled("B", self.name_b)
        lower, upper = self._printed
        errors = (
            "" if self.errors_a is None else f" In all, A made {counted(self.errors_a, 'error')} and B {self.errors_b}."
        )
        lines = [
            self._verdict(a, b),
            f"With probability at least {confidence(self.failure_probability)}, "
            f"the true error of A minus that of B is in [{lower.value}, {upper.value}].",
            f"By the {DIFFERENCE.title}, from {counted(self.examples, 'example')}: only A was wrong on "
            f"{self.only_a_wrong}, and only B on {self.only_b_wrong}.{errors}",
            f"McNemar's exact two-sided p-value is {self.p_value:.6g}.",
            f"It assumes that the examples are {DIFFERENCE.sampling}, and that {DIFFERENCE.assumption}.",
        ]
        return "\n".join(lines)

    def __repr__(self) -> str:
        """The notes come too, so that a notebook does not hide them."""
        return "\n".join([str(self), *(f"note: {note}" for note in self.notes)])

    def _repr_html_(self) -> str:
        verdict, *sentences = str(self).split("\n")
        return html_sentences(verdict, sentences, self.notes)

    def _verdict(self, a: str, b: str) -> str:
        lower, upper = (claim.value for claim in self._printed)
        if self.better == "A":
            least, most = upper.removeprefix("-"), lower.removeprefix("-")
            return f"{a} is better than {b}: its true error is lower by between {least} and {most}."
        if self.better == "B":
            return f"{b} is better than {a}: its true error is lower by between {lower} and {upper}."
        is_rounded_away = (Decimal(upper) == 0 and self.upper) or (Decimal(lower) == 0 and self.lower)
        if is_rounded_away:
            return f"To so few places, the data cannot tell whether {a} or {b} is better; ask for more."
        return f"The data cannot tell whether {a} or {b} is better."

    def _files(self, certificate: FilePath | None) -> dict[FilePath, bytes]:
        check_targets(None, certificate, None, self._sources)
        return {} if certificate is None else {certificate: json_lines(self.certificate()).encode()}

    def _fields(self) -> dict[str, object]:
        """The command's JSON. The bounds are the printed ones, which the certificate holds."""
        lower, upper = self._printed
        plain = ["better", "name_a", "name_b", "only_a_wrong", "only_b_wrong", "examples", "errors_a", "errors_b"]
        return {
            "lower": lower.value,
            "upper": upper.value,
            "p_value": str(self.p_value),
            "failure_probability": str(self.failure_probability),
            **{name: getattr(self, name) for name in (*plain, "theorem", "method")},
        }


def _titled(letter: str, name: str) -> str:
    if name == letter:
        return letter
    return f"{letter} ({name if name.isprintable() else repr(name)})"
