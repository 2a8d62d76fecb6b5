"""The units of a document or a listing: scroll, select, and point at words."""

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
from PySide6.QtWidgets import QApplication, QScrollBar, QToolTip

from lvm_core.arrays import YES, Ints
from lvm_gui.reader.flow import LEFT_OUT, Flow
from lvm_gui.reader.marks import Marks
from lvm_gui.reader.notes import shortened
from lvm_gui.reader.page import Block, Page
from lvm_gui.reader.scrolling import BlockScroller
from lvm_gui.reader.selecting import WordSelection
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import tooltip
from lvm_gui.widgets.guard import guarded
from lvm_gui.widgets.pictures import Paint
from lvm_gui.workspace import Workspace

_READ_AHEAD = 20
_LONGEST_TOOLTIP = 1500
_STEPS = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}
_JUMPS = {Qt.Key.Key_Right: 1, Qt.Key.Key_Left: -1}
_PAGES = {
    Qt.Key.Key_PageDown: QScrollBar.SliderAction.SliderPageStepAdd,
    Qt.Key.Key_PageUp: QScrollBar.SliderAction.SliderPageStepSub,
}


class UnitView(BlockScroller):
    typed = Signal(str)
    menu_wanted = Signal(QPoint)
    memo_chosen = Signal(object)
    columns_shown = Signal(object)
    """After each painting, with a mask of the categories that anybody gave on screen."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("Text")
        self._workspace = workspace
        self.marks = Marks(workspace, self)
        self.zoom = 1.0
        self.flow = Flow(workspace.corpus.units, np.zeros(0, np.int64))
        self._words = WordSelection(workspace)
        self._pressed_at: QPointF | None = None
        self._stays = self._selection_in_view = False
        """The text must not move while the user points at it."""
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor)
        self.lay_out()
        for signal in self.marks.arrived, workspace.hits_changed, workspace.ticks_changed:
            signal.connect(self.viewport().update)
        workspace.selection_changed.connect(self._follow_selection)
        workspace.legend_changed.connect(self.lay_out)
        theme.changed.connect(self.lay_out)

    @property
    def rows(self) -> Ints:
        return self.flow.rows

    def show_flow(self, flow: Flow) -> None:
        if flow is not self.flow:
            self.flow, self._selection_in_view, self._pressed_at = flow, False, None
            self.verticalScrollBar().setValue(0)
        self.lay_out()
        if (block := self._selected_block()) is not None and not self._selection_in_view:
            self.reveal(block, centre=True, above=self._names_height)

    def lay_out(self) -> None:
        # A neighbour that hears of new units first can resize this view before it has its new flow.
        if self.flow.units is not self._workspace.corpus.units:
            self.flow = Flow(self._workspace.corpus.units, self.rows[:0])
        self.marks.follow()
        self.page = Page(self._workspace, self.marks, self.flow, self.viewport().width(), self.zoom)
        self.set_guesses(self.page.guess_heights())
        if self._selection_in_view and (block := self._selected_block()) is not None:
            self.reveal(block, above=self._names_height)

    def height_of(self, block: int) -> float:
        return self.page.block(block).height + (self._names_height if block == 0 else 0)

    def step(self, by: int) -> bool:
        """Whether there was a unit to go to. From selected words it goes on where they end."""
        workspace, units = self._workspace, self.flow.units
        here = self.flow.position_of(workspace.row)
        if (words := workspace.words) and not workspace.listing:
            rows = units.rows_of(words.document)
            begun = rows[units.starts[rows] < (words.end if by > 0 else words.start + 1)]
            here = self.flow.position_of(int(begun[-1])) if len(begun) else None
            by += by < 0 and workspace.row is None
        there = 0 if here is None else int(np.clip(here + by, 0, len(self.rows) - 1))
        if len(self.rows):
            self._select(int(self.rows[there]))
        return len(self.rows) > 0 and there != here

    def step_to_code(self, direction: int) -> None:
        """To the next unit below (1) or above (-1) that is highlighted."""
        workspace = self._workspace
        if results := workspace.visible_results:
            shown = [category.id not in workspace.hidden for category in results.categories]
            found = np.flatnonzero(results.given(self.rows)[:, shown].any(axis=1))
            here = self.flow.position_of(workspace.row)
            ahead = found if here is None else found[direction * (found - here) > 0]
            if len(ahead):
                self._select(int(self.rows[ahead[::direction][0]]))

    def picture(self, selected: bool) -> tuple[QSize, Paint]:
        """The selected unit, or all that is on screen, with the margins."""
        only = self._selected_block() if selected else None
        numbers = [number for number, _ in self.visible_blocks()] if only is None else [only]
        blocks, page = [self.page.block(number) for number in numbers], self.page

        def paint(painter: QPainter) -> None:
            self._draw_names(painter)
            painter.translate(0, self._names_height)
            for block in blocks:
                page.draw(painter, block)
                if block.first:
                    page.draw_codes(painter, block, block.margin_origin.y())
                painter.translate(0, block.height)

        height = self._names_height + sum(block.height for block in blocks) + 10
        return QSize(self.viewport().width(), round(height)), paint

    def placed(self) -> list[tuple[int, Block, float]]:
        """Each block on screen, with its number and its top."""
        return [
            (number, self.page.block(number), top + (self._names_height if number == 0 else 0))
            for number, top in self.visible_blocks()
        ]

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        placed, workspace, selected = self.placed(), self._workspace, self._selected_block()
        self._selection_in_view = any(
            number == selected and 0 <= top <= self.viewport().height() - block.height
            for number, block, top in placed
        )
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.colours.page))
            for _, block, top in placed:
                painter.save()
                painter.translate(0, top)
                self.page.draw(painter, block, block.row == workspace.row, workspace.words)
                painter.restore()
            if placed:
                self._draw_codes(painter, placed)
                self._draw_names(painter)
            elif workspace.listing:
                painter.setPen(QColor(theme.colours.muted))
                nothing = f"No {workspace.corpus.unit_name}s"
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, nothing)
        if placed:
            first, last = placed[0][0], placed[-1][0]
            workspace.note_on_screen(self.flow.rows_in(first, last))
            ahead = _READ_AHEAD if len(placed) > 3 else 2
            self.marks.want(self.flow.rows_in(first - ahead, last + ahead))
            given = np.vstack([block.codes for _, block, _ in placed]) == YES
            self.columns_shown.emit(self.marks.key.deepest(given).any(axis=0))

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.lay_out()

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not (found := self._at(event.position())):
            return
        (block, point), workspace = found, self._workspace
        document, offset = block.stretch.document, block.unit_start + block.marked.offset_at(point)
        words, is_left = workspace.words, event.button() == Qt.MouseButton.LeftButton
        if not is_left and words and words.document == document and words.start <= offset < words.end:
            return
        self._stays = True
        if is_left and event.modifiers() & Qt.KeyboardModifier.ShiftModifier and self._words.resume():
            self._words.reach(document, (offset, offset + 1))
            return
        self._choose(block, point)
        if is_left and (box := self.page.tick_box(block)) and box.adjusted(-6, -6, 6, 6).contains(point):
            workspace.switch_tick()
            return
        self._words.begin(document, (offset, offset + 1))
        self._pressed_at = event.position() if is_left and point.x() < self.page.margin_left else None

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position, pressed = event.position(), self._pressed_at
        if pressed is None or (position - pressed).manhattanLength() < QApplication.startDragDistance():
            return
        inside = float(np.clip(position.y(), 0, self.viewport().height() - 1))
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() + round(position.y() - inside))
        _, block, top = next((p for p in reversed(self.placed()) if p[2] <= inside), self.placed()[0])
        offset = block.unit_start + block.marked.offset_at(QPointF(position.x(), inside - top))
        self._words.reach(block.stretch.document, (offset, offset + 1))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pressed_at, self._stays = None, False

    @guarded
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """On a memo it opens that, on the text it selects a word, and beside it opens the unit's document."""
        if not (found := self._at(event.position())):
            return
        block, point = found
        if memo := next((n.note.memo for n in block.notes if n.place.contains(point)), None):
            self.memo_chosen.emit(memo)
        elif block.marked.covers(block.marked.first, block.marked.first + len(block.marked.text), point):
            offset = block.unit_start + block.marked.offset_at(point)
            self._words.begin(block.stretch.document, (offset, offset + 1))
            self._words.reach(block.stretch.document, (offset, offset + 1))
        else:
            self._open_selected()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._stays = False
        if self._workspace.row is not None or self._workspace.words:
            self.menu_wanted.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, self._stays = Qt.Key(event.key()), False
        steps = {**_STEPS, Qt.Key.Key_Home: -len(self.rows), Qt.Key.Key_End: len(self.rows)}
        if self._words.follow_key(event):
            return
        if key in steps:
            self.step(steps[key])
        elif key in _PAGES:
            self._turn_page(_PAGES[key])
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
        if point.x() < block.marked.origin.x() - 12:
            return "\n".join(filter(None, block.labels))
        if block.row == LEFT_OUT:
            return "Left out of the analysis. Right-click to bring it back."
        if point.x() > self.page.margin_left:
            return self.page.margin.describe(block.codes)
        triggers, passages = (
            block.under(point, self.page.highlights(block)),
            block.under(point, block.underlines),
        )
        lines = [
            f"{', '.join(passage.coders)} marked this as {passage.category.name}" for passage in passages
        ]
        lines += [f"{trigger.category.name}: {trigger.probability:.0%}" for trigger in triggers]
        lines += [shortened(n.note.text, _LONGEST_TOOLTIP) for n in block.notes if n.place.contains(point)]
        return "\n".join(lines)

    @property
    def _names_height(self) -> int:
        return round(1.25 * self.zoom * self.fontMetrics().height()) if self.page.margin.names else 0

    def _draw_codes(self, painter: QPainter, placed: list[tuple[int, Block, float]]) -> None:
        """Those of a unit that begins above the screen stay at its top, for as long as the unit does."""
        bottoms = {block.row: top + block.height for _, block, top in placed}
        for number, block, top in placed:
            if block.row != LEFT_OUT and (block.first or number == placed[0][0]):
                pinned = min(
                    self._names_height + 2, bottoms[block.row] - self.page.margin.height(block.codes)
                )
                self.page.draw_codes(
                    painter, block, max(top + block.margin_origin.y(), pinned) if block.first else pinned
                )

    def _draw_names(self, painter: QPainter) -> None:
        painter.fillRect(0, 0, self.viewport().width(), self._names_height, QColor(theme.colours.page))
        painter.save()
        painter.translate(self.page.margin_left, 0)
        self.page.margin.draw_names(painter, self._names_height)
        painter.restore()

    def _at(self, position: QPointF) -> tuple[Block, QPointF] | None:
        for _, block, top in self.placed():
            if top <= position.y() < top + block.height:
                return block, position - QPointF(0, top)
        return None

    def _choose(self, block: Block, point: QPointF) -> None:
        """The unit, and the category of what was clicked. Another click gives its next category."""
        workspace = self._workspace
        if block.row == LEFT_OUT:
            workspace.select(None, words=block.stretch)
            return
        triggers = sorted(block.under(point, self.page.highlights(block)), key=lambda own: -own.probability)
        chips = self.page.margin.chips(block.codes) if block.first else ()
        columns = [
            *(trigger.column for trigger in triggers),
            *(passage.column for passage in block.under(point, block.underlines)),
            *(chip.column for chip in chips if chip.place.contains(point - block.margin_origin)),
        ]
        columns = list(dict.fromkeys(columns))
        if workspace.row == block.row and workspace.column in columns:
            columns = [columns[(columns.index(workspace.column) + 1) % len(columns)]]
        workspace.select(block.row, next(iter(columns), workspace.listing and workspace.listing.column))
        text = self.flow.units.texts[block.row]
        for phrase in self.marks.phrases(block.row):
            if any(block.marked.covers(*span, point) for span in (phrase.adjective, phrase.noun)):
                workspace.choose_phrase(text[slice(*phrase.adjective)], text[slice(*phrase.noun)])
                break

    def _turn_page(self, action: QScrollBar.SliderAction) -> None:
        """The selection follows, unless some of it is still on screen."""
        self.verticalScrollBar().triggerAction(action)
        placed = [(block, top) for _, block, top in self.placed() if block.row != LEFT_OUT]
        if placed and all(block.row != self._workspace.row for block, _ in placed):
            self._stays = True
            self._select(next((block.row for block, top in placed if top >= 0), placed[0][0].row))
            self._stays = False

    def _selected_block(self) -> int | None:
        """Where the selection grows, if it is of words."""
        row, words = self._workspace.row, self._workspace.words
        if words is None or self.flow.units is not self._workspace.corpus.units:
            return self.flow.block_of(row)
        offset = self._words.head[0] if words.start <= self._words.head[0] < words.end else words.start
        rows = self.flow.units.rows_touched(words.document, offset, offset + 1).tolist()
        return self.flow.block_of(next(iter(rows), row), offset)

    def _select(self, row: int) -> None:
        listing = self._workspace.listing
        self._workspace.select(row, listing.column if listing else None)

    def _follow_selection(self) -> None:
        if (block := self._selected_block()) is not None:
            if not self._stays:
                self.reveal(block, above=self._names_height)
            self.setAccessibleDescription(self.page.block(block).marked.text)
        self.viewport().update()

    def _open_selected(self) -> None:
        if self._workspace.listing and self._workspace.row is not None:
            self._workspace.show_in_document(self._workspace.row)
