import subprocess
import sys
from dataclasses import replace
from hashlib import blake2b

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvm_core.arrays import MISSING
from lvm_core.corpus.codebook import codebook_of
from lvm_core.errors import InputError
from lvm_core.formats.model_file import model_from_bytes, model_to_bytes, write_model
from lvm_core.models.fingerprints import among, fingerprints
from lvm_core.models.latent import variational, warm_up
from lvm_core.models.settings import IgnoredWord, ModelSettings
from lvm_core.models.training import train
from tests.models.planted import CATEGORIES, FILLERS, planted_corpus

TEXTS, CODES, GROUPS = planted_corpus()


def fit(name="lvm", texts=TEXTS, codes=CODES, **settings):
    categories = CATEGORIES if codes.shape[1] == 3 else codebook_of(map(str, range(codes.shape[1])))
    groups = np.arange(len(texts)) // 20
    return train(texts, codes, groups, categories, replace(ModelSettings(name, sweeps=300), **settings))


@pytest.mark.parametrize(("name", "recovers"), [("lvm", True), ("lvm-gibbs", True), ("lvm-words", False)])
def test_only_models_with_pairs_recover_a_planted_pair(name, recovers):
    texts, codes, _ = planted_corpus(seed=1)
    errors = (fit(name, sweeps=3000).predict(texts) != codes).mean(axis=0)
    assert errors[:2].max() < 0.01
    assert errors[2] < 0.02 if recovers else errors[2] > 0.1


def test_the_previous_word_is_marked_across_stop_words():
    model, text = fit(), "The garden post of the office river."
    triggers = model.word_scorer.explain([text]).triggers(model.predict([text]))
    strongest = triggers.probability.argmax()
    assert text[triggers.previous_start[strongest] : triggers.end[strongest]] == "post of the office"


def test_a_word_without_a_known_pair_speaks_alone_and_an_unseen_one_is_silent():
    explanation = fit().word_scorer.explain(["money zebra freedom"])
    np.testing.assert_array_equal(explanation.paired, explanation.alone)
    assert not explanation.probability[1].any()


def test_an_ignored_word_does_not_speak_through_the_next_one():
    explanation = fit(ignored=(IgnoredWord(2, "post"),)).word_scorer.explain(["post office"])
    assert explanation.paired[1, 2] == explanation.alone[1, 2]


def test_missing_codes_are_as_if_those_sentences_were_absent():
    codes = CODES.copy()
    codes[:200, 0] = MISSING
    paper = {"paper": True, "alpha": 0.2, "gamma": 0.9}
    partly, alone = fit(codes=codes, **paper), fit(texts=TEXTS[200:], codes=CODES[200:, :1], **paper)
    np.testing.assert_allclose(*(m.scorer.predict_proba(TEXTS)[:, 0] for m in (partly, alone)), atol=1e-5)


@pytest.mark.parametrize("name", ["lvm", "lvm-gibbs"])
def test_sixty_four_categories_with_many_codes_on_a_sentence(name):
    codes = np.zeros((4, 64), np.int8)
    codes[0, :20] = codes[1] = codes[2, -20:] = codes[3, :5] = 1
    texts = [" ".join(FILLERS), " ".join(FILLERS * 2), " ".join(f"w{n}" for n in range(10)), "two words"]
    model = fit(name, texts, codes, sweeps=20)
    found = model.scorer.predict_proba(texts)
    assert found[2, -20:].min() > found[2, :-20].max()
    assert model.remarks[0].startswith("1 sentence was left out")


