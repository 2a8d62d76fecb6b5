from dataclasses import replace
from itertools import combinations

import krippendorff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics import masi_distance
from nltk.metrics.agreement import AnnotationTask
from sklearn.metrics import cohen_kappa_score, f1_score

from lvm_core.analysis.disputes import find_disputes
from lvm_core.arrays import MISSING
from lvm_core.corpus.coding import Coding
from lvm_core.evaluation.agreement import measure_agreement, measure_words
from lvm_core.evaluation.alternative_annotator import alternative_annotator
from lvm_core.evaluation.coefficients import cohen_kappa, coincidences, krippendorff_alpha
from lvm_core.evaluation.marked_words import marked_words
from lvm_core.evaluation.versus import Verdict, model_versus_human, verdict
from lvm_core.study.edits import coding as edits
from lvm_core.study.project import Project
from lvm_core.tables.agreement import agreement_table
from lvm_core.tables.versus import replacement_verdict, versus_table
from tests.evaluation.corpora import corpus_of, planted
from tests.study.projects import edited

_ = MISSING


def column(*codes):
    return np.array(codes, np.int8)[:, None]


def test_a_known_kappa():
    assert cohen_kappa(np.array([[0, 4, 1], [0, 8, 0], [0, 1, 5]])) == pytest.approx(0.4842, abs=5e-5)


def test_krippendorffs_own_example():
    coders = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    votes = np.array([[unit.count(label) for label in "12345"] for unit in zip(*coders, strict=True)])
    assert krippendorff_alpha(coincidences(votes).sum(axis=0)) == pytest.approx(0.743, abs=5e-4)


@given(st.integers(0, 1000), st.integers(2, 5))
def test_any_number_of_coders_with_partial_overlap_match_other_libraries(seed, count):
    codes = np.random.default_rng(seed).choice([_, 0, 1], (count, 60), p=[0.3, 0.4, 0.3])
    found = measure_agreement(corpus_of(dict(zip("ABCDE", codes, strict=False))))
    pairs = [pair[:, (pair != _).all(axis=0)] for pair in map(np.array, combinations(codes, 2))]
    kappas = [cohen_kappa_score(*pair) for pair in pairs]
    alpha = krippendorff.alpha(np.where(codes == _, np.nan, codes), level_of_measurement="nominal")
    shared = codes[:, (codes != _).sum(axis=0) > 1]
    first, second = np.hstack(pairs)
    assert [pair.kappa.value[0] for pair in found.pairs] == pytest.approx(kappas)
    kappa = np.average(kappas, weights=[pair.shape[1] for pair in pairs])
    assert (found.kappa.value[0], found.alpha.value[0]) == pytest.approx((kappa, alpha))
    assert found.units[0] == shared.shape[1]
    assert found.prevalence.value[0] == pytest.approx(shared[shared != _].mean())
    assert found.raw.value[0] == pytest.approx((first == second).mean())
    assert found.positive.value[0] == pytest.approx(f1_score(first, second))


def test_a_third_coder_of_four_units_hardly_moves_kappa():
    first = np.arange(2000) % 4 == 0
    second, third = first ^ (np.arange(2000) % 23 == 5), [0, 1, 0, 0] + [_] * 1996
    two, three = (
        measure_agreement(corpus_of({"A": first, "B": second, **more})) for more in ({}, {"C": third})
    )
    assert [pair.kappa.value[0] < 0 for pair in three.pairs] == [False, True, True]
    assert three.kappa.value == pytest.approx(two.kappa.value, abs=0.01)


def test_only_humans_blind_codes_on_unpicked_sentences_count():
    corpus = corpus_of({"A": [1, 0, 1, 0], "consensus": [1] * 4, "model:lvm": [1] * 4}).with_picked([3])
    second = Coding(column(1, 0, _, 1), column(0, _, 0, _))
    found = measure_agreement(replace(corpus, codings={**corpus.codings, "B": second}))
    assert (found.coders, found.units[0], found.kappa.value[0]) == (("A", "B"), 2, 1)


@pytest.mark.parametrize(
    ("codings", "reason"),
    [
        ({"A": [1, 0]}, "two human coders"),
        ({"A": [1, _], "B": [_, 0]}, "no blind-coded sentence in common"),
        ({"A": [0, 0], "B": [0, 0]}, "Nobody used"),
        ({"A": [1, 1], "B": [1, 1]}, "Everybody gave"),
    ],
)
def test_undefined_agreement_says_why(codings, reason):
    corpus = corpus_of(codings)
    table = agreement_table(corpus.categories, measure_agreement(corpus))
    assert [cell.text for cell in table.rows[0][3:5]] == ["undefined"] * 2
    assert any(reason in note for note in table.notes)


