"""Draw what a search has found, and the box that ticks a listed unit."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from lvm_core.corpus.units import Span
from lvm_gui.reader.highlights import Highlight, MarkedText
from lvm_gui.theme import theme

TICK_ROOM = 18


def draw_hits(
    painter: QPainter, marked: MarkedText, spans: Sequence[Span], tinted: Sequence[Highlight]
) -> None:
    """With a frame, which tells them from a category's tint, and no fill that would muddy one."""
    painter.setPen(QPen(QColor(theme.colours.warning), 1))
    for start, end in spans:
        if start < marked.first + len(marked.text) and end > marked.first:
            is_tinted = any(own.given and own.start < end and start < own.end for own in tinted)
            painter.setBrush(QColor(theme.colours.page if is_tinted else theme.colours.hit))
            for box in marked.boxes(start, end):
                painter.drawRoundedRect(box.adjusted(-1.5, 0.5, 1.5, -0.5), 3, 3)


def draw_tick(painter: QPainter, box: QRectF, ticked: bool) -> None:
    colours = theme.colours
    painter.setPen(QColor(colours.accent_fill if ticked else colours.human))
    painter.setBrush(QColor(colours.accent_fill if ticked else colours.page))
    painter.drawRoundedRect(box, 3, 3)
    if ticked:
        painter.setPen(QPen(QColor(colours.on_accent), 1.8, c=Qt.PenCapStyle.RoundCap))
        painter.drawPolyline([box.topLeft() + QPointF(*point) for point in ((3, 7), (5.5, 9.5), (10, 4))])
