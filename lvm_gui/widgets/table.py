"""Show a table of results: sortable, clickable, and ready to paste into Excel or Word."""

import html
from collections.abc import Callable, Sequence

from PySide6.QtCore import (
    QMimeData,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QAction,
    QColor,
    QFontMetrics,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QTableView

from lvm_core.corpus.codebook import Category
from lvm_core.formats.tabular.writing import guard
from lvm_core.tables.table import Cell, ResultTable
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import search_box, with_role
from lvm_gui.widgets.cells import PADDING, SWATCH, CellPainter, Cells, Index
from lvm_gui.widgets.guard import guarded

_MEASURED_ROWS = 60
_NARROWEST_TEXT = 96
_WIDEST_HEADING = 6
"""In heights of a line. A group's long name must not push the numbers out of view."""


class TableView(QTableView):
    """With `fit` it is as tall as its rows, for a page that scrolls as a whole."""

    chosen = Signal(int, int)
    """A cell was clicked or entered: its row and column in the table as given, however it is sorted."""

    def __init__(self, fit: bool = False) -> None:
        super().__init__()
        self._fit = fit
        self._cells = Cells(self)
        self.setModel(self._cells)
        self.setItemDelegate(CellPainter(self._cells))
        self.setShowGrid(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        header = self.horizontalHeader()
        header.setMinimumSectionSize(1)  # Qt would widen a narrow column, and so clip the last.
        header.setHighlightSections(False)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        header.setSortIndicatorShown(False)
        if fit:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.search = with_role(search_box("Find a category", self._find), "compact")
        self.search.setParent(header)
        self.search.hide()
        self.clicked.connect(self._choose)
        header.sortIndicatorChanged.connect(self._size_columns)
        copy = QAction("Copy table", self, shortcut=QKeySequence(QKeySequence.StandardKey.Copy))
        copy.triggered.connect(self.copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.addAction(copy)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    @property
    def table(self) -> ResultTable:
        return self._cells.table

    def show_table(
        self,
        table: ResultTable,
        *,
        categories: Sequence[Category | None] = (),
        is_link: Callable[[int, int], bool] = lambda row, column: False,
        intervals: bool = True,
        shade: Callable[[int, int], QColor | None] = lambda row, column: None,
    ) -> None:
        """`categories` give rows a swatch. Intervals stand under their numbers, or else only in tooltips."""
        self._cells.shade = shade
        self._cells.replace(table, categories, is_link, intervals)
        self.setAccessibleName(table.title)
        stacked = any("\n" in title for title in table.header)  # Qt would measure its two lines as one.
        self.horizontalHeader().setTextElideMode(
            Qt.TextElideMode.ElideNone if stacked else Qt.TextElideMode.ElideRight
        )
        two_lines = intervals and any(cell.interval for row in table.rows for cell in row)
        line = self.fontMetrics().height()
        self.verticalHeader().setDefaultSectionSize(round(1.8 * line + 5) if two_lines else line + 8)
        self._size_columns()

    def whole_height(self) -> int:
        scrolls = self.horizontalScrollBarPolicy() == Qt.ScrollBarPolicy.ScrollBarAlwaysOn
        bar = self.horizontalScrollBar().sizeHint().height() * scrolls
        rows = len(self._cells.order) * self.verticalHeader().defaultSectionSize()
        return self.horizontalHeader().sizeHint().height() + rows + bar + 2 * self.frameWidth()

    def copy(self) -> None:
        lines = [
            [Cell(title) for title in self.table.header],
            *(self.table.rows[row] for row in self._cells.every_row),
        ]
        texts = [[_pasted(cell) for cell in line] for line in lines]
        body = "".join(
            "<tr>" + "".join(f"<td>{html.escape(text)}</td>" for text in line) + "</tr>" for line in texts
        )
        notes = "".join(f"<p>{html.escape(guard(note))}</p>" for note in self.table.notes)
        data = QMimeData()
        data.setText("\n".join("\t".join(line) for line in texts))
        data.setHtml(f"<meta charset='utf-8'><table>{body}</table>{notes}")
        QGuiApplication.clipboard().setMimeData(data)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, index = event.key(), self.currentIndex()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and index.isValid():
            self._choose(index)
        elif key == Qt.Key.Key_Space and index.isValid():
            if not self._switch_branch(index):
                self._choose(index)
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """A branch folds by its arrow, or by its name where that leads nowhere else."""
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and event.button() == Qt.MouseButton.LeftButton:
            row = self._cells.order[index.row()]
            on_arrow = event.position().x() < self.columnViewportPosition(0) + PADDING + self._cells.indent(
                row
            )
            if (on_arrow or not self._cells.is_link(row, 0)) and self._switch_branch(index):
                return
        super().mouseReleaseEvent(event)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns()

    def _choose(self, index: Index) -> None:
        self.chosen.emit(self._cells.order[index.row()], index.column())

    def _switch_branch(self, index: Index) -> bool:
        """Whether the cell is a branch's name."""
        line, row, scrolled = index.row(), self._cells.order[index.row()], self.verticalScrollBar().value()
        if index.column() or row not in self._cells.branches:
            return False
        self._cells.switch_branch(row)
        self._size_columns()
        self.verticalScrollBar().setValue(scrolled)
        self.setCurrentIndex(self._cells.index(line, 0))
        return True

    def _find(self) -> None:
        self._cells.find(self.search.text())
        self._size_columns()

    def _size_columns(self) -> None:
        room = self.viewport().width()
        self._share_width()
        if self.viewport().width() != room:  # A scroll bar has come or gone meanwhile.
            self._share_width()

    def _share_width(self) -> None:
        """Numbers get the width that they need. Columns of words share what is spare, or else are cut."""
        columns = range(len(self.table.header))
        widths = [self._needed_width(column) for column in columns]
        if sum(widths) > self.viewport().width():
            widths = [self._needed_width(column, _WIDEST_HEADING) for column in columns]
        wordy = [column for column, numeric in enumerate(self._cells.numeric) if not numeric]
        spare = self.viewport().width() - sum(widths)
        while spare < 0 and wordy and widths[widest := max(wordy, key=widths.__getitem__)] > _NARROWEST_TEXT:
            cut = min(-spare, widths[widest] // 10)
            widths[widest] -= cut
            spare += cut
        growing = wordy or columns
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width + (max(spare, 0) // len(growing) if column in growing else 0))
        policy = Qt.ScrollBarPolicy
        self.setHorizontalScrollBarPolicy(
            policy.ScrollBarAlwaysOn if spare < 0 else policy.ScrollBarAlwaysOff
        )
        height = min(self.search.sizeHint().height(), self.horizontalHeader().sizeHint().height() - 4)
        top = (self.horizontalHeader().sizeHint().height() - height) // 2
        self.search.setGeometry(3, top, self.columnWidth(0) - 8, height)
        self.search.setVisible(self._cells.is_searchable)
        if self._fit:
            self.setFixedHeight(self.whole_height())

    def _needed_width(self, column: int, widest_heading: int = 100) -> int:
        metrics, small = self.fontMetrics(), QFontMetrics(theme.font(0.8))
        cells = [row[column] for row in self.table.rows[:_MEASURED_ROWS]]
        swatch = SWATCH + self._cells.indent(-1) * 2 if column == 0 and self._cells.categories else 0
        lines = self._cells.heading(column).split("\n")
        widths = [min(metrics.horizontalAdvance(line), widest_heading * metrics.height()) for line in lines]
        widths += [metrics.horizontalAdvance(cell.text) + swatch for cell in cells]
        widths += [small.horizontalAdvance(cell.interval) for cell in cells if self._cells.intervals]
        return max(widths) + 2 * PADDING + 1


def _pasted(cell: Cell) -> str:
    text = " ".join(str(cell).split())
    if cell.value is None or cell.interval:
        return guard(text)
    return text.replace("\N{MINUS SIGN}", "-")
