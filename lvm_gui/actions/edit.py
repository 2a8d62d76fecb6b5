"""The Edit menu."""

from functools import partial

from PySide6.QtGui import QGuiApplication, QKeySequence

from lvm_gui.actions.menus import (
    Action,
    Menu,
    has_project,
    has_selection,
    has_units,
    open_dialog,
)
from lvm_gui.reader.cutting import selection
from lvm_gui.widgets.pictures import ask_and_save_picture
from lvm_gui.window import Window

_Key = QKeySequence.StandardKey


def _undo_label(window: Window) -> str:
    return "Change of model" if window.loaded.has_just_replaced else window.workspace.study.undo_label or ""


def _undo(window: Window) -> None:
    if window.loaded.has_just_replaced:
        window.loaded.go_back()
    else:
        window.workspace.undo()


def _copy(window: Window) -> None:
    if words := selection(window.workspace):
        text = window.workspace.corpus.units.documents[words.document].text
        QGuiApplication.clipboard().setText(text[words.start : words.end])


def _save_picture(window: Window, selected: bool) -> None:
    ask_and_save_picture(window, "Passage", *window.reader.view.picture(selected))


MENU = Menu(
    "&Edit",
    [
        Action(
            "undo",
            lambda window: f"Undo {_undo_label(window).lower()}".strip(),
            _undo,
            _Key.Undo,
            _undo_label,
        ),
        Action(
            "redo",
            lambda window: f"Redo {(window.workspace.study.redo_label or '').lower()}".strip(),
            lambda window: window.workspace.redo(),
            _Key.Redo,
            lambda window: window.workspace.study.redo_label,
        ),
        None,
        Action("copy", "&Copy the selected text", _copy, "Ctrl+Shift+C", has_selection),
        Action(
            "picture",
            "Save the &selection as a picture…",
            partial(_save_picture, selected=True),
            "",
            has_selection,
        ),
        Action(
            "page_picture",
            "Save the &page as a picture…",
            partial(_save_picture, selected=False),
            "",
            has_units,
        ),
        None,
        Action(
            "codebook",
            "Code&book…",
            partial(open_dialog, "codebook.editor:show_codebook"),
            "Ctrl+B",
            has_project,
            short="Codebook",
            tip="Define, arrange, merge, import or export the categories.",
        ),
        Action(
            "variables",
            "&Variables…",
            partial(open_dialog, "variables.dialog:show_variables"),
            "Ctrl+Shift+V",
            has_units,
        ),
        Action("memos", "All &memos…", partial(open_dialog, "memos:show_memos"), "", has_project),
    ],
)
