"""Evidence against an import's own guess. The dialog asks about each doubt, and a command stops."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from lvm_core.errors import InputError
from lvm_core.wording import listed

ACCEPT = "accept"


class Answer(NamedTuple):
    """One way to settle a doubt: an import option with its values, or with none for a flag."""

    label: str
    """A whole clause, as in "“username” names the coder"."""
    option: str
    """A field of `ImportOptions`. The commands' option has the same name."""
    values: Sequence[str] = ()
    also: "Answer | None" = None

    def __str__(self) -> str:
        names = ",".join(f'"{name}"' if "," in name else name for name in self.values)
        if not all(letter.isalnum() or letter in ",._-=" for letter in names):
            names = f"'{names}'" if '"' in names else f'"{names}"'
        return " ".join(filter(None, [f"--{self.option.replace('_', '-')}", names, str(self.also or "")]))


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
        ways = [f"\n    {answer}: {answer.label}" for answer in self.choices]
        return f"{self.source}: {self.cause}{''.join(ways)}"


def open_doubts(doubts: Sequence[Doubt], accepted: Collection[str]) -> list[Doubt]:
    """Without those accepted. Doubts that have the same answers, as many sheets may raise, are one."""
    alike: dict[tuple[str, ...], list[Doubt]] = {}
    for doubt in doubts:
        if not (doubt.as_guessed and doubt.topic in accepted):
            alike.setdefault((doubt.topic, *map(str, doubt.choices)), []).append(doubt)
    return [
        first._replace(cause=first.cause + f" So too in: {listed([d.source for d in rest], 3)}." * bool(rest))
        for first, *rest in alike.values()
    ]


class DoubtError(InputError):
    """All the doubts of one import, and the error that ended it, if one did."""

    def __init__(self, doubts: Sequence[Doubt], problem: str = "") -> None:
        self.doubts, self.problem = doubts, problem
        lines = [*map(str, doubts), *filter(None, [problem])]
        super().__init__("\n".join(["these need settling first."] * bool(lines[1:]) + lines))
