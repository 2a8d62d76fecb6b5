"""Labels, buttons and layouts in one call each. Text given to them is always shown as text."""

import html
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QVBoxLayout,
    QWidget,
)

from lvm_core.arrays import Mask
from lvm_core.corpus.codebook import Codebook, outline

AnyWidget = TypeVar("AnyWidget", bound=QWidget)
AnyBox = TypeVar("AnyBox", bound=QBoxLayout)
Part = QWidget | QLayout | None
"""None is a stretch."""


def with_role(widget: AnyWidget, role: str) -> AnyWidget:
    """Give a widget one of the looks in style.qss."""
    widget.setProperty("role", role)
    return widget


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    widget = with_role(QLabel(), role)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(wrap)
    widget.setText(text)
    return widget


def say(widget: QLabel, text: str) -> None:
    """Set a label's text, and hide it while it has none."""
    widget.setText(text)
    widget.setVisible(bool(text))


def tooltip(text: str) -> str:
    """Qt reads a tooltip as HTML whenever it looks like HTML."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def literal(text: str) -> str:
    """For buttons, tabs and menus, where Qt takes an ampersand for a keyboard shortcut."""
    return text.replace("&", "&&")


def button(text: str, clicked: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    widget = with_role(QPushButton(literal(text)), role)
    widget.setToolTip(tooltip(tip))
    widget.setAutoDefault(False)
    widget.clicked.connect(lambda: clicked())
    return widget


def search_box(placeholder: str, changed: Callable[[], object]) -> QLineEdit:
    widget = QLineEdit(placeholderText=placeholder, clearButtonEnabled=True)
    widget.setAccessibleName(placeholder)
    widget.textChanged.connect(lambda: changed())
    return widget


class Choice(QComboBox):
    """A drop-down list of (text, value). It calls `chosen` for the user's choices alone."""

    def __init__(
        self, chosen: Callable[[], object] = lambda: None, options: Iterable[tuple[str, Any]] = ()
    ) -> None:
        super().__init__()
        self._options: list[tuple[str, Any]] = []
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setMaxVisibleItems(20)
        self.offer(options)
        self.currentIndexChanged.connect(lambda: chosen())

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][1] if self._options else None

    def offer(self, options: Iterable[tuple[str, Any]]) -> None:
        """Replace the options, and keep the choice if it is still among them."""
        options, kept = list(options), self.value
        if options != self._options:
            with QSignalBlocker(self):
                self._options = options
                self.clear()
                self.addItems([text for text, _ in options])
            self.choose(kept)

    def offer_categories(self, categories: Codebook, offered: Mask | None = None) -> None:
        """As their tree, with columns for values."""
        tree = [
            (column, depth) for column, depth in outline(categories) if offered is None or offered[column]
        ]
        self.offer(("    " * depth + categories[column].name, column) for column, depth in tree)

    def choose(self, value: Any) -> None:
        values = [option for _, option in self._options]
        with QSignalBlocker(self):
            self.setCurrentIndex(values.index(value) if value in values else 0)

    def showPopup(self) -> None:
        """The list is as wide as its names, however narrow the box."""
        wanted = self.view().sizeHintForColumn(0) + 30
        self.view().setMinimumWidth(min(wanted, self.screen().availableSize().width() // 2))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long name in the middle of a letter."""
        option, control = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        field = self.style().subControlRect(control, option, QStyle.SubControl.SC_ComboBoxEditField, self)
        option.currentText = self.fontMetrics().elidedText(
            self.currentText().lstrip(), Qt.TextElideMode.ElideRight, field.width()
        )
        with QPainter(self) as painter:
            self.style().drawComplexControl(control, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)


class ShortLabel(QLabel):
    """One line that is cut short with an ellipsis, and so never widens its window."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        with_role(self, role).setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.splitlines()))
        self.setToolTip(tooltip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


def row(*parts: Part, margins: int | tuple[int, int, int, int] = 0, spacing: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margins, spacing)


def column(*parts: Part, margins: int | tuple[int, int, int, int] = 0, spacing: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margins, spacing)


def box(layout: QLayout, role: str = "") -> QFrame:
    """A widget around a layout, so that it can be hidden or given a look."""
    frame = with_role(QFrame(), role)
    frame.setLayout(layout)
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(box(layout))
    return area


def _filled(
    layout: AnyBox, parts: Iterable[Part], margins: int | tuple[int, int, int, int], spacing: int
) -> AnyBox:
    layout.setContentsMargins(*(margins if isinstance(margins, tuple) else (margins,) * 4))
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
