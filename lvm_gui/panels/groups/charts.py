"""The Groups panel's own charts."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QColor

from lvm_core.report.charts import MAX_TIME_TICKS, percent_scale, spaced
from lvm_core.tables.table import number_cell
from lvm_gui.panels.groups.figures import Figure
from lvm_gui.theme import theme
from lvm_gui.widgets.charts import Chart
from lvm_gui.widgets.heat_map import HeatMap


class ShareMap(HeatMap):
    """Its columns are named at the top as well, since it may be longer than the panel."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.axes["top"] = pg.AxisItem("top", linkView=self.box)
        self.centralWidget.addItem(self.axes["top"], 0, 1)

    def show_figure(self, figure: Figure) -> None:
        values, names = figure.values.value, figure.names
        self.show_values(values, names, figure.series, ticks=figure.tags, form=".0%", x_title=figure.title)
        axis = self.axes["top"]
        axis.setPen(None)
        axis.setTextPen(theme.colours.text)
        axis.setStyle(tickFont=theme.font(0.9), tickLength=0)
        axis.setTicks([list(enumerate(figure.tags))])
        self.setFixedHeight(self.maximumHeight() + self.fontMetrics().height())


class TimeLine(Chart):
    """One category's share over time, with an interval at each point."""

    chosen = Signal(int, int)
    """The figure's row, and 0."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._figure: Figure | None = None
        self.setFixedHeight(16 * self.fontMetrics().height())

    def show_figure(self, figure: Figure, colour: QColor) -> None:
        assert figure.times is not None
        self.start(y_title=figure.title)
        self._figure = figure
        known = np.flatnonzero(np.isfinite(figure.times + figure.values.value[:, 0]))
        known = known[np.argsort(figure.times[known])]
        times, (value, low, high) = figure.times[known], (bound[known, 0] for bound in figure.values)
        top, ticks = percent_scale(figure.values)
        self.box.setYRange(0, top, padding=0.04)
        self.box.setXRange(np.nanmin(figure.times), np.nanmax(figure.times), padding=0.07)
        self.axes["left"].setTicks([[(top * place / 100, text) for place, text in ticks]])
        named = spaced(figure.times, MAX_TIME_TICKS)
        self.axes["bottom"].setTicks([[(figure.times[group], figure.names[group]) for group in named]])
        for place, _ in ticks:
            self.box.addItem(pg.InfiniteLine(top * place / 100, angle=0, pen=theme.colours.hover))
        spread = np.isfinite(low)
        ends, band = np.column_stack([low, high])[spread].ravel(), QColor(colour)
        band.setAlphaF(0.35)
        self.plot(times[spread].repeat(2), ends, connect="pairs", pen=pg.mkPen(band, width=5))
        self.plot(
            times, value, pen=pg.mkPen(colour, width=2), symbolBrush=colour, symbolPen=None, symbolSize=7
        )

    def clicked_at(self, point: QPointF) -> None:
        self.chosen.emit(self._nearest(point), 0)

    def describe(self, point: QPointF) -> str:
        assert self._figure
        group = self._nearest(point)
        return f"{self._figure.names[group]}\n{number_cell(*self._figure.values.at(group, 0), form='.1%')}"

    def _nearest(self, point: QPointF) -> int:
        assert self._figure and self._figure.times is not None
        return int(np.nanargmin(np.abs(self._figure.times - point.x())))
