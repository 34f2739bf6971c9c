"""A printed table is held to its certificate: its style may change, and what it says may not."""

import json
import subprocess
import sys

import pytest

from exactbound import verify as checker
from exactbound.tables import grid, table
from exactbound.verify import InvalidCertificate, read_tables, verify, verify_file
from tests.test_verify import EXAMPLE
from tests.test_verify_report import with_draws

RESULTS = [
    {"name": name, "dataset": dataset, "examples": 10000, "errors": errors}
    for name, counts in (("Base", (3000, 2000)), ("Net_1", (2000, 2010)))
    for dataset, errors in zip(("Cats", "Dogs"), counts, strict=True)
]
MARKED = table(RESULTS, accuracy=True, percent=True, places=1, pivot=True, bold=True, baseline="Base")
BASE = r"Base & 70.0 [69.0, 70.9] & -- & \textbf{80.0 [79.2, 80.8]} & -- \\"
NET = r"Net\_1 & \textbf{80.0 [79.2, 80.8]} & +10.0 [+8.0, +12.0] & \textbf{79.9 [79.1, 80.7]} & -0.1 [-2.0, +1.8] \\"
TABULAR = rf"""\begin{{tabular}}{{lrrrr}}
\toprule
Name & Cats & Cats minus Base & Dogs & Dogs minus Base \\
\midrule
{BASE}
{NET}
\bottomrule
\end{{tabular}}"""
CAPTION = r"\caption{They hold for each cell on its own with probability at least 0.95. Values in percent.}"
PIVOT = "\\begin{table}\n" + CAPTION + "\n" + TABULAR + "\n\\end{table}\n"
OTHER = r"""\begin{table}\caption{All hold at once with probability at least 0.99.}
\begin{tabular}{lr} Name & Cats \\ Base & 12.0 [11.0, 13.0] \\ \multicolumn{2}{c}{\odd} \end{tabular}\end{table}"""
# Some forms of the table that EXAMPLE certifies.
FULL = {
    ".md": """| name | theorem | examples | reported accuracy | errors | accuracy at least | accuracy at most |
|---|---|--:|--:|--:|--:|--:|
| ResNet | holdout | 50000 | 76.1% | 11925 to 11975 | 75.67% | 76.53% |
| Gibbs | pac-bayes, divergence 5, constant m+1 | 100 | | rate 0.02 | 82.42% | - |

They hold for each row on its own with probability at least 0.95.
""",
    ".csv": """name,theorem,examples,fewest_errors,most_errors,divergence,lower,upper,quantity,delta,scope
ResNet,holdout,50000,11925,11975,,75.67%,76.53%,accuracy,0.05,each row
Gibbs,pac-bayes,100,,,5,82.42%,,accuracy,0.05,each row
""",
    # As the first release wrote a long table.
    ".tex": r"""\begingroup\small
\begin{longtable}{@{}p{10em}rrr@{}}
\caption{They hold for each row on its own with probability at least 0.95.} \\
\toprule
Name & Errors & \begin{tabular}[b]{@{}r@{}}Accuracy\\at least\end{tabular} & Accuracy at most \\
\midrule
\endfirsthead
Name & Errors & Accuracy at least & Accuracy at most \\
\endhead
\bottomrule
\endfoot
\raggedright\let\\\tabularnewline Res\allowbreak{}Net & 11925--11975 & 75.67\% & 76.53\% \\
Gibbs & rate 0.02 & 82.42\% & -- \\
\end{longtable}
\endgroup""",
}


def checked(certificate, text, ending=".tex"):
    return verify(certificate, read_tables(text, ending))


def edited(text, old, new):
    assert old in text
    return text.replace(old, new, 1)


