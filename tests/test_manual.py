"""The reference is current, the guides are short, and the site's build fails when it should."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import exactbound
from manual.api import MODULES
from manual.markdown import prose
from manual.reference import pages
from tests.released.recording import MODULES as RELEASED_MODULES

ROOT = Path(__file__).parent.parent


def test_the_reference_is_current():
    stale = [path.name for path, text in pages().items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "run scripts/docs"
    assert set(RELEASED_MODULES) <= set(MODULES)


@pytest.mark.parametrize("guide", sorted((ROOT / "docs/guides").iterdir()), ids=lambda guide: guide.name)
def test_a_guide_is_short(guide):
    assert len(guide.read_text(encoding="utf-8").split()) <= 900


def test_the_citation_has_this_version():
    assert f"\nversion: {exactbound.__version__}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")


def test_plain_text_does_not_become_markup():
    assert prose("2*k < m_1 for `a*b` and _x_") == r"2\*k \< m_1 for `a*b` and \_x\_"


def build(folder, text):
    shutil.copy(ROOT / "docs/conf.py", folder)
    (folder / "index.md").write_text("# Start\n\n## Part\n\n[Page](page.md)\n")
    (folder / "page.md").write_text(f"# Page\n\n{text}\n")
    command = [sys.executable, "-m", "sphinx", "--fail-on-warning", "--quiet", folder, folder / "site"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def test_a_formula_needs_no_network(tmp_path):
    assert build(tmp_path, "```math\n\\frac{a}{b}\n```").returncode == 0
    html = (tmp_path / "site/page.html").read_text(encoding="utf-8")
    assert "<mfrac>" in html and not re.search(r'<(script|link)[^>]*"(https?:)?//', html)


def test_broken_links_and_formulas_fail_the_build(tmp_path):
    done = build(tmp_path, "[a](lost.md) [b](index.md#nowhere) [c](#absent)\n\n```math\n\\unheard x\n```")
    assert done.returncode and all(word in done.stderr for word in ("lost", "nowhere", "absent", "unheard"))
