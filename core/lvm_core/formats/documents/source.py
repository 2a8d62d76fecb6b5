"""A document as its file gives it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Turn(NamedTuple):
    """Where in the text someone speaks. In a recording that names no speakers, one caption."""

    start: int
    end: int
    speaker: str
    time: str


@dataclass(frozen=True)
class SourceDocument:
    name: str
    text: str
    """Without speakers' names and times."""
    turns: Sequence[Turn] = ()
    variables: Mapping[str, str] = field(default_factory=dict)

    @property
    def has_speakers(self) -> bool:
        return any(turn.speaker for turn in self.turns)
