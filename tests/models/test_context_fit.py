"""The arithmetic of the context model's fit, against independent answers."""

import re
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit
from threadpoolctl import threadpool_info, threadpool_limits

from lvm_core.corpus.codebook import Category
from lvm_core.corpus.pieces import Pieces
from lvm_core.encoder.encoder import load_encoder
from lvm_core.models.context import likelihood
from lvm_core.models.context.coordinates import PENALTIES, Coordinates
from lvm_core.models.context.definitions import directions_of
from lvm_core.models.context.evidence import evidence_of
from lvm_core.models.context.examples import find_examples
from lvm_core.models.context.features import Features
from lvm_core.models.context.likelihood import Likelihood
from lvm_core.models.context.minimise import minimise
from lvm_core.models.context.prior import prior_of
from lvm_core.models.context.reading import read
from lvm_core.models.context.threads import one_blas_thread
from lvm_core.models.context.thresholds import expected_best_f1
from lvm_core.models.model import TrainingSet
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import SILENT
from tests.encoder.real import require_encoder

TEXTS = ["Money talks loudly.", "Money talks, they say.", "A quiet river.", "Fair"]
CATEGORIES = Category(0, "wealth", "Money and profit."), Category(1, "calm", examples=("qui*",))
CODES = np.int8([[1, 0], [1, -1], [0, 1], [0, 1]])
# "Money" and "they say" are marked for the first category. One passage of the second runs over two units.
MARKED = Pieces(*np.array([(0, 1, 0, 0, 5), (1, 1, 0, 13, 21), (2, 2, 1, 2, 14), (2, 3, 1, 0, 4)]).T)
PASSAGES = [[0, 1, 2], [3], [5, 6]], [[8, 9, 10]]
REFUSED = [4, 7, 8, 9, 10], [0, 1, 2, 7]


class Small:
    def __init__(self):
        settings, encoder, rows = ModelSettings("lvm-context"), load_encoder(), np.arange(4)
        training = TrainingSet(rows, CODES, rows, CATEGORIES, MARKED)
        self.features = features = Features(read(TEXTS, settings, encoder, SILENT), rows, training.coded)
        directions = directions_of(CATEGORIES, features, settings, encoder)
        self.prior = prior_of(directions, CATEGORIES, features, rows)
        self.coordinates = Coordinates(features)
        self.likelihood = Likelihood(features, evidence_of(features, training), rows)
        shape = 2, len(self.coordinates.mean_squares)
        self.point = np.random.default_rng(0).normal(0, 0.2, shape).astype(np.float32)

    def evaluate(self, point):
        loss, in_weights = self.likelihood.evaluate(self.coordinates.weights_at(point, self.prior))
        return loss, self.coordinates.gradient(in_weights, self.prior)


@pytest.fixture(scope="module")
def small():
    """Without the chances of a missed or a stray code."""
    require_encoder()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(likelihood, "MISSED", 0)
        patch.setattr(likelihood, "STRAY", 0)
        return Small()


@pytest.mark.parametrize("column", [0, 1])
def test_the_likelihood_sums_over_every_way_for_the_words_to_give_the_codes(small, column):
    features = small.features
    weights = small.coordinates.weights_at(small.point, small.prior).part(column)
    carries = expit(
        weights.bias.astype(float)
        + weights.stem[features.stem_of_form[features.form_of]]
        + weights.pair[features.pair_of]
        + features.alone.floats(features.form_of) @ weights.alone
        + features.in_sentence.floats() @ weights.in_sentence
        + (features.gist.floats() @ weights.gist + weights.length * features.relative_lengths)[
            features.row_of
        ]
        + weights.example * (column == 1) * (np.arange(11) == 8)
    )
    chance = sum(
        np.where(way, carries, 1 - carries).prod()
        for way in map(np.array, product([False, True], repeat=11))
        if not way[REFUSED[column]].any() and all(way[words].any() for words in PASSAGES[column])
    )
    assert small.evaluate(small.point)[0][column] == pytest.approx(-np.log(chance), rel=1e-3)


def test_the_gradient_matches_finite_differences(small):
    point, gradient = small.point, small.evaluate(small.point)[1]
    weights = small.coordinates.weights_at(point, small.prior)._asdict()
    sizes = [weights[term].shape[1] if term in weights else 1 for term in PENALTIES]
    for term in np.split(np.arange(point.shape[1]), np.cumsum(sizes)[:-1]):
        place = term[np.abs(gradient[0, term]).argmax()]
        step = np.where(np.arange(point.shape[1]) == place, np.float32(0.01), np.float32(0))
        difference = (small.evaluate(point + step)[0] - small.evaluate(point - step)[0]) / 0.02
        np.testing.assert_allclose(gradient[:, place], difference, rtol=0.02, atol=2e-3)


def test_the_minimiser_comes_as_low_as_scipys_on_each_problem():
    random = np.random.default_rng(0)
    features = random.normal(size=(200, 30)) * np.geomspace(0.1, 5, 30)
    signs = np.sign(random.normal(size=(3, 30)) @ features.T + random.normal(0, [[2], [5], [20]], (3, 200)))

    def objective(point, signs=signs):
        margins = signs * (point @ features.T)
        loss = np.logaddexp(0, -margins).sum(axis=-1) + np.vecdot(point, point) / 2
        return loss, point - (signs * expit(-margins)) @ features

    found = minimise(objective, np.zeros((3, 30)), 1 + 0.1 * (features**2).sum(axis=0), SILENT, 60)
    lowest = [minimize(objective, np.zeros(30), (own,), jac=True).fun for own in signs]
    np.testing.assert_allclose(objective(found)[0], lowest, rtol=0.02)


def test_the_expected_f1_is_that_of_codes_drawn_from_the_probabilities():
    random = np.random.default_rng(0)
    probabilities = random.beta(0.3, 2, (50_000, 1))
    truth = random.random(probabilities.shape) < probabilities
    chosen = probabilities >= np.linspace(0.05, 0.6, 30)
    best = (2 * (chosen & truth).sum(axis=0) / (chosen.sum(axis=0) + truth.sum())).max()
    assert expected_best_f1(probabilities)[0] == pytest.approx(best, abs=0.01)


FORMS = ["kind", "kindly", "of", "ki", "off"]
EXAMPLES = st.lists(st.sampled_from([*FORMS, "kind*", "o*", "zz"]), min_size=1, max_size=3).map(" ".join)


@given(
    st.lists(st.lists(st.integers(0, 4), max_size=6), max_size=4),
    st.lists(st.lists(EXAMPLES, max_size=3), min_size=1, max_size=3),
)
def test_examples_match_as_regular_expressions_do(units, examples):
    bounds, expected = np.cumsum([0, *map(len, units)]), set()
    for (first, unit), (column, own) in product(zip(bounds[:-1], units, strict=True), enumerate(examples)):
        for example, start in product(own, range(len(unit))):
            stop = start + len(example.split())
            if re.fullmatch(example.replace("*", r"\w*"), " ".join(FORMS[form] for form in unit[start:stop])):
                expected |= {(first + word, column) for word in range(start, stop)}
    form_of = np.array([form for unit in units for form in unit], np.int32)
    assert set(zip(*find_examples(examples, FORMS, form_of, bounds), strict=True)) == expected


def test_the_limit_on_threads_lasts_until_its_last_user_ends():
    def threads():
        return {each["num_threads"] for each in threadpool_info() if "numpy" in each["filepath"]}

    with threadpool_limits(2):
        before, first, second = threads(), one_blas_thread(), one_blas_thread()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert threads() <= {1}
        assert threads() == before
