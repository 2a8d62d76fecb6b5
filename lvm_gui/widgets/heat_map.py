"""A grid of tiles, each shaded by its value."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter

from lvm_core.arrays import Floats
from lvm_core.tables.table import number_cell
from lvm_gui.theme import theme
from lvm_gui.widgets.charts import Chart
from lvm_gui.widgets.guard import guarded


class HeatMap(Chart):
    """Darker is more. A NaN is left blank."""

    chosen = Signal(int, int)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._values: Floats = np.zeros((0, 0))
        self._columns: Sequence[str] = ()
        self._form = ""

    def show_values(
        self,
        values: Floats,
        rows: Sequence[str],
        columns: Sequence[str],
        *,
        ticks: Sequence[str] | None = None,
        form: str = ".2f",
        x_title: str = "",
        y_title: str = "",
    ) -> None:
        """`ticks` are short stand-ins for the names of the columns, which then appear in tooltips alone."""
        self.start(x_title, y_title)
        self._values, self._columns, self._form = values, columns, form
        self.setFixedHeight(
            round((1.3 * len(rows) + (3.4 if x_title else 2.4)) * self.fontMetrics().height())
        )
        self.name_rows(rows)
        self.box.setXRange(-0.5, len(columns) - 0.5, padding=0)
        self.axes["bottom"].setTicks([list(enumerate(ticks or columns))])
        if np.isfinite(values).any():
            self.box.addItem(_Tiles(values, form), ignoreBounds=True)

    def clicked_at(self, point: QPointF) -> None:
        if cell := self._cell_at(point):
            self.chosen.emit(*cell)

    def describe(self, point: QPointF) -> str:
        if not (cell := self._cell_at(point)):
            return ""
        value = number_cell(self._values[cell], form=self._form)
        return f"{self._row_names[cell[0]]}\n{self._columns[cell[1]]}: {value}"

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        row, column = round(point.y()), round(point.x())
        return (row, column) if 0 <= row < len(self._values) and 0 <= column < len(self._columns) else None


class _Tiles(pg.GraphicsObject):
    def __init__(self, values: Floats, form: str) -> None:
        super().__init__()
        self._values, self._form = values, form
        low, high = np.nanmin(values), np.nanmax(values)
        self._shares = (values - low) / ((high - low) or 1)
        self.setFlag(self.GraphicsItemFlag.ItemUsesExtendedStyleOption)

    def boundingRect(self) -> QRectF:
        return QRectF(-0.5, -0.5, *self._values.shape[::-1])

    @guarded
    def paint(self, painter: QPainter, option: Any, *_: Any) -> None:
        to_pixels = painter.worldTransform()
        painter.resetTransform()
        painter.setFont(theme.font(0.8))
        colour = QColor(theme.colours.accent_fill)
        first = max(0, round(option.exposedRect.top()))
        exposed = np.isfinite(self._values[first : round(option.exposedRect.bottom()) + 1])
        for row, column in (np.argwhere(exposed) + np.array([first, 0])).tolist():
            tile = to_pixels.mapRect(QRectF(column - 0.5, row - 0.5, 1, 1)).adjusted(0.5, 0.5, -0.5, -0.5)
            share = float(self._shares[row, column])
            colour.setAlphaF(0.06 + 0.94 * share)
            painter.fillRect(tile, colour)
            if tile.width() >= 32:
                painter.setPen(QColor(theme.colours.on_accent if share > 0.65 else theme.colours.text))
                painter.drawText(
                    tile, Qt.AlignmentFlag.AlignCenter, format(self._values[row, column], self._form)
                )
