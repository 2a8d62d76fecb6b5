"""Whatever the user does, in whatever order, raises nothing but plain refusals and leaves no thread."""

import os
import random
import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractButton,
    QColorDialog,
    QComboBox,
    QDialog,
    QFileDialog,
    QMessageBox,
    QPushButton,
    QTableView,
    QWidget,
)

from lvm_core.corpus.corpus import Unit
from lvm_core.errors import InputError
from lvm_core.study.edits import codebook as edits_codebook
from lvm_core.study.edits.documents import set_unit
from lvm_core.study.opening import EXAMPLE_TABLE
from lvm_gui.actions.file import open_paths
from lvm_gui.dialogs.changes import ChangesDialog
from lvm_gui.dialogs.codebook.editor import CodebookDialog
from lvm_gui.reader.deleting import DeleteDialog
from lvm_gui.reader.memos import MemoDialog

SEEDS = range(int(os.environ.get("LVM_WALKS", "3")))
STEPS = 150
QUICK_DIALOGS = ChangesDialog, CodebookDialog, DeleteDialog, MemoDialog
# These would use the network, end the walk, or restyle the whole application for the tests that follow.
LEFT_OUT = {
    "public_corpus",
    "quit",
    "presentation",
    "system",
    "light",
    "dark",
}


class Walker:
    def __init__(self, qtbot, window, folder, seed):
        self.qtbot, self.window, self.workspace = qtbot, window, window.workspace
        self.random = random.Random(seed)
        self.speech = folder / "speech.txt"
        self.speech.write_text(
            "📌 Free speech is fair. New <b>investment</b> makes hot tea.\n\nOK.", encoding="utf-8"
        )

    def step(self):
        moves = [self.action] * 4 + [self.in_panel] * 5 + [self.key] * 4
        moves += [self.in_dialog] * 2 + [
            self.train,
            self.recut,
            self.cancel,
            self.edit_codebook,
            self.undo,
            self.open,
            self.type,
            self.dialog,
        ]
        self.random.choice(moves)()
        self.qtbot.wait(self.random.choice([0, 1, 5, 40]))

    def action(self):
        name = self.random.choice(sorted(set(self.window.commands) - LEFT_OUT))
        self.workspace.requested.emit(
            "example" if name == "start_coding" and self.random.random() < 0.5 else name
        )

    def in_panel(self):
        side = self.window.side
        if self.random.random() < 0.25:
            side.setCurrentIndex(self.random.randrange(side.count()))
        kinds = QAbstractButton, QComboBox, QTableView
        parts = [
            w for w in side.findChildren(QWidget) if isinstance(w, kinds) and w.isVisible() and w.isEnabled()
        ]
        part = self.random.choice(
            [*parts, self.window.reader.view, self.window.reader.legend, self.window.documents.view]
        )
        if isinstance(part, QAbstractButton):
            part.click()
        elif isinstance(part, QComboBox):
            part.setCurrentIndex(self.random.randrange(min(max(part.count(), 1), 4)))
        else:
            place = QPoint(
                *(self.random.randrange(1, max(2, side)) for side in part.viewport().size().toTuple())
            )
            self.qtbot.mouseClick(part.viewport(), Qt.MouseButton.LeftButton, pos=place)

    def key(self):
        keys = [
            Qt.Key.Key_Down,
            Qt.Key.Key_Left,
            Qt.Key.Key_Right,
            Qt.Key.Key_End,
            Qt.Key.Key_Return,
            Qt.Key.Key_Space,
            Qt.Key.Key_PageDown,
            *"01239yn/",
        ]
        held = [Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier]
        for modifier in self.random.choices(held, k=self.random.randrange(4)):
            self.qtbot.keyClick(self.window.reader.view, self.random.choice(keys[:3]), modifier)
        self.qtbot.keyClick(self.window.reader.view, self.random.choice(keys))
        if self.window.reader.finder.isVisible():
            self.qtbot.keyClick(self.window.reader.finder.text, Qt.Key.Key_Return)

    def recut(self):
        workspace = self.workspace
        if self.random.random() < 0.4:
            workspace.apply_large(set_unit(self.random.choice(list(Unit))))
        else:
            workspace.requested.emit(self.random.choice(["split", "join", "leave_out", "bring_back"]))

    def train(self):
        self.workspace.requested.emit("train")

    def cancel(self):
        self.window.task_status.cancel.click()

    def undo(self):
        self.workspace.requested.emit(self.random.choice(["undo", "undo", "redo"]))

    def edit_codebook(self):
        ids = [category.id for category in self.workspace.corpus.categories]
        choices = [edits_codebook.add_category(f"new {self.random.random()}")]
        if len(ids) > 1:
            choices += [edits_codebook.delete_category(ids[0]), edits_codebook.merge_categories(*ids[-2:])]
            choices.append(edits_codebook.move_category(ids[-1], ids[0]))
        if self.window.has_project:
            self.workspace.apply(self.random.choice(choices))

    def open(self):
        open_paths(self.window, [self.random.choice([self.speech, self.speech, EXAMPLE_TABLE])])

    def type(self):
        self.window.reader.trial.editor.insertPlainText(self.random.choice(["free ", "📌", "market ", "<b>"]))

    def in_dialog(self):
        dialogs = [
            d for d in self.window.findChildren(QDialog) if isinstance(d, QUICK_DIALOGS) and d.isVisible()
        ]
        buttons = [b for d in dialogs for b in d.findChildren(QPushButton) if b.isVisible() and not b.menu()]
        if buttons:
            self.random.choice(buttons).click()
        else:
            self.workspace.requested.emit(self.random.choice(["codebook", "changes", "ready_model", "blind"]))

    def dialog(self):
        for dialog in self.window.findChildren(QDialog):
            if dialog.isVisible():
                confirm = getattr(dialog, "import_button", None)
                confirm.click() if confirm and confirm.isEnabled() else dialog.reject()


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_walk(qtbot, window, example, errors, settle, monkeypatch, tmp_path, seed):
    walker = Walker(qtbot, window, tmp_path, seed)
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: errors.append(error))
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / f"out{walker.random.random()}"), "")
    )
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(walker.speech)], ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(walker.speech), ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: "")
    monkeypatch.setattr(QColorDialog, "getColor", lambda *_: QColor("teal"))
    monkeypatch.setattr(QDialog, "exec", lambda dialog: 0)
    monkeypatch.setattr(QMessageBox, "exec", lambda message: 0)
    monkeypatch.setattr("lvm_gui.actions.code.ask_for_text", lambda *_: "Kim")
    for _ in range(STEPS):
        walker.step()
    qtbot.waitUntil(window.close)
    errors[:] = [error for error in errors if not isinstance(error, InputError)]
    assert errors == []
