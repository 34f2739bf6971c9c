import ast
import sys
from pathlib import Path

import pytest

from stress import mutate
from stress.edits import Verdict
from stress.mutation import running
from stress.mutation.explanations import explanations
from stress.mutation.generation import generated
from stress.mutation.patching import install
from stress.mutation.targets import GROUPS, Group

TARGETS = {file: skipped for group in GROUPS.values() for file, skipped in group.files.items()}


def keys(source, *skipped):
    return [mutant.key for mutant in generated(ast.parse(source), set(skipped))]


@pytest.mark.parametrize(
    ("body", "new"),
    [
        ("return a // b", ["-(-a // b)"]),
        ("a >>= b", ["a = -(-a >> b)"]),
        ("return f(a.lo, 'up')", ["f(a.hi, 'up')", "f(a.lo, 'down')"]),
        ("return min(low, high)", ["max(low, high)", "min(high, high)", "min(low, low)"]),
        ("return a + b", ["a", "b", "a - b"]),
        ("return a * a", ["a"]),
        ("a -= b", ["pass", "a += b"]),
        ("return compare(a, b.complement())", ["compare(b.complement(), a)", "b"]),
        ("return a < b <= c", ["a <= b <= c", "a < b < c"]),
        ("return a and b", ["a or b", "b", "a"]),
        ("require_unit(a)", ["pass"]),
        ("if a: return 1", ["if False:", "if True:", "return -1"]),
        ("if a: raise ValueError(b + 1)", ["if False:"]),
        ("x: A[1 + 1] = a.enclose(b + 4)", []),
    ],
)
def test_each_operator(body, new):
    found = [key.partition(" => ")[2] for key in keys(f"def f():\n    {body}")]
    assert found == new


def test_keys_are_distinct_and_owe_nothing_to_lines_or_docstrings():
    body = "        x = a // 2\n        y = a // 2\n        y = a // 2\n"
    found = keys(f"class C:\n    def f(a):\n{body}")
    assert found == keys(f'\n\nclass C:\n    def f(a):\n        "Halves."\n{body}')
    assert found == [
        "C.f: x = a // 2 => x = -(-a // 2)",
        "C.f: y = a // 2 => y = -(-a // 2) #1",
        "C.f: y = a // 2 => y = -(-a // 2) #2",
    ]


def test_skipped_names_cover_functions_assignments_and_comparisons():
    assert keys("def f():\n    cost = a + b\n    return a + b > cost\ndef g():\n    return -a", "cost", "g") == []


def test_each_mutant_of_a_method_can_be_installed():
    source = "class A:\n  def f(self): return 5\nclass B(A):\n  def f(self): return super().f() + 2"
    results = []
    for place in range(3):
        tree, scope = ast.parse(source), {}
        exec(source, scope)
        install(generated(tree)[place], tree, [scope["B"].f])
        results.append(scope["B"]().f())
    assert results == [5, 2, 3]


def test_every_explanation_is_of_a_mutant_that_exists():
    for file, reasons in explanations().items():
        assert sorted(reasons.keys() - running.keys(file, TARGETS[file])) == []


LIBRARY = """
from functools import cache

@cache
def half(n):
    return n // 2

def count_down(n):
    while n > 0:
        n -= 1
    return n

def unused(n):
    return -n

def size(n):
    return abs(n)
"""
TESTS = """
from exactbound.toy import count_down, half, size

def test_all():
    assert (half(3), count_down(2), size(1)) == (1, 0, 1)
"""


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """A repository whose library is one small file."""
    root = tmp_path / "repository"
    files = {"exactbound/__init__.py": "", "exactbound/toy.py": LIBRARY, "test_toy.py": TESTS}
    for path in Path(running.__file__).parent.glob("*.py"):
        files[f"stress/mutation/{path.name}"] = path.read_text(encoding="utf-8")
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    monkeypatch.setattr(running, "ROOT", root)
    monkeypatch.setattr(running, "_LAST_RUN", tmp_path / "last")
    return root


@pytest.mark.skipif(sys.platform != "linux", reason="the runner forks, and reads its memory from /proc")
def test_a_run_gives_each_verdict_and_repeats_only_the_survivors(toy, monkeypatch):
    reasons = dict.fromkeys(["size: abs(n) => n", "count_down: n > 0 => n >= 0", "gone: a => b"], "A reason.")
    monkeypatch.setattr(running, "explanations", lambda: {"toy.py": reasons})
    group = Group("test_toy.py", {"toy.py": ""})
    assert {each.edit: each.outcome for each in running.verdicts(group)} == {
        "gone: a => b": "EXPLAINED, BUT GONE",
        "half: n // 2 => -(-n // 2)": "caught",
        "count_down: n > 0 => n >= 0": "CAUGHT, THOUGH CALLED HARMLESS",
        "count_down: n -= 1 => pass": "hung",
        "count_down: n -= 1 => n += 1": "hung",
        "unused: return -n => return n": "UNREACHED",
        "size: abs(n) => n": "harmless",
    }
    reasons.clear()
    again = {each.edit: each.outcome for each in running.verdicts(group, only_survivors=True)}
    assert again == {"unused: return -n => return n": "UNREACHED", "size: abs(n) => n": "SURVIVED"}


def test_tests_that_fail_with_no_mutant_stop_the_run(toy):
    (toy / "test_toy.py").write_text(TESTS.replace("(1, 0, 1)", "()"), encoding="utf-8")
    with pytest.raises(RuntimeError, match="fails with no mutant"):
        list(running.verdicts(Group("test_toy.py", {"toy.py": ""})))


@pytest.mark.parametrize(
    ("outcome", "status"), [("caught", 0), ("hung", 0), ("harmless", 0), ("SURVIVED", 1), ("EXPLAINED, BUT GONE", 1)]
)
def test_the_exit_status(outcome, status):
    assert mutate.report({"group": iter([Verdict(outcome, "toy.py", "a => b", "")])}) == status
