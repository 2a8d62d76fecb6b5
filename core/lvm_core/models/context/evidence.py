"""What the codes and the codebook's examples say of each word."""

from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, YES, Floats, Ints, Mask, runs
from lvm_core.corpus.pieces import Pieces
from lvm_core.models.context.examples import find_examples
from lvm_core.models.context.features import Features
from lvm_core.models.model import TrainingSet

STAND_INS = 8
"""Where a category was only ever given, the uncoded text counts as this many "no" for each "yes"."""
STAND_INS_FOR_PICKS = 0.3
"""Picked examples are the easiest ones, and more would drown all that they do not cover."""


class Evidence(NamedTuple):
    """What the codes say. A word of a unit that was read carries nothing, unless it lies in a passage."""

    read: Floats
    """Shape (units, categories): how much the unit counts. 1 where it is coded, and 0 where it is not."""
    word: Ints
    column: Ints
    passage: Ints
    """With `word` and `column`, one entry for each word of each passage."""
    examples: tuple[Ints, Ints]
    """The words that lie in the codebook's examples, and their columns."""

    def count_passages(self, features: Features) -> tuple[Floats, Floats]:
        """For each category: their number, and the share of them that are less than half their unit."""
        _, firsts, sizes = np.unique(self.passage, return_index=True, return_counts=True)
        short = 2 * sizes < features.lengths[features.row_of[self.word[firsts]]]
        counts = np.bincount(self.column[firsts], minlength=self.read.shape[1]).astype(np.float32)
        return counts, np.bincount(self.column[firsts], short, len(counts)) / np.maximum(counts, 1)

    def part(self, columns: Ints) -> "Evidence":
        position = np.full(self.read.shape[1], -1)
        position[columns] = np.arange(len(columns))
        own, (words, of) = position[self.column] >= 0, self.examples
        examples = words[position[of] >= 0], position[of][position[of] >= 0]
        return Evidence(
            self.read[:, columns], self.word[own], position[self.column[own]], self.passage[own], examples
        )


def evidence_of(features: Features, training: TrainingSet) -> Evidence:
    given, missing = training.codes == YES, training.codes == MISSING
    wanted = given.sum(axis=0) * np.where(training.mostly_picked, STAND_INS_FOR_PICKS, STAND_INS)
    standing_in = np.minimum(wanted / np.maximum(missing.sum(axis=0), 1), 1)
    read = np.where(missing, standing_in * training.one_sided, 1).astype(np.float32)
    examples = [category.examples for category in training.categories]
    found = find_examples(examples, features.forms, features.form_of, features.bounds)
    return Evidence(read, *passages_of(features, given, training.marked), found)


def passages_of(features: Features, given: Mask, marked: Pieces) -> tuple[Ints, Ints, Ints]:
    """As in `Evidence`. A code without marked words is a passage over its unit.

    Where passages of one category overlap, the shortest has the word.
    """
    marked = marked.part(given[marked.row, marked.column])
    ends, starts = (
        features.row_of.astype(np.int64) << 32 | each for each in (features.ends, features.starts)
    )
    rows = marked.row.astype(np.int64) << 32
    begins = ends.searchsorted(rows | marked.start, "right")
    count = np.maximum(starts.searchsorted(rows | marked.end) - begins, 0)
    whole = given.copy()
    whole[marked.row[count > 0], marked.column[count > 0]] = False
    whole_rows, whole_columns = whole.nonzero()
    numbers = np.unique(marked.passage.astype(np.int64) << 32 | marked.column, return_inverse=True)[1]
    lengths = np.append(count, features.lengths[whole_rows])
    word = runs(np.append(begins, features.bounds[whole_rows]), lengths)
    column = np.append(marked.column, whole_columns).repeat(lengths)
    passage = np.append(numbers, len(numbers) + np.arange(len(whole_rows))).repeat(lengths)
    shortest_first = np.argsort(np.bincount(passage)[passage], kind="stable")
    kept = shortest_first[np.unique((word * given.shape[1] + column)[shortest_first], return_index=True)[1]]
    return word[kept], column[kept], passage[kept]
