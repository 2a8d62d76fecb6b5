"""Documents, and where in them the units lie."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lvm_core.arrays import Ints, bounds_of, runs

Span = tuple[int, int]
WORD = re.compile(r"\w")
_SHIFT = 32


class Unit(StrEnum):
    """What gets a code, from the smallest to the largest."""

    SENTENCE = "sentence"
    PARAGRAPH = "paragraph"
    TURN = "turn"
    DOCUMENT = "document"

    @property
    def level(self) -> int:
        return list(Unit).index(self)


class Document(NamedTuple):
    name: str
    text: str
    origin: str = ""
    """`first_name`, once it has been renamed."""
    left_out: tuple[Span, ...] = ()
    """The stretches that are no part of any unit: in order, and apart."""
    splits: tuple[int, ...] = ()
    """Where the user has begun a new sentence."""
    joins: tuple[int, ...] = ()
    """Where a sentence began that the user has joined to the one before."""

    @property
    def first_name(self) -> str:
        """As a hash, since people rename a document to hide who spoke."""
        return self.origin or _digest(self.name)

    @property
    def identity(self) -> str:
        """The same in every copy of a project, and for everybody who imports the same file."""
        return _digest(self.first_name + self.text)

    def renamed(self, name: str) -> "Document":
        return self._replace(name=name, origin=self.first_name)

    @property
    def analysed(self) -> str:
        """The text with spaces for what is left out, so that offsets still hold."""
        pieces: list[str] = []
        position = 0
        for start, end in self.left_out:
            pieces += self.text[position:start], " " * (end - start)
            position = end
        return "".join([*pieces, self.text[position:]]) if pieces else self.text


def _digest(text: str) -> str:
    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=12).hexdigest()


def with_stretches(stretches: Sequence[Span], added: Sequence[Span]) -> tuple[Span, ...]:
    """In order, and with those that meet made one."""
    merged: list[Span] = []
    for start, end in sorted([*stretches, *added]):
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return tuple(merged)


def place(document: ArrayLike, offset: ArrayLike) -> Ints:
    """A position anywhere in the corpus as one number, so that stretches of text sort and compare at once."""
    return np.asarray(document, np.int64) << _SHIFT | np.asarray(offset, np.int64)


def document_at(places: Ints) -> Ints:
    return places >> _SHIFT


def offset_at(places: Ints) -> Ints:
    return places & ((1 << _SHIFT) - 1)


def positions_after(kept: Sequence[int], count: int) -> Ints:
    """Where each of so many documents is once only these are kept, or -1."""
    positions = np.full(count, -1)
    positions[[*kept]] = np.arange(len(kept))
    return positions


def moved(places: Ints, positions: Ints) -> Ints:
    """`positions` gives each document's new one. The places of a document that gets -1 become negative."""
    return place(positions[document_at(places)], offset_at(places))


