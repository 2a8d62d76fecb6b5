import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtWidgets import QAbstractButton, QFileDialog

from lvm_core.importing.corpus import read_corpus
from lvm_core.study.project import Project
from lvm_core.study.study import Study
from lvm_gui.main_window import MainWindow
from lvm_gui.theme import theme
from tests.encoder.real import require_encoder


@pytest.fixture(scope="session")
def themed(qapp):
    theme.install("light")


@pytest.fixture
def errors():
    """What background tasks have raised. A test that expects an error takes it out."""
    return []


@pytest.fixture
def encoders(monkeypatch):
    """Those that the window finds on this computer by itself: none, and the user declines any."""
    present = set()
    monkeypatch.setattr(
        "lvm_core.study.choosing.is_present", lambda name: name in present or Path(name).is_dir()
    )
    monkeypatch.setattr("lvm_gui.dialogs.encoder.confirm", lambda *_: False)
    return present


@pytest.fixture
def small_encoder(encoders):
    require_encoder()
    encoders.add("small")


@pytest.fixture
def window(qtbot, themed, errors, encoders):
    threads = set(threading.enumerate())
    window = MainWindow()
    window.workspace.tasks.failed.connect(errors.append)
    window.training.set_automatic(False)
    window.resize(1366, 768)
    window.show()
    window.activateWindow()
    yield window
    qtbot.waitUntil(window.close, timeout=60_000)  # It waits for any export.
    window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if errors:
        raise errors[0]
    assert {thread for thread in threading.enumerate() if not thread.daemon} <= threads


@pytest.fixture
def settle(qtbot, window):
    """Call it to wait until the window has nothing left to do."""

    def wait():
        calm = 0
        while calm < 3:
            qtbot.wait(1)
            calm = calm + 1 if window.workspace.tasks.idle else 0
            qtbot.waitUntil(lambda: window.workspace.tasks.idle, timeout=300_000)

    return wait


@pytest.fixture
def example(window, settle):
    """The workspace, with the example and its trained model open."""
    window.workspace.requested.emit("example")
    settle()
    window.workspace.show_document(0)
    return window.workspace


@pytest.fixture
def open_panel(window, settle):
    def show(title):
        window.side.show_panel(title)
        settle()
        return window.side.panels[title]

    return show


@pytest.fixture
def load(window, settle, tmp_path):
    """Call it with the text of a coded table to open that, and get the workspace."""

    def open_table(table, train=False):
        path = tmp_path / "table.csv"
        path.write_text(table, encoding="utf-8")
        window.workspace.open(Study.new(Project(read_corpus([path]).corpus)))
        if train:
            window.training.train()
        settle()
        return window.workspace

    return open_table


@pytest.fixture
def answer(monkeypatch):
    """Call it with what the user types into the next question, or the file that they choose."""

    def prepare(text):
        monkeypatch.setattr("lvm_gui.actions.code.ask_for_text", lambda *_: str(text))
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(text), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(text), ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(text))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(text)], ""))

    return prepare


@pytest.fixture
def press(window, settle):
    """Call it with the text of a button that is on show."""

    def click(text, within=window):
        [found] = [b for b in within.findChildren(QAbstractButton) if b.isVisible() and b.text() == text]
        found.click()
        settle()

    return click


@pytest.fixture
def click_cell(qtbot, settle):
    def click(view, row, column):
        place = view.visualRect(view.model().index(row, column)).center()
        qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place)
        settle()

    return click
