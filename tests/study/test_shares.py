from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression

from lvm_core.analysis.groups import compare_groups
from lvm_core.analysis.variables import grouping_variables, usual_variables, weight_variables, weights_of
from lvm_core.corpus.coding import Coding
from lvm_core.errors import InputError
from lvm_core.evaluation.intervals import Estimate
from lvm_core.evaluation.shares.audited import Sample, audited_shares, tuned_weight
from lvm_core.evaluation.shares.calibrated import calibrated_shares
from lvm_core.evaluation.shares.calibration import calibrate
from lvm_core.evaluation.shares.counted import counted_shares
from lvm_core.evaluation.shares.grouping import Grouping, difference
from lvm_core.study.edits import codebook as edits_codebook
from lvm_core.study.edits import coding as edits_coding
from lvm_core.study.edits import settings as edits
from lvm_core.study.project import Project
from lvm_core.study.suggestions import least_sure, most_doubted
from lvm_core.tables.groups import advice_of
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
    return audited_shares(*arguments, general).estimate


def model_of(project, probabilities):
    probabilities, truth = np.array(probabilities, float), project.corpus.scoring_codes()
    predicted = (probabilities > 0.5).astype(np.int8)
    return SimpleNamespace(
        categories=project.corpus.categories, predicted=predicted, probabilities=probabilities, truth=truth
    )


