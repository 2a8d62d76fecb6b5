"""The context model from a codebook, from marked words, and from codes that say only part of the story."""

from dataclasses import replace

import numpy as np
import pytest

from lvm_core.arrays import MISSING, YES
from lvm_core.corpus.codebook import Category
from lvm_core.corpus.pieces import Pieces
from lvm_core.formats.model_file import model_from_bytes, model_to_bytes
from lvm_core.models.catalogue import make_trainer
from lvm_core.models.context.thresholds import within_evidence
from lvm_core.models.context.trust import support, trust_in, weights_by_trust
from lvm_core.models.model import TrainingSet
from lvm_core.models.settings import ModelSettings
from tests.encoder.real import require_encoder
from tests.models.planted import planted_corpus

TEXTS, CODES, GROUPS = planted_corpus(200)
NO_CODES = np.full_like(CODES, MISSING)
SETTINGS = ModelSettings("lvm-context")
DEFINED = (
    Category(0, "first", "The text is about wealth, cash, prices or earnings."),
    Category(1, "second", "The text is about liberty, independence or free choice."),
    Category(2, "third", "The text is about letters, stamps or parcels."),
)
NAMELESS = tuple(Category(number, str(number)) for number in range(3))
PROBES = ["The river money garden.", "The cloud freedom lemon.", "The table window mirror candle."]
RIGHT = [[True, False], [False, True], [False, False]]


@pytest.fixture(scope="module")
def fit():
    require_encoder()
    trainer, rows = make_trainer(TEXTS, SETTINGS), np.arange(len(TEXTS))

    def fit(categories, codes=NO_CODES, marked=None, count=None):
        training = TrainingSet(rows, codes[:, : len(categories)], GROUPS, categories, marked or Pieces.none())
        return trainer.fit(training.part(rows[:count]))

    return fit


def strongest(model, text, column):
    explanation = model.word_scorer.explain([text])
    return explanation.words[explanation.probability[:, column].argmax()]


@pytest.mark.parametrize("count", [8, 200])
def test_definitions_alone_find_words_that_they_do_not_contain(fit, count):
    model = fit(DEFINED, count=count)
    assert model.predict(PROBES)[:, :2].tolist() == RIGHT
    assert [strongest(model, PROBES[column], column) for column in (0, 1)] == ["money", "freedom"]


def test_names_alone_are_enough(fit):
    assert fit((Category(0, "wealth"), Category(1, "liberty"))).predict(PROBES).tolist() == RIGHT
    assert fit((Category(0, "wealth"),)).predict(PROBES)[:, 0].tolist() == [True, False, False]


def test_a_name_that_says_nothing_gives_no_code(fit):
    assert not fit(tuple(Category(n, f"code {n}") for n in range(3))).predict(TEXTS).any()


def test_an_explanation_shows_what_the_codebook_alone_says(fit):
    before, after = (fit(DEFINED, codes).word_scorer.explain(PROBES) for codes in (NO_CODES, CODES))
    np.testing.assert_allclose(before.defined, before.probability, rtol=1e-3)
    np.testing.assert_allclose(after.defined, before.probability, rtol=1e-3)
    assert not np.allclose(after.probability, after.defined, atol=0.05)


def test_an_example_gives_its_category_also_after_saving(fit):
    seeded = replace(DEFINED[0], examples=("cand*", "pillow rabbit")), *DEFINED[1:]
    texts = [PROBES[2], "The pillow rabbit.", PROBES[1]]
    assert not fit(DEFINED).predict(texts)[:, 0].any()
    model = model_from_bytes(model_to_bytes(fit(seeded)), "memory")
    assert model.predict(texts)[:, 0].tolist() == [True, True, False]
    assert strongest(model, texts[0], 0) == "candle"


def test_what_a_definition_rules_out_does_not_speak_for_it(fit):
    ruled = (
        replace(DEFINED[0], definition="Wealth and cash, but not candles. Do not code mirrors."),
        DEFINED[1],
    )
    assert fit(ruled).predict(PROBES).tolist() == RIGHT


def test_codes_outweigh_misleading_definitions(fit):
    swapped = DEFINED[1], DEFINED[0], DEFINED[2]
    assert fit(swapped).predict(PROBES)[:2, :2].tolist() == RIGHT[1::-1]
    assert fit(swapped, CODES).predict(PROBES)[:, :2].tolist() == RIGHT


