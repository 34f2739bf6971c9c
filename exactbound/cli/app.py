"""Assembles the commands."""

import importlib
import pkgutil
from typing import Annotated

import typer

from exactbound import __version__
from exactbound.cli import commands
from exactbound.cli.help import PlainCommand, PlainGroup
from exactbound.cli.options import BOUNDS_PANEL


def build() -> typer.Typer:
    app = typer.Typer(cls=PlainGroup, add_completion=False, context_settings={"help_option_names": ["-h", "--help"]})
    app.callback()(_exactbound)
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
    for command in app.registered_commands:
        command.cls = PlainCommand
    # The help lists its panels in the order of their commands.
    app.registered_commands.sort(key=lambda command: command.rich_help_panel != BOUNDS_PANEL)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"exactbound {__version__}")
        raise typer.Exit


def _exactbound(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """The error bounds of learning theory, computed with proof. Bounds are always rounded outward.

    Example: exactbound interval 38 100 --delta 0.1 --places 4
    """