def partly_coded(truth, coded, per_document=20, **variables):
    codes = np.where(coded, truth, -1)[:, None]
    return project_of({"A": codes}, len(truth), ["fair"], per_document, **variables)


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
    grouping, covered, widths = Grouping(np.arange(3000) % 2, 2, np.arange(3000) // 100), [], []
    for _ in range(300):
        shares = generator.uniform(0.1, 0.7, 30).repeat(100) + np.tile([0.1, 0], 1500)
        found, loadings = counted_shares(generator.random(3000) < shares, grouping, general=True)
        sides = [Estimate(*found.at(group)) for group in range(2)]
        paired, apart = difference(*sides, grouping.correlation(loadings, 0, 1)), difference(*sides)
        covered.append(paired.low <= 0.1 <= paired.high)
        widths.append((paired.high - paired.low) / (apart.high - apart.low))
    assert np.mean(covered) >= 0.93
    assert np.mean(widths) < 0.55


def test_intervals_hold_for_a_category_that_clusters_in_few_documents():
    generator = np.random.default_rng(5)
    document_of, covered = np.arange(400) // 40, []
    for _ in range(500):
        rates = np.where(generator.random(10) < 0.08, 0.35, 0.01)
        codes = generator.random(400) < rates[document_of]
        found = counted_shares(codes, Grouping(document_of % 2, 2, document_of), general=True).estimate
        gap = difference(*(Estimate(*found.at(group)) for group in range(2)))
        covered.append([found.low[0] <= 0.08 * 0.35 + 0.92 * 0.01 <= found.high[0], gap.low <= 0 <= gap.high])
    assert np.mean(covered, axis=0).min() >= 0.92


def test_the_calibration_is_a_logistic_regression():
    truth, probabilities = population(30_000, 0.2, np.random.default_rng(0))
    found = calibrate(probabilities, truth.astype(np.int8))
    expected = (
        LogisticRegression(C=1e6).fit(found.features[:, 1:], truth).predict_proba(found.features[:, 1:])
    )
    assert found.rates == pytest.approx(expected[:, 1], abs=0.005)


def test_a_model_that_gives_too_many_codes_makes_no_difference_between_the_halves():
    generator, coded, figures = np.random.default_rng(6), np.arange(2000) < 1000, []
    for _ in range(60):
        truth, probabilities = population(2000, generator.beta(4, 16, 100).repeat(20), generator)
        project = partly_coded(truth, coded, half=np.where(coded, "coded", "other").tolist())
        model = model_of(project, np.sqrt(probabilities)[:, None])
        these, general = (compare_groups(project, model, ["half"], general=own) for own in (False, True))
        hidden, (share, low, high), gap = (
            truth[~coded].mean(),
            these.shares.at(1, 0),
            general.difference(0, 1),
        )
        inflation = model.predicted[~coded].mean() - hidden
        figures.append(
            [inflation, share - hidden, low <= hidden <= high, high - low, gap.low[0] <= 0 <= gap.high[0]]
        )
    inflation, bias, covered, width, alike = np.mean(figures, axis=0)
    assert (inflation > 0.1, abs(bias) < 0.003, width < 0.06) == (True, True, True)
    assert min(covered, alike) >= 0.92
    assert these.hand_coded[:, 0].tolist() == [1000, 0]


def test_a_difference_that_the_model_cannot_see_is_found_in_the_hand_codes():
    generator, rows = np.random.default_rng(7), np.arange(8000)
    truth = generator.random(8000) < np.where(rows < 4000, 0.4, 0.1)
    project = partly_coded(truth, rows % 100 < 20, side=["a"] * 4000 + ["b"] * 4000)
    gap, low, high = (
        compare_groups(project, model_of(project, np.full((8000, 1), 0.3)), ["side"]).difference(0, 1).at(0)
    )
    assert gap == pytest.approx(0.3, abs=0.04)
    assert 0.2 < low < 0.3 < high


@pytest.mark.parametrize(
    ("coded", "advice"),
    [
        (np.arange(400) < 0, "Code about 100 random sentences blind, in 5 documents at least."),
        (np.arange(400) % 16 == 0, "Code about 30 more random sentences blind."),
        (np.arange(400) < 60, "Code some random sentences blind, in 2 more documents at least."),
    ],
)
def test_without_enough_hand_codes_there_is_no_interval_and_no_difference(coded, advice):
    truth = np.arange(400) % 3 == 0
    project = partly_coded(truth, coded, side=["a"] * 200 + ["b"] * 200)
    groups = compare_groups(project, model_of(project, 0.1 + 0.8 * truth[:, None]), ["side"])
    assert np.isfinite(groups.shares.value).all()
    assert np.isnan([*groups.shares.low.ravel(), *groups.difference(0, 1).value]).all()
    assert advice_of(groups, [0]).endswith(advice)


def test_units_that_the_model_picked_do_not_skew_a_calibrated_share():
    truth, probabilities = population(2000, 0.05, np.random.default_rng(8))
    sample, picked = np.arange(2000) % 5 == 0, np.zeros(2000, bool)
    picked[np.argsort(-probabilities * ~sample)[:80]] = True
    plain = partly_coded(truth, sample)
    reviewed = Project(partly_coded(truth, sample | picked).corpus.with_picked(np.flatnonzero(picked)))
    first, second = (
        compare_groups(own, model_of(own, probabilities[:, None])).shares for own in (plain, reviewed)
    )
    np.testing.assert_equal(first, second)
    whole = Project(partly_coded(truth, True).corpus.with_picked(np.flatnonzero(picked)))
    assert compare_groups(whole, None).shares.value.item() == pytest.approx(truth.mean())


def test_a_child_is_never_estimated_above_its_parent():
    project = project_of(sentences=40, categories=["child", "parent"])
    child, parent = project.corpus.categories
    project = project.with_corpus(categories=(replace(child, parent=parent.id), parent))
    assert compare_groups(project, model_of(project, [[0.4, 0.3]] * 40)).shares.value[0] == pytest.approx(0.3)


def test_two_variables_cross_and_weights_count_as_in_a_weighted_mean():
    generator = np.random.default_rng(9)
    truth, weights = generator.random(600) < 0.3, generator.integers(1, 40, 600) / 16
    sex, region = generator.choice(["f", "m"], 600), generator.choice(["north", "south"], 600)
    variables = {
        "sex": sex.tolist(),
        "region": region.tolist(),
        "wt": [f"{w}".replace(".", ",") for w in weights],
    }
    project = partly_coded(truth, True, 1, **variables)
    groups = compare_groups(project, None, ["sex", "region"], weight="wt")
    assert groups.names == ["f · north", "f · south", "m · north", "m · south"]
    own = (sex == "m") & (region == "north")
    share, low, high = groups.shares.at(2, 0)
    assert share == pytest.approx(np.average(truth[own], weights=weights[own]))
    kish = weights[own].sum() ** 2 / (weights[own] ** 2).sum()
    assert high - low == pytest.approx(2 * 1.96 * np.sqrt(share * (1 - share) / kish), rel=0.08)
    assert (weight_variables(project.corpus), grouping_variables(project.corpus)) == (
        ["wt"],
        ["sex", "region"],
    )
    with pytest.raises(InputError, match="not a number"):
        weights_of(project.corpus, "sex")


def test_weighted_intervals_hold_with_a_model_and_with_an_audit():
    generator, covered = np.random.default_rng(11), []
    weights, everything = generator.lognormal(0, 0.7, 1000), np.ones(1000, bool)
    grouping = Grouping(np.zeros(1000, int), 1, np.arange(1000), weights)
    for _ in range(400):
        truth, probabilities = population(1000, np.where(weights > 1.5, 0.4, 0.15), generator)
        sample, share = audit_of(truth, 300, generator), np.average(truth, weights=weights)
        codes = np.where(np.isin(np.arange(1000), sample.rows), truth, -1).astype(np.int8)
        calibrated = calibrated_shares(
            codes, calibrate(probabilities, codes, weights), everything, grouping, False
        )
        found = calibrated.estimate, corrected(probabilities, sample, grouping, general=False)
        covered.append([own.low[0] <= share <= own.high[0] for own in found])
    assert np.mean(covered, axis=0).min() >= 0.92


def test_identifiers_are_not_offered_and_single_people_are_not_picked():
    people = range(30)
    corpus = project_of(
        sentences=30,
        per_document=1,
        contact=[f"p{n % 3}@example.org" for n in people],
        born_on=[f"19{50 + n}-01-02" for n in people],
        dob=[f"19{50 + n}-01-02" for n in people],
        x=[f"51.{8444 + n % 5}" for n in people],
        who=[f"Person {chr(65 + n)}" for n in people],
        year=[str(2000 + n) for n in people],
        sex=["f", "m"] * 15,
    ).corpus
    assert grouping_variables(corpus) == usual_variables(corpus) == ["year", "sex"]
    few = project_of(speaker=["Ann Field"] * 3 + ["Bob Marsh"] * 3).corpus
    assert (grouping_variables(few), usual_variables(few)) == (["speaker"], [])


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
    alone = compare_groups(project, None, ["party"])
    assert alone.names == ["Left", "Right", "(not given)"]
    np.testing.assert_equal(alone.shares.value[:, 0], [0.5, np.nan, np.nan])
    np.testing.assert_equal(alone.document_shares([0])[:, 0], [0.5, np.nan])
    groups = compare_groups(project, model_of(project, [[1], [0], [1], [0], [1], [0]]), ["party"])
    assert groups.shares.value[:, 0] == pytest.approx([2 / 3, 0.5, 0], abs=0.01)
    assert (groups.rows_with(0, 0).tolist(), groups.hand_coded[:, 0].tolist()) == ([0, 2], [2, 0, 0])


def test_numbers_and_dates_make_a_time_line():
    project = project_of(
        year=["10", "9", "100"] * 2, day=["2011-07", "2010-01-01", "2012-01-01", ""] + [""] * 2
    )
    assert compare_groups(project, None, ["year"]).times.tolist() == [9, 10, 100]
    assert compare_groups(project, None, ["day"]).times[:3] == pytest.approx([2010, 2011.5, 2012], abs=0.01)


def test_an_audit_corrects_the_shares_once_all_of_it_is_coded():
    known = [[1]] * 10 + [[-1]] * 30
    project = project_of({"A": known}, 40, ["fair"], side=["known"] * 10 + ["most"] * 28 + ["few"] * 2)
    given = model_of(project, np.ones((40, 1)))
    project = edited(project, edits.start_audit(np.full((40, 1), 0.9), 300, seed=0))
    rows = project.audit.rows
    assert sorted(rows) == list(range(10, 40))
    project = edited(project, edits_coding.mark_read(rows[1:], "A", blind=True))
    assert project.audit.rows_to_code(project.corpus, None).tolist() == [rows[0]]
    assert not compare_groups(project, given).audited.any()
    project = edited(
        project, edits_coding.set_no_value(rows[0], "A", blind=False), edits_codebook.add_category("new")
    )
    groups = compare_groups(project, model_of(project, np.ones((40, 2))), ["side"])
    assert groups.audited.tolist() == [[True, False]] * 3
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
