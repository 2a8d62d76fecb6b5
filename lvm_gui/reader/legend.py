"""The legend: each category's colour and tag, and a switch for each."""

import numpy as np
from PySide6.QtCore import QModelIndex, QPointF, QRectF, QSize, QStringListModel, Qt
from PySide6.QtGui import QColor, QFontMetrics, QHelpEvent, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from lvm_core.arrays import Mask
from lvm_core.corpus.codebook import family_of, lineage, outline
from lvm_gui.reader.coding import keys_of
from lvm_gui.reader.colour_key import ColourKey
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import tooltip, with_role
from lvm_gui.widgets.cells import Index
from lvm_gui.widgets.chips import chip_size, draw_chip
from lvm_gui.widgets.guard import guarded
from lvm_gui.workspace import Workspace

_SMALLER_FROM = 13
_MOST_LINES, _LINES_FOR_THE_SCREEN = 7, 2
_LONGEST_NAME = 13
"""In heights of a line."""


def show_alone(workspace: Workspace, column: int) -> None:
    """With the categories below it. If it is alone already, all come back."""
    categories = workspace.categories
    others = {c.id for c in categories} - {categories[own].id for own in family_of(categories, column)}
    workspace.hidden = set() if workspace.hidden == others else others
    workspace.legend_changed.emit()


class Legend(QListView):
    """A codebook that is too large to list shows the categories that are on screen."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        with_role(self, "plain").setAccessibleName("Legend")
        self.workspace = workspace
        self.columns: list[int] = []
        """Of each entry."""
        self._on_screen: set[int] = set()
        self._of_screen = False
        self._shown: tuple[object, ...] = ()
        self._names = QStringListModel(self)
        self.setModel(self._names)
        self.setItemDelegate(_Entry(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(self._switch)
        self.doubleClicked.connect(self._switch)
        workspace.changed.connect(self._follow_change)
        for signal in workspace.legend_changed, workspace.view_changed, theme.changed:
            signal.connect(self._refresh)
        self._refresh()

    def follow_screen(self, given: Mask) -> None:
        if self._of_screen and (columns := {*np.flatnonzero(given).tolist()}) != self._on_screen:
            self._on_screen = columns
            self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self._switch(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._of_screen and not self.columns:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.colours.human))
                text = f"Of the {len(self.key.categories)} categories, those that are on screen appear here."
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignVCenter, text)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()

    def _follow_change(self) -> None:
        if self._shown != (self.workspace.categories, self.workspace.coder, self.workspace.hidden):
            self._refresh()

    def _refresh(self) -> None:
        workspace = self.workspace
        self._shown = workspace.categories, workspace.coder, set(workspace.hidden)
        self.key = key = ColourKey(workspace)
        coding = workspace.coder and not (workspace.listing and workspace.listing.asks)
        keys = keys_of(workspace.corpus.categories) if coding else {}
        self._of_screen = key.is_large and not keys
        self.columns = [c for c, _ in outline(key.categories) if c in self._on_screen or not self._of_screen]
        self.scale = 0.9 if len(key.tags) >= _SMALLER_FROM else 1.0
        prefixes = {column: f"[{own}] " for column, own in keys.items()}
        names = [prefixes.get(c, "") + key.name_beside_tag(c) for c in self.columns]
        if names != self._names.stringList():
            self._names.setStringList(names)
        self._fit()
        self.viewport().update()

    def _fit(self) -> None:
        self.doItemsLayout()
        last = self.rectForIndex(self._names.index(self._names.rowCount() - 1))
        line = round(chip_size(self.scale).height()) + 5
        # Its height must not follow the screen, or the text would jump while it scrolls.
        height = (
            _LINES_FOR_THE_SCREEN * line if self._of_screen else min(last.bottom() + 1, _MOST_LINES * line)
        )
        self.setFixedHeight(height + 1)

    def _switch(self, index: QModelIndex) -> None:
        workspace, column = self.workspace, self.columns[index.row()]
        if QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier:
            show_alone(workspace, column)
            return
        family = {workspace.categories[own].id for own in family_of(workspace.categories, column)}
        workspace.hidden = workspace.hidden | family if self.key.shown[column] else workspace.hidden - family
        workspace.legend_changed.emit()


class _Entry(QStyledItemDelegate):
    def __init__(self, legend: Legend) -> None:
        super().__init__(legend)
        self._legend = legend

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        scale = self._legend.scale
        metrics, chip = QFontMetrics(theme.font(scale)), chip_size(scale)
        name = metrics.horizontalAdvance(self._name(index, metrics))
        return QSize(round(chip.width()) + name + 16, round(chip.height()) + 5)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        legend, column, place = self._legend, self._legend.columns[index.row()], QRectF(option.rect)
        on = bool(legend.key.shown[column])
        painter.save()
        if option.state & (QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_MouseOver):
            painter.fillRect(place, QColor(theme.colours.hover))
        chip = QRectF(place.topLeft() + QPointF(3, 2), chip_size(legend.scale))
        painter.setOpacity(1 if on else 0.45)
        draw_chip(painter, chip, legend.key.categories[column], legend.key.tags[column], on, legend.scale)
        painter.setOpacity(1)
        font = theme.font(legend.scale)
        font.setStrikeOut(not on)
        painter.setFont(font)
        painter.setPen(QColor(theme.colours.text if on else theme.colours.muted))
        name = self._name(index, painter.fontMetrics())
        painter.drawText(place.adjusted(chip.width() + 7, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, name)
        painter.restore()

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        lines = []
        if index.isValid():
            categories = self._legend.key.categories
            category, names = (
                categories[self._legend.columns[index.row()]],
                {c.id: c.name for c in categories},
            )
            lines = [
                " › ".join(names[id_] for id_ in reversed(lineage(categories, category.id))),
                category.definition,
                "Click to hide or show it; Shift-click to show it alone.",
            ]
        QToolTip.showText(event.globalPos(), tooltip("\n".join(filter(None, lines))), view)
        return True

    def _name(self, index: Index, metrics: QFontMetrics) -> str:
        """Names such as "Security: personal" differ at their end, but long titles tell most at the start."""
        mode = Qt.TextElideMode.ElideRight if self._legend.key.is_large else Qt.TextElideMode.ElideMiddle
        return metrics.elidedText(index.data(), mode, _LONGEST_NAME * metrics.height())
