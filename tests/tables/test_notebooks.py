"""What a notebook shows: HTML, DataFrames and the plot's groups."""

import math
import sys
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from exactbound import binomial_cdf, binomial_interval, binomial_lower, binomial_upper
from exactbound.errors import MissingExtra
from exactbound.tables import compare, grid, table

MARKUP = '<b>x</b> &amp; "y" $z$'
RESULTS = [
    {"name": name, "dataset": dataset, "examples": 1000, "errors": errors}
    for name, dataset, errors in [("a", "cats", 100), ("a", MARKUP, 310), (MARKUP, "cats", 400), (MARKUP, MARKUP, 300)]
]


def parsed(result):
    return ElementTree.fromstring(f"<body>{result._repr_html_()}</body>")


def texts(tree, tag):
    return ["".join(element.itertext()) for element in tree.iter(tag)]


def test_a_table_shows_its_cells_bold_caption_and_notes_as_text():
    rows = [row | {"<i>": 1} for row in RESULTS]
    result = table(rows, pivot=True, bold=True, places=2, caption=MARKUP)
    tree = parsed(result)
    assert texts(tree, "th") == ["name", "cats", MARKUP]
    cells = [f"{row['errors'][0] / 1000:.2f} [{row['lower']}, {row['upper']}]" for row in result.rows]
    assert texts(tree, "td") == ["a", *cells[:2], MARKUP, *cells[2:]]
    assert texts(tree, "strong") == [cells[0], cells[1], cells[3]]
    assert texts(tree, "p") == [result.caption]
    assert texts(tree, "small") == [f"note: {note}" for note in result.notes] and "<i>" in "".join(result.notes)
    assert texts(tree, "b") == texts(tree, "i") == []


def test_a_long_table_shows_both_ends_and_says_what_is_left_out():
    rows = texts(parsed(table([{"name": f"m{n}:", "examples": 10, "errors": 1} for n in range(100)])), "tr")[1:]
    assert [row.partition(":")[0] for row in rows[:15] + rows[16:]] == [f"m{n}" for n in [*range(15), *range(85, 100)]]
    assert "70 more rows" in rows[15]


def test_a_comparison_shows_its_sentences(tmp_path):
    (tmp_path / "p.csv").write_text("truth,pred <b>,pred_b\n" + "1,1,0\n" * 30)
    result = compare(tmp_path / "p.csv", columns={"truth": "truth", "prediction": ["pred <b>", "pred_b"]})
    tree = parsed(result)
    assert texts(tree, "p") == str(result).splitlines() and "<b>" in texts(tree, "strong")[0]
    assert texts(tree, "small") == [f"note: {note}" for note in result.notes]


def test_results_show_safe_digits():
    shown = {
        "0.4668 (upper bound, rounded up)": binomial_upper(38, 100, "0.05", digits=4),
        "0.2987 (lower bound, rounded down)": binomial_lower(38, 100, "0.05", digits=4),
        "[0.29, 0.47] (interval, rounded outward)": binomial_interval(38, 100, "0.1", digits=2),
        "0.97 (rounded to nearest)": binomial_cdf(1, 3, "0.1", digits=2),
    }
    assert [texts(parsed(result), "body")[0] for result in shown.values()] == list(shown)


@pytest.mark.parametrize("options", [{"places": 2}, {"significant": 40}, {"accuracy": True, "percent": True}])
def test_a_frames_bounds_are_the_nearest_floats_on_the_safe_side(options):
    rows = [{"name": f"m{errors}", "examples": 60, "errors": errors} for errors in range(61)]
    result = table(rows, baseline="m30", **options)
    frame = result.to_frame()
    for key, inward in [("lower", 1), ("upper", -1), ("difference_lower", 1), ("difference_upper", -1)]:
        assert frame[key].dtype == float
        for value, row in zip(frame[key], result.rows, strict=True):
            if row[key] is None:
                assert math.isnan(value) and row["name"] == "m30"
            else:
                further_in = math.nextafter(value, inward * math.inf)
                assert inward * Fraction(value) <= inward * Fraction(row[key]) < inward * Fraction(further_in)


def test_a_lower_bound_below_every_float_becomes_zero():
    frame = grid("1", "100", delta="2^-1100", significant=3).to_frame()
    assert frame["lower"][0] == 0 and frame["delta"][0] == "2^-1100"


def test_a_frame_has_a_row_for_each_result_of_a_pivot():
    result = table(RESULTS, pivot=True, bold=True, accuracy=True, percent=True)
    frame = result.to_frame()
    assert frame[["name", "dataset", "most_errors", "observed", "bold"]].to_numpy().tolist() == [
        ["a", "cats", 100, 90, True],
        ["a", MARKUP, 310, 69, True],
        [MARKUP, "cats", 400, 60, False],
        [MARKUP, MARKUP, 300, 70, True],
    ]
    assert frame.attrs["caption"] == result.caption


def test_a_frame_without_pandas_says_what_to_install(monkeypatch):
    result = table(RESULTS)
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(MissingExtra, match="'pandas' extra"):
        result.to_frame()


def test_the_plot_groups_by_data_set_and_tells_equal_names_apart():
    result = table([*RESULTS, RESULTS[0] | {"errors": 120}], places=3)
    (axes,) = result.plot().axes
    labels = sorted([*axes.texts, *axes.get_yticklabels()], key=lambda label: label.get_position()[1])
    first, second = (f"a ({result.rows[index]['variant']})" for index in (0, 4))
    assert [label.get_text() for label in labels][:5] == ["cats", first, MARKUP, second, MARKUP]
    drawn = {segment[0, 1]: tuple(segment[:, 0]) for segment in axes.collections[0].get_segments()}
    wanted = [(float(row["lower"]), float(row["upper"])) for row in result.rows]
    assert [drawn[height] for height in (2, 6, 3, 7, 4)] == wanted


def test_the_plots_caption_explains_only_what_is_drawn():
    drawing = table(RESULTS, pivot=True, bold=True, baseline="a").plot()
    assert drawing.get_supxlabel().split() == table(RESULTS).caption.split()
