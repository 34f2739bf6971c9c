"""Input that could be taken for something else is read safely, or refused by name."""

import csv
import io
import re
import warnings
import zipfile
from decimal import ROUND_HALF_UP, Decimal

import openpyxl
import pandas as pd
import pytest

from exactbound import InvalidInput
from exactbound.tables import grid, table
from exactbound.verify import verify

pytestmark = pytest.mark.filterwarnings("ignore::exactbound.errors.DoubtfulInput")


@pytest.fixture
def read(tmp_path):
    def run(content, **options):
        (tmp_path / "t").write_bytes(content.encode() if isinstance(content, str) else content)
        return table(tmp_path / "t", **options)

    return run


def errors(result):
    return [row["errors"] for row in result.rows]


def names(result):
    return [row["name"] for row in result.rows]


def workbook(header, value, style="General", edits=()):
    book, saved, edited = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(["name", "examples", header])
    book.active.append(["net", 1000, value])
    book.active["C2"].number_format = style
    book.save(saved)
    with zipfile.ZipFile(saved) as before, zipfile.ZipFile(edited, "w") as after:
        for part in before.namelist():
            text = before.read(part).decode()
            for pattern, replacement in edits:
                text = re.sub(pattern, replacement, text)
            after.writestr(part, text)
    return edited.getvalue()


@pytest.mark.parametrize("places", [0, 1, 2])
@pytest.mark.parametrize("cell", ["39.185%", "39.175%", "39.150%", "39.500%"])
def test_fewer_places_only_widen(read, cell, places):
    content = f"name,n,error\nA,500000,{cell}\n"
    [(fewest, most)], result = errors(read(content)), read(content, rate_places=places)
    assert errors(result)[0][0] <= fewest <= most <= errors(result)[0][1]
    assert verify(result.certificate()).verdict == "verified"


def test_fewer_places_hold_a_count_just_past_a_tie(read):
    assert errors(read("name,n,error\nA,50889,39.185%\n", rate_places=2)) == [[19936, 19941]]


def test_the_complement_of_a_rounded_rate_is_that_rounded_rate(read):
    result = read(f"name,n,error (%)\nA,50000,{100 - 76.1}\nB,50000,{100 * 0.07}\n")
    assert errors(result) == [[11925, 11975], [3250, 3750]]
    assert errors(read(f"name,n,error (%)\nA,50000,{100 - 76.1}\n", rate_places=2)) == [[11948, 11952]]
    bayes = read(f"n,kl,error (%)\n50000,1,{100 - 76.1}\n", theorem="pac-bayes")
    assert Decimal("0.2395") <= Decimal(bayes.rows[0]["error"]) < Decimal("0.23951")


@pytest.mark.parametrize(
    ("headers", "cells", "theorem"),
    [
        ("n,accuracy,test accuracy", "10000,99.9,76.1", None),
        ("n,accuracy,test accuracy", "10000,76.2,76.1", None),
        ("n,errors,test errors", "10000,1,239", None),
        ("errors,examples,test examples", "5,60000,10000", None),
        ("n,errors,size,compression size", "1000,5,7,70", "compression"),
    ],
)
def test_two_columns_for_one_role_must_agree(read, headers, cells, theorem):
    first, second = headers.split(",")[-2:]
    with pytest.raises(InvalidInput, match=f"'{first}'.*'{second}'.*differ in line 2"):
        read(f"{headers}\n{cells}\n", theorem=theorem)
    assert read(f"{headers}\n{cells}\n", theorem=theorem, columns={first: second}).rows


def test_columns_that_agree_are_accepted(read):
    content = 'name,model,examples,n,accuracy,test acc\nA,a,10000,"10,000",76.1,0.7612\n'
    assert (names(read(content)), errors(read(content))) == (["A"], [[2385, 2395]])


def test_the_notes_say_which_column_took_each_role(read):
    with pytest.warns(UserWarning, match="'k' was read as the errors"):
        notes = read("name,k,n,score\nkNN,5,1000,0.761\n").notes
    assert any(note.endswith("name from 'name'; examples from 'n'; errors from 'k'") for note in notes)


