"""Runs that stop and go on."""

import json
import subprocess
import sys
import time
from functools import partial

import numpy as np
import pytest

from exactbound import InvalidInput
from exactbound.errors import DoubtfulInput
from exactbound.tightness import Interrupted, checkpoints, custom_problem, holdout_problem, occam_problem, simulate
from exactbound.tightness.chunks import Chunks
from exactbound.tightness.fingerprints import function_digest

OCCAM = occam_problem(10, 100, "0.1", classifiers=10)
CHUNK = 2**25 // 10


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.json"


def press_ctrl_c(done, trials):
    if 2 * done >= trials:
        raise KeyboardInterrupt


def uniform(rng, true_error=0.25):
    return rng.random(), true_error


@pytest.mark.parametrize(("problem", "trials"), [(OCCAM, 2 * CHUNK + 5), (custom_problem(uniform, "0.1"), 1234)])
def test_a_run_goes_on_with_the_files_seed_and_ends_the_same(problem, trials, path, monkeypatch):
    with pytest.raises(Interrupted) as stop:
        simulate(problem, trials=trials, checkpoint=path, progress=press_ctrl_c)
    part, seen = stop.value.simulation, []
    resumed = simulate(problem, trials=trials, checkpoint=path, progress=lambda done, _: seen.append(done))
    assert part.invalid is None and part.trials < seen[0]
    assert resumed.history == simulate(problem, trials=trials, seed=part.seed).history
    monkeypatch.setattr(Chunks, "run", lambda *_: pytest.fail("a finished run drew more trials"))
    again = simulate(problem, trials=trials, checkpoint=path)
    assert (again.history, again.verdict) == (resumed.history, resumed.verdict)


def test_a_killed_command_goes_on(cli, path, tmp_path):
    gate = tmp_path / "gate"
    source = f"import os, time\ndef trial(rng):\n    time.sleep(0.02 * os.path.exists({str(gate)!r}))\n"
    (tmp_path / "mine.py").write_text(source + "    return rng.random(), 0.25\n")
    line = f"simulate custom --call {tmp_path}/mine.py:trial --trials 2000 --checkpoint {path} --json"
    gate.touch()
    with subprocess.Popen([sys.executable, "-m", "exactbound", *line.split()]) as process:
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline and not (path.exists() and json.loads(path.read_text())["tally"][0]):
            time.sleep(0.02)
        process.kill()
    gate.unlink()
    done = cli(line)
    assert "the checkpoint holds" in done.err and "holds 2,000" not in done.err
    whole = simulate(custom_problem(uniform, "0.05"), trials=2000, seed=done.json["seed"])
    assert (done.json["failures"], done.status) == (whole.failures, 1)
    (tmp_path / "mine.py").write_text(source + "    return rng.random(), 0.125\n")
    assert "the function has changed" in cli(line).refusal


@pytest.mark.parametrize(
    ("problem", "change", "message"),
    [
        (OCCAM, {"trials": 101}, "its trials is '100', not '101'"),
        (OCCAM, {"seed": 2}, "its seed is '1', not '2'"),
        (OCCAM, {"mode": "literal"}, "its mode"),
        (OCCAM, {"risk": "0.01"}, "its risk"),
        (occam_problem(10, 100, "0.2", classifiers=10), {}, "its delta"),
        (occam_problem(10, 100, "0.1", classifiers=10, method="chernoff"), {}, "its method"),
        (occam_problem(10, 100, "0.1", priors=["0.05", "0.15"] * 5), {}, "the priors"),
        (holdout_problem(10, 100, "0.1"), {}, "its problem"),
    ],
)
def test_other_settings_are_refused(problem, change, message, path):
    simulate(OCCAM, trials=100, seed=1, checkpoint=path)
    before = path.read_bytes()
    with pytest.raises(InvalidInput, match=f"belongs to another run: {message}"):
        simulate(problem, **{"trials": 100, "checkpoint": path, **change})
    assert path.read_bytes() == before


def test_a_bound_with_other_values_is_refused(path):
    simulate(holdout_problem(1, 5, "0.1", bound=lambda k, m, delta: 0.5 + k / 10), trials=10, checkpoint=path)
    with pytest.raises(InvalidInput, match="the function has changed"):
        simulate(holdout_problem(1, 5, "0.1", bound=lambda k, m, delta: 0.4 + k / 5), trials=10, checkpoint=path)


