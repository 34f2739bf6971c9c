"""The reference page of the commands, from their help."""

import inspect
from collections.abc import Iterator
from typing import Any

import typer

from exactbound.cli.app import build
from manual.markdown import fenced, page, prose, table


def commands_page() -> str:
    group: Any = typer.main.get_command(build())
    commands = dict(sorted(group.commands.items()))
    contents = [(f"[`{name}`](#{name})", prose(_paragraphs(command)[0])) for name, command in commands.items()]
    return page(
        [
            "# Commands",
            "`exactbound COMMAND --help` prints the same. All share these [exit statuses](../reference.md#commands).",
            table(("command", "what it does"), contents),
            *(block for name, command in commands.items() for block in _entry(name, command)),
        ]
    )


def _paragraphs(command: Any) -> list[str]:
    return inspect.cleandoc(command.help).split("\n\n")


def _entry(name: str, command: Any) -> Iterator[str]:
    yield f"## `{name}`"
    yield fenced("text", " ".join(["exactbound", name, *command.collect_usage_pieces(typer.Context(command))]))
    for paragraph in _paragraphs(command):
        is_example = paragraph.startswith("Example: ")
        yield fenced("sh", paragraph.removeprefix("Example: ")) if is_example else prose(paragraph)
    panels: dict[str, list[tuple[str, str]]] = {}
    for parameter in command.params:
        if not parameter.hidden:
            panels.setdefault(parameter.rich_help_panel or "meaning", []).append(_row(parameter))
    for panel, rows in panels.items():
        yield table(("argument", prose(panel)), rows)


def _row(parameter: Any) -> tuple[str, str]:
    flags = [flag for flag in [*parameter.opts, *parameter.secondary_opts] if flag.startswith("-")]
    usage = " ".join([*flags, parameter.metavar or ""]).strip() or parameter.name.upper()
    default = f" By default `{parameter.default}`." if isinstance(parameter.default, str) else ""
    return f"`{usage}`", prose(parameter.help or "") + default
