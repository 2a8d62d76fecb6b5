"""The legend: each category's colour and tag, and a switch for each."""

from PySide6.QtCore import QModelIndex, QPointF, QRectF, QSize, QStringListModel, Qt
from PySide6.QtGui import QColor, QFontMetrics, QHelpEvent, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from lvm_core.corpus.colours import tags_of
from lvm_gui.reader.coding import CODING_KEYS
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import tooltip, with_role
from lvm_gui.widgets.cells import Index
from lvm_gui.widgets.chips import chip_size, draw_chip
from lvm_gui.widgets.guard import guarded
from lvm_gui.workspace import Workspace

_MANY, _TOO_MANY = 12, 24
_MOST_LINES, _LINES_WHEN_SCROLLING = 7, 4
_LONGEST_NAME = 13
"""In heights of a line."""


class Legend(QListView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        with_role(self, "plain").setAccessibleName("Legend")
        self.workspace = workspace
        self.tags: list[str] = []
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
        for signal in workspace.legend_changed, theme.changed:
            signal.connect(self._refresh)
        self._refresh()

    def is_on(self, entry: int) -> bool:
        return self.workspace.categories[entry].id not in self.workspace.hidden

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self._switch(self.currentIndex())
        else:
            super().keyPressEvent(event)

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
        self.tags = tags_of(workspace.categories)
        self.scale = 0.9 if len(self.tags) > _MANY else 1.0
        names = [" ".join(category.name.split()) for category in workspace.categories]
        if workspace.coder:
            keyed = min(len(CODING_KEYS), len(workspace.corpus.categories))
            names[:keyed] = [f"[{CODING_KEYS[number]}] {names[number]}" for number in range(keyed)]
        if names != self._names.stringList():
            self._names.setStringList(names)
        self._fit()
        self.viewport().update()

    def _fit(self) -> None:
        self.doItemsLayout()
        last = self.rectForIndex(self._names.index(self._names.rowCount() - 1))
        lines = _LINES_WHEN_SCROLLING if len(self.tags) > _TOO_MANY else _MOST_LINES
        self.setFixedHeight(min(last.bottom() + 1, lines * last.height()) + 1)

    def _switch(self, index: QModelIndex) -> None:
        workspace = self.workspace
        if QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier:
            others = {category.id for category in workspace.categories} - {
                workspace.categories[index.row()].id
            }
            workspace.hidden = set() if workspace.hidden == others else others
        else:
            workspace.hidden ^= {workspace.categories[index.row()].id}
        workspace.legend_changed.emit()


class _Entry(QStyledItemDelegate):
    def __init__(self, legend: Legend) -> None:
        super().__init__(legend)
        self._legend = legend

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        scale = self._legend.scale
        metrics, chip = QFontMetrics(theme.font(scale)), chip_size(scale)
        name = metrics.horizontalAdvance(_shortened(index.data(), metrics))
        return QSize(round(chip.width()) + name + 16, round(chip.height()) + 5)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        legend, entry, place = self._legend, index.row(), QRectF(option.rect)
        on = legend.is_on(entry)
        painter.save()
        if option.state & (QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_MouseOver):
            painter.fillRect(place, QColor(theme.colours.hover))
        chip = QRectF(place.topLeft() + QPointF(3, 2), chip_size(legend.scale))
        painter.setOpacity(1 if on else 0.45)
        draw_chip(painter, chip, legend.workspace.categories[entry], legend.tags[entry], on, legend.scale)
        painter.setOpacity(1)
        font = theme.font(legend.scale)
        font.setStrikeOut(not on)
        painter.setFont(font)
        painter.setPen(QColor(theme.colours.text if on else theme.colours.muted))
        name = _shortened(index.data(), painter.fontMetrics())
        painter.drawText(place.adjusted(chip.width() + 7, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, name)
        painter.restore()

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        lines = []
        if index.isValid():
            category = self._legend.workspace.categories[index.row()]
            lines = [
                category.name,
                category.definition,
                "Click to hide or show it; Shift-click to show it alone.",
            ]
        QToolTip.showText(event.globalPos(), tooltip("\n".join(filter(None, lines))), view)
        return True


def _shortened(name: str, metrics: QFontMetrics) -> str:
    return metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, _LONGEST_NAME * metrics.height())
