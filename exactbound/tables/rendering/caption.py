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
    return " ".join(filter(None, [own_caption(contents), statement(contents)]))


def own_caption(contents: Contents) -> str:
    """The author's words, as a sentence."""
    text = " ".join((contents.style.caption or "").split())
    return text if not text or text.rstrip("})\"'").endswith((".", "!", "?", ":")) else f"{text}."


def statement(contents: Contents) -> str:
    kinds: dict[str, dict[str, None]] = defaultdict(dict)
    for entry, claims in contents.lines:
        kinds["two-sided" if len(claims) == 2 else f"one-sided {next(iter(claims))}"][entry.theorem.name] = None
    if len(kinds) == 1:
        what = f"{next(iter(kinds))} bounds"
    else:
        what = " and ".join(f"{kind} bounds ({', '.join(names)})" for kind, names in kinds.items())
    if contents.style.compact:
        unit = " in percent" if contents.percent else ""
        opening = f"Observed values{unit}, and in brackets {what}"
    else:
        opening = what[0].upper() + what[1:]
    sentences = [f"{opening} on the {contents.subject}, rounded outward.", _guarantee(contents)]
    if any(len(claims) == 2 and not entry.theorem.one_event for entry, claims in contents.lines):
        sentences.append(f"The two sides of a {_noun(contents)} share its chance of failure equally.")
    sentences += [*_about_differences(contents), *_about_bold(contents)]
    if any(line.entry.further_failures for line in contents.lines):
        sentences.append(f"The chance of failure is delta = {contents.delta} plus that of the draws (draws_delta).")
    if any(line.entry.rate and line.entry.rate.within != "0" for line in contents.lines):
        sentences.append("Each bound takes the worst result that the rounded rate allows.")
    assumptions = "; ".join(f"for the {each.title}, that {each.assumption}" for each in contents.theorems)
    sampling = " or ".join(dict.fromkeys(each.sampling for each in contents.theorems))
    sentences.append(f"This assumes that a {_noun(contents)}'s examples are {sampling} and, {assumptions}.")
    stochastic = [each for each in contents.theorems if each.classifier == STOCHASTIC]
    sentences += [f"The {each.title} is about {each.classifier}." for each in stochastic]
    sentences += [each.remark for each in contents.theorems if each.remark]
    sentences += dict.fromkeys(line.entry.remark for line in contents.lines if line.entry.remark)
    return " ".join(sentences)


def _guarantee(contents: Contents) -> str:
    failure = failure_probability(contents)
    chance = "1 - delta" if failure is None else confidence(failure)
    if contents.simultaneous:
        return f"They hold for all {_noun(contents)}s at once (simultaneously) with probability at least {chance}."
    return f"They hold for each {_noun(contents)} on its own with probability at least {chance}."


def _noun(contents: Contents) -> str:
    return "cell" if contents.style.pivot else "row"


def _about_differences(contents: Contents) -> list[str]:
    if not contents.differences:
        return []
    ways = dict.fromkeys(
        "from two separate intervals" if each.counts is None else "paired by example"
        for each in contents.differences.values()
    )
    unit = ", in percentage points" if contents.percent else ""
    scope = "is covered by that probability too" if contents.simultaneous else "holds on its own with that probability"
    return [
        f"A difference is a model minus {contents.style.baseline}{unit}, {' or '.join(ways)}; its interval {scope}."
    ]


def _about_bold(contents: Contents) -> list[str]:
    if not contents.style.bold:
        return []
    where = ""
    if contents.has_groups:
        where = " in its column" if contents.style.pivot else " on the same data"
    scope = "are covered by that probability too" if contents.simultaneous else "hold together with that probability"
    if contents.has_groups and not contents.simultaneous:
        scope += " within each column" if contents.style.pivot else " for each data set or slice"
    return [
        f"Bold marks each model not shown to be worse than another{where}. As the best is chosen from the data, the "
        f"chance of failure is shared over all those pairwise comparisons, which {scope}."
    ]
