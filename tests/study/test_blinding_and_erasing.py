import io
import sqlite3
import zipfile
from contextlib import closing

import numpy as np
import pytest

from lvm_core.corpus.building.parts import join_sentences
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.units import Unit
from lvm_core.study import erasing
from lvm_core.study.blinding import Answer
from lvm_core.study.edits import codebook, coding, documents
from lvm_core.study.edits import settings as edits
from lvm_core.study.edits.edit import Edit
from lvm_core.study.edits.memos import set_unit_memo
from lvm_core.study.opening import store_run, stored_run
from lvm_core.study.run import train_run
from lvm_core.study.study import Study
from tests.study.projects import after_import, project_of

ROW = np.array([0])


@pytest.fixture
def study(tmp_path):
    with closing(Study.new(project_of({"A": [[1, 0, 0], [0, 1, 0]] * 6}, 12))) as study:
        study.save_as(tmp_path / "a.lvmproj")
        yield study


def test_what_a_coder_has_seen_outlasts_undoing_reopening_and_a_change_of_unit(study):
    study.set_coder("Kim", blind=False)
    study.apply(set_unit_memo(0, "Hm"))
    study.note_seen(ROW, Answer.MODEL)
    study.undo()
    study.set_coder("Kim", blind=True)
    study.close()
    with closing(Study.open(study.path)) as again:
        assert (again.project.blinding.coder, again.project.blinding.blind) == ("Kim", True)
        for coder in "Kim", "Lee":
            again.apply(coding.mark_read([0, 1], coder, blind=True))
        codings = again.project.corpus.codings
        assert [codings[coder].blind[:2, 0].tolist() for coder in ("Kim", "Lee")] == [[-1, 0], [0, 0]]
        whole = again.project.corpus.in_unit(Unit.DOCUMENT)
        assert again.project.blinding.stays_blind(whole, np.arange(2), "kim").tolist() == [False, True]


def test_what_was_seen_before_anybody_gave_a_name_counts_for_everybody(study):
    study.note_seen(ROW, Answer.CODER)
    assert study.apply(coding.set_no_value(0, "Lee", blind=True)).corpus.codings["Lee"].blind.max() == -1


@pytest.mark.parametrize(("seen", "scored"), [(Answer.CODER, 0), (Answer.MODEL, 1)])
def test_a_consensus_is_scored_unless_the_models_answer_was_seen(study, seen, scored):
    store_run(study, train_run(study.project))
    study.note_seen(ROW, seen)
    corpus = study.apply(coding.settle(0, 0, False, blind=True)).corpus
    assert (corpus.training_codes()[0, 0], corpus.scoring_codes()[0, 0]) == (0, scored)


def everything_in(path):
    """The file's bytes, and those of each model in it unpacked."""
    found = [path.read_bytes()]
    with closing(sqlite3.connect(path)) as database:
        for (data,) in database.execute("SELECT data FROM parts WHERE name GLOB 'piece/*'"):
            if zipfile.is_zipfile(io.BytesIO(data)):
                with zipfile.ZipFile(io.BytesIO(data)) as archive:
                    found += map(archive.read, archive.namelist())
    return b"".join(found).lower()


def with_secret(study, folder):
    secret = Corpus(join_sentences(["Zyxwv is fair.", "Zyxwv told us."], ["Qqname"] * 2, ["1", "2"]))
    study.apply(Edit("Import", lambda project: after_import(project, secret, folder)))


def test_text_that_was_undone_leaves_the_stored_models(study, tmp_path):
    with_secret(study, tmp_path)
    study.apply(coding.set_code(12, "A", 0, True, blind=True))
    run = store_run(study, train_run(study.project))
    assert everything_in(study.path).count(b"zyxwv") > 2
    study.undo()
    study.undo()
    store_run(study, run)  # As from a training that was still under way.
    assert (b"zyxwv" in everything_in(study.path), stored_run(study)) == (False, None)


def test_a_final_deletion_leaves_no_word_of_the_document(study, tmp_path, monkeypatch):
    forgotten = set()
    monkeypatch.setattr(erasing, "forget", forgotten.update)
    with_secret(study, tmp_path)
    for edit in (
        coding.set_code(12, "A", 0, True, blind=True),
        set_unit_memo(12, "Zyxwv seemed upset."),
        edits.ignore_word(1, "Zyxwv"),
        edits.ignore_word(1, "fair"),
        codebook.set_examples(0, ["Zyxwv is fair", "fair", "told off"]),
        documents.rename_document(4, "Qqother"),
    ):
        study.apply(edit)
    store_run(study, train_run(study.project))
    assert erasing.erase_documents(study, [4]) == ["Zyxwv is fair"]
    left = everything_in(study.path)
    assert [word for word in (b"zyxwv", b"qqname", b"qqother") if word in left] == []
    assert {"zyxwv", "Zyxwv told us.", "Zyxwv is fair. Zyxwv told us."} <= forgotten
    assert (study.undo_label, study.project.settings.ignored, len(study.project.corpus)) == (
        None,
        ((1, "fair"),),
        12,
    )


def test_an_empty_study_needs_no_room_in_the_data_folder(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("LVM_HOME", str(tmp_path / "file"))
    with closing(Study.new()) as study, pytest.raises(ValueError, match="data folder: could not be written"):
        study.apply(codebook.add_category("fair"))
