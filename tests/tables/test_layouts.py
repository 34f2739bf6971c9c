"""Files with a row for each example, confusion counts and classification reports, and how each is told apart."""

import io
import json
import random
import sys
import tracemalloc
from collections import Counter

import pandas as pd
import pytest
from sklearn.metrics import classification_report

from exactbound.errors import DoubtfulInput, InvalidInput
from exactbound.tables import table
from exactbound.verify import verify

pytestmark = pytest.mark.filterwarnings("ignore::exactbound.errors.DoubtfulInput")

PETS = "id,y_true,y_pred\n1,cat,cat\n2,dog,cat\n3,dog,dog\n4,cat,cat\n5,dog,cat\n"


@pytest.fixture
def read(tmp_path):
    def run(content, name="run.csv", **options):
        (tmp_path / name).write_text(content)
        return table(tmp_path / name, **options)

    return run


def counts(result):
    """Each row as its name, its data set and slice where it has them, its examples and its errors."""
    rows = []
    for row in result.rows:
        fewest, most = row["errors"]
        labels = [row[key] for key in ("name", "dataset", "slice") if row.get(key) is not None]
        rows.append((*labels, row["examples"], fewest if fewest == most else (fewest, most)))
    return rows


@pytest.mark.parametrize(
    "content",
    [
        PETS,
        "label;prediction\n3;3.0\n1;2\n2;2\n1;1\n2;1\n",
        "correct\n1\n0\n1\n1\n0\n",
        "doc_id,acc\na,1.0\nb,0.0\nc,1.0\nd,1.0\ne,0.0\n",
        "id,n,correct\n1,12,true\n2,40,false\n3,7,true\n4,9,true\n5,9,false\n",
        "n,gold,pred,correct\n12,a,a,1\n40,b,a,0\n7,b,b,1\n9,a,a,1\n9,a,b,0\n",
        "y_true,y_pred\nn,k\n3,3\nk,k\nn,n\n3,n\n",
        "y_true,y_pred\nerror,error\nok,error\nok,ok\nok,ok\nerror,ok\n",
        "".join(json.dumps({"id": i, "is_correct": i % 2 == 0}) + "\n" for i in range(5)),
        json.dumps({"y_true": [0, 1, 1, 0, 1], "y_pred": [0, 0, 1, 0, 0]}),
    ],
)
@pytest.mark.parametrize("examples", [None, 5])
def test_examples_are_counted_under_the_files_name(read, content, examples):
    assert counts(read(content, "run.txt", examples=examples)) == [("run", 5, 2)]


def test_examples_come_from_frames_generators_and_pipes(monkeypatch):
    rows = [{"label": i % 3, "svm_pred": i % 3 if i % 7 else 9 % 2, "correct_tree": i % 10 > 0} for i in range(5000)]
    wrong = sum(row["label"] != row["svm_pred"] for row in rows)
    frame = pd.DataFrame(rows)
    for text in (frame.to_csv(index=False), frame.to_json(orient="records", lines=True), frame.to_json()):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        assert counts(table("-")) == [("svm", 5000, wrong), ("tree", 5000, 500)]
    assert counts(table(frame)) == counts(table(iter(rows))) == [("svm", 5000, wrong), ("tree", 5000, 500)]


def test_a_workbook_of_examples_is_read_past_its_start(tmp_path):
    pd.DataFrame({"is_correct": [1, 1, 0] * 100}).to_excel(tmp_path / "net.xlsx", index=False)
    assert counts(table(tmp_path / "net.xlsx")) == [("net", 300, 100)]


