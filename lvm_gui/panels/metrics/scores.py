"""The held-out scores of one level of the codebook, as a table and as bars with intervals."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from lvm_core.analysis.model_coders import ModelCoder, model_coder
from lvm_core.arrays import Ints, Mask
from lvm_core.corpus.codebook import Codebook
from lvm_core.evaluation.assessment import assess
from lvm_core.evaluation.scores import outcomes, rows_behind
from lvm_core.progress import Progress
from lvm_core.study.project import Project
from lvm_core.study.results import Results
from lvm_core.tables.levels import ALL, TOP, Level
from lvm_core.tables.scores import MEASURE_NAMES, SENTENCES_BEHIND, score_table
from lvm_core.tables.table import ResultTable
from lvm_gui.theme import theme
from lvm_gui.widgets.bars import BarChart, bar_of
from lvm_gui.widgets.basics import Choice, box, button, column, label, row, say
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Workspace

_NOTHING_TO_SCORE = (
    "There is nothing to score yet. Scores need {unit}s that were coded by hand without the model’s answer "
    "in view, in a category that the model has, and that it was not trained on."
)
_OUT_OF_DATE = "The codes or settings have changed since this model was trained."
_TOO_FEW = "These figures rest on too few blind codes to report."
_F1 = 3


class _Scored(NamedTuple):
    project: Project
    model: ModelCoder
    level: Level
    columns: Ints
    averaged: Mask
    """Among `columns`."""
    table: ResultTable | None
    too_few: bool

    @property
    def categories(self) -> Codebook:
        return tuple(self.model.categories[place] for place in self.columns)


class ScoresPage(QWidget):
    category_chosen = Signal(int)
    nothing_to_score = Signal()
    """For the model at hand, in a project with a codebook."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: _Scored | None = None
        self.headline, self.basis = label(role="title"), label(role="muted")
        self.warning, self.notes = label(role="warning"), label(role="muted")
        self.table, self.chart = TableView(fit=True), BarChart("Held-out scores")
        self.measure = Choice(self._draw, [(name, place) for place, name in enumerate(MEASURE_NAMES, 1)])
        self.measure.setAccessibleName("The measure in the chart")
        self.measure.choose(_F1)
        self.table.chosen.connect(self._follow)
        self.chart.chosen.connect(lambda line, _bar: self._follow(line, self.measure.value))
        request = workspace.requested.emit
        self.compare = button("Compare with other models…", lambda: request("compare"), "link")
        self._chart_title = label(role="heading", wrap=False)
        chart_title = row(self._chart_title, None, self.measure)
        self._figures = box(column(self.table, chart_title, self.chart, self.notes, row(self.compare, None)))
        self._remedy = box(
            row(button("Code a random sample blind", lambda: request("sample"), "primary"), None)
        )
        heading = column(self.headline, self.basis, spacing=2)
        self.setLayout(column(heading, self.warning, self._remedy, self._figures))
        for part in self._remedy, self.warning, self._figures:
            part.hide()

    def refresh(self, name: str, level: Level) -> None:
        project, results = self._workspace.project, self._workspace.results
        self._workspace.tasks.start(
            lambda progress: _score(project, results, name, level, progress),
            self._show,
            key="scores",
            owner=self,
        )

    def _show(self, scored: _Scored) -> None:
        self._shown, table, corpus = scored, scored.table, scored.project.corpus
        self._figures.setVisible(table is not None)
        self._remedy.setVisible((table is None or scored.too_few) and len(corpus) > 0)
        say(self.warning, _caution(scored) if table else "")
        say(self.headline, _headline(scored, table) if table else "")
        if table is None:
            self.basis.setText(_NOTHING_TO_SCORE.format(unit=corpus.unit_name))
            if scored.model.results and corpus.categories:
                self.nothing_to_score.emit()
            return
        self.basis.setText(_basis(scored, table))
        narrow = table.narrow(dict(enumerate(table.header)))
        self.table.show_table(narrow, categories=scored.categories, is_link=self._is_link, intervals=False)
        self.notes.setText("\n\n".join(table.notes))
        self._draw()

    def _is_link(self, line: int, place: int) -> bool:
        rows = self.table.table.rows
        has_thresholds = self._shown is not None and self._shown.model.results is not None
        return not rows[line][place].undefined if place else has_thresholds and line < len(rows) - 2

    def _draw(self) -> None:
        assert self._shown
        rows, place = self.table.table.rows, self.measure.value
        colours = [*map(theme.category, self._shown.categories), *[QColor(theme.colours.human)] * 2]
        bars = [[bar_of(cells[place], colour)] for cells, colour in zip(rows, colours, strict=True)]
        self._chart_title.setText("With 95% intervals" if any(c[place].interval for c in rows) else "As bars")
        self.chart.show_bars([cells[0].text for cells in rows], bars, self.measure.currentText())

    def _follow(self, line: int, place: int) -> None:
        scored = self._shown
        if not (scored and scored.project.corpus is self._workspace.corpus and self._is_link(line, place)):
            return
        own, model = int(scored.columns[line]) if line < len(scored.columns) else None, scored.model
        if place == 0:
            self.category_chosen.emit(own)
            return
        columns = scored.columns[scored.averaged] if own is None else [own]
        measure = list(SENTENCES_BEHIND)[place - 1]
        rows = rows_behind(measure, outcomes(model.truth[:, columns], model.predicted[:, columns]))
        name = "Any averaged category" if own is None else model.categories[own].name
        self._workspace.show_units(f"{name}: {SENTENCES_BEHIND[measure]}", rows, own)


