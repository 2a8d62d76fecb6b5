"""What a REFI-QDA project holds, before any choice is made about it."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from lvm_core.corpus.corpus import Corpus, Document
from lvm_core.formats.refi.offsets import STANDARD, Counting

ORIGIN = "LVM Explorer"
EXAMPLES = "Examples: "
"""Starts the last paragraph of a code's description."""
ONE_OF = "One of: "
"""Starts the name of a set whose codes exclude each other."""


class QdaCode(NamedTuple):
    guid: str
    parent: str | None
    name: str
    definition: str
    examples: str
    colour: str
    is_codable: bool
    one_of: str


class QdaPassage(NamedTuple):
    """One code, given by one coder to a stretch of a document."""

    document: int
    start: int
    end: int
    code: str
    coder: str
    """Empty where the project names nobody, or only a program."""


class QdaValue(NamedTuple):
    """A variable's value for a stretch of a document."""

    document: int
    start: int
    end: int
    variable: str
    value: str


class QdaMemo(NamedTuple):
    """Like a `Memo`, with the code by its GUID."""

    document: int | None
    start: int
    end: int
    code: str
    coder: str
    text: str


class Record(NamedTuple):
    """The corpus as it was exported. Another program may have changed the codes since."""

    corpus: Corpus
    ids: dict[str, int]
    """Of its categories, by GUID."""


@dataclass(eq=False)
class QdaProject:
    name: str
    codes: dict[str, QdaCode]
    """By GUID, each before its children."""
    documents: list[Document] = field(default_factory=list)
    passages: list[QdaPassage] = field(default_factory=list)
    values: list[QdaValue] = field(default_factory=list)
    memos: list[QdaMemo] = field(default_factory=list)
    counting: Counting = STANDARD
    record: Record | None = None
    remarks: list[str] = field(default_factory=list)
    skipped: dict[tuple[str, str], list[str]] = field(default_factory=lambda: defaultdict(list))
    """By noun and reason."""
    coding_count: int = 0
