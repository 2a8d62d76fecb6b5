import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest

from lvm_core.corpus.codebook import MAX_CATEGORIES, codebook_of
from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.storage import project_file
from lvm_core.storage.corpus_parts import read_project_corpus, write_project_corpus
from lvm_core.storage.database import connect, uri_of
from lvm_core.study.edits import coding as edits_coding
from lvm_core.study.edits.memos import set_unit_memo
from lvm_core.study.opening import open_study
from lvm_core.study.results import Results
from lvm_core.study.study import Study
from tests.study.projects import contents, project_of

ROWS = 3000
CODER = """
import sys, threading
from pathlib import Path
from lvm_core.study.edits import coding as edits_coding
from lvm_core.study.study import Study

study = Study.open(Path(sys.argv[1]))

def keep_storing():
    for number in range(10**6):
        study.store("run", dict.fromkeys("ab", bytes([number % 256]) * 1_500_000))

threading.Thread(target=keep_storing, daemon=True).start()
for row in range(3000):
    study.apply(edits_coding.set_code(row, sys.argv[2], 0, True, blind=True))
    print(row, flush=True)
"""


@pytest.fixture
def path(tmp_path):
    write_project_corpus(project_of(sentences=ROWS).corpus, tmp_path / "study.lvmproj")
    return tmp_path / "study.lvmproj"


def test_killing_the_process_loses_nothing_that_was_shown_as_done(path):
    for attempt in range(4):
        command = [sys.executable, "-c", CODER, str(path), f"coder {attempt}"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as window:
            done = [window.stdout.readline() for _ in range(3 + 4 * attempt)]
            with pytest.raises(InputError, match="another window"):
                Study.open(path)
            time.sleep(0.003 * attempt)
            window.kill()
            done += window.stdout.readlines()
        with closing(Study.open(path)) as study:
            assert (study.project.corpus.codings[f"coder {attempt}"].blind[: len(done), 0] == 1).all()
            result = study.stored("run")
            assert result is None or result["a"] == result["b"] == result["a"][:1] * 1_500_000
    with closing(Study.open(path)) as study:
        study.store("run", {})
    assert list(path.parent.iterdir()) == [path]
    assert path.stat().st_size < 500_000


def test_on_a_full_disk_the_edit_is_not_made_and_work_goes_on(path, monkeypatch):
    def cramped(*arguments, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 1")  # SQLite then fails just as it does on a full disk.
        return database

    with closing(Study.open(path)) as study:
        study.store("run", {"a": b"old"})
        before = study.project
        monkeypatch.setattr(project_file, "connect", cramped)
        with pytest.raises(InputError, match=r"change was not made\. The disk is full"):
            study.apply(set_unit_memo(0, "long " * 100_000))
        with pytest.raises(InputError, match="disk is full"):
            study.store("run", {"a": bytes(3_000_000)})
        assert (study.project, study.undo_label, study.stored("run")) == (before, None, {"a": b"old"})
        with pytest.raises(InputError, match="disk is full"):
            study.save_as(path.with_stem("other"))
        assert list(path.parent.iterdir()) == [path]
        monkeypatch.setattr(project_file, "connect", connect)
        study.apply(set_unit_memo(1, "room again"))
    assert read_project_corpus(path).unit_memos == {1: "room again"}


def test_an_open_project_can_be_read_but_not_edited_or_replaced(path):
    with closing(Study.open(path)) as study, closing(Study.new(project_of())) as other:
        study.apply(set_unit_memo(0, "mine"))
        for attempt in (
            Study.open,
            other.save_as,
            lambda path: write_project_corpus(other.project.corpus, path),
        ):
            with pytest.raises(InputError, match="another window"):
                attempt(path)
        assert read_project_corpus(path).unit_memos == {0: "mine"}
        assert list(path.parent.iterdir()) == [path]


def test_a_window_of_another_user_is_noticed_before_any_write(path, tmp_path_factory, monkeypatch):
    with closing(Study.open(path)) as ours:
        monkeypatch.setenv("LVM_HOME", str(tmp_path_factory.mktemp("their home")))
        with closing(Study.open(path)) as theirs:
            theirs.apply(set_unit_memo(0, "theirs"))
        with pytest.raises(InputError, match="Another program has changed"):
            ours.apply(set_unit_memo(0, "ours"))
    assert read_project_corpus(path).unit_memos == {0: "theirs"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be deleted")
def test_a_project_whose_file_was_deleted_says_so_and_can_be_rescued(path):
    with closing(Study.open(path)) as study:
        study.apply(set_unit_memo(0, "keep me"))
        path.unlink()
        with pytest.raises(InputError, match="moved or deleted"):
            study.apply(set_unit_memo(1, "lost?"))
        with pytest.raises(InputError, match="another name"):
            study.save_as(path)
        study.save_as(path.with_stem("rescued"))
    assert read_project_corpus(path.with_stem("rescued")).unit_memos == {0: "keep me"}


@pytest.mark.parametrize("copy", [shutil.copyfile, Path.replace])
def test_a_colleagues_copy_laid_over_an_open_project_is_never_written_to(path, copy):
    theirs = Path(shutil.copy(path, path.with_stem("theirs")))
    with closing(Study.open(theirs)) as study:
        study.apply(edits_coding.set_code(0, "Bob", 0, True, blind=True))
    whole = theirs.read_bytes()
    with closing(Study.open(path)) as study:
        study.apply(edits_coding.set_code(1, "Ann", 0, True, blind=True))  # As many edits on each side.
        copy(theirs, path)
        with pytest.raises(InputError, match="Another program has changed"):
            study.apply(edits_coding.set_code(2, "Ann", 0, True, blind=True))
        study.save_as(path.with_stem("rescued"))
    assert path.read_bytes() == whole
    assert read_project_corpus(path.with_stem("rescued")).humans == ["Ann"]


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"\\server\team\a b.lvmproj", "file:////server/team/a%20b.lvmproj"),
        (r"Z:\a.lvmproj", "file:///Z:/a.lvmproj"),
    ],
)
def test_a_network_drive_is_named_without_a_host(path, uri):
    assert uri_of(PureWindowsPath(path)) == uri


