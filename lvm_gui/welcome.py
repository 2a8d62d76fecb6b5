"""What the window shows until a project is open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QWidget

from lvm_core.study.study import Unnamed, recoverable
from lvm_gui.preferences import recent_projects
from lvm_gui.theme import ICONS
from lvm_gui.widgets.basics import ShortLabel, box, button, column, label, row, with_role
from lvm_gui.workspace import Workspace

_MOST_PROJECTS = 5
_MAIN_WAY = (
    "Start from my codebook",
    "Paste or open your definitions, add your documents, and read the first highlights in seconds. "
    "You need no codes to begin, and it learns from each one that you give.",
)
_WAYS_IN = (
    ("open", "Open my coded data", "From Excel, CSV, NVivo, MAXQDA or ATLAS.ti, or a project saved earlier."),
    (
        "start_ready",
        "Use a ready model",
        "Find Schwartz’s twenty values in Word, PDF or text files, with no codebook of your own.",
    ),
    (
        "example",
        "Open the example",
        "Twenty fictional testimonies on net neutrality, model-written and model-labelled for six values.",
    ),
)


class Welcome(QFrame):
    project_chosen = Signal(Path)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        with_role(self, "page")
        self._workspace = workspace
        icon = QLabel()
        icon.setPixmap(QIcon(str(ICONS / "application.svg")).pixmap(56, 56))
        request = workspace.requested.emit
        self.cards = [_card(title, text, partial(request, action)) for action, title, text in _WAYS_IN]
        self.main_card = _card(*_MAIN_WAY, partial(request, "start_codebook"), main=True)
        self._projects = column(spacing=0)
        content = column(
            row(icon, label("LVM Explorer", "hero", wrap=False), None, spacing=14),
            label(
                "A model codes your documents with you, and shows the words behind every code. "
                "Your texts stay on this computer.",
                "muted",
            ),
            row(self.main_card, margins=(0, 10, 0, 0)),
            row(*self.cards, spacing=12),
            row(
                button("Start an empty project", partial(request, "start_coding"), "link"),
                button("Download a public corpus", partial(request, "public_corpus"), "link"),
                button("Read the manual", partial(request, "manual"), "link"),
                None,
                spacing=18,
            ),
            self._projects,
            spacing=12,
        )
        self.setLayout(column(None, row(None, box(content), None), None, None, margins=24))

    def showEvent(self, event: QShowEvent) -> None:
        self._workspace.tasks.start(
            lambda _: (recoverable(), recent_projects()),
            lambda found: self._list(*found),
            key=self,
            owner=self,
        )

    def _list(self, unnamed: list[Unnamed], named: list[Path]) -> None:
        while item := self._projects.takeAt(0):
            if widget := item.widget():
                widget.deleteLater()
        entries = [
            (f"Unnamed, {found.modified:%d %B %H:%M}", found.summary, found.path) for found in unnamed[:2]
        ]
        entries += [(path.stem, path.parent.name, path) for path in named]
        lines: list[QWidget] = [label("Carry on with", "heading")] if entries else []
        for name, detail, path in entries[:_MOST_PROJECTS]:
            link = button(name, partial(self.project_chosen.emit, path), "link")
            about = ShortLabel("muted")
            about.setText(detail)
            layout = row(link, about, margins=(0, 3, 0, 0))
            layout.setStretch(1, 1)
            lines.append(box(layout))
        for line in lines:
            self._projects.addWidget(line)


def _card(title: str, text: str, clicked: Callable[[], object], main: bool = False) -> QPushButton:
    card = button("", clicked, "card")
    card.setAccessibleName(title)
    card.setCursor(Qt.CursorShape.PointingHandCursor)
    card.setProperty("main", main)
    heading = label(title, "title" if main else "heading")
    card.setLayout(column(heading, label(text, "muted"), None, margins=16, spacing=6))
    line = card.fontMetrics().height()
    card.setFixedHeight(4 * line + (32 if main else 44))
    card.setMinimumWidth(16 * line)
    return card
