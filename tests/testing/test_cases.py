"""A function's audit cases stand in its family's module, and fit its definition."""

import ast
from pathlib import Path

import pytest

import exactbound.testing
from exactbound.registry import FUNCTIONS
from exactbound.testing import REGIMES
from exactbound.testing.cases import beta, binomial, gaussian, kl, p_values
from exactbound.testing.cases.families import CASES

FAMILIES = beta, binomial, gaussian, kl, p_values


def test_every_audited_function_has_cases_in_one_family_and_no_other_has_any():
    assert sorted(name for family in FAMILIES for name in family.CASES) == sorted(CASES) == sorted(FUNCTIONS)


@pytest.mark.parametrize("name", CASES)
def test_cases_name_only_what_the_function_has(name):
    cases, kinds = CASES[name], {each.name: each.domain.kind for each in FUNCTIONS[name].audited}
    assert cases.moved is None or kinds[cases.moved] != "count"
    assert cases.at_most is None or cases.at_most in kinds
    assert set(cases.lacks) < set(REGIMES)
    assert len({peer.package for peer in cases.peers}) == len(cases.peers)


def test_only_the_families_know_a_function_or_an_argument_by_name():
    names = {*FUNCTIONS, *(argument for function in FUNCTIONS.values() for argument in function.arguments)}
    sources = set(Path(exactbound.testing.__file__).parent.rglob("*.py"))
    knowing = {
        path
        for path in sources
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and node.value in names
    }
    assert knowing == {Path(family.__file__) for family in FAMILIES}
