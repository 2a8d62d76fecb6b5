"""What the reader shows, as a list of blocks: units, pieces of long units, and text that is left out."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from lvm_core.arrays import Ints, bounds_of
from lvm_core.corpus.units import WORD, Units, place
from lvm_gui.workspace import Stretch

LEFT_OUT = -1
"""In place of a row."""
_PIECE = 1800
"""About this many characters are laid out at once, however long the unit."""
_CUTS = [re.compile(pattern) for pattern in (r"\n\s*", r"[.!?]\W?\s+|[。！？]", r"\s+")]
_FEWEST_SHORT_DOCUMENTS, _SHORT_LENGTH, _SHORT_UNITS = 5, 600, 5


def has_short_documents(units: Units) -> bool:
    """Such as a survey's answers, which read better as one running list."""
    count = len(units.documents)
    if count < _FEWEST_SHORT_DOCUMENTS:
        return False
    lengths = np.bincount(units.document_of, units.ends - units.starts, count)
    return bool(np.median(lengths) <= _SHORT_LENGTH and np.median(np.diff(units.bounds)) <= _SHORT_UNITS)


class Flow:
    """Arrays with an entry for each block. The pieces of a long unit all have its start and end."""

    def __init__(self, units: Units, rows: Ints, documents: Iterable[int] = ()) -> None:
        """Where the rows are all those of some `documents`, what is left out of these stands among them."""
        self.units, self.rows = units, rows
        entries = np.array([units.document_of[rows], units.starts[rows], units.ends[rows], rows], np.int64)
        if omitted := [(*own, LEFT_OUT) for document in documents for own in _left_out(units, document)]:
            entries = np.hstack([entries, np.array(omitted, np.int64).T])
            entries = entries[:, np.lexsort((entries[1], entries[0]))]
        counts = np.maximum((entries[2] - entries[1]) // _PIECE, 1)
        self.document, self.start, self.end, self.row = entries.repeat(counts, axis=1)
        self.pieces = counts.repeat(counts)
        self.piece = np.arange(len(self.row)) - bounds_of(counts)[:-1].repeat(counts)
        self._first_blocks = np.flatnonzero((self.piece == 0) & (self.row != LEFT_OUT))
        self._positions = np.full(len(units), -1)
        self._positions[rows] = np.arange(len(rows))
        self._guesses: tuple[object, Ints] = None, rows

    def __len__(self) -> int:
        return len(self.row)

    def position_of(self, row: int | None) -> int | None:
        """Among `rows`."""
        known = row is not None and row < len(self._positions) and self._positions[row] >= 0
        return int(self._positions[row]) if known else None

    def block_of(self, row: int | None, offset: int = 0) -> int | None:
        """The row's first block, or the one that has this offset in the document."""
        if (position := self.position_of(row)) is None:
            return None
        first = int(self._first_blocks[position])
        last = first + int(self.pieces[first]) - 1
        share = max(offset - self.start[first], 0) / max(self.end[first] - self.start[first], 1)
        block = min(first + int(share * self.pieces[first]), last)
        return block - (block > first and offset < self.stretch(block).start)

    def rows_in(self, first: int, last: int) -> Ints:
        """Those of these blocks and of all between them."""
        rows = self.row[max(first, 0) : last + 1]
        return np.array([row for row in dict.fromkeys(rows.tolist()) if row != LEFT_OUT], np.int64)

    def stretch(self, block: int) -> Stretch:
        piece = int(self.piece[block])
        return Stretch(int(self.document[block]), self._cut(block, piece), self._cut(block, piece + 1))

    def guess_heights(self, letters_per_line: float, line: float, extra: float) -> Ints:
        """The same array for the same measures, so that a keystroke costs no pass over all blocks."""
        if self._guesses[0] != (measures := (letters_per_line, line, extra)):
            lines = np.ceil(((self.end - self.start) / self.pieces + 1) / letters_per_line)
            self._guesses = measures, (lines * line + extra).astype(np.int64)
        return self._guesses[1]

    def _cut(self, block: int, piece: int) -> int:
        """Where a piece begins: at the next paragraph after its even share, or else a sentence or a word."""
        start, end, pieces = int(self.start[block]), int(self.end[block]), int(self.pieces[block])
        even = start + (end - start) * piece // pieces
        if piece in (0, pieces):
            return even
        text = self.units.documents[self.document[block]].text
        found = (cut.search(text, even, even + _PIECE * 3 // 4) for cut in _CUTS)
        return next((match.end() for match in found if match), even)


def _left_out(units: Units, document: int) -> Iterator[Stretch]:
    """Outside every unit, and divided as the source was, so that each turn keeps its speaker."""
    own, parts = units.documents[document], units.parts
    for start, end in own.left_out:
        span = place([document], start), place([document], end)
        if len(units.overlapping(*span)[1]):
            continue
        for part in parts.overlapping(*span)[1].tolist():
            first, last = max(start, int(parts.starts[part])), min(end, int(parts.ends[part]))
            if WORD.search(text := own.text[first:last]):
                yield Stretch(document, last - len(text.lstrip()), first + len(text.rstrip()))
