"""The Edit menu."""

from functools import partial

from PySide6.QtGui import QGuiApplication, QKeySequence

from lvm_gui.actions.menus import (
    Action,
    Menu,
    has_project,
    has_selection,
    has_sentences,
    open_dialog,
)
from lvm_gui.widgets.pictures import ask_and_save_picture
from lvm_gui.window import Window

_Key = QKeySequence.StandardKey


def _copy(window: Window) -> None:
    if (row := window.workspace.row) is not None:
        QGuiApplication.clipboard().setText(window.workspace.corpus.units.texts[row])


def _save_picture(window: Window, selected: bool) -> None:
    ask_and_save_picture(window, "Passage", *window.reader.view.picture(selected))


MENU = Menu(
    "&Edit",
    [
        Action(
            "undo",
            lambda window: f"Undo {(window.workspace.study.undo_label or '').lower()}".strip(),
            lambda window: window.workspace.undo(),
            _Key.Undo,
            lambda window: window.workspace.study.undo_label,
        ),
        Action(
            "redo",
            lambda window: f"Redo {(window.workspace.study.redo_label or '').lower()}".strip(),
            lambda window: window.workspace.redo(),
            _Key.Redo,
            lambda window: window.workspace.study.redo_label,
        ),
        None,
        Action("copy", "&Copy the sentence", _copy, "Ctrl+Shift+C", has_selection),
        Action(
            "picture",
            "Save the &sentence as a picture…",
            partial(_save_picture, selected=True),
            "",
            has_selection,
        ),
        Action(
            "page_picture",
            "Save the &page as a picture…",
            partial(_save_picture, selected=False),
            "",
            has_sentences,
        ),
        None,
        Action(
            "codebook",
            "Code&book…",
            partial(open_dialog, "codebook:show_codebook"),
            "Ctrl+B",
            has_project,
            short="Codebook",
            tip="Add, rename, recolour, describe, merge or delete categories.",
        ),
    ],
)
