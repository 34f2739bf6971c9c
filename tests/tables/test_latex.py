"""LaTeX fits pages of one and two columns, and loses nothing on the way."""

import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from exactbound.errors import InvalidInput
from exactbound.tables import table

needs_latex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")),
    reason="needs pdflatex and pdftotext: install texlive-latex-recommended and poppler-utils",
)
PAGES = {
    "one column": r"\documentclass{article}",
    "two columns": r"\documentclass[twocolumn]{article}",
    "two columns of large type": r"\documentclass[twocolumn,12pt]{article}",
    "narrow": r"\documentclass{article}\setlength{\textwidth}{11.5cm}\setlength{\textheight}{19.3cm}",
}
MODELS = ["Baseline", "ResNet_50 & co", "ViT-B/16"]
LONG_NAMES = [
    "convnext_xxlarge.clip_laion2b_soup_ft_in12k_in1k_384_with_a_longer_schedule",
    "GradientBoostingClassifierWithEarlyStopping",
    "A wide model, tuned on the validation set and then averaged over five seeds",
]
PERCENT = {"accuracy": True, "percent": True, "places": 1}
PROSE = "Some words of the paper stand here, so as to fill a line or two. " * 6 + "\n\n"


def results(names, datasets=(None,)):
    return [
        {"name": name, "examples": 5000, "errors": 900 + (37 * row + 101 * column) % 700}
        | ({"dataset": dataset} if dataset else {})
        for row, name in enumerate(names)
        for column, dataset in enumerate(datasets)
    ]


def numbered(count):
    return [f"model_{number:04}.in1k" for number in range(count)]


@pytest.fixture(scope="module")
def tables():
    tasks = ["arc_easy", "HellaSwag", "mmlu_high_school_european_history", *(f"task {n}" for n in range(11))]
    marked = {"bold": True, "baseline": "ViT-B/16", **PERCENT}
    return {
        "small": table(results(MODELS), compact=True, label="small", caption=r"5% of a_b, $x_1$ \cite{a_b}", **PERCENT),
        "full": table(results(MODELS), label="full", **marked),
        "pivoted": table(results(MODELS, tasks[:2]), pivot=True, label="pivoted", **marked),
        "wide": table(results(MODELS, tasks), pivot=True, bold=True, label="wide", **PERCENT),
        "named": table(results(LONG_NAMES, tasks[1:3]), baseline=LONG_NAMES[0], label="named", **PERCENT),
        "long": table(results(numbered(120)), label="long", **PERCENT),
        "both": table(results([*LONG_NAMES, *numbered(45)], tasks[:6]), pivot=True, label="both", **PERCENT),
    }


def compiled(folder, page, body, packages="booktabs,graphicx"):
    """The log and the text of the paper."""
    source = f"{page}\\usepackage{{{packages}}}\\begin{{document}}\n{body}\n\\end{{document}}\n"
    (folder / "paper.tex").write_text(source)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=120)
    assert done.returncode == 0, done.stdout[-2000:]
    text = subprocess.run(["pdftotext", "-raw", "paper.pdf", "-"], cwd=folder, capture_output=True, check=True).stdout
    return (folder / "paper.log").read_text(errors="replace"), text.decode()


def faults(log):
    return re.findall(r"Overfull.*|Float too large.*|Missing character.*|.*multiply.defined.*", log)


def paper_of(folder, tables):
    for name, result in tables.items():
        result.save(folder / f"{name}.tex")
    return "".join(f"{PROSE}\\input{{{name}}}\n" for name in tables)


@needs_latex
@pytest.mark.parametrize("page", PAGES)
def test_every_table_fits_and_is_counted_once(tmp_path, tables, page):
    log, text = compiled(tmp_path, PAGES[page], paper_of(tmp_path, tables))
    assert faults(log) == []
    labels = re.findall(r"\\newlabel\{(\w+)\}\{\{(\d+)\}", (tmp_path / "paper.aux").read_text())
    assert labels == [(name, str(number)) for number, name in enumerate(tables, 1)]
    assert re.findall(r"Table (\d+):", text) == [number for _, number in labels]
    assert "Table 6 (continued)" in text and "GradientBoostingClassifierWithEarlyStopping" in text
    wanted = Counter(row[side] for result in tables.values() for row in result.rows for side in ("lower", "upper"))
    assert wanted <= Counter(re.findall(r"\d+\.\d", text))


@needs_latex
@pytest.mark.parametrize("page", ["one column", "two columns"])
def test_more_floats_than_latex_can_hold_at_once(tmp_path, page):
    source = table([{"name": name, "examples": 10, "errors": 1} for name in numbered(2600)]).render("latex")
    assert source.count("(continued)") > 52
    log, text = compiled(tmp_path, PAGES[page], source)
    assert faults(log) == []
    assert re.findall(r"model.(\d{4})", text) == [f"{number:04}" for number in range(2600)]


