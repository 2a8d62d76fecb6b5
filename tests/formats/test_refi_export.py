import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from lxml import etree

from lvm_core.corpus.building.parts import split_documents
from lvm_core.corpus.codebook import Category
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.log import MARK, READ, WITHDRAW, Log, acts_of, joined
from lvm_core.corpus.passages import Memo
from lvm_core.corpus.units import Document, Unit, place
from lvm_core.errors import InputError
from lvm_core.exporting.refi import write_refi

TALK = "Title\n📌 All deserve a hearing. It’s <b>fair</b>.\nWe met on Tuesday. Be kind."
CATEGORIES = (
    Category(0, "Values", "<&>"),
    Category(1, "Justice", "What is due", "#112233", ("fair*", "a; b"), 0, "Main"),
    Category(2, "Care", parent=0, one_of="Main", origin="kindness"),
)


def act(kind, words, category, informed=False):
    start = TALK.index(words)
    return acts_of(kind, place([0], start), place([0], start + len(words)), category, informed)


@pytest.fixture
def study():
    documents = [Document("talk", TALK, left_out=((0, 5),)), Document("note", "Never read.")]
    speakers = ["", "Kim", "Kim", "Lee", "Lee", ""]
    corpus = Corpus(
        split_documents(documents, "en"), CATEGORIES, variables={"speaker": speakers}
    ).with_parts()
    read = joined([act(READ, TALK[:-9], category) for category in range(3)])
    acts = {
        "Ann": [
            read,
            act(MARK, "a hearing", 1),
            act(MARK, "fair", 1),
            act(WITHDRAW, "fair", 1, True),
            act(MARK, "met", 2, True),
        ],
        "Bob": [act(MARK, "a hearing", 1), act(MARK, "a hearing", 0), act(MARK, "Title", 2)],
        "model:lvm": [act(MARK, "Be kind.", 2)],
    }
    codings = {
        coder: Coding.from_log(Log().followed_by(joined(own), 1_700_000_000_000), corpus.units, CATEGORIES)
        for coder, own in acts.items()
    }
    start = TALK.index("a hearing")
    memos = (
        Memo("Irony?\x0b", 0, start, start + 9, 1, "Bob"),
        Memo("Recorded late", 1),
        Memo("Twice", 1, coder="Ann"),
        Memo("Too wide?", category=2, coder="Ann"),
        corpus.memo_on(3, "Ask Kim"),
    )
    return replace(corpus, codings=codings, memos=memos).with_picked(np.array([2]))


@pytest.fixture
def exported(study, tmp_path):
    write_refi(tmp_path / "out.qdpx", study)
    return tmp_path / "out.qdpx"


def xml_of(path):
    with zipfile.ZipFile(path) as archive:
        return etree.fromstring(archive.read("project.qde"))


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, change(text))


def marked(corpus, coder):
    names = {category.id: category.name for category in corpus.categories}
    return [
        (corpus.units.documents[p.document].text[p.start : p.end], names[p.category])
        for p in corpus.passages(coder)
    ]


@pytest.mark.parametrize("unit", Unit)
def test_a_study_comes_back_whole(unit, study, read, codes, tmp_path):
    study = study.in_unit(unit)
    write_refi(tmp_path / "out.qdpx", study)
    back = read(tmp_path / "out.qdpx").corpus
    for part in "unit", "categories", "variables", "part_variables", "memos", "picks":
        assert getattr(back, part) == getattr(study, part), part
    assert (back.units.documents, back.units.ids) == (list(study.units.documents), study.units.ids)
    for layer in "blind", "informed":
        assert codes(back, layer) == codes(study, layer)
    for coder in study.codings:
        assert back.passages(coder) == study.passages(coder)


def test_what_is_written_passes_the_schema(study, read, tmp_path, shared_data):
    schema = etree.XMLSchema(file=shared_data / "refi-qda/Project.xsd")
    for corpus in study, read("text\nUncoded\n").corpus, Corpus():
        write_refi(tmp_path / "out.qdpx", corpus)
        schema.assertValid(xml_of(tmp_path / "out.qdpx"))


