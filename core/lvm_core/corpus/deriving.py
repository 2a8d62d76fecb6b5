"""From a coder's acts to the codes of units: yes where a passage shares a word, no where all was read."""

from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes, Ints, Mask
from lvm_core.corpus.codebook import Codebook, outline, parent_columns
from lvm_core.corpus.log import READ, Acts, runs_of, standing
from lvm_core.corpus.pieces import Pieces
from lvm_core.corpus.units import Units


class Layers(NamedTuple):
    blind: Codes
    informed: Codes
    """Made or changed with the model's answer, or another coder's, in view."""
    latest: Codes


def ids_of(categories: Codebook) -> Ints:
    return np.array([category.id for category in categories], np.int64)


def columns_of(ids: Ints, categories: Codebook) -> Ints:
    own = ids_of(categories)
    order = np.argsort(own)
    return order[own.searchsorted(ids, sorter=order)]


def derive(acts: Acts, units: Units, categories: Codebook, rows: Ints | None = None) -> Layers:
    """For these rows, which are sorted and distinct, or for all."""
    is_informed = acts["informed"]
    blind = _codes(acts[~is_informed], units, categories, rows)
    informed = np.full_like(blind, MISSING)
    if not is_informed.any():
        return Layers(blind, informed, blind)
    latest, changed = _codes(acts, units, categories, rows), acts[is_informed]
    touched = latest != blind
    for chosen, columns in _by_columns(changed, categories):
        found = units.touching(changed["low"][chosen], changed["high"][chosen], rows)[1]
        touched[np.ix_(_lines(found, rows), columns)] = True
    informed[touched] = latest[touched]
    return Layers(blind, informed, latest)


def with_parents(codes: Codes, categories: Codebook) -> Codes:
    """A parent is yes where a child is. Where it was not coded itself, it is no if all its children are."""
    children: dict[int, list[int]] = {}
    for column, parent in enumerate(parent_columns(categories)):
        if parent is not None:
            children.setdefault(parent, []).append(column)
    if children:
        codes = codes.copy()
        for column, _ in reversed(outline(categories)):
            if column in children:
                below = codes[:, children[column]]
                from_below = np.where(below.max(axis=1) == YES, YES, below.min(axis=1))
                codes[:, column] = np.maximum(codes[:, column], from_below)
    return codes


def pieces_of(passages: Acts, units: Units, categories: Codebook) -> Pieces:
    """A passage counts for its category and for each one above it, with a number of its own each time."""
    parents = np.array([-1 if parent is None else parent for parent in parent_columns(categories)], np.int64)
    lows, highs, columns = passages["low"], passages["high"], columns_of(passages["category"], categories)
    levels = [np.array([lows, highs, columns])]
    while (above := parents[levels[-1][2]] >= 0).any():
        lows, highs, columns = levels[-1][:, above]
        levels.append(np.array([lows, highs, parents[columns]]))
    lows, highs, columns = np.unique(np.hstack(levels), axis=1) if levels[1:] else levels[0]
    numbers, rows = units.touching(lows, highs)
    starts, ends = np.maximum(lows[numbers], units.lows[rows]), np.minimum(highs[numbers], units.highs[rows])
    return Pieces(numbers, rows, columns[numbers], starts - units.lows[rows], ends - units.lows[rows])


def _codes(acts: Acts, units: Units, categories: Codebook, rows: Ints | None) -> Codes:
    codes = np.full((len(units if rows is None else rows), len(categories)), MISSING, np.int8)
    readings = acts[acts["kind"] == READ]
    for chosen, columns in _by_columns(readings, categories):
        read = units.covered(readings["low"][chosen], readings["high"][chosen], rows)
        codes[np.ix_(_lines(read, rows), columns)] = NO
    passages = standing(acts)
    numbers, found = units.touching(passages["low"], passages["high"], rows)
    codes[_lines(found, rows), columns_of(passages["category"][numbers], categories)] = YES
    return with_parents(codes, categories)


def _by_columns(acts: Acts, categories: Codebook) -> list[tuple[Mask, Ints]]:
    """Each set of columns that the same acts are about, with those acts. Usually all columns are one set."""
    if not len(acts):
        return []
    (firsts, lasts, run_of), ids = runs_of(acts), ids_of(categories)[:, None]
    within = (firsts <= ids) & (ids <= lasts)
    alike: dict[bytes, list[int]] = {}
    for column in np.flatnonzero(within.any(axis=1)).tolist():
        alike.setdefault(within[column].tobytes(), []).append(column)
    return [(within[columns[0]][run_of], np.array(columns)) for columns in alike.values()]


def _lines(found: Ints, rows: Ints | None) -> Ints:
    return found if rows is None else rows.searchsorted(found)
