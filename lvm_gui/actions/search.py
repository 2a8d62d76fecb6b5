"""The Search menu."""

from lvm_gui.actions.menus import Action, Menu, has_selection, has_units
from lvm_gui.reader.coding import selected_rows
from lvm_gui.reader.cutting import selection
from lvm_gui.window import Window


def _find(window: Window) -> None:
    window.documents.show()
    window.documents.search.text.setFocus()
    window.documents.search.text.selectAll()


def _find_like(window: Window) -> None:
    workspace = window.workspace
    if words := selection(workspace):
        text = workspace.corpus.units.documents[words.document].text[words.start : words.end]
        window.documents.search.find_like(text, selected_rows(workspace))


def _step(window: Window, by: int) -> None:
    if window.centre.shows_map:
        window.centre.switch()
    window.documents.search.step(by)


def _has_hits(window: Window) -> bool:
    return window.workspace.hits is not None


MENU = Menu(
    "&Search",
    [
        Action("find", "&Search", _find, "Ctrl+F", has_units),
        Action("next_hit", "&Next hit", lambda window: _step(window, 1), "F3; Ctrl+G", _has_hits),
        Action("previous_hit", "&Previous hit", lambda w: _step(w, -1), "Shift+F3; Ctrl+Shift+G", _has_hits),
        Action("more_like_this", "More &like this", _find_like, "Ctrl+Shift+F", has_selection),
        None,
        Action(
            "map",
            "&Map of the corpus",
            lambda window: window.centre.switch(),
            "Ctrl+8",
            has_units,
            lambda window: window.centre.shows_map,
            short="Map",
            tip="Which categories occur together and where, and what recurs in the text that has none.",
        ),
    ],
)
