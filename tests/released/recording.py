"""Describes the public interface of whichever exactbound is imported, with a range of its outputs.

Run at a release, from the project's root, this prints the record that later versions are held to.
"""

import contextlib
import dataclasses
import importlib
import inspect
import io
import json
import os
import shlex
import tempfile
import warnings
from pathlib import Path

import typer

from exactbound.cli.app import build
from exactbound.cli.main import main

MODULES = ["exactbound", *(f"exactbound.{name}" for name in ("arrays", "models", "tables", "testing", "tightness"))]
# Their wording may change, and so may the version and what a seed draws.
FREE_VALUES = {"caption", "notes", "statement", "guarantee", "line", "generator", "version", "subject_version"}
FILES = {
    "rates.csv": "model,n,accuracy,year\nA,50000,69.8%,2022\nB & C,50000,76.1%,2023\nD,2000,79.0%,2024\n",
    "counts.tsv": "name\ttest size\tcorrect\nA\t1,000\t962\nB\t100\t100\n",
    "ratios.json": '[{"name": "A", "n": 100, "error rate": "38/100"}, {"name": "B", "n": 98, "error rate": 0.224}]',
    "theorems.csv": "name,theorem,examples,errors,error rate (%),bits,divergence,size,draws,draws_delta\n"
    "A,holdout,1000,38,,,,,,\nB,occam,60000,600,,1100,,,,\nC,pac-bayes,55000,,2.8,,5144,,,\n"
    "D,compression,60000,20,,,,90,,\nE,pac-bayes,1000,,10.5,,20,,5000,0.01\n",
    "margins.csv": "margin\n" + "0.5\n" * 30 + "0.2\n" * 15 + "-0.1\n",
    "answers.csv": "k,m,delta,result\n38,100,0.05,0.4667534799795747\n0,10,0.05,0.25\n",
}
COMMANDS = """
interval 38 100 --delta 0.1 --json
interval 38 100 --method hoeffding --places 4 --json
interval --accuracy 76.1% 50000 --significant 8 --json
interval 600 60000 --bits 1100 --json
upper 0 100 --method realizable --json
upper 38 100 --prior 1/10 --claim 0.51 --json
upper 38 100 --claim 47% --json
upper 101 100 --json
lower --error-rate 0.239 50000 --nats 3 --json
lower 38 100 --method chernoff --claim 0.3 --json
pac-bayes 0.02 5 100 --constant xi --json
pac-bayes 0.028 5144 55000 --draws 150000 --draws-delta 0.01 --json
margin margins.csv --mu 4 --json
compression 20 60000 90 --delta 1e-600 --json
tail 38 50000 0.0142 --json
plan --epsilon 0.01 --errors 1 --json
plan --epsilon 0.01 --examples 10 --json
coverage 100 --method two-sigma --at 0.01 --json
coverage 20 --method wilson --points 3 --json
table rates.csv --accuracy --percent --places 2 --json --certificate rates-certificate.json
table rates.csv --rate-places 2 --sides upper --json
table counts.tsv --simultaneous --delta 1/100 --json
table ratios.json --significant 4 --json
table theorems.csv --simultaneous --places 5 --json --certificate theorems-certificate.json
table theorems.csv --places 4 --format csv
grid --errors 0..1 --examples 299,473 --delta 0.05,0.01 --places 6 --json
grid --errors 3 --examples 100 --accuracy --percent --format csv
verify rates-certificate.json --json
verify theorems-certificate.json --json
audit binomial_upper --results answers.csv --json
""".strip().splitlines()
# Only the keys of these are promised.
SEEDED_COMMANDS = [
    "simulate occam --errors 10 --examples 100 --delta 0.1 --trials 1000 --seed 1 --json",
    "simulate compression --errors 1 --examples 4 --delta 0.1 --trials 1000 --seed 1 --json",
    "vectors binomial_upper --count 2 --json",
]
EXPRESSIONS = """
binomial_pmf(38, 100, "0.4")
binomial_cdf(38, 50000, 0.0142)
binomial_sf(10**8, 10**10, "1/99")
binomial_logcdf(0, 10**60, "1e-30")
binomial_logsf(99, 100, "2^-1100")
binomial_ppf("0.3", 100, 1), binomial_ppf("0.025", 10**9, "1/3"), binomial_isf("1e-300", 1000, "0.5")
binary_kl("0.1", "0.3"), binary_kl(0, 0), binary_kl("0.5", 1)
kl_upper("0.1", "0.05"), kl_lower("0.1", kl_budget(100, "0.05", divergence=5, constant=101))
gaussian_tail(-1), gaussian_tail("1e5")
gaussian_kl([0.1, -0.2], [0.5, 0.25], 0, 1), discrete_kl(["0.9", "0.1"], [0.5, 0.5])
binomial_interval(1000, 10**9, "0.05"), binomial_interval(10, 10, 0.95)
[binomial_upper(38, 100, "0.05", method=each) for each in ("exact", "chernoff", "hoeffding")]
binomial_upper(k=0, m=1, delta="0.05", digits=5).to_decimal(2), binomial_lower(0, 7, 1)
binomial_cdf(38, 100, binomial_upper(38, 100, "0.05")) == "0.05"
occam_upper(10**8, 10**10, "0.05", bits=10**9), occam_lower(38, 100, "0.1", prior=size_prior(3, 7))
occam_interval(38, 100, "0.1", prior=microchoice_prior([2, 5])), occam_upper(3, 100, 0.05, nats="2.5")
[pac_bayes_upper("0.02", 5, 100, "0.05", constant=each) for each in ("m+1", "2sqrt(m)", "xi")]
pac_bayes_upper("0.028", 5144, 55000, "0.025", draws=150000, draws_delta="0.01").failure_probability
catoni_upper("0.02", 5, 100, "0.05", 1), compression_upper(20, 60000, 90, "0.05")
margin_upper([0.5] * 30 + [-0.1], "0.05", mu=4), margin_upper([0.5], "0.05", mu=4).mu
train_test_upper(train=(0, 1000), test=(3, 100), delta="0.05", bits=20)
sample_size("0.01", "0.05", errors=1), max_errors(1000, "0.01", "0.05"), max_errors(10, "0.01", "0.05")
error_counts(50000, accuracy="76.1%"), error_counts(49, error_rate=1 - 38 / 49), error_counts(100, error_rate="3/10")
[(b.side, b.theorem, b.to_float(), f"{b:.3e} {b.complement():.1%}") for b in binomial_interval(38, 100, "0.1")]
arrays.binomial_interval([0, 38], 100, "0.05"), arrays.occam_upper([0, 38], 100, 0.05, bits=[1, 20])
arrays.binomial_cdf([[1], [2]], 10, [0.1, 0.9], rounding="up"), arrays.binomial_ppf(0.3, [10, 100], 0.5)
arrays.kl_upper([0, 0.1], 0.05), arrays.binary_kl(0.5, [0.1, 1]), arrays.gaussian_tail([0, 40])
tables.table([{"model": "SVM", "n": 100, "errors": 38}], delta=0.1, places=2).rows
tables.grid([0, 1], 100, sides="upper").certificate()["claims"]
tightness.occam_problem(10, 100, "0.1", classifiers=10).exact, tightness.coverage(100, "0.5")
tightness.compression_problem(1, 4, "0.1").learner_exact
""".strip().splitlines()


