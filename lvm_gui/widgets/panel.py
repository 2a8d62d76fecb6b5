"""What every side panel has in common."""

from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QScrollArea, QStackedLayout, QWidget
from shiboken6 import isValid

from lvm_core.study.run import can_train
from lvm_gui.tasks import Task
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import box, button, column, label, row, scrolling
from lvm_gui.widgets.guard import guarded
from lvm_gui.workspace import Workspace

MARGIN = 12


class Need(NamedTuple):
    """Why a panel is empty, and the action that would fill it."""

    text: str
    button: str = ""
    action: str = ""


NEEDS_DOCUMENTS = Need("Add some documents first.", "Add documents…", "add")
_BLIND = Need("This panel is hidden while you code blind.")
_NEED, _BODY, _BLANK = range(3)


class Panel(QWidget):
    """A subclass builds its widgets, calls `set_body`, and implements `refresh`.

    `refresh` runs only while the panel is on screen and has what it needs: after the workspace or the theme
    has changed, or after `invalidate`.
    """

    hidden_when_blind = True
    shows_previews = False
    """A preview has read the screen alone, so any figure for the corpus would be wrong."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._stale = True
        self._need = Need("")
        self._shape: object = None
        """The units and categories that the body's rows and columns stand for."""
        self._older: list[Task] = []
        self._message = label(role="muted")
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._remedy = button("", lambda: workspace.requested.emit(self._need.action), "primary")
        need = column(None, self._message, row(None, self._remedy, None), None, None, margins=18, spacing=14)
        self.empty_page = column(need, margins=MARGIN, spacing=0)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(box(self.empty_page))
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._catch_up)
        workspace.changed.connect(self.invalidate)
        workspace.tasks.changed.connect(self._recheck_need)
        workspace.tasks.landed.connect(self._uncover)
        theme.changed.connect(self.invalidate)

    def set_body(self, layout: QLayout, scrolls: bool = False) -> None:
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self._pages.addWidget(scrolling(layout) if scrolls else box(layout))
        self._pages.addWidget(QWidget())

    def scroll_to(self, widget: QWidget) -> None:
        if isinstance(body := self._pages.widget(_BODY), QScrollArea):
            body.ensureWidgetVisible(widget)

    def lacks(self) -> Need | None:
        """What it needs before it has anything to show."""
        return None

    def refresh(self) -> None:
        raise NotImplementedError

    def refresh_empty(self) -> None:
        """In place of `refresh`, for whatever a subclass has added to `empty_page`."""

    def lacks_model(self) -> Need | None:
        """For `lacks`, in a panel that shows a model's results."""
        workspace = self.workspace
        if workspace.results and (self.shows_previews or workspace.results.run.previewed is None):
            return None
        if workspace.tasks.is_running("train") or workspace.tasks.is_running("cover"):
            return Need("The model is at work. You can go on reading meanwhile.")
        if can_train(workspace.project):
            return Need("Train a model to fill this panel.", "Train", "train")
        if workspace.coder or (len(workspace.corpus) and workspace.corpus.categories):
            text = "Code some documents by hand, and then train a model on them."
            return Need(text) if workspace.coder else Need(text, "Code by hand", "coding")
        if len(workspace.corpus):
            text = "This panel needs a model. Write a codebook and train one, or use the ready model."
            return Need(text, "Use the ready model", "ready_model")
        return NEEDS_DOCUMENTS

    def invalidate(self) -> None:
        self._stale = True
        self._soon.start()

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _recheck_need(self) -> None:
        if self._pages.currentIndex() == _NEED:
            self.invalidate()

    def _catch_up(self) -> None:
        if not (self._stale and self.isVisible()):
            return
        self._stale = False
        need = _BLIND if self.workspace.blind and self.hidden_when_blind else self.lacks()
        if need:
            self._pages.setCurrentIndex(_NEED)
            self._need = need
            self._message.setText(need.text)
            self._remedy.setText(need.button)
            self._remedy.setVisible(bool(need.button))
            self.refresh_empty()
        else:
            self._refill()

    def _refill(self) -> None:
        """Cover the figures of other units or categories until they are replaced."""
        workspace = self.workspace
        shape = workspace.corpus.units, [category.id for category in workspace.categories]
        if self._shape not in (None, shape) or self._pages.currentIndex() == _BLANK:
            self._older = workspace.tasks.running
            self._pages.setCurrentIndex(_BLANK)
        else:
            self._pages.setCurrentIndex(_BODY)
        self._shape = shape
        self.refresh()
        self._uncover()

    def _uncover(self) -> None:
        if self._pages.currentIndex() == _BLANK:
            owners = [task.owner for task in self.workspace.tasks.running if task not in self._older]
            if not any(isinstance(o, QWidget) and isValid(o) and self.isAncestorOf(o) for o in owners):
                self._older = []
                self._pages.setCurrentIndex(_BODY)
