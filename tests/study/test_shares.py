from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import binomtest

from lvm_core.analysis.groups import compare_groups, document_shares
from lvm_core.corpus.coding import Coding
from lvm_core.evaluation.intervals import Estimate
from lvm_core.evaluation.prevalence import (
    Grouping,
    Sample,
    corrected_shares,
    counted_shares,
    difference,
    tuned_weight,
)
from lvm_core.study.edits import codebook as edits_codebook
from lvm_core.study.edits import coding as edits_coding
from lvm_core.study.edits import settings as edits
from lvm_core.study.project import Project
from lvm_core.study.suggestions import least_sure, most_doubted
from tests.study.projects import edited, project_of


def population(size, share, generator):
    """True codes, and the probabilities of a fair model that gives the code too often."""
    truth = generator.random(size) < share
    evidence = 2.5 * (generator.normal(size=size) + 2.5 * truth - 1.25)
    return truth * 1.0, 1 / (1 + np.exp(-(evidence + np.log(np.mean(share)) + 1)))


def audit_of(truth, size, generator):
    rows = generator.choice(len(truth), size, replace=False)
    return Sample(np.ones(len(truth), bool), rows, truth[rows])


def corrected(*arguments, general):
    return corrected_shares(*arguments, general).estimate


def model_of(project, codes):
    return SimpleNamespace(categories=project.corpus.categories, predicted=np.array(codes, np.int8))


def one_group(size):
    return Grouping(np.zeros(size, int), 1, np.arange(size))


@pytest.mark.parametrize("scale", [1, 0.2, -1])
def test_shares_and_their_weight_are_those_of_ppi_python(scale):
    ppi = pytest.importorskip("ppi_py")
    generator = np.random.default_rng(0)
    truth, predictions = population(40_000, 0.3, generator)
    predictions = (scale * predictions) % 1
    sample = audit_of(truth, 2000, generator)
    data = sample.codes, predictions[sample.rows], np.delete(predictions, sample.rows)
    found = corrected(predictions, sample, one_group(len(truth)), general=True)
    assert found.value == pytest.approx(ppi.ppi_mean_pointestimate(*data), abs=1e-12)
    assert np.ravel(found[1:]) == pytest.approx(np.ravel(ppi.ppi_mean_ci(*data, alpha=0.05)), abs=7e-4)


def test_each_group_is_what_ppi_python_gives_at_the_shared_weight():
    ppi = pytest.importorskip("ppi_py")
    generator = np.random.default_rng(1)
    group_of = np.arange(6000) % 2
    truth, predictions = population(6000, 0.1 + 0.3 * group_of, generator)
    sample = audit_of(truth, 400, generator)
    found = corrected(predictions, sample, Grouping(group_of, 2, np.arange(6000)), general=False)
    for group in range(2):
        rows = sample.rows[group_of[sample.rows] == group]
        rest = np.setdiff1d(np.flatnonzero(group_of == group), rows)
        weight = tuned_weight(predictions, sample)[0] * len(rest) / 3000
        expected = ppi.ppi_mean_pointestimate(truth[rows], predictions[rows], predictions[rest], lam=weight)
        assert found.value[group] == pytest.approx(expected[0])


@pytest.mark.parametrize("share", [0.01, 0.2])
def test_intervals_cover_these_documents_also_for_a_rare_category(share):
    generator = np.random.default_rng(2)
    truth, predictions = population(3000, share, generator)
    grouping = one_group(3000)
    found = [
        corrected(predictions, audit_of(truth, 300, generator), grouping, general=False) for _ in range(1000)
    ]
    _, low, high = np.array(found)[..., 0].T
    assert 0.93 <= np.mean((low <= truth.mean()) & (truth.mean() <= high)) <= 0.985


def test_intervals_cover_documents_like_them_and_their_difference():
    generator = np.random.default_rng(3)
    document_of = np.arange(2400) // 60
    grouping, covered = Grouping(document_of % 2, 2, document_of), []
    for _ in range(600):
        shares = generator.beta([2, 3] * 20, [8, 7] * 20)
        truth, predictions = population(2400, shares[document_of], generator)
        found = corrected(predictions, audit_of(truth, 300, generator), grouping, general=True)
        gap = difference(*(Estimate(*np.array(found)[:, group]) for group in (1, 0)))
        counted = counted_shares(truth, grouping, general=True).estimate
        covered.append(
            [
                found.low[0] <= 0.2 <= found.high[0],
                gap.low <= 0.1 <= gap.high,
                counted.low[1] <= 0.3 <= counted.high[1],
            ]
        )
    assert np.mean(covered, axis=0) == pytest.approx(0.955, abs=0.025)


def test_groups_within_the_same_documents_are_compared_in_pairs():
    generator = np.random.default_rng(4)
    project = project_of(sentences=3000, categories=["fair"], per_document=100, speaker=["a", "b"] * 1500)
    covered = []
    for _ in range(300):
        shares = generator.uniform(0.1, 0.7, 30).repeat(100) + np.tile([0.1, 0], 1500)
        model = model_of(project, (generator.random(3000) < shares)[:, None])
        _, low, high = compare_groups(project, model, "speaker", general=True).difference(0, 1).at(0)
        covered.append(low <= 0.1 <= high)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.03)


def test_an_enlarged_audit_keeps_its_sample_and_draws_no_sentence_twice():
    project = edited(project_of(sentences=40), edits.start_audit(np.zeros((40, 3)), 25, seed=0))
    rows = edited(project, edits.enlarge_audit(100)).audit.rows
    assert (rows[:25].tolist(), sorted(rows)) == (project.audit.rows.tolist(), list(range(40)))