def test_a_tally_is_a_count_out_of_the_examples(read):
    assert errors(read("n,correct\n100,100/100\n100,93/100\n")) == [[0, 0], [7, 7]]
    assert errors(read("n,errors\n50,50/50\n")) == [[50, 50]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("n,errors\n100,50/50", "out of the 100 examples"),
        ("n,errors\n60000/10000,1", "one whole number, not two"),
        ("n,errors,theorem,size\n100,1,compression,10/5", "one whole number, not two"),
        ("n,error (%)\n10000,38/100", "a ratio, in a column of percentages"),
        ("n,error (‰)\n10000,2.4", "'‰' scales its numbers"),
        ("n,errors ‱\n100000,24", "'‱' scales its numbers"),
        ("n,accuracy ±\n10000,2.4", "no column is called"),
    ],
)
def test_what_would_be_misread_is_refused(read, content, message):
    with pytest.raises(InvalidInput, match=message):
        read(content + "\n")


@pytest.mark.parametrize("unit", ["ppm", "per mille", "per 1000", "bps", "×10⁻³", "x 1e-3", "1e-3", "10^-3"])
def test_a_named_column_in_another_unit_is_refused(read, unit):
    with pytest.raises(InvalidInput, match="scales its numbers"):
        read(f"n,miss ({unit})\n10000,2.4\n", columns={"error rate": f"miss ({unit})"})


def test_a_scale_of_0_to_100_is_not_one_of_0_to_1(read):
    assert errors(read("n,acc (0-100)\n1000,76.1\n", columns={"accuracy": "acc (0-100)"})) == [[239, 239]]


@pytest.mark.parametrize("header", ["class", "label", "fold"])
def test_rows_keep_the_numbers_that_label_them(read, header):
    assert names(read(f"{header},n,correct\n0,1000,937\n1,1000,955\n")) == ["0", "1"]
    examples = pd.DataFrame({header: [0, 0, 1], "right": [1, 0, 1]})
    grouped = examples.groupby(header)["right"].agg(n="size", correct="sum")
    assert names(table(grouped)) == names(table(grouped.reset_index())) == ["0", "1"]
    assert names(table(grouped.rename_axis(None).set_axis(pd.Index([3, 7])))) == ["3", "7"]


def test_other_labels_of_rows(read):
    frame = pd.DataFrame({"species": ["cat", "dog"], "seed": [4, 5], "n": 10, "errors": 1})
    assert names(table(frame.set_index(["species", "seed"]))) == ["cat, 4", "dog, 5"]
    assert names(table(frame[["n", "errors"]])) == names(read(frame[["n", "errors"]].to_csv())) == ["1", "2"]
    assert names(read("class,model,n,errors\n0,net,10,1\n")) == ["net"]


@pytest.mark.parametrize(
    "flag", ['fullCalcOnLoad="1"', 'fullCalcOnLoad="true"', "fullCalcOnLoad = 'true'", 'calcCompleted="0"']
)
def test_a_formula_that_was_never_calculated_is_refused(read, flag):
    stored = (r"</f><v\s*(/>|></v>)", "</f><v>0</v>")
    assert errors(read(workbook("errors", "=1-1", edits=[stored, ('fullCalcOnLoad="1"', "")]))) == [[0, 0]]
    with pytest.raises(InvalidInput, match="the formula has no saved value"):
        read(workbook("errors", "=1000-620", edits=[stored, ('fullCalcOnLoad="1"', flag)]))


@pytest.mark.parametrize("style", ["0.0_%", "0.0*%", "0.0\\%", '0.0"%"', "0.0[$%-409]", "0.0;-0.0%", '0.0_"_%'])
def test_a_percent_sign_that_only_shows_or_pads_scales_nothing(read, style):
    assert errors(read(workbook("error (%)", 0.8, style))) == [[8, 8]]


@pytest.mark.parametrize("style", ["0.0%", "0.0%_)", '0.0%;-0.0%;"-"', '[<0.001]"<0.1%";0.0%', '0.0" "%'])
def test_a_bare_percent_sign_scales(read, style):
    assert errors(read(workbook("error", 0.008, style))) == [[8, 8]]


@pytest.mark.parametrize("style", ['0.0"‰"', '[<1]0.0%;0.0"%"'])
def test_a_format_in_another_unit_is_refused(read, style):
    with pytest.raises(InvalidInput, match="is not a number"):
        read(workbook("error", 2.4, style))