def in_columns(order):
    lines = [line.removesuffix(r" \\").split(" & ") for line in PIVOT.split("\n")]
    return "\n".join(" & ".join(cells[i] for i in order) + r" \\" if cells[1:] else cells[0] for cells in lines)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (PIVOT, PIVOT),
        (PIVOT, in_columns([3, 4, 0, 2, 1])),
        (PIVOT, rf"\documentclass{{article}}\begin{{document}}5\% {OTHER} {PIVOT} {OTHER}\end{{document}}{PIVOT}"),
        (PIVOT, rf"\iffalse \ifx\a\b\fi {PIVOT} \fi \begin{{verbatim}}{PIVOT}\end{{verbatim}} \verb|{{| {PIVOT}"),
        (f"{BASE}\n{NET}", f"{NET}[2pt]\\hline\n% {NET}\n\\cmidrule(lr){{2-3}}{BASE}"),
        (TABULAR, rf"\small\setlength{{\tabcolsep}}{{2pt}}\resizebox{{\linewidth}}{{!}}{{{TABULAR}}}"),
        (TABULAR, rf"\makebox[\linewidth]{{{TABULAR}}}"),
        ("{lrrrr}", r"[t]{@{}>{\raggedright}p{3cm}|*{4}{c}@{\quad}}"),
        ("70.0 [69.0, 70.9]", "$70.0$~{\\scriptsize$[69.00,\\,\n 70.9]$}"),
        ("70.0 [69.0, 70.9]", r"\phantom{0}70\% [69.0\%, 70.9\%]"),
        (r"\textbf{79.9 [79.1, 80.7]}", r"$\mathbf{79.9}$ [79.1, 80.7]"),
        (r"\textbf{79.9 [79.1, 80.7]}", r"\bfseries 79.9 [79.1, 80.7]"),
        ("-0.1 [-2.0, +1.8]", "$-$0.1 [$-2.0$, 1.8]"),
        ("Name & Cats", r"\textbf{Model} & \multicolumn{1}{c}{\bf Cats}"),
        ("Cats minus Base", r"\shortstack{Cats\\minus Base}"),
        (CAPTION, r"\caption{Ours~\cite{x} wins, with 95\% confidence intervals ($\delta=0.05$).}"),
        ("0.95", "$1-0.05$"),
        (TABULAR, rf"\renewcommand{{\arraystretch}}{{1.2}}{{\small{TABULAR}}}"),
        (TABULAR, rf"\vskip 0.1in \tabcolsep=3pt \begin{{small}}\begin{{sc}}{TABULAR}\end{{sc}}\end{{small}}"),
        (PIVOT, rf"\section{{Results}} \ours wins. {PIVOT}"),
        (r"\midrule", r"\Xhline{1pt}\hdashline[2pt/1pt]\noalign{\vskip 2pt\hrule height 1pt}\rule{0pt}{2ex}"),
        ("Name & Cats &", r"Method & Cats $\uparrow$ &"),
        ("& Dogs &", r"& Dogs~\cite{x} ($\uparrow$) &"),
        ("Base & 70.0", r"Base~\citep[p.~3]{x} & 70.0"),
        ("79.9 [79.1, 80.7]", r"$\text{79.9}$ [79.1, 80.7]"),
        (r"\textbf{79.9 [79.1, 80.7]}", r"\boldmath$79.9$ [79.1, 80.7]"),
        (r"\textbf{79.9 [79.1, 80.7]}", r"\boldmath\ensuremath{79.9} [79.1, 80.7]"),
        (r"\textbf{79.9 [79.1, 80.7]}", r"${\bf 79.9}$ [79.1, 80.7]"),
        ("79.9 [", "80 ["),
        ("They", "Models trained jointly, with 95\\% intervals. Simultaneous translation. They"),
        ("They", r"Detections at confidence 0.5 on a hold-out set. Huber loss with $\delta=1$. They"),
    ],
)
def test_a_change_of_style_is_tolerated(old, new):
    report = checked(MARKED.certificate(), edited(PIVOT, old, new))
    assert (report.table.mismatches, report.verdict, report.table.bounds_matched) == ([], "verified", 12)


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("69.0", "69.1", "the row 'Base' on 'Cats', under 'Cats': prints '70.0 [69.1, 70.9]', but the certificate has"),
        ("70.9]", "71.0]", "[69.0%, 70.9%]"),
        ("[69.0, 70.9]", "[70.9, 69.0]", "'Base' on 'Cats'"),
        ("70.0 [", "70.1 [", "another observed value"),
        ("+10.0 [", "-10.0 [", "another observed value"),
        ("[-2.0,", "[2.0,", "'Dogs minus Base'"),
        ("69.0", r"\phantom{69.0}69.5", "69.5"),
        ("69.0", r"6\phantom{x}9.0", "6 9.0"),
        ("69.0", "69.5% 69.0\n", "69.5"),
        ("69.0", r"\textcolor{white}{69.0}", r"\\textcolor"),
        ("69.0", r"\begin{odd}69.0\end{odd}", "'odd'"),
        ("{lrrrr}", "{l@{1}rrrr}", "shape of the columns"),
        ("{lrrrr}", r"{l>{\bfseries}rrrr}", "shape of the columns"),
        ("{lrrrr}", "{l*{4}{H}}", "shape of the columns"),
        (TABULAR, rf"\hide{{{TABULAR}}}", r"\\hide"),
        (TABULAR, rf"\bfseries {TABULAR}", r"\\bfseries"),
        (TABULAR, rf"\phantom{{{TABULAR}}}", "no table"),
        (PIVOT, rf"\iffalse {PIVOT} \fi", "no table"),
        (r"\end{tabular}", "", "without its end"),
        (PIVOT, PIVOT + PIVOT.replace("69.0", "69.5"), "once too often"),
        (PIVOT, PIVOT + OTHER.replace("All hold", "(continued)"), "prints '12.0 [11.0, 13.0]'"),
        (BASE, "", "the lower bound 69.0% of Base [holdout: examples 10000, errors 3000, dataset Cats] is not printed"),
        (BASE, BASE + BASE, "once too often"),
        (BASE, BASE + r"Ours & -- & -- & -- & -- \\", "'Ours'"),
        (BASE, BASE + r"Ours & 99 \\", "has 2 cells, not 5"),
        ("Base & 70.0", "base & 70.0", "'base'"),
        (r"Net\_1", "Net 1", "'Net 1'"),
        ("& -- &", "& 0.0 [0.0, 0.0] &", "no bound"),
        ("+10.0 [+8.0, +12.0]", "--", "has [8.0 percentage points,"),
        (PIVOT, in_columns([0, 1, 2, 3]), "is not printed"),
        (PIVOT, in_columns([0, 1, 1, 2, 3, 4]), "there more than once"),
        (TABULAR, TABULAR + "\n".join(in_columns([0, 1]).split("\n")[2:-2]), "is printed more than once"),
        ("Cats & Cats minus Base & Dogs &", "Dogs & Cats minus Base & Cats &", "'Base' on 'Dogs'"),
        ("Cats minus Base", r"Cats minus Net\_1", "'Cats minus Net_1' names nothing"),
        ("Cats minus Base", "Cats minus Base line", "names nothing"),
        ("& Cats &", r"& Cats\odd &", "names nothing"),
        ("70.0 [69.0, 70.9]", r"\textbf{70.0} [69.0, 70.9]", "must not be bold"),
        (r"\textbf{79.9 [79.1, 80.7]}", r"\textbf{}79.9 [79.1, 80.7]", "must be bold"),
        ("Base & 70.0", r"\textbf{Base} & 70.0", "must not be bold"),
        ("0.95", "0.99", "the certified probability is 0.95"),
        ("0.95", "0.9", "the certified probability is 0.95"),
        ("0.95", "1 $-$ 0.01", "the certified probability is 0.95"),
        ("0.95", "1 $-$ 0.1", "the certified probability is 0.95"),
        ("0.95", r"\level", "the certified probability"),
        ("They", r"99\% confidence intervals. They", "'99% confidence'"),
        ("They", r"Confidence level 0.99. They", "0.99"),
        ("They", r"They hold with probability 0.99. They", "0.99"),
        ("They", r"$\delta = 0.01$. They", "not the certificate's delta"),
        ("each cell on its own", "all cells at once", "'all cells at once'"),
        ("They", "Bounds on the true error rate. They", "true error"),
        ("They", "One-sided lower bounds. They", "one-sided"),
        ("They", "A difference is a model minus Basement, in points. They", "baseline"),
        ("They", "Paired by example. They", "paired"),
        ("69.0", r"69.0\verb|9|", r"\\verb"),
        ("69.0", r"69.0\url{9}", r"\\url"),
        ("69.0", r"69.0\begin{verbatim}9\end{verbatim}", "verbatim"),
        ("69.0", r"69.0\cite{x}", "cite"),
        ("69.0", r"\rule[2pt]{4pt}{1pt}69.0", r"\\rule"),
        (r"\midrule", r"\midrule\noalign{\hbox{Ours 99.1 [99.0, 99.2]}}", r"\\noalign"),
        (r"\midrule", r"\midrule\noalign{\odd}", r"\\noalign"),
        (BASE, BASE + r"Name\url{9} & Cats & Cats minus Base & Dogs & Dogs minus Base \\", "'Name'"),
        ("79.9 [79.1, 80.7]", "$79.9 [79.1, 80.7]$", "must be bold"),
        ("79.9 [79.1, 80.7]", r"\textnormal{79.9 [79.1, 80.7]}", r"\\textnormal"),
        (r"\textbf{79.9 [79.1, 80.7]}", r"\boldmath 79.9 [79.1, 80.7]", "must be bold"),
        (r"\textbf{79.9 [79.1, 80.7]}", r"79.9 [79.1\textbf{,} 80.7]", "must be bold"),
        (r"\textbf{79.9 [79.1, 80.7]}", r"7\textbf{9}.9 [79.1, 80.7]", "must be bold"),
        (r"\textbf{79.9 [79.1, 80.7]}", r"$\bf$79.9 [79.1, 80.7]", "must be bold"),
        (r"\textbf{79.9 [79.1, 80.7]}", r"\mathbf{79.9} [79.1, 80.7]", r"\\mathbf"),
        (r"\textbf{79.9 [79.1, 80.7]}", r"$\mathbf{\mathrm{79.9}}$ [79.1, 80.7]", r"\\mathrm"),
        (r"\textbf{79.9 [79.1, 80.7]}", r"$\mathbf{\makebox{79.9}}$ [79.1, 80.7]", r"\\makebox"),
        (r"\textbf{79.9 [79.1, 80.7]}", r"\makecell{\bfseries\\79.9 [79.1, 80.7]}", "change of font"),
        ("70.0 [69.0, 70.9]", r"70.0 [69.0\textbf{,} 70.9]", "must not be bold"),
        ("{lrrrr}", r"{l>{\boldmath}rrrr}", "shape of the columns"),
        (TABULAR, rf"\begin{{bfseries}}{TABULAR}\end{{bfseries}}", "'bfseries'"),
        (TABULAR, rf"\textbf{{{TABULAR}}}", r"\\textbf"),
        (TABULAR, rf"\ourstyle\small {TABULAR}", r"\\ourstyle"),
        (PIVOT, rf"\color{{white}} {TABULAR}", r"\\color"),
        ("& Cats &", r"& Cats $\downarrow$ &", "names nothing"),
        ("79.9 [", "1e2 [", "another observed value"),
        ("79.9 [", "8e1 [", "another observed value"),
        ("0.95", r"0.95\nine", "the certified probability is 0.95"),
        ("They", "They hold with probability $>0.999$. They", "the certified probability is 0.95"),
        ("each cell on its own", "all cells together", "'all cells together'"),
        ("They", "They hold jointly. They", "'hold jointly'"),
        ("They", r"Simultaneous 95\% intervals. They", "simultaneous"),
    ],
)
def test_a_change_of_meaning_is_named(old, new, named):
    report = checked(MARKED.certificate(), edited(PIVOT, old, new))
    assert (report.verdict, report.guarantee, report.table.matches) == ("refuted", None, False)
    assert any(named in mismatch for mismatch in report.table.mismatches), report.table.mismatches


