"""The middle of the window: the reader, or the map in its place."""

from pkgutil import resolve_name

from PySide6.QtWidgets import QStackedWidget, QWidget

from lvm_gui.widgets.panel import Panel
from lvm_gui.workspace import Workspace


class Centre(QStackedWidget):
    """Whatever opens a text brings the reader back. The map stays as it was left."""

    def __init__(self, workspace: Workspace, reader: QWidget) -> None:
        super().__init__()
        self._workspace, self._reader = workspace, reader
        self.map: Panel | None = None
        self.from_map = False
        """Whether the reader's list is one that the map led to."""
        self.addWidget(reader)
        workspace.opened.connect(self._drop_map)
        workspace.view_changed.connect(self._follow_view)

    @property
    def shows_map(self) -> bool:
        return self.currentWidget() is self.map

    def switch(self) -> None:
        if self.shows_map:
            self.show_reader()
            self._workspace.requested.emit("read")
        else:
            name = "lvm_gui.search.map:CorpusMap"
            self._workspace.tasks.start(lambda _: resolve_name(name), self._show_map, key=self, owner=self)

    def _show_map(self, kind: type[Panel]) -> None:
        if self.map is None:
            self.map = kind(self._workspace)
            self.addWidget(self.map)
        self.setCurrentWidget(self.map)
        self.map.setFocus()

    def show_reader(self) -> None:
        self.setCurrentWidget(self._reader)

    def _drop_map(self) -> None:
        if self.map is not None:
            self.removeWidget(self.map)
            self.map.deleteLater()
            self.map = None

    def _follow_view(self) -> None:
        self.from_map = self.shows_map and self._workspace.listing is not None
        if self.shows_map:
            self.switch()
