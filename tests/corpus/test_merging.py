import numpy as np
import pytest

from lvm_core.corpus.building.builder import CorpusBuilder
from lvm_core.corpus.building.parts import join_sentences, split_documents
from lvm_core.corpus.codebook import Category, codebook_of
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.corpus import Corpus, Document
from lvm_core.corpus.passages import Memo
from lvm_core.errors import InputError


def add_corpus(base, added):
    builder = CorpusBuilder(base)
    builder.add(added, "The added material")
    return builder.build(base.language)


def coding(*rows):
    return Coding.of(np.array(rows, np.int8))


BASE = Corpus(
    split_documents([Document("d", "One.\n\nTwo.")], "en"),
    (Category(4, "Justice"),),
    {"Ann": coding([1], [-1])},
    {"year": ["1999", "1999"]},
    (Memo("Unsure", 0, 0, 4),),
).with_picked([0])


def test_rows_stay_and_the_same_sentence_gains_codes():
    sentences = join_sentences(["New.", "Two.", "Three."], ["e", "d", "d"], ["1", "d:2", "d:3"])
    codings = {"ann": coding([1, 0], [0, 1], [-1, -1]), "Bob": coding([0, 0], [1, 1], [1, 0])}
    added = Corpus(
        sentences,
        codebook_of(["wealth", "justice "]),
        codings,
        {"Year": ["2000", "", ""]},
        (Memo("Hm", 1, 0, 4),),
    ).with_picked([2])
    corpus = add_corpus(BASE, added)
    assert corpus.units.texts == ["One.", "Two.", "New.", "Three."]
    assert corpus.units.documents == [Document("d", "One.\n\nTwo. Three."), Document("e", "New.")]
    assert corpus.categories == (Category(4, "Justice"), Category(5, "wealth"))
    assert corpus.codings["Ann"].blind.tolist() == [[1, -1], [1, 0], [0, 1], [-1, -1]]
    assert corpus.codings["Bob"].blind.tolist() == [[-1, -1], [1, 1], [0, 0], [0, 1]]
    assert corpus.variables == {"year": ["1999", "1999", "2000", ""]}
    assert (corpus.unit_memos, corpus.picked) == ({0: "Unsure", 1: "Hm"}, {0, 3})


def test_a_new_document_keeps_its_paragraphs():
    corpus = add_corpus(BASE, Corpus(split_documents([Document("e", "Go.\n\nStop.")], "en")))
    assert (corpus.units.documents[1].text, corpus.units.texts[2:]) == (
        "Go.\n\nStop.",
        ["Go.", "Stop."],
    )


def test_adding_a_corpus_to_itself_changes_nothing():
    corpus = add_corpus(BASE, BASE)
    assert (corpus.units, corpus.categories, corpus.unit_memos) == (
        BASE.units,
        BASE.categories,
        BASE.unit_memos,
    )
    assert corpus.codings["Ann"].blind.tolist() == [[1], [-1]]


def test_conflicts_are_errors():
    with pytest.raises(InputError, match="“d:1” of document “d” was given before with another text"):
        add_corpus(BASE, Corpus(join_sentences(["Other."], ["d"], ["d:1"])))
    with pytest.raises(
        InputError, match="“Ann” has coded sentence “d:1” before, and differently for “Justice”"
    ):
        add_corpus(BASE, Corpus(BASE.units, BASE.categories, {"Ann": coding([0], [0])}))


def test_each_document_is_split_in_its_own_language():
    german = (
        "Am 21. Juni hat die Regierung beschlossen, dass alle Bürger gehört werden müssen und wählen dürfen."
    )
    assert split_documents([Document("de", german)], "en").texts == [german]