def test_without_documents_in_common_a_counted_share_gets_wilsons_interval():
    codes = np.arange(5000) < 20
    expected = binomtest(20, 5000).proportion_ci(method="wilson")
    assert np.ravel(counted_shares(codes * 1, one_group(5000), True).estimate[1:]) == pytest.approx(
        expected, rel=1e-3
    )


def test_a_difference_has_newcombes_published_interval():
    first, second = (
        Estimate(found / size, *binomtest(found, size).proportion_ci(method="wilson"))
        for found, size in [(56, 70), (48, 80)]
    )
    assert difference(first, second) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


def test_hand_codes_come_first_and_uncoded_is_not_no():
    codes = {"A": [[1], [0], [-1], [-1], [-1], [-1]]}
    project = project_of(codes, categories=["fair"], party=["Left", "left ", "Left", "", "Right", "Right"])
    alone = compare_groups(project, None, "party")
    assert alone.names == ["Left", "Right", "(not given)"]
    np.testing.assert_equal(alone.shares.value[:, 0], [0.5, np.nan, np.nan])
    np.testing.assert_equal(document_shares(project.corpus, alone.codes)[:, 0], [0.5, np.nan])
    given = model_of(project, [[0], [1], [1], [0], [1], [0]])
    groups = compare_groups(project, given, "party", general=True)
    assert groups.shares.value[:, 0] == pytest.approx([2 / 3, 0.5, 0])
    assert np.isnan(groups.shares.low).all(), "two documents are too few for an interval"
    assert (groups.rows_with(0, 0).tolist(), groups.uncorrected[0], alone.uncorrected[0]) == (
        [0, 2],
        True,
        False,
    )
    picked = edited(project, edits_coding.mark_picked(3), edits_coding.set_code(3, "A", 0, True, blind=True))
    assert compare_groups(picked, given, "party").shares.value[2, 0] == 0


def test_numbers_and_dates_make_a_time_line():
    project = project_of(
        year=["10", "9", "100"] * 2, day=["2011-07", "2010-01-01", "2012-01-01", ""] + [""] * 2
    )
    assert compare_groups(project, None, "year").times.tolist() == [9, 10, 100]
    assert compare_groups(project, None, "day").times[:3] == pytest.approx([2010, 2011.5, 2012], abs=0.01)


def test_an_audit_corrects_the_shares_once_all_of_it_is_coded():
    known = [[1]] * 10 + [[-1]] * 30
    project = project_of({"A": known}, 40, ["fair"], side=["known"] * 10 + ["most"] * 28 + ["few"] * 2)
    given = model_of(project, np.ones((40, 1)))
    project = edited(project, edits.start_audit(np.full((40, 1), 0.9), 300, seed=0))
    rows = project.audit.rows
    assert sorted(rows) == list(range(10, 40))
    project = edited(project, edits_coding.mark_read(rows[1:], "A", blind=True))
    assert project.audit.rows_to_code(project.corpus, None).tolist() == [rows[0]]
    assert compare_groups(project, given).uncorrected[0]
    project = edited(
        project, edits_coding.set_no_value(rows[0], "A", blind=False), edits_codebook.add_category("new")
    )
    groups = compare_groups(project, model_of(project, np.ones((40, 2))), "side")
    assert (groups.corrected.tolist(), groups.audited.tolist()) == ([True, False], [2, 0, 28])
    assert np.array(groups.shares)[..., 0].tolist() == [[0, 1, 0]] * 3
    assert project.audit.rows_not_blind(project.corpus, None).tolist() == [rows[0]]


def test_a_group_that_the_audit_hardly_reached_has_no_corrected_share():
    group_of = (np.arange(1000) < 100) * 1
    rows = np.arange(97, 300)
    sample = Sample(np.ones(1000, bool), rows, rows % 2 * 1.0)
    found = corrected(np.zeros(1000), sample, Grouping(group_of, 2, np.arange(1000)), general=False)
    np.testing.assert_equal(found.value, [0.5, np.nan])


def test_suggestions_take_turns_among_categories_and_doubt_only_contradicted_codes():
    probabilities = np.array(
        [[0.5, 0], [0.52, 0], [0.45, 0], [0, 0.13], [np.nan] * 2, [0.9, 0], [0.3, 0.01], [0.9, 0]]
    )
    codes = np.array([[1, 0], *[[-1, -1]] * 4, [0, 0], [0, 1], [1, 0]], np.int8)
    unsure = least_sure(probabilities, np.array([0.5, 0.1]), codes, 3)
    assert (unsure.rows.tolist(), unsure.columns.tolist()) == ([1, 3, 2], [0, 1, 0])
    doubted = most_doubted(probabilities, np.array([0.5, 0.1]), codes, 9)
    assert (doubted.rows.tolist(), doubted.columns.tolist()) == ([6, 5], [1, 0])


def test_sentences_that_the_model_picked_do_not_bias_a_corrected_share():
    """They are the likeliest ones here, so that leaving them out of the corpus would lower the share."""
    truth, probabilities = population(600, 0.2, np.random.default_rng(0))
    picked = np.argsort(-probabilities)[:60]
    codes = np.full((600, 1), -1, np.int8)
    codes[picked] = truth[picked, None]
    project = Project(project_of({"A": codes}, 600, ["fair"]).corpus.with_picked(picked))
    shares = []
    for seed in range(200):
        audited = edited(project, edits.start_audit(probabilities[:, None], 100, seed))
        coded = codes.copy()
        coded[audited.audit.rows] = truth[audited.audit.rows, None]
        audited = audited.with_corpus(codings={"A": Coding.of(coded)})
        shares.append(compare_groups(audited, None).shares.value.item())
    assert np.mean(shares) == pytest.approx(truth.mean(), abs=0.005)
    assert np.delete(truth, picked).mean() < truth.mean() - 0.05
