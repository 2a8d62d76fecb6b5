"""Explain an imported coder's codes: the words that they respond to, beside the humans'."""

from PySide6.QtWidgets import QWidget

from lvm_core.analysis.imitation import Imitation, Response, imitate
from lvm_core.study.project import Project
from lvm_core.tables.table import Cell, ResultTable, number_cell
from lvm_gui.widgets.basics import Choice, box, button, column, label, row
from lvm_gui.widgets.links import Link, LinkedTable, LinkedView
from lvm_gui.workspace import Workspace

CLOSE_FIT = 0.6
"""The F1 below which the words account for only part of the codes."""
_LISTS = {
    "Its strongest words": "strongest",
    "More than the humans": "stronger",
    "Less than the humans": "weaker",
}


class Explaining(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._subject: tuple[Project, str] | None = None
        self._found: Imitation | None = None
        tip = "Fit a word model to these codes, and see which words they respond to."
        self.start = button("Explain these codes", self._explain, tip=tip)
        self.category, self.list = Choice(self._draw), Choice(self._draw, _LISTS.items())
        self.category.setAccessibleName("Category to explain")
        self.list.setAccessibleName("Which words")
        self.fit, self.notes, self.table = label(), label(role="muted"), LinkedView(workspace, fit=True)
        heading = label("The words behind its codes", "heading")
        self._shown = box(column(heading, row(self.category, self.list), self.fit, self.table, self.notes))
        self.setLayout(column(row(self.start, None), self._shown))

    def offer(self, project: Project, coder: str | None) -> None:
        """None for the model at hand, which Why and Words explain exactly."""
        self.setVisible(coder is not None)
        if not (self._subject and self._subject[0].corpus is project.corpus and self._subject[1] == coder):
            self._workspace.tasks.cancel(self)
            self._subject, self._found = (project, coder) if coder else None, None
            self._draw()

    def _explain(self) -> None:
        assert self._subject
        project, coder = self._subject

        def show(found: Imitation) -> None:
            self._found = found
            self.category.offer_categories(project.corpus.categories)
            self._draw()

        self._workspace.tasks.start(
            lambda progress: imitate(project, coder, progress), show, title="Explaining", key=self, owner=self
        )

    def _draw(self) -> None:
        self.start.setVisible(self._found is None)
        self._shown.setVisible(self._found is not None)
        if not (self._found and self._subject):
            return
        found, own = self._found, self.category.value
        f1 = number_cell(*found.fidelity.categories.f1.at(own), form=".2f")
        partly = "" if (f1.value or 0) >= CLOSE_FIT else " So words explain these codes only in part."
        self.fit.setText(
            "It never gives this code."
            if f1.undefined
            else f"A word model follows these codes with an F1 of {f1}, on {found.tested_on}.{partly}"
        )
        responses: list[Response] = getattr(found, self.list.value)[own]
        rows = [[Cell(it.word), _chance(it.theirs), _chance(it.humans)] for it in responses]
        links = {(line, 0): Link(f"With “{it.word}”", it.rows.copy, own) for line, it in enumerate(responses)}
        self.table.show_linked(
            LinkedTable(ResultTable("Words", ["Word", "Its codes", "Hand codes"], rows), links)
        )
        self.table.setVisible(bool(rows))
        note = "The chance that a word carries the category, as learned from each side's codes."
        self.notes.setText(note if rows else "No word stands out.")


def _chance(value: float) -> Cell:
    return number_cell(value, form=".1%", reason="No human coded this text.")
