"""The window with its menus: the one place that knows both the parts and the actions."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QToolButton

from lvm_gui.actions import code, edit, file, help, model, search, view
from lvm_gui.actions.menus import Menus
from lvm_gui.widgets.basics import with_role
from lvm_gui.window import Window

_TOOLS = "train", "add", "coding", "codebook", "map", "export", "report"
_IN_THE_READER = "read", "try", "code_by_name", "review", "add_example", "show_alone"


class MainWindow(Window):
    def __init__(self) -> None:
        super().__init__()
        self.menus = Menus(
            self, [file.MENU, edit.MENU, search.MENU, code.MENU, model.MENU, view.MENU, help.MENU]
        )
        self.toolbar.insertActions(self.toolbar.actions()[0], [self.commands[name] for name in _TOOLS])
        if train := self.toolbar.widgetForAction(self.commands["train"]):
            with_role(train, "primary")
        if isinstance(export := self.toolbar.widgetForAction(self.commands["export"]), QToolButton):
            export.setMenu(QMenu(export))
            export.menu().addActions(
                [self.commands[name] for name in self.commands if name.startswith("export")]
            )
            export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        for name in _IN_THE_READER:
            self.commands[name].triggered.connect(self.centre.show_reader)
        self.centre.currentChanged.connect(self.menus.refresh)
        self.workspace.hits_changed.connect(self.menus.refresh)
        self.files_dropped.connect(lambda paths: file.open_dropped(self, paths))
        self.welcome.project_chosen.connect(lambda path: file.open_paths(self, [path]))
        self.reader.view.menu_wanted.connect(self._show_sentence_menu)
        self.workspace.opened.connect(self.menus.refresh)
        self.loaded.changed.connect(self.menus.refresh)

    def _show_sentence_menu(self, position: QPoint) -> None:
        menu = code.sentence_menu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(position)