def parameters(function):
    return [
        {"name": p.name, "kind": p.kind.name, "default": None if p.default is p.empty else repr(p.default)}
        for p in inspect.signature(function).parameters.values()
    ]


def described(thing):
    if inspect.isclass(thing):
        own = [base for base in thing.__mro__ if base.__module__.startswith("exactbound")]
        members = {name: None for base in own for name in vars(base) if not name.startswith("_")}
        if dataclasses.is_dataclass(thing):
            members |= {field.name: None for field in dataclasses.fields(thing) if not field.name.startswith("_")}
        methods = {name: parameters(f) for name in members if inspect.isfunction(f := getattr(thing, name, None))}
        bases = [base.__name__ for base in thing.__mro__ if base.__module__ == "builtins"]
        return {"members": sorted(members), "methods": methods, "bases": bases}
    return {"parameters": parameters(thing)} if callable(thing) else {"items": list(thing)}


def names():
    modules = map(importlib.import_module, MODULES)
    return {
        f"{module.__name__}.{name}": described(getattr(module, name)) for module in modules for name in module.__all__
    }


def flags():
    commands = typer.main.get_command(build()).commands
    return {
        name: {flag: not p.is_flag for p in command.params if p.param_type_name == "option" for flag in p.opts}
        for name, command in commands.items()
    }


def plain(value):
    """A value as JSON holds it, with each result to 25 digits."""
    if hasattr(value, "to_decimal"):
        return f"{type(value).__name__} {value:.25g}"
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, dict):
        return {key: None if key in FREE_VALUES else plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return value if value is None or isinstance(value, str | int) else repr(value)


def keys_only(value):
    if isinstance(value, dict):
        return {key: keys_only(each) for key, each in value.items()}
    return [keys_only(value[0])] if isinstance(value, list) and value else None


def evaluated(expression):
    modules = {name.rpartition(".")[2]: importlib.import_module(name) for name in MODULES}
    with warnings.catch_warnings(action="ignore"):
        return plain(eval(expression, {**vars(modules["exactbound"]), **modules}))


def run(line):
    out = io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(io.StringIO()):
        status = int(main(shlex.split(line)))
    if line in SEEDED_COMMANDS:
        return {"out": keys_only(json.loads(out.getvalue()))}
    if "--json" in line and out.getvalue():
        return {"status": status, "out": plain(json.loads(out.getvalue()))}
    # By position, since columns may be added only at the end.
    return {"status": status, "out": [dict(enumerate(row.split(","))) for row in out.getvalue().splitlines()]}


def outputs():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, text in FILES.items():
            Path(name).write_text(text)
        found = {line: run(line) for line in (*COMMANDS, *SEEDED_COMMANDS)}
        found |= {name: plain(json.loads(Path(name).read_text())) for name in os.listdir() if "certificate" in name}
    return json.loads(json.dumps(found))


if __name__ == "__main__":
    values = {expression: evaluated(expression) for expression in EXPRESSIONS}
    record = {"names": names(), "flags": flags(), "values": values, "outputs": outputs()}
    sections = (
        f'"{title}": {{\n'
        + ",\n".join(f"{json.dumps(key)}: {json.dumps(section[key])}" for key in sorted(section))
        + "\n}"
        for title, section in record.items()
    )
    print("{\n" + ",\n".join(sections) + "\n}")
