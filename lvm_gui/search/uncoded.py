"""The map's page for the units without a category: their recurring phrases and their themes."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from lvm_core.analysis.remainder import Lead, recurring_phrases, themes
from lvm_core.analysis.search.coding import add_with_examples
from lvm_core.analysis.search.narrowing import final_codes
from lvm_core.arrays import YES, Mask
from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.corpus import Units
from lvm_core.progress import Progress
from lvm_core.tables.table import Cell, ResultTable, count_cell
from lvm_core.wording import counted
from lvm_gui.widgets.basics import button, column, label, row
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Purpose, Workspace

_NEW = 2
"""The column that makes a category."""


class Uncoded(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._units: Units | None = None
        self._among: Mask = np.zeros(0, bool)
        self.themes, self.phrases = TableView(), TableView()
        self._leads: dict[TableView, list[Lead]] = {self.themes: [], self.phrases: []}
        self.summary, self._list = label(), button("List them", self._list_all, "link")
        for table in self._leads:
            table.chosen.connect(partial(self._choose, table))
        self._note = label("A new category gets these words as its examples. Undo takes it back.", "muted")
        top = row(self.summary, self._list)
        top.setStretch(0, 1)
        layout = column(top, self.themes, self.phrases, self._note)
        for table in self._leads:
            layout.setStretchFactor(table, 1)
        layout.addStretch(0)
        self.setLayout(layout)

    def refresh(self) -> None:
        workspace, units = self._workspace, self._workspace.corpus.units
        project, results = workspace.project, workspace.visible_results
        known, known_units, leads = self._among, self._units, self._leads

        def find(progress: Progress) -> tuple[Mask, dict[TableView, list[Lead]]]:
            among = ~(final_codes(project, results) == YES).any(axis=1)
            if known_units is units and np.array_equal(among, known):
                return among, leads
            found = (
                themes(project.corpus, among, progress.between(0, 0.7)),
                recurring_phrases(project.corpus, among, progress.between(0.7, 1)),
            )
            return among, dict(zip(leads, found, strict=True))

        def take(found: tuple[Mask, dict[TableView, list[Lead]]]) -> None:
            self._units, (self._among, self._leads) = units, found
            self._show()

        if known_units is not units:
            self._leads = {table: [] for table in leads}
            self._show()
        workspace.tasks.start(find, take, title="Looking for themes", key=self, owner=self)

    def _show(self) -> None:
        corpus, count = self._workspace.corpus, int(self._among.sum())
        names, is_ready = {name_key(c.name) for c in corpus.categories}, self._units is corpus.units
        summary = f"Without a category: {counted(count, corpus.unit_name)} of {len(corpus):,}."
        summary += " Too little recurs in them." * bool(count and not any(self._leads.values()))
        self.summary.setText(summary if is_ready else "Looking for themes and phrases…")
        self._note.setVisible(any(self._leads.values()))
        self._list.setVisible(is_ready and count > 0)
        for (table, leads), title in zip(self._leads.items(), ("Themes", "Recurring phrases"), strict=True):
            new = [name_key(lead.name) not in names for lead in leads]
            cells = [
                [Cell(", ".join(lead.examples)), count_cell(len(lead.hits.rows)), _offer(is_new)]
                for lead, is_new in zip(leads, new, strict=True)
            ]
            table.setVisible(bool(leads))
            table.show_table(
                ResultTable(title, [title, f"{corpus.unit_name.capitalize()}s", ""], cells),
                is_link=lambda line, own, new=new: own != _NEW or new[line],  # type: ignore[misc]
            )

    def _list_all(self) -> None:
        self._workspace.show_units("Without a category", np.flatnonzero(self._among))

    def _choose(self, table: TableView, line: int, own: int) -> None:
        workspace, lead = self._workspace, self._leads[table][line]
        if own != _NEW:
            workspace.set_hits(lead.hits)
            workspace.show_units(
                f"Without a category: {lead.name}", lead.hits.rows, purpose=Purpose.RECURRING
            )
        elif all(name_key(category.name) != name_key(lead.name) for category in workspace.corpus.categories):
            workspace.apply(add_with_examples(lead.name, lead.examples))
            workspace.noticed.emit(f"“{lead.name}” is now a category. Rename and define it in the codebook.")
            self._show()


def _offer(is_new: bool) -> Cell:
    """With a value, a cell looks like a link."""
    return Cell("New category", 0) if is_new else Cell("Added", 1)
