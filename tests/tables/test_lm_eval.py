"""lm-eval's results and samples, in tables and in compare. The fixtures follow the layouts of its releases."""

import hashlib
import json
import math
import os
import random
import statistics
import tracemalloc
from fractions import Fraction

import pytest

from exactbound import InvalidInput
from exactbound.bounds.loss import LOSS
from exactbound.tables import compare, table
from exactbound.tables.reading import lm_eval
from exactbound.tables.reading.request import Request
from exactbound.verify import verify

pytestmark = pytest.mark.filterwarnings("ignore::exactbound.errors.DoubtfulInput")

STAMP = "2025-03-04T05-06-07.123456"
SUMS, PRODUCTS = [1.0] * 13 + [0.0] * 8, [0.0] * 4 + [1.0] * 3
SOFT = [0.1, 0.7, 0.35, 0.9, 1.0, 0.0, 0.2]
FILTERS = {"exact_match,strict": [0, 0, 1, 0, 0], "exact_match,loose": [1, 0, 1, 1, 0]}


def report_of(tasks, model="org/m", aggregation="mean"):
    """`tasks` has each example's value, by task and then by "metric,filter"."""
    report = {"results": {}, "configs": {}, "n-samples": {}, "config": {"model_args": f"pretrained={model}"}}
    for task, scores in tasks.items():
        own = report["results"][task] = {"alias": task}
        for key, values in scores.items():
            own[key] = sum(values) / len(values)
            own[key.replace(",", "_stderr,")] = statistics.stdev(values) / math.sqrt(len(values))
            report["n-samples"][task] = {"original": len(values), "effective": len(values)}
        declared = [{"metric": key.split(",")[0], "aggregation": aggregation} for key in scores]
        report["configs"][task] = {"metric_list": declared}
    return report


def samples_of(task, scores, drop=()):
    samples = []
    for key, values in scores.items():
        metric, name = key.split(",")
        for number, value in enumerate(values):
            doc = {"question": f"{task} é {number}"}
            digest = hashlib.sha256(json.dumps(doc, indent=2, ensure_ascii=False).encode()).hexdigest()
            sample = {"doc_id": number, "doc": doc, "resps": [["x"]], "filter": name, "metrics": [metric]}
            sample |= {"doc_hash": digest, metric: value}
            samples.append({field: cell for field, cell in sample.items() if field not in drop})
    return samples


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    is_lines = isinstance(content, list)
    path.write_text("".join(json.dumps(each) + "\n" for each in content) if is_lines else json.dumps(content, indent=2))
    return path


def save_run(folder, tasks, stamp=STAMP, drop=(), report=None):
    save(folder / f"results_{stamp}.json", report or report_of(tasks, folder.name))
    for task, scores in tasks.items():
        save(folder / f"samples_{task}_{stamp}.jsonl", samples_of(task, scores, drop))
    return folder


def read(*paths, **options):
    unset = ["theorem", "examples", "columns", "metric", "rate_unit", "rate_places", "decimal", "encoding", "sheet"]
    entries, notes, _ = lm_eval.read(paths, Request.chosen(**dict.fromkeys(unset) | {"wants_pairs": False} | options))
    return entries, "\n".join(notes)


def counts(*paths, **options):
    return [(each.dataset, each.examples, each.errors) for each in read(*paths, **options)[0]]


def with_group(tasks, score):
    report = report_of(tasks)
    report["results"]["all"] = {"acc,none": score, "acc_stderr,none": 0.1}
    report["results"]["heading"] = {" ": " ", "alias": "heading"}
    report["group_subtasks"] = {"all": ["heading", "products"], "heading": ["sums"], "sums": []}
    return report


@pytest.fixture
def tasks():
    return {"sums": {"acc,none": SUMS}, "products": {"acc,none": PRODUCTS}, "echo": FILTERS}


@pytest.fixture
def old_report(tmp_path):
    results = report_of({"sums": {"acc,none": SUMS}, "products": {"acc,none": PRODUCTS}})["results"]
    results = {task: {key.removesuffix(",none"): own[key] for key in own} for task, own in results.items()}
    config = {"model": "hf-causal", "model_args": "pretrained=org/old,revision=step3", "limit": None}
    return save(tmp_path / "old.json", {"results": results, "versions": {}, "config": config})


