"""Draw triggers and attribute phrases behind a laid-out text."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QLinearGradient,
    QPainter,
    QPainterPath,
    QPen,
    QTextLayout,
    QTextLine,
)

from lvm_core.corpus.codebook import Category
from lvm_gui.reader.offsets import offset_of, qt_position
from lvm_gui.theme import theme

_AROUND = -1.5, 2, 1.5, -1.5
"""From a word's box to its tint, which stays clear of a coder's underline."""


class Highlight(NamedTuple):
    """A trigger. Offsets count code points."""

    start: int
    end: int
    previous_start: int
    """-1 unless the previous word made the difference."""
    column: int
    category: Category
    tag: str
    probability: float
    given: bool = True
    """False for the word that came closest where the code was not given."""


class PhraseMark(NamedTuple):
    adjective: tuple[int, int]
    noun: tuple[int, int]
    attribute: str


class MarkedText(NamedTuple):
    """A text, its layout, and where the layout's origin is drawn."""

    text: str
    layout: QTextLayout
    origin: QPointF
    zoom: float = 1.0
    first: int = 0
    """The offset of its first character, where it is a piece of a longer text."""

    def offset_at(self, point: QPointF) -> int:
        """That of the nearest character."""
        point, lines = point - self.origin, map(self.layout.lineAt, range(self.layout.lineCount()))
        line = min(lines, key=lambda line: (abs(line.rect().center().y() - point.y()), -line.textLength()))
        position = line.xToCursor(point.x(), QTextLine.CursorPosition.CursorOnCharacter)
        return self.first + offset_of(self.text, min(position, line.textStart() + line.textLength() - 1))

    def boxes(self, start: int, end: int) -> list[QRectF]:
        """Around these code points: one box for each line that they are on."""
        first, last = (qt_position(self.text, max(offset - self.first, 0)) for offset in (start, end))
        if first >= min(last, qt_position(self.text, len(self.text.rstrip()))):
            return []
        boxes = []
        for number in range(self.layout.lineForTextPosition(first).lineNumber(), self.layout.lineCount()):
            line = self.layout.lineAt(number)
            left, right = max(first, line.textStart()), min(last, line.textStart() + line.textLength())
            if left >= right:
                break
            edges = sorted(line.cursorToX(position)[0] for position in (left, right))  # type: ignore[index]
            box = QRectF(edges[0], line.y(), edges[1] - edges[0], line.height()) & line.naturalTextRect()
            if box.width() > 1:
                boxes.append(box.translated(self.origin))
        return boxes

    def covers(self, start: int, end: int, point: QPointF) -> bool:
        return any(box.contains(point) for box in self.boxes(start, end))


def draw_highlights(painter: QPainter, marked: MarkedText, highlights: Sequence[Highlight]) -> None:
    by_word = defaultdict(list)
    for highlight in highlights:
        by_word[highlight.start, highlight.end].append(highlight)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for span, values in by_word.items():
        if joined := [value for value in values if value.previous_start >= 0]:
            _join(painter, marked, max(joined, key=lambda value: value.probability))
        for box in marked.boxes(*span):
            _tint(painter, box.adjusted(*_AROUND), values)
    _name_strongest(painter, marked, highlights)
    painter.restore()


def draw_phrases(painter: QPainter, marked: MarkedText, phrases: Sequence[PhraseMark]) -> None:
    """Dots under the two words and a caption below: nothing like a value's tint."""
    font = theme.font(0.8 * marked.zoom)
    font.setItalic(True)
    metrics, colour = QFontMetricsF(font), QColor(theme.colours.accent)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setFont(font)
    painter.setPen(QPen(colour, 1.5 * marked.zoom, Qt.PenStyle.DotLine, Qt.PenCapStyle.RoundCap))
    taken = QPointF()
    for phrase in phrases:
        adjective = marked.boxes(*phrase.adjective)
        for box in adjective + marked.boxes(*phrase.noun):
            painter.drawLine(box.bottomLeft() - QPointF(0, 2), box.bottomRight() - QPointF(0, 2))
        for box in adjective[:1]:
            place = box.bottomLeft() + QPointF(0, metrics.ascent() - 1)
            if place.y() == taken.y():
                place.setX(max(place.x(), taken.x()))
            painter.drawText(place, phrase.attribute)
            taken = place + QPointF(metrics.horizontalAdvance(phrase.attribute) + 6, 0)
    painter.restore()


def _tint(painter: QPainter, box: QRectF, values: Sequence[Highlight]) -> None:
    """Several values blend from top to bottom. Side by side, they would seem to mark syllables."""
    shape, blend = QPainterPath(), QLinearGradient(box.topLeft(), box.bottomLeft())
    shape.addRoundedRect(box, 4, 4)
    given = [value for value in values if value.given]
    faintest, span = (0.24, 0.3) if theme.dark else (0.18, 0.4)
    for number, value in enumerate(given):
        colour = theme.category(value.category, faintest + span * value.probability)
        for within in 0.25, 0.75:
            blend.setColorAt((number + within) / len(given), colour)
    if given:
        painter.fillPath(shape, blend if len(given) > 1 else colour)
    for value in values:
        if not value.given:
            painter.strokePath(shape, QPen(theme.category(value.category), 1.2, Qt.PenStyle.DashLine))


def _join(painter: QPainter, marked: MarkedText, highlight: Highlight) -> None:
    """A pale frame around the pair, and around the stop words between them."""
    for box in marked.boxes(highlight.previous_start, highlight.end):
        shape = QPainterPath()
        shape.addRoundedRect(box.adjusted(*_AROUND), 4, 4)
        painter.fillPath(shape, theme.category(highlight.category, 0.1))
        painter.strokePath(shape, QPen(theme.category(highlight.category, 0.55), 1))


def _name_strongest(painter: QPainter, marked: MarkedText, highlights: Sequence[Highlight]) -> None:
    """Each code's tag stands over its strongest word, so that colour is never the only cue."""
    strongest = {value.column: value for value in sorted(highlights, key=lambda value: value.probability)}
    font = theme.font(0.68 * marked.zoom, bold=True)
    painter.setFont(font)
    taken = QPointF()
    for value in sorted(strongest.values(), key=lambda value: (value.start, value.column)):
        for box in marked.boxes(value.start, value.end)[:1]:
            place = box.topLeft() + QPointF(-1, 0.5)
            if place.y() == taken.y():
                place.setX(max(place.x(), taken.x()))
            painter.setPen(theme.ink(value.category))
            painter.drawText(place, value.tag)
            taken = place + QPointF(QFontMetricsF(font).horizontalAdvance(value.tag) + 4, 0)
