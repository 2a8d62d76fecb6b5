"""The model beside the second coder, with a verdict for each category."""

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from lvm_core.analysis.model_coders import model_names
from lvm_core.arrays import MISSING, Ints
from lvm_core.evaluation.scores import Measures, outcomes, rows_behind
from lvm_core.evaluation.versus import Verdict
from lvm_core.tables.levels import levels
from lvm_core.tables.table import UNDEFINED, ResultTable, with_intervals
from lvm_core.tables.versus import replacement_note, replacement_verdict
from lvm_gui.panels.agreement.explaining import Explaining
from lvm_gui.panels.agreement.findings import Agreements, Contest
from lvm_gui.theme import theme
from lvm_gui.widgets.bars import BarChart, bar_of
from lvm_gui.widgets.basics import Choice, box, button, column, label, row, say, tooltip
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Workspace

_VERDICTS = *(verdict.value for verdict in Verdict), UNDEFINED
_NAMED = 8
_LISTINGS = "the second coder differs", "the model differs", "only one of the two differs"


class ModelPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._findings: Agreements | None = None
        self.which, self.level = Choice(self._draw), Choice(self._draw)
        self.level.setAccessibleName("Categories")
        self.replacement, self.explaining = label(), Explaining(workspace)
        self._replacing = box(
            column(label("Can it replace a coder?", "heading"), self.replacement, margins=10, spacing=0),
            "card",
        )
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
        self._verdicts = box(column(*self._groups.values(), margins=10), "card")
        self._figures = box(column(self.level, self._verdicts, self.table, self.chart, self.notes))
        self._train = box(row(button("Train", lambda: workspace.requested.emit("train"), "primary"), None))
        heading = column(self.headline, self.basis, spacing=2)
        top = self.which, heading, self.warning, self._train, self._replacing
        self.setLayout(column(*top, self.explaining, self._figures))

    def show_findings(self, findings: Agreements) -> None:
        self._findings = findings
        self.which.offer((name, name) for name in findings.contests)
        self.which.setVisible(any(not contest.model.results for contest in findings.contests.values()))
        self.level.offer(levels(findings.project.corpus.categories))
        self.level.setVisible(self.level.count() > 1)
        self._draw()

    @property
    def _contest(self) -> Contest | None:
        return self._findings.contests.get(self.which.value) if self._findings else None

    def _draw(self) -> None:
        assert self._findings
        contest, project = self._contest, self._findings.project
        measured = bool(contest and contest.versus.overall.resamples.group_count)
        test = contest.versus.replacement if contest else None
        self._train.setVisible(contest is None)
        self._figures.setVisible(measured)
        self._replacing.setVisible(test is not None)
        self.explaining.offer(project, model_names(project, self._workspace.results).get(self.which.value))
        say(self.warning, " ".join(contest.model.cautions) if contest and measured else "")
        say(self.headline, "")
        if contest is None:
            self.basis.setText("Train a model to see whether it codes as well as your second coder.")
            return
        unscored = f"No {contest.versus.unit} has both a blind hand code and an answer of this model."
        self.basis.setText(contest.table.notes[0] if measured else unscored)
        if test:
            self.replacement.setText(replacement_verdict(test))
            self._replacing.setToolTip(tooltip(replacement_note(test)))
        if measured:
            self._show_figures(contest)

    def _show_figures(self, contest: Contest) -> None:
        codebook, paired = contest.model.categories, bool(contest.versus.second_coders)
        table = contest.table.with_rows([*self.level.value, -2, -1])
        name, *macro = table.rows[-1]
        colours = QColor(theme.colours.human), QColor(theme.colours.model)
        if paired:
            headline = f"Macro-F1: model {macro[1].text}, human {macro[0].text}"
            narrow = table.narrow({0: "Category", 1: "Human F1", 2: "Model F1", 3: "Difference"})
            sides = [(1, colours[0], "human"), (2, colours[1], "model")]
            self._show_verdicts(table)
        else:
            headline, narrow = f"Macro-F1 {macro[2].text}", table.narrow(dict(enumerate(table.header[:4])))
            sides = [(3, colours[1], "")]
        self._verdicts.setVisible(paired)
        say(self.headline, headline + " *" * name.text.startswith("*"))
        self.table.show_table(
            narrow, categories=[codebook[own] for own in self.level.value], is_link=self._is_link
        )
        bars = [[bar_of(cells[place], colour, side) for place, colour, side in sides] for cells in table.rows]
        title = with_intervals("F1", (cells[place] for cells in table.rows for place, _, _ in sides))
        self.chart.show_bars([cells[0].text for cells in table.rows], bars, title)
        notes = [
            *table.notes[1:],
            *([replacement_note(test)] if (test := contest.versus.replacement) else []),
        ]
        self.notes.setText("\n\n".join(notes))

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
        if not (findings and contest and findings.project.corpus is self._workspace.corpus and place):
            return
        versus, model = contest.versus, contest.model
        own = self.level.value[line] if line < len(self.level.value) else None
        columns = np.flatnonzero(versus.model.scores.averaged) if own is None else [own]
        name = "Any averaged category" if own is None else model.categories[own].name
        if versus.second_coders:
            truth, human = versus.truth[:, columns], versus.disputed[:, columns]
            differs = (truth != MISSING) & (truth != model.held_out[:, columns])
            rows: Ints = np.flatnonzero((human, differs, human != differs)[place - 1].any(axis=1))
            title = f"{name}: {_LISTINGS[place - 1]} from the first coder"
        else:
            measure = Measures._fields[place - 1]
            rows = rows_behind(measure, outcomes(model.truth[:, columns], model.held_out[:, columns]))
            title = f"{name}: the model's errors, then its hits"
        self._workspace.show_units(title, rows, own)
