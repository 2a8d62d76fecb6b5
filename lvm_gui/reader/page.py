"""Lay blocks of text out between their margins, and draw them."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QTextLayout

from lvm_core.arrays import YES, Codes, Ints
from lvm_core.corpus.units import Span, Unit
from lvm_gui.reader.flow import LEFT_OUT, Flow
from lvm_gui.reader.highlights import Highlight, MarkedText, draw_highlights, draw_phrases
from lvm_gui.reader.hits import TICK_ROOM, draw_hits, draw_tick
from lvm_gui.reader.margin import Margin
from lvm_gui.reader.marks import Marks
from lvm_gui.reader.notes import Kind, Note, Notes, shortened
from lvm_gui.reader.passages import Underline, draw_underlines, room_for, underlines_in
from lvm_gui.reader.typesetting import as_lines, as_one_line, typeset
from lvm_gui.theme import theme
from lvm_gui.workspace import Stretch, Workspace

Mark = TypeVar("Mark", Highlight, Underline)
MEASURE = 80
"""The longest comfortable line, in characters."""
_SIDE = 20
_LABELS = 74
_MARGIN_SHARE, _LARGE_MARGIN_SHARE = 0.38, 0.44
_KEPT_BLOCKS = 300
_NOTE_LINES = {Kind.CAPTION: 1.0, Kind.NEIGHBOUR: 9.0, Kind.MEMO: 3.0}


class PlacedNote(NamedTuple):
    note: Note
    layout: QTextLayout
    place: QRectF


class Block(NamedTuple):
    """A unit, a piece of a long one, or text that is left out. Places start at its top left corner."""

    row: int
    stretch: Stretch
    marked: MarkedText
    """Its offsets count from the start of the unit."""
    codes: Codes
    underlines: Sequence[Underline]
    notes: Sequence[PlacedNote]
    labels: tuple[str, str]
    frame: QRectF
    margin_origin: QPointF
    first: bool
    last: bool
    """Of the unit's blocks."""

    @property
    def height(self) -> float:
        return self.frame.bottom()

    @property
    def unit_start(self) -> int:
        return self.stretch.start - self.marked.first

    def under(self, point: QPointF, marks: Sequence[Mark]) -> list[Mark]:
        return [mark for mark in marks if self.marked.covers(mark.start, mark.end, point)]


