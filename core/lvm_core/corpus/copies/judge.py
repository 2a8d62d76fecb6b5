"""Decide between two copies' values of one thing, and list what only a person can decide."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from lvm_core.corpus.copies.revisions import Revisions, new_stamp

Value = TypeVar("Value")


class Conflict(NamedTuple):
    """Something that both copies have changed, in different ways."""

    key: str
    subject: str
    ours: str
    theirs: str


class Judge:
    """`choices` says, by a conflict's key, whether theirs is taken. Ours stands in for a missing choice."""

    def __init__(self, ours: Revisions, theirs: Revisions, choices: Mapping[str, bool]) -> None:
        self.histories, self._choices = (ours, theirs), choices
        self.revisions = dict(ours)
        for key, stamps in theirs.items():
            own = ours.get(key, ())
            self.revisions[key] = (*own, *sorted({*stamps} - {*own}))
        self.conflicts: list[Conflict] = []

    def later(self, *keys: str) -> int | None:
        """0 or 1 for the copy that knows all the other's edits of these facts and more, else None."""
        ours, theirs = ({stamp for key in keys for stamp in own.get(key, ())} for own in self.histories)
        return 0 if ours > theirs else 1 if theirs > ours else None

    def takes_theirs(self, conflict: Conflict, is_fact: bool = True) -> bool:
        self.conflicts.append(conflict)
        if is_fact:  # The choice is an edit, so the same copy does not raise it again.
            self.stamp(conflict.key)
        return self._choices.get(conflict.key, False)

    def stamp(self, key: str) -> None:
        self.revisions[key] = (*self.revisions.get(key, ()), new_stamp())

    def between(
        self,
        keys: tuple[str, ...],
        subject: str,
        ours: Value,
        theirs: Value,
        both: Callable[[Value, Value], Value] | None = None,
        shown: Callable[[Value], str] = str,
    ) -> Value:
        """`both` joins values that need no choice. The first key is the fact itself."""
        if ours == theirs:
            return ours
        if (later := self.later(*keys)) is not None:
            return theirs if later else ours
        if both:
            return both(ours, theirs)
        if not (ours and theirs) and not any(key in self.revisions for key in keys):
            return ours or theirs
        return theirs if self.takes_theirs(Conflict(keys[0], subject, shown(ours), shown(theirs))) else ours