def test_a_run_gives_each_count_once_however_it_is_named(tmp_path, tasks):
    folder = save_run(tmp_path / "m", tasks)
    files = sorted(folder.iterdir())
    expected = [("products", 7, (4, 4)), ("sums", 21, (8, 8))]
    for paths in ([tmp_path], [folder], files, files[::-1], [*files, folder], files[:1], files[1:]):
        assert sorted(counts(*paths)) == expected
        entries, notes = read(*paths)
        assert {(entry.name, entry.theorem.name) for entry in entries} == {("m", "holdout")}
        assert "skipped 'echo', since there is no metric 'acc'" in notes


def test_only_files_of_lm_eval_are_recognised(tmp_path, tasks):
    folder = save_run(tmp_path / "m", tasks)
    assert all(map(lm_eval.recognises, [folder, *folder.iterdir()]))
    os.mkfifo(tmp_path / "pipe.json")
    (tmp_path / "deep.json").write_text('{"a":' * 10**5)
    others = [
        save(tmp_path / "results.json", {"results": [{"errors": 1, "examples": 9}], "config": {}}),
        save(tmp_path / "samples.jsonl", [{"doc_id": 1, "doc": "text", "y_true": 1, "y_pred": 1}]),
        *(tmp_path / name for name in ("pipe.json", "deep.json", "absent", "nul\0")),
        "-",
    ]
    assert not any(map(lm_eval.recognises, others))


def test_the_effective_size_counts_and_a_limit_is_noted(tmp_path, tasks):
    report = report_of(tasks)
    report["n-samples"]["sums"]["original"] = 2100
    entries, notes = read(save(tmp_path / "r.json", report))
    assert (entries[0].examples, entries[0].errors) == (21, (8, 8))
    assert "limited to some of 'sums';" in notes


@pytest.mark.parametrize(
    ("part", "change", "message"),
    [
        ("results", {"acc,none": 0.5}, "not the rate of any count among 21"),
        ("results", {"acc,none": 61.9}, "fraction from 0 to 1"),
        ("results", {"acc,none": math.nan}, "no score"),
        ("results", {"sample_len": 20}, "n-samples is 21 but sample_len is 20"),
        ("n-samples", {"effective": 42}, "suggests 21 examples"),
        ("n-samples", {"effective": 2.5}, "no number of examples"),
    ],
)
def test_a_report_that_contradicts_itself_is_refused(tmp_path, tasks, part, change, message):
    report = report_of(tasks)
    report[part]["sums"] |= change
    with pytest.raises(InvalidInput, match=f"r.json, task 'sums'.*{message}"):
        read(save(tmp_path / "r.json", report))


def test_an_old_report_takes_a_size_for_each_task(old_report):
    entries, notes = read(old_report, examples={"sums": 21})
    assert [(entry.name, entry.dataset, entry.errors) for entry in entries] == [("org/old", "sums", (8, 8))]
    assert "skipped 'products', since there is no number of examples" in notes
    with pytest.raises(InvalidInput, match="'produce'"):
        table(old_report, examples={"sums": 21, "produce": 7})


@pytest.mark.parametrize(
    ("examples", "message"),
    [(None, "--examples sums=21 --examples products=7"), (21, "one --examples N"), ({"sums": 42}, "suggests 21")],
)
def test_an_old_report_refuses_sizes_that_are_absent_shared_or_wrong(old_report, examples, message):
    with pytest.raises(InvalidInput, match=message):
        read(old_report, examples=examples)


def test_the_loss_bound_refuses_more_examples_than_the_standard_error_allows(old_report):
    assert read(old_report, examples={"sums": 21}, theorem=LOSS)[0][0].theorem is LOSS
    with pytest.raises(InvalidInput, match="check that there were 22 examples"):
        read(old_report, examples={"sums": 22}, theorem=LOSS)


def test_a_given_size_must_fit_the_report(tmp_path, tasks):
    with pytest.raises(InvalidInput, match="21 examples contradict --examples 42"):
        read(save_run(tmp_path, tasks), examples={"sums": 42})
    limited = save(tmp_path / "old.json", {"results": {"sums": {"acc": 0.5}}, "config": {"limit": 10}})
    assert counts(limited, examples=10) == [("sums", 10, (5, 5))]
    with pytest.raises(InvalidInput, match="limit of 10"):
        read(limited, examples=1000)


@pytest.mark.parametrize("drop", [(), ("filter", "metrics"), ("filter", "metrics", "doc_hash")])
def test_each_example_counts_once_for_each_filter(tmp_path, tasks, drop):
    folder = save_run(tmp_path, tasks, drop=drop)
    assert counts(folder, metric="exact_match,strict") == [("echo", 5, (4, 4))]
    assert counts(folder, metric="exact_match,loose") == [("echo", 5, (2, 2))]
    with pytest.raises(InvalidInput, match="'exact_match,strict' or 'exact_match,loose'"):
        read(folder, metric="exact_match")


