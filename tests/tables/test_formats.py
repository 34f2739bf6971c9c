"""Names stay text, and every format shows the same digits."""

import csv
import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from exactbound.errors import MissingExtra
from exactbound.tables import grid, table

EXAMPLES = Path(__file__).parents[2] / "examples"
NAMES = [
    *["ResNet_50 & co", r"\input{x}", "a|b", "=1+1", "[1] first", "*star*", "<b>x</b> &amp;", "$x^2$ ~ 5% #1", "`c`"],
    *["![i](http://x)", "-2", "@a", "+b", 'say "q", twice', "a;=1+1", "a--b", r"\\", "}{", "Müller ßø α×2", "模型"],
]


def named(names, **options):
    return table([{"name": name, "examples": 100, "errors": 38} for name in names], delta="0.1", places=4, **options)


def test_json_keeps_names():
    assert [row["name"] for row in json.loads(named(NAMES).render("json"))["rows"]] == NAMES


def test_csv_holds_no_formula():
    text = named([*NAMES, "two\nlines"]).render("csv")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["name"] for row in rows] == ["'" * (name[0] in "=+-@") + name for name in [*NAMES, "two\nlines"]]
    assert {(row["lower"], row["upper"]) for row in rows} == {("0.2987", "0.4668")}
    assert '"a;=1+1"' in text


def test_markdown_renders_names_as_plain_text():
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(named(NAMES).render("markdown"))
    cells = [tokens[index + 1].children for index, token in enumerate(tokens) if token.type == "td_open"]
    assert {part.type for cell in cells for part in cell} == {"text"}
    texts = ["".join(part.content for part in cell) for cell in cells]
    assert texts == [cell for name in NAMES for cell in (name, "100", "38", "0.2987", "0.4668")]


def test_text_is_aligned_and_a_name_cannot_leave_its_line():
    assert named(["模型", "a\nb\x1b[0m"]).render().splitlines()[:4] == [
        "name        examples  errors  error at least  error at most",
        "----------  --------  ------  --------------  -------------",
        "模型             100      38          0.2987         0.4668",
        r"a b\x1b[0m       100      38          0.2987         0.4668",
    ]


def test_latex_escapes_names():
    latex = named(NAMES, percent=True).render("latex")
    assert latex.isascii() and r"\input" not in latex
    assert r"ResNet\_50 \& co & 100 & 38 & 29.8710\% & 46.6754\% \\" in latex
    assert r"\textbackslash{}input\{x\} &" in latex and r"a\textbar{}b &" in latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex: install texlive-latex-recommended")
def test_latex_compiles_whatever_the_names_hold(tmp_path):
    codes = [*range(1, 0x500), *range(0x1E00, 0x2300), 0xFEFF, 0x1F600]
    alphabet = ["a" + "".join(map(chr, codes[start : start + 50])) for start in range(0, len(codes), 50)]
    tables = [
        named(NAMES),
        named([*alphabet, "W" * 500, "模" * 500, *(chr(code) * 2 for code in range(33, 127))]),
        table(EXAMPLES / "theorems.csv", percent=True, accuracy=True, significant=100),
        grid("0..40", "100", delta="2^-1100"),
    ]
    body = "\\clearpage\n".join(each.render("latex") for each in tables)
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}"
    (tmp_path / "paper.tex").write_text(f"{preamble}\\begin{{document}}\n{body}\\end{{document}}\n")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", timeout=120)
    assert done.returncode == 0, done.stdout[-2000:]
    log = (tmp_path / "paper.log").read_text(errors="replace")
    assert "Missing character" not in log and "Float too large" not in log


def test_the_plot_draws_the_printed_intervals():
    result = table(EXAMPLES / "theorems.csv", percent=True, places=2)
    (axes,) = result.plot().axes
    drawn = [tuple(segment[:, 0]) for segment in axes.collections[0].get_segments()]
    assert drawn == [(float(row["lower"] or 0), float(row["upper"])) for row in result.rows]
    assert [label.get_text() for label in axes.get_yticklabels()] == [row["name"] for row in result.rows]


@pytest.mark.filterwarnings("error")
def test_names_are_not_mathematics_in_a_plot(tmp_path):
    named([r"$\nonsense{$", "模型", "W" * 500]).save(plot=tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_a_missing_extra_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    with pytest.raises(MissingExtra, match="plot"):
        named(["a"]).save(tmp_path / "t.tex", plot=tmp_path / "plot.png")
    assert list(tmp_path.iterdir()) == []
