"""Several files in one table: their data sets, their sizes, their columns, and the pairing of their examples."""

import random
from pathlib import Path

import pytest

from exactbound.errors import DoubtfulInput, InvalidInput
from exactbound.tables import table
from tests.tables.test_layouts import PETS, counts

pytestmark = pytest.mark.filterwarnings("ignore::exactbound.errors.DoubtfulInput")

FIRST, SECOND = "model,errors\nsvm,1\ntree,2\n", "model,errors\nsvm,3\n"


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(files, **options):
        for name, content in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(content)
        return table(list(files), **options)

    return run


def test_files_on_one_test_set_have_no_data_set(read):
    result = read({"a.csv": FIRST, "b.csv": "name,correct\nnet,7\n"}, examples=10)
    assert counts(result) == [("svm", 10, 1), ("tree", 10, 2), ("net", 10, 3)]
    assert counts(table(Path().glob("b.*"), examples=10)) == [("net", 10, 3)]


def test_files_become_data_sets_if_a_name_recurs(read):
    with pytest.warns(DoubtfulInput, match="took --examples 10 for the size of each of 'a' and 'b'"):
        result = read({"a.csv": FIRST, "b.csv": SECOND}, examples=10)
    assert counts(result) == [("svm", "a", 10, 1), ("tree", "a", 10, 2), ("svm", "b", 10, 3)]
    assert any("since a name recurs" in note for note in result.notes)


def test_files_become_data_sets_if_their_sizes_differ(read):
    result = read({"a/r.csv": "name,n,errors\nx,10,1\n", "b/r.csv": "name,n,errors\ny,20,1\n"})
    assert counts(result) == [("x", "a/r", 10, 1), ("y", "b/r", 20, 1)]


def test_each_data_set_takes_its_own_size(read):
    files = {"a.csv": SECOND, "more.csv": "model,benchmark,errors\nsvm,x,1\nsvm,y,2\n"}
    expected = [("svm", "a", 10, 3), ("svm", "x", 20, 1), ("svm", "y", 30, 2)]
    assert counts(read(files, examples={"a": 10, "x": 20, "y": 30})) == expected
    with pytest.raises(InvalidInput, match=r"more.csv, line 3: .* but not of 'y'; give DATASET=N for 'x' and 'y'"):
        read(files, examples={"a": 10, "x": 20})
    with pytest.raises(InvalidInput, match="no data set in the table is called 'z'; choose from 'a', 'x' and 'y'"):
        read(files, examples={"a": 10, "x": 20, "y": 30, "z": 5})
    with pytest.raises(InvalidInput, match="called after the file: 'a' and 'more'"):
        read(files, examples={"b": 10})


def test_nameless_files_are_models(read):
    files = {"svm.json": '{"n": 5, "errors": 1}', "tree.csv": PETS}
    assert counts(read(files)) == [("svm", 5, 1), ("tree", 5, 2)]


def test_a_file_may_come_only_once(read):
    read({"a.csv": FIRST}, examples=10)
    Path("link.csv").symlink_to("a.csv")
    for paths in (["a.csv", "a.csv"], ["a.csv", "./a.csv"], ["link.csv", "a.csv"], ["-", "-"]):
        with pytest.raises(InvalidInput, match="give each file once"):
            table(paths, examples=10)


def test_no_input_is_overwritten(read):
    with pytest.raises(InvalidInput, match="would overwrite the input"):
        read({"a.csv": FIRST, "b.csv": SECOND}, examples=10).save("b.csv")


def test_a_column_applies_to_the_files_that_have_it(read):
    files = {"paper.csv": "model,n,misses\nold,50,7\n", "ours.csv": "gold,guess\ncat,cat\ndog,cat\n"}
    columns = {"errors": "misses", "prediction": "guess", "slice": "gold"}
    assert counts(read(files, columns=columns)) == [("old", 50, 7), ("ours", "cat", 1, 0), ("ours", "dog", 1, 1)]
    with pytest.raises(InvalidInput, match="'id=key': no file has such a column"):
        read(files, columns={**columns, "id": "key"})


def test_a_result_may_have_another_header_in_each_file(read):
    files = {"a.csv": "model,bad,errors\nx,1,9\n", "b.csv": "model,poor,errors\ny,2,9\n"}
    assert counts(read(files, examples=10, columns={"errors": ["bad", "poor"]})) == [("x", 10, 1), ("y", 10, 2)]
    with pytest.warns(DoubtfulInput, match="b.csv: has no column 'bad'"):
        read(files, examples=10, columns={"errors": "bad"})
    with pytest.raises(InvalidInput, match="once for each role"):
        table("a.csv", examples=10, columns={"errors": ["bad", "errors"]})


def test_equal_names_are_told_apart_by_an_unused_column(read):
    text = read({"a.csv": "model,crop,img_size,errors\nvit,1,224,1\nvit,1,384,2\n"}, examples=10).render()
    assert "vit (img_size 224)" in text
    assert "vit (img_size 384)" in text


def differences(result):
    rows = result.certificate()["rows"]
    return [(row.get("only_a_wrong"), row.get("only_b_wrong")) for row in rows if row.get("for") == "baseline"]


@pytest.mark.parametrize("columns", [None, {"slice": "y_true"}])
def test_examples_pair_alike_in_wide_long_and_separate_files(read, columns):
    rng = random.Random(2)
    cases = [(i, i % 2, int(rng.random() < 0.3) ^ i % 2, int(rng.random() < 0.1) ^ i % 2) for i in range(3000)]
    parts = [cases] if columns is None else [cases[0::2], cases[1::2]]
    expected = [(sum(b != y == a for _, y, a, b in part), sum(a != y == b for _, y, a, b in part)) for part in parts]
    lines_a = [f"{i},{y},{a}\n" for i, y, a, _ in cases]
    lines_b = [f"{i},{y}{'.0' if i % 3 else ''},{b}\n" for i, y, _, b in rng.sample(cases, len(cases))]
    header = "id,y_true,y_pred\n"
    layouts = [
        {"wide.csv": "y_true,pred_svm,pred_tree\n" + "".join(f"{y},{a},{b}\n" for _, y, a, b in cases)},
        {"svm.csv": header + "".join(lines_a), "tree.csv": header + "".join(lines_b)},
        {"long.csv": f"model,{header}" + "".join(f"svm,{a}tree,{b}" for a, b in zip(lines_a, lines_b, strict=True))},
    ]
    for files in layouts:
        assert differences(read(files, baseline="svm", columns=columns)) == expected


@pytest.mark.parametrize("other", [PETS.replace("5,", "6,"), PETS + "6,cat,cat\n", "correct\n1\n0\n1\n1\n0\n"])
def test_examples_without_the_same_ids_are_not_paired(read, other):
    result = read({"a.csv": PETS, "b.csv": other}, baseline="a")
    assert differences(result) == [(None, None)]
    assert any("do not have the same ids" in note for note in result.notes)


def test_one_id_may_not_have_two_truths(read):
    with pytest.raises(InvalidInput, match=r"b.csv, line 4: the truth is 'cat', but 'dog' .* a.csv, line 4"):
        read({"a.csv": PETS, "b.csv": PETS.replace("3,dog", "3,cat")}, bold=True)


def test_the_same_models_in_two_files_of_examples_are_on_two_data_sets(read):
    wide = "id,correct_svm,correct_tree\n1,1,0\n2,1,1\n"
    assert [row[:2] for row in counts(read({"x.csv": wide, "y.csv": wide}))] == [
        ("svm", "x"),
        ("tree", "x"),
        ("svm", "y"),
        ("tree", "y"),
    ]
