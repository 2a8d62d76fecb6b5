"""Scroll through any number of blocks of differing heights, measuring only those on screen."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from lvm_core.arrays import Ints, bounds_of


class BlockScroller(QAbstractScrollArea):
    """The scroll bar runs over guessed heights, and a position within a guess maps onto the real block."""

    def __init__(self) -> None:
        super().__init__()
        self._guesses: Ints = np.zeros(0, np.int64)
        self._tops = bounds_of(self._guesses)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(28)

    def height_of(self, block: int) -> float:
        raise NotImplementedError

    @property
    def count(self) -> int:
        return len(self._tops) - 1

    def set_guesses(self, heights: Ints) -> None:
        """Take new guesses, and keep the same block at the top."""
        block, share = self._top()
        if heights is not self._guesses:
            self._guesses, self._tops = heights, bounds_of(heights)
        bar = self.verticalScrollBar()
        bar.setPageStep(self.viewport().height())
        bar.setRange(0, self._value_ending_with(self.count - 1, below=24) if self.count else 0)
        bar.setEnabled(bar.maximum() > 0)
        bar.setValue(self._value_at(block, share) if block < self.count else 0)
        self.viewport().update()

    def visible_blocks(self) -> Iterator[tuple[int, float]]:
        """Each block on screen, with where its top is."""
        first, share = self._top()
        top = -round(share * self.height_of(first)) if self.count else 0.0
        for block in range(first, self.count):
            if top >= self.viewport().height():
                return
            yield block, top
            top += self.height_of(block)

    def reveal(self, block: int, centre: bool = False, above: float = 0) -> None:
        """Scroll as little as shows the whole block, with room `above`, or else put it in the middle."""
        spare = self.viewport().height() - self.height_of(block)
        lowest = self._value_ending_with(block, below=spare / 2 if centre else min(spare, 24))
        bar = self.verticalScrollBar()
        highest = self._value_ending_with(block, below=spare - above)
        bar.setValue(min(lowest if centre else max(lowest, bar.value()), highest))

    def _top(self) -> tuple[int, float]:
        if not self.count:
            return 0, 0.0
        value = self.verticalScrollBar().value()
        block = min(int(self._tops.searchsorted(value, "right")) - 1, self.count - 1)
        return block, float((value - self._tops[block]) / (self._tops[block + 1] - self._tops[block]))

    def _value_at(self, block: int, share: float) -> int:
        return round(self._tops[block] + share * (self._tops[block + 1] - self._tops[block]))

    def _value_ending_with(self, last: int, below: float) -> int:
        room = self.viewport().height() - below
        for block in range(last, -1, -1):
            room -= self.height_of(block)
            if room <= 0:
                return self._value_at(block, -room / self.height_of(block))
        return 0