def test_examples_are_streamed(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("y_true,y_pred,text\n" + f"0,0,{'x' * 500}\n1,0,{'y' * 500}\n" * 10_000)
    table([{"correct": 1}])
    tracemalloc.start()
    result = table(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert counts(result) == [("long", 20_000, 10_000)]
    assert peak < path.stat().st_size / 5


def test_classes_are_sorted_naturally_and_have_no_overall_row(read):
    numbers = "y_true,y_pred\n10,10\n3.0,3\n2,10\n3,2\n-1,-1\n"
    expected = [("run", "-1", 1, 0), ("run", "2", 1, 1), ("run", "3", 2, 1), ("run", "10", 1, 0)]
    assert counts(read(numbers, columns={"slice": "y_true"})) == expected
    words = "subset,correct\nlevel 10,1\nLevel 9,0\nall,1\n"
    assert [row[1] for row in counts(read(words))] == ["all", "Level 9", "level 10"]


@pytest.mark.parametrize("header", ["model", "Method", "name"])
def test_each_model_of_a_long_file_has_its_own_rows(read, header):
    rng = random.Random(1)
    cases = [(m, d, i, rng.random() < 0.7) for m in "ab" for d in ("x", "y") for i in range(30)]
    rng.shuffle(cases)
    wrong = Counter((m, d) for m, d, _, right in cases if not right)
    result = read(f"{header},task,id,correct\n" + "".join(f"{m},{d},{i},{right}\n" for m, d, i, right in cases))
    assert sorted(counts(result)) == [(m, d, 30, wrong[m, d]) for m in "ab" for d in ("x", "y")]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (PETS, {"examples": 50}, "has 5 examples, which contradicts --examples 50"),
        ("correct\n1\n0\n1\n", {"examples": 100}, "has 3 examples"),
        ("id,correct\n1,1\n2,0\n3,2\n", {"examples": 3}, "line 4.*holds '2'"),
        (PETS + "2,cat,cat\n", {}, "line 7: the id '2' is also in line 3"),
        ("model,id,correct\na,1,1\nb,1,0\na,1,1\n", {}, "line 4: the id '1' of 'a'"),
        ("model,correct\na,1\n,0\n", {}, "line 3.*the model is missing"),
        ("subset,correct\na,1\n,0\n", {}, "line 3.*the slice is missing"),
        ("id,y_pred\n1,cat\n", {}, "no column holds the truth"),
        (PETS, {"theorem": "occam"}, "needs 'prior'"),
        (PETS, {"metric": "acc"}, "--metric is for lm-eval"),
        ("id,wrong\n" + "".join(f"{i},{i % 2}\n" for i in range(30)), {"examples": 500}, "every result is 0 or 1"),
        ("model,loss\n" + "a,0.25\n" * 30, {"examples": 30, "theorem": "loss"}, "as many rows as --examples"),
        ("ok\n" + "1\n0\n" * 15, {"examples": 30, "columns": {"correct": "ok"}}, "each row seems to be one example"),
        ("model,n,errors\na,10,1\n", {"columns": {"id": "model"}}, "no column has the role id"),
        ("model,TP,FP,FN,TN\na,1,2,,4\n", {}, "line 2, column 'FN': there is no count"),
        ("model,TP,FP,FN,TN\na,0.4,0.1,0.1,0.4\n", {}, "line 2, column 'TP'"),
        ("model,TP %,FP %,FN %,TN %\na,40,10,10,40\n", {}, "holds percentages"),
        ("TP,FP,FN,TN\n0,0,0,0\n", {}, "every count is 0"),
        ("TP,FP,FN,TN\n1,2,3,4\n", {"examples": 11}, "has 10 examples"),
        ("precision,recall,f1-score,support\n0.5,0.5,0.5,10\n", {}, "no column names the classes"),
        ("model,precision,recall,f1-score,support\nsvm,0.5,0.5,0.5,10\n", {}, "no column names the classes"),
        ("class,recall,support\na,0.55,10\n", {}, "line 2, column 'recall'"),
        ("class,recall,support\na,0.5,10.5\n", {}, "line 2, column 'support'"),
        ("class,recall,support\na,0.5,10\na,0.6,10\n", {}, "line 3: the class 'a' comes twice"),
    ],
)
def test_doubtful_input_is_refused_in_its_place(read, content, options, message):
    with pytest.raises(InvalidInput, match=message):
        read(content, **options)


