"""Find a category by a few letters, with its definition in view."""

import re
from collections.abc import Callable, Sequence
from html import escape

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QListWidget, QListWidgetItem, QTextBrowser

from lvm_core.corpus.codebook import Category, Codebook, lineage, name_key, outline
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import button, column, label, row, with_role
from lvm_gui.workspace import Workspace

_LINES = 7
_RECENT = 5
_LIST_KEYS = {Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown}


def matching_columns(categories: Codebook, text: str) -> list[int]:
    """The best first: the very name, the starts of its words, any part of it, and last its definition."""
    wanted = name_key(text)
    starts = [re.compile(rf"(?<!\w){re.escape(word)}") for word in wanted.split()]

    def rank(category: Category) -> int | None:
        name = name_key(category.name)
        everything = name_key(" ".join([name, category.definition, *category.examples]))
        tests = (
            name == wanted,
            name.startswith(f"{wanted} "),
            wanted in name.split(),
            name.startswith(wanted),
            all(start.search(name) for start in starts),
            wanted in name,
            all(start.search(everything) for start in starts),
        )
        return tests.index(True) if any(tests) else None

    ranks = {column: rank(categories[column]) for column, _ in outline(categories)}
    return sorted((column for column in ranks if ranks[column] is not None), key=lambda c: ranks[c] or 0)


class Finder(QFrame):
    """It opens below the text, so that it never covers what is being coded."""

    closed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        with_role(self, "footer")
        self._workspace = workspace
        self._categories: Codebook = ()
        self._columns: Sequence[int] = ()
        self._recent: list[int] = []
        """By id, the latest first."""
        self._chosen: Callable[[int], object] = lambda column: None
        self._prompt = label(role="heading", wrap=False)
        self.text = QLineEdit(placeholderText="A few letters of its name or definition")
        self.text.setAccessibleName("Find a category")
        self.matches, self.definition = QListWidget(), QTextBrowser()
        self.matches.setIconSize(QSize(16, 16))
        self.definition.document().setDocumentMargin(7)
        self.matches.setUniformItemSizes(True)
        self.matches.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        cancel = button("Cancel", self.dismiss, "link")
        for part in self.matches, self.definition, cancel:
            part.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        lists = row(self.matches, self.definition)
        lists.setStretch(0, 1)
        lists.setStretch(1, 1)
        self.setLayout(column(row(self._prompt, self.text, cancel), lists, margins=(12, 8, 12, 8), spacing=6))
        self.text.installEventFilter(self)
        self.text.textChanged.connect(self._find)
        self.text.returnPressed.connect(self._choose)
        self.matches.itemClicked.connect(self._choose)
        self.matches.currentRowChanged.connect(self._define)
        workspace.view_changed.connect(self.hide)
        workspace.changed.connect(self._follow_change)
        self.hide()

    def ask(self, prompt: str, chosen: Callable[[int], object], text: str = "") -> None:
        """`chosen` gets a column."""
        self._categories, self._chosen = self._workspace.corpus.categories, chosen
        self._prompt.setText(prompt)
        for part in self.matches, self.definition:
            part.setFixedHeight(_LINES * (self.fontMetrics().height() + 6) + 4)
        self.text.setText(text)
        self._find()
        self.show()
        self.text.setFocus()
        self.text.deselect()

    def dismiss(self) -> None:
        self.closed.emit()
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() in _LIST_KEYS
        ):
            QApplication.sendEvent(self.matches, event)
            return True
        return False

    def _follow_change(self) -> None:
        if self._workspace.corpus.categories != self._categories:
            self.hide()

    def _find(self) -> None:
        categories, typed = self._categories, self.text.text().strip()
        depths = {} if typed else dict(outline(categories))
        columns = {category.id: column for column, category in enumerate(categories)}
        recent = [] if typed else [columns[id_] for id_ in self._recent if id_ in columns]
        self._columns = [*recent, *matching_columns(categories, typed)]
        self.matches.clear()
        for number, category in enumerate(categories[own] for own in self._columns):
            depth = 0 if number < len(recent) else depths.get(self._columns[number], 0)
            name = " ".join(category.name.split())
            self.matches.addItem(QListWidgetItem(_swatch(category), "     " * depth + name))
        self.matches.setCurrentRow(0)
        self._define(0)

    def _define(self, number: int) -> None:
        muted = theme.colours.muted
        if not 0 <= number < len(self._columns):
            self.definition.setHtml(f"<p style='color:{muted}'>No category has these letters.</p>")
            return
        category, names = self._categories[self._columns[number]], {c.id: c.name for c in self._categories}
        path = "".join(f"{names[id_]} › " for id_ in reversed(lineage(self._categories, category.parent)))
        examples = f"For example: {'; '.join(category.examples)}" * bool(category.examples)
        self.definition.setHtml(
            f"<div><span style='color:{muted}'>{escape(path)}</span>"
            f"<b style='color:{theme.ink(category).name()}'>{escape(category.name)}</b></div>"
            f"<div style='margin-top:4px'>{escape(category.definition or 'It has no definition yet.')}</div>"
            f"<div style='margin-top:4px; color:{muted}'>{escape(examples)}</div>"
        )

    def _choose(self) -> None:
        if 0 <= (number := self.matches.currentRow()) < len(self._columns):
            column = self._columns[number]
            self._recent = list(dict.fromkeys([self._categories[column].id, *self._recent]))[:_RECENT]
            self.dismiss()
            self._chosen(column)


def _swatch(category: Category) -> QIcon:
    picture = QPixmap(32, 32)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.category(category))
        painter.drawRoundedRect(5, 5, 22, 22, 6, 6)
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)
    return icon
