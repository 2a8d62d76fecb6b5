"""A study that has only just begun: a codebook, a few codes, marked words, or examples without any "no"."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lvm_core import LatentValueModel
from lvm_core.arrays import MISSING
from lvm_core.corpus.codebook import Category, codebook_of
from lvm_core.corpus.pieces import Pieces
from lvm_core.models.catalogue import KINDS
from lvm_core.models.settings import ModelSettings
from lvm_core.models.training import train
from tests.benchmarks.few_codes import load, trial
from tests.encoder.real import require_encoder
from tests.models.planted import CATEGORIES, planted_corpus

TEXTS, CODES, GROUPS = planted_corpus()
LVM = ModelSettings()


@pytest.mark.parametrize("name", ["lvm", "svm-bigrams", "slda"])
def test_twenty_five_codes_give_no_category_to_far_too_much(shared_data, name):
    units, codes, categories = load("values-in-ml")
    for seed in range(2):
        given, truth = trial(units, codes, categories, ModelSettings(name), 25, seed)
        assert (given.mean(axis=0) <= 3 * truth.mean(axis=0) + 0.1).all()


@pytest.mark.parametrize("name", [name for name in KINDS if name != "dictionary"])
def test_ones_and_blanks_with_a_stray_nought_do_not_give_the_code_to_everything(name):
    if KINDS[name].needs_encoder:
        require_encoder()
    codes = np.where(CODES == 1, CODES, MISSING)[:200, 1:2]
    codes[codes.argmin()] = 0
    model = train(TEXTS[:200], codes, GROUPS[:200], CATEGORIES[1:2], ModelSettings(name, sweeps=100))
    assert 0 < model.predict(TEXTS[200:]).mean() < 2 * CODES[200:, 1].mean()
    assert any("almost no “no”" in remark for remark in model.remarks)


def test_the_codebooks_words_are_prior_counts():
    categories = (
        Category(0, "Wealth", "Talk of money.", examples=("prof*",)),
        Category(1, "Liberty", "Talk of freedom."),
    )
    model = train(["profits", "a table"], np.full((2, 2), MISSING, np.int8), np.arange(2), categories, LVM)
    explanation = model.word_scorer.explain(["wealth money profits talk freedom table"])
    expected = np.array([[3, 0], [1, 0], [3, 0], [0.5, 0.5], [0, 1], [0, 0]]) / 4
    np.testing.assert_allclose(explanation.probability, expected, atol=1e-6)
    np.testing.assert_allclose(explanation.defined, expected)


def test_an_example_word_counts_however_common_it_is():
    categories = (Category(0, "0", examples=("money", "profits", "freedom")),)
    model = train(TEXTS, np.full((len(TEXTS), 1), MISSING, np.int8), GROUPS, categories, LVM)
    assert (model.predict(TEXTS)[:, 0] == CODES[:, :2].any(axis=1)).all()


def test_codes_outweigh_a_misleading_definition():
    misleading = (replace(CATEGORIES[0], examples=("river", "freedom")), *CATEGORIES[1:])
    model = train(TEXTS, CODES, GROUPS, misleading, LVM)
    assert (model.predict(TEXTS)[:, 0] == CODES[:, 0]).all()


def pieces(*entries):
    return Pieces._make(np.array(entries).T)


def strengths(texts, codes, marked, words):
    model = train(texts, np.int8(codes), np.arange(len(texts)), codebook_of(["0"]), LVM, marked=marked)
    return model.word_scorer.explain([words]).alone[:, 0]


def test_only_the_marked_words_learn_the_code():
    texts, codes = ["The red apple fell", "A quiet night"], [[1], [0]]
    assert (strengths(texts, codes, None, "red apple fell") > 0).all()
    assert (strengths(texts, codes, pieces([0, 0, 0, 8, 13]), "red apple fell") > 0).tolist() == [
        False,
        True,
        False,
    ]
    only_a_stop_word = pieces([0, 0, 0, 0, 3])
    assert (strengths(texts, codes, only_a_stop_word, "red apple fell") > 0).all()


def test_a_code_on_several_sentences_is_one_union():
    texts = [text for n in range(12) for text in (f"money w{n}", f"greetings x{n}", "river bank")]
    codes = [[1], [1], [0]] * 12
    marked = pieces(*([row // 3, row, 0, 0, len(texts[row])] for row in range(36) if row % 3 < 2))
    more = ["greetings friend"] * 3, [[0]] * 3
    copied, joined = (
        strengths(texts + more[0], codes + more[1], own, "money greetings") for own in (None, marked)
    )
    assert copied[1] > 0.4
    assert joined[0] > 0.5 > 0.25 > joined[1]


def test_a_dictionary_counts_words_phrases_and_endings():
    categories = (Category(0, "a", examples=("prof*", "post office")), Category(1, "b", examples=("Free",)))
    model = train(["x"], np.int8([[-1, -1]]), np.arange(1), categories, ModelSettings("dictionary"))
    texts = ["Profits!", "", "office post", "the post office is free", "freedom"]
    assert model.predict(texts).astype(int).tolist() == [[1, 0], [0, 0], [0, 0], [1, 1], [0, 0]]


def test_the_estimator_starts_from_definitions_and_answers_in_data_frames():
    texts = pd.Series(["Money talks.", "Sweet freedom.", "A table."], index=[7, 8, 9])
    model = LatentValueModel(definitions={"wealth": "Money.", "liberty": "Freedom."}).fit(texts)
    expected = pd.DataFrame({"wealth": [1, 0, 0], "liberty": [0, 1, 0]}, texts.index)
    pd.testing.assert_frame_equal(model.codes_frame(texts), expected)
    assert model.triggers_frame(texts)["word"].to_dict() == {7: "Money", 8: "freedom"}
    assert model.probabilities_frame(texts).loc[7, "wealth"] == pytest.approx(0.25)
    model.fit(texts, pd.DataFrame({"Liberty": [0, 1, 0], "furniture": [0, 0, 1]}))
    assert model.categories_ == ["Liberty", "furniture", "wealth"]


def test_the_estimator_needs_codes_or_definitions():
    with pytest.raises(ValueError, match="nothing to learn from"):
        LatentValueModel().fit(["a"], [np.nan])
    with pytest.raises(ValueError, match="2 definitions, but 1 columns"):
        LatentValueModel(definitions={"a": "x", "b": "y"}).fit(["a"], [1])
