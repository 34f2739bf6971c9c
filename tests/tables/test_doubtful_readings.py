"""Rows that may not be independent test examples, and bounds that may be another measure's."""

import json

import pytest

from exactbound import InvalidInput
from exactbound.tables import compare, table

pytestmark = pytest.mark.filterwarnings("ignore::exactbound.errors.DoubtfulInput")


@pytest.fixture
def save(tmp_path):
    def run(text, name="t.csv"):
        (tmp_path / name).write_text(text.replace(" / ", "\n") + "\n")
        return tmp_path / name

    return run


def counts(result):
    assert all(row["errors"][0] == row["errors"][1] for row in result.rows)
    return [(row["errors"][0], row["examples"]) for row in result.rows]


def notes(result):
    return "\n".join(result.notes)


@pytest.mark.parametrize("header", ["correct", "Correct", "correct_digit"])
def test_correct_beside_binary_predictions_needs_a_choice(save, header):
    path = save(f"id,{header},predicted / 1,0,0 / 2,0,0 / 3,1,1 / 4,0,1")
    with pytest.raises(InvalidInput, match=f"'truth={header}' or --column 'is_correct={header}'"):
        table(path)
    assert counts(table(path, columns={"truth": header})) == [(1, 4)]
    assert counts(table(path, columns={"is_correct": header})) == [(3, 4)]


@pytest.mark.parametrize("rows", ["0,1 / 1,1 / 2,1 / 1,2", "2,2 / 3,3 / 4,3 / 2,2"])
def test_correct_with_more_classes_is_offered_as_the_truth(save, rows):
    with pytest.raises(InvalidInput, match="--column 'truth="):
        table(save(f"correct,predicted / {rows}"))


@pytest.mark.parametrize(
    "text", ["pred,correct / cat,1 / dog,0", "pred,correct / 1,1 / 7,0", "pred,is_correct / 1,1 / 0,0"]
)
def test_plain_flags_beside_predictions_are_read(save, text):
    assert counts(table(save(text))) == [(1, 2)]


@pytest.mark.parametrize("header", ["task_id", "problem_id", "image_path", "PassengerId"])
def test_an_example_counts_once(save, header):
    path = save(f"{header},correct / a,1 / b,0 / a,1")
    with pytest.raises(InvalidInput, match="is also in line 2"):
        table(path)
    assert counts(table(path, columns={"id": None})) == [(1, 3)]


@pytest.mark.parametrize("header", ["", "Unnamed: 0", "patient_id", "UserID", "tweet_id", "prompt"])
@pytest.mark.parametrize("size", [3, 20_000])
def test_repeats_that_may_be_innocent_get_a_warning(save, header, size):
    text = f"{header},label,pred / " + " / ".join(f"{row},1,{row % 2}" for row in range(size))
    assert "values recur" not in notes(table(save(text)))
    assert "values recur" in notes(table(save(f"{text} / 0,1,1")))


@pytest.mark.parametrize("header", ["class_id", "label_id", "fold_id", "valid"])
def test_classes_and_settings_may_recur(save, header):
    assert "values recur" not in notes(table(save(f"{header},is_correct / 1,1 / 1,0")))


def test_a_subject_may_recur_between_models(save):
    assert "values recur" not in notes(table(save("model,patient_id,is_correct / a,1,1 / a,2,0 / b,1,1 / b,2,1")))


def test_repeated_documents_get_a_warning(save):
    def run(hashes):
        lines = (
            json.dumps({"doc_id": i, "doc": {}, "resps": [], "doc_hash": h, "acc": 1}) for i, h in enumerate(hashes)
        )
        return notes(table(save("\n".join(lines), "samples_sums_2025-03-04T05-06-07.123456.jsonl")))

    assert "recurs in 2 of the 4" in run("abaa")
    assert "recurs" not in run("abcd")


@pytest.mark.parametrize(
    ("header", "seen", "unseen"), [("split", "train", "test"), ("Phase", "Training", "val"), ("is_train", "1", "0")]
)
def test_training_rows_are_not_pooled_with_test_rows(save, header, seen, unseen):
    path = save(f"{header},label,pred_a,pred_b / {seen},1,1,1 / {unseen},1,0,1 / {unseen},0,0,0")
    for read in (table, compare):
        with pytest.raises(InvalidInput, match="keep only the test rows"):
            read(path)
    with pytest.raises(InvalidInput, match="keep only the test rows"):
        compare(path, columns={"slice": header})
    apart = table(path, columns={"slice": header})
    assert sorted(counts(apart)) == [(0, 1), (0, 1), (0, 2), (1, 2)]
    assert "no bound holds" in notes(apart)


def test_validation_rows_are_pooled_with_a_warning(save):
    assert "were pooled" in notes(table(save("split,is_correct / val,1 / test,0")))
    assert "pooled" not in notes(table(save("split,is_correct / test,1 / test,0")))