def test_a_warning_names_the_remedy_when_rounding_sets_the_width():
    with pytest.warns(UserWarning, match="0 to 5000 errors.*rate_places") as caught:
        result = table([{"n": 10000, "accuracy": 1.0}], rate_unit="fraction")
    assert errors(result) == [[0, 5000]] and caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        table([{"n": 10000, "accuracy": 1.0}], rate_unit="fraction", rate_places=4)
        table([{"name": "a", "n": 50000, "accuracy": "76.1%", "year": 2024}])


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("n,accuracy\n1000,79.0%\n1000,81.0%\n1000,64.0%", {}, "every rate ends in 0"),
        ("n,error\n100,38.0\n100,12.0", {}, "if counts, call the column 'errors'"),
        ("n,error (%)\n1000,0.8", {"rate_unit": "fraction"}, "as the header says"),
        ("name,n,errors\na,10,1\nTotal,10,1", {}, "looks like a total"),
        ("n,errors\n10,1", {"delta": 0.95}, "confidence 0.95"),
    ],
)
def test_a_note_that_bears_on_the_numbers_is_a_warning(read, content, options, message):
    with pytest.warns(UserWarning, match=message):
        result = read(content + "\n", **options)
    assert any(message in note for note in result.notes)


def test_examples_fill_in_what_the_file_lacks(read):
    assert read("model,errors\na,3\n", examples="5e4").rows == read("model,n,errors\na,50000,3\n").rows
    assert [row["examples"] for row in read("n,errors\n50,3\n,4\n", examples=50).rows] == [50, 50]
    for content, given, message in [
        ("errors\n3", None, "--examples N"),
        ("n,errors\n60,3", 50, "60 contradicts --examples 50"),
        ("errors\n3", "50.000", "thousands separator"),
        ("errors\n3", 0, "at least 1"),
    ]:
        with pytest.raises(InvalidInput, match=message):
            read(content + "\n", examples=given)


def test_one_rate_that_was_rounded_twice_widens_its_whole_column(read):
    m, counts = 50889, range(30000, 30100)
    once = [(Decimal(100 * k) / m).quantize(Decimal("1e-4"), ROUND_HALF_UP) for k in counts]
    cells = [rate.quantize(Decimal("1e-3"), ROUND_HALF_UP) for rate in once]
    with pytest.warns(UserWarning, match="rounded twice"):
        result = read("error (%)\n" + "\n".join(map(str, cells)), examples=m, places=3)
    assert errors(result) == [[k, k] for k in counts]
    assert {row["rate"]["within"] for row in result.rows} == {"0.0000055"}
    assert verify(result.certificate()).verdict == "verified"
    with pytest.raises(InvalidInput, match=r"line 102.*not the rate of any count"):
        read("error (%)\n" + "\n".join(map(str, cells)) + "\n50.000\n", examples=m)


def test_a_count_beside_a_rate_can_show_that_it_was_rounded_twice(read):
    result = read("n,errors,error (%)\n100000,23946,24.0\n100000,,31.0\n")
    assert errors(result) == [[23946, 23946], [30945, 31055]]


def test_a_named_result_drops_the_guesses_that_contradict_it(read):
    content = "model,top1,top1_err,top5\na,76.1,23.9,92.9\nb,70.0,30.0,89.5\n"
    with pytest.warns(UserWarning, match=r"'top1_err'.*not used.*'top5'"):
        assert errors(read(content, examples=1000, columns={"accuracy": "top5"})) == [[71, 71], [105, 105]]
    assert errors(read(content, examples=1000, columns={"accuracy": "top1"})) == [[239, 239], [300, 300]]
    with pytest.raises(InvalidInput, match=r"'top5'.*disagrees.*'top1_err'"):
        read(content, examples=1000, columns={"accuracy": "top5", "error rate": "top1_err"})
    with pytest.raises(InvalidInput, match=r"line 3.*there is no result"):
        read(content.replace("89.5", ""), examples=1000, columns={"accuracy": "top5"})


@pytest.mark.parametrize(("simultaneous", "chances"), [(True, ["0.35"] * 4), (False, ["0.15"] * 3 + ["0.05"])])
def test_csv_gives_the_whole_chance_of_failure(simultaneous, chances):
    drawn = {"theorem": "pac-bayes", "n": 1000, "errors": 20, "kl": 5, "draws": 1000, "draws_delta": "0.1"}
    result = table([drawn] * 3 + [{"n": 100, "errors": 1}], simultaneous=simultaneous)
    rows = list(csv.DictReader(io.StringIO(result.render("csv"))))
    assert list(rows[0])[-3:] == ["delta", "scope", "failure_probability"]
    assert [row["failure_probability"] for row in rows] == chances


