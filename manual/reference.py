"""Writes docs/reference/. A test fails if the pages there are stale."""

from pathlib import Path

from manual.api import MODULES, module_page
from manual.commands import commands_page

FOLDER = Path(__file__).parent.parent / "docs" / "reference"


def pages() -> dict[Path, str]:
    modules = {FOLDER / f"{name.rpartition('.')[2]}.md": module_page(name) for name in MODULES}
    return modules | {FOLDER / "commands.md": commands_page()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
