"""Regroup the words of units by the coders' passages, so that each passage is a union of its own."""

from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Ints, Mask, bounds_of, runs
from lvm_core.corpus.pieces import Pieces
from lvm_core.models.latent.tokens import Tokens


class Bags(NamedTuple):
    """Groups of words, each of which carries exactly its codes. Without marked words they are the units."""

    tokens: Tokens
    given: Mask
    """Shape (bags, categories)."""
    unit: Ints
    """Where each begins, in ascending order."""

    def take(self, chosen: Mask) -> "Bags":
        if chosen.all():
            return self
        return Bags(self.tokens.take(np.flatnonzero(chosen)), self.given[chosen], self.unit[chosen])


def bags_of(tokens: Tokens, given: Mask, marked: Pieces) -> Bags:
    """`marked` counts in tokens. Passages that share a word share a bag, as does a unit's rest."""
    marked = marked.part(given[marked.row, marked.column])
    marked = marked.part(np.isin(marked.passage, marked.passage[marked.end > marked.start]))
    if not len(marked.row):
        return Bags(tokens, given, np.arange(len(given)))
    from scipy.sparse import coo_array, csgraph

    pieces = _with_whole_units(marked, given, tokens.lengths)
    count, lengths = len(tokens.words), pieces.end - pieces.start
    covered = runs(tokens.bounds[pieces.row] + pieces.start, lengths)
    passages = np.unique(pieces.passage, return_inverse=True)[1].repeat(lengths)
    unit_of = np.arange(len(given)).repeat(tokens.lengths)
    rest = np.setdiff1d(np.arange(count), covered)
    # A graph of the tokens, then the units, then the passages.
    links = np.append(covered, rest), count + np.append(len(given) + passages, unit_of[rest])
    size = count + len(given) + len(pieces.row)
    labels = csgraph.connected_components(coo_array((np.ones(len(links[0])), links), (size, size)), False)[1]
    _, first, bag_of = np.unique(labels[:count], return_index=True, return_inverse=True)
    bag_of = first.argsort().argsort()[bag_of]
    codes = np.zeros((len(first), given.shape[1]), bool)
    codes[bag_of[covered], pieces.column.repeat(lengths)] = True
    order = bag_of.argsort(kind="stable")
    regrouped = Tokens(tokens.words[order], tokens.pairs[order], bounds_of(np.bincount(bag_of)))
    return Bags(regrouped, codes, unit_of[np.sort(first)])


def _with_whole_units(marked: Pieces, given: Mask, lengths: Ints) -> Pieces:
    """A code without a piece is a passage over its whole unit."""
    unmarked = given.copy()
    unmarked[marked.row, marked.column] = False
    rows, columns = unmarked.nonzero()
    numbers = marked.passage.max() + 1 + np.arange(len(rows))
    whole = numbers, rows, columns, np.zeros_like(rows), lengths[rows]
    return Pieces._make(map(np.append, marked, whole))
