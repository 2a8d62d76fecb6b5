import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QMessageBox

from lvm_core.study.edits import coding as edits_coding
from lvm_core.study.edits import settings as edits
from lvm_core.study.edits.memos import set_unit_memo
from lvm_core.study.study import Study
from lvm_gui import libraries
from lvm_gui.dialogs.importing.dialog import ImportDialog
from lvm_gui.dialogs.messages import show_error
from lvm_gui.reader.page import Page


def until_cancelled(progress):
    while True:
        progress(0.5)


def start_endless_training(window):
    workspace = window.workspace
    workspace.apply(edits.set_settings(replace(workspace.project.settings, name="lvm-gibbs", sweeps=10**6)))
    workspace.requested.emit("train")


def test_a_cancelled_result_never_lands(window, settle):
    landed, dropped, release = [], [], threading.Event()
    begun = threading.Event()
    task = window.workspace.tasks.start(
        lambda _: begun.set() or release.wait(), landed.append, dropped=dropped.append
    )
    begun.wait()
    task.cancel()
    release.set()
    settle()
    assert (landed, dropped) == ([], [True])


def test_a_task_replaces_the_one_with_its_key(window, settle):
    landed, tasks = [], window.workspace.tasks
    tasks.start(until_cancelled, landed.append, key="same")
    tasks.start(lambda _: "second", landed.append, key="same")
    settle()
    assert landed == ["second"]


def test_reading_goes_on_during_training_and_cancel_keeps_the_old_model(qtbot, window, example, settle):
    run = example.run
    start_endless_training(window)
    example.show_document(3)
    view = window.reader.view
    qtbot.waitUntil(lambda: any(view.marks.highlights(row) for row in view.rows.tolist()), timeout=60_000)
    assert example.tasks.is_running("train")
    window.task_status.cancel.click()
    settle()
    assert example.run is run
    qtbot.waitUntil(lambda: not window.task_status.isVisible())


def test_closing_during_training_leaves_no_thread(qtbot, window, example):
    start_endless_training(window)
    qtbot.waitUntil(lambda: "Training" in [thread.name for thread in threading.enumerate()])
    window.close()
    assert "Training" not in [thread.name for thread in threading.enumerate()]


def test_an_edit_starts_training_again(qtbot, window, example):
    window.training.set_automatic(True)
    example.apply(edits_coding.correct(0, "Kim", example.categories[0].id, True))
    assert example.results.out_of_date
    qtbot.waitUntil(lambda: not example.results.out_of_date, timeout=120_000)
    assert example.earlier is not None


def test_an_unexpected_error_is_shown_with_its_details_and_the_work_stays(window, example, settle, errors):
    example.apply(set_unit_memo(0, "kept"))
    example.tasks.start(lambda _: 1 / 0)
    settle()
    message = window.findChild(QMessageBox)
    assert isinstance(errors.pop(), ZeroDivisionError)
    assert "Your work is saved" in message.text()
    assert "ZeroDivisionError" in message.detailedText()
    assert example.corpus.unit_memos == {0: "kept"}
    show_error(window, ZeroDivisionError())
    assert window.findChildren(QMessageBox) == [message]


@pytest.mark.qt_no_exception_capture
def test_an_error_while_laying_out_is_reported_and_ends_nothing(window, example, monkeypatch):
    reported = []
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: reported.append(kind))
    monkeypatch.setattr(Page, "guess_heights", lambda page: [][0])
    window.reader.view.resize(500, 300)
    assert set(reported) == {IndexError}


def test_an_import_does_not_outlive_its_project(window, example, settle, press, answer, tmp_path):
    (tmp_path / "speech.txt").write_text("It is new.", encoding="utf-8")
    answer(tmp_path / "speech.txt")
    press("Add documents")
    assert window.findChild(ImportDialog).isVisible()
    example.open(Study.new())
    assert not any(dialog.isVisible() for dialog in window.findChildren(ImportDialog))


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setattr(libraries.sys, "platform", "linux")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(libraries, "_loads", lambda library: "cursor" not in library)
    assert libraries.missing_libraries().endswith("apt-get install libxcb-cursor0")


CLOSE_WHILE_TRAINING = """
from dataclasses import replace
from PySide6.QtCore import QTimer
from lvm_core.study.edits.settings import set_settings
from lvm_gui import startup

def start(start=startup.start):
    window = start()
    workspace = window.workspace

    def train():
        workspace.apply(set_settings(replace(workspace.project.settings, name="lvm-gibbs", sweeps=10**6)))
        for action in "manual", "train":
            workspace.requested.emit(action)
        QTimer.singleShot(1000, lambda: print(workspace.tasks.is_running("train"), window.close()))

    workspace.opened.connect(lambda: QTimer.singleShot(0, train))
    workspace.requested.emit("example")
    return window

startup.start = start
raise SystemExit(startup.run([]))
"""


def test_closing_during_training_ends_the_process():
    ended = subprocess.run(
        [sys.executable, "-c", CLOSE_WHILE_TRAINING], capture_output=True, text=True, timeout=300
    )
    assert (ended.returncode, ended.stdout) == (0, "True True\n")
    assert "Traceback" not in ended.stderr


def test_no_qt_class_is_left_for_a_task_to_build():
    """In a process of its own, since pyqtgraph has built them all in this one."""
    program = """
from PySide6 import QtCore, QtGui, QtWidgets
from lvm_gui.tasks import Tasks
Tasks()
print("QCalendar" in vars(QtCore), "QMovie" in vars(QtGui), "QWizard" in vars(QtWidgets))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["True"] * 3
