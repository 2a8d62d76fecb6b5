"""The View menu."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

from lvm_gui.actions.menus import Action, Menu, has_project, has_units
from lvm_gui.preferences import preferences
from lvm_gui.reader.legend import show_alone
from lvm_gui.side_panels import PANELS
from lvm_gui.theme import theme
from lvm_gui.window import Window

_Key = QKeySequence.StandardKey
_PRESENTATION_SCALE = 1.4
_ZOOM_STEP, _ZOOM_RANGE = 1.12, (0.7, 2.5)


def _show_panel(title: str, window: Window) -> None:
    window.side.show_panel(title)
    window.side.tabBar().setFocus()


def _go_back(window: Window) -> None:
    if not window.centre.shows_map and window.reader.let_go():
        return
    if window.centre.shows_map or window.centre.from_map:
        window.centre.switch()
    elif window.workspace.listing or not theme.enlarged:
        window.reader.go_back()
    else:
        _switch_presentation(window)


def _zoom(factor: float, window: Window) -> None:
    view = window.reader.view
    view.zoom = min(max(view.zoom * factor, _ZOOM_RANGE[0]), _ZOOM_RANGE[1])
    view.lay_out()


def _show_alone(window: Window) -> None:
    window.reader.finder.ask("Show only", partial(show_alone, window.workspace))


def _switch_attributes(window: Window) -> None:
    window.workspace.show_attributes = not window.workspace.show_attributes
    window.workspace.legend_changed.emit()


def _switch_presentation(window: Window) -> None:
    presenting = not theme.enlarged
    for part in window.documents, window.toolbar:
        part.setVisible(not presenting)
    window.workspace.noticed.emit("Esc ends the presentation. Alt+↓ opens the next document." * presenting)
    state, full = window.windowState(), Qt.WindowState.WindowFullScreen
    window.setWindowState(state | full if presenting else state & ~full)
    theme.enlarge(_PRESENTATION_SCALE if presenting else 1.0)


def _choose_appearance(choice: str, window: Window) -> None:
    preferences().setValue("appearance", choice)
    theme.choose(choice)


def _appearance(choice: str, text: str) -> Action:
    return Action(choice, text, partial(_choose_appearance, choice), checked=lambda _: theme.choice == choice)


MENU = Menu(
    "&View",
    [
        Action("next_document", "&Next document", lambda w: w.documents.step(1), "Alt+Down", has_units),
        Action(
            "previous_document", "Pre&vious document", lambda w: w.documents.step(-1), "Alt+Up", has_units
        ),
        Action("read", "Go to the te&xt", lambda w: w.reader.view.setFocus(), "Ctrl+L", has_units),
        Action("back", "Close or reopen the &list", _go_back, "Esc", has_project),
        Action("try", "&Try a sentence", lambda w: w.reader.try_sentence(), "Ctrl+K", has_project),
        None,
        *(
            Action(title, title, partial(_show_panel, title), f"Ctrl+{number}", has_project)
            for number, title in enumerate(PANELS, 1)
        ),
        Action(
            "side",
            "Show the side panels",
            lambda window: window.side.setVisible(window.side.isHidden()),
            "Ctrl+0",
            has_project,
            lambda window: not window.side.isHidden(),
        ),
        None,
        Action(
            "show_alone",
            "Show &one category alone…",
            _show_alone,
            "",
            lambda w: w.workspace.corpus.categories,
        ),
        Action(
            "layer",
            "Label &attributes",
            _switch_attributes,
            "",
            has_project,
            lambda w: w.workspace.show_attributes,
        ),
        Action("larger", "La&rger text", partial(_zoom, _ZOOM_STEP), "Ctrl++; Ctrl+=", has_project),
        Action("smaller", "S&maller text", partial(_zoom, 1 / _ZOOM_STEP), _Key.ZoomOut, has_project),
        Action(
            "presentation", "&Presentation", _switch_presentation, "F5", has_project, lambda _: theme.enlarged
        ),
        Menu(
            "App&earance",
            [
                _appearance("system", "As the &system"),
                _appearance("light", "&Light"),
                _appearance("dark", "&Dark"),
            ],
        ),
    ],
)
