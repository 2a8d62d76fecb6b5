"""Programs count a selection's offsets in different ways. Find the way that fits a project."""

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Ints, bounds_of
from lvm_core.corpus.units import Units
from lvm_core.errors import InputError
from lvm_core.formats.files import plain_line_ends


class Counting(NamedTuple):
    utf16: bool = False
    line_break: int | None = None
    """How many characters each counts as, or None for as many as the file has."""
    byte_order_mark: bool = False

    def __str__(self) -> str:
        parts = ["UTF-16 units" if self.utf16 else "code points"]
        parts += [f"a line break as {self.line_break}"] * (self.line_break is not None)
        return ", ".join(parts + ["the byte-order mark included"] * self.byte_order_mark)


class StoredText(NamedTuple):
    text: str
    """With its line ends as they are stored, and no byte-order mark."""
    had_mark: bool
    spans: Ints
    """Shape (selections, 2), as the project counts."""


STANDARD = Counting()
_BY_ORIGIN = {"nvivo": Counting(utf16=True), "atlas": Counting(line_break=1)}
_ALL = [
    Counting(utf16, size, mark) for mark, size, utf16 in product((False, True), (None, 1, 2), (False, True))
]
_SAMPLE = 200
_ALWAYS_PLACED, _MOST_OVERLAP = 5_000_000, 100


def best_counting(texts: Sequence[StoredText], origin: str) -> Counting:
    """The one that puts the most selections on word boundaries. The program that wrote them breaks ties."""
    usual = next((counting for name, counting in _BY_ORIGIN.items() if name in origin.casefold()), None)
    fits = np.zeros((len(_ALL), 2), np.int64)
    for stored in texts:
        if len(stored.spans):
            text = plain_line_ends(stored.text)
            sample = stored._replace(spans=stored.spans[:: len(stored.spans) // _SAMPLE + 1])
            fits += [_fit(text, *locate(sample, counting)) for counting in _ALL]
    merits = {c: (whole, c == usual, tight) for c, (whole, tight) in zip(_ALL, fits.tolist(), strict=True)}
    return max(merits, key=merits.__getitem__)


def locate(stored: StoredText, counting: Counting) -> tuple[Ints, Ints]:
    """The spans in the text with plain line ends, and whether each edge fell between two characters."""
    points = np.frombuffer(stored.text.encode("utf-32-le"), np.uint32)
    paired = np.zeros(len(points), bool)
    paired[1:] = (points[1:] == ord("\n")) & (points[:-1] == ord("\r"))
    widths = 1 + paired.astype(np.int64) + counting.utf16 * (points > 0xFFFF)
    if counting.line_break:
        widths[(points == ord("\n")) | (points == ord("\r"))] = counting.line_break
    edges = bounds_of(widths[~np.roll(paired, -1)])
    spans = (stored.spans - (counting.byte_order_mark and stored.had_mark)).clip(0)
    positions = np.searchsorted(edges, spans).clip(0, len(edges) - 1)
    return positions, edges[positions] == spans


def _fit(text: str, spans: Ints, exact: Ints) -> tuple[int, int]:
    """How many selections cut no word, and how many of those neither begin nor end with a space."""
    whole = tight = 0
    for start, end in spans[exact.all(axis=1)].tolist():
        if start < end and not any(re.fullmatch(r"\w\w", text[at - 1 : at + 1]) for at in (start, end)):
            whole += 1
            tight += not (text[start].isspace() or text[end - 1].isspace())
    return whole, tight


def check_overlap(units: Units, lows: Ints, highs: Ints, source: str) -> None:
    """A few lines of XML can lay a stretch over every unit, and each such pair takes memory."""
    pairs = int(
        (np.sort(units.lows).searchsorted(highs) - np.sort(units.highs).searchsorted(lows, "right"))
        .clip(0)
        .sum()
    )
    if pairs > (limit := max(_ALWAYS_PLACED, _MOST_OVERLAP * (len(units) + len(lows)))):
        raise InputError(
            f"{source}: its selections cover sentences {pairs:,} times, and the limit is {limit:,}."
        )
