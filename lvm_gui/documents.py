"""The list of documents, each with a bar of its categories and the names of its coders."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractListModel, QItemSelectionModel, QModelIndex, QPoint, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QMenu, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from lvm_core.analysis.overview import Overview, find_documents, overview_of
from lvm_core.arrays import Ints
from lvm_core.corpus.corpus import Unit
from lvm_core.wording import counted
from lvm_gui.search.box import SearchBox
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import Choice, column, label, row, tooltip, with_role
from lvm_gui.widgets.cells import Index
from lvm_gui.wording import short_name
from lvm_gui.workspace import SETTLE_MS, Workspace

_ROOT = QModelIndex()
_IN_TOOLTIP = 12
_ORDERS = [("As imported", "imported"), ("By name", "name"), ("Longest", "length"), ("Least coded", "coded")]


class Documents(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._blind = self._marking = False
        self.search = SearchBox(workspace)
        self.order = Choice(self._find, _ORDERS)
        self.order.setAccessibleName("Order of the documents")
        self.order.setMinimumContentsLength(9)
        self._count = label(role="heading", wrap=False)
        self.entries = _Entries(workspace)
        self.view = with_role(QTableView(), "plain")
        self.view.setAccessibleName("Documents")
        self.view.setModel(self.entries)
        self.view.setItemDelegate(_EntryPainter(self.entries))
        self.view.setShowGrid(False)
        self.view.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.view.setTabKeyNavigation(False)
        self.view.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.view.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.view.horizontalHeader().setStretchLastSection(True)
        self.view.horizontalHeader().hide()
        self.view.verticalHeader().hide()
        top = column(
            self.search, row(self._count, None, self.order, spacing=4), margins=(10, 8, 10, 2), spacing=6
        )
        self.setLayout(column(top, self.view, spacing=4))
        self.view.selectionModel().currentChanged.connect(self._open)
        self.view.clicked.connect(self._open)
        self.search.changed.connect(self._find)
        self._pause = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._pause.timeout.connect(self._summarise)
        workspace.changed.connect(self._follow_change)
        workspace.view_changed.connect(self._mark_current)
        workspace.document_changed.connect(self._mark_current)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(self._show_menu)
        theme.changed.connect(self._size_rows)
        self._size_rows()

    def step(self, by: int) -> None:
        if len(self.entries.order):
            place = np.clip(self.view.currentIndex().row() + by, 0, len(self.entries.order) - 1)
            self._make_current(self.entries.index(int(place)))

    @property
    def chosen(self) -> list[int]:
        """Those that are selected, or else the one that is open."""
        places = [index.row() for index in self.view.selectionModel().selectedRows()]
        return self.entries.order[places].tolist() or [self._workspace.document]

    def _show_menu(self, position: QPoint) -> None:
        if self.view.indexAt(position).isValid():
            menu, count = QMenu(self), len(self.chosen)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            entries = {"rename_document": "Rename…", "document_memo": "Memo…"} if count == 1 else {}
            entries["delete_documents"] = "Delete…" if count == 1 else f"Delete {count:,} documents…"
            for name, text in entries.items():
                menu.addAction(text, partial(self._workspace.requested.emit, name))
            menu.popup(self.view.viewport().mapToGlobal(position))

    def _size_rows(self) -> None:
        self.view.verticalHeader().setDefaultSectionSize(
            round(1.85 * QFontMetrics(theme.font()).height()) + 19
        )

    def _follow_change(self) -> None:
        workspace, entries = self._workspace, self.entries
        if entries.units is workspace.corpus.units and self._blind == workspace.blind:
            self._pause.start()
            return
        workspace.tasks.cancel(self.order)
        entries.units, entries.overview, self._blind = workspace.corpus.units, None, workspace.blind
        entries.unit_name = workspace.corpus.unit_name
        self._show((np.arange(len(entries.units.documents)), None))
        self._summarise()

    def _summarise(self) -> None:
        workspace = self._workspace
        project, results, blind = workspace.project, workspace.visible_results, workspace.blind
        only = (workspace.coder or "") if blind else None
        workspace.tasks.start(
            lambda progress: overview_of(project, results, only, progress), self._take, key=self, owner=self
        )

    def _take(self, overview: Overview) -> None:
        first, self.entries.overview = self.entries.overview is None, overview
        self.order.offer(
            [*_ORDERS, *((f"Most {category.name}", category.id) for category in overview.categories)]
        )
        self.view.viewport().update()
        if first:
            self._find()

    def _find(self) -> None:
        if overview := self.entries.overview:
            found, order = self.search.found, self.order.value
            self._workspace.tasks.start(
                lambda _: find_documents(overview, found, order),
                self._show,
                key=self.order,
                owner=self,
            )

    def _show(self, found: tuple[Ints, Ints | None]) -> None:
        self.entries.beginResetModel()
        self.entries.order, self.entries.hits = found
        self.entries.endResetModel()
        self._count.setText(counted(len(self.entries.order), "document"))
        self._mark_current()

    def _mark_current(self) -> None:
        places = np.flatnonzero(self.entries.order == self._workspace.document)
        current = self.entries.index(int(places[0])) if len(places) else _ROOT
        if current != self.view.currentIndex():  # Or else several selected documents would become one.
            self._marking = True
            self._make_current(current)
            self._marking = False

    def _make_current(self, index: QModelIndex) -> None:
        """The view's own method would heed a Shift or Ctrl that is held down."""
        self.view.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _open(self, index: QModelIndex) -> None:
        workspace = self._workspace
        if index.isValid() and not self._marking:
            document = int(self.entries.order[index.row()])
            if document != workspace.document or workspace.listing:
                hits = self.search.found[0] if self.search.found else np.zeros(0, np.int64)
                own = hits[workspace.corpus.units.document_of[hits] == document]
                workspace.show_document(document, int(own.min()) if len(own) else None)