def test_a_reader_that_goes_by_selections_gets_every_coding(exported):
    """As QualCoder does. It also needs dates, and notes and annotations that differ."""
    root = xml_of(exported)
    users = {user.get("guid"): user.get("name") for user in root.iter("{*}User")}
    codes = {code.get("guid"): code.get("name") for code in root.iter("{*}Code")}
    found, annotations = [], []
    for selection in root.iter("{*}PlainTextSelection"):
        words = TALK[int(selection.get("startPosition")) : int(selection.get("endPosition"))]
        user, given = users.get(selection.get("creatingUser")), [*selection.iter("{*}CodeRef")]
        found += [(user, words, codes[reference.get("targetGUID")]) for reference in given]
        annotations += [(user, words)] * (not given)
    assert sorted(found) == [
        ("Ann", "a hearing", "Justice"),
        ("Ann", "fair", "Justice"),
        ("Ann (informed)", "met", "Care"),
        ("Bob", "Title", "Care"),
        ("Bob", "a hearing", "Justice"),
        ("Bob", "a hearing", "Values"),
        ("model:lvm", "Be kind.", "Care"),
    ]
    assert len({*annotations}) == len(annotations) == 3
    assert all(note.get("creationDateTime") for note in root.iter("{*}Note"))


def test_codes_changed_in_another_program_count(exported, read):
    start = TALK.index("Be kind.")
    rewrite(
        exported,
        lambda text: text.replace(f'startPosition="{start}"', f'startPosition="{start + 3}"').replace(
            'name="Care"', 'name="Kindness"'
        ),
    )
    assert marked(read(exported).corpus, "model:lvm") == [("kind.", "Kindness")]


def test_without_the_record_passages_speakers_and_memos_are_still_there(exported, read):
    rewrite(
        exported, lambda text: text.replace('origin="LVM Explorer"', 'origin="X"').replace("Never", "Edited")
    )
    corpus, summary = read(exported)
    assert (corpus.humans, marked(corpus, "model:lvm")) == (["Ann", "Bob"], [("Be kind.", "Care")])
    assert [(p.making, p.memo) for p in corpus.passages("Ann")] == [
        ("blind", ""),
        ("blind", ""),
        ("informed", ""),
    ]
    assert corpus.variables["speaker"] == ["", "Kim", "Kim", "Lee", "Lee", ""]
    assert {memo.text for memo in corpus.memos} == {
        "Irony?",
        "Recorded late\n\nTwice",
        "Too wide?",
        "Ask Kim",
    }
    assert [(c.parent, c.one_of) for c in corpus.categories] == [(None, ""), (0, "Main"), (0, "Main")]
    assert any("its documents changed" in remark for remark in summary.remarks)


def test_a_documents_earlier_name_stays_behind(study, tmp_path):
    talk, note = study.units.documents
    write_refi(tmp_path / "out.qdpx", study.with_documents([talk._replace(origin="Maria Lopez"), note]))
    with zipfile.ZipFile(tmp_path / "out.qdpx") as archive:
        assert not any(b"Maria" in archive.read(name) for name in archive.namelist())


def test_an_export_of_version_1(read, codes):
    corpus = read(Path(__file__).parent / "samples/version-1.qdpx").corpus
    assert codes(corpus) == {
        "Ann": {"justice": "10.", "care": "001"},
        "Bob": {"justice": "1..", "care": "0.."},
        "model:lvm": {"justice": "..0", "care": "..1"},
    }
    assert codes(corpus, "informed")["Ann"] == {"justice": "0..", "care": "1.."}
    assert (corpus.units.ids, corpus.variables) == (["1", "2", "3"], {"year": ["1999", "1999", "2001"]})
    assert (corpus.unit_memos, corpus.picked) == ({0: "Irony?"}, {1})


def test_a_later_version_is_refused(exported, read):
    rewrite(exported, lambda text: text.replace('"version":2', '"version":3'))
    with pytest.raises(InputError, match="later version"):
        read(exported)
