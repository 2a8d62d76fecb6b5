from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lvm_core.corpus.codebook import Category, codebook_of, one_of_sets, parent_columns
from lvm_core.models.decision import OneOf, Rules, learn_sets

TREE = (
    Category(5, "a1", parent=1, one_of="a"),
    Category(1, "a", one_of="top"),
    Category(2, "b", one_of="top"),
    Category(6, "a2", parent=1, one_of="a"),
    Category(7, "b1", parent=2),
)


def decided(probabilities, learned=(), categories=TREE):
    given = Rules(categories, learned).decide(np.array([probabilities]), np.full(len(categories), 0.5))[0]
    return {category.name for category, flag in zip(categories, given, strict=True) if flag}


def test_worked_examples():
    assert decided([0.6, 0.2, 0.1, 0.7, 0]) == {"a", "a2"}
    assert decided([0.9, 0.6, 0.7, 0, 0.5]) == {"b", "b1"}
    assert decided([0.9, 0, 0, 0, 0]) == set()
    assert decided([0.1, 0.2, 0.3, 0.1, 0]) == set()
    always = OneOf((1, 2), always=True), OneOf((5, 6), always=True)
    assert decided([0.1, 0.2, 0.3, 0.1, 0], always) == {"b"}
    assert decided([0.1, 0.4, 0.3, 0.2, 0], always) == {"a", "a2"}
    assert decided([0, 0, 0, 0, 0], always) == set()


def test_a_set_that_the_codebook_dropped_or_redrew_no_longer_binds():
    flat = codebook_of("xyz")
    assert decided([0.6, 0.7, 0.8], [OneOf((0, 1))], flat) == {"x", "y", "z"}
    assert decided([0.6, 0.7, 0.8], [OneOf((0, 1), inferred=True)], flat) == {"y", "z"}
    redrawn = (flat[0], *(replace(category, one_of="s") for category in flat[1:]))
    assert decided([0.6, 0.7, 0.8], [OneOf((0, 1), inferred=True)], redrawn) == {"x", "z"}


@given(st.data())
def test_any_codebook_is_obeyed_and_every_code_has_a_probability(data):
    categories = tuple(
        Category(
            n,
            str(n),
            parent=data.draw(st.sampled_from([None, *range(n)])),
            one_of=data.draw(st.sampled_from(["", "s", "t"])),
        )
        for n in range(7)
    )
    probabilities = np.random.default_rng(0).choice([0, 0.2, 0.6, 0.9], (200, 7))
    sets = one_of_sets(categories).values()
    learned = [OneOf(tuple(members), data.draw(st.booleans())) for members in sets]
    codes = Rules(categories, learned).decide(probabilities, np.full(7, 0.5))
    assert (probabilities[codes] > 0).all()
    assert all(codes[:, members].sum(axis=1).max() <= 1 for members in sets)
    for child, parent in enumerate(parent_columns(categories)):
        assert parent is None or (codes[:, child] <= codes[:, parent]).all()


def sets_of(codes, fair=None):
    return learn_sets(np.int8(codes), np.ones(len(codes), bool) if fair is None else fair, codebook_of("xyz"))


def test_sets_are_inferred_only_where_the_codes_are_plain():
    single, none = np.eye(3)[np.arange(90) % 3], np.zeros((90, 3))
    assert sets_of(single) == (OneOf((0, 1, 2), always=True, inferred=True),)
    assert sets_of(np.vstack([single, none])) == (OneOf((0, 1, 2), inferred=True),)
    assert sets_of(single[:30]) == (OneOf((0, 1, 2), inferred=True),)
    assert sets_of(single[:9]) == ()
    assert sets_of(np.vstack([single[:12], none])) == ()
    assert sets_of(np.vstack([single, [1, 1, 0]])) == ()
    assert sets_of(single, np.arange(90) < 9) == ()
