"""Runs the examples in the README and the docs, each page in a scratch folder with a copy of examples/.

A `pycon` block is a doctest. In a `console` block each `$ ` line is run by the shell and must print the
lines below it; `...` stands for any text. `sh` blocks install things or run for long, and are not run.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def pages_with(language):
    # The reference's examples are the docstrings', which test_docstrings.py runs.
    written = [page for page in PAGES if page.parent.name != "reference"]
    return [pytest.param(page, id=str(page.relative_to(ROOT))) for page in written if blocks(page, language)]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    # A reader runs `python -m proofs` in the clone.
    monkeypatch.setenv("PYTHONPATH", str(ROOT))


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_python_examples(page, scratch):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    outcome = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("page", pages_with("console"))
def test_shell_examples(page, scratch):
    for block in blocks(page, "console"):
        for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            command, _, expected = example.partition("\n")
            command = command.replace("scripts/run ", "exactbound ")
            done = subprocess.run(command, shell=True, capture_output=True, text=True, timeout=300, check=False)
            printed = done.stdout + (done.stderr if done.returncode > 1 and not done.stdout else "")
            assert done.returncode <= 3, f"{command}\n{done.stderr}"
            assert doctest.OutputChecker().check_output(expected, printed, FLAGS), f"{command}\n{printed}{done.stderr}"


@pytest.mark.parametrize("page", [pytest.param(page, id=str(page.relative_to(ROOT))) for page in PAGES])
def test_links_lead_somewhere_and_no_example_escapes(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert not re.search(r"(?<!\\)\$", text), "write a formula as a math block, which the site renders too"
    assert blocks(page, "python") == [], "write Python examples as pycon blocks, so that they are run"
