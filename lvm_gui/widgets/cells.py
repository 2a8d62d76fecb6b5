"""A table's cells as Qt wants them: their order, their tooltips and their look."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
)
from PySide6.QtGui import (
    QColor,
    QPainter,
)
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from lvm_core.corpus.codebook import Category, name_key, outline, parent_columns
from lvm_core.tables.table import Cell, ResultTable
from lvm_gui.glossary import MEANINGS
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import tooltip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
PADDING = 7
SWATCH = 15
INDENT = 14
MANY_CATEGORIES = 25
"""From here on a tree starts folded, and the table can be searched."""
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Cells(QAbstractTableModel):
    """Rows that are a tree of categories stand as that tree, and are sorted within each branch."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.shade: Callable[[int, int], QColor | None] = lambda row, column: None
        self._sorting = -1, Qt.SortOrder.AscendingOrder
        self._wanted = ""
        self._switched: set[int] = set()
        """Ids of the categories that the user has folded or unfolded."""
        self.replace(ResultTable("", (), ()), (), lambda row, column: False, False)

    def replace(
        self,
        table: ResultTable,
        categories: Sequence[Category | None],
        is_link: Callable[[int, int], bool],
        intervals: bool,
    ) -> None:
        self.beginResetModel()
        self.table, self.categories, self.is_link, self.intervals = table, categories, is_link, intervals
        self.numeric = [table.is_numeric(column) for column in range(len(table.header))]
        self._arrange()
        self.endResetModel()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order
        self.replace(self.table, self.categories, self.is_link, self.intervals)

    def find(self, text: str) -> None:
        self._wanted = name_key(text)
        self.replace(self.table, self.categories, self.is_link, self.intervals)

    def is_folded(self, row: int) -> bool:
        category = self.categories[row]
        switched = category is not None and category.id in self._switched
        return not self._wanted and switched != (len(self.categories) >= MANY_CATEGORIES)

    def switch_branch(self, row: int) -> None:
        if category := self.categories[row]:
            self._switched ^= {category.id}
            self.replace(self.table, self.categories, self.is_link, self.intervals)

    def indent(self, row: int) -> int:
        return INDENT * (1 + self._depths.get(row, 0)) * bool(self.branches)

    def _arrange(self) -> None:
        """`every_row` has the table's rows as they stand, and `order` those of them that are on show."""
        rows = self._sorted_rows()
        own = {row: category for row, category in enumerate(self.categories[: len(rows)]) if category}
        is_codebook = len({category.id for category in own.values()}) == len(self.categories) == len(own)
        listed = [row for row in rows if row in own] if is_codebook else []
        tree = tuple(own[row] for row in listed)
        self._depths = {listed[place]: depth for place, depth in outline(tree)}
        parents = {
            row: listed[p] for row, p in zip(listed, parent_columns(tree), strict=True) if p is not None
        }
        self.branches = {*parents.values()}
        self.is_searchable = len(listed) >= MANY_CATEGORIES
        self.every_row = [*self._depths, *(row for row in rows if row not in self._depths)]
        hidden: set[int] = set()
        for row in self._depths:
            if self._wanted and self.is_searchable:
                found = self._wanted in name_key(own[row].name) or (
                    row in parents and parents[row] not in hidden
                )
            else:
                found = row not in parents or not (parents[row] in hidden or self.is_folded(parents[row]))
            hidden |= set() if found else {row}
        self.order = [row for row in self.every_row if row not in hidden]

    def _sorted_rows(self) -> list[int]:
        """One click puts large numbers first, and words from A. Undefined cells and averages come last."""
        column, order = self._sorting
        rows = list(range(len(self.table.rows)))
        if not 0 <= column < len(self.numeric):
            return rows
        cells = [row[column] for row in self.table.rows]
        rows.sort(
            key=lambda row: (
                0 if cells[row].undefined else -(cells[row].value or 0),
                cells[row].text.casefold(),
            ),
            reverse=order == Qt.SortOrder.DescendingOrder,
        )
        return sorted(rows, key=lambda row: (self._is_summary(row) and row, cells[row].undefined))

    def heading(self, column: int) -> str:
        sorted_by, order = self._sorting
        falling = self.numeric[column] == (order == Qt.SortOrder.AscendingOrder)
        return self.table.header[column] + (" ↓" if falling else " ↑") * (column == sorted_by)

    def _is_summary(self, row: int) -> bool:
        return 0 < len(self.categories) <= row

    def starts_summary(self, row: int) -> bool:
        return self._is_summary(row) and not self._is_summary(row - 1)

    def cell(self, index: Index) -> Cell:
        return self.table.rows[self.order[index.row()]][index.column()]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.numeric)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.cell(index).text
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(f"{self.cell(index)}\n{self.cell(index).reason}".strip())
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Horizontal and section < len(self.numeric):
            if role == Qt.ItemDataRole.DisplayRole:
                return self.heading(section)
            if role == Qt.ItemDataRole.ToolTipRole:
                title = " ".join(self.table.header[section].split())
                return tooltip(MEANINGS.get(title.strip(" *"), title))
            if role == Qt.ItemDataRole.TextAlignmentRole:
                return _RIGHT if self.numeric[section] else _LEFT
        return None


class CellPainter(QStyledItemDelegate):
    def __init__(self, cells: Cells) -> None:
        super().__init__(cells)
        self._cells = cells

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cells, colours = self._cells, theme.colours
        row, column, cell = cells.order[index.row()], index.column(), cells.cell(index)
        is_link = cells.is_link(row, column)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours.selected))
        elif is_link and option.state & QStyle.StateFlag.State_MouseOver:
            painter.fillRect(option.rect, QColor(colours.hover))
        if cells.starts_summary(row):
            painter.fillRect(option.rect.adjusted(0, 0, 0, 1 - option.rect.height()), QColor(colours.line))
        if shade := cells.shade(row, column):
            painter.fillRect(option.rect.adjusted(1, 1, -1, -1), shade)
        place = QRectF(option.rect).adjusted(PADDING, 1, -PADDING, -1)
        painter.save()
        if column == 0:
            place.setLeft(place.left() + cells.indent(row))
            if row in cells.branches:
                painter.setPen(QColor(colours.muted))
                arrow = QRectF(place.left() - INDENT - 2, place.top(), INDENT, place.height())
                painter.drawText(arrow, Qt.AlignmentFlag.AlignCenter, "▸" if cells.is_folded(row) else "▾")
        if column == 0 and row < len(cells.categories) and (category := cells.categories[row]):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.category(category))
            painter.drawRoundedRect(QRectF(place.left(), place.center().y() - 4.5, 9, 9), 2.5, 2.5)
            place.setLeft(place.left() + SWATCH)
        alignment = _RIGHT if cells.numeric[column] else _LEFT
        if cells.intervals and cell.interval:
            below = place.adjusted(0, 0.53 * place.height(), 0, -1)
            place.setBottom(below.top() + 2)
            painter.setPen(QColor(colours.muted))
            painter.setFont(theme.font(0.8))
            painter.drawText(below, alignment, cell.interval)
        linked = is_link and (cell.value is not None or column > 0)
        painter.setPen(
            QColor(colours.muted if cell.undefined else colours.accent if linked else colours.text)
        )
        painter.setFont(option.font)
        text = " ".join(cell.text.splitlines())
        painter.drawText(
            place,
            alignment,
            option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, int(place.width()) + 1),
        )
        painter.restore()
