"""Build the menus from their descriptions, and keep them in step with the workspace."""

from collections.abc import Callable, Sequence
from functools import partial
from pkgutil import resolve_name
from typing import NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from lvm_gui.widgets.basics import literal, tooltip
from lvm_gui.window import Window

Condition = Callable[[Window], object]
_MAC_ROLES = {"about": QAction.MenuRole.AboutRole, "quit": QAction.MenuRole.QuitRole}


class Action(NamedTuple):
    name: str
    text: str | Callable[[Window], str]
    """Empty for an action in no menu. A function's text is shown as it is, ampersands included."""
    run: Callable[[Window], object]
    shortcut: str | QKeySequence.StandardKey = ""
    """Several are joined by "; "."""
    enabled: Condition = lambda window: True
    checked: Condition | None = None
    short: str = ""
    """On the toolbar."""
    tip: str = ""


class Menu(NamedTuple):
    title: str
    entries: Sequence["Action | Menu | None"] | Callable[[Window, QMenu], None]
    """None is a separator. A function fills the menu each time that it opens."""


def open_dialog(name: str, window: Window, *arguments: object) -> None:
    """Import a function of `lvm_gui.dialogs` in the background, and call it with window and workspace."""
    window.workspace.tasks.start(
        lambda _: resolve_name(f"lvm_gui.dialogs.{name}"),
        lambda show: show(window, window.workspace, *arguments),
    )


def has_project(window: Window) -> bool:
    return window.has_project


def has_units(window: Window) -> bool:
    return len(window.workspace.corpus) > 0


def has_results(window: Window) -> bool:
    return window.workspace.visible_results is not None


def has_selection(window: Window) -> bool:
    return window.workspace.row is not None


class Menus:
    def __init__(self, window: Window, menus: Sequence[Menu]) -> None:
        self._window = window
        self._described: list[Action] = []
        self.actions = window.commands
        for menu in menus:
            self._fill(window.menuBar().addMenu(menu.title), menu)
        workspace = window.workspace
        for signal in workspace.changed, workspace.selection_changed, workspace.legend_changed:
            signal.connect(self.refresh)
        workspace.requested.connect(lambda name: self.actions[name].trigger())
        self.refresh()

    def refresh(self) -> None:
        for described in self._described:
            action = self.actions[described.name]
            action.setEnabled(bool(described.enabled(self._window)))
            if described.checked:
                action.setChecked(bool(described.checked(self._window)))
            if callable(described.text):
                action.setText(literal(described.text(self._window)))

    def _fill(self, widget: QMenu, menu: Menu) -> None:
        if callable(menu.entries):
            widget.aboutToShow.connect(partial(self._refill, widget, menu.entries))
            return
        for entry in menu.entries:
            if entry is None:
                widget.addSeparator()
            elif isinstance(entry, Menu):
                self._fill(widget.addMenu(entry.title), entry)
            else:
                (widget if entry.text else self._window).addAction(self._make(entry))

    def _refill(self, widget: QMenu, fill: Callable[[Window, QMenu], None]) -> None:
        widget.clear()
        fill(self._window, widget)

    def _make(self, described: Action) -> QAction:
        action = QAction(described.text if isinstance(described.text, str) else "", self._window)
        keys = described.shortcut
        action.setShortcuts(
            QKeySequence.listFromString(keys) if isinstance(keys, str) else QKeySequence.keyBindings(keys)
        )
        # macOS would otherwise take "About this model" and "Settings" for the application's own entries.
        action.setMenuRole(_MAC_ROLES.get(described.name, QAction.MenuRole.NoRole))
        action.setCheckable(described.checked is not None)
        action.setIconText(described.short)
        action.setToolTip(tooltip(described.tip))
        action.triggered.connect(lambda: self._run(described))
        self._described.append(described)
        self.actions[described.name] = action
        return action

    def _run(self, described: Action) -> None:
        try:
            described.run(self._window)
        finally:
            self.refresh()
