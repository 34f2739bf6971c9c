"""The reader of tables with one row for each example."""

import itertools
import random

import pandas as pd
import pytest

from exactbound import InvalidInput
from exactbound.files.table import Caution
from exactbound.tables.reading.examples.reader import read_results
from exactbound.tables.reading.examples.roles import find_roles, known_names, read_choices
from exactbound.tables.reading.sources import open_long


def results_of(source, **columns):
    choices = read_choices(columns)
    with open_long(source, known_names(choices), None, None) as table:
        return read_results(table, find_roles(table, choices)), table.notes


@pytest.fixture
def read(tmp_path):
    def run(text, **columns):
        path = tmp_path / "examples.csv"
        path.write_text(text.replace(" / ", "\n") + "\n", encoding="utf-8")
        return results_of(path, **columns)

    return run


@pytest.mark.parametrize("form", ["csv", "jsonl", "json", "xlsx", "records", "frame"])
def test_every_group_and_pair_is_counted(tmp_path, monkeypatch, form):
    monkeypatch.setattr("exactbound.tables.reading.examples.tallies._MOST_PATTERNS", 20)
    rng, size = random.Random(0), 600 if form == "xlsx" else 9000
    records = [
        {"dataset": "pq"[n % 2], "id": n // 2, **{key: rng.randrange(3) for key in ("label", "pred_x", "y2_pred")}}
        | {"correct_z": rng.random() < 0.7}
        for n in range(size)
    ]
    frame, path = pd.DataFrame(records), tmp_path / f"examples.{form}"
    save = {
        "csv": lambda: frame.to_csv(path),
        "jsonl": lambda: frame.to_json(path, orient="records", lines=True),
        "json": lambda: frame.to_json(path),
        "xlsx": lambda: pytest.importorskip("openpyxl") and frame.to_excel(path),
    }
    save.get(form, lambda: None)()
    results, _ = results_of({"records": iter(records), "frame": frame}.get(form, path), slice="label")
    assert results.models == ["pred_x", "y2", "correct_z"]
    assert set(results.groups) == set(itertools.product("pq", "012"))
    for (dataset, part), tally in [*results.groups.items(), ((None, None), results.pooled())]:
        rows = [r for r in records if dataset is None or (r["dataset"], str(r["label"])) == (dataset, part)]
        wrong = [(r["pred_x"] != r["label"], r["y2_pred"] != r["label"], not r["correct_z"]) for r in rows]
        assert tally.errors == [sum(column) for column in zip(*wrong, strict=True)]
        for a, b in itertools.product(range(3), repeat=2):
            only = [sum(row[x] and not row[y] for row in wrong) for x, y in ((a, b), (b, a))]
            assert tally.disagreements(a, b) == (*only, len(rows))


@pytest.mark.parametrize(
    ("text", "models", "errors"),
    [
        ("y_true,y_pred / 1,1 / 0,1", ["y_pred"], [1]),
        ("Gold,Predicted Label / 1,1 / 0,1", ["Predicted Label"], [1]),
        ("target,pred_ResNet-50,vit_pred / 1,1,0 / 0,1,1", ["ResNet-50", "vit"], [1, 2]),
        ("label,predB,predA / 1,1,0 / 0,1,1", ["predA", "predB"], [2, 1]),
        ("label;pred1;pred2;pred_prob / 1;1;0;0,9 / 0;1;1;0,8", ["pred1", "pred2"], [1, 2]),
        ("svm_correct,tree_is_correct / TRUE,0 / false,0.0", ["svm", "tree"], [1, 2]),
        ("correct_answer,prediction,is_correct / a,a,yes / b,a,no", ["prediction"], [1]),
        ("prediction,correct / a,1 / b,0", ["correct"], [1]),
        ("Predictions of two models / label\tpred_a\tcorrect_b / 1\t1\t0 / 0\t1\t0", ["pred_a", "correct_b"], [1, 2]),
    ],
)
def test_usual_headers_need_no_flag(read, text, models, errors):
    results, _ = read(text)
    assert (results.models, results.pooled().errors) == (models, errors)


def test_notes_name_each_role_and_chosen_columns_keep_their_order(read):
    results, notes = read(
        "key,want,svm,tree,pred / a,1,1,0,7 / b,0,1,1,7", id="key", truth="want", prediction=["tree", "svm"]
    )
    assert (results.models, results.pooled().errors) == (["tree", "svm"], [2, 1])
    assert [note.partition(": ")[2] for note in notes] == [
        "columns not used: 'pred'",
        "columns used: truth from 'want'; prediction from 'tree' and 'svm'; id from 'key'",
    ]


@pytest.mark.parametrize(
    ("rows", "errors", "note"),
    [
        ("3,3.0 / 4,3.0", 1, "line 2, column 'pred': took '3.0' for the label '3'"),
        ("3,3 / 3.0,3 / 4,4", 0, "line 3, column 'pred': took '3' for the label '3.0'"),
        ('3,"3,0" / 4,4.000000e+00', 0, "took '3,0'"),
        ("dog,cat / cat,Cat", 1, "line 3, column 'pred': took 'Cat' for the label 'cat'"),
        ("True,1 / False,1 / FALSE,0", 1, "took '1' for the label 'True'"),
        ("a,a / A,A / b,a", 1, None),
        ("0.5,0.5 / 1.5,0.5", 1, None),
        ("café , cafe\u0301 / tea,tea", 0, None),
        ("1,0 / 1,0", 2, None),
        ("9007199254740993,9007199254740992 / 9007199254740992,9007199254740992", 1, None),
        ("none,mild / mild,mild", 1, "read 'none' as a class"),
        ("NA,NA / DE,NA / DE,DE", 1, "read 'NA' as a class"),
        ("cat,cat / dog,fox", 1, "no example's truth: 'fox'"),
        ("cat,cat / cat.,cat", 1, "read 'cat.', which no model predicts, as another class than 'cat'"),
    ],
)
def test_labels_are_equal_only_where_that_is_meant(read, rows, errors, note):
    results, notes = read(f"label,pred / {rows}")
    assert results.pooled().errors == [errors]
    assert len(notes) == 1 if note is None else note in notes[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("label,pred / cat,0 / dog,1", "line 2, column 'pred': '0' is no true label"),
        ("label,pred / 0,0.0 / 1,0.75", "line 3, column 'pred': '0.75' looks like a score"),
        ("label,pred / 1,1 / 0,-1", "line 3.*numbered in another way"),
        ("label,pred / 0,1 / 1,2 / 2,3", "line 4.*numbered in another way"),
        ("label,pred / yes,yes / not sure,not_sure", "line 3.*very like the truth 'not sure'"),
        ("label,pred / a,A / A,A", "line 3, column 'label': 'A' and the earlier 'a' could be one class or two"),
        ("label,pred / 1.1,1.10 / 1.10,1.10", "could be one class or two"),
        ("label,pred / 1,1 / 0,", "line 3, column 'pred': the prediction is missing"),
        ("label,pred / 1,1 / ,0", "line 3, column 'label': the truth is missing"),
        ("label,pred / cat,cat / nan,nan", "line 3.*missing"),
        ("label,pred / 1,1 / NA,NA", "line 3.*missing"),
        ("label,pred / cat,cat / cat,None", "line 3.*prediction is missing.*If it is a class"),
        ("label,pred / cat,cat / NA,cat", "line 3.*truth is missing"),
        ("is_correct / 1 / 0.5", "line 3, column 'is_correct': holds '0.5'"),
        ("label,pred,correct / 1,1,1 / 0,1,1", "line 3, column 'correct': says that the model was right"),
        ("label,pred_a,pred_b,correct_b / 1,1,1,0", "line 2, column 'correct_b': says that the model was wrong"),
        ("label,pred_a,pred_b,correct / 1,1,1,1", "does not say which model"),
        ("id,correct / a,1 / b,1 / a ,0", "line 4: the id 'a' is also in line 2"),
        ('id,correct / "a\nb",1 / b,1 / "a\nb",0', "line 5: the id .* is also in line 2"),
        ("dataset,id,correct / p,1,1 / q,1,1 / q,1,0", "line 4: the id '1' of 'q' is also in line 3"),
        ("id,correct / a,1 / ,1", "line 3, column 'id': the id is missing"),
        ("label,gold,pred / 1,1,1", "'label' and 'gold' could each be the truth"),
        ("label,pred_idx,pred_name / 1,1,cat", "could each be one model's prediction"),
        ("id,pred / 1,1", "no column holds the truth"),
        ("label,svm / 1,1", "no column holds a model's results"),
        ("label,pred", "no rows"),
    ],
)
def test_doubtful_input_is_refused_with_its_place(read, text, message):
    with pytest.raises(InvalidInput, match=message):
        read(text)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("x,1,", "line 30002, column 'pred': the prediction is missing"),
        ("x,1,0.5", "line 30002, column 'pred': '0.5' looks like a score"),
        ("x,1", "line 30002: 2 cells"),
        ("17,1,1", "line 30002: the id '17' is also in line 19"),
    ],
)
def test_a_fault_deep_in_a_long_file_has_its_line(read, row, message):
    rows = [f"{n},{n % 3},{n % 3}" for n in range(40_000)]
    rows[30_000] = row
    with pytest.raises(InvalidInput, match=message):
        read("\n".join(["id,label,pred", *rows]))


def test_a_class_or_a_spelling_may_first_appear_late(read):
    regular = ["1,1", "2,1", "2,2"] * 5000
    results, _ = read("\n".join(["label,pred", *regular, "7,7", *regular, "2,2.0", *regular, "8,8", *regular]))
    assert results.pooled().errors == [20_000]


def test_ids_with_equal_hashes_are_not_repeats(read, monkeypatch):
    monkeypatch.setattr("exactbound.tables.reading.examples.ids.hash", len, raising=False)
    assert read("id,correct / a,1 / b,0")[0].pooled().examples == 2


def test_is_correct_vouches_for_predictions_that_are_no_truth(read):
    results, notes = read("answer,prediction,correct / 18,2.5,0 / 7,None,0 / 3,3.0,1")
    assert (results.pooled().errors, len(notes)) == ([2], 1)


@pytest.mark.parametrize("text", ["label,pred,count / 1,1,90 / 0,1,10 / 0,1,5", "id,correct / a,1 / b,0 / Total,1"])
def test_rows_that_may_not_be_single_examples_get_a_caution(read, text):
    assert isinstance(read(text)[1][-1], Caution)
