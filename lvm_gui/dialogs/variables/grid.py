"""The variables as a spreadsheet: a row for each document, and a column for each variable."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QTableView

from lvm_core.corpus.corpus import Corpus
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import tooltip
from lvm_gui.widgets.cells import Index

Values = dict[str, list[str | None]]
"""By variable, a value for each document, or None where it differs within the document."""
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_VARIES = "It differs within this document, as a speaker does, so it cannot be typed here."


def document_values(corpus: Corpus) -> Values:
    owners, found = corpus.units.parts.document_of, {}
    for name, values in corpus.part_variables.items():
        by_part, own = np.array(values, object), np.full(len(corpus.units.documents), "", object)
        own[owners] = by_part
        own[owners[by_part != own[owners]]] = None
        found[name] = own.tolist()
    return found


class VariableModel(QAbstractTableModel):
    """Column 0 has the documents' names."""

    typed = Signal(int, int, str)
    """Into this row and column."""

    def __init__(self) -> None:
        super().__init__()
        self.documents: list[str] = []
        self.names: list[str] = []
        self._values: Values = {}

    def show_values(self, documents: list[str], values: Values) -> None:
        if (documents, list(values)) == (self.documents, self.names):
            self._values = values
            self.dataChanged.emit(self.index(0, 0), self.index(len(documents) - 1, len(values)))
        else:
            self.beginResetModel()
            self.documents, self.names, self._values = documents, list(values), values
            self.endResetModel()

    def value(self, row: int, column: int) -> str | None:
        return self._values[self.names[column - 1]][row] if column else self.documents[row]

    def is_editable(self, row: int, column: int) -> bool:
        return self.hasIndex(row, column) and column > 0 and self.value(row, column) is not None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.documents)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.names) + 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignLeft
        wanted = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return ["Document", *self.names][section] if wanted else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        value = self.value(index.row(), index.column())
        if role in (_Role.DisplayRole, _Role.EditRole):
            return "varies" if value is None else value
        if role == _Role.ToolTipRole:
            return tooltip(_VARIES if value is None else value)
        return QColor(theme.colours.muted) if role == _Role.ForegroundRole and value is None else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if self.is_editable(index.row(), index.column()) else flags

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        self.typed.emit(index.row(), index.column(), str(value))
        return True


class VariableGrid(QTableView):
    """Typing fills every selected cell of the column. Cells can be copied, pasted and cleared."""

    edited = Signal(object)
    """By variable, the new values by document."""

    def __init__(self) -> None:
        super().__init__()
        self.cells = VariableModel()
        self.cells.setParent(self)
        self.setModel(self.cells)
        self.setAccessibleName("Variables")
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(30)
        header.setMinimumSectionSize(130)
        header.setMaximumSectionSize(280)
        self.cells.typed.connect(self._fill)
        self.cells.modelReset.connect(self._size_columns)

    @property
    def variable(self) -> str | None:
        """The one that the cursor is in."""
        column = self.currentIndex().column()
        return self.cells.names[column - 1] if column > 0 else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        selected = self._selected()
        if event.matches(QKeySequence.StandardKey.Paste) and selected:
            self._paste(selected)
        elif event.matches(QKeySequence.StandardKey.Copy):
            rows, columns = (sorted({cell[side] for cell in selected}) for side in (0, 1))
            lines = ("\t".join(self.cells.value(row, column) or "" for column in columns) for row in rows)
            QGuiApplication.clipboard().setText("\n".join(lines))
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._set(dict.fromkeys(selected, ""))
        else:
            super().keyPressEvent(event)

    def _size_columns(self) -> None:
        self.resizeColumnsToContents()
        for column in range(self.cells.columnCount()):
            self.setColumnWidth(column, self.columnWidth(column) + 24)

    def _selected(self) -> list[tuple[int, int]]:
        return [(index.row(), index.column()) for index in self.selectedIndexes()]

    def _fill(self, row: int, column: int, value: str) -> None:
        selected = [cell for cell in self._selected() if cell[1] == column]
        self._set(dict.fromkeys(selected if (row, column) in selected else [(row, column)], value))

    def _paste(self, selected: list[tuple[int, int]]) -> None:
        lines = [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]
        top, left = min(selected)
        pasted = {
            (top + down, left + across): value
            for down, line in enumerate(lines)
            for across, value in enumerate(line)
        }
        self._set(dict.fromkeys(selected, lines[0][0]) if len(pasted) == 1 else pasted)

    def _set(self, values: Mapping[tuple[int, int], str]) -> None:
        by_variable: dict[str, dict[int, str]] = {}
        for (row, column), value in values.items():
            if self.cells.is_editable(row, column):
                by_variable.setdefault(self.cells.names[column - 1], {})[row] = value
        if by_variable:
            self.edited.emit(by_variable)
