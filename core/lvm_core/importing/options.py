"""The user's corrections to how files are read. Whatever is left unsaid is guessed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from lvm_core.formats.tabular.headings import Role


class Blanks(StrEnum):
    """What a blank says where a code could stand."""

    BY_COLUMN = "by-column"
    """Not coded in a column that has a way to say no, and otherwise no."""
    NO = "no"
    NOT_CODED = "not-coded"
    NO_IN_CODED_ROWS = "no-in-coded-rows"
    NO_IN_CODED_DOCUMENTS = "no-in-coded-documents"


@dataclass(frozen=True)
class TableChoices:
    roles: Mapping[str, Role] = field(default_factory=dict)
    """By heading."""
    blanks: Blanks | None = None
    coder: str = ""
    """For a table that has no coder column."""
    leave_out: bool = False
    split: bool = False
    """Each row is a document, to be split into sentences."""


@dataclass(frozen=True)
class ProjectChoices:
    """For a REFI-QDA project."""

    codes: frozenset[str] | None = None
    """By GUID. None for the usual choice."""
    merge_children: bool = False
    """A code that is not chosen counts for the nearest chosen code above it."""
    finished: frozenset[tuple[str, str]] | None = None
    """The (coder, document) pairs where no code means no. None for those in which the coder gave any code."""


@dataclass(frozen=True)
class ImportOptions:
    categories: tuple[str, ...] | None = None
    variables: tuple[str, ...] | None = None
    encoding: str | None = None
    language: str | None = None
    text: str | None = None
    """The heading of the text column."""
    blanks: Blanks = Blanks.BY_COLUMN
    merge_children: bool = False
    tables: Mapping[str, TableChoices] = field(default_factory=dict)
    """By the table's name."""
    projects: Mapping[str, ProjectChoices] = field(default_factory=dict)
    """By the file's name."""