def test_marked_words_tell_which_of_two_companions_carries_the_code(fit):
    codes = np.zeros_like(CODES)
    rows = np.flatnonzero(["post office" in text for text in TEXTS])
    codes[rows, 0] = YES
    for word in "post", "office":
        starts = np.array([TEXTS[row].index("post office") for row in rows]) + "post office".index(word)
        marked = Pieces(np.arange(len(rows)), rows, 0 * rows, starts, starts + len(word))
        assert strongest(fit(NAMELESS, codes, marked), "The lemon post office garden.", 0) == word


def test_a_passage_over_several_units_leads_to_the_unit_that_carries_it(fit):
    codes = np.zeros_like(CODES)
    codes[:, 0] = CODES[:, 0].reshape(-1, 2).max(axis=1).repeat(2)
    rows = np.flatnonzero(codes[:, 0])
    marked = Pieces(rows // 2, rows, 0 * rows, 0 * rows, np.array([len(TEXTS[row]) for row in rows]))
    as_passages, as_units = (fit(NAMELESS, codes, each).predict(TEXTS)[:, 0] for each in (marked, None))
    assert (as_passages == CODES[:, 0]).mean() > 0.95 > (as_units == CODES[:, 0]).mean()


def test_a_category_that_was_only_given_learns_against_the_uncoded_text(fit):
    codes = NO_CODES.copy()
    codes[np.flatnonzero(CODES[:, 1])[:12], 1] = YES
    assert (fit(NAMELESS, codes).predict(TEXTS)[:, 1] == CODES[:, 1]).mean() > 0.9


def test_a_child_borrows_from_its_parent(fit):
    codes = CODES.copy()
    codes[:, 2] = MISSING
    codes[[np.flatnonzero(CODES[:, 1])[0], *np.flatnonzero(CODES[:, 1] == 0)[:5]], 2] = [1, 0, 0, 0, 0, 0]
    trees = NAMELESS, (*NAMELESS[:2], replace(NAMELESS[2], parent=1))
    alone, as_child = (fit(tree, codes).scorer.predict_proba(PROBES[1:])[:, 2] for tree in trees)
    assert as_child[0] / as_child[1] > 2 * alone[0] / alone[1]


def test_a_definition_is_set_aside_only_where_its_examples_rank_at_random():
    random = np.random.default_rng(0)
    probabilities = random.random((1000, 4))
    given = np.column_stack([probabilities[:, :2] > 0.97, random.random(1000) < 0.03, np.zeros(1000, bool)])
    assert trust_in(support(probabilities, given)).tolist() == [1, 1, 0, 1]


def test_the_name_takes_the_place_of_a_misleading_definition():
    trusts = weights_by_trust(np.array([20.0, -9, -9]), np.array([15.0, 15, -9]))
    assert np.array(trusts).tolist() == [[1, 0, 0], [0, 1, 0]]


def test_picked_examples_leave_the_share_where_the_definition_put_it():
    require_encoder()
    trainer, rows = make_trainer(TEXTS, SETTINGS), np.arange(len(TEXTS))
    before = trainer.fit(TrainingSet(rows, NO_CODES, GROUPS, DEFINED))
    picks = np.argsort(-before.scorer.predict_proba(TEXTS)[:, 0])[:10]
    codes = NO_CODES.copy()
    codes[picks, 0] = CODES[picks, 0]
    after = trainer.fit(TrainingSet(rows, codes, GROUPS, DEFINED, picked=np.isin(rows, picks)))
    assert after.predict(TEXTS)[:, 0].mean() == pytest.approx(before.predict(TEXTS)[:, 0].mean(), abs=0.1)


def test_few_codes_keep_a_category_from_most_of_the_text():
    probabilities, codes = np.linspace([0.3, 0.3], [1, 1], 1000), np.full((1000, 2), MISSING, np.int8)
    codes[:25] = 0
    codes[:1, 0] = codes[:15, 1] = YES
    shares = (probabilities >= within_evidence(np.full(2, 0.1), probabilities, codes, codes)).mean(axis=0)
    assert shares[0] < 0.1
    assert shares[1] == 1
