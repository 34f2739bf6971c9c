"""Tells apart the rows that would print with the same name, and refuses groups that would."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from exactbound.errors import InvalidInput
from exactbound.tables.model import Entry, Group
from exactbound.tables.rendering.layout import visible

_MAX_DETAIL_CHARACTERS = 60
_CHARACTER_CODE = re.compile(r"\[U\+(10[0-9A-F]{4}|[0-9A-F]{4,5})\]")


def told_apart(entries: Sequence[Entry]) -> list[Entry]:
    """A name that recurs within a group gains a detail in every group, so that a pivot still lines its rows up."""
    _check_titles(entries)
    namesakes: dict[str, list[int]] = defaultdict(list)
    for index, entry in enumerate(entries):
        namesakes[_as_printed(entry.name)].append(index)
    told, taken = list(entries), {(_as_printed(entry.name), entry.group) for entry in entries}
    for indices in namesakes.values():
        alike = [entries[index] for index in indices]
        if len({entry.group for entry in alike}) == len(alike):
            continue
        for index, variant in zip(indices, _variants(alike), strict=True):
            told[index] = replace(entries[index], variant=variant)
            # Another row may already be called that.
            while (_as_printed(told[index].label), told[index].group) in taken:
                told[index] = replace(told[index], variant=f"{told[index].variant}'")
            taken.add((_as_printed(told[index].label), told[index].group))
    return told


def _check_titles(entries: Sequence[Entry]) -> None:
    """A reader would take two such groups for one, and so the checker refuses their certificate."""
    firsts: dict[str, Entry] = {}
    for entry in {entry.group: entry for entry in reversed(entries)}.values():
        other = firsts.setdefault(_printed_title(entry.group), entry)
        if other is not entry:
            raise InvalidInput(
                f"{other.place}: {_described(other.group)} would print like {_described(entry.group)} "
                f"({entry.place}); spell them the same if they are the same, or else rename one"
            )


def _printed_title(group: Group) -> str:
    """One spelling for the titles that print alike in any format."""
    # LaTeX prints a character that it lacks as its code, and CSV puts an apostrophe before a formula.
    parts = (_CHARACTER_CODE.sub(lambda code: chr(int(code[1], 16)), part) for part in group if part)
    title = ", ".join(_as_printed(part).lstrip("' ") for part in parts)
    # A heading may break its line after these marks.
    return re.sub(r"(?<=[_./-]) ", "", unicodedata.normalize("NFC", title).replace("\N{MICRO SIGN}", "μ"))


def _described(group: Group) -> str:
    parts = [f"the {role} {name!a}" for role, name in group._asdict().items() if name is not None]
    return " with ".join(parts) or "no dataset"


def _as_printed(name: str) -> str:
    return " ".join(visible(name).split())


def _variants(alike: Sequence[Entry]) -> list[str]:
    """The first details that part the rows of each group, or else their numbers within it."""
    keys = dict.fromkeys(key for entry in alike for key in entry.details)
    short = [key for key in keys if all(len(each.details.get(key, "")) <= _MAX_DETAIL_CHARACTERS for each in alike)]
    chosen: list[str] = []
    for key in short:
        if _distinct(alike, [*chosen, key]) > _distinct(alike, chosen):
            chosen.append(key)
    if _distinct(alike, chosen) == len(alike):
        return [", ".join(f"{key} {entry.details.get(key) or '-'}".strip() for key in chosen) for entry in alike]
    counts: dict[Group, int] = defaultdict(int)
    numbers = []
    for entry in alike:
        counts[entry.group] += 1
        numbers.append(str(counts[entry.group]))
    return numbers


def _distinct(alike: Sequence[Entry], keys: Sequence[str]) -> int:
    return len({(entry.group, *(_as_printed(entry.details.get(key, "")) for key in keys)) for entry in alike})