def test_save_as_writes_no_hidden_file_and_removes_an_old_draft(path, monkeypatch):
    seen = set()

    def watching(*arguments, **options):
        seen.update(file.name for file in path.parent.iterdir())
        return connect(*arguments, **options)

    path.with_name(".study.lvmproj.draft").write_text("confidential")
    with closing(Study.open(path)) as study:
        monkeypatch.setattr(project_file, "connect", watching)
        study.save_as(path.with_stem("other"))
        study.save_as(path)
    assert seen == {"study.lvmproj", "other.lvmproj"}


def test_a_later_version_is_refused_untouched(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute(f"PRAGMA user_version = {project_file.VERSION + 1}")
    data = path.read_bytes()
    with pytest.raises(InputError, match="later version"):
        Study.open(path)
    assert path.read_bytes() == data


def test_damage_anywhere_is_refused_untouched_or_is_harmless(tmp_path):
    path, project = tmp_path / "small.lvmproj", project_of({"A": np.ones((300, 3))}, 300)
    write_project_corpus(project.corpus, path)
    whole, refused = path.read_bytes(), 0
    places = [*range(0, 130, 3), *np.random.default_rng(0).integers(len(whole), size=200)]
    flipped = [whole[:at] + bytes([whole[at] ^ 0x21]) + whole[at + 1 :] for at in places]
    for data in [b"", b"text,id\n" * 99, whole[:50], whole[:-4096], whole[:-1000], *flipped]:
        path.write_bytes(data)
        try:
            with closing(Study.open(path)) as study:
                assert contents(study.project) == contents(project)
        except InputError as error:
            refused += 1
            assert "small.lvmproj" in str(error)
        assert (path.read_bytes(), list(tmp_path.iterdir())) == (data, [path])
    assert refused > 50


def test_an_edit_gets_in_between_the_pieces_of_a_result(path, monkeypatch):
    monkeypatch.setattr(project_file, "PIECE", 5000)
    with closing(Study.open(path)) as study:
        size = path.stat().st_size
        storing = threading.Thread(target=study.store, args=("run", {"a": bytes(300_000)}))
        storing.start()
        while path.stat().st_size == size and storing.is_alive():
            time.sleep(0.001)
        study.apply(edits_coding.set_code(0, "A", 0, True, blind=True))
        assert study._file.part("result/run") is None
        storing.join()
        assert study.stored("run") == {"a": bytes(300_000)}


def test_more_categories_than_a_model_can_learn_are_no_damage(tmp_path):
    corpus = Corpus(categories=codebook_of(f"code {number}" for number in range(MAX_CATEGORIES + 1)))
    write_project_corpus(corpus, tmp_path / "a.lvmproj")
    assert read_project_corpus(tmp_path / "a.lvmproj").categories == corpus.categories


def test_a_deleted_memo_does_not_stay_in_the_file(path):
    with closing(Study.open(path)) as study:
        study.apply(set_unit_memo(0, "confidential " * 2000))
        study.undo()
    assert b"confidential" not in Path(path).read_bytes()


@pytest.mark.parametrize("version", range(1, project_file.VERSION + 1))
def test_a_file_of_each_version_opens_with_its_highlights(version, tmp_path):
    sample = Path(__file__).with_name("samples") / f"version-{version}.lvmproj"
    path = Path(shutil.copy(sample, tmp_path))
    with closing(Study.open(path)) as study:
        assert path.read_bytes() == sample.read_bytes()
        before = contents(study.project)
        study.apply(set_unit_memo(5, "This writes it in today's version."))
        study.undo()
    study, run = open_study(path)
    study.close()
    assert contents(study.project) == before
    project, corpus = study.project, study.project.corpus
    assert (corpus.units.texts[0], corpus.unit_memos) == (
        "0: 📌 The rule is fair.",
        {1: "It’s <b>free</b>"},
    )
    assert (corpus.categories[0].colour, corpus.variables["side"][-1], corpus.picked) == (
        "#112233",
        "against",
        {12},
    )
    assert (corpus.scoring_codes()[2].tolist(), corpus.training_codes()[2].tolist()) == ([0, 0], [0, 1])
    assert (project.settings.ignored, project.thresholds, project.quoted) == (((0, "rule"),), {1: 0.25}, (0,))
    assert (len(project.audit.rows), project.audit.frame.sum(), project.fold_count) == (4, 6, 2)
    results = Results(project, run)
    explanation = results.explain([corpus.units.texts[15]], 15)
    assert not results.out_of_date
    assert explanation.words[explanation.probability[:, 0].argmax()] == "fair"
    assert explanation.sentence_probabilities()[0] == pytest.approx(run.probabilities[15], abs=1e-3)