def test_theorems_without_inputs_apply_to_counted_layouts(read):
    for theorem in ("anytime", "loss"):
        expected = table([{"n": 5, "errors": 2}], theorem=theorem).rows[0]
        result = read(PETS, theorem=theorem)
        assert [result.rows[0][key] for key in ("lower", "upper")] == [expected["lower"], expected["upper"]]
        assert verify(result.certificate()).verdict == "verified"


@pytest.mark.parametrize("content", ["model,correct\nsvm,1\nSVM,0\n", "name,task,n,k\na,svm,9,1\nb,SVM,9,1\n"])
def test_a_group_that_may_be_a_slip_is_warned_of(read, content):
    with pytest.warns(DoubtfulInput, match="read 'SVM' as another .* than 'svm'"):
        read(content)


def test_repeated_runs_without_ids_are_warned_of(read):
    with pytest.warns(DoubtfulInput, match="slice=seed"):
        read("seed,correct\n0,1\n0,0\n1,1\n1,1\n")


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("model,n,correct\na,10,1\nb,10,0\n", {}, [("a", 10, 9), ("b", 10, 10)]),
        ("class,total,predicted,correct\ncat,10,12,9\n", {}, [("cat", 10, 1)]),
        ("model,TP,FP,FN,TN,n,errors\na,4,1,2,3,10,3\n", {}, [("a", 10, 3)]),
        ("class,recall,support,errors,n\ncat,0.9,10,1,10\n", {}, [("cat", 10, 1)]),
        ("name,n,k\nrecall,9,1\nsupport,9,2\nsales,9,3\n", {}, [("recall", 9, 1), ("support", 9, 2), ("sales", 9, 3)]),
        ("model,n,errors,top1\na,10,1,55\n", {}, [("a", 10, 1)]),
        ("model,correct\na,95\nb,1\nc,90\n", {"examples": 100}, [("a", 100, 5), ("b", 100, 99), ("c", 100, 10)]),
        ("model,errors\nprediction net,0\nb,1\n", {"examples": 9}, [("prediction net", 9, 0), ("b", 9, 1)]),
        ("model,acc\na,1.00\nb,1.00\n", {"examples": 9}, [("a", 9, 0), ("b", 9, 0)]),
        ("model,top1\na,75.0\n", {"examples": 8}, [("a", 8, 2)]),
        ("model,top1,top1_err\na,75.0,25.0\n", {"examples": 8}, [("a", 8, 2)]),
        ("dataset,n,errors\nx,10,1\ny,20,2\n", {}, [("1", "x", 10, 1), ("2", "y", 20, 2)]),
        ("task,n,errors\n0,10,1\n1,20,2\n", {}, [("0", 10, 1), ("1", 20, 2)]),
        ("model,class,n,errors\na,cat,10,1\na,dog,20,2\n", {}, [("a", "cat", 10, 1), ("a", "dog", 20, 2)]),
        ("model,class,n,errors\na,linear,10,1\nb,tree,10,2\n", {}, [("a", 10, 1), ("b", 10, 2)]),
        ("part,n,errors\nx,9,1\ny,9,2\n", {"columns": {"slice": "part"}}, [("run", "x", 9, 1), ("run", "y", 9, 2)]),
    ],
)
def test_summaries_stay_summaries(read, content, options, expected):
    assert counts(read(content, **options)) == expected


def test_a_grouped_frame_is_named_by_the_model():
    frame = pd.DataFrame({"model": list("aabb"), "label": [0, 1, 0, 1], "n": [10] * 4, "errors": [1, 2, 3, 4]})
    expected = [("a", "0", 10, 1), ("a", "1", 10, 2), ("b", "0", 10, 3), ("b", "1", 10, 4)]
    assert counts(table(frame.groupby(["model", "label"]).sum())) == expected


