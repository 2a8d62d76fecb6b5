"""Every method's score on the user's labelled phrases, or on the gold standard from WordNet's examples."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from lvm_core.attributes.labels import wordnet_gold
from lvm_core.attributes.methods import METHODS, Setup
from lvm_core.attributes.prepared import present_encoder
from lvm_core.evaluation.attributes import Evaluation, evaluate_methods
from lvm_core.progress import Progress
from lvm_core.tables import attributes as report
from lvm_core.tables.table import ResultTable
from lvm_gui.panels.attributes.method import MethodForm, choice_row
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import Choice, box, button, column, label, row, say
from lvm_gui.widgets.charts import Chart
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Workspace

_INTRODUCTION = (
    "Score every method on labelled phrases, with the inventory and the background corpus chosen above. "
    "With all attributes it takes about a minute."
)
_OUT_OF_DATE = "The labels or the settings have changed since this evaluation."
_BY_ATTRIBUTE, _WRONG, _TOPICS = "By attribute", "Wrong answers", "Number of topics"
_CHART_LINES = 12


class _Findings(NamedTuple):
    basis: Setup
    evaluation: Evaluation
    tables: dict[str, ResultTable]


class EvaluationPage(QWidget):
    def __init__(self, workspace: Workspace, form: MethodForm) -> None:
        super().__init__()
        self._workspace, self._form = workspace, form
        self.findings: _Findings | None = None
        self.source, self.view, self.trial = Choice(), Choice(self.refresh), Choice(self.refresh)
        for choice, name in (self.source, "Phrases to score on"), (self.view, "View"), (self.trial, "Method"):
            choice.setAccessibleName(name)
        self.start = button("Evaluate", self._start, "primary")
        self.hint, self.warning, self.notes = (
            label(_INTRODUCTION, "muted"),
            label(role="warning"),
            label(role="muted"),
        )
        self.table, self.chart = TableView(fit=True), Chart("F1 of C-LDA by the number of topics")
        self.table.chosen.connect(self._follow)
        self._results = box(column(row(self.view, self.trial), self.notes, self.chart, self.table))
        self.setLayout(column(choice_row(self.source, self.start), self.hint, self.warning, self._results))
        workspace.opened.connect(self._forget)

    def refresh(self) -> None:
        own = [("My labelled phrases", True)] * bool(self._workspace.project.phrase_labels)
        self.source.offer([*own, ("WordNet’s examples", False)])
        findings = self.findings
        self.hint.setVisible(findings is None)
        self._results.setVisible(findings is not None)
        say(self.warning, _OUT_OF_DATE if findings and findings.basis != self._basis() else "")
        if findings:
            self._show(findings)

    def _basis(self) -> Setup:
        """The choices that bear on an evaluation, which tries every method and composition anyway."""
        return replace(self._form.chosen(), method="wordnet", compose="multiply")

    def _start(self) -> None:
        basis, own = self._basis(), self.source.value
        self._workspace.tasks.start(
            lambda progress: _evaluate(basis, own, progress),
            self._keep,
            title="Evaluating the methods",
            key=self,
            owner=self,
        )

    def _keep(self, findings: _Findings) -> None:
        self.findings = findings
        self.refresh()

    def _forget(self) -> None:
        self.findings = None

    def _show(self, findings: _Findings) -> None:
        evaluation = findings.evaluation
        self.view.offer((name, name) for name in [*findings.tables, _BY_ATTRIBUTE, _WRONG])
        self.trial.offer((trial.name, trial.name) for trial in evaluation.trials)
        view, trial = self.view.value, evaluation.trials[self.trial.currentIndex()]
        of_trial: dict[str, Callable[..., ResultTable]] = {
            _BY_ATTRIBUTE: report.attributes_table,
            _WRONG: report.wrong_table,
        }
        table = of_trial[view](evaluation, trial) if view in of_trial else findings.tables[view]
        self.trial.setVisible(view in of_trial)
        self.chart.setVisible(view == _TOPICS)
        narrow = replace(table, header=[heading.replace(" ", "\n") for heading in table.header])
        self.table.show_table(narrow, is_link=lambda *_: view == _WRONG)
        say(self.notes, " ".join(table.notes))
        if view == _TOPICS:
            self._draw(table)

    def _draw(self, table: ResultTable) -> None:
        self.chart.start("Topics (solid: product, dashed: sum)", "F1")
        self.chart.setFixedHeight(_CHART_LINES * self.fontMetrics().height())
        topics, *scores = ([cell.value for cell in cells] for cells in zip(*table.rows, strict=True))
        looks = (theme.colours.model, Qt.PenStyle.SolidLine), (theme.colours.human, Qt.PenStyle.DashLine)
        for values, (colour, style) in zip(scores, looks, strict=True):
            pen = pg.mkPen(colour, width=2, style=style)
            self.chart.plot(topics, values, pen=pen, symbolBrush=colour, symbolPen=None, symbolSize=7)
        self.chart.box.autoRange(padding=0.08)

    def _follow(self, line: int, _column: int) -> None:
        """From a method to its wrong answers, and from a wrong answer to its vectors."""
        if not self.findings:
            return
        evaluation, name = self.findings.evaluation, self.table.table.rows[line][0].text
        if self.view.value == _WRONG:
            self._workspace.choose_phrase(
                *evaluation.wrong(evaluation.trials[self.trial.currentIndex()])[line][0]
            )
        elif self.table.table.header[0] == "Method" and any(
            trial.name == name for trial in evaluation.trials
        ):
            self.trial.choose(name)
            self.view.choose(_WRONG)
            self.refresh()


def _evaluate(basis: Setup, own: bool, progress: Progress) -> _Findings:
    """The user's phrases are cross-validated. WordNet's examples are never learned from."""
    learns = len({each.phrase.lemmas() for each in basis.labels}) > 1
    setup = replace(basis, labels=() if own else basis.labels, encoder=present_encoder() if learns else None)
    methods = [method for method in METHODS if method != "learned" or learns]
    evaluation = evaluate_methods(basis.labels if own else wordnet_gold(), setup, methods, True, progress)
    tables = {
        "Every method": report.methods_table(evaluation),
        "Sparse phrases": report.methods_table(evaluation, sparse=True),
        _TOPICS: report.topics_table(evaluation),
    }
    if evaluation.unseen is not None:
        tables["Learning"] = report.learning_table(evaluation, evaluation.unseen)
    if evaluation.kappas:
        tables["Coders’ agreement"] = report.kappa_table(evaluation)
    return _Findings(basis, evaluation, tables)
