"""The user's corrections to how files are read. Whatever is left unsaid is guessed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from lvm_core.corpus.units import Unit
from lvm_core.errors import InputError
from lvm_core.formats.doubts import Answer
from lvm_core.formats.tabular.headings import Role


class Blanks(StrEnum):
    """What a blank says where a code could stand."""

    BY_COLUMN = "by-column"
    """No where the coder has no other way to say it, and has plausibly read the text."""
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


@dataclass(frozen=True)
class ProjectChoices:
    """For a REFI-QDA project."""

    codes: frozenset[str] | None = None
    """By GUID. None for the usual choice."""
    merge_children: bool = False
    """A code that is not chosen counts for the nearest chosen code above it."""
    finished: frozenset[tuple[str, str]] | None = None
    """The (coder, document) pairs where no code means no. None for those in which the coder gave any code."""
    blanks: Blanks | None = None


Names = tuple[str, ...]


@dataclass(frozen=True)
class ImportOptions:
    """Each field but the last two is the commands' option of the same name, and holds for every file."""

    categories: Names = ()
    variables: Names = ()
    text: Names = ()
    id_column: Names = ()
    document_column: Names = ()
    coder_column: Names = ()
    code_list: Names = ()
    ignore: Names = ()
    role: Names = ()
    """Each as "heading=role"."""
    yes: Names = ()
    no: Names = ()
    not_coded: Names = ()
    skip_table: Names = ()
    drop_first_row: bool = False
    plain_text: bool = False
    unit: Unit | None = None
    codebook: Path | None = None
    blanks: Blanks = Blanks.BY_COLUMN
    coded_by: str = ""
    leave_out_speaker: Names = ()
    merge_children: bool = False
    encoding: str | None = None
    language: str | None = None
    accept: Names = ()
    """The topics of doubts where the guess is right."""
    tables: Mapping[str, TableChoices] = field(default_factory=dict)
    """By the table's name."""
    projects: Mapping[str, ProjectChoices] = field(default_factory=dict)
    """By the file's name."""

    @property
    def files(self) -> list[Path]:
        """Those that the options name, which no output may replace."""
        return [self.codebook] if self.codebook else []

    @property
    def named_roles(self) -> dict[str, Role]:
        """By heading. Categories are not among them, since they may be names in a list of codes too."""
        named = {
            Role.VARIABLE: self.variables,
            Role.TEXT: self.text,
            Role.ID: self.id_column,
            Role.DOCUMENT: self.document_column,
            Role.CODER: self.coder_column,
            Role.CODE_LIST: self.code_list,
            Role.IGNORED: self.ignore,
        }
        return {name: role for role, names in named.items() for name in names} | dict(map(_role, self.role))

    @property
    def marks(self) -> dict[str, str]:
        """The usual spelling of each of the user's own marks."""
        meanings = {"1": self.yes, "0": self.no, "NA": self.not_coded}
        return {mark: usual for usual, marks in meanings.items() for mark in marks}

    def answered(self, answer: Answer) -> "ImportOptions":
        value: Any = getattr(self, answer.option)
        if isinstance(value, tuple):
            value = (*value, *answer.values)
        else:
            value = (type(value) if isinstance(value, StrEnum) else str)(*answer.values) or True
        options = replace(self, **{answer.option: value})
        return options.answered(answer.also) if answer.also else options


def _role(setting: str) -> tuple[str, Role]:
    heading, _, name = setting.rpartition("=")
    roles = {role.name.lower().replace("_", "-"): role for role in Role}
    if not heading or name.strip().lower() not in roles:
        raise InputError(f"--role {setting}: give a heading, “=” and one of {', '.join(roles)}.")
    return heading, roles[name.strip().lower()]
