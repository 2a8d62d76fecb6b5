"""One category's precision-recall curve and calibration, each with a threshold to drag."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent

from lvm_core.arrays import Floats
from lvm_core.evaluation.curves import Calibration, Ranking
from lvm_gui.theme import theme
from lvm_gui.widgets.charts import Chart

_TICKS = [[(at, f"{at:g}") for at in (0, 0.25, 0.5, 0.75, 1)]]
_HEIGHT_IN_LINES = 11.5
_DOT_REACH = 0.04


class _SquareChart(Chart):
    """Both axes run from 0 to 1. Pressing anywhere but on a dot drags the threshold."""

    dragged = Signal(float)
    dropped = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._dragging = False
        self.setFixedHeight(round(_HEIGHT_IN_LINES * self.fontMetrics().height()))
        self.box.setRange(xRange=(-0.02, 1.04), yRange=(-0.03, 1.07), padding=0)
        for side in "left", "bottom":
            self.axes[side].setTicks(_TICKS)

    def threshold_at(self, point: QPointF) -> float | None:
        raise NotImplementedError

    def grabs(self, point: QPointF) -> bool:
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self._point(event)
        inside = self.box.viewRect().contains(point)
        self._dragging = event.button() == Qt.MouseButton.LeftButton and inside and self.grabs(point)
        if self._dragging:
            self.mouseMoveEvent(event)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._dragging:
            super().mouseMoveEvent(event)
        elif (threshold := self.threshold_at(self._point(event))) is not None:
            self.dragged.emit(threshold)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._dragging = False
            self.dropped.emit()
        else:
            super().mouseReleaseEvent(event)

    def _point(self, event: QMouseEvent) -> QPointF:
        return self.box.mapSceneToView(self.mapToScene(event.position().toPoint()))


class PrecisionRecallChart(_SquareChart):
    def __init__(self) -> None:
        super().__init__("Precision and recall")
        self._thresholds: Floats = np.zeros(0)
        self._precision: Floats = np.zeros(0)
        self._recall: Floats = np.zeros(0)
        self._handle = pg.ScatterPlotItem(size=13)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def show_curve(self, ranking: Ranking, colour: QColor) -> None:
        self.start("Recall", "Precision")
        self._thresholds = ranking.thresholds()
        self._precision, self._recall = ranking.at(self._thresholds)
        tint = QColor(colour)
        tint.setAlphaF(0.14)
        self.plot(self._recall, self._precision, pen=pg.mkPen(colour, width=2), fillLevel=0, brush=tint)
        self._handle.setPen(pg.mkPen(theme.colours.page, width=2))
        self._handle.setBrush(theme.colours.text)
        self.box.addItem(self._handle)

    def show_threshold(self, precision: float, recall: float) -> None:
        """Where the code is never given, precision is undefined and the dot has no place."""
        self._handle.setData(pos=[(recall, precision)] if np.isfinite(precision + recall) else [])

    def threshold_at(self, point: QPointF) -> float | None:
        if not len(self._thresholds):
            return None
        # Recall counts for more, so that the handle follows the pointer along a jagged curve.
        distances = np.hypot(4 * (self._recall - point.x()), self._precision - point.y())
        return float(self._thresholds[distances.argmin()])


class CalibrationChart(_SquareChart):
    chosen = Signal(int)
    """A dot was clicked: its bin."""

    def __init__(self) -> None:
        super().__init__("Calibration")
        self._bins = Calibration(*np.zeros((4, 0)))
        self._line = pg.InfiniteLine()

    def show_bins(self, bins: Calibration, colour: QColor) -> None:
        self.start("The model’s probability", "Share with the code")
        self._bins = bins
        self.plot([0, 1], [0, 1], pen=pg.mkPen(theme.colours.human, style=Qt.PenStyle.DotLine))
        sizes = 7 + 9 * np.sqrt(bins.sentences / bins.sentences.max(initial=1))
        dots = {"symbol": "o", "symbolSize": sizes, "symbolBrush": colour, "symbolPen": theme.colours.page}
        self.plot(bins.predicted, bins.observed, pen=pg.mkPen(colour, width=1.5), **dots)
        self._line.setPen(pg.mkPen(theme.colours.text, width=2))
        self._line.clearMarkers()
        self._line.addMarker("<|>", 0.94, 9)
        self.box.addItem(self._line)

    def show_threshold(self, threshold: float) -> None:
        self._line.setValue(threshold)

    def threshold_at(self, point: QPointF) -> float:
        return point.x()

    def grabs(self, point: QPointF) -> bool:
        return self._dot_at(point) is None

    def clicked_at(self, point: QPointF) -> None:
        if (dot := self._dot_at(point)) is not None:
            self.chosen.emit(int(self._bins.bins[dot]))

    def describe(self, point: QPointF) -> str:
        if (dot := self._dot_at(point)) is None:
            return "Drag to move the threshold."
        _, sentences, predicted, observed = (values[dot] for values in self._bins)
        return f"{sentences:,} at about {predicted:.2f}\n{observed:.0%} of them have the code"

    def _dot_at(self, point: QPointF) -> int | None:
        distances = np.hypot(2 * (self._bins.predicted - point.x()), self._bins.observed - point.y())
        return int(distances.argmin()) if distances.min(initial=1) < _DOT_REACH else None
