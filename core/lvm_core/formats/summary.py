"""The account of an import: what each file gave, how it was read, and what was left out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lvm_core.formats.doubts import Doubt
from lvm_core.formats.tabular.writing import write_table
from lvm_core.wording import counted, listed

_PLACES_SHOWN = 5


class Skipped(NamedTuple):
    source: str
    reason: str
    """Follows the count, as in "3 lines without a text"."""
    noun: str
    places: Sequence[int | str]

    def __str__(self) -> str:
        what = f"{counted(len(self.places), self.noun)} {self.reason}"
        return f"{self.source}: skipped {what} ({listed(self.places, _PLACES_SHOWN)})."


@dataclass
class Summary:
    sources: list[str] = field(default_factory=list)
    """The names of the tables and projects."""
    read: list[str] = field(default_factory=list)
    """What each source gave, and the roles that its columns took."""
    remarks: list[str] = field(default_factory=list)
    """Readings that were taken where there was a choice."""
    skipped: list[Skipped] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    """Options that a command offers, where the dialog has a control."""
    doubts: list[Doubt] = field(default_factory=list)
    """Reading goes on as guessed, so that all are found. The import stops at its end."""

    def skip(self, source: str, reason: str, noun: str, places: Sequence[int | str]) -> None:
        if places:
            self.skipped.append(Skipped(source, reason, noun, places))

    def lines(self) -> list[str]:
        return [*self.read, *self.remarks, *map(str, self.skipped), *self.hints]


def write_skipped(path: Path, summary: Summary) -> None:
    """A table with a row for each thing that was left out."""
    rows = (
        (source, f"{noun} {place}", reason)
        for source, reason, noun, places in summary.skipped
        for place in places
    )
    write_table(path, ("source", "what", "reason"), rows)
