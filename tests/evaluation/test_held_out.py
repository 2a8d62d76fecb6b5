from dataclasses import replace

import numpy as np
import pytest

from lvm_core.arrays import MISSING
from lvm_core.corpus.coding import Coding
from lvm_core.errors import InputError
from lvm_core.evaluation.comparison import Design, compare
from lvm_core.evaluation.learning import Outlook, learning_curve
from lvm_core.models.catalogue import KINDS
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import Cancelled, Progress
from tests.encoder.real import require_encoder
from tests.evaluation.corpora import corpus_of, planted

LVM = ModelSettings()
EVERY_MODEL = [
    pytest.param(ModelSettings(name, paper=paper, sweeps=60), id=name + " paper" * paper)
    for name in KINDS
    for paper in (False, True)
    if name != "dictionary" and (not paper or "paper" in KINDS[name].settings)
]


def held_out(corpus, settings=LVM, **design):
    return compare(corpus, [settings], Design(**design)).trials[settings.name].repeats[0]


def recoded(corpus, rows, codes):
    changed = corpus.training_codes()
    changed[rows] = codes
    return replace(corpus, codings={"A": Coding.of(changed)})


@pytest.mark.parametrize("settings", EVERY_MODEL)
def test_changing_a_documents_codes_changes_none_of_its_predictions(settings):
    if KINDS[settings.name].needs_encoder:
        require_encoder()
    corpus = planted(documents=6, length=15)
    rows = corpus.units.rows_of(2)
    changed = recoded(corpus, rows, 1 - corpus.training_codes()[rows])
    before, after = (held_out(version, settings, folds=2) for version in (corpus, changed))
    own = before.fold_of[rows[0]]
    assert np.array_equal(before.probabilities[rows], after.probabilities[rows])
    assert np.array_equal(before.predicted()[rows], after.predicted()[rows])
    others = before.fold_of != own
    assert not np.array_equal(before.probabilities[others], after.probabilities[others])


def test_a_text_of_the_test_fold_is_left_out_of_training_however_it_is_spelled():
    corpus = corpus_of(
        {"A": [1, 0, 1, 0]}, "aabb", ["Zebra crossing", "red lamp", "zebra  CROSSING", "old road"]
    )
    held = held_out(corpus)
    assert held.repeated.tolist() == [0, 2]
    assert not held.probabilities.any()


def test_nothing_to_train_on_is_refused():
    with pytest.raises(InputError, match="Nothing is left to train on"):
        held_out(corpus_of({"A": [1, 0]}, texts=["same", "same"]))


def test_uncoded_rows_of_a_coded_document_are_predicted_and_uncoded_documents_are_not():
    corpus = planted()
    held = held_out(recoded(corpus, np.r_[0:25], MISSING))
    assert (held.predicted()[:20] == MISSING).all()
    assert (held.predicted()[20:] != MISSING).all()


def test_a_hand_set_threshold_changes_its_own_category_alone():
    held = held_out(planted())
    moved = held_out(planted(), thresholds={1: 1e-9}).predicted()
    assert np.array_equal(moved[:, 1], held.probabilities[:, 1] >= 1e-9)
    assert moved[:, 1].sum() > held.predicted()[:, 1].sum()
    assert np.array_equal(moved[:, [0, 2]], held.predicted()[:, [0, 2]])


def test_a_test_corpus_is_matched_by_name_and_its_texts_are_not_trained_on():
    corpus, other = planted(noise=0), planted(seed=1, noise=0)
    codes = np.vstack([other.training_codes(), corpus.training_codes()[:3]])[:, [1, 0, 2]]
    texts = other.units.texts + corpus.units.texts[:3]
    test = corpus_of({"Z": codes}, texts=texts, names=["Justice", "wealth", "liberty"])
    comparison = compare(corpus, [LVM], Design(test=test, coder="A"))
    f1 = comparison.assess()["lvm"].categories.f1.value
    assert f1[:2].min() > 0.95
    assert np.isnan(f1[2])
    assert comparison.repeated == tuple(("speech 0-0", f"s{row}") for row in range(3))
    assert "honour; liberty" in comparison.notes[-1]


def test_folds_by_sentence_are_repeated_and_optimistic():
    comparison = compare(planted(), [LVM], Design(4, by_sentence=True, repeats=3))
    assert len({held.fold_of.tobytes() for held in comparison.trials["lvm"].repeats}) == 3
    assert comparison.description == "4 folds by sentence, dealt 3 times"
    assert "optimistic" in comparison.optimism


def test_a_comparison_can_be_cancelled():
    def report(done, _message):
        if done > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        compare(planted(), [LVM], Design(), Progress(report))


def test_the_learning_curve_ends_at_the_held_out_score():
    corpus = planted(documents=10, length=8, noise=0)
    curve = learning_curve(corpus, LVM, Design())
    f1 = [scores.macro.f1.value for scores in curve.assessments]
    assert curve.sentences == (8, 16, 32, 48, 64)
    assert curve.documents == (1, 2, 4, 6, 8)
    assert f1[0] < f1[-1] == compare(corpus, [LVM], Design()).assess()["lvm"].macro.f1.value


def test_the_learning_curve_tells_whether_more_coding_would_help():
    assert learning_curve(planted(30, 60), LVM, Design(2)).outlook is Outlook.LEVEL
    assert learning_curve(planted(4, 20), LVM, Design(2)).outlook is Outlook.UNCLEAR
    words = np.random.default_rng(0).integers(400, size=800)
    rare = corpus_of({"A": words % 4 == 0}, np.arange(800) % 20, [f"w{w} n{n}" for n, w in enumerate(words)])
    assert learning_curve(rare, LVM, Design(2)).outlook is Outlook.RISING