@pytest.mark.parametrize(
    ("ending", "old", "new", "matches"),
    [
        (".md", "| 50000 |", "| 50,000 |", True),
        (".md", "76.1%", "0.761", True),
        (".md", "| ResNet |", "| **ResNet** <!-- ours --> |", True),
        (".md", "75.67%", "`75.67%`", True),
        (".md", "| name", "# Results\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\nThese have 99% confidence.\n\n| name", True),
        (".md", "| name", "These have 99% confidence.\n\n| name", False),
        (".md", "| 50000 |", "| 500000 |", False),
        (".md", "76.1%", "76.2%", False),
        (".md", "reported accuracy", "reported error", False),
        (".md", "11975", "11976", False),
        (".md", "divergence 5", "divergence 4", False),
        (".md", "rate 0.02", "rate 0.01", False),
        (".md", "100 | |", "100 | 98% |", False),
        (".md", "75.67%", "**75.67%**", False),
        (".md", "75.67%", "75.67", False),
        (".md", "75.67%", "`75.67<!--9-->%`", False),
        (".md", "75.67%", "* 75.67% *", False),
        (".md", "75.67%", "~~75.67%~~", False),
        (".md", "75.67%", "<!--75.67%-->75.68%", False),
        (".md", "| - |", "| 100% |", False),
        (".md", "accuracy at least | accuracy at most", "accuracy at most | accuracy at least", False),
        (".md", "accuracy at least", "error at least", False),
        (".md", "each row on its own", "all rows at once", False),
        (".tex", "11925--11975", r"11{,}925--11\,975", True),
        (".tex", "82.42", "82.43", False),
        (".csv", "0.05", "0.050", True),
        (".csv", "0.05", "0.01", False),
        (".csv", "each row", "all rows", False),
        (".csv", "accuracy", "error", False),
        (".csv", "11925", "11926", False),
        (".csv", ",5,", ",0,", False),
        (".csv", "holdout", "occam", False),
        (".csv", "lower,upper", "upper,lower", False),
    ],
)
def test_a_full_table_in_each_format(ending, old, new, matches):
    assert checked(EXAMPLE, FULL[ending], ending).table.mismatches == []
    assert checked(EXAMPLE, edited(FULL[ending], old, new), ending).table.matches == matches


