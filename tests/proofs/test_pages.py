import re
from pathlib import Path

from proofs.catalogue import MODULES, load
from proofs.command import main

DOCS = Path(__file__).parents[2] / "docs"
# Macros of plain MathJax that GitHub renders. It refuses some others, such as \operatorname.
MACROS = (
    "Phi Vert alpha approx ast bar beta binom cdot delta frac gamma ge gt infty int kappa lambda le left lim ln lt "
    "mathrm max min mu partial pi prod quad rho right sqrt sum text theta to varepsilon xi"
)


def read(name):
    return (DOCS / name).read_text(encoding="utf-8")


def figures(text):
    return set(re.findall(r"\d+\.\d{4,}(?:e-\d+)?", text))


def test_the_page_is_not_stale(capsys):
    assert main(["--markdown"]) == 0
    is_current = capsys.readouterr().out == read("proofs.md")
    assert is_current, "run: .venv/bin/python -m proofs --markdown > docs/proofs.md"


def test_every_path_that_the_pages_mention_exists():
    # Markdown escapes an underscore, as in kl\_root.py.
    text = (read("proofs.md") + read("errata.md")).replace("\\_", "_").replace("../", "")
    paths = set(re.findall(r"[\w/]+\.py\b|\b(?:exactbound|proofs|scripts)/[\w/-]*\w(?:\.\w+)?", text))
    assert [path for path in sorted(paths) if not (DOCS.parent / path).exists()] == []
    assert any(path.startswith("exactbound/") for path in paths)


def test_the_mathematics_is_of_a_kind_that_github_renders():
    formulas = re.findall(r"\n\n```math\n(.*)\n```(?=\n\n)", read("proofs.md"))
    assert len(formulas) == read("proofs.md").count("```math") > 100
    for formula in formulas:
        assert formula.isascii() and not set(formula) & set("<>&$#%"), formula
        assert set(re.findall(r"\\([A-Za-z]+)", formula)) <= set(MACROS.split()), formula
        assert formula.count("{") == formula.count("}"), formula
        assert formula.count(r"\left") == formula.count(r"\right"), formula


def test_the_errata_give_just_the_figures_that_are_checked_each_with_its_command():
    sections = {
        command[1]: section
        for section in read("errata.md").split("\n## ")
        if (command := re.search(r"^\$ python -m proofs (\S+)$", section, re.MULTILINE))
    }
    assert set(sections) == {name for name, module in MODULES.items() if ".errata." in module}
    for name, section in sections.items():
        claims = " ".join(claim.text for step in load(name).steps for claim in step.claims)
        assert figures(section) <= figures(claims), name
        assert set(re.findall(r"≈ (\d+\.\d{4,}\S*)", claims)) <= figures(section), name
