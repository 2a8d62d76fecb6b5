"""The sentences of a document or a listing: scroll, select, and point at words."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QToolTip

from lvm_core.arrays import Ints
from lvm_gui.reader.highlights import Highlight
from lvm_gui.reader.marks import Marks
from lvm_gui.reader.page import Block, Page
from lvm_gui.reader.scrolling import BlockScroller
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import tooltip
from lvm_gui.widgets.guard import guarded
from lvm_gui.widgets.pictures import Paint
from lvm_gui.workspace import Workspace

_READ_AHEAD = 20
_STEPS = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_PageDown: 6, Qt.Key.Key_PageUp: -6}
_JUMPS = {Qt.Key.Key_Right: 1, Qt.Key.Key_Left: -1}


class SentenceView(BlockScroller):
    typed = Signal(str)
    menu_wanted = Signal(QPoint)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("Sentences")
        self._workspace = workspace
        self.marks = Marks(workspace, self)
        self.zoom = 1.0
        self.rows: Ints = np.zeros(0, np.int64)
        self._sentences = workspace.corpus.units
        self._selection_in_view = False
        self.lay_out()
        self.marks.arrived.connect(self.viewport().update)
        workspace.selection_changed.connect(self._follow_selection)
        workspace.legend_changed.connect(self.lay_out)
        theme.changed.connect(self.lay_out)

    def show_rows(self, rows: Ints) -> None:
        self.rows, self._sentences, self._selection_in_view = rows, self._workspace.corpus.units, False
        self.verticalScrollBar().setValue(0)
        self.lay_out()
        if (block := self._selected_block()) is not None:
            self.reveal(block, centre=True)

    def lay_out(self) -> None:
        # A neighbour that hears of new sentences first can resize this view before it has its new rows.
        if self._sentences is not self._workspace.corpus.units:
            self.rows = self.rows[:0]
        self.marks.follow()
        self.page = Page(self._workspace, self.marks, self.rows, self.viewport().width(), self.zoom)
        self.set_guesses(self.page.guess_heights())
        if self._selection_in_view and (block := self._selected_block()) is not None:
            self.reveal(block, above=self._names_height)

    def height_of(self, block: int) -> float:
        return self.page.block(block).height + (self._names_height if block == 0 else 0)

    def step(self, by: int) -> None:
        if len(self.rows):
            block = self._selected_block()
            block = 0 if block is None else int(np.clip(block + by, 0, len(self.rows) - 1))
            self._select(block)

    def step_to_code(self, direction: int) -> None:
        """To the next sentence below (1) or above (-1) that is highlighted."""
        workspace = self._workspace
        if results := workspace.visible_results:
            shown = [category.id not in workspace.hidden for category in results.categories]
            blocks = np.flatnonzero(results.given(self.rows)[:, shown].any(axis=1))
            here = self._selected_block()
            ahead = blocks if here is None else blocks[direction * (blocks - here) > 0]
            if len(ahead):
                self._select(int(ahead[::direction][0]))

    def picture(self, selected: bool) -> tuple[QSize, Paint]:
        """The selected sentence, or all that are on screen, with their margin."""
        only = self._selected_block() if selected else None
        numbers = [number for number, _ in self.visible_blocks()] if only is None else [only]
        blocks, page = [self.page.block(number) for number in numbers], self.page

        def paint(painter: QPainter) -> None:
            self._draw_names(painter)
            painter.translate(0, self._names_height)
            for block in blocks:
                page.draw(painter, block)
                painter.translate(0, block.height)

        height = self._names_height + sum(block.height for block in blocks) + 10
        return QSize(self.viewport().width(), round(height)), paint

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        placed = self._placed()
        self._selection_in_view = any(
            block.row == self._workspace.row and 0 <= top <= self.viewport().height() - block.height
            for _, block, top in placed
        )
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.colours.page))
            for _, block, top in placed:
                painter.save()
                painter.translate(0, top)
                self.page.draw(painter, block, selected=block.row == self._workspace.row)
                painter.restore()
            if placed:
                self._draw_names(painter)
            else:
                painter.setPen(QColor(theme.colours.muted))
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, "No sentences")
        if placed:
            self._workspace.note_on_screen(self.rows[placed[0][0] : placed[-1][0] + 1])
            self.marks.want(self.rows[max(0, placed[0][0] - _READ_AHEAD) : placed[-1][0] + _READ_AHEAD])

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.lay_out()

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not (found := self._at(event.position())):
            return
        (block, point), workspace = found, self._workspace
        columns = [highlight.column for highlight in self._highlights_at(block, point)]
        margin_point = point - block.margin_origin
        columns += [
            chip.column for chip in self.page.margin.chips(block.codes) if chip.place.contains(margin_point)
        ]
        if len(columns) > 1 and workspace.row == block.row and workspace.column in columns:
            columns = [columns[(columns.index(workspace.column) + 1) % len(columns)]]
        workspace.select(block.row, next(iter(columns), workspace.listing and workspace.listing.column))
        for phrase in self.marks.phrases(block.row):
            if any(block.marked.covers(*span, point) for span in (phrase.adjective, phrase.noun)):
                text = block.marked.text
                workspace.choose_phrase(text[slice(*phrase.adjective)], text[slice(*phrase.noun)])
                break

    @guarded
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._open_selected()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._workspace.row is not None:
            self.menu_wanted.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        steps = {**_STEPS, Qt.Key.Key_Home: -len(self.rows), Qt.Key.Key_End: len(self.rows)}
        if key in steps:
            self.step(steps[key])
        elif key in _JUMPS:
            self.step_to_code(_JUMPS[key])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open_selected()
        elif event.text().isprintable() and event.text():
            self.typed.emit(event.text())
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tooltip(self.describe(QPointF(event.pos()))), self)
            return True
        return super().viewportEvent(event)

    def describe(self, position: QPointF) -> str:
        if position.y() < self._names_height:
            return self.page.margin.name_at(position.x() - self.page.margin_left)
        if not (found := self._at(position)):
            return ""
        block, point = found
        if point.x() > self.page.margin_left:
            return self.page.margin.describe(block.codes)
        lines = [
            f"{value.category.name}: {value.probability:.0%}" for value in self._highlights_at(block, point)
        ]
        return "\n".join(lines) or block.memo

    @property
    def _names_height(self) -> int:
        return round(1.25 * self.zoom * self.fontMetrics().height()) if self.page.margin.names else 0

    def _draw_names(self, painter: QPainter) -> None:
        painter.fillRect(0, 0, self.viewport().width(), self._names_height, QColor(theme.colours.page))
        painter.save()
        painter.translate(self.page.margin_left, 0)
        self.page.margin.draw_names(painter, self._names_height)
        painter.restore()

    def _placed(self) -> list[tuple[int, Block, float]]:
        return [
            (number, self.page.block(number), top + (self._names_height if number == 0 else 0))
            for number, top in self.visible_blocks()
        ]

    def _at(self, position: QPointF) -> tuple[Block, QPointF] | None:
        for _, block, top in self._placed():
            if top <= position.y() < top + block.height:
                return block, position - QPointF(0, top)
        return None

    def _highlights_at(self, block: Block, point: QPointF) -> list[Highlight]:
        found = [h for h in self.marks.highlights(block.row) if block.marked.covers(h.start, h.end, point)]
        return sorted(found, key=lambda highlight: -highlight.probability)

    def _selected_block(self) -> int | None:
        return next(iter(np.flatnonzero(self.rows == self._workspace.row).tolist()), None)

    def _select(self, block: int) -> None:
        listing = self._workspace.listing
        self._workspace.select(int(self.rows[block]), listing.column if listing else None)

    def _follow_selection(self) -> None:
        if (block := self._selected_block()) is not None:
            self.reveal(block, above=self._names_height)
            self.setAccessibleDescription(self.page.block(block).marked.text)
        self.viewport().update()

    def _open_selected(self) -> None:
        if self._workspace.listing and self._workspace.row is not None:
            self._workspace.show_in_document(self._workspace.row)