@pytest.mark.parametrize(
    ("cell", "matches"),
    [
        ("__79.9__ [79.1, 80.7]", True),
        ("<b>79.9 [79.1, 80.7]</b>", True),
        ("**`79.9 [79.1, 80.7]`**", True),
        ("** 79.9 [79.1, 80.7]**", False),
        ("**79.9 [79.1, 80.7] **", False),
        ("79.9 [79.1<b>,</b> 80.7]", False),
        ("79.9 [79.1**,** 80.7]", False),
        ("`**79.9 [79.1, 80.7]**`", False),
        ("**$79.9 [79.1, 80.7]$**", False),
    ],
)
def test_a_mark_in_markdown_is_a_number_that_shows_as_bold(cell, matches):
    text = edited(MARKED.render("markdown"), "**79.9 [79.1, 80.7]**", cell)
    assert checked(MARKED.certificate(), text, ".md").table.matches == matches


@pytest.mark.parametrize(
    "words",
    [
        "Bounds on the test error.",
        "Detections at confidence 0.5.",
        r"Huber loss with $\delta=1$.",
        "The bounds hold with very high probability.",
        r"The bounds hold \always.",
        "The bounds, taken together, are valid.",
    ],
)
def test_words_of_a_caption_that_may_bear_on_the_bounds_get_a_note(words):
    report = checked(MARKED.certificate(), edited(PIVOT, "They", f"{words} They")).table
    assert report.matches and len(report.notes) == 1 and words[:9].lower() in report.notes[0]