class Page:
    """The layout of a flow at one width. Whatever changes what it shows calls for a new page."""

    def __init__(self, workspace: Workspace, marks: Marks, flow: Flow, width: int, zoom: float) -> None:
        self._workspace, self._marks, self._flow, self._zoom = workspace, marks, flow, zoom
        self._corpus, self._listed = workspace.corpus, workspace.listing is not None
        self._notes = Notes(workspace, flow)
        self._font, self._small = theme.reading_font(zoom), theme.font(0.88 * zoom)
        self._metrics, self._note_height = QFontMetricsF(self._font), QFontMetricsF(self._small).height()
        self._leading = round(self._font.pointSizeF() * (1.7 if workspace.labels_phrases else 0.55))
        self._letter = self._metrics.horizontalAdvance("the quality of mercy") / 20
        self._labels = round(_LABELS * self._note_height / 15) * self._notes.has_labels
        share = _LARGE_MARGIN_SHARE if marks.key.is_large else _MARGIN_SHARE
        self.margin = Margin(workspace, flow.rows, marks, share * (width - self._labels), zoom)
        self._ticks = TICK_ROOM * bool(workspace.listing and workspace.listing.can_be_ticked)
        beside = self._ticks + self._labels + self.margin.width
        self._measure = max(120.0, min(MEASURE * self._letter, width - 2 * _SIDE - beside))
        self._left = max(_SIDE, round((width - self._measure - beside) / 2)) + self._ticks + self._labels
        self.margin_left = self._left + self._measure + 6
        self._blocks: dict[int, Block] = {}
        """Not an lru_cache of a method, whose cycle would keep this page and its run alive."""

    def block(self, number: int) -> Block:
        if number not in self._blocks:
            if len(self._blocks) > _KEPT_BLOCKS:
                self._blocks.clear()
            self._blocks[number] = self._lay_out(number)
        return self._blocks[number]

    def guess_heights(self) -> Ints:
        line, extra = self._metrics.height() + self._leading, 6 + self._listed * self._note_height
        return self._flow.guess_heights(self._measure / self._letter, line, extra)

    def highlights(self, block: Block) -> list[Highlight]:
        first = block.marked.first
        return self._marks.highlights(block.row, (first, first + len(block.marked.text)))

    def tick_box(self, block: Block) -> QRectF:
        """Empty where the block has none."""
        top = block.marked.origin.y() + self._metrics.ascent() - 11
        left = self._left - self._labels - self._ticks - 11
        return QRectF(left, top, 13, 13) if self._ticks and block.first else QRectF()

    def draw(
        self, painter: QPainter, block: Block, selected: bool = False, words: Stretch | None = None
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if selected:
            self._draw_frame(painter, block, filled=words is None and block.first and block.last)
        highlights = self.highlights(block)
        if hits := self._workspace.hits:
            draw_hits(painter, block.marked, hits.spans_in(block.row), highlights)
        boxes = []
        if words and words.document == block.stretch.document:
            boxes = block.marked.boxes(words.start - block.unit_start, words.end - block.unit_start)
        painter.setOpacity(0.4 if boxes else 1)  # Or else a blue category would pass for the selection.
        draw_highlights(painter, block.marked, highlights)
        painter.setOpacity(1)
        _draw_selection(painter, boxes)
        if box := self.tick_box(block):
            draw_tick(painter, box, block.row in self._workspace.ticked)
        draw_underlines(painter, block.marked, block.underlines)
        draw_phrases(painter, block.marked, self._marks.phrases(block.row))
        painter.setPen(QColor(theme.colours.text))
        block.marked.layout.draw(painter, block.marked.origin)
        self._draw_labels(painter, block)
        for note in block.notes:
            self._draw_note(painter, note)

    def draw_codes(self, painter: QPainter, block: Block, top: float) -> None:
        painter.save()
        painter.translate(self.margin_left, top)
        self.margin.draw(painter, block.codes)
        painter.restore()

    def _draw_frame(self, painter: QPainter, block: Block, filled: bool) -> None:
        """A tint would drown selected words, and fill the screen for a long unit. Those get the bar alone."""
        frame, tint = block.frame, QColor(theme.colours.selected)
        tint.setAlphaF(0.6 * filled)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint)
        painter.drawRoundedRect(frame, 6, 6)
        painter.setBrush(QColor(theme.colours.accent))
        top, bottom = frame.top() + 5 if block.first else -2, frame.bottom() - (5 if block.last else -2)
        painter.drawRoundedRect(QRectF(frame.left(), top, 3, bottom - top), 1.5, 1.5)

    def _draw_labels(self, painter: QPainter, block: Block) -> None:
        colours, width = theme.colours, self._labels - 20
        top = block.marked.origin.y() + self._metrics.ascent() - QFontMetricsF(self._small).ascent()
        name_colour = colours.human if block.row == LEFT_OUT else colours.muted
        for text, bold, colour in zip(block.labels, (True, False), (name_colour, colours.human), strict=True):
            if text:
                painter.setFont(theme.font((0.88 if bold else 0.8) * self._zoom, bold))
                painter.setPen(QColor(colour))
                line = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width + 14)
                place = QRectF(self._left - self._labels - 14, top, width + 14, self._note_height)
                painter.drawText(place, Qt.AlignmentFlag.AlignRight, line)
                top += self._note_height - 2

    def _draw_note(self, painter: QPainter, placed: PlacedNote) -> None:
        is_memo = placed.note.kind == Kind.MEMO
        if is_memo:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.colours.warning_fill))
            painter.drawRoundedRect(placed.place.adjusted(-5, -2, 5, 2), 4, 4)
        painter.setPen(QColor(theme.colours.warning if is_memo else theme.colours.muted))
        placed.layout.draw(painter, placed.place.topLeft())

    def _lay_out(self, number: int) -> Block:
        flow, row, labels = self._flow, int(self._flow.row[number]), self._notes.labels(number)
        stretch, unit_start = flow.stretch(number), int(flow.start[number])
        first, last = stretch.start == unit_start, stretch.end == flow.end[number]
        codes = self.margin.codes(row) if row != LEFT_OUT else self.margin.no_codes
        underlines = self._underlines(row, codes, (stretch.start - unit_start, stretch.end - unit_start))
        gap, notes = self._gap_before(number, bool(labels[0])), list[PlacedNote]()
        gap = round(self._place_notes(self._notes.on_document(number), gap, notes))
        top = round(self._place_notes(self._notes.above(number), gap + 4, notes) - 4 + 9 * self._zoom)
        marked, height = self._set_text(stretch, stretch.start - unit_start, underlines, top)
        height = max(height, first * self.margin.height(codes), all(labels) * 1.8 * self._note_height)
        bottom = top + height + max(6, self._leading - 4 * self._zoom)
        bottom = self._place_notes(self._notes.below(number), bottom, notes) - (0 if last else 8 * self._zoom)
        frame = QRectF(self._left - 12, gap, self._measure + self.margin.width + 20, round(bottom - gap))
        beside = QPointF(self.margin_left, top + 3)
        return Block(row, stretch, marked, codes, underlines, notes, labels, frame, beside, first, last)

    def _set_text(
        self, stretch: Stretch, first: int, underlines: Sequence[Underline], top: int
    ) -> tuple[MarkedText, float]:
        """With its height. `first` is where the stretch begins within its unit."""
        (number, start, end), units = stretch, self._corpus.units
        text, left_out = units.documents[number].text[start:end], units.documents[number].left_out
        muted = [(a - start, b - start) for a, b in left_out if a < end and b > start]
        rooms = {(u.start - first, u.end - first): room_for(u, self._zoom) for u in underlines}
        lines = as_lines(text) if units.unit != Unit.SENTENCE else as_one_line(text)
        layout, height = typeset(lines.rstrip(), self._font, self._measure, self._leading, muted, rooms)
        return MarkedText(text, layout, QPointF(self._left, top), self._zoom, first), height

    def _underlines(self, row: int, codes: Codes, span: Span) -> list[Underline]:
        coders = [coder for coder, own in zip(self.margin.coders, codes, strict=False) if (own == YES).any()]
        if not coders:
            return []
        found = underlines_in(self._corpus, row, coders, self._marks.key, named=len(self.margin.coders) > 1)
        return [underline for underline in found if underline.start < span[1] and underline.end > span[0]]

    def _place_notes(self, notes: Sequence[Note], top: float, placed: list[PlacedNote]) -> float:
        """One below the other. Returns where they end."""
        for note in notes:
            font = theme.reading_font(0.86 * self._zoom) if note.kind == Kind.NEIGHBOUR else self._small
            room = (_NOTE_LINES[note.kind] * 0.93 + 0.06) * self._measure
            text = QFontMetricsF(font).elidedText(
                shortened(note.text, 900), Qt.TextElideMode.ElideRight, room
            )
            layout, height = typeset(text, font, self._measure, 0)
            padding = 3 * (note.kind == Kind.MEMO)
            placed.append(PlacedNote(note, layout, QRectF(self._left, top + padding, self._measure, height)))
            top += height + 2 + 3 * padding
        return top

    def _gap_before(self, number: int, new_speaker: bool) -> int:
        """A line before a paragraph of sentences, and a little before anything else that is new."""
        flow, line = self._flow, self._metrics.height()
        start = flow.stretch(number).start
        text = self._corpus.units.documents[flow.document[number]].text
        if flow.piece[number]:
            return round(0.5 * line) * text[start - 4 : start].rstrip(" \t").endswith("\n")
        if self._listed or number == 0:
            return 8
        if flow.document[number - 1] != flow.document[number]:
            return round(0.5 * line)
        if self._corpus.unit != Unit.SENTENCE or new_speaker:
            return round(0.25 * line)
        return round(line) * ("\n" in text[flow.end[number - 1] : start])


def _draw_selection(painter: QPainter, boxes: Sequence[QRectF]) -> None:
    tint = QColor(theme.colours.accent_fill)
    tint.setAlphaF(0.36 if theme.dark else 0.2)
    painter.setPen(QPen(QColor(theme.colours.accent), 1))
    painter.setBrush(tint)
    for box in boxes:
        painter.drawRoundedRect(box.adjusted(-2, 0.5, 2, -1.5), 2, 2)
