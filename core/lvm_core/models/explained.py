"""An explanation as plain Python objects, a sentence each, for people who work in code."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from lvm_core.arrays import Floats, Mask
from lvm_core.models.explanation import Explanation


class Word(NamedTuple):
    """`text[start:end]` of its sentence. The three probabilities are by category, as in `Explanation`."""

    text: str
    start: int
    end: int
    seen: bool
    probability: dict[str, float]
    alone: dict[str, float]
    paired: dict[str, float]


class Trigger(NamedTuple):
    category: str
    word: str
    start: int
    end: int
    previous: str
    """Empty unless the previous word made the difference."""
    probability: float


@dataclass(frozen=True, repr=False)
class ExplainedSentence:
    text: str
    codes: list[str]
    probabilities: dict[str, float]
    """By category: one minus the product, over the words, of one minus theirs."""
    triggers: list[Trigger]
    _explanation: Explanation = field(compare=False)
    _places: slice = field(compare=False)

    @cached_property
    def words(self) -> list[Word]:
        found, places = self._explanation, self._places
        starts, ends, seen = (values[places].tolist() for values in (found.starts, found.ends, found.seen))
        texts = [self.text[start:end] for start, end in zip(starts, ends, strict=True)]
        parts = (
            _named(self.probabilities, part[places])
            for part in (found.probability, found.alone, found.paired)
        )
        return list(map(Word, texts, starts, ends, seen, *parts))

    def __repr__(self) -> str:
        lines = [f"{code} {self.probabilities[code]:.2f}: {self._triggers_of(code)}" for code in self.codes]
        return "\n  ".join([self.text, *(lines or ["no code"])])

    def _triggers_of(self, code: str) -> str:
        own = [trigger for trigger in self.triggers if trigger.category == code]
        return ", ".join(f"{t.previous} {t.word} {t.probability:.2f}".strip() for t in own)


def explained_sentences(
    explanation: Explanation, names: Sequence[str], decide: Callable[[Floats], Mask]
) -> Iterator[ExplainedSentence]:
    texts, bounds = explanation.texts, explanation.bounds.tolist()
    probabilities = explanation.sentence_probabilities()
    given = decide(probabilities)
    triggers: list[list[Trigger]] = [[] for _ in texts]
    found = zip(*(values.tolist() for values in explanation.triggers(given)), strict=True)
    for row, column, start, end, previous_start, previous_end, probability in found:
        word, previous = texts[row][start:end], texts[row][previous_start:previous_end]
        triggers[row].append(Trigger(names[column], word, start, end, previous, probability))

    for row, (by_name, flags) in enumerate(zip(_named(names, probabilities), given.tolist(), strict=True)):
        codes = [name for name, flag in zip(names, flags, strict=True) if flag]
        places = slice(bounds[row], bounds[row + 1])
        yield ExplainedSentence(texts[row], codes, by_name, triggers[row], explanation, places)


def _named(names: Collection[str], rows: Floats) -> list[dict[str, float]]:
    return [dict(zip(names, row, strict=True)) for row in rows.tolist()]
