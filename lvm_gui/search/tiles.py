"""A grid of counts as shaded tiles, of any size: only those on screen are drawn."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from lvm_core.analysis.corpus_map import Grid
from lvm_core.arrays import Floats
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import tooltip
from lvm_gui.widgets.cells import Index
from lvm_gui.widgets.guard import guarded

_ROOT = QModelIndex()
_ROW_NAMES, _COLUMN_NAMES, _NARROWEST, _WIDEST, _TALLEST = 11, 7.5, 1.25, 5, 3
"""In heights of a line."""
_ELIDE = Qt.TextElideMode.ElideRight


class Picture(NamedTuple):
    """A grid, and how to show it."""

    grid: Grid
    rows: Sequence[str]
    columns: Sequence[str]
    shades: Floats
    """From 0 to 1 for each cell."""
    title: Callable[[int, int], str]
    """Of a cell's list."""
    category: Callable[[int, int], int]
    """The column of the category that a cell's list is about."""
    note: str


def shades_of(shares: Floats) -> Floats:
    """The few fullest cells, which are often the smallest, must not bleach the rest."""
    top = np.quantile(shares[shares > 0], 0.97) if shares.any() else 1
    return np.minimum(shares / top, 1)


class Tiles(QTableView):
    chosen = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self._cells = _Cells(self)
        self.setHorizontalHeader(_Names(Qt.Orientation.Horizontal, self._cells))
        self.setVerticalHeader(_Names(Qt.Orientation.Vertical, self._cells))
        self.setModel(self._cells)
        self.setItemDelegate(_TilePainter(self._cells))
        self.setShowGrid(False)
        self.setCornerButtonEnabled(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(self._choose)

    @property
    def picture(self) -> Picture | None:
        return self._cells.picture

    def show_picture(self, picture: Picture | None) -> None:
        """It stays scrolled as it was, unless the rows or columns are others."""
        old = self.picture
        if old and picture and (old.rows, old.columns) == (picture.rows, picture.columns):
            self._cells.picture = picture
            self.viewport().update()
            return
        self._cells.beginResetModel()
        self._cells.picture = picture
        self._cells.endResetModel()
        self.updateGeometries()
        self._size_tiles()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose(self.currentIndex())
        else:
            super().keyPressEvent(event)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_tiles()

    def _size_tiles(self) -> None:
        line, room = self.fontMetrics().height(), self.width() - self.verticalHeader().width() - 16
        width = np.clip(room / max(self._cells.columnCount(), 1), _NARROWEST * line, _WIDEST * line)
        below = self.height() - self.horizontalHeader().height() - 16
        height = np.clip(below / max(self._cells.rowCount(), 1), _NARROWEST * line, _TALLEST * line)
        self.horizontalHeader().setDefaultSectionSize(int(width))
        self.verticalHeader().setDefaultSectionSize(int(min(height, width)))

    def _choose(self, index: Index) -> None:
        if self.picture and index.isValid() and self.picture.grid.counts[index.row(), index.column()]:
            self.chosen.emit(index.row(), index.column())


class _Cells(QAbstractTableModel):
    picture: Picture | None = None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.picture.rows) if self.picture else 0

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.picture.columns) if self.picture else 0

    def names(self, orientation: Qt.Orientation) -> Sequence[str]:
        if not self.picture:
            return ()
        return self.picture.rows if orientation == Qt.Orientation.Vertical else self.picture.columns

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not self.picture or role not in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        grid, cell = self.picture.grid, (index.row(), index.column())
        count = f"{grid.counts[cell]:,} of {grid.totals[cell]:,}" if grid.known[cell] else "Not coded"
        text = f"{self.picture.title(*cell)}\n{count}" * bool(grid.totals[cell])
        return tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else text

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if role in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole):
            name = self.names(orientation)[section]
            return tooltip(name) if role == Qt.ItemDataRole.ToolTipRole else name
        return None


class _Names(QHeaderView):
    """Long names are cut short, and those of the columns stand upright."""

    def __init__(self, orientation: Qt.Orientation, cells: _Cells) -> None:
        super().__init__(orientation)
        self._cells, self._upright = cells, orientation == Qt.Orientation.Horizontal
        self.setMinimumSectionSize(1)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def sizeHint(self) -> QSize:
        metrics, names = self.fontMetrics(), self._cells.names(self.orientation())
        longest = max(map(metrics.horizontalAdvance, names[:200]), default=0) + 14
        length = min(longest, round((_COLUMN_NAMES if self._upright else _ROW_NAMES) * metrics.height()))
        return QSize(length, length)

    @guarded
    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        place, alignment = QRectF(rect).adjusted(4, 0, -6, 0), Qt.AlignmentFlag.AlignRight
        if self._upright:
            painter.translate(rect.left(), rect.bottom())
            painter.rotate(-90)
            place, alignment = QRectF(4, 0, rect.height() - 8, rect.width()), Qt.AlignmentFlag.AlignLeft
        painter.setFont(theme.font(0.92))
        painter.setPen(QColor(theme.colours.text))
        name = " ".join(self._cells.names(self.orientation())[section].split())
        name = painter.fontMetrics().elidedText(name, _ELIDE, int(place.width()))
        painter.drawText(place, alignment | Qt.AlignmentFlag.AlignVCenter, name)


class _TilePainter(QStyledItemDelegate):
    def __init__(self, cells: _Cells) -> None:
        super().__init__(cells)
        self._cells = cells

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        picture, cell, colours = self._cells.picture, (index.row(), index.column()), theme.colours
        if picture is None:
            return
        count, shade = int(picture.grid.counts[cell]), float(picture.shades[cell])
        tile, fill = QRectF(option.rect).adjusted(0, 0, -1, -1), QColor(colours.accent_fill)
        fill.setAlphaF(0.1 + 0.9 * shade)
        painter.save()
        if picture.grid.known[cell]:
            painter.fillRect(tile, fill if shade else QColor(colours.line if count else colours.window))
        text = (
            _short(count, tile.width())
            if count
            else "·" * bool(picture.grid.totals[cell] and not picture.grid.known[cell])
        )
        painter.setFont(theme.font(0.8 if len(text) < 3 or tile.width() > 30 else 0.68))
        painter.setPen(QColor(colours.on_accent if shade > 0.7 else colours.text if count else colours.muted))
        painter.drawText(tile, Qt.AlignmentFlag.AlignCenter, text)
        pointed = count and option.state & QStyle.StateFlag.State_MouseOver
        if pointed or option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QPen(QColor(colours.text), 1))
            painter.drawRect(tile.adjusted(0, 0, -1, -1))
        painter.restore()


def _short(count: int, width: float) -> str:
    return f"{count:,}" if count < 1000 or width > 44 else f"{count / 1000:.0f}k"
