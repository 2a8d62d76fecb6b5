"""Evidence against an import's own guess. The dialog asks about each doubt, and a command stops."""

from collections.abc import Sequence
from typing import NamedTuple

from lvm_core.errors import InputError

ACCEPT = "accept"


class Answer(NamedTuple):
    """One way to settle a doubt: an import option with its values, or with none for a flag."""

    label: str
    """A whole clause, as in "“username” names the coder"."""
    option: str
    """A field of `ImportOptions`. The commands' option has the same name."""
    values: Sequence[str] = ()

    def __str__(self) -> str:
        names = ",".join(f'""{name}""' if "," in name else name for name in self.values)
        is_plain = all(letter.isalnum() or letter in ",._-=" for letter in names)
        return f"--{self.option.replace('_', '-')} " + (names if is_plain else f'"{names}"')


class Doubt(NamedTuple):
    topic: str
    """One word for this kind of doubt, which `--accept` takes."""
    source: str
    cause: str
    """Follows the source and a colon, and ends with a full stop."""
    answers: Sequence[Answer] = ()
    as_guessed: str = ""
    """The label of the answer that keeps the guess. Empty where the guess cannot stand."""

    @property
    def choices(self) -> list[Answer]:
        return [*self.answers, *[Answer(self.as_guessed, ACCEPT, [self.topic])] * bool(self.as_guessed)]

    def __str__(self) -> str:
        ways = [f"\n    {str(answer).strip()}: {answer.label}" for answer in self.choices]
        return f"{self.source}: {self.cause}{''.join(ways)}"


class DoubtError(InputError):
    """All the doubts of one import, and the error that ended it, if one did."""

    def __init__(self, doubts: Sequence[Doubt], problem: str = "") -> None:
        self.doubts, self.problem = doubts, problem
        lines = [*map(str, doubts), *filter(None, [problem])]
        super().__init__("\n".join(["these need settling first."] * bool(lines[1:]) + lines))
