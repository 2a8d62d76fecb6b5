"""Which categories occur together, and where. Each count can list the units that it counts."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lvm_core.arrays import MISSING, YES, Codes, Floats, Ints, Mask
from lvm_core.corpus.units import Units

NEARBY = 2
"""Units on either side."""
STRETCHES = 20


class Reach(Enum):
    """How close two codes must be to occur together."""

    UNIT = auto()
    NEARBY = auto()
    DOCUMENT = auto()


class Grid(NamedTuple):
    counts: Ints
    """Of units, for each cell."""
    totals: Ints
    """What each count is a part of."""
    known: Mask
    """False where none of the cell's units is coded, by anybody or by the model."""
    rows_in: Callable[[int, int], Ints]

    @property
    def shares(self) -> Floats:
        return np.divide(self.counts, np.maximum(self.totals, 1), dtype=np.float32)


def co_occurrence(units: Units, codes: Codes, reach: Reach) -> Grid:
    """Cell (a, b) has the units with category a that have b within reach. The diagonal has all with a."""
    given = codes == YES
    near, asked = _within(units, given, reach), _within(units, codes != MISSING, reach)
    having = csr_array(given.T, dtype=np.float32)
    counts = (having @ near).astype(np.int64)
    totals = np.broadcast_to(given.sum(axis=0)[:, None], counts.shape)
    return Grid(counts, totals, having @ asked > 0, lambda a, b: np.flatnonzero(given[:, a] & near[:, b]))


def commonest_pairs(together: Grid, most: int) -> Ints:
    """Shape (pairs, 2): cells of a `co_occurrence`, each pair once, with its rarer category first."""
    rank = together.counts.diagonal().argsort(kind="stable").argsort()
    cells = np.argwhere((rank[:, None] < rank) & (together.counts > 0))
    return cells[np.argsort(-together.counts[*cells.T], kind="stable")[:most]]


def by_group(codes: Codes, group_of: Ints, groups: int) -> Grid:
    """Cell (g, c) has the units of group g with category c."""
    given = codes == YES

    def count(chosen: Mask) -> Ints:
        return np.array([np.bincount(group_of[own], minlength=groups) for own in chosen.T], np.int32).T

    counts = count(given)
    totals = np.broadcast_to(np.bincount(group_of, minlength=groups)[:, None], counts.shape)
    known = count(codes != MISSING) > 0
    return Grid(counts, totals, known, lambda g, c: np.flatnonzero((group_of == g) & given[:, c]))


def along_the_text(units: Units, codes: Codes, group_of: Ints, groups: int) -> Grid:
    """For one category's codes. Cell (g, s) has its units in stretch s of the documents of group g.

    Each document is cut into stretches of equally many units, as many as a usual document has room for.
    """
    sizes, positions = np.diff(units.bounds), np.empty(len(units), np.int64)
    stretches = min(usual_length(units), STRETCHES)
    positions[units.by_document] = np.arange(len(units)) - units.bounds[:-1].repeat(sizes)
    cell_of = group_of * stretches + (2 * positions + 1) * stretches // (2 * sizes[units.document_of])

    def count(chosen: Mask | slice) -> Ints:
        return np.bincount(cell_of[chosen], minlength=groups * stretches).reshape(groups, stretches)

    def rows_in(group: int, stretch: int) -> Ints:
        return np.flatnonzero((cell_of == group * stretches + stretch) & (codes == YES))

    return Grid(count(codes == YES), count(slice(None)), count(codes != MISSING) > 0, rows_in)


def usual_length(units: Units) -> int:
    """Of a document, in units."""
    return max(int(np.median(np.diff(units.bounds))), 1)


def _within(units: Units, marked: Mask, reach: Reach) -> Mask:
    """Whether each unit has a marked one within reach, itself included, for each column."""
    if reach == Reach.UNIT:
        return marked
    if reach == Reach.DOCUMENT:
        anywhere = np.zeros((len(units.documents), marked.shape[1]), bool)
        rows, columns = marked.nonzero()
        anywhere[units.document_of[rows], columns] = True
        return anywhere[units.document_of]
    near = marked.copy()
    for step in range(1, NEARBY + 1):
        earlier, later = units.by_document[:-step], units.by_document[step:]
        same = units.document_of[earlier] == units.document_of[later]
        near[earlier[same]] |= marked[later[same]]
        near[later[same]] |= marked[earlier[same]]
    return near
