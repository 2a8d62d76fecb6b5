"""The window's parts and their layout. The actions work on it, and `main_window` joins the two."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QDialog, QMainWindow, QMessageBox, QSizePolicy, QSplitter, QStackedWidget

from lvm_gui.dialogs.messages import show_error
from lvm_gui.documents import Documents
from lvm_gui.loaded_models import LoadedModels
from lvm_gui.preferences import preferences
from lvm_gui.reader.reader import Reader
from lvm_gui.search.centre import Centre
from lvm_gui.side_panels import SidePanels
from lvm_gui.status import ModelStatus, TaskStatus
from lvm_gui.theme import ICONS, theme
from lvm_gui.training import Training
from lvm_gui.welcome import Welcome
from lvm_gui.workspace import Workspace

_NOTICE_MS = 12_000
_FRAME = QSize(16, 72)
"""Room for the title bar, and for a panel that the system does not declare."""


class Window(QMainWindow):
    files_dropped = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self.setWindowIcon(QIcon(str(ICONS / "application.svg")))
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.workspace = workspace = Workspace()
        self.training, self.loaded = Training(workspace, self), LoadedModels(workspace, self)
        self.welcome, self.documents = Welcome(workspace), Documents(workspace)
        self.reader, self.side = Reader(workspace), SidePanels(workspace)
        self.centre = Centre(workspace, self.reader)
        self._is_closing = False
        self._arrange()
        self.commands: dict[str, QAction] = {}
        """The menus' entries, by the names of their actions."""
        self._add_bars()
        workspace.opened.connect(self._show_project)
        workspace.tasks.failed.connect(self._show_failure)
        workspace.tasks.landed.connect(self._close_if_wanted, Qt.ConnectionType.QueuedConnection)
        workspace.noticed.connect(lambda text: self.statusBar().showMessage(text, _NOTICE_MS))
        self._restore_layout()

    @property
    def has_project(self) -> bool:
        return self._pages.currentWidget() is not self.welcome

    def show_title(self) -> None:
        path = self.workspace.study.path
        self.setWindowTitle(f"{path.stem if path else 'Unnamed project'} – LVM Explorer")

    def closeEvent(self, event: QCloseEvent) -> None:
        self._is_closing = any(task.essential for task in self.workspace.tasks.running)
        if self._is_closing:
            self.workspace.noticed.emit("The window closes as soon as this is written.")
            event.ignore()
            return
        if not self.isFullScreen():
            preferences().setValue("geometry", self.saveGeometry())
            preferences().setValue("columns", self._columns.saveState())
        self.hide()  # Waiting for a thread's last step should not look like a frozen window.
        self.training.stop()
        self.workspace.close()
        event.accept()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.files_dropped.emit([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def _close_if_wanted(self) -> None:
        if self._is_closing:
            self.close()

    def _show_failure(self, error: Exception) -> None:
        self._is_closing = False  # An export that has failed must not pass for one that was written.
        show_error(self, error)

    def _arrange(self) -> None:
        self._columns = QSplitter(childrenCollapsible=False, handleWidth=1)
        for part in self.documents, self.centre, self.side:
            self._columns.addWidget(part)
        self._columns.setStretchFactor(1, 3)
        self._columns.setStretchFactor(2, 1)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self._columns)
        self.setCentralWidget(self._pages)
        self.setWindowTitle("LVM Explorer")

    def _add_bars(self) -> None:
        self.toolbar = toolbar = self.addToolBar("Main")
        toolbar.setMovable(False)
        toolbar.hide()
        self.model_status, self.task_status = (
            ModelStatus(self.workspace, self.loaded),
            TaskStatus(self.workspace),
        )
        self.model_status.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        toolbar.addWidget(self.model_status)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addPermanentWidget(self.task_status)

    def _restore_layout(self) -> None:
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(QSize(1480, 920)))
        self._columns.setSizes([220, 700, 440])
        for name, restore in ("geometry", self.restoreGeometry), ("columns", self._columns.restoreState):
            if isinstance(saved := preferences().value(name), QByteArray):
                restore(saved)

    def _show_project(self) -> None:
        for dialog in self.findChildren(QDialog):
            # An import or settings that were begun for the last project must not land in this one.
            if dialog.isModal() and dialog.isVisible() and not isinstance(dialog, QMessageBox):
                dialog.reject()
        self._pages.setCurrentWidget(self._columns)
        self.toolbar.setVisible(not theme.enlarged)
        self.statusBar().clearMessage()
        self.show_title()
        self.workspace.show_document(0)
        self.reader.view.setFocus()
