"""Every category's held-out scores, as a table and as bars with intervals."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from lvm_core.evaluation.assessment import assess
from lvm_core.evaluation.scores import outcomes, rows_behind
from lvm_core.progress import Progress
from lvm_core.study.results import Results
from lvm_core.tables.scores import MEASURE_NAMES, SENTENCES_BEHIND, score_table
from lvm_core.tables.table import Cell, ResultTable
from lvm_gui.theme import theme
from lvm_gui.widgets.bars import BarChart, bar_of
from lvm_gui.widgets.basics import Choice, box, button, column, label, row, say
from lvm_gui.widgets.table import TableView
from lvm_gui.wording import tuning_note
from lvm_gui.workspace import Workspace

NOTHING_TO_SCORE = (
    "There is nothing to score yet. Scores need sentences that were coded by hand without the model's answer "
    "in view, in a category that the model has, and that it was not trained on."
)
_OUT_OF_DATE = "The codes or settings have changed since this model was trained."
_F1 = 3


class ScoresPage(QWidget):
    category_chosen = Signal(int)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: Results | None = None
        self.headline, self.basis = label(role="title"), label(role="muted")
        self.warning, self.notes = label(role="warning"), label(role="muted")
        self.table, self.chart = TableView(fit=True), BarChart("Held-out scores")
        self.measure = Choice(self._draw, [(name, place) for place, name in enumerate(MEASURE_NAMES, 1)])
        self.measure.setAccessibleName("The measure in the chart")
        self.measure.choose(_F1)
        self.table.chosen.connect(self._follow)
        self.chart.chosen.connect(lambda line, _bar: self._follow(line, self.measure.value))
        self.compare = button(
            "Compare with other models…", lambda: workspace.requested.emit("compare"), "link"
        )
        chart_title = row(label("With 95% intervals", "heading", wrap=False), None, self.measure)
        self._figures = box(column(self.table, chart_title, self.chart, self.notes, row(self.compare, None)))
        self._remedy = box(
            row(button("Code blind", lambda: workspace.requested.emit("blind"), "primary"), None)
        )
        heading = column(self.headline, self.basis, spacing=2)
        self.setLayout(column(heading, self.warning, self._remedy, self._figures))
        self._remedy.hide()
        self.warning.hide()
        self._figures.hide()

    def refresh(self, results: Results) -> None:
        self._workspace.tasks.start(
            lambda progress: _tabulate(results, progress),
            lambda table: self._show(results, table),
            key="scores",
            owner=self,
        )

    def _show(self, results: Results, table: ResultTable | None) -> None:
        self._shown = results
        self._figures.setVisible(table is not None)
        self._remedy.setVisible(table is None and len(results.corpus) > 0)
        cautions = results.run.folds.optimism, tuning_note(results), _OUT_OF_DATE * results.out_of_date
        say(self.warning, " ".join(filter(None, cautions)) if table else "")
        if table is None:
            say(self.headline, "")
            self.basis.setText(NOTHING_TO_SCORE)
            return
        macro = table.rows[-1][_F1]
        say(self.headline, f"Macro-F1 {macro.text}" + " *" * any(results.averaged[list(results.hand_set)]))
        self.basis.setText(_basis(results, macro))
        narrow = table.narrow(dict(enumerate(table.header)))
        self.table.show_table(narrow, categories=results.categories, is_link=self._is_link, intervals=False)
        self.notes.setText("\n\n".join(table.notes))
        self._draw()

    def _is_link(self, line: int, place: int) -> bool:
        rows = self.table.table.rows
        return not rows[line][place].undefined if place else line < len(rows) - 2

    def _draw(self) -> None:
        assert self._shown
        rows, place = self.table.table.rows, self.measure.value
        colours = [*map(theme.category, self._shown.categories), *[QColor(theme.colours.human)] * 2]
        bars = [[bar_of(cells[place], colour)] for cells, colour in zip(rows, colours, strict=True)]
        self.chart.show_bars([cells[0].text for cells in rows], bars, self.measure.currentText())

    def _follow(self, line: int, place: int) -> None:
        results = self._shown
        if results is not self._workspace.results or not results or not self._is_link(line, place):
            return
        if place == 0:
            self.category_chosen.emit(line)
            return
        single = line < len(results.categories)
        columns = np.array([line]) if single else np.flatnonzero(results.averaged)
        measure = list(SENTENCES_BEHIND)[place - 1]
        rows = rows_behind(measure, outcomes(results.truth[:, columns], results.predicted[:, columns]))
        name = results.categories[line].name if single else "Any averaged category"
        self._workspace.show_sentences(f"{name}: {SENTENCES_BEHIND[measure]}", rows, line if single else None)


def _tabulate(results: Results, progress: Progress) -> ResultTable | None:
    truth, predicted = results.truth, results.predicted
    progress(0.3)  # While someone codes, a newer request has often replaced this one by now.
    assessment = assess(truth, [predicted], results.run.folds.group_of, results.averaged)
    if not len(assessment.resamples.rows):
        return None
    return score_table("Held-out scores", results.categories, assessment, results.hand_set, digits=2)


def _basis(results: Results, macro: Cell) -> str:
    corpus = results.corpus
    interval = f"95% interval {macro.interval}. " if macro.interval else ""
    tested = (
        "sentences that it was not trained on"
        if results.run.revision is None
        else results.run.folds.description
    )
    truth = corpus.truth_in_words(results.project.truth_coder) if len(corpus.truth_coders()) > 1 else ""
    return f"{interval}Tested on {tested}. {truth}".strip()