@pytest.mark.parametrize("name", ["lvm", "lvm-gibbs"])
def test_each_of_five_hundred_categories_learns_its_own_word(name):
    """More than 8 bits can number, with more states than 16 can. The last text overfills a block."""
    columns = np.arange(1500) % 500
    texts = [f"cue{column} cue{499 - column}" for column in columns]
    codes = np.zeros((1501, 500), np.int8)
    codes[np.arange(1500), columns] = codes[np.arange(1500), 499 - columns] = codes[1500, :70] = 1
    texts.append(" ".join(f"cue{column}" for column in range(70)))
    categories = codebook_of(map(str, range(500)))
    model = train(texts, codes, np.arange(1501), categories, ModelSettings(name, sweeps=20))
    likeliest = np.sort(model.scorer.predict_proba(texts[:500]).argsort(axis=1)[:, -2:])
    assert (likeliest == np.sort(np.column_stack([columns, 499 - columns])[:500])).all()
    with pytest.raises(InputError, match="501 categories"):
        train(
            ["a"],
            np.ones((1, 501), np.int8),
            np.zeros(1, int),
            codebook_of(map(str, range(501))),
            ModelSettings(),
        )


def test_long_sentences_are_tempered_where_length_says_nothing():
    random = np.random.default_rng(0)
    codes = random.integers(2, size=(600, 1), dtype=np.int8)
    hints = [FILLERS[:20], FILLERS[8:]]
    texts = [" ".join(random.choice(hints[code], random.integers(3, 40))) for (code,) in codes]
    assert fit(texts=texts, codes=codes).scorer.tempering.strength >= 0.5


def test_a_category_found_in_one_document_alone_gets_no_threshold_near_zero():
    codes, texts = CODES.copy(), [f"zebra {'owl ' * (n % 5)}{text}" for n, text in enumerate(TEXTS[:20])]
    codes[:, 2] = GROUPS == 0
    model = fit(texts=texts + TEXTS[20:], codes=codes)
    assert model.thresholds[2] > 0.2
    assert not model.predict(TEXTS[20:])[:, 2].any()


def test_the_papers_preset_sweeps_and_leaves_out_long_sentences():
    model = fit("lvm-gibbs", [*TEXTS, "zebra " * 41], np.vstack([CODES, CODES[:1]]), paper=True)
    scorer = model_from_bytes(model_to_bytes(model), "memory").scorer
    alphas, gammas, f1 = scorer.sweep
    assert f1.shape == (5, 5)
    assert f1[alphas.index(model.settings.alpha), gammas.index(model.settings.gamma)] == f1.max() > 0.9
    assert (model.thresholds == 0.5).all()
    assert scorer.trace[-1, 0] == 300
    assert scorer.trace[-1, 1] > scorer.trace[0, 1]
    assert not scorer.explain(["zebra"]).seen.any()
    assert "1 sentence was left out of training, for having over 40 words." in model.remarks


@pytest.mark.parametrize(
    "bad", [{"alpha": 0}, {"gamma": 1}, {"gamma": np.nan}, {"sweeps": 0}, {"burn_in": 1}]
)
def test_impossible_settings_are_refused(bad):
    with pytest.raises(InputError):
        fit(paper=True, **bad)


def test_a_model_recognises_its_sentences():
    model = fit()
    assert among([f" {TEXTS[3].upper()}\n", "Something else"], model.fingerprints).tolist() == [True, False]


def test_warming_up_compiles_the_one_signature_that_fits_use():
    warm_up()
    compiled = list(variational._update.signatures)
    fit()
    assert variational._update.signatures == compiled != []


def test_a_saved_model_predicts_without_numba_or_scikit_learn(tmp_path):
    write_model(fit(), tmp_path / "m.lvm")
    script = (
        "import sys, pathlib; from lvm_core.formats.model_file import read_model;"
        "assert read_model(pathlib.Path(sys.argv[1])).predict(['river money garden'])[0, 0];"
        "assert not {'numba', 'sklearn', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "m.lvm"], check=True)


@given(st.text(st.characters(max_codepoint=130)) | st.text())
def test_a_fingerprint_is_what_stored_models_hold(text):
    plain = "".join(text.casefold().split()).encode("utf-8", "surrogatepass")
    assert fingerprints([text]).tobytes() == blake2b(plain, digest_size=8).digest()