def test_a_trial_is_told_by_its_answers_where_its_code_is_the_same(cli, path, tmp_path):
    def slack_by(slacks, rng):
        return rng.random() + slacks[0], 0.25

    simulate(custom_problem(partial(slack_by, [0.0]), "0.1"), trials=10, checkpoint=path)
    with pytest.raises(InvalidInput, match="the function has changed"):
        simulate(custom_problem(partial(slack_by, [0.5]), "0.1"), trials=10, checkpoint=path)
    (tmp_path / "maker.py").write_text("def make(slacks): return lambda rng: (rng.random() + slacks[0], 0.25)")
    line = f"simulate custom --call {tmp_path}/mine.py:trial --trials 10 --checkpoint {tmp_path}/other.json"
    for slack, is_refused in (("0.0", False), ("0.0", False), ("0.50", True)):
        (tmp_path / "mine.py").write_text(f"from maker import make\ntrial = make([{slack}])")
        assert ("the function has changed" in cli(line).err) == is_refused


def test_a_trial_with_a_scratch_array_goes_on(path):
    scratch = np.zeros(3)
    problem = custom_problem(lambda rng: (rng.random(out=scratch).mean(), 0.25), "0.1")
    with pytest.raises(Interrupted):
        simulate(problem, trials=1000, seed=1, checkpoint=path, progress=press_ctrl_c)
    assert simulate(problem, trials=1000, checkpoint=path).history == simulate(problem, trials=1000, seed=1).history


def test_a_function_is_told_by_its_code_and_constants_but_not_its_counters():
    def defined(source):
        names = {"np": np, "__name__": "mine"}
        exec(source, names)
        return names["trial"]

    source = (
        "A, B, calls = 1, np.ones(2), 0\ndef helper(): return A + B[0] + 3\n"
        "def trial(rng):\n    global calls\n    calls += 1\n    return helper(), 4"
    )
    edits = [("= 1, np", "= 2, np"), ("ones", "zeros"), ("+ 3", "- 3"), (", 4", ", 5")]
    variants = [defined(source), *(defined(source.replace(*edit)) for edit in edits)]
    variants += [partial(uniform, true_error=error) for error in (0.1, 0.2)]
    variants += map(lambda error: lambda rng: (1, error), (0.1, 0.2))
    assert len(set(map(function_digest, variants))) == len(variants)
    variants[0](None)
    assert function_digest(variants[0]) == function_digest(defined(source))


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: text[:-20],
        lambda text: text.replace('"tally": [100', '"tally": [101'),
        lambda text: "model,errors\na,3\n",
        lambda text: '{"trials": 100}',
        lambda text: "[" * 10**5,
    ],
)
def test_a_damaged_or_foreign_file_is_left_as_it_is(cli, damage, path):
    line = f"simulate holdout --trials 100 --checkpoint {path}"
    cli(line)
    path.write_text(content := damage(path.read_text()))
    assert "is damaged" in cli(line).refusal and path.read_text() == content


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_still_serves(encoding, path):
    run = simulate(OCCAM, trials=100, checkpoint=path)
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2, sort_keys=True), encoding, newline="\r\n")
    assert simulate(OCCAM, trials=100, checkpoint=path).history == run.history


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--checkpoint {}", "it is a folder"),
        ("--checkpoint {}/no/run.json", "there is no folder"),
        ("--checkpoint -", "the path of a file"),
        ("--checkpoint {0}/a.png --plot {0}/a.png", "different files"),
    ],
)
def test_a_bad_path_costs_no_run(cli, flags, message, tmp_path):
    assert message in cli("simulate holdout --trials 1e15 " + flags.format(tmp_path)).refusal


def test_a_file_that_can_no_longer_be_written_does_not_lose_the_run(path, monkeypatch):
    def full(*_):
        raise InvalidInput("no space left")

    def fill_disk(done, trials):
        monkeypatch.setattr(checkpoints, "write_whole", full)

    with pytest.warns(DoubtfulInput, match="not up to date: no space left"):
        run = simulate(custom_problem(uniform, "0.1"), trials=100, checkpoint=path, progress=fill_disk)
    assert (run.trials, json.loads(path.read_text())["tally"][0]) == (100, 2)
