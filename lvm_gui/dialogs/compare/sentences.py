"""The sentences behind a number, listed here since the reader has no rival's codes and no test corpus."""

from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QWidget

from lvm_core.arrays import Ints
from lvm_core.evaluation.scores import outcomes, rows_behind
from lvm_core.tables.scores import SENTENCES_BEHIND
from lvm_core.tables.table import Cell, ResultTable
from lvm_gui.dialogs.compare.findings import Findings
from lvm_gui.widgets.basics import button, column, label, row
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Workspace

_LISTED = 1000
_OUTCOMES = "Hit", "False alarm", "Miss"


class _Listed(NamedTuple):
    findings: Findings
    table: ResultTable
    rows: Ints
    column: int | None


class SentencesPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._listed: _Listed | None = None
        self.title, self.table = label(role="heading"), TableView()
        self.table.setMinimumHeight(28 * self.fontMetrics().height())
        self.text = label()
        self.read = button("Open them in the reader", self._read, "link")
        self.table.chosen.connect(lambda line, _: self.text.setText(self.table.table.rows[line][-1].text))
        heading = row(self.title, self.read)
        heading.setStretch(0, 1)
        self.setLayout(column(heading, self.table, self.text))
        self.forget()

    def forget(self) -> None:
        self._workspace.tasks.cancel(self)
        self._listed = None
        self.title.setText("Click any score for the text behind it.")
        for part in self.table, self.text, self.read:
            part.hide()

    def follow(self, findings: Findings, model: str, measure: str, column: int | None) -> None:
        self._workspace.tasks.start(
            lambda _: _list(findings, model, measure, column), self._show, key=self, owner=self
        )

    def _show(self, listed: _Listed) -> None:
        self._listed = listed
        self.title.setText(listed.table.title)
        self.table.show_table(listed.table)
        self.text.setText("")
        self.table.show()
        self.text.show()
        self.read.setVisible(self._in_the_reader(listed))

    def _in_the_reader(self, listed: _Listed) -> bool:
        return listed.findings.comparison.corpus.units is self._workspace.corpus.units

    def _read(self) -> None:
        if (listed := self._listed) and self._in_the_reader(listed):
            same = listed.findings.comparison.corpus.categories == self._workspace.corpus.categories
            self._workspace.show_units(listed.table.title, listed.rows, listed.column if same else None)


def _list(findings: Findings, model: str, measure: str, column: int | None) -> _Listed:
    comparison = findings.comparison
    columns = np.flatnonzero(findings.averaged) if column is None else np.array([column])
    names = [comparison.corpus.categories[at].name for at in columns]
    cells = outcomes(
        comparison.truth[:, columns], comparison.trials[model].repeats[0].predicted()[:, columns]
    )
    rows = rows_behind(measure, cells)

    def outcome_of(row: int) -> str:
        found = [(word, np.flatnonzero(mask[row])) for word, mask in zip(_OUTCOMES, cells, strict=False)]
        if column is not None:
            return next(word for word, places in found if len(places))
        return "; ".join(f"{word}: {names[at]}" for word, places in reversed(found) for at in places)

    texts = comparison.corpus.units.texts
    lines = [[Cell(outcome_of(row)), Cell(texts[row])] for row in rows[:_LISTED].tolist()]
    count = f"{len(rows):,}" if len(rows) <= _LISTED else f"the first {_LISTED:,} of {len(rows):,}"
    subject = model if column is None else f"{model}, {names[0]}"
    table = ResultTable(
        f"{subject}: {SENTENCES_BEHIND[measure]} ({count})",
        ("Outcome", comparison.corpus.unit_name.capitalize()),
        lines,
    )
    return _Listed(findings, table, rows, column)