def test_unnamed_filters_are_numbered_without_their_report(tmp_path):
    path = save(tmp_path / "samples_echo.jsonl", samples_of("echo", FILTERS, ("filter", "metrics")))
    assert counts(path, metric="exact_match,2") == [("echo", 5, (2, 2))]
    with pytest.raises(InvalidInput, match="'exact_match,1' or 'exact_match,2'"):
        read(path, metric="exact_match")


def test_samples_may_be_one_indented_list_or_inside_the_report(tmp_path):
    scores = {"acc,none": SOFT}
    samples, report = samples_of("a_mc2", scores, ("filter", "metrics", "doc_hash")), report_of({"a_mc2": scores})
    save(tmp_path / "results.json", report)
    listed = tmp_path / "pretrained__org__m_a_mc2.jsonl"
    listed.write_text(json.dumps(samples, indent=2))
    inside = save(tmp_path / ".other" / "all.json", report | {"samples": {"a_mc2": samples}})
    for path in (tmp_path, inside):
        ((entry,), _) = read(path)
        assert Fraction(entry.error[1]) - Fraction(entry.error[0]) < 1e-14
    listed.write_text(json.dumps(samples, indent=2).removesuffix("]"))
    with pytest.raises(InvalidInput, match="cut short"):
        read(listed)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda lines: [*lines, lines[2]], "line 22: doc_id '2' is also in line 3"),
        (lambda lines: lines + lines, "line 22: doc_id '0' is also in line 1"),
        (lambda lines: lines[:-1], "holds 20 examples, but .* has 21"),
        (lambda lines: [lines[0].replace("1.0}", "0.0}"), *lines[1:]], "gives acc = 12/21, but"),
        (lambda lines: [*lines[:-1], lines[-1].replace("0.0}", "0.5}")], "line 21: acc is 0.5, not 0 or 1"),
        (lambda lines: [*lines[:-1], lines[-1].replace("0.0}", "null}")], "line 21: acc is 'null'"),
        (lambda lines: [*lines[:-1], lines[-1][:40]], "line 21: the JSON is cut short"),
        (lambda lines: [*lines[:3], "{oops}\n", *lines[3:]], "line 4, character 2: not valid JSON"),
        (lambda lines: [*lines, "7\n"], "line 22: not a sample"),
    ],
)
@pytest.mark.parametrize("drop", [(), ("filter", "metrics")])
def test_damaged_samples_are_refused_by_line(tmp_path, tasks, drop, edit, message):
    path = save_run(tmp_path, tasks, drop=drop) / f"samples_sums_{STAMP}.jsonl"
    path.write_text("".join(edit(path.read_text().splitlines(keepends=True))))
    with pytest.raises(InvalidInput, match=f"samples_sums.*{message}"):
        read(tmp_path)


def test_samples_that_end_within_a_filter_are_refused(tmp_path):
    with pytest.raises(InvalidInput, match="5 under 'strict', 4 under 'loose'"):
        read(save(tmp_path / "s.jsonl", samples_of("echo", FILTERS)[:-1]), metric="exact_match,loose")


def test_values_that_were_written_as_text_are_read(tmp_path):
    path = save(tmp_path / "m.jsonl", samples_of("t", {"acc,none": ["True", "False", "1.0", True, 0]}))
    assert counts(path) == [(None, 5, (2, 2))]


@pytest.mark.parametrize(("task", "metric"), [("truthfulqa_mc2", "acc"), ("drop", "f1"), ("code", "pass@1")])
@pytest.mark.parametrize("pattern", ["results*", "samples*", "*"])
def test_a_mean_in_the_unit_range_gets_the_loss_bound_around_its_exact_value(tmp_path, task, metric, pattern):
    generator = random.Random(1)
    values = [generator.random() for _ in range(300)]
    folder = save_run(tmp_path, {task: {f"{metric},none": values}})
    ((entry,), _) = read(*folder.glob(pattern), metric=metric)
    least, most = map(Fraction, entry.error)
    assert (entry.theorem.name, entry.examples) == ("loss", 300)
    assert least <= 1 - sum(map(Fraction, values)) / 300 <= most < least + Fraction(1, 10**12)