@pytest.mark.parametrize("format", ["csv", "text", "markdown", "latex", "json"])
def test_no_control_character_of_a_name_is_passed_on(format):
    text = table([{"name": "a\x1b[2J\x07\x9b\u202eb\rc", "n": 10, "errors": 1}]).render(format)
    assert all(line.isprintable() for line in text.split("\n"))


def test_confidence_stands_in_for_delta():
    row = [{"n": 100, "errors": 38}]
    for given in (0.9, "0.9", "90%", "9/10"):
        assert table(row, confidence=given).certificate() == table(row, delta="0.1").certificate()
    assert grid(1, 10, confidence="0.95,0.99").rows == grid(1, 10, delta="0.05,0.01").rows
    with pytest.raises(InvalidInput, match="not both"):
        table(row, delta="0.05", confidence="0.95")


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("n,error rate (%),test error (%)\n10000,0.3,27.4", {}),
        ("n,error rate,test error\n10000,0.3,27.4", {"rate_unit": "percent"}),
        ("n,error rate,test error\n10000,0,45.12\n10000,5.1,5.1", {}),
        ("n,errors,error (fraction)\n10000,2,0.02", {}),
    ],
)
def test_columns_cannot_agree_in_a_unit_that_they_do_not_have(read, content, options):
    with pytest.raises(InvalidInput, match=r"differ in line 2|disagrees"):
        read(content + "\n", **options)


@pytest.mark.parametrize(
    ("content", "options", "message", "expected"),
    [
        ("n,top1_err,top5\n1000,,92.9\n1000,20.1,", {"columns": {"accuracy": "top5"}}, "'top5' is empty", 71),
        ("n,errors,k\n1000,93,5", {}, "not taken for the errors", 93),
        ("n,accuracy\n60000,9500/10000", {}, "but on 60000 examples", 3000),
        ("n,accuracy (%)\n1000,76.0\n1000,70.0\n1000,56.99999999999999", {}, "every rate ends in 0", 240),
    ],
)
def test_a_doubtful_reading_is_kept_with_a_warning(read, content, options, message, expected):
    with pytest.warns(UserWarning, match=message):
        assert errors(read(content + "\n", **options))[0] == [expected, expected]


def test_a_share_is_no_rival_to_a_count(read):
    assert read("examples,test size,errors\n1000,0.2,5\n").rows[0]["examples"] == 1000


@pytest.mark.parametrize(("cell", "m", "count"), [("76.25", 10**5, 23741), ("76.15", 10**6, 238554)])
def test_one_place_fewer_covers_a_rate_that_was_cut_short_or_rounded_twice(read, cell, m, count):
    [(fewest, most)] = errors(read(f"accuracy (%)\n{cell}\n", examples=m, rate_places=1))
    assert fewest <= count <= most


@pytest.mark.parametrize("whole", [1, 100])
def test_singles_saved_as_text_find_their_counts(read, whole):
    counts = range(1, 790, 3)
    right = pd.Series([790 - k for k in counts], dtype="float32") / 790
    frame = pd.DataFrame({"error rate (%)" if whole == 100 else "error rate (fraction)": (1 - right) * whole})
    found = errors(read(frame.to_csv(), examples=790, places=1))
    assert all(fewest <= k <= most for k, (fewest, most) in zip(counts, found, strict=True))


def test_only_numbers_that_could_be_mistaken_for_positions_name_the_rows(read):
    assert names(read(",n,correct,fold\n0,10,9,0\n1,10,8,1\n")) == ["0", "1"]
    assert names(read("params,n,errors\n25000000,10,1\n50000000,10,2\n")) == ["1", "2"]


@pytest.mark.parametrize("separator", [", ", "; ", " | "])
def test_spaces_after_a_separator_do_not_split_a_header(read, separator):
    lines = [["model", "n", "train errors", "error (%)"], ["wide net", "1000", "3", "2.8"]]
    result = read("\n".join(map(separator.join, lines)))
    assert (names(result), errors(result)) == (["wide net"], [[28, 28]])