class Units:
    """The documents and where their units lie. A unit's position here is its *row*.

    Rows keep the order of the input, so the rows of two documents may alternate. Within a document they
    follow the text, and do not overlap.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        document_of: Ints,
        starts: Ints,
        ends: Ints,
        ids: Sequence[str],
        unit: Unit = Unit.SENTENCE,
        levels: Ints | None = None,
        parts: "Units | None" = None,
    ) -> None:
        self.documents = documents
        self.document_of = document_of
        self.starts, self.ends = starts, ends
        self.ids = ids
        self.unit = unit
        self.levels = np.full(len(starts), unit.level, np.int8) if levels is None else levels
        """What each row is, as a `Unit.level`. Only parts can be of several kinds."""
        self._parts = parts
        wholes = [document.text if parts is None else document.analysed for document in documents]
        spans = zip(document_of.tolist(), starts.tolist(), ends.tolist(), strict=True)
        self.texts = [wholes[document][start:end] for document, start, end in spans]
        self.by_document = np.argsort(document_of, kind="stable")
        self.bounds = bounds_of(np.bincount(document_of, minlength=len(documents)))

    @classmethod
    def none(cls) -> "Units":
        nothing = np.zeros(0, np.int64)
        return cls((), nothing, nothing, nothing, ())

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def parts(self) -> "Units":
        """The stretches that the sources gave: a table's rows, a transcript's turns, a text's sentences.

        Units of any kind are cut from these. Often they are the units themselves.
        """
        return self if self._parts is None else self._parts

    @cached_property
    def lows(self) -> Ints:
        """The place where each row starts."""
        return place(self.document_of, self.starts)

    @cached_property
    def highs(self) -> Ints:
        return place(self.document_of, self.ends)

    def ids_in(self, documents: Sequence[Document]) -> Sequence[str]:
        """An id such as "interview:12" follows its document's name."""
        ids = list(self.ids)
        for number, (old, new) in enumerate(zip(self.documents, documents, strict=False)):
            for row in self.rows_of(number).tolist() if old.name != new.name else ():
                if ids[row] == old.name or ids[row].startswith(f"{old.name}:"):
                    ids[row] = new.name + ids[row].removeprefix(old.name)
        return ids

    def rows_of(self, document: int) -> Ints:
        return self.by_document[self.bounds[document] : self.bounds[document + 1]]

    def texts_of(self, rows: Ints) -> list[str]:
        return [self.texts[row] for row in rows.tolist()]

    def overlapping(self, lows: Ints, highs: Ints, rows: Ints | None = None) -> tuple[Ints, Ints]:
        """Each pair of a stretch, by position, and a row that it overlaps. `rows` narrows the search."""
        order, own_lows, own_highs = self._in_order if rows is None else self._ordered(rows)
        first = own_highs.searchsorted(lows, "right")
        counts = np.maximum(own_lows.searchsorted(highs, "left") - first, 0)
        stretches = np.arange(len(lows)).repeat(counts)
        return stretches, order[runs(first, counts)]

    def touching(self, lows: Ints, highs: Ints, rows: Ints | None = None) -> tuple[Ints, Ints]:
        """Those `overlapping` pairs that share a word. A stray full stop at the edge does not count."""
        stretches, found = self.overlapping(lows, highs, rows)
        starts, ends = lows[stretches] - self.lows[found], highs[stretches] - self.lows[found]
        shares = (starts <= 0) & (highs[stretches] >= self.highs[found])
        partly = np.flatnonzero(~shares)
        spans = zip(self.texts_of(found[partly]), starts[partly].tolist(), ends[partly].tolist(), strict=True)
        shares[partly] = [_shares_a_word(*span) for span in spans]
        return stretches[shares], found[shares]

    def rows_touched(self, document: int, start: int, end: int) -> Ints:
        return self.touching(place([document], start), place([document], end))[1]

    def covered(self, lows: Ints, highs: Ints, rows: Ints | None = None) -> Ints:
        """The rows that have no word outside these stretches. A row may come more than once."""
        stretches, found = self.overlapping(lows, highs, rows)
        lows, highs = np.maximum(lows[stretches], self.lows[found]), highs[stretches]
        whole = (lows == self.lows[found]) & (highs >= self.highs[found])
        if whole.all():
            return found
        order = np.argsort(lows, kind="stable")
        found, lows = found[order], lows[order]
        reached = np.maximum.accumulate(np.minimum(highs[order], self.highs[found]))
        last = np.append(found[1:] != found[:-1], True)
        # The gaps before each stretch, and after the last one of each row.
        owners = np.concatenate([found, found[last]])
        starts = np.concatenate([np.append(0, reached[:-1]), reached[last]]) - self.lows[owners]
        ends = np.concatenate([lows, self.highs[found[last]]]) - self.lows[owners]
        gaps = zip(owners.tolist(), np.maximum(starts, 0).tolist(), ends.tolist(), strict=True)
        unread = [row for row, start, end in gaps if WORD.search(self.texts[row], start, end)]
        return np.setdiff1d(found, np.array(unread, np.int64))

    def rows_at(self, lows: Ints, highs: Ints) -> Ints:
        """The row that is exactly each stretch, or -1."""
        stretches, rows = self.overlapping(lows, highs)
        same = (self.lows[rows] == lows[stretches]) & (self.highs[rows] == highs[stretches])
        found = np.full(len(lows), -1)
        found[stretches[same]] = rows[same]
        return found

    def identity_of(self, document: int) -> str:
        if document not in self._identities:
            self._identities[document] = self.documents[document].identity
        return self._identities[document]

    @cached_property
    def _identities(self) -> dict[int, str]:
        return {}

    @cached_property
    def _in_order(self) -> tuple[Ints, Ints, Ints]:
        return self.by_document, self.lows[self.by_document], self.highs[self.by_document]

    def _ordered(self, rows: Ints) -> tuple[Ints, Ints, Ints]:
        rows = rows[np.argsort(self.lows[rows])]
        return rows, self.lows[rows], self.highs[rows]


def _shares_a_word(text: str, start: int, end: int) -> bool:
    """A passage that lies within one unit counts even if it is only an emoji or a question mark."""
    if start >= 0 and end <= len(text):
        return bool(text[start:end].strip())
    return WORD.search(text, max(start, 0), end) is not None