def test_the_theorem_goes_by_the_metric_and_not_by_its_values(tmp_path):
    report = report_of({"code": {"pass@1,none": SUMS}})
    for repeats, theorem in ((1, "holdout"), (64, "loss")):
        report["configs"]["code"]["repeats"] = repeats
        assert read(save(tmp_path / "r.json", report), metric="pass@1")[0][0].theorem.name == theorem


@pytest.mark.parametrize(
    ("metric", "aggregation", "values"),
    [
        ("f1", "f1", SOFT),
        ("f1", None, SOFT),
        ("mcc", None, SOFT),
        ("bleu", "mean", SOFT),
        ("brier_score", None, SOFT),
        ("perplexity", None, SOFT),
        ("rouge1_diff", "mean", SOFT),
        ("inst_level_strict_acc", None, SUMS),
        ("acc", "def agg_gpirt(items): ...", SOFT),
        ("own", "nanmean", SOFT),
        ("own", None, SOFT),
        ("own", "mean", [0] * 9 + [5]),
        ("exact_match", "mean", [100, 0, 100]),
    ],
)
def test_what_has_no_valid_bound_is_skipped_by_name(tmp_path, metric, aggregation, values):
    path = save(tmp_path / "r.json", report_of({"odd": {f"{metric},none": values}}, aggregation=aggregation))
    with pytest.raises(InvalidInput, match=f"no task is left to bound. In 'odd', .*{metric}"):
        read(path, metric=metric)


def test_samples_show_what_only_looks_like_a_mean(tmp_path):
    fine = save(tmp_path / "samples_fine.jsonl", samples_of("t", {"f1,none": SOFT}))
    pairs = save(tmp_path / "samples_pairs.jsonl", samples_of("t", {"f1,none": [[0, 1], [1, 1]]}))
    percent = save(tmp_path / "samples_percent.jsonl", samples_of("t", {"f1,none": [0] * 200 + [100]}))
    partial = samples_of("t", {"f1,none": SOFT}) + samples_of("t", {"other,none": [1] * 9})[7:]
    entries, notes = read(fine, pairs, percent, save(tmp_path / "samples_some.jsonl", partial), metric="f1")
    assert [entry.dataset for entry in entries] == ["fine"]
    assert all(f"skipped '{task}'" in notes for task in ("pairs", "percent", "some"))


def test_a_metric_on_which_less_is_better_is_itself_the_error(tmp_path):
    report = report_of({"t": {"own,none": SUMS}}) | {"higher_is_better": {"t": {"own": False}}}
    result = table(save(tmp_path / "r.json", report), metric="own", theorem="holdout")
    assert json.loads(result.render("json"))["rows"][0]["errors"] == [13, 13]
    assert "own, which is the error itself" in " ".join(str(result).split())


def test_only_a_group_that_is_weighted_by_size_is_bounded(tmp_path, tasks):
    weighted = save(tmp_path / "w.json", with_group(tasks, (13 / 21 * 21 + 3 / 7 * 7) / 28))
    group = read(weighted)[0][-1]
    assert (group.dataset, group.theorem.name, group.examples, group.error) == ("all", "loss", 28, ("12/28", "12/28"))
    entries, notes = read(save(tmp_path / "u.json", with_group(tasks, (13 / 21 + 3 / 7) / 2)))
    assert [entry.dataset for entry in entries] == ["sums", "products"]
    assert "skipped 'all', since the group's score is not the mean of its tasks weighted by size" in notes
    assert len(table(weighted, anytime=True).certificate()["rows"]) == 2


def test_a_group_that_asks_twice_about_the_same_documents_is_skipped(tmp_path):
    report = with_group({"sums": {"acc,none": SUMS}, "products": {"acc,none": SUMS}}, 13 / 21)
    for config in report["configs"].values():
        config["dataset_path"] = "one/set"
    assert "skipped 'all', since tasks in the group ask about the same" in read(save(tmp_path / "r.json", report))[1]


def test_runs_of_one_model_are_told_apart_without_their_secrets(tmp_path):
    for shots, values in ((0, SUMS), (5, SUMS[::-1])):
        tasks = {"sums": {"acc,none": values}}
        report = report_of(tasks, f"m,api_key=secret{shots}") | {"n-shot": {"sums": shots}}
        save_run(tmp_path, tasks, f"{STAMP}{shots}", report=report)
    printed = str(table(tmp_path))
    assert "m (shots 0)" in printed
    assert "m (shots 5)" in printed
    assert not any("secret" in str(entry.details) for entry in read(tmp_path)[0])


