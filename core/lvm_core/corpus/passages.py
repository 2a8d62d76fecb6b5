"""Passages and memos as people see them."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple


class Making(StrEnum):
    """How a code came about."""

    BLIND = "blind"
    INFORMED = "informed"
    """With the model's answer or another coder's in view."""
    PICKED = "picked"
    """Blind, in a unit that the model had suggested."""


class Passage(NamedTuple):
    """Text that a coder marked. Offsets count code points in the document, and the end is exclusive."""

    document: int
    start: int
    end: int
    category: int
    """By id."""
    coder: str
    making: Making
    time: int
    """Milliseconds since 1970, or next to 0 where a file did not say."""
    memo: str


class Memo(NamedTuple):
    """On a category, on a document, on a stretch of one, or, with all of these, on a coded passage."""

    text: str
    document: int | None = None
    start: int = 0
    end: int = 0
    """0 for the whole document."""
    category: int | None = None
    coder: str = ""

    @property
    def subject(self) -> tuple[int | None, int, int, int | None, str]:
        """Each coder has at most one memo on a thing."""
        return self.document, self.start, self.end, self.category, self.coder


def gathered(memos: Iterable[Memo]) -> tuple[Memo, ...]:
    """One for each subject, with all that they say."""
    found: dict[object, Memo] = {}
    for memo in memos:
        earlier = found.setdefault(memo.subject, memo).text
        if memo.text not in earlier:
            text = memo.text if earlier in memo.text else f"{earlier}\n{memo.text}"
            found[memo.subject] = memo._replace(text=text)
    return tuple(found.values())
