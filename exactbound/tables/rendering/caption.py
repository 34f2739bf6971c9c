"""Says what a table's numbers guarantee, and what that assumes."""

from collections import defaultdict
from dataclasses import replace

from exactbound.bounds.pac_bayes import STOCHASTIC
from exactbound.inputs import DIGITS, read_delta
from exactbound.numerics.expressions import add, clipped, total
from exactbound.numerics.rational import ZERO
from exactbound.results.confidence import confidence
from exactbound.results.enclosure import Bound, bound
from exactbound.tables.model import Contents


def failure_probability(contents: Contents) -> Bound | None:
    """The chance that any row fails, if simultaneous; otherwise the greatest for one row. None in a grid."""
    if contents.delta is None:
        return None
    texts = [text for line in contents.lines for text in line.entry.further_failures.values()]
    if contents.simultaneous:
        draws = total(map(read_delta, texts))
    else:
        draws = read_delta(max(bound(read_delta(text), "upper", DIGITS) for text in set(texts))) if texts else ZERO
    return bound(clipped(add(read_delta(contents.delta), draws)), "upper", DIGITS)


def row_failures(contents: Contents) -> list[str]:
    """For each row, the whole chance that it fails; or that any does, if they are simultaneous."""
    if contents.simultaneous:
        return [str(failure_probability(contents))] * len(contents.lines)
    return [str(failure_probability(replace(contents, lines=[line]))) for line in contents.lines]


def caption(contents: Contents) -> str:
    kinds: dict[str, dict[str, None]] = defaultdict(dict)
    for entry, claims in contents.lines:
        kinds["two-sided" if len(claims) == 2 else f"one-sided {next(iter(claims))}"][entry.theorem.name] = None
    if len(kinds) == 1:
        what = f"{next(iter(kinds))} bounds"
    else:
        what = " and ".join(f"{kind} bounds ({', '.join(names)})" for kind, names in kinds.items())
    sentences = [f"{what[0].upper()}{what[1:]} on the {contents.subject}, rounded outward.", _guarantee(contents)]
    if any(len(claims) == 2 and not entry.theorem.one_event for entry, claims in contents.lines):
        sentences.append("The two sides of a row share its chance of failure equally.")
    if any(line.entry.further_failures for line in contents.lines):
        sentences.append(f"The chance of failure is delta = {contents.delta} plus that of the draws (draws_delta).")
    if any(line.entry.rate and line.entry.rate.within != "0" for line in contents.lines):
        sentences.append("Each bound takes the worst result that the rounded rate allows.")
    assumptions = "; ".join(f"for the {each.title}, that {each.assumption}" for each in contents.theorems)
    sampling = " or ".join(dict.fromkeys(each.sampling for each in contents.theorems))
    sentences.append(f"This assumes that a row's examples are {sampling} and, {assumptions}.")
    stochastic = [each for each in contents.theorems if each.classifier == STOCHASTIC]
    sentences += [f"The {each.title} is about {each.classifier}." for each in stochastic]
    sentences += [each.remark for each in contents.theorems if each.remark]
    return " ".join(sentences)


def _guarantee(contents: Contents) -> str:
    failure = failure_probability(contents)
    chance = "1 - delta" if failure is None else confidence(failure)
    if contents.simultaneous:
        return f"They hold for all rows at once (simultaneously) with probability at least {chance}."
    return f"They hold for each row on its own with probability at least {chance}."
