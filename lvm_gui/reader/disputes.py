"""Settle the coders' disputes one by one, with the model's answer hidden."""

from lvm_core.analysis.disputes import disputed_cells, disputes_on
from lvm_core.wording import counted
from lvm_gui.reader.coding import settle
from lvm_gui.reader.questions import Question
from lvm_gui.reader.unit_view import UnitView
from lvm_gui.workspace import Workspace


class Disputes:
    def __init__(self, workspace: Workspace, view: UnitView) -> None:
        self._workspace, self._view = workspace, view

    def question(self) -> Question:
        corpus, column = self._workspace.corpus, self._column()
        cells, listing = disputed_cells(corpus, self._view.rows, only_open=True), self._workspace.listing
        left = int((cells if listing is None or listing.column is None else cells[:, listing.column]).sum())
        progress = f"{counted(left, 'dispute')} left  ·  The model is hidden"
        if column is None:
            return Question(f"The coders agree on this {corpus.unit_name}.", progress)
        category = corpus.categories[column]
        if column in self._open():
            return Question(f"Should this {corpus.unit_name} be coded {category.name}?", progress, category)
        return Question(f"Settled. Answer again to change {category.name}.", progress, category)

    def answer(self, value: bool | None) -> None:
        workspace, row, column = self._workspace, self._workspace.row, self._column()
        if value is not None and row is not None and column is not None:
            settle(workspace, row, column, value)
        if value is not None and self._open():
            workspace.select(row, self._open()[0])
        elif not self._view.step(1):
            workspace.noticed.emit("That was the last dispute in this list. Esc closes it.")

    def _open(self) -> list[int]:
        """Of the selected unit, and only in the list's own category if it has one."""
        workspace, only = self._workspace, self._workspace.listing and self._workspace.listing.column
        found = [] if workspace.row is None else disputes_on(workspace.corpus, workspace.row, only_open=True)
        return [column for column in found if only in (None, column)]

    def _column(self) -> int | None:
        workspace = self._workspace
        disputed = [] if workspace.row is None else disputes_on(workspace.corpus, workspace.row)
        return (
            workspace.column if workspace.column in disputed else next(iter(self._open() or disputed), None)
        )