def _score(project: Project, results: Results | None, name: str, level: Level, progress: Progress) -> _Scored:
    model = model_coder(project, results, name)
    assert model
    progress(0.3)  # While someone codes, a newer request has often replaced this one by now.
    columns = np.array(level.columns, np.int64)
    averaged = model.averaged[columns]
    if level.title not in (ALL, TOP):
        averaged[0] = False  # The parent heads its level, whose averages are those of its children.
    assessment = assess(model.truth[:, columns], [model.predicted[:, columns]], model.group_of, averaged)
    too_few = model.results is not None and model.results.are_suggestions
    scored = _Scored(project, model, level, columns, averaged, None, too_few)
    if not len(assessment.resamples.rows):
        return scored
    hand_set = np.flatnonzero(np.isin(columns, [*model.results.hand_set] if model.results else [])).tolist()
    return scored._replace(
        table=score_table("Held-out scores", scored.categories, assessment, hand_set, digits=2)
    )


def _headline(scored: _Scored, table: ResultTable) -> str:
    results = scored.model.results
    if scored.too_few:
        return "No score to report yet"
    by_hand = results is not None and np.isin(scored.columns[scored.averaged], [*results.hand_set]).any()
    return f"Macro-F1 {table.rows[-1][_F1].text}" + " *" * bool(by_hand)


def _caution(scored: _Scored) -> str:
    stale = scored.model.results is not None and scored.model.results.out_of_date
    return " ".join([*[_TOO_FEW] * scored.too_few, *scored.model.cautions, *[_OUT_OF_DATE] * stale])


def _basis(scored: _Scored, table: ResultTable) -> str:
    corpus, results, macro = scored.project.corpus, scored.model.results, table.rows[-1][_F1]
    if not results:
        tested = "Scored against the blind hand codes."
    elif results.run.revision is None:
        tested = f"Tested on {corpus.unit_name}s that it was not trained on."
    else:
        tested = f"Tested on {results.run.folds.description}."
    parts = [
        f"{scored.level.title}." * (scored.level.title != ALL),
        f"95% interval {macro.interval}." * bool(macro.interval and not scored.too_few),
        tested,
        corpus.truth_in_words(scored.project.truth_coder) if len(corpus.truth_coders()) > 1 else "",
    ]
    return " ".join(filter(None, parts))
