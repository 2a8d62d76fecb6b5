"""How the fits went: the paper's sweep as a heat map, and the sampler's trace."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QWidget

from lvm_core.tables.comparison import sweep_table
from lvm_gui.dialogs.compare.findings import Findings
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import Choice, column, label, row
from lvm_gui.widgets.charts import Chart
from lvm_gui.widgets.heat_map import HeatMap

_TRACED_FOLDS = 10


class SweepPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._findings: Findings | None = None
        self.model, self.notes = Choice(self._draw), label(role="muted")
        self.model.setAccessibleName("Model")
        self.model.setMinimumContentsLength(12)
        self.chart = HeatMap("Sweep of alpha and gamma")
        heading = label("F1 on development documents, as the mean over the folds", "heading", wrap=False)
        self.setLayout(column(row(self.model, heading, None), self.chart, self.notes))

    def show_findings(self, findings: Findings) -> None:
        self._findings = findings
        self.model.offer((name, name) for name, trial in findings.comparison.trials.items() if trial.sweeps)
        self._draw()

    def _draw(self) -> None:
        if not (self._findings and self.model.value):
            return
        trial = self._findings.comparison.trials[self.model.value]
        table = sweep_table(trial)
        self.chart.show_values(
            np.array([[cell.value for cell in cells[1:]] for cells in table.rows], float),
            [f"Alpha {cells[0].text}" for cells in table.rows],
            table.header[1:],
            ticks=[f"{gamma:g}" for gamma in trial.sweeps[0].gammas],
            form=".3f",
            x_title="Gamma: the prior share of words that carry nothing",
        )
        self.chart.setFixedHeight(17 * self.fontMetrics().height())
        self.notes.setText("\n".join(table.notes))


class TracePage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart, self.notes = Chart("The sampler’s trace"), label(role="muted")
        self.chart.setFixedHeight(20 * self.fontMetrics().height())
        self.setLayout(column(label("The sampler’s trace", "heading"), self.chart, self.notes))

    def show_findings(self, findings: Findings) -> None:
        self.chart.start("Sweeps", "Log probability of the sample")
        for trial in findings.comparison.trials.values():
            if not trial.traces:
                continue
            shown = trial.traces[:_TRACED_FOLDS]
            tint = pg.mkColor(theme.colours.human)
            tint.setAlphaF(0.18)
            burn_in = 0, trial.settings.burn_in * trial.settings.sweeps
            self.chart.box.addItem(
                pg.LinearRegionItem(burn_in, brush=tint, pen=pg.mkPen(None), movable=False)
            )
            for trace in shown:
                self.chart.plot(*trace.T, pen=pg.mkPen(theme.colours.model))
            self.notes.setText(
                f"A line for each of {len(shown)} folds. Each has its own text, and so its own level. "
                "The shaded burn-in is discarded. If the lines still climb after it, run more sweeps."
            )
