"""Retake the pictures in docs/guide/images from the real window, on the example.

Without a screen: `xvfb-run -a -s '-screen 0 1366x768x24' python tools/take_screenshots.py`
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication, QWidget

from lvm_core.analysis.mistakes import find_mistakes
from lvm_gui.dialogs.codebook.editor import CodebookDialog
from lvm_gui.dialogs.codebook.entry import StartDialog
from lvm_gui.reader.coding import mark_read, toggle_code
from lvm_gui.startup import start
from lvm_gui.theme import theme
from lvm_gui.window import Window
from lvm_gui.workspace import Stretch

IMAGES = Path(__file__).parents[1] / "docs" / "guide" / "images"
SIZE = 1366, 740
DEFINITIONS = """Health: Doctors, hospitals, illness and the cost of care.
Education: Schools, teachers, students and college.
Jobs: Work and pay. Examples: wages; unemploy*
Security: War, terrorism and the armed forces."""
PASSAGE = "as much right to information as anyone"
QUERY = "invest* OR jobs"
TRIAL = "Open networks let small inventors compete on fair terms."


def settle(window: Window) -> None:
    calm = 0
    while calm < 30:
        QApplication.processEvents()
        time.sleep(0.01)
        calm = calm + 1 if window.workspace.tasks.idle else 0


def take(window: Window, name: str, part: QWidget | None = None) -> None:
    settle(window)
    (part or window).grab().save(str(IMAGES / f"{name}.png"), quality=0)


def take_codebook(window: Window) -> None:
    window.workspace.requested.emit("codebook")
    settle(window)
    editor = window.findChild(CodebookDialog)
    take(window, "codebook", editor)
    editor.accept()


def take_start(window: Window) -> None:
    window.workspace.requested.emit("start_codebook")
    settle(window)
    dialog = window.findChild(StartDialog)
    dialog.resize(920, 340)
    dialog.entry.text.setPlainText(DEFINITIONS)
    take(window, "start", dialog)
    dialog.reject()


def take_exploring(window: Window) -> None:
    box = window.documents.search.text
    window.workspace.show_document(0)
    box.setText(QUERY)
    take(window, "search", window.reader)
    box.clear()
    window.workspace.requested.emit("map")
    take(window, "map", window.centre)
    window.workspace.requested.emit("map")


def take_coding(window: Window) -> None:
    workspace, units = window.workspace, window.workspace.corpus.units
    columns = {category.name: column for column, category in enumerate(workspace.categories)}
    workspace.set_coding("Coder C", blind=True)
    workspace.show_document(1)
    rows = units.rows_of(1).tolist()
    for row in rows[:3]:
        workspace.select(row)
        mark_read(workspace)
    start = units.documents[1].text.index(PASSAGE)
    workspace.select(rows[3], words=Stretch(1, start, start + len(PASSAGE)))
    toggle_code(workspace, columns["justice"])
    workspace.select(rows[4])
    take(window, "coding", window.reader)


def take_all(window: Window) -> None:
    workspace = window.workspace
    take_start(window)
    workspace.requested.emit("example")
    settle(window)
    take_codebook(window)
    results = workspace.results
    assert results
    columns = {category.name: column for column, category in enumerate(results.categories)}

    rows = workspace.corpus.units.rows_of(0)
    window.reader.trial.editor.setPlainText(TRIAL)
    window.reader.view.reveal(7)
    workspace.select(int(rows[5]), columns["wealth"])
    take(window, "window")

    window.reader.trial.editor.clear()
    for title in "Metrics", "Agreement", "Groups":
        window.side.show_panel(title)
        take(window, title.lower(), window.side)

    window.side.show_panel("Errors")
    false_alarms = find_mistakes(workspace.corpus, results).false_alarms[:, columns["justice"]]
    workspace.show_units("False alarms: justice", np.flatnonzero(false_alarms), columns["justice"])
    take(window, "errors", window.reader)
    take_exploring(window)
    take_coding(window)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["LVM_HOME"] = home  # The user's own layout and projects stay out of the pictures.
        application = QApplication([])
        window = start()
        theme.choose("light")
        window.resize(*SIZE)
        take_all(window)
        window.close()
        application.shutdown()


if __name__ == "__main__":
    main()