@pytest.mark.parametrize(
    "header", ["TP,FP,FN,TN", "true_positives,false_positives,false_negatives,true_negatives", "n_tp,n_fp,n_fn,n_tn"]
)
def test_confusion_counts_have_their_own_denominators(read, header):
    result = read(f"model,{header},accuracy\nx,80,30,20,870,0.95\nnever,0,0,100,900,0.9\n")
    assert counts(result) == [
        ("x", "sensitivity", 100, 20),
        ("x", "specificity", 900, 30),
        ("x", "precision", 110, 30),
        ("never", "sensitivity", 100, 100),
        ("never", "specificity", 900, 0),
    ]
    assert float(result.rows[0]["lower"]) < 0.8 < float(result.rows[0]["upper"])
    assert "natural share of positives" in result.caption
    assert any("line 3: skipped the precision" in note for note in result.notes)


def test_confusion_counts_may_be_by_class_and_lack_true_negatives(read):
    result = read("model,class,fn,tp,fp\nx,cat,1,9,3\nx,dog,2,5,0\n")
    assert [row[1:] for row in counts(result)] == [
        ("cat, sensitivity", 10, 1),
        ("cat, precision", 12, 3),
        ("dog, sensitivity", 7, 2),
        ("dog, precision", 5, 0),
    ]


TRUTHS = ["n"] * 30 + ["big cat 2"] * 70
PREDICTIONS = ["n"] * 23 + ["big cat 2"] * 66 + ["n"] * 10 + ["unseen"]
RECALLS = [("big cat 2", 70, 11), ("n", 30, 7)]


def report(**options):
    return classification_report(TRUTHS, PREDICTIONS, zero_division=0, **options)


@pytest.mark.parametrize(
    "saved",
    [
        lambda scores: pd.DataFrame(scores).T.to_csv(),
        lambda scores: pd.DataFrame(scores).T.reset_index().to_csv(sep=";", decimal=","),
        lambda scores: pd.DataFrame(scores).to_csv(),
        lambda scores: pd.DataFrame(scores).to_json(),
        lambda scores: pd.DataFrame(scores).T.to_json(),
        lambda scores: pd.DataFrame(scores).reset_index().sort_index(axis=1).to_csv(index=False),
        lambda _: report().replace(" ", "\xa0"),
        json.dumps,
        lambda scores: json.dumps(scores, indent=2),
        lambda _: report(),
        lambda _: f"Test set:\n{report(digits=4)}\nConfusion matrix\n59 10 1 0 3\n",
    ],
)
def test_a_report_gives_each_class_its_recall(read, saved):
    result = read(saved(report(output_dict=True)), "svm.txt")
    assert counts(result) == [("svm", *recall) for recall in RECALLS]
    assert "recall" in result.caption
    assert any("'unseen', whose support is 0" in note for note in result.notes)


def test_a_report_may_be_in_memory():
    scores = report(output_dict=True)
    for source in (scores, pd.DataFrame(scores), pd.DataFrame(scores).T):
        assert counts(table(source, examples=100)) == [("model", *recall) for recall in RECALLS]


def test_a_rounded_recall_stands_for_its_range_of_counts(read):
    text = "   precision    recall  f1-score   support\n\n0.0  0.93  0.94  0.94  1000\n1.0  0.97  1.00  0.96  1000\n"
    assert counts(read(text)) == [("run", "0", 1000, (55, 65)), ("run", "1", 1000, (0, 5))]
    with pytest.raises(InvalidInput, match="line 5: a second report"):
        read(text + text)


def test_averages_that_lost_their_names_are_not_classes(read):
    frame = pd.DataFrame(report(output_dict=True)).T.reset_index(drop=True).drop(index=3).reset_index(drop=True)
    with pytest.raises(InvalidInput, match="an average cannot be told from a class"):
        read(frame.to_csv())