def test_a_csv_file_needs_its_quantity_and_its_marks():
    assert not checked(EXAMPLE, FULL[".csv"].replace(",accuracy", "").replace(",quantity", ""), ".csv").table.matches
    text = MARKED.render("csv")
    assert checked(MARKED.certificate(), text.replace(",", ";"), ".csv").table.matches
    for old, new in ((",false,", ",true,"), (",true,", ",false,"), (",false\n", ",true\n"), ("Cats", "cats")):
        assert not checked(MARKED.certificate(), edited(text, old, new), ".csv").table.matches


def test_a_simultaneous_table_says_so():
    result = table(RESULTS, simultaneous=True)
    text = edited(result.render("markdown"), "all rows at once (simultaneously)", "each row on its own")
    assert not checked(result.certificate(), text, ".md").table.matches


def test_a_fraction_is_not_a_percentage():
    result = table(RESULTS[:1], places=2, compact=True, sides="upper")
    text = result.render("markdown")
    for old, new in (("0.31]", "31%]"), ("0.30 [", "30% ["), ("[0,", "[0.2,"), ("error |", "error (%) |")):
        assert not checked(result.certificate(), edited(text, old, new), ".md").table.matches


def test_a_block_without_inputs_follows_the_rows_of_the_first():
    result = grid("3,5", "100", sides="upper", places=2)
    low, high = (row["upper"] for row in result.rows)
    inputs = r"\begin{tabular}{rrr} Examples & Errors & Delta \\ 100 & 5 & 0.05 \\ 100 & 3 & 0.05 \end{tabular}"
    for first, second, matches in ((high, low, True), (low, high, False)):
        bounds = rf"\begin{{tabular}}{{r}} Error at most \\ {first} \\ {second} \end{{tabular}}"
        report = checked(result.certificate(), rf"\begin{{table}}{inputs}{bounds}\end{{table}}")
        assert report.table.matches == matches


