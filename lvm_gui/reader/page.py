"""Lay sentences out beside their margin, and draw them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QFontMetricsF, QPainter, QTextLayout, QTextOption

from lvm_core.arrays import Codes, Ints
from lvm_gui.reader.highlights import MarkedText, draw_highlights, draw_phrases
from lvm_gui.reader.margin import Margin
from lvm_gui.reader.marks import Marks
from lvm_gui.theme import theme
from lvm_gui.workspace import Workspace

MEASURE = 80
"""The longest comfortable line, in characters."""
_SIDE = 20
_MARGIN_SHARE = 0.38
_BREAKS = str.maketrans(dict.fromkeys("\r\n\t\v\f\x85\u2028\u2029", " "))


class Block(NamedTuple):
    """One sentence. Places start at the block's top left corner."""

    row: int
    marked: MarkedText
    codes: Codes
    caption: str
    memo: str
    frame: QRectF
    margin_origin: QPointF

    @property
    def height(self) -> float:
        return self.frame.bottom()


class Page:
    """The layout of some rows at one width. Whatever changes what they show calls for a new page."""

    def __init__(self, workspace: Workspace, marks: Marks, rows: Ints, width: int, zoom: float) -> None:
        self._workspace, self._marks, self.rows, self._zoom = workspace, marks, rows, zoom
        self._corpus, self._listed = workspace.corpus, workspace.listing is not None
        self._font, self._small = theme.reading_font(zoom), theme.font(0.88 * zoom)
        self._metrics, self._note_height = QFontMetricsF(self._font), QFontMetricsF(self._small).height()
        self._leading = round(self._font.pointSizeF() * (1.7 if workspace.labels_phrases else 0.55))
        self._letter = self._metrics.horizontalAdvance("the quality of mercy") / 20
        self.margin = Margin(workspace, rows, marks.tags, _MARGIN_SHARE * width, zoom)
        self._measure = max(120.0, min(MEASURE * self._letter, width - 2 * _SIDE - self.margin.width))
        self._left = max(_SIDE, round((width - self._measure - self.margin.width) / 2))
        self.margin_left = self._left + self._measure + 6
        self.block = lru_cache(300)(self._lay_out)

    def guess_heights(self) -> Ints:
        sentences = self._corpus.units
        lines = np.ceil(
            (sentences.ends[self.rows] - sentences.starts[self.rows] + 1) * self._letter / self._measure
        )
        return (
            lines * (self._metrics.height() + self._leading) + 6 + self._listed * self._note_height
        ).astype(int)

    def draw(self, painter: QPainter, block: Block, selected: bool = False) -> None:
        colours = theme.colours
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if selected:
            tint = QColor(colours.selected)
            tint.setAlphaF(0.6)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint)
            painter.drawRoundedRect(block.frame, 6, 6)
            painter.setBrush(QColor(colours.accent))
            painter.drawRoundedRect(
                QRectF(block.frame.left(), block.frame.top() + 5, 3, block.frame.height() - 10), 1.5, 1.5
            )
        draw_highlights(painter, block.marked, self._marks.highlights(block.row))
        draw_phrases(painter, block.marked, self._marks.phrases(block.row))
        painter.setPen(QColor(colours.text))
        block.marked.layout.draw(painter, block.marked.origin)
        self._draw_note(painter, block.caption, block.frame.top() + 4, colours.muted)
        self._draw_note(painter, block.memo, block.frame.bottom() - self._note_height - 4, colours.warning)
        painter.save()
        painter.translate(block.margin_origin)
        self.margin.draw(painter, block.codes)
        painter.restore()

    def _draw_note(self, painter: QPainter, text: str, top: float, colour: str) -> None:
        if text:
            painter.setFont(self._small)
            painter.setPen(QColor(colour))
            line = QFontMetrics(self._small).elidedText(text, Qt.TextElideMode.ElideRight, int(self._measure))
            painter.drawText(QRectF(self._left, top, self._measure, self._note_height), line)

    def _lay_out(self, number: int) -> Block:
        row = int(self.rows[number])
        text, caption, memo = self._corpus.units.texts[row], self._caption(row), self._memo(row)
        gap = (
            8
            if self._listed or number == 0
            else round(self._metrics.height() * self._starts_paragraph(number))
        )
        top = gap + 9 * self._zoom + (self._note_height + 2 if caption else 0)
        layout, height = self._wrap(text.translate(_BREAKS))
        codes = self.margin.codes(row)
        bottom = top + max(height, self.margin.height(codes)) + max(6, self._leading - 4 * self._zoom)
        bottom += self._note_height + 3 if memo else 0
        frame = QRectF(self._left - 12, gap, self._measure + self.margin.width + 20, round(bottom - gap))
        marked = MarkedText(text, layout, QPointF(self._left, round(top)), self._zoom)
        return Block(row, marked, codes, caption, memo, frame, QPointF(self.margin_left, round(top) + 3))

    def _wrap(self, text: str) -> tuple[QTextLayout, float]:
        layout, option = QTextLayout(text, self._font), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        layout.beginLayout()
        top = 0.0
        while (line := layout.createLine()).isValid():
            line.setLineWidth(self._measure)
            line.setPosition(QPointF(0, top))
            top += round(line.height()) + self._leading
        layout.endLayout()
        return layout, top - self._leading

    def _starts_paragraph(self, number: int) -> bool:
        sentences, (before, row) = self._corpus.units, self.rows[number - 1 : number + 1]
        text = sentences.documents[sentences.document_of[row]].text
        return "\n" in text[sentences.ends[before] : sentences.starts[row]]

    def _caption(self, row: int) -> str:
        workspace, sentences = self._workspace, self._corpus.units
        if not workspace.listing:
            return ""
        name = sentences.documents[sentences.document_of[row]].name.translate(_BREAKS)
        results, column = workspace.visible_results, workspace.listing.column
        if results and column is not None and results.known[column]:
            return f"Model: {results.probabilities[row, column]:.0%}  ·  {name}"
        return name

    def _memo(self, row: int) -> str:
        notes = ["Quoted in the report"] if row in self._workspace.project.quoted else []
        if memo := not self._workspace.blind and self._corpus.unit_memos.get(row):
            notes.append(f"Memo: {memo.translate(_BREAKS)}")
        return "  ·  ".join(notes)