@pytest.mark.parametrize("header", ["count", "0", "Freq", "size"])
def test_a_confusion_matrix_in_long_form_is_refused(save, header):
    text = f"label,pred,{header} / 0,0,77 / 0,1,13 / 1,0,0 / 1,1,90"
    with pytest.raises(InvalidInput, match="confusion matrix"):
        table(save(text))
    assert counts(table(save(f"{text} / 1,1,4"))) == [(2, 5)]


def test_counts_under_another_header_get_a_warning(save):
    assert "confusion matrix" in notes(table(save("label,pred,id / 0,0,77 / 0,1,13 / 1,0,2 / 1,1,90")))


@pytest.mark.parametrize(
    "text", ["y_true,svm,tree / 1,1,0", "truth,estimate / 1,1", "id,correct_answer,response / 1,a,a"]
)
def test_unknown_predictions_are_asked_for(save, text):
    with pytest.raises(InvalidInput, match="--column 'prediction=HEADER'"):
        table(save(text))


def test_unknown_predictions_in_records_are_asked_for():
    with pytest.raises(InvalidInput, match="--column 'prediction=HEADER'"):
        table([{"y_true": 1, "svm": 1}])


def test_models_in_rows_of_their_own_are_paired_by_id(save):
    text = "classifier,id,label,pred / s,1,0,0 / t,2,1,1 / s,2,1,0 / t,3,1,1 / s,3,1,0 / t,1,0,1"
    result = compare(save(text))
    assert (result.name_a, result.only_a_wrong, result.only_b_wrong, result.examples) == ("s", 2, 1, 3)
    with pytest.raises(InvalidInput, match="no ids to pair"):
        compare(save(text), columns={"id": None})
    with pytest.raises(InvalidInput, match="'4' is not in the rows of 't'"):
        compare(save(f"{text} / s,4,0,0"))
    with pytest.raises(InvalidInput, match="the 3 models"):
        compare(save(f"{text} / u,1,0,0"))


def test_a_comparison_does_not_pool_models(save):
    path = save("model,label,pred_a,pred_b / s,0,0,1 / t,0,0,0")
    with pytest.raises(InvalidInput, match="would be pooled"):
        compare(path)
    assert compare(path, columns={"name": None}).examples == 2


@pytest.mark.parametrize("measure", ["AUC", "sensitivity", "top5", "train_acc", "concordance"])
@pytest.mark.parametrize(
    ("headers", "cells", "named"),
    [("95% CI", "0.871-0.934", {"interval": "95% CI"}), ("lower,upper", "0.871,0.934", {"lower": "lower"})],
)
def test_bounds_after_another_measure_are_not_judged(save, measure, headers, cells, named):
    path = save(f"model,n,accuracy,{measure},{headers} / A,1000,0.901,0.912,{cells}")
    with pytest.raises(InvalidInput, match=f"it follows '{measure}'"):
        table(path, check=True)
    assert len(table(path, check=True, columns=named).rows[0]["bounds"]) == 2
    assert table(save(f"model,n,{measure},accuracy,{headers} / A,1000,0.912,0.901,{cells}"), check=True)


def test_only_the_accuracys_interval_is_judged(save):
    text = "model,accuracy,n,params,95% CI,AUC,95% CI / A,0.901,1000,25.6,0.87-0.93,0.902,0.900-0.904"
    assert [bound["claim"] for bound in table(save(text), check=True).rows[0]["bounds"]] == ["0.87", "0.93"]


def test_the_remedy_for_checking_confusion_counts_works(save):
    with pytest.raises(InvalidInput, match="'correct', 'examples' and, for its bounds, 'accuracy lower'"):
        table(save("model,tp,fp,fn,tn,sensitivity_lower,sensitivity_upper / A,42,5,3,50,0.81,0.99"), check=True)
    assert table(save("model,correct,examples,accuracy lower,accuracy upper / A,42,45,0.81,0.99"), check=True)


def test_a_column_for_each_data_set_gets_a_remedy_that_works(save):
    path = save("model,cifar,mnist / A,0.901,0.991")
    with pytest.raises(InvalidInput, match="--column 'accuracy=cifar' --examples 1000"):
        table(path, examples={"cifar": 1000, "mnist": 2000})
    assert counts(table(path, columns={"accuracy": "cifar"}, examples=1000)) == [(99, 1000)]


@pytest.mark.parametrize("name", ["accuracy", "overall"])
def test_a_class_may_be_named_like_an_average(save, name):
    text = (
        f"precision recall f1-score support / a 0.5 0.50 0.5 10 / {name} 0.5 0.25 0.5 20 / z 0.5 0.10 0.5 30 / "
        "accuracy 0.22 60 / macro avg 0.5 0.28 0.5 60"
    )
    assert counts(table(save(text))) == [(5, 10), (15, 20), (27, 30)]


def test_an_unrounded_report_gives_exact_counts(save):
    text = "class,recall,support / a,{},90 / b,0.9,1000"
    result = table(save(text.format(77 / 90)))
    assert counts(result) == [(13, 90), (100, 1000)]
    assert "fewer places" not in notes(result)
    assert "rounded rate" not in " ".join(result.render().split())
    assert "rounded rate" in " ".join(table(save(text.format("0.9000000000000001"))).render().split())
