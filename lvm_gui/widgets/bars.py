"""Horizontal bars with intervals."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter

from lvm_core.tables.table import Cell, number_cell
from lvm_gui.theme import theme
from lvm_gui.widgets.charts import Chart
from lvm_gui.widgets.guard import guarded


class Bar(NamedTuple):
    value: float
    """NaN is drawn as the word "undefined"."""
    colour: QColor
    low: float = math.nan
    high: float = math.nan
    name: str = ""
    """Written after the value, where a row has several bars."""


def bar_of(cell: Cell, colour: QColor, name: str = "") -> Bar:
    """So that a table and its chart always agree."""
    return Bar(math.nan if cell.value is None else cell.value, colour, *cell.bounds, name)


class BarChart(Chart):
    """One or more bars to a row. It is as tall as its rows need."""

    chosen = Signal(int, int)
    """The row, and the bar within it."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._rows: Sequence[Sequence[Bar]] = ()
        self._form = ""

    def show_bars(
        self, names: Sequence[str], rows: Sequence[Sequence[Bar]], title: str = "", form: str = ".2f"
    ) -> None:
        """`form` formats the values, as in ".0%"."""
        self.start(title)
        self._rows, self._form = rows, form
        per_row = max(map(len, rows), default=1)
        line = self.fontMetrics().height()
        self.setFixedHeight(round(len(rows) * (0.85 * per_row + 0.5) * line + (3.2 if title else 2.2) * line))
        self.name_rows(names)
        thickness = 1 / (per_row + 0.6)
        placed = [
            (row + (number - (len(bars) - 1) / 2) * thickness, bar)
            for row, bars in enumerate(rows)
            for number, bar in enumerate(bars)
        ]
        extents = np.nan_to_num(
            [0.0, *(edge for _, bar in placed for edge in (bar.value, bar.low, bar.high))]
        )
        low, high = extents.min(), extents.max() or 1.0
        room = 0.18 + 0.033 * min(24, max((len(bar.name) for _, bar in placed), default=0))
        self.box.setXRange(low, high + room * (high - low), padding=0)
        ticks = pg.AxisItem.tickValues(self.axes["bottom"], low, high, 260)[0][1]
        percent = form.endswith("%")
        self.axes["bottom"].setTicks([[(at, f"{100 * at:zg}%" if percent else f"{at:zg}") for at in ticks]])
        self.box.addItem(_Bars(placed, thickness, form), ignoreBounds=True)

    def clicked_at(self, point: QPointF) -> None:
        if found := self._bar_at(point):
            self.chosen.emit(*found)

    def describe(self, point: QPointF) -> str:
        if not (found := self._bar_at(point)):
            return ""
        bar = self._rows[found[0]][found[1]]
        figure = number_cell(bar.value, bar.low, bar.high, form=self._form)
        return f"{self._row_names[found[0]]}\n{figure} {bar.name}".strip()

    def _bar_at(self, point: QPointF) -> tuple[int, int] | None:
        row = round(point.y())
        if not 0 <= row < len(self._rows) or not self._rows[row]:
            return None
        count = len(self._rows[row])
        return row, min(count - 1, int((point.y() - row + 0.5) * count))


class _Bars(pg.GraphicsObject):
    """One item for all bars, since a text item for each of hundreds of values would stall the window."""

    def __init__(self, placed: Sequence[tuple[float, Bar]], thickness: float, form: str) -> None:
        super().__init__()
        self._placed, self._thickness, self._form = placed, thickness, form
        self.setFlag(self.GraphicsItemFlag.ItemUsesExtendedStyleOption)

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    @guarded
    def paint(self, painter: QPainter, option: Any, *_: Any) -> None:
        to_pixels = painter.worldTransform()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font(0.85))
        right = to_pixels.mapRect(self.boundingRect()).right()
        top, bottom = option.exposedRect.top() - 1, option.exposedRect.bottom() + 1
        for y, bar in (own for own in self._placed if top <= own[0] <= bottom):
            value = 0.0 if math.isnan(bar.value) else bar.value
            shape = to_pixels.mapRect(QRectF(0, y - 0.44 * self._thickness, value, 0.88 * self._thickness))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(bar.colour)
            painter.drawRoundedRect(shape, 2, 2)
            end = shape.right()
            if not math.isnan(bar.low):
                low, high = (to_pixels.map(QPointF(edge, y)) for edge in (bar.low, bar.high))
                painter.setPen(QColor(theme.colours.text))
                painter.drawLine(low, high)
                for edge in low, high:
                    painter.drawLine(edge - QPointF(0, 2.5), edge + QPointF(0, 2.5))
                end = max(end, high.x())
            painter.setPen(QColor(theme.colours.muted))
            place = QRectF(end + 5, shape.center().y() - 20, right - end, 40)
            painter.drawText(
                place, Qt.AlignmentFlag.AlignVCenter, self._caption(painter, bar, place.width() - 5)
            )

    def _caption(self, painter: QPainter, bar: Bar, room: float) -> str:
        """The name may be cut short, but never the number."""
        metrics, number = painter.fontMetrics(), number_cell(bar.value, form=self._form).text + " "
        spare = int(room) - metrics.horizontalAdvance(number)
        return number + metrics.elidedText(bar.name, Qt.TextElideMode.ElideRight, spare)
