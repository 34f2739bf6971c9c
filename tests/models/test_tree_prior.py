"""The tree's priors sum to at most 1, and its pruning is the best."""

import itertools
import math
import string
from fractions import Fraction

import numpy as np
import pytest

from exactbound import occam_upper
from exactbound.models import MicrochoiceTree
from exactbound.models.tree.growth import grow
from exactbound.models.tree.language import Language, Leaf, Split
from exactbound.models.tree.reading import read_language, read_table
from exactbound.models.tree.spelling import spell, spell_count, spell_text


def mass(descriptions):
    return sum(Fraction(1, math.prod(choices)) for choices in descriptions)


def every_tree(labels, splits, depth):
    trees = [[Leaf(label)] for label in range(labels)]
    if depth:
        below = every_tree(labels, splits, depth - 1)
        trees += [[split, *yes, *no] for split in splits for yes in below for no in below]
    return trees


def test_every_declared_tree_of_a_tiny_problem():
    language = Language((0, 1), True, ("a", "b"), True, {0: (0, 1), 1: (0, 1, 2)})
    splits = [Split(column, value) for column in (0, 1) for value in language.offered(column)]
    # Half goes to the leaves and half to pairs of shallower trees: 1/2, 5/8, 89/128, and on up to 1.
    expected = Fraction(1, 2)
    for depth in range(3):
        assert mass(map(language.choices, every_tree(2, splits, depth))) == expected < 1
        expected = (1 + expected**2) / 2


def test_every_tree_over_every_set_that_a_sample_could_show():
    words = (0, 1, 2, "", "a")
    trees = [
        Language(tuple(range(width)), False, labels, False, {}).choices(tree)
        for width in (1, 2, 3)
        for count in (1, 2, 3)
        for labels in itertools.permutations(words, count)
        for tree in every_tree(count, [Split(column, word) for column in range(width) for word in words], 1)
    ]
    assert Fraction(1, 20) < mass(trees) <= 1


def test_every_tree_that_fitting_can_return():
    """Were the labels read from the sample free, the one-leaf trees alone would weigh 3/2."""
    X = np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], 12, axis=0)
    for options in ({}, {"features": [0, 1], "values": [0, 1], "labels": [0, 1, 2]}):
        fitted = [MicrochoiceTree(**options).fit(X, np.repeat(y, 12)) for y in itertools.product(range(3), repeat=4)]
        distinct = {(tree.rules(), tuple(tree.classes_)): tree for tree in fitted}.values()
        assert len(distinct) > 30 and mass(tree.choices_ for tree in distinct) <= 1
        assert all(tree.prior_ == mass([tree.choices_]) for tree in distinct)


def test_spellings_sum_to_at_most_one():
    assert mass(map(spell_count, range(1, 1024))) == Fraction(1023, 1024)
    # What all characters weigh, and the end of the text, leave nothing over 1.
    end = mass([spell_text("")])
    characters = mass(spell_text(chr(code)) for code in range(128)) + (0x110000 - 128) * mass([spell_text("é")])
    assert end + characters / end <= 1
    texts = ["".join(x) for size in range(3) for x in itertools.product(string.ascii_lowercase + "A", repeat=size)]
    floats = {sign * digits / 10**places for sign in (1, -1) for digits in range(1, 200) for places in (1, 2, 3)}
    assert mass(map(spell, range(1023))) <= Fraction(1, 2)
    assert mass(map(spell, texts)) <= Fraction(1, 4)
    assert mass(spell(x) for x in floats if not x.is_integer()) <= Fraction(1, 8)
    assert mass(map(spell, range(-1023, 0))) <= Fraction(1, 16)
    assert mass(spell(text.encode()) for text in texts) <= Fraction(1, 16)


def every_pruning(nodes):
    node = next(nodes)
    prunings = [([node.leaf], node.errors)]
    if node.split is not None:
        yes, no = every_pruning(nodes), every_pruning(nodes)
        prunings += [([node.split, *a, *b], j + k) for a, j in yes for b, k in no]
    return prunings


@pytest.mark.parametrize("seed", range(6))
def test_no_pruning_has_a_lower_bound(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(2, size=(400, 4))
    y = (rng.random(400) < rng.beta(0.4, 0.4, size=16)[X @ [1, 2, 4, 8]]).astype(int)
    table = read_table(X)
    language = read_language(table, y.astype(object), [], features=None, values=None, labels=None)
    prunings = every_pruning(iter(grow(language, table, y)))
    counts = {(errors, mass([language.choices(tree)])) for tree, errors in prunings}
    assert len(counts) > 10
    best = min(float(occam_upper(errors, 400, 0.05, prior=prior)) for errors, prior in counts)
    assert float(MicrochoiceTree(delta=0.05).fit(X, y).bound_) == best
