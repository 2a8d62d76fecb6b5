"""Tables whose counts lead to their units."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Ints, Mask
from lvm_core.corpus.codebook import Category
from lvm_core.tables.table import ResultTable
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Workspace


class Link(NamedTuple):
    title: str
    rows: Callable[[], Ints]
    """Called only for the link that is followed."""
    column: int | None = None

    def follow(self, workspace: Workspace) -> None:
        workspace.show_units(self.title, self.rows(), self.column)


class LinkedTable(NamedTuple):
    table: ResultTable
    links: Mapping[tuple[int, int], Link]
    """By the cell's row and column."""
    categories: Sequence[Category | None] = ()


def link_to(title: str, cells: Mask, column: int | None) -> Link:
    """To the units that have a marked cell in this column, or in any."""
    return Link(
        title, lambda: np.flatnonzero(cells.any(axis=1) if column is None else cells[:, column]), column
    )


class LinkedView(TableView):
    def __init__(self, workspace: Workspace, fit: bool = False) -> None:
        super().__init__(fit)
        self._workspace = workspace
        self._links: Mapping[tuple[int, int], Link] = {}
        self.chosen.connect(self._follow)

    def show_linked(self, linked: LinkedTable) -> None:
        self._links = {
            cell: link
            for cell, link in linked.links.items()
            if linked.table.rows[cell[0]][cell[1]].value != 0
        }
        self.show_table(linked.table, categories=linked.categories, is_link=lambda *cell: cell in self._links)

    def _follow(self, row: int, column: int) -> None:
        if link := self._links.get((row, column)):
            link.follow(self._workspace)
