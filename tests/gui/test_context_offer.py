"""Which model the window uses: the question about the download, stand-ins, and the user's own choice."""

from dataclasses import replace

import pytest
from huggingface_hub import constants

from lvm_core.encoder import choices
from lvm_core.encoder.cache import cache_size
from lvm_core.encoder.files import locate
from lvm_core.errors import InputError
from lvm_core.study import choosing
from lvm_core.study.edits import settings as edits
from lvm_gui.dialogs.changes import ChangesDialog
from lvm_gui.dialogs.settings import SettingsDialog

THINGS = {"money": 1, "wages": 1, "profits": 1, "rivers": 0, "songs": 0, "clouds": 0}
TABLE = "document,text,wealth\n" + "".join(
    f"{name},{name} spoke of {thing}.,{code}\n"
    for name in ("Ann", "Bob", "Cy", "Di", "Ed")
    for thing, code in THINGS.items()
)
GERMAN = "document,text,Geld\n" + "".join(
    f"{name},{name} hat gestern mit uns lange über {thing} gesprochen und das war nicht schlecht.,{code}\n"
    for name in ("Anna", "Bernd")
    for thing, code in {"das Geld": 1, "die Lieder": 0}.items()
)


@pytest.fixture
def offline(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)


@pytest.fixture
def reply(window, monkeypatch):
    """Call it with the user's answer to every question about a download. Returns those that get asked."""

    def prepare(agrees):
        questions = []
        monkeypatch.setattr(
            "lvm_gui.dialogs.encoder.confirm", lambda _, text, *__: questions.append(text) or agrees
        )
        return questions

    return prepare


def model_of(workspace):
    return workspace.run.model.settings.name, choosing.encoder_of(workspace.run.model.settings)


def test_a_refusal_is_asked_for_once_and_can_be_taken_back(window, load, press, reply, qtbot):
    questions = reply(False)
    workspace = load(TABLE, train=True)
    press("Train", window.toolbar)
    assert (len(questions), model_of(workspace)) == (1, ("lvm", None))
    assert "24 MB" in questions[0]
    press("A more accurate model…")
    assert len(questions) == 2


def test_a_download_that_fails_leaves_the_first_model(load, offline, reply, errors):
    reply(True)
    assert model_of(load(TABLE, train=True)) == ("lvm", None)
    assert isinstance(error := errors.pop(), InputError)
    assert "internet connection" in str(error)


def test_german_is_offered_the_multilingual_encoder(load, reply):
    questions = reply(False)
    load(GERMAN, train=True)
    assert "multilingual" in questions[0]


def test_after_the_download_the_best_model_is_used_unasked(
    window, load, press, reply, encoders, small_encoder, monkeypatch
):
    questions = reply(True)
    encoders.clear()
    monkeypatch.setattr("lvm_core.encoder.files.download", lambda name, _: encoders.add(name))
    workspace = load(TABLE, train=True)
    assert model_of(workspace) == ("lvm-context", "small")
    assert (workspace.project.settings.name, workspace.study.undo_label) == ("lvm", None)
    assert model_of(load(TABLE, train=True)) == ("lvm-context", "small")
    assert len(questions) == 1


def test_a_model_that_the_user_chose_stays(window, load, settle, press, encoders, small_encoder, tmp_path):
    encoders.clear()
    workspace = load(TABLE, train=True)
    encoders.add("small")
    press("A more accurate model…")
    changes = window.findChild(ChangesDialog)
    assert changes.table.table.header[1:3] == ["F1 before\nlvm", "F1 now\nlvm-context"]
    press("Go back to lvm", changes)
    press("Train", window.toolbar)
    assert model_of(workspace) == ("lvm", None)


def test_the_large_encoder_is_offered_resumes_and_is_shown_beside_the_small(
    qtbot, window, load, settle, press, reply, answer, encoders, small_encoder, monkeypatch, tmp_path
):
    """The small encoder's files play the large one."""
    monkeypatch.setitem(choices.NAMED, "large", choices.NAMED["small"]._replace(cost=10**6))
    monkeypatch.setattr("lvm_core.encoder.encoder.encoding_seconds", lambda *_: 180)
    monkeypatch.setattr("lvm_gui.actions.model.is_present", lambda _: False)

    def endless(_name, progress):
        while True:
            progress(0.5)

    monkeypatch.setattr("lvm_core.encoder.files.download", endless)
    questions, workspace = reply(True), load(TABLE, train=True)
    answer(path := tmp_path / "study.lvmproj")
    workspace.requested.emit("save")
    settle()
    window.model_status.offer.click()
    qtbot.waitUntil(lambda: choosing.STAND_IN in workspace.run.remarks, timeout=60_000)
    assert model_of(workspace) == ("lvm-context", "small")
    assert "about 3 minutes" in questions[0]
    assert " MB" in questions[0]

    load(TABLE)
    monkeypatch.setattr("lvm_core.encoder.files.download", lambda name, _: encoders.add(name))
    window.training.set_automatic(True)
    window.welcome.project_chosen.emit(path)
    qtbot.waitUntil(lambda: window.findChild(ChangesDialog) is not None, timeout=60_000)
    settle()
    assert (model_of(workspace), len(questions)) == (("lvm-context", "large"), 1)
    header = window.findChild(ChangesDialog).table.table.header
    assert header[1:3] == ["F1 before\nsmall encoder", "F1 now\nlarge encoder"]


def test_the_settings_of_the_encoder(window, load, settle, press, answer, small_encoder, tmp_path):
    (folder := tmp_path / "my encoder").mkdir()
    for file in locate()[0][:2]:
        (folder / file.name).write_bytes(file.read_bytes())
    workspace = load(TABLE)
    workspace.apply(edits.set_settings(replace(workspace.project.settings, name="lvm-context")))
    press("Train", window.toolbar)
    assert cache_size() > 0

    workspace.requested.emit("settings")
    settle()
    dialog = window.findChild(SettingsDialog)
    dialog.tabs.setCurrentIndex(1)
    press("Clear", dialog)
    assert cache_size() == 0
    answer(folder)
    dialog.encoder.setCurrentText("Another")
    press("Folder…", dialog)
    dialog.words_alone.click()
    press("Save and train", dialog)
    settings = workspace.run.model.settings
    assert (settings.encoder, settings.in_sentence_vectors) == (str(folder), False)
