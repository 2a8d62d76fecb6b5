"""What the context model does beyond the contract that all word models share."""

from dataclasses import replace

import numpy as np
import pytest

from lvm_core.encoder.cache import clear_cache
from lvm_core.encoder.encoder import Encoder
from lvm_core.errors import InputError
from lvm_core.formats.model_file import model_from_bytes, model_to_bytes
from lvm_core.models.context import learning
from lvm_core.models.context.features import Features
from lvm_core.models.settings import ModelSettings
from lvm_core.models.training import train
from tests.encoder.real import require_encoder
from tests.models.planted import CATEGORIES, planted_corpus

TEXTS, CODES, GROUPS = planted_corpus(300)
SETTINGS = ModelSettings("lvm-context")


@pytest.fixture(scope="module")
def model():
    require_encoder()
    return train(TEXTS, CODES, GROUPS, CATEGORIES, SETTINGS)


def test_an_unseen_word_is_judged_by_its_meaning_and_names_its_neighbours(model):
    explanation = model.word_scorer.explain(["The garden cash lemon.", "The garden liberty lemon."])
    assert explanation.seen.tolist() == [True, True, False, True] * 2
    strongest = explanation.probability[:, :2].argmax(axis=0)
    assert [explanation.words[word] for word in strongest] == ["cash", "liberty"]
    assert model.word_scorer.nearest_words("cash")[0] == "money"
    assert model.word_scorer.nearest_words("Liberty")[0] == "freedom"
    assert model.word_scorer.nearest_words("profit") == []


def test_each_part_of_a_word_depends_on_its_own_source_alone(model):
    texts = ["The river post office garden.", "A lemon post office and a violin.", "The river office garden."]
    explanation = model.word_scorer.explain(texts)
    first, elsewhere, unpaired = (n for n, word in enumerate(explanation.words) if word == "office")
    for part, same, other in (
        (explanation.alone, [elsewhere, unpaired], []),
        (explanation.paired, [elsewhere], [unpaired]),
        (explanation.probability, [], [elsewhere, unpaired]),
    ):
        assert all(part[word, 2] == part[first, 2] for word in same)
        assert all(part[word, 2] != part[first, 2] for word in other)
    assert model.predict(["The river post office garden.", "The river office post garden."])[
        :, 2
    ].tolist() == [
        True,
        False,
    ]


def test_a_result_depends_on_neither_its_batch_nor_the_cache(model):
    together = model.scorer.predict_proba(TEXTS[:40])
    clear_cache()
    np.testing.assert_array_equal([model.scorer.predict_proba([text])[0] for text in TEXTS[:40]], together)


def test_the_end_of_a_very_long_text_is_read(model):
    explanation = model.word_scorer.explain(["The river garden lemon. " * 150 + "The cloud money pillow."])
    assert explanation.words[explanation.probability[:, 0].argmax()] == "money"


def test_a_model_refuses_another_encoder(model):
    with pytest.raises(InputError, match="another encoder"):
        replace(model.scorer, encoder_fingerprint="0" * 64).explain(["money"])


def test_word_vectors_alone_encode_no_sentence(monkeypatch):
    require_encoder()
    monkeypatch.delattr(Encoder, "in_sentence")
    model = train(TEXTS, CODES, GROUPS, CATEGORIES, replace(SETTINGS, in_sentence_vectors=False))
    assert model.predict(["The river money garden.", "The river lemon."])[:, 0].tolist() == [True, False]


def test_a_saved_model_spells_out_no_sentence_and_keeps_no_uncoded_word():
    require_encoder()
    secret = "Zelda Quist hid money under yellow boats, Zelda Quist said."
    texts = [secret, secret, "Ottoline walked away.", *TEXTS[:60]]
    codes = np.vstack([[[1, 0, 0], [1, 0, 0], [-1, -1, -1]], CODES[:60]]).astype(np.int8)
    data = model_to_bytes(train(texts, codes, np.arange(63), CATEGORIES, SETTINGS))
    stems, pairs, words, _ = model_from_bytes(data, "memory").scorer.vocabulary
    assert "zelda" in stems
    assert stems == sorted(stems)
    assert "ottoline" not in words
    paired = {stems[number - 1] for number in [*pairs[1:] >> 32, *pairs[1:] & 0xFFFFFFFF]}
    assert "post" in paired
    assert not paired & {"zelda", "quist", "hid", "yellow"}


def test_a_rare_category_is_learned_from_a_sample_of_the_other_units(monkeypatch):
    require_encoder()
    codes = np.int8([[1] if "money" in text and "post" in text else [0] for text in TEXTS])
    whole = train(TEXTS, codes, GROUPS, CATEGORIES[:1], SETTINGS).scorer.predict_proba(TEXTS)
    monkeypatch.setattr(learning, "SAMPLED_UNITS", 50)
    sampled = train(TEXTS, codes, GROUPS, CATEGORIES[:1], SETTINGS).scorer.predict_proba(TEXTS)
    assert 0 < np.abs(sampled - whole).mean() < 0.03
    assert sampled.mean() == pytest.approx(codes.mean(), abs=0.02)


def test_a_unit_of_unseen_words_is_read_by_the_weights_for_other_languages(monkeypatch):
    require_encoder()
    monkeypatch.setattr(Features, "has_word_network", True)
    trained = train(TEXTS, CODES, GROUPS, CATEGORIES, SETTINGS)
    scorer = model_from_bytes(model_to_bytes(trained), "memory").scorer
    assert not scorer.foreign.alone.any()
    texts = ["The river money garden.", "Everybody wants more cash today.", "Everybody sleeps well today."]
    found, at_home = (each.predict_proba(texts) for each in (scorer, replace(scorer, foreign=None)))
    assert (found == at_home).all(axis=1).tolist() == [True, False, False]
    assert (found[:, 0] >= trained.thresholds[0]).tolist() == [True, True, False]
