"""A table's column of strings."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from lvm_core.arrays import Ints, Mask

_WHOLE_NUMBER = re.compile(r"(-?\d+(\.0+)?)?")


@dataclass(frozen=True, eq=False)
class Column:
    """Holds each distinct value once, which keeps a million rows of codes small and quick to judge."""

    name: str
    values: list[str]
    index: Ints
    """For each row, the position of its value."""

    @classmethod
    def of(cls, name: str, cells: Sequence[str]) -> "Column":
        positions: dict[str, int] = defaultdict(count().__next__)
        index = np.fromiter(map(positions.__getitem__, cells), np.int32, len(cells))
        return cls(name, list(positions), index)

    def cells(self, rows: Ints | slice = slice(None)) -> list[str]:
        return list(map(self.values.__getitem__, self.index[rows].tolist()))

    def cell(self, row: int) -> str:
        return self.values[self.index[row]]

    def first_row_with(self, value: str) -> int:
        return int(np.argmax(self.index == self.values.index(value)))

    @property
    def counts(self) -> Ints:
        return np.bincount(self.index, minlength=len(self.values))

    @property
    def filled(self) -> Mask:
        return self.index != self.values.index("") if "" in self.values else np.ones(len(self.index), bool)

    def rewritten(self, values: Sequence[str]) -> "Column":
        """With each value replaced. Those that become the same are joined."""
        if values == self.values:
            return self
        moved = Column.of(self.name, values)
        return Column(self.name, moved.values, moved.index.astype(self.index.dtype)[self.index])

    def with_whole_numbers(self) -> "Column":
        """Where a column of whole numbers was saved as 1.0, 2.0 and so on, as pandas and SPSS do."""
        if not all(map(_WHOLE_NUMBER.fullmatch, self.values)):
            return self
        return self.rewritten([value.partition(".")[0] for value in self.values])

    def only(self, rows: Mask) -> "Column":
        index = self.index[rows]
        used = np.bincount(index, minlength=len(self.values)) > 0
        values = [value for value, keep in zip(self.values, used.tolist(), strict=True) if keep]
        return Column(self.name, values, (used.cumsum() - 1).astype(index.dtype)[index])


def groups_of(*keys: Ints) -> tuple[Ints, Ints]:
    """Each row's group of rows with equal keys, and each group's first row, in order of appearance."""
    group = first = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        joint = group * (int(key.max(initial=0)) + 1) + key
        _, first, group = np.unique(joint, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return np.argsort(order)[group], first[order]


def occurrences(group: Ints) -> Ints:
    """For each row, how many earlier rows are in its group."""
    order = np.argsort(group, kind="stable")
    counts = np.empty(len(group), np.int64)
    counts[order] = np.arange(len(group)) - np.searchsorted(group[order], group[order])
    return counts