def test_equal_names_are_matched_in_order():
    certificate = json.loads(json.dumps(EXAMPLE))
    certificate["rows"][1]["name"] = "ResNet"
    heading, rule, first, second = FULL[".md"].replace("Gibbs", "ResNet").split("\n")[:4]
    assert checked(certificate, "\n".join([heading, rule, first, second]), ".md").table.matches
    assert not checked(certificate, "\n".join([heading, rule, second, first]), ".md").table.matches


@pytest.mark.parametrize("format", ["latex", "markdown", "csv", "text"])
@pytest.mark.parametrize(
    "names", [("a-b", "a–b"), ("a--b", "a–b"), ("a-b", "a−b"), ("x2", "x²"), ("u", "ü"), ("模型", "模形"), ("*a*", "a")]
)
def test_names_that_look_alike_do_not_pass_for_each_other(format, names):
    def named(first, second):
        return table([{"name": first, "examples": 90, "errors": 3}, {"name": second, "examples": 90, "errors": 9}])

    certificate = named(*names).certificate()
    assert checked(certificate, named(*names).render(format), "").table.matches
    assert not checked(certificate, named(*names[::-1]).render(format), "").table.matches


@pytest.mark.parametrize(
    ("simultaneous", "stated", "matches"),
    [
        (False, "0.5", True),
        (False, "0.500001", False),
        (False, "1 - 0.5", True),
        (False, "1 - delta", False),
        (True, "0.333333", True),
        (True, "0.333334", False),
        (True, "0.5", False),
    ],
)
def test_the_stated_probability_counts_the_draws(simultaneous, stated, matches):
    certificate = with_draws("1/3", ["1/6", "1/6"], simultaneous)
    text = f"| error at most |\n|-|\n| 0.9 |\n| 0.9 |\n\nThey hold with probability at least {stated}."
    assert checked(certificate, text, ".md").table.matches == matches


def test_the_report_says_what_it_did_not_check():
    assert checked(MARKED.certificate(), PIVOT).table.notes == []
    text = checked(MARKED.certificate(), f"{OTHER}\n% {CAPTION}\n{TABULAR}").to_text()
    assert "The table is the one certified." in text
    assert "No probability was found" in text and "The table at line 2 was taken for another" in text


def test_a_faithful_table_does_not_save_a_false_certificate():
    report = checked(EXAMPLE | {"delta": "0.01"}, FULL[".csv"].replace("0.05", "0.01"), ".csv")
    assert (report.table.matches, report.verdict) == (True, "refuted")


@pytest.mark.parametrize("content", [b"PK\0\3", b"%PDF-1.5", b"{" * 200])
def test_a_file_that_cannot_be_read_has_no_verdict(tmp_path, content):
    (tmp_path / "c.json").write_text(json.dumps(EXAMPLE))
    (tmp_path / "t.tex").write_bytes(content)
    with pytest.raises(InvalidCertificate, match="cannot read"):
        verify_file(tmp_path / "c.json", tmp_path / "t.tex")


@pytest.mark.parametrize("command", [["-I", "-S", checker.__file__], ["-m", "exactbound", "verify"]])
def test_both_commands_take_a_table(tmp_path, command):
    (tmp_path / "right.md").write_text(FULL[".md"], "utf-16")
    (tmp_path / "wrong.md").write_text(FULL[".md"].replace("75.67", "75.68"))
    for name, status in (("right.md", 0), ("wrong.md", 1), ("absent.md", 2)):
        arguments = [sys.executable, *command, "-", "--table", tmp_path / name, "--json"]
        done = subprocess.run(arguments, input=json.dumps(EXAMPLE), capture_output=True, text=True, check=False)
        assert done.returncode == status
        if status < 2:
            assert json.loads(done.stdout)["table"]["bounds_matched"] == 3 - status


