"""Units in groups, and the shares of those groups."""

from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Floats, Ints
from lvm_core.evaluation.intervals import Estimate

ALL = slice(None)


class Grouping:
    """Each unit's group, document and survey weight. A cell is the part of one document in one group."""

    def __init__(self, group_of: Ints, count: int, document_of: Ints, weights: Floats | None = None) -> None:
        self.group_of, self.count, self.document_of = group_of, count, document_of
        self.weights = np.ones(len(group_of)) if weights is None else weights
        cells, self.cell_of = np.unique(document_of * count + group_of, return_inverse=True)
        self.document_of_cell, self.group_of_cell = np.divmod(cells, max(count, 1))

    def counts(self, rows: np.ndarray | slice = ALL) -> Ints:
        """How many of these rows each group has, whatever they weigh."""
        return np.bincount(self.group_of[rows], minlength=self.count)

    def sums(self, values: np.ndarray | float, rows: np.ndarray | slice = ALL) -> Floats:
        """Weighted, by group. `values` has one entry for each of `rows`."""
        return _sums(self.group_of[rows], values * self.weights[rows], self.count)

    def cell_sums(self, values: np.ndarray | float, rows: np.ndarray | slice = ALL) -> Floats:
        return _sums(self.cell_of[rows], values * self.weights[rows], len(self.group_of_cell))

    def over_cells(self, values: np.ndarray) -> Floats:
        """By group, the sum of its cells' values."""
        return _sums(self.group_of_cell, values, self.count)

    def correlation(self, loadings: Floats, first: int, second: int) -> Floats:
        """Of two groups' shares, through the documents that they share. `loadings` has a line a cell."""
        ours, theirs = (np.flatnonzero(self.group_of_cell == group) for group in (first, second))
        documents = self.document_of_cell[ours], self.document_of_cell[theirs]
        _, here, there = np.intersect1d(*documents, return_indices=True)
        return (loadings[ours[here]] * loadings[theirs[there]]).sum(axis=0)


class Shares(NamedTuple):
    estimate: Estimate
    """By group."""
    loadings: Floats
    """By cell, how far it moves its group's share, in standard errors. 0 where documents are not drawn."""


def difference(first: Estimate, second: Estimate, correlation: Floats | float = 0.0) -> Estimate:
    """First minus second. The interval is Newcombe's, which keeps the skew of both."""

    def combined(ours: Floats, theirs: Floats) -> Floats:
        return np.sqrt(np.maximum(ours**2 + theirs**2 - 2 * correlation * ours * theirs, 0))

    value = first.value - second.value
    below = combined(first.value - first.low, second.high - second.value)
    above = combined(first.high - first.value, second.value - second.low)
    return Estimate(value, value - below, value + above)


def _sums(places: Ints, values: np.ndarray, count: int) -> Floats:
    return np.bincount(places, values, count).astype(np.float64)
