import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics.pairwise import polynomial_kernel

from lvm_core.arrays import MISSING
from lvm_core.corpus.codebook import codebook_of
from lvm_core.errors import InputError
from lvm_core.evaluation.scores import score
from lvm_core.models.baselines import svm
from lvm_core.models.latent.tokens import join_pairs
from lvm_core.models.settings import ModelSettings
from lvm_core.models.training import train
from tests.evaluation.corpora import planted

BASELINES = "svm-words", "svm-bigrams", "slda"


def fit(name, texts, codes):
    codes = np.array(codes, np.int8)
    return train(
        texts, codes, np.arange(len(texts)), codebook_of("abc"[: codes.shape[1]]), ModelSettings(name)
    )


def test_the_written_out_features_are_the_degree_two_kernel():
    generator = np.random.default_rng(0)
    vectors = generator.random((9, 6)) * (generator.random((9, 6)) < 0.5)
    features = svm.quadratic_features(csr_array(vectors), join_pairs(*np.triu_indices(6))).toarray()
    np.testing.assert_allclose(features @ features.T + 1, polynomial_kernel(vectors, degree=2, gamma=1))


@pytest.mark.parametrize("name", BASELINES)
def test_a_baseline_learns_planted_words_despite_missing_codes_and_is_calibrated(name):
    corpus, test = planted(documents=30), planted(documents=30, seed=1)
    codes = corpus.training_codes()
    codes[::2, 0] = MISSING
    model, truth = fit(name, corpus.units.texts, codes), test.training_codes()
    probabilities = model.scorer.predict_proba(test.units.texts)
    assert score(truth, probabilities >= model.thresholds).categories.f1.min() > 0.8
    assert probabilities.mean(axis=0) == pytest.approx(truth.mean(axis=0), abs=0.07)


@pytest.mark.parametrize("name", ["svm-words", "svm-bigrams"])
def test_an_svm_learns_what_only_a_pair_of_words_says(name):
    texts = ["post office", "post war", "cold war", "cold office"]
    codes = [[1], [0], [1], [0]]
    assert fit(name, texts * 12, codes * 12).predict(texts).tolist() == codes


@pytest.mark.parametrize("name", BASELINES)
@pytest.mark.parametrize("texts", [["money talks", "the", "fair play"], ["the", "of", ""], ["money"]])
def test_a_baseline_survives_having_almost_nothing_to_learn_from(name, texts):
    model = fit(name, texts, [[1, 0, MISSING], [0, 0, MISSING], [0, 0, MISSING]][: len(texts)])
    probabilities = model.scorer.predict_proba(["money", "", "unheard words"])
    assert np.isfinite(probabilities).all()
    assert not (probabilities >= model.thresholds)[:, 1:].any()


def test_too_many_pairs_of_words_are_refused(monkeypatch):
    monkeypatch.setattr(svm, "MAX_PRODUCTS", 100)
    corpus = planted()
    with pytest.raises(InputError, match="Use svm-bigrams"):
        fit("svm-words", corpus.units.texts, corpus.training_codes())