def captioned(words):
    return PIVOT.replace(CAPTION, rf"\caption{{{words}}}")


def test_a_row_of_several_intervals_does_not_hold_with_the_probability_of_one():
    report = checked(MARKED.certificate(), PIVOT.replace("each cell", "each row"))
    assert report.verdict == "refuted" and "each interval in a row" in report.table.mismatches[0]
    assert checked(MARKED.certificate(), PIVOT).guarantee.startswith("For each result or difference on its own")

    against = table(RESULTS[::2], baseline="Base")
    text = against.render("markdown")
    assert checked(against.certificate(), text, ".md").verdict == "verified"
    assert checked(against.certificate(), text.replace("holds on its own", "holds"), ".md").verdict == "refuted"
    text = against.render("csv")
    assert checked(against.certificate(), text, ".csv").verdict == "verified"
    assert checked(against.certificate(), text.replace("each interval", "each row"), ".csv").verdict == "refuted"


@pytest.mark.parametrize(
    "words",
    [
        "They hold for each table on its own with probability at least 0.95.",
        "All bounds hold with probability at least 0.95.",
        "They all hold with probability at least 0.95.",
        "Each row holds with probability at least 0.95.",
        "Bounds hold per row with probability at least 0.95.",
        "Each column holds with probability at least 0.95.",
        "The whole table holds with probability at least 0.95.",
        "The bounds hold for each data set on its own.",
        "The comparisons hold together with that probability.",
        r"The bounds are at the 99\% level.",
        r"Misclassification rate, with 95\% confidence intervals.",
    ],
)
def test_a_caption_that_may_say_too_much_gets_a_note(words):
    assert any("caption's words" in note for note in checked(MARKED.certificate(), captioned(words)).table.notes)


def test_only_an_anytime_table_may_say_that_it_is_one():
    words = "The bound holds at every number of examples."
    assert checked(MARKED.certificate(), captioned(words)).verdict == "refuted"


@pytest.mark.parametrize(
    ("caption", "notes"),
    [
        ("Models in percentile order. All intervals are exact. Each model on its own test set.", 0),
        ("We retrain at every number of examples, on 10 percent of the data.", 0),
        ("Noise levels in the names are in percent.", 1),
        ("Values are fractions, not in percent.", 1),
    ],
)
def test_an_honest_caption_is_not_refuted(caption, notes):
    made = table(RESULTS, places=4, pivot=True, bold=True, caption=caption)
    report = checked(made.certificate(), made.render("markdown"), ".md").table
    assert report.matches and len(report.notes) == notes


@pytest.mark.parametrize(
    "caption", ["Test error (%).", "Error rates in percent.", "All numbers are percentages.", "Error [%].", "Error, %."]
)
@pytest.mark.parametrize("pivot", [True, False])
def test_fractions_may_not_be_called_percentages(caption, pivot):
    for percent, verdict in ((False, "refuted"), (True, "verified")):
        made = table(RESULTS, places=4, pivot=pivot, percent=percent, caption=caption)
        assert checked(made.certificate(), made.render("markdown"), ".md").verdict == verdict


def test_percentages_without_a_unit_get_a_note():
    note = "The values are percentages, and no caption was found that says so."
    assert note in checked(MARKED.certificate(), captioned(r"Intervals (95\%).")).table.notes
    assert note not in checked(MARKED.certificate(), captioned("Top-1 percent accuracy.")).table.notes
    assert note not in checked(MARKED.certificate(), MARKED.render("latex")).table.notes


@pytest.mark.parametrize(
    "cell", [r"[\if00 1\fi 69.0, 70.9]", "[\\if0%\n01\\fi 69.0, 70.9]", r"[69.0, 70.9]\phantom 0.99"]
)
def test_tex_that_prints_further_digits_is_not_passed_over(cell):
    assert checked(MARKED.certificate(), PIVOT.replace("[69.0, 70.9]", cell)).verdict == "refuted"
