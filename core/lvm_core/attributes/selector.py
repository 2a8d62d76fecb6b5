"""What every method comes to: a vector for each word of a phrase, a composition, and a rule that selects."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Floats
from lvm_core.attributes.lexicon import NO_ATTRIBUTE, Inventory
from lvm_core.attributes.phrases import Occurrence, Phrase
from lvm_core.attributes.selection import COMPOSITIONS, THRESHOLD, is_flat, select
from lvm_core.progress import SILENT, Progress

RANKED = 5
_PHRASES_AT_ONCE = 200

Vectorise = Callable[[Sequence[Phrase]], tuple[Floats, Floats]]
"""The adjectives' and the nouns' vectors, each of shape (phrases, attributes)."""


class Answer(NamedTuple):
    selected: tuple[str, ...]
    ranked: tuple[str, ...]
    """The best five, or fewer where the rest score nothing. Both are in order of score."""


class Analysis(NamedTuple):
    phrase: Phrase
    attributes: Inventory
    adjective: Floats
    noun: Floats
    composed: Floats
    answer: Answer

    @property
    def decided_by(self) -> tuple[str, ...]:
        """Which of "adjective" and "noun" would have put the same attribute first on its own.

        The noun also decides where it overturns the adjective's first choice.
        """
        if not self.answer.selected:
            return ()
        first = self.attributes.index(self.answer.selected[0])
        by_adjective, by_noun = (
            vector[first] == vector.max() and not is_flat(vector) for vector in (self.adjective, self.noun)
        )
        if not by_adjective:
            return ("noun",)
        return ("adjective", "noun") if by_noun else ("adjective",)


@dataclass(frozen=True, eq=False)
class Selector:
    attributes: Inventory
    vectorise: Vectorise
    compose: str = "multiply"
    rule: str = "entropy"
    threshold: float = THRESHOLD
    floor: float = 0.0
    """A component below this is ranked, but never selected."""

    def answers(self, phrases: Sequence[Phrase], progress: Progress = SILENT) -> list[Answer]:
        distinct = list(dict.fromkeys(phrases))
        found: dict[Phrase, Answer] = {}
        for chunk in progress.chunks(len(distinct), _PHRASES_AT_ONCE, "Selecting attributes"):
            composed = COMPOSITIONS[self.compose](*self.vectorise(distinct[chunk]))
            found.update(zip(distinct[chunk], self._answers_to(composed), strict=True))
        return [found[phrase] for phrase in phrases]

    def in_texts(
        self, texts: Sequence[str], found: Sequence[Occurrence], progress: Progress = SILENT
    ) -> list[Answer]:
        """Most methods read the two words alone."""
        return self.answers([each.phrase.lemmas() for each in found], progress)

    def analyse(self, phrase: Phrase) -> Analysis:
        adjective, noun = self.vectorise([phrase])
        composed = COMPOSITIONS[self.compose](adjective, noun)
        return Analysis(
            phrase, self.attributes, adjective[0], noun[0], composed[0], *self._answers_to(composed)
        )

    def _answers_to(self, composed: Floats) -> list[Answer]:
        orders = np.argsort(-composed, axis=1, kind="stable")
        selected = select(composed, self.rule, self.threshold) & (composed >= self.floor)
        scored = (composed > 0) & ~is_flat(composed)[:, None]
        return [
            Answer(
                self._names(order[chosen[order]].tolist()),
                self._names(order[any_score[order]][: RANKED + 1].tolist())[:RANKED],
            )
            for order, chosen, any_score in zip(orders, selected, scored, strict=True)
        ]

    def _names(self, positions: list[int]) -> tuple[str, ...]:
        names = (self.attributes[position] for position in positions)
        return tuple(name for name in names if name != NO_ATTRIBUTE)
