"""What every model that highlights words must do."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from lvm_core.arrays import MISSING
from lvm_core.corpus.codebook import codebook_of
from lvm_core.formats.model_file import model_from_bytes, model_to_bytes
from lvm_core.models.catalogue import WORD_MODELS, kind_of, make_trainer
from lvm_core.models.model import TrainingSet
from lvm_core.models.settings import IgnoredWord, ModelSettings
from lvm_core.models.training import train
from lvm_core.progress import Cancelled, Progress
from tests.encoder.real import require_encoder
from tests.models.planted import CATEGORIES, planted_corpus

TEXTS, CODES, GROUPS = planted_corpus(200)
PROBES = ["The garden money.", "", "🙂 Freedom, and the ﬁne profits!", "...", "A river tunnel", "post office"]


@pytest.fixture(params=WORD_MODELS)
def settings(request):
    if kind_of(request.param).needs_encoder:
        require_encoder()
    return ModelSettings(request.param, sweeps=200)


@cache
def fitted(settings):
    return train(TEXTS, CODES, GROUPS, CATEGORIES, settings)


def probed(model):
    return np.vstack([model.scorer.predict_proba(PROBES), model.thresholds])


def test_planted_words_are_the_strongest_triggers(settings):
    model = fitted(settings)
    texts = ["The river money garden.", "The cloud freedom lemon.", "The table window mirror candle."]
    assert model.predict(texts)[:, :2].tolist() == [[True, False], [False, True], [False, False]]
    explanation = model.word_scorer.explain(texts)
    assert [explanation.words[word] for word in explanation.probability.argmax(axis=0)[:2]] == [
        "money",
        "freedom",
    ]


def test_a_sentence_follows_from_its_words_and_every_code_shows_one(settings):
    model, texts = fitted(settings), PROBES + TEXTS[:30]
    explanation = model.word_scorer.explain(texts)
    for part in explanation.alone, explanation.paired, explanation.probability:
        assert ((part >= 0) & (part <= 1)).all()
    by_sentence = np.split(explanation.probability.astype(float), explanation.bounds[1:-1])
    recomputed = [1 - np.prod(1 - words, axis=0) for words in by_sentence]
    np.testing.assert_allclose(model.scorer.predict_proba(texts), recomputed, atol=1e-6)
    given = model.predict(texts)
    triggers = explanation.triggers(given)
    assert set(zip(triggers.sentence, triggers.category, strict=True)) == set(map(tuple, np.argwhere(given)))


def test_offsets_count_code_points(settings):
    explanation = fitted(settings).word_scorer.explain(["🙂 Freedom, ﬁne 𝒳 profits!"])
    assert explanation.words == ["Freedom", "ﬁne", "𝒳", "profits"]
    assert explanation.seen.tolist() == [True, False, False, True]


def test_nonsense_and_empty_texts_get_no_code(settings):
    model = fitted(settings)
    assert not model.predict(["", "?!", "Zxqv blorft wug snarkle"]).any()
    assert model.predict([]).shape == (0, len(CATEGORIES))


def test_a_fit_ignores_the_trainers_other_texts(settings):
    others = ["Zebras love freedom and the tunnel money of a very long sentence about a river tunnel."] * 7
    training = TrainingSet(np.arange(len(TEXTS)) + len(others), CODES, GROUPS, CATEGORIES)
    model = make_trainer(others + TEXTS, settings).fit(training)
    np.testing.assert_allclose(probed(model), probed(fitted(settings)), atol=1e-4)
    assert not model.word_scorer.explain(["zebras"]).seen.any()


def test_the_same_seed_gives_the_same_model(settings):
    again = train(TEXTS, CODES, GROUPS, CATEGORIES, settings)
    np.testing.assert_array_equal(probed(again), probed(fitted(settings)))


def test_a_saved_model_is_the_same_model(settings):
    model = replace(fitted(settings), description="Où “ça”", remarks=("one",))
    restored = model_from_bytes(model_to_bytes(model), "memory")
    np.testing.assert_array_equal(probed(restored), probed(model))
    np.testing.assert_array_equal(restored.fingerprints, model.fingerprints)
    for name in "settings", "categories", "description", "remarks":
        assert getattr(restored, name) == getattr(model, name)


def test_a_category_added_later_is_not_no_on_earlier_sentences(settings):
    codes = CODES.copy()
    codes[:130, 0] = MISSING
    models = [train(TEXTS, given, GROUPS, CATEGORIES, settings) for given in (codes, np.maximum(codes, 0))]
    missing, as_no = (model.scorer.predict_proba(["The river money garden lemon."])[0, 0] for model in models)
    assert missing > 1.5 * as_no
    assert missing >= models[0].thresholds[0]


def test_an_ignored_word_never_speaks_for_its_category(settings):
    ignoring = fitted(replace(settings, ignored=(IgnoredWord(0, "Profit"), IgnoredWord(99, "freedom"))))
    explanation = ignoring.word_scorer.explain(["profits money freedom"])
    assert explanation.probability[0, 0] == 0
    assert explanation.probability[1, 0] > 0.3
    assert explanation.probability[2, 1] > 0.3


@pytest.mark.parametrize(
    ("texts", "codes"),
    [(["money"], [[1, 0]]), (["", "the"], [[1, 1], [0, 1]]), (["a cat", "a dog"], [[0, -1], [0, -1]])],
)
def test_the_smallest_corpora_give_a_usable_model(settings, texts, codes):
    model = train(texts, np.int8(codes), np.zeros(len(texts), int), codebook_of("ab"), settings)
    assert np.isfinite(probed(model)).all()
    assert (model.thresholds > 0).all()


def test_a_fit_can_be_cancelled(settings):
    def cancel(done, message):
        if done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        train(TEXTS, CODES, GROUPS, CATEGORIES, settings, Progress(cancel))
