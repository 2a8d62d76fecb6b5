"""A unit's probability for each of some categories, against its threshold."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from lvm_core.corpus.codebook import Category
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import tooltip
from lvm_gui.widgets.chips import chip_size, draw_chip

_TIP = "The upright line is the threshold that the bar has to reach."


class Gauge(NamedTuple):
    column: int
    category: Category
    tag: str
    name: str
    probability: float
    threshold: float
    given: bool


class Gauges(QWidget):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.gauges: Sequence[Gauge] = ()
        self._current = -1
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_gauges(self, gauges: Sequence[Gauge], current: int) -> None:
        self.gauges, self._current = gauges, current
        self.setFixedHeight(len(gauges) * self._line)
        self.update()

    @property
    def _line(self) -> int:
        return self.fontMetrics().height() + 6

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if 0 <= (number := int(event.position().y() // self._line)) < len(self.gauges):
            self.chosen.emit(self.gauges[number].column)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (number := event.pos().y() // self._line) < len(self.gauges):
            category = self.gauges[number].category
            self.setToolTip(tooltip("\n".join(filter(None, [category.name, category.definition, _TIP]))))
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, gauge in enumerate(self.gauges):
                self._draw(painter, QRectF(0, number * self._line, self.width(), self._line), gauge)

    def _draw(self, painter: QPainter, place: QRectF, gauge: Gauge) -> None:
        colours, given, middle = theme.colours, gauge.given, place.center().y()
        painter.setPen(Qt.PenStyle.NoPen)
        if gauge.column == self._current:
            painter.setBrush(QColor(colours.selected))
            painter.drawRoundedRect(place, 5, 5)
        chip = QRectF(QPointF(4, middle - chip_size().height() / 2), chip_size())
        draw_chip(painter, chip, gauge.category, gauge.tag, filled=given)
        number_width = self.fontMetrics().horizontalAdvance(" 100% ") + 8
        track = QRectF(0.6 * place.width(), middle - 3.5, 0.4 * place.width() - number_width, 7)
        for colour, share in (QColor(colours.line), 1), (theme.category(gauge.category), gauge.probability):
            painter.setBrush(colour)
            painter.drawRoundedRect(QRectF(track.left(), track.top(), share * track.width(), 7), 3.5, 3.5)
        painter.setPen(QPen(QColor(colours.text), 1.5))
        tick = track.left() + gauge.threshold * track.width()
        painter.drawLine(QPointF(tick, middle - 6), QPointF(tick, middle + 6))
        painter.setPen(QColor(colours.text if given else colours.muted))
        room = int(track.left() - chip.right() - 14)
        name = self.fontMetrics().elidedText(gauge.name, Qt.TextElideMode.ElideRight, room)
        painter.drawText(place.adjusted(chip.right() + 7, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, name)
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(place.adjusted(0, 0, -6, 0), right, f"{gauge.probability:.0%}")
