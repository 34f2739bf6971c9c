"""The kinds of edit that make a listed mutant, and the verdict on any mutant."""

from typing import NamedTuple


class Mutant(NamedTuple):
    """Replaces `old`, which occurs once in its file. `harmless` says why no test can notice, if none can."""

    old: str
    new: str
    harmless: str = ""


class Verdict(NamedTuple):
    """One line of the report. An outcome in capitals fails the run."""

    outcome: str
    file: str
    edit: str
    why: str


def up(dividend: str, operator: str, divisor: str, harmless: str = "") -> Mutant:
    """Rounds a shift or a division up, not down."""
    return Mutant(f"{dividend} {operator} {divisor}", f"(-(-({dividend}) {operator} {divisor}))", harmless)


def down(dividend: str, operator: str, divisor: str, harmless: str = "") -> Mutant:
    return Mutant(f"-(-{dividend} {operator} {divisor})", f"({dividend} {operator} {divisor})", harmless)


def without(context: str, term: str, harmless: str = "") -> Mutant:
    """Drops `term` from `context`."""
    return Mutant(context, context.replace(term, "", 1), harmless)


def unless(condition: str, harmless: str = "") -> Mutant:
    """Switches off the check of a proof's precondition."""
    return Mutant(f"if {condition}:", "if False:", harmless)
