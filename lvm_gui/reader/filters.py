"""Narrow and sort a listing's units."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lvm_core.arrays import Floats, Ints
from lvm_core.corpus.corpus import Corpus
from lvm_core.progress import Progress
from lvm_gui.widgets.basics import Choice, row, search_box
from lvm_gui.workspace import Listing, Workspace

_MOST_VALUES = 200
"""A variable with more values than this is an identifier rather than a group."""
Group = tuple[str, str]


class Filters(QWidget):
    narrowed = Signal(object)
    """With the rows that are left, in their order."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._listing: Listing | None = None
        self.text = search_box("Search text or document", self._narrow)
        self.group = Choice(self._narrow)
        self.order = Choice(
            self._narrow, [("As listed", 0), ("Most likely first", -1), ("Least likely first", 1)]
        )
        self.group.setAccessibleName("Group")
        self.order.setAccessibleName("Order")
        for choice in self.group, self.order:
            choice.setMinimumContentsLength(13)
        self.setLayout(row(self.text, self.group, self.order))

    def start(self, listing: Listing) -> None:
        self._listing = None
        self.text.clear()
        self.order.choose(0)
        self.order.setVisible(listing.column is not None and self._workspace.visible_results is not None)
        self.group.offer([("All groups", None)])
        self.group.hide()
        self._listing, corpus = listing, self._workspace.corpus
        self._workspace.tasks.start(
            lambda progress: _groups(corpus, listing.rows, progress), self._offer, key=self.group, owner=self
        )

    def _offer(self, groups: list[Group]) -> None:
        self.group.offer(
            [("All groups", None), *((f"{name}: {value}", (name, value)) for name, value in groups)]
        )
        self.group.setVisible(bool(groups))

    def _narrow(self) -> None:
        workspace, listing = self._workspace, self._listing
        if listing is None or workspace.listing is None:
            return
        corpus, results, column = workspace.corpus, workspace.visible_results, workspace.listing.column
        text, group, order = self.text.text(), self.group.value, self.order.value
        keys = order * results.probabilities[:, column] if order and results and column is not None else None
        workspace.tasks.start(
            lambda _: narrow(corpus, listing.rows, text, group, keys),
            self.narrowed.emit,
            key=self,
            owner=self,
        )


def narrow(corpus: Corpus, rows: Ints, text: str, group: Group | None, keys: Floats | None) -> Ints:
    if text.strip():
        rows = rows[corpus.units.containing(text)[rows]]
    if group:
        values = corpus.variables[group[0]]
        rows = rows[[values[row] == group[1] for row in rows.tolist()]]
    return rows if keys is None else rows[np.argsort(keys[rows], kind="stable")]


def _groups(corpus: Corpus, rows: Ints, progress: Progress) -> list[Group]:
    groups = []
    for name, values in progress.over(list(corpus.variables.items())):
        present = {values[row] for row in rows.tolist()} - {""}
        if 1 < len(present) <= _MOST_VALUES:
            groups += [(name, value) for value in sorted(present)]
    return groups
