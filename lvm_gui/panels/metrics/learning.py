"""Would coding more documents help? The learning curve, drawn on request."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from lvm_core.evaluation.comparison import Design
from lvm_core.evaluation.durations import expected_seconds, roughly
from lvm_core.evaluation.learning import SHARES, LearningCurve, learning_curve
from lvm_core.study.project import Project
from lvm_core.study.results import Results
from lvm_core.tables.scores import learning_table
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import box, button, column, label, row, say
from lvm_gui.widgets.charts import Chart
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Workspace

_METHOD = "The model is trained on less and less of your coding, and tested on the same held-out documents."
_NEEDS_TRAINING = "A learning curve needs a model that was trained on your own codes."
_OUT_OF_DATE = "The codes, settings or averages have changed since this curve was drawn."


class LearningPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._found: tuple[Project, LearningCurve] | None = None
        self.answer, self.method = label(), label(role="muted")
        self.warning = label(role="warning")
        self.start = button("Draw the curve", self._start, "primary")
        self.duration = label(role="muted")
        self.chart, self.table = Chart("Learning curve"), TableView(fit=True)
        self.chart.setFixedHeight(14 * self.fontMetrics().height())
        self._figures = box(column(self.answer, self.chart, self.table))
        self._offer = box(row(self.start, self.duration, None))
        self.duration.setMinimumWidth(200)
        title = label("Would coding more documents help?", "heading")
        self.setLayout(column(title, self.warning, self._figures, self.method, self._offer))
        workspace.opened.connect(self._forget)
        workspace.tasks.changed.connect(self._follow_tasks)

    def refresh(self, results: Results) -> None:
        project, trained = _as_trained(results), results.run.revision is not None
        trained = trained and bool(project.corpus.truth_coders())
        stale = self._found is not None and _basis(self._found[0]) != _basis(project)
        self.method.setText(_METHOD if trained else _NEEDS_TRAINING)
        self._offer.setVisible(trained and (stale or not self._found))
        self._figures.setVisible(self._found is not None)
        say(self.warning, _OUT_OF_DATE if stale else results.run.folds.optimism if self._found else "")
        if self._found:
            self._draw(self._found[1], f"{project.corpus.unit_name}s")
        if trained:
            self._workspace.tasks.start(
                lambda _: expected_seconds(project.corpus, [project.settings], _design(project))[0],
                lambda seconds: self.duration.setText(f"It takes {roughly(seconds * sum(SHARES))}."),
                key="learning time",
                owner=self,
                failed=lambda error: self.duration.setText(str(error)),
            )

    def _start(self) -> None:
        if not (results := self._workspace.results):
            return
        project, averaged = _as_trained(results), results.averaged
        self._workspace.tasks.start(
            lambda progress: learning_curve(
                project.corpus, project.settings, _design(project), averaged, progress
            ),
            lambda curve: self._keep(project, curve),
            title="Drawing the learning curve",
            key="learning",
            owner=self,
        )

    def _keep(self, project: Project, curve: LearningCurve) -> None:
        self._found = project, curve
        if results := self._workspace.results:
            self.refresh(results)

    def _forget(self) -> None:
        self._found = None

    def _follow_tasks(self) -> None:
        self.start.setEnabled(not self._workspace.tasks.is_running("learning"))

    def _draw(self, curve: LearningCurve, units: str) -> None:
        table = learning_table(curve)
        self.answer.setText("\n\n".join(table.notes))
        self.table.show_table(
            table.narrow({0: units.capitalize(), 1: "Documents", 2: "Micro-F1", 3: "Macro-F1"})
        )
        sizes = np.array(curve.sentences)
        f1, low, high = np.array([scores.macro.f1.at() for scores in curve.assessments]).T
        self.chart.start(f"Training {units}", "Macro-F1")
        if not np.isfinite(f1).any():
            return
        colour, tint = QColor(theme.colours.model), QColor(theme.colours.model)
        tint.setAlphaF(0.16)
        if (banded := np.isfinite(low)).sum() > 1:
            edges = [pg.PlotCurveItem(sizes[banded], edge[banded], pen=None) for edge in (low, high)]
            self.chart.box.addItem(pg.FillBetweenItem(*edges, brush=tint))
        dots = {"symbol": "o", "symbolSize": 9, "symbolBrush": colour, "symbolPen": theme.colours.page}
        self.chart.plot(sizes, f1, pen=pg.mkPen(colour, width=2), **dots)
        lowest, highest = np.nanmin([f1, low]), np.nanmax([f1, high])
        span = max(0, lowest - 0.05), min(1.02, highest + 0.05)
        self.chart.box.setRange(xRange=(0, 1.06 * sizes[-1]), yRange=span, padding=0)
        self.chart.axes["left"].setTickSpacing(0.1 if span[1] - span[0] > 0.25 else 0.05, 0.05)


def _as_trained(results: Results) -> Project:
    """With the model in view, which the window may have picked by itself."""
    used = results.run.model.settings
    settings = replace(results.project.settings, name=used.name, encoder=used.encoder)
    return replace(results.project, settings=settings)


def _design(project: Project) -> Design:
    return Design(
        project.fold_count, project.fold_variable, seed=project.settings.seed, coder=project.truth_coder
    )


def _basis(project: Project) -> tuple[object, ...]:
    return project.revision, project.settings, project.unaveraged, project.corpus.picked
