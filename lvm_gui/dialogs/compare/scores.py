"""The scores of the compared models: their averages, and each category's."""

from collections.abc import Callable

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from lvm_core.tables.scores import MEASURE_NAMES
from lvm_gui.dialogs.compare.findings import Findings
from lvm_gui.theme import theme
from lvm_gui.widgets.bars import BarChart, bar_of
from lvm_gui.widgets.basics import Choice, box, column, label, row, say
from lvm_gui.widgets.table import TableView

Follow = Callable[[str, str, int | None], object]
"""Is called with a model, a measure and a category's column, which is None for the averages."""

_SUMMARY_MEASURES = {1: "precision", 2: "recall"}
_MACRO_F1 = 4


class OverviewPage(QWidget):
    def __init__(self, follow: Follow) -> None:
        super().__init__()
        self._findings: Findings | None = None
        self.title, self.warning = label(role="heading"), label(role="warning")
        self.notes, self.difference_notes = label(role="muted"), label(role="muted")
        self.chart = BarChart("Macro-F1 of each model")
        self.summary, self.differences = TableView(fit=True), TableView(fit=True)
        self.reference = Choice(self._show_differences)
        self.reference.setAccessibleName("The model that the others are subtracted from")
        self.reference.setMinimumContentsLength(12)
        self.chart.chosen.connect(lambda line, _: follow(self.summary.table.rows[line][0].text, "f1", None))
        self.summary.chosen.connect(
            lambda line, place: follow(
                self.summary.table.rows[line][0].text, _SUMMARY_MEASURES.get(place, "f1"), None
            )
        )
        self.differences.chosen.connect(
            lambda line, _: follow(self.differences.table.rows[line][0].text, "f1", None)
        )
        heading = row(self.reference, label("minus each other model", "heading", wrap=False), None)
        self._against = box(column(heading, self.differences, self.difference_notes, margins=(0, 8, 0, 0)))
        self.setLayout(column(self.title, self.warning, self.summary, self.chart, self.notes, self._against))

    def show_findings(self, findings: Findings) -> None:
        self._findings, table = findings, findings.summary
        self.title.setText(table.title)
        say(self.warning, findings.comparison.optimism)
        self.summary.show_table(table, is_link=lambda line, place: place > 0)
        bars = [[bar_of(cells[_MACRO_F1], QColor(theme.colours.model))] for cells in table.rows]
        self.chart.show_bars(
            [cells[0].text for cells in table.rows], bars, "Macro-F1, with 95% intervals", ".3f"
        )
        self.notes.setText("\n".join(note for note in table.notes if note != findings.comparison.optimism))
        self.reference.offer((name, name) for name in findings.differences)
        self._against.setVisible(bool(findings.differences))
        self._show_differences()

    def _show_differences(self) -> None:
        if self._findings and (table := self._findings.differences.get(self.reference.value)):
            self.differences.show_table(table, is_link=lambda line, place: place in (1, 2))
            self.difference_notes.setText("\n".join(table.notes))


class CategoriesPage(QWidget):
    def __init__(self, follow: Follow) -> None:
        super().__init__()
        self._findings: Findings | None = None
        self._follow = follow
        self.measure = Choice(self._draw, zip(MEASURE_NAMES, MEASURE_NAMES._fields, strict=True))
        self.measure.choose("f1")
        self.measure.setAccessibleName("Measure")
        self.reference = Choice(self._draw)
        self.reference.setAccessibleName("Scores or differences")
        self.reference.setMinimumContentsLength(26)
        self.table, self.notes = TableView(fit=True), label(role="muted")
        self.table.chosen.connect(self._choose)
        self.setLayout(column(row(self.measure, self.reference, None), self.table, self.notes))

    def show_findings(self, findings: Findings) -> None:
        self._findings = findings
        differences = [(f"{name} minus each other model", name) for name in findings.differences]
        self.reference.offer([("Each model’s score", None), *differences])
        self._draw()

    def _draw(self) -> None:
        if self._findings:
            table = self._findings.categories[self.measure.value, self.reference.value]
            categories = self._findings.comparison.corpus.categories
            self.table.show_table(table, categories=categories, is_link=lambda line, place: place > 0)
            self.notes.setText("\n".join(table.notes))

    def _choose(self, line: int, place: int) -> None:
        header = self.table.table.header
        self._follow(header[max(place, 2)], self.measure.value if place > 1 else "support", line)
