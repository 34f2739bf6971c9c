"""Compares the models of each group: with a baseline, and with one another. docs/rules/papers.md has the rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from exactbound.bounds.difference import DIFFERENCE
from exactbound.errors import InvalidInput
from exactbound.files.table import Caution, listed, quoted
from exactbound.results.enclosure import OPPOSITE, Bound, Side
from exactbound.tables.computing import Display, compute, entry_bound, level_at
from exactbound.tables.differences import WORKING_DIGITS, paired_claim, separate_claim
from exactbound.tables.model import Claim, Contents, Contrast, Disagreements, Entry, Group, Style

# Only the sign of such a bound is printed, as the lack of a bold mark.
_UNPRINTED = Display("both", accuracy=False, percent=False, places=None, significant=2)


def with_contrasts(
    entries: list[Entry], delta: str, simultaneous: bool, display: Display, style: Style, notes: list[str]
) -> Contents:
    """Each row's bounds, and the comparisons that the style asks for."""
    groups: dict[Group, list[int]] = {}
    for index, entry in enumerate(entries):
        groups.setdefault(entry.group, []).append(index)
    if style.bold or style.baseline is not None:
        _check_two_sided(entries)
    pairs = [] if style.baseline is None else _baseline_pairs(entries, groups, style.baseline, notes)
    contests = [members for members in groups.values() if len(members) > 1] if style.bold else []
    # A difference, and all the comparisons of one group, each count as one more row.
    further = len(pairs) + len(contests)
    whole = Fraction(1, len(entries) + further if simultaneous else 1)
    contents = compute(entries, delta, simultaneous, display, further)
    comparer = _Comparer(entries, delta, {})
    contrasts = [comparer.difference(a, b, whole, display) for a, b in pairs]
    contrasts += [contrast for members in contests for contrast in comparer.defeats(members, whole)]
    return replace(contents, style=style, contrasts=contrasts)


def _check_two_sided(entries: Sequence[Entry]) -> None:
    for entry in entries:
        if entry.theorem.lower is None:
            raise InvalidInput(
                f"{entry.place}: the {entry.theorem.title} has only one side, so it cannot be compared with another; "
                "leave out --bold and --baseline, or this row"
            )


def _baseline_pairs(
    entries: Sequence[Entry], groups: dict[Group, list[int]], name: str, notes: list[str]
) -> list[tuple[int, int]]:
    labels = dict.fromkeys(entry.label for entry in entries)
    if name not in labels:
        variants = [label for label in labels if label.startswith(f"{name} (")]
        raise InvalidInput(
            f"--baseline {quoted(name)} names no single row; choose from {listed(variants or labels, 'or')}"
        )
    pairs, lacking = [], []
    for group, members in groups.items():
        baseline = next((index for index in members if entries[index].label == name), None)
        if baseline is None:
            lacking.append(group.title)
        else:
            pairs += [(index, baseline) for index in members if index != baseline]
    if not pairs:
        raise InvalidInput(f"--baseline {quoted(name)} has no other model on its data to be compared with")
    if lacking:
        notes.append(
            Caution(f"{quoted(name)} has no result on {listed(lacking, 'or')}, so there is no difference there")
        )
    return sorted(pairs)


@dataclass(frozen=True)
class _Comparer:
    entries: Sequence[Entry]
    delta: str
    known_bounds: dict[tuple[int, Side, Fraction], Bound]

    def difference(self, a: int, b: int, whole: Fraction, display: Display) -> Contrast:
        counts = self._counts(a, b)
        claims = {
            display.flipped(side): self._claim(a, b, counts, side, whole / 2, display) for side in DIFFERENCE.sides
        }
        return Contrast("baseline", a, b, counts, claims)

    def defeats(self, members: list[int], whole: Fraction) -> Iterator[Contrast]:
        """For each model that is shown to be worse than another, one proof of that."""
        # The winner is chosen from the data, so every ordered pair pays, whether or not it is looked at.
        share = whole / (len(members) * (len(members) - 1))
        best_first = sorted(members, key=lambda index: self._bound(index, "upper", share).to_float("up"))
        for a in members:
            b = next((b for b in self._rivals(a, best_first) if self._is_worse(a, b, share)), None)
            if b is not None:
                counts = self._counts(a, b)
                yield Contrast("bold", a, b, counts, {"lower": self._claim(a, b, counts, "lower", share, _UNPRINTED)})

    def _rivals(self, a: int, best_first: list[int]) -> Iterator[int]:
        """Of the models that cannot be paired with A, only the one with the least upper bound can decide."""
        is_first_unpaired = True
        for b in (index for index in best_first if index != a):
            if self._counts(a, b) is not None:
                yield b
            elif is_first_unpaired:
                is_first_unpaired = False
                yield b
            if self.entries[a].outcomes is None:
                return

    def _is_worse(self, a: int, b: int, share: Fraction) -> bool:
        counts = self._counts(a, b)
        if counts is None:
            # These round outward, so an exact tie needs no settling.
            return float(self._bound(a, "lower", share)) > float(self._bound(b, "upper", share))
        only_a_wrong, only_b_wrong, m = counts
        if only_a_wrong <= only_b_wrong:
            return False
        given = {"only_a_wrong": only_a_wrong, "only_b_wrong": only_b_wrong, "m": m}
        return DIFFERENCE.definition("lower").bound(1, delta=level_at(self.delta, share), **given) > 0

    def _claim(
        self, a: int, b: int, counts: Disagreements | None, side: Side, share: Fraction, display: Display
    ) -> Claim:
        if counts is not None:
            return paired_claim(side, counts, self.delta, share, display)
        return separate_claim(self._bound(a, side, share), self._bound(b, OPPOSITE[side], share), share, display)

    def _counts(self, a: int, b: int) -> Disagreements | None:
        first, second = self.entries[a], self.entries[b]
        # The paired bound is for two classifiers that were fixed beforehand, and a test of a fixed length.
        if (
            first.outcomes is None
            or second.outcomes is None
            or {first.theorem.name, second.theorem.name} != {"holdout"}
        ):
            return None
        return first.outcomes.against(second.outcomes)

    def _bound(self, index: int, side: Side, share: Fraction) -> Bound:
        """One of the two bounds behind a separate difference that has this share."""
        if (index, side, share) not in self.known_bounds:
            level = level_at(self.delta, share / 2)
            self.known_bounds[index, side, share] = entry_bound(self.entries[index], side, level, WORKING_DIGITS)
        return self.known_bounds[index, side, share]
