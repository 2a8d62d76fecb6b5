"""The method `semcor`, on model-written sentences."""

import numpy as np
import pytest

from lvm_core.attributes.choices import Choices
from lvm_core.attributes.labelling import default_selector, label_phrases
from lvm_core.attributes.lexicon import attribute_shares, named_inventory
from lvm_core.attributes.methods import Setup, make_selector
from lvm_core.attributes.phrases import Phrase
from lvm_core.attributes.prepared import prepare
from lvm_core.attributes.semcor import semcor_selector
from lvm_core.attributes.senses import Senses, Uses, Weights, candidates
from lvm_core.encoder.encoder import load_encoder
from lvm_core.tables.attributes import components
from tests.encoder.real import require_encoder


def labels(text, selector=None):
    return [
        (each.phrase.adjective, *each.attributes)
        for each in label_phrases([text], selector)
        if each.attributes
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("New York built a new bridge.", [("new", "age")]),
        ("We believe in the Great Society and in Social Security.", []),
        ("She sang “Old Man River” twice.", []),
        ("New bridges help. “Old bridges fall,” he said.", [("New", "age"), ("Old", "age")]),
        ("WE NEED NEW BRIDGES.", [("NEW", "age")]),
        ("A long road, and a long war.", [("long", "length"), ("long", "duration")]),
        ("The tea was hot.", [("hot", "temperature")]),
        ("It is a federal court.", []),
    ],
)
def test_names_stay_unmarked_and_the_noun_decides(text, expected):
    assert labels(text) == expected


def test_uses_vote_for_their_own_noun_and_their_own_sentence():
    draws = np.random.default_rng(0).normal(size=(2, 8))
    columns = ["long"] * 6, ["zork", "blip"] * 3, ["length", "duration"] * 3
    senses = Senses(
        Uses(*map(np.array, columns), np.tile(draws, (3, 1))), Weights(np.eye(8)[0], np.eye(9)[2])
    )
    length, duration = map(candidates("long").index, ("length", "duration"))
    by_noun = senses.chances([Phrase("long", "zork"), Phrase("long", "blip")])
    by_sentence = senses.chances([Phrase("long", "thing")] * 2, draws)
    for chances in by_noun, by_sentence:
        assert chances.argmax(axis=1).tolist() == [length, duration]
    selector = semcor_selector(senses, ("duration",), None, "largest", 0)
    assert [each.selected for each in selector.answers([Phrase("long", "zork"), Phrase("long", "blip")])] == [
        (),
        ("duration",),
    ]


def test_with_the_encoder_a_sentence_is_labelled_as_it_is_alone():
    require_encoder()
    selector = prepare(Choices(), ()).selector
    assert selector.encoder is load_encoder()
    assert prepare(Choices(), ()).selector is selector
    texts = ["It was a hard winter for the poor family.", "A light touch, a deep voice and a short run won."]
    together = [each.answer for each in label_phrases(texts, selector)]
    assert together == [each.answer for text in texts for each in label_phrases([text], selector)]
    assert selector.encoder.unread(texts) == []


@pytest.mark.parametrize("method", ["semcor", "wordnet"])
@pytest.mark.parametrize("phrase", ["cold person", "hot debate", "federal court", "old friend"])
def test_only_the_adjectives_own_attributes_are_shown(method, phrase):
    analysis = make_selector(Setup(method)).analyse(Phrase(*phrase.split()))
    shown = {analysis.attributes[at] for at in components(analysis)}
    assert shown <= {*attribute_shares().get(analysis.phrase.adjective, ()), "none"}
    assert "sexual activity" not in shown


def test_a_typed_name_and_an_inventory_without_the_attribute_get_no_answer():
    assert default_selector().analyse(Phrase("New", "York")).answer.selected == ()
    core = make_selector(Setup(inventory=named_inventory("core")))
    assert labels("An important step for a big ship.", core) == [("big", "size")]