@pytest.mark.parametrize(
    "option", [{"columns": {"name": "x"}}, {"rate_unit": "percent"}, {"rate_places": 0}, {"decimal": ","}]
)
def test_options_for_other_layouts_are_refused(tmp_path, tasks, option):
    with pytest.raises(InvalidInput, match="does not apply to lm-eval's files"):
        read(save_run(tmp_path, tasks), **option)


@pytest.fixture
def two_runs(tmp_path, tasks):
    other = tasks | {"sums": {"acc,none": [0.0] * 2 + [1.0] * 16 + [0.0] * 3}}
    return save_run(tmp_path / "a", tasks), save_run(tmp_path / "b", other)


def sums_of(folder):
    return folder / f"samples_sums_{STAMP}.jsonl"


def test_a_baseline_is_paired_where_both_runs_saw_the_same_documents(two_runs):
    def difference():
        certificate = table(list(two_runs), baseline="a").certificate()
        verify(certificate)
        return next(row for row in certificate["rows"] if "compares" in row)

    assert (difference()["only_a_wrong"], difference()["only_b_wrong"]) == (2, 5)
    path = sums_of(two_runs[1])
    path.write_text(path.read_text().replace('"doc_hash": "', '"doc_hash": "0', 1))
    assert difference()["theorem"] == "separate-difference"


def test_compare_joins_samples_on_their_ids(two_runs, cli):
    a, b = map(sums_of, two_runs)
    samples = [json.loads(line) for line in b.read_text().splitlines()][::-1]
    save(b, [{key: sample[key] for key in sample if key != "doc_hash"} for sample in samples])
    for result in (compare(a, b), compare(two_runs[0], b)):
        assert (result.name_a, result.name_b) == ("a", "b")
        assert (result.only_a_wrong, result.only_b_wrong, result.examples) == (5, 2, 21)
    fields = json.loads(cli("compare --metric exact_match,loose --json", *two_runs).out)
    assert (fields["examples"], fields["errors_a"]) == (5, 2)


@pytest.mark.parametrize(
    ("task", "values", "drop", "message"),
    [
        ("other", SUMS, (), "line 1: the document's hash is"),
        ("other", SUMS, ("doc_hash",), "line 1: the document's hash is"),
        ("sums", SUMS, ("doc_hash", "doc"), "neither doc_hash nor doc"),
        ("sums", SUMS[:-1], (), "line 21: the id '20' is not in"),
        ("sums", [0.5] * 21, (), "line 1: acc is 0.5, not 0 or 1$"),
    ],
)
def test_compare_refuses_samples_that_cannot_be_paired(two_runs, tmp_path, task, values, drop, message):
    with pytest.raises(InvalidInput, match=message):
        compare(sums_of(two_runs[0]), save(tmp_path / "c.jsonl", samples_of(task, {"acc,none": values}, drop)))


def test_compare_says_how_to_choose(two_runs, tmp_path):
    a, b = two_runs
    for sources, options, message in [
        ((a, b), {}, "'sums' and 'products', but a comparison is on one; .*samples_sums"),
        ((a, b), {"metric": "exact_match"}, "several filters"),
        ((tmp_path, b), {}, "holds 2 runs"),
        ((a / f"results_{STAMP}.json", b), {}, "--log_samples"),
        ((a,), {}, "give two of lm-eval's runs"),
        ((a, b), {"columns": {"id": "doc_id"}}, "do not apply"),
        (([{"y_true": 1, "pred_a": 1, "pred_b": 1}],), {"metric": "acc"}, "applies only to"),
    ]:
        with pytest.raises(InvalidInput, match=message):
            compare(*sources, **options)


def test_no_output_overwrites_a_file_found_in_a_folder(two_runs):
    path = sums_of(two_runs[0])
    before = path.read_bytes()
    for result in (compare(*two_runs, metric="exact_match,loose"), table(two_runs[0])):
        with pytest.raises(InvalidInput, match="overwrite the input"):
            result.save(certificate=path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("indent", [None, 2])
def test_samples_are_streamed(tmp_path, indent):
    samples = [each | {"resps": ["word " * 4000]} for each in samples_of("t", {"acc,none": [1, 0] * 200})]
    path = save(tmp_path / "s.jsonl", samples)
    if indent:
        path.write_text(json.dumps(samples, indent=indent))
    tracemalloc.start()
    try:
        assert counts(path) == [(None, 400, (200, 200))]
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 8
    finally:
        tracemalloc.stop()
