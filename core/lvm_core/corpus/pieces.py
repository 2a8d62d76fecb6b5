"""Coders' passages as they lie in the units."""

from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Ints, Mask


class Pieces(NamedTuple):
    """One entry for each passage in each unit that shares a word with it. Offsets are into the unit's text.

    Entries with the same number are one passage, which says only that some word in it carries the category.
    """

    passage: Ints
    row: Ints
    column: Ints
    start: Ints
    end: Ints

    @classmethod
    def none(cls) -> "Pieces":
        return cls._make(np.zeros((len(cls._fields), 0), np.int64))

    def part(self, chosen: Mask | Ints) -> "Pieces":
        return Pieces._make(field[chosen] for field in self)

    def within(self, rows: Ints) -> "Pieces":
        """Those in these distinct rows, with `row` as the position among them."""
        order = np.argsort(rows)
        found = self.part(np.isin(self.row, rows))
        return found._replace(row=order[np.searchsorted(rows, found.row, sorter=order)])