def test_the_model_and_the_human_are_scored_on_the_same_sentences():
    corpus = corpus_of({"A": [1, 1, 0, 1, 1, _], "B": [1, 0, 0, _, 1, 1]})
    found = model_versus_human(corpus, "model:lvm", column(1, 1, 1, 0, _, 1))
    assert (found.first_coders, found.second_coders) == (("A",), ("B",))
    assert [cell[0] for cell in found.human.counts] == [1, 0, 1, 1]
    assert [cell[0] for cell in found.model.counts] == [2, 1, 0, 0]
    assert model_versus_human(corpus, "model:lvm", column(1, 1, 1, 0, _, 1), "b").first_coders == ("B",)


def test_coders_who_overlap_only_with_each_other_are_pooled():
    corpus = corpus_of({"A": [1, _, _], "B": [1, 1, _], "C": [_, 0, 1]})
    found = model_versus_human(corpus, "model:lvm", column(1, 1, 1))
    assert (found.first_coders, found.second_coders) == (("A", "B"), ("B", "C"))
    assert (found.human.micro.recall.value, found.model.micro.recall.value) == (0.5, 1)


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (-0.03, 0.04, Verdict.ALIKE),
        (-0.3, 0.3, Verdict.UNCLEAR),
        (-0.01, 0.4, Verdict.UNCLEAR),
        (-0.2, 0.01, Verdict.UNCLEAR),
        (np.nan, np.nan, Verdict.UNCLEAR),
        (-0.04, -0.01, Verdict.SLIGHTLY_WORSE),
        (-0.2, -0.01, Verdict.WORSE),
        (0.01, 0.2, Verdict.BETTER),
    ],
)
def test_a_wide_interval_is_never_as_good_as_a_human(low, high, expected):
    assert verdict(low, high) is expected


def test_a_category_never_predicted_has_no_verdict_and_no_kappa():
    corpus = planted(coders="AB")
    predicted = corpus.training_codes()
    predicted[:, 1] = 0
    found = model_versus_human(corpus, "model:lvm", predicted)
    table = versus_table(corpus.categories, found)
    assert [row[-1].text for row in table.rows[:2]] == ["better than a human", "undefined"]
    assert (
        "The model never gives the code. Figures that depend on this are undefined for: justice."
        in table.notes
    )
    assert np.isnan(found.pairs[0].kappa.value).tolist() == [False, True, False]


@given(st.integers(0, 1000), st.integers(2, 4))
def test_alpha_on_sets_of_codes_is_nltks(seed, count):
    generator = np.random.default_rng(seed)
    codes = (generator.random((30, 4)) < 0.3) ^ (generator.random((count, 30, 4)) < 0.15)
    codes = np.where(generator.random((count, 30, 1)) < 0.2, _, codes)
    labels = [
        (coder, row, frozenset(np.flatnonzero(own).tolist()))
        for coder, coding in enumerate(codes)
        for row, own in enumerate(coding)
        if own[0] != _
    ]
    expected = AnnotationTask(
        labels, lambda ours, theirs: masi_distance(ours, theirs) if ours | theirs else 0
    )
    value, low, high = measure_agreement(corpus_of(dict(zip("ABCD", codes, strict=False)))).set_alpha.at()
    assert value == pytest.approx(expected.alpha())
    assert low < value < high


def test_coders_who_agree_on_a_unit_can_differ_on_its_words():
    texts = ["The poor old people wait.", "It rains today.", "Only one reads this."]
    project = Project(corpus_of({"A": [0, 0, 0], "B": [0, 0, _]}, texts=texts))
    marks = edits.mark_passage(0, 4, 19, "A", 0, blind=True), edits.mark_passage(0, 9, 24, "B", 0, blind=True)
    corpus = edited(project, *marks).corpus
    found = measure_words(corpus, marked_words(corpus))
    assert (measure_agreement(corpus).kappa.value[0], found.units[0]) == (1, 8)
    assert found.kappa.value[0] == pytest.approx(
        cohen_kappa_score([0, 1, 1, 1, 0, 0, 0, 0], [0, 0, 1, 1, 1, 0, 0, 0])
    )


def test_settling_a_dispute_closes_it_and_leaves_reliability_alone():
    project = Project(corpus_of({"A": [1, 0, 1, 0, 1], "B": [1, 1, 0, 0, _]}))
    settled = edited(project, edits.settle(1, 0, True)).corpus
    assert [(own.rows.tolist(), own.settled) for own in map(find_disputes, (project.corpus, settled))] == [
        ([1, 2], 0),
        ([2], 1),
    ]
    assert measure_agreement(settled).kappa.value == measure_agreement(project.corpus).kappa.value


def test_passing_on_rare_codes_alone_is_no_licence_to_replace_a_coder():
    generator = np.random.default_rng(0)
    truth = generator.random((200, 5)) < 0.03
    humans = {coder: (truth ^ (generator.random(truth.shape) < 0.01)).astype(np.int8) for coder in "ABC"}
    test = alternative_annotator(humans, np.zeros(truth.shape, np.int8))
    assert (test.passes, test.telling) == (True, False)
    assert "so would a model that never gives a code" in replacement_verdict(test)
    assert alternative_annotator({coder: humans[coder] for coder in "AB"}, humans["C"]) is None
