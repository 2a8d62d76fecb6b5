"""The model beside the second coder, with a verdict for each category."""

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from lvm_core.arrays import MISSING
from lvm_core.evaluation.versus import Verdict
from lvm_core.tables.table import UNDEFINED, ResultTable
from lvm_gui.panels.agreement.findings import Contest, Findings
from lvm_gui.theme import theme
from lvm_gui.widgets.bars import BarChart, bar_of
from lvm_gui.widgets.basics import Choice, box, button, column, label, row, say
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Workspace

_VERDICTS = *(verdict.value for verdict in Verdict), UNDEFINED
_NAMED = 8
_LISTINGS = "the second coder differs", "the model differs", "only one of the two differs"


class ModelPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._findings: Findings | None = None
        self.which = Choice(self._draw)
        self.which.setAccessibleName("Model")
        self.headline, self.basis, self.notes = label(role="title"), label(role="muted"), label(role="muted")
        self.warning = label(role="warning")
        self.verdicts = {verdict: label() for verdict in _VERDICTS}
        self._groups = {
            verdict: box(column(label(verdict.capitalize(), "heading"), names, spacing=0))
            for verdict, names in self.verdicts.items()
        }
        self.table, self.chart = TableView(fit=True), BarChart("The model and a human")
        self.table.chosen.connect(self._follow)
        self.chart.chosen.connect(lambda line, bar: self._follow(line, bar + 1))
        verdicts = box(column(*self._groups.values(), margins=10), "card")
        self._figures = box(column(verdicts, self.table, self.chart, self.notes))
        self._train = box(row(button("Train", lambda: workspace.requested.emit("train"), "primary"), None))
        heading = column(self.headline, self.basis, spacing=2)
        self.setLayout(column(self.which, heading, self.warning, self._train, self._figures))

    def show_findings(self, findings: Findings) -> None:
        self._findings = findings
        self.which.offer((name, name) for name in findings.contests)
        self.which.setVisible(len(findings.contests) > 1)
        self._draw()

    @property
    def _contest(self) -> Contest | None:
        return self._findings.contests.get(self.which.value) if self._findings else None

    def _draw(self) -> None:
        contest = self._contest
        measured = bool(contest and contest.versus.second_coders)
        self._train.setVisible(contest is None)
        self._figures.setVisible(measured)
        say(self.warning, contest.caution if contest and measured else "")
        say(self.headline, "")
        if contest is None:
            self.basis.setText("Train a model to see whether it codes as well as your second coder.")
            return
        self.basis.setText(contest.table.notes[0])
        if measured:
            self._show_figures(contest.table)

    def _show_figures(self, table: ResultTable) -> None:
        assert self._findings
        name, human, model, *_ = table.rows[-1]
        say(
            self.headline,
            f"Macro-F1: model {model.text}, human {human.text}" + " *" * name.text.startswith("*"),
        )
        self._show_verdicts(table)
        narrow = table.narrow({0: "Category", 1: "Human F1", 2: "Model F1", 3: "Difference"})
        self.table.show_table(narrow, categories=self._findings.corpus.categories, is_link=self._is_link)
        sides = (1, QColor(theme.colours.human), "human"), (2, QColor(theme.colours.model), "model")
        bars = [[bar_of(cells[place], colour, side) for place, colour, side in sides] for cells in table.rows]
        self.chart.show_bars([cells[0].text for cells in table.rows], bars, "F1, with 95% intervals")
        self.notes.setText("\n\n".join(table.notes[1:]))

    def _show_verdicts(self, table: ResultTable) -> None:
        names = {v: [cells[0].text for cells in table.rows[:-2] if cells[-1].text == v] for v in _VERDICTS}
        commonest = max(names.values(), key=len)
        for verdict, own in names.items():
            others = "The other" if len(own) < len(table.rows) - 2 else "All"
            summed_up = own is commonest and len(own) > _NAMED
            self.verdicts[verdict].setText(
                f"{others} {len(own)} categories" if summed_up else " · ".join(own)
            )
            self._groups[verdict].setVisible(bool(own))

    def _is_link(self, line: int, place: int) -> bool:
        return place > 0 and not self.table.table.rows[line][place].undefined

    def _follow(self, line: int, place: int) -> None:
        findings, contest = self._findings, self._contest
        if not (findings and contest and findings.corpus is self._workspace.corpus and place):
            return
        versus, categories = contest.versus, findings.corpus.categories
        single = line < len(categories)
        columns = [line] if single else np.flatnonzero(versus.model.scores.averaged)
        truth, human = versus.truth[:, columns], versus.disputed[:, columns]
        model = (truth != MISSING) & (truth != findings.codes[versus.name][:, columns])
        rows = np.flatnonzero((human, model, human != model)[place - 1].any(axis=1))
        name = categories[line].name if single else "Any averaged category"
        title = f"{name}: {_LISTINGS[place - 1]} from the first coder"
        self._workspace.show_sentences(title, rows, line if single else None)
