"""One category: what its threshold trades, and whether it enters the averages."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QWidget

from lvm_core.arrays import YES, Codes
from lvm_core.corpus.codebook import Category
from lvm_core.evaluation.curves import CALIBRATION_BINS, Ranking
from lvm_core.evaluation.scores import outcomes, rows_behind, score
from lvm_core.study.edits.settings import set_averaged, set_threshold
from lvm_core.study.results import Results
from lvm_core.tables.scores import HAND_SET_NOTE, MEASURE_NAMES, SENTENCES_BEHIND, why_undefined
from lvm_core.tables.table import ResultTable, count_cell, number_cell
from lvm_gui.panels.metrics.curves import CalibrationChart, PrecisionRecallChart
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import Choice, box, button, column, label, row, say
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Workspace

_DECIMALS = 3
_LOWEST = 10**-_DECIMALS
_COUNTS = "Hits", "False alarms", "Misses"
_CHOSEN = (
    "Drag in either chart to set the threshold. Until then this is the final model’s, and each fold uses its "
    "own, so the dot can lie off the curve."
)
_NO_CURVES = "There are no curves: nothing that was held out was given this code by hand."


class _Ranked(NamedTuple):
    """All that stays the same while a threshold moves."""

    basis: tuple[object, ...]
    truth: Codes
    """Shape (rows, 1)."""
    ranking: Ranking


class ThresholdPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._ranked: _Ranked | None = None
        self._painted: object = None
        self._offered: list[int] = []
        self.category = Choice(self._show_again)
        self.category.setAccessibleName("Category")
        self.averaged = QCheckBox("In the averages")
        self.averaged.clicked.connect(lambda on: workspace.apply(set_averaged(self._category.id, on)))
        self.value = QDoubleSpinBox(decimals=_DECIMALS, minimum=_LOWEST, maximum=1, singleStep=0.02)
        self.value.setAccessibleName("Threshold")
        self.value.setKeyboardTracking(False)
        self.value.valueChanged.connect(self._set)
        self.reset = button("Let the model choose", lambda: self._set(None), "link")
        self.state, self.missing = label(role="muted"), label(_NO_CURVES, "muted")
        self.figures = TableView(fit=True)
        self.figures.chosen.connect(lambda _, place: self._follow(place))
        self.curve, self.calibration = PrecisionRecallChart(), CalibrationChart()
        self.calibration.chosen.connect(self._follow_bin)
        for chart in self.curve, self.calibration:
            chart.dragged.connect(self._drag)
            chart.dropped.connect(self._drop)
        hint = label("On the dotted line, the probabilities can be taken at face value.", "muted")
        self._charts = box(column(self.figures, self.curve, self.calibration, hint))
        self.warning = label(role="warning")
        self._mark = label("hand-set *", "heading", wrap=False)
        choice = row(self.category, self.averaged)
        choice.setStretch(0, 1)
        setting = row(label("Threshold", "heading", wrap=False), self.value, self._mark, None, self.reset)
        # The remarks come and go during a drag, so they stand below the charts, which must not move.
        self.setLayout(column(choice, setting, self._charts, self.missing, self.warning, self.state))

    def choose(self, column: int) -> None:
        if results := self._workspace.results:
            self._offered = [results.categories[column].id]
            self._offer(results)
            self.category.choose(results.categories[column].id)

    def refresh(self, results: Results, columns: tuple[int, ...] | None = None) -> None:
        """`columns` are those to offer, or None for the same as before."""
        if columns is not None:
            self._offered = [results.categories[place].id for place in columns]
        self._offer(results)
        if self.category.value is None:
            return
        column = self._column
        basis = results.run, results.corpus, results.project.truth_coder, column
        self._show_setting(results)
        if self._ranked and self._ranked.basis == basis:
            self._show_figures(results, self._ranked)
            return
        self._ranked = None

        def rank(_: object) -> _Ranked:
            truth = results.truth[:, [column]]
            return _Ranked(basis, truth, Ranking(truth[:, 0], results.probabilities[:, column]))

        self._workspace.tasks.start(rank, self._keep, key="ranking", owner=self)

    @property
    def _column(self) -> int:
        return [category.id for category in self._workspace.categories].index(self.category.value)

    @property
    def _category(self) -> Category:
        return self._workspace.categories[self._column]

    def _offer(self, results: Results) -> None:
        names = {
            c.id: c.name for c, learned in zip(results.categories, results.known, strict=True) if learned
        }
        self.category.offer((names[own], own) for own in self._offered if own in names)
        self.setEnabled(self.category.value is not None)

    def _keep(self, ranked: _Ranked) -> None:
        self._ranked = ranked
        self._show_again()

    def _show_again(self) -> None:
        if results := self._workspace.visible_results:
            self.refresh(results)

    def _show_setting(self, results: Results) -> None:
        by_hand = self._column in results.hand_set
        with QSignalBlocker(self.value):
            self.value.setValue(results.thresholds_of(None)[self._column])
        self.averaged.setChecked(bool(results.averaged[self._column]))
        self.reset.setEnabled(by_hand)
        say(self.warning, f"{HAND_SET_NOTE * by_hand} {results.run.folds.optimism}".strip())
        self._mark.setVisible(by_hand)
        say(self.state, _CHOSEN if not by_hand and results.run.revision is not None else "")

    def _show_figures(self, results: Results, ranked: _Ranked) -> None:
        self._charts.setVisible(ranked.ranking.support > 0)
        self.missing.setVisible(ranked.ranking.support == 0)
        if self._painted != (ranked.basis, theme.colours):
            self._painted = ranked.basis, theme.colours
            self.curve.show_curve(ranked.ranking, theme.category(self._category))
            self.calibration.show_bins(ranked.ranking.calibration(), theme.category(self._category))
        scores = score(ranked.truth, self._given(results))
        precision, recall, _ = measures = [float(values[0]) for values in scores.categories]
        cells = [number_cell(value, form=".2f", reason=why_undefined(scores.counts, 0)) for value in measures]
        cells += [count_cell(count[0]) for count in scores.counts[: len(_COUNTS)]]
        mark = " *" * (self._column in results.hand_set)
        header = *MEASURE_NAMES[:2], MEASURE_NAMES.f1 + mark, *_COUNTS
        table = ResultTable("Scores at this threshold", header, [cells], [HAND_SET_NOTE] if mark else [])
        self.figures.show_table(table, is_link=lambda _, place: not cells[place].undefined)
        self.curve.show_threshold(precision, recall)
        self.calibration.show_threshold(self.value.value())

    def _given(self, results: Results) -> np.ndarray:
        return results.predicted[:, [self._column]] == YES

    def _drag(self, threshold: float) -> None:
        """Only the drop makes the edit, so that a drag is one step to undo."""
        rounded = min(max(round(threshold, _DECIMALS), _LOWEST), 1)
        self._workspace.preview(set_threshold(self._category.id, rounded))

    def _drop(self) -> None:
        if results := self._workspace.results:
            self._set(results.hand_set.get(self._column))

    def _set(self, threshold: float | None) -> None:
        self._workspace.apply(set_threshold(self._category.id, threshold))

    def _follow(self, place: int) -> None:
        if not (self._ranked and (results := self._workspace.results)):
            return
        cells = outcomes(self._ranked.truth, self._given(results))
        if place < len(MEASURE_NAMES):
            measure = MEASURE_NAMES._fields[place]
            self._list(SENTENCES_BEHIND[measure], rows_behind(measure, cells))
        else:
            place -= len(MEASURE_NAMES)
            self._list(_COUNTS[place].lower(), np.flatnonzero(cells[place]))

    def _follow_bin(self, number: int) -> None:
        if self._ranked:
            span = f"probability {number / CALIBRATION_BINS:g} to {(number + 1) / CALIBRATION_BINS:g}"
            self._list(span, self._ranked.ranking.rows_in_bin(number))

    def _list(self, title: str, rows: np.ndarray) -> None:
        self._workspace.show_units(f"{self._category.name}: {title}", rows, self._column)
