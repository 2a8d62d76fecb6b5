"""No ordinary act discards what the user has made."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox

from lvm_core.errors import InputError
from lvm_core.study import exporting
from lvm_core.study.study import recoverable
from lvm_gui.dialogs.importing.dialog import ImportDialog
from lvm_gui.dialogs.messages import confirm
from lvm_gui.main_window import MainWindow


def open_file(window, settle, answer, path):
    answer(path)
    window.workspace.requested.emit("open")
    settle()
    if dialog := window.findChild(ImportDialog):
        dialog.import_button.click()
        settle()


def test_open_makes_a_new_project_and_closing_keeps_it(window, example, settle, answer, tmp_path):
    (tmp_path / "speech.txt").write_text("It is new.", encoding="utf-8")
    open_file(window, settle, answer, tmp_path / "speech.txt")
    assert list(example.corpus.units.texts) == ["It is new."]
    window.close()
    assert len(recoverable()) == 1


def test_closing_waits_for_an_export(qtbot, window, example, answer, monkeypatch, tmp_path):
    release, write = threading.Event(), exporting.export_codes
    monkeypatch.setattr(exporting, "export_codes", lambda *what: release.wait() and write(*what))
    answer(tmp_path / "codes.csv")
    example.requested.emit("export")
    closed_at_once = window.close()
    release.set()
    qtbot.waitUntil(lambda: not window.isVisible(), timeout=60_000)
    assert (closed_at_once, (tmp_path / "codes.csv").exists()) == (False, True)


def test_an_export_that_fails_keeps_the_window_open(window, example, settle, answer, errors, tmp_path):
    answer(tmp_path / "no such folder" / "codes.csv")
    example.requested.emit("export")
    window.close()
    settle()
    assert isinstance(errors.pop(), InputError | OSError)
    assert window.isVisible()
    assert window.findChild(QMessageBox)


def test_the_ready_model_leaves_a_way_back_also_after_reopening(
    window, example, settle, press, answer, tmp_path
):
    own = example.run.probabilities
    example.requested.emit("ready_model")
    settle()
    assert example.run.revision is None
    example.requested.emit("undo")
    settle()
    assert np.array_equal(example.run.probabilities, own)

    answer(tmp_path / "study.lvmproj")
    for action in "ready_model", "ready_model", "save", "example":
        example.requested.emit(action)
        settle()
    open_file(window, settle, answer, tmp_path / "study.lvmproj")
    assert example.run.revision is None
    press("Go back to your model")
    assert np.array_equal(example.run.probabilities, own)


def test_the_window_starts_where_its_data_folder_cannot_be_made(qtbot, themed, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("LVM_HOME", str(tmp_path / "file" / "home"))
    window = MainWindow()
    qtbot.addWidget(window)
    window.show()
    qtbot.waitUntil(lambda: window.workspace.tasks.idle)
    assert window.welcome.isVisible()
    assert not window.findChild(QMessageBox)
    assert window.close()


@pytest.mark.parametrize(("clicked", "agreed"), [("Download", True), ("Do without", False)])
def test_a_question_has_both_its_answers(window, clicked, agreed):
    shown = []

    def reply():
        message = window.findChild(QMessageBox)
        buttons = {button.text(): button for button in message.buttons() if button.isVisible()}
        shown.extend(buttons)
        buttons[clicked].click() if clicked in buttons else message.reject()

    QTimer.singleShot(0, reply)
    assert confirm(window, "May I?", "Download", "Do without") is agreed
    assert sorted(shown) == ["Do without", "Download"]
