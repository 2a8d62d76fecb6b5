"""A dialog that stays open beside the window, and follows the project."""

from typing import Self

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QBoxLayout, QDialog, QWidget

from lvm_gui.widgets.basics import box, button, column, row
from lvm_gui.workspace import Workspace


class Companion(QDialog):
    """There is at most one of a kind. Undo works in it, and it closes with its project."""

    def __init__(self, parent: QWidget, workspace: Workspace, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.workspace, self._study = workspace, workspace.study
        keys = QKeySequence.StandardKey
        for key, action in (keys.Undo, "undo"), (keys.Redo, "redo"):
            QShortcut(key, self).activated.connect(lambda action=action: self._request(action))
        self.finished.connect(self._finish)
        workspace.changed.connect(self._follow)

    @classmethod
    def shown(cls, parent: QWidget, workspace: Workspace) -> Self:
        open_ones = (dialog for dialog in parent.findChildren(cls) if dialog.isVisible())
        dialog = next(open_ones, None) or cls(parent, workspace)  # type: ignore[call-arg]
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()
        return dialog

    def set_body(self, body: QBoxLayout, *footer: QWidget) -> None:
        body.setContentsMargins(16, 16, 16, 14)
        buttons = row(*footer, None, button("Done", self.accept, "primary"), margins=(16, 10, 16, 10))
        layout = column(body, box(buttons, "footer"), spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        raise NotImplementedError

    def save(self) -> None:
        """Apply what has been typed and not yet applied."""

    def abandon(self) -> None:
        """Forget it: its project has gone."""

    def _request(self, action: str) -> None:
        self.save()
        self.workspace.requested.emit(action)

    def _follow(self) -> None:
        if self.workspace.study is self._study:
            self.refresh()
        else:
            self.abandon()
            self.reject()

    def _finish(self) -> None:
        self.workspace.changed.disconnect(self._follow)
        self.deleteLater()
        self.save()
