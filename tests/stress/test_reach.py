"""Every public function, option and member is fuzzed, or is listed here with the reason that it need not be."""

import inspect
import re
import warnings
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args, get_origin

import pytest

import exactbound
import exactbound.math
from exactbound import arrays, models, tables, testing, tightness
from stress import weights
from stress.calls import Case

MODULES = (exactbound, exactbound.math, arrays, tightness, models, tables, testing)
PUBLIC = {f"{module.__name__}.{name}": getattr(module, name) for module in MODULES for name in module.__all__}
FUNCTIONS = {name: each for name, each in PUBLIC.items() if callable(each) and not inspect.isclass(each)}
CLASSES = [each for each in PUBLIC.values() if inspect.isclass(each) and not issubclass(each, BaseException)]

NO_NUMBER = {
    "exactbound.tightness.plot_coverage": "returns a figure",
    "exactbound.tightness.plot_simulation": "returns a figure",
    "exactbound.tightness.plot_worst_case": "returns a figure",
    "exactbound.testing.assert_close": "returns None",
    "exactbound.testing.assert_safe": "returns None",
    "exactbound.testing.read_vectors": "computes nothing: it gives back what a file holds",
    "exactbound.testing.vector_strategy": "returns a Hypothesis strategy, whose Vectors are made as by vectors",
}
OPTIONS_LEFT_OUT = {
    "says where or how the work is done": "executor workers timeout max_stalls progress checkpoint",
    "says how input is found or read": "columns metric decimal encoding sheet rate_unit rate_places peer results",
    "changes the layout, or marks rows": "pivot compact bold caption label worst",
    "only decides what is refused or excused": "fitted_elsewhere known_failures fail_on",
    "gives verdicts on a file's own numbers": "check",
}
# Options that are fuzzed in one function, and passed on by another.
PASSED_ON = {"exactbound.tables.table": {"examples"}, "exactbound.testing.audit": {"vectors", "dtype", "max_examples"}}
MEMBERS_LEFT_OUT = {
    "is text, a flag, a figure or a file": "theorem condition classifier name method as_printed mode partial agrees "
    "caption notes plot save function regime dtype subject version call setup fail_on",
    "repeats an argument": "seed problem rtol atol max_examples",
    "lays out numbers that are fuzzed": "render to_frame as_json regimes worst",
    "counts a file's rows, or answers that no case gives": "skipped missing known blocking fixed out_of_range",
    "comes from tuple or scikit-learn": "count index get_params set_params get_metadata_routing set_score_request",
    "is a label, or the delta in other words": "predict confidence",
}


def words(reasons):
    return {word for names in reasons.values() for word in names.split()}


@pytest.fixture(scope="module")
def calls():
    """For each function that some case calls, the values given for each parameter."""
    found = defaultdict(lambda: defaultdict(list))

    class Called(BaseException):
        pass

    class Recorder(Case):
        def call(self, function, *arguments, **options):
            for name, value in inspect.signature(function).bind(*arguments, **options).arguments.items():
                found[function][name].append(value)
            # The other calls come first in their case, and the rest of it takes most of its time.
            if function.__name__.endswith("_problem") or function is models.MicrochoiceTree:
                return super().call(function, *arguments, **options)
            raise Called

    with warnings.catch_warnings(action="ignore"):
        for check, weight in weights.WEIGHTS.items():
            for number in range(1500 if check.__name__ == "array" else 200 if weight >= 5 else 60):
                with suppress(Called):
                    check(Recorder(f"test {number}"))
    return found


def test_every_function_is_fuzzed_or_returns_no_number(calls):
    assert {name for name, function in FUNCTIONS.items() if function not in calls} == set(NO_NUMBER)


@pytest.mark.parametrize("name", sorted(set(FUNCTIONS) - set(NO_NUMBER)))
def test_every_option_and_each_of_its_choices_is_fuzzed(name, calls):
    function = FUNCTIONS[name]
    parameters = inspect.signature(function).parameters
    assert not set(parameters) - set(calls[function]) - words(OPTIONS_LEFT_OUT) - PASSED_ON.get(name, set())
    scalar = getattr(exactbound, function.__name__, function)
    for key, parameter in inspect.signature(scalar).parameters.items():
        kind = parameter.annotation
        kind = inspect.unwrap(scalar).__globals__.get(kind) if isinstance(kind, str) else kind
        if get_origin(kind) is Literal and key in calls[function]:
            # That bound has no lower side.
            refused = set() if name.endswith("upper") else {"realizable"}
            assert set(get_args(kind)) - refused <= set(calls[function][key]), key


@pytest.mark.parametrize("kind", CLASSES, ids=lambda kind: kind.__name__)
def test_every_member_of_a_result_is_named_by_a_case_or_is_no_new_number(kind):
    folder = Path(weights.__file__).parent
    files = [
        *folder.glob("*cases.py"),
        *(folder / f"{name}.py" for name in ("calls", "judges", "formulas", "roundings")),
    ]
    named = set(re.findall(r'[."](\w+)', "".join(file.read_text(encoding="utf-8") for file in files)))
    members = {name for name in (*dir(kind), *getattr(kind, "__dataclass_fields__", ())) if not name.startswith("_")}
    assert not members - named - words(MEMBERS_LEFT_OUT)
