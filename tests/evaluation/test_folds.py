from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvm_core.errors import InputError
from lvm_core.evaluation.folds import NO_FOLD, make_folds
from tests.evaluation.corpora import corpus_of, planted


def blank(documents, **more):
    return corpus_of({"A": [0] * len(documents)}, documents, **more)


@given(
    st.lists(st.tuples(st.integers(0, 7), st.booleans()), min_size=2, max_size=40),
    st.sampled_from([2, 5, 50, None]),
    st.booleans(),
    st.integers(0, 9),
)
def test_every_fold_has_coded_rows_and_only_coded_documents_have_folds(rows, count, by_sentence, seed):
    documents, is_coded = map(np.array, zip(*rows, strict=True))
    is_coded[:2] = True
    coded = np.flatnonzero(is_coded)
    folds = make_folds(blank(documents), coded, count, by_sentence=by_sentence, seed=seed)
    assert set(folds.fold_of[coded]) == set(range(folds.count))
    assert 2 <= folds.count <= (count or len(coded))
    assert np.array_equal(folds.fold_of != NO_FOLD, np.isin(documents, documents[coded]))
    dominated = np.bincount(documents[coded]).max() > 0.8 * len(coded)
    assert bool(folds.optimism) == (by_sentence or dominated or len(set(documents)) == len(documents))
    if not folds.optimism:
        assert folds.count == min(count or 99, len(set(documents[coded])))
        assert len(set(zip(documents, folds.fold_of, strict=True))) == len(set(documents))


def test_a_single_document_is_cut_into_consecutive_blocks():
    folds = make_folds(blank(["only"] * 10), np.arange(10))
    assert folds.fold_of.tolist() == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4]
    assert "optimistic" in folds.optimism


def test_the_seed_changes_the_deal_and_the_order_of_rows_does_not():
    documents, rows = np.arange(12).repeat(3), np.arange(36)
    first = make_folds(blank(documents), rows, 4).fold_of
    assert np.bincount(first).tolist() == [9] * 4
    assert np.array_equal(make_folds(blank(documents[::-1]), rows, 4).fold_of, first[::-1])
    assert not np.array_equal(make_folds(blank(documents), rows, 4, seed=1).fold_of, first)


def test_a_variable_keeps_its_groups_together_and_is_what_intervals_resample():
    corpus = planted()
    folds = make_folds(corpus, np.arange(len(corpus)), variable="Party ")
    assert len(set(zip(corpus.variables["party"], folds.fold_of, folds.group_of, strict=True))) == 3
    assert (folds.description, folds.optimism) == ("3 folds by party", "")


def test_documents_without_a_value_are_groups_of_their_own():
    folds = make_folds(
        blank("abcd", variables={"party": ["x", "X", "", ""]}), np.arange(4), None, variable="party"
    )
    assert folds.count == 3
    assert folds.fold_of[0] == folds.fold_of[1]


def test_a_variable_that_splits_documents_is_optimistic():
    corpus = blank("aabb", variables={"speaker": ["x", "y", "x", "y"]})
    assert "varies within documents" in make_folds(corpus, np.arange(4), variable="speaker").optimism


@pytest.mark.parametrize(
    ("coded", "options", "message"),
    [
        (1, {}, "two coded sentences"),
        (4, {"count": 1}, "at least 2 folds"),
        (4, {"variable": "year"}, "The variables are: party"),
        (4, {"variable": "party"}, "the same “party”"),
    ],
)
def test_impossible_folds_say_why(coded, options, message):
    with pytest.raises(InputError, match=message):
        make_folds(replace(blank("abcd"), variables={"party": ["x"] * 4}), np.arange(coded), **options)