@needs_latex
def test_a_table_spans_both_columns_only_if_it_must_and_shrinks_last(tmp_path, tables):
    spies = (
        r"\AddToHook{env/table/before}{\typeout{SEEN one}}\AddToHook{env/table*/before}{\typeout{SEEN both}}"
        r"\renewcommand{\resizebox}[3]{\typeout{SEEN shrunk}}"
    )
    body = spies + paper_of(tmp_path, {name: tables[name] for name in ("small", "pivoted")})
    assert re.findall(r"SEEN (\w+)", compiled(tmp_path, PAGES["two columns"], body)[0]) == ["one", "both"]


@needs_latex
def test_shrinking_leaves_seven_points(tmp_path, tables):
    spy = r"\renewcommand{\resizebox}[3]{\typeout{SEEN \the\wd\exactboundbox}}"
    log, _ = compiled(tmp_path, PAGES["one column"], spy + paper_of(tmp_path, tables))
    assert 7 <= min(9 * 345 / float(points) for points in re.findall(r"SEEN ([\d.]+)pt", log)) < 9


@needs_latex
@pytest.mark.parametrize(("width", "packages"), [("5cm", "booktabs,graphicx"), ("10cm", "booktabs")])
def test_latex_reports_a_table_that_cannot_fit(tmp_path, tables, width, packages):
    page = rf"\documentclass{{article}}\setlength{{\textwidth}}{{{width}}}"
    assert r"Overfull \hbox" in compiled(tmp_path, page, tables["pivoted"].render("latex"), packages)[0]


@needs_latex
def test_a_bare_tabular_goes_into_the_authors_float(tmp_path, tables):
    bare = tables["small"].render("tabular")
    needs, remark, first, *_, last = bare.splitlines()
    assert needs.startswith("%") and remark.startswith("% Caption: ") and "probability at least 0.95" in remark
    assert (first, last) == (r"\begin{tabular}{@{}lrr@{}}", r"\end{tabular}")
    log, text = compiled(tmp_path, PAGES["two columns"], rf"\begin{{table}}{bare}\end{{table}}", "booktabs")
    assert faults(log) == [] and "82.0 [80.9, 83.1]" in text and "probability" not in text


def test_cells_have_bold_and_real_minus_signs():
    rows = [{"name": "a", "examples": 100, "errors": 10}, {"name": "b", "examples": 100, "errors": 60}]
    source = table(rows, compact=True, bold=True, baseline="a", **PERCENT).render("latex")
    assert re.search(r"^a & 100 & \\textbf\{90\.0 \[82\.3, 95\.1\]\} & -- \\\\$", source, re.M)
    assert re.search(r"^b & 100 & 40\.0 \[30\.3, 50\.3\] & \$-\$50\.0 \[\$-\$[\d.]+, \$-\$[\d.]+\] \\\\$", source, re.M)


def test_headings_keep_the_users_names():
    source = table(results(MODELS, ["iNat_21", "R&D 5%"]), pivot=True).render("latex")
    assert r"Name & iNat\_21 & R\&D 5\% \\" in source


def test_long_names_break_only_between_words(tables):
    source = tables["named"].render("latex")
    assert set(re.findall(r"(.)\\allowbreak", source)) == {"_", "."}
    assert r"\makebox" not in source


def test_inputs_wrap_before_a_table_is_cut_into_blocks():
    source = table(Path(__file__).parents[2] / "examples" / "theorems.csv").render("latex")
    assert source.count(r"\toprule") == 1 and r"\parbox" in source


def test_a_wide_table_repeats_its_names_in_each_block(tables):
    source = tables["wide"].render("latex")
    assert source.count("\nViT-B/16 & ") == source.count(r"\toprule") > 1


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ("5% of a_b & #1 ^ <2", r"5\% of a\_b \& \#1 \textasciicircum{} \textless{}2."),
        (r"5\% of a\_b, \emph{c_d}~\{", r"5\% of a\_b, \emph{c\_d}~\{."),
        (r"$x_1^2 < 5%$ and \(y_{i}\) a_b", r"$x_1^2 < 5\%$ and \(y_{i}\) a\_b."),
        (r"\citep[p. 3]{he_2016} \ref{sec:a_b}", r"\citep[p. 3]{he_2016} \ref{sec:a_b}."),
        (r"\url{a.org/b_c#d%20}", r"\url{a.org/b_c\#d\%20}."),
        ("Müller's δ costs \\$5!", r"M\"{u}ller's \ensuremath{\delta} costs \$5!"),
    ],
)
def test_the_authors_caption_is_latex(given, written):
    assert f"\\caption{{{written} Two-sided" in table(results(MODELS), caption=given).render("latex")


@pytest.mark.parametrize("given", ["a {b", "a} {b", "costs $5", "${x$}", r"\cite{a", r"x\)", "a\\"])
def test_a_caption_that_would_break_the_paper_is_refused(tmp_path, given):
    with pytest.raises(InvalidInput, match="caption must be LaTeX"):
        table(results(MODELS), caption=given).save(tmp_path / "t.tex", certificate=tmp_path / "c.json")
    assert list(tmp_path.iterdir()) == []
