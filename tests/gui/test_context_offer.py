"""From the offer after training to the two models side by side."""

from dataclasses import replace

import pytest
from huggingface_hub import constants

from lvm_core.encoder.cache import cache_size
from lvm_core.encoder.files import locate
from lvm_core.errors import InputError
from lvm_core.study.edits import settings as edits
from lvm_gui.dialogs.changes import ChangesDialog
from lvm_gui.dialogs.settings import SettingsDialog
from tests.encoder.real import require_encoder

OFFER = "Try the context model"
THINGS = {"money": 1, "wages": 1, "profits": 1, "rivers": 0, "songs": 0, "clouds": 0}
TABLE = "document,text,wealth\n" + "".join(
    f"{name},{name} spoke of {thing}.,{code}\n"
    for name in ("Ann", "Bob", "Cy", "Di", "Ed")
    for thing, code in THINGS.items()
)


@pytest.fixture
def offline(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)


@pytest.mark.parametrize("agrees", [False, True])
def test_without_the_download_the_first_model_stays(example, press, offline, monkeypatch, errors, agrees):
    run, questions = example.run, []
    monkeypatch.setattr(
        "lvm_gui.dialogs.encoder.confirm", lambda _, text, __: questions.append(text) or agrees
    )
    press(OFFER)
    assert "24 MB" in questions[0]
    assert (example.run, example.project.settings.name) == (run, "lvm")
    if agrees:
        assert isinstance(error := errors.pop(), InputError)
        assert "internet connection" in str(error)


def test_the_offer_shows_both_models_and_the_way_back(window, load, settle, press):
    require_encoder()
    workspace = load(TABLE, train=True)
    press(OFFER)
    changes = window.findChild(ChangesDialog)
    assert changes.table.table.header[1:3] == ["F1 before\nlvm", "F1 now\nlvm-context"]

    window.reader.trial.editor.setPlainText("Ann spoke of salaries.")
    settle()
    why = window.side.panels["Why"]
    assert why.words.table.header == ["Word", "Alone", "Previous word", "After it", "In context"]
    assert "salaries (near wages" in why.new_words.text()

    press("Go back to lvm", changes)
    assert workspace.run.model.settings.name == "lvm"


def test_the_settings_of_the_word_vectors(window, load, settle, press, answer, tmp_path):
    require_encoder()
    (folder := tmp_path / "my encoder").mkdir()
    for file in locate():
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
    press("Folder…", dialog)
    dialog.words_alone.click()
    press("Save and train", dialog)
    settings = workspace.run.model.settings
    assert (settings.encoder, settings.in_sentence_vectors) == (str(folder), False)