class _Entries(QAbstractListModel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.units, self.unit_name = workspace.corpus.units, workspace.corpus.unit_name
        self.order: Ints = np.zeros(0, np.int64)
        self.hits: Ints | None = None
        """By document, during a search."""
        self.overview: Overview | None = None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        document = self.order[index.row()]
        name = self.units.documents[document].name
        if role == Qt.ItemDataRole.ToolTipRole and (overview := self.overview):
            counts = overview.counts[document]
            commonest = np.argsort(-counts, kind="stable")[:_IN_TOOLTIP].tolist()
            lines = [f"{overview.categories[c].name}: {counts[c]:,}" for c in commonest if counts[c]]
            return tooltip(
                "\n".join([name, f"Coded by {', '.join(overview.coders_of(document)) or 'nobody'}", *lines])
            )
        return " ".join(name.splitlines()) if role == Qt.ItemDataRole.DisplayRole else None


def _size_of(entries: _Entries, document: int) -> str:
    if entries.units.unit == Unit.DOCUMENT:
        return counted(len(entries.units.documents[document].text), "character")
    hits = "" if entries.hits is None else f"{entries.hits[document]:,} of "
    return hits + counted(len(entries.units.rows_of(document)), entries.unit_name)


class _EntryPainter(QStyledItemDelegate):
    def __init__(self, entries: _Entries) -> None:
        super().__init__(entries)
        self._entries = entries

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entries, colours = self._entries, theme.colours
        document, place = entries.order[index.row()], QRectF(option.rect).adjusted(5, 1, -2, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        selected = option.state & QStyle.StateFlag.State_Selected
        if selected or option.state & QStyle.StateFlag.State_MouseOver:
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(QColor(colours.accent if focused else colours.line))
            painter.setBrush(QColor(colours.page if selected else colours.hover))
            painter.drawRoundedRect(place.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        place.adjust(7, 3, -7, -6)
        size = len(entries.units.rows_of(document))
        coders = entries.overview.coders_of(document) if entries.overview else []
        details = [_size_of(entries, document), ", ".join(map(short_name, coders))]
        for text, scale, colour in (
            (index.data(), 1.0, colours.text),
            (" · ".join(filter(None, details)), 0.85, colours.muted),
        ):
            painter.setFont(theme.font(scale))
            painter.setPen(QColor(colour))
            metrics = painter.fontMetrics()
            painter.drawText(place, metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(place.width())))
            place.setTop(place.top() + metrics.height())
        self._draw_bar(painter, QRectF(place.left(), place.bottom() - 4, place.width(), 4), document, size)
        painter.restore()

    def _draw_bar(self, painter: QPainter, place: QRectF, document: int, size: int) -> None:
        """A full bar is one code for each unit, or more."""
        painter.fillRect(place, QColor(theme.colours.line))
        if overview := self._entries.overview:
            counts = overview.counts[document] * overview.at_top
            widths = counts * place.width() / max(size, counts.sum(), 1)
            left = place.left()
            for category, width in zip(overview.categories, widths.tolist(), strict=True):
                if width:
                    painter.fillRect(QRectF(left, place.top(), width, 4), theme.category(category))
                    left += width
