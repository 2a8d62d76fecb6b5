"""The `semcor` method: it leaves names alone, lets the sentence decide, and is silent when unsure."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from lvm_core.arrays import Floats
from lvm_core.attributes.lexicon import NO_ATTRIBUTE, Inventory, wordnet_attributes
from lvm_core.attributes.phrases import Occurrence, Phrase, is_name
from lvm_core.attributes.selector import Answer, Selector
from lvm_core.attributes.senses import Senses, candidates, entry_of
from lvm_core.encoder.encoder import Encoder
from lvm_core.progress import SILENT, Progress
from lvm_core.text.words import find_words

_UNSURE = 0.2, 0.75
"""Outside these chances the encoder hardly ever changes an answer, so the sentence is not encoded."""
_LEAST = 0.01
"""Added to an adjective's shares, or any noun would seem to call loudly for its rarest sense."""
_AT_ONCE = 2000


class SemcorSpace:
    """An adjective's vector has its usual share of each attribute, and last that of none. The noun's has how
    much likelier it makes each, so that their product has the chances.
    """

    def __init__(self, senses: Senses, inventory: Inventory) -> None:
        self._senses, self._width = senses, len(inventory) + 1
        self._columns = defaultdict(list)
        for column, attribute in enumerate(inventory):
            for name in wordnet_attributes(attribute):
                self._columns[name].append(column)

    def __call__(self, phrases: Sequence[Phrase]) -> tuple[Floats, Floats]:
        usual = np.zeros((len(phrases), self._width))
        for entry, rows in by_entry(phrases).items():
            usual[rows] = self._spread(entry, self._senses.usual(entry)[None] + _LEAST)
        usual[:, -1] = (np.maximum(1 - usual.sum(axis=1), 0) + _LEAST) * usual.any(axis=1)
        chances = self.chances(phrases)
        names = [is_name(str(phrase), 0, len(phrase.adjective)) for phrase in phrases]
        chances[names] = np.eye(self._width)[-1]
        return usual, np.divide(chances, usual, out=np.zeros_like(usual), where=usual > 0)

    def chances(self, phrases: Sequence[Phrase], vectors: Floats | None = None) -> Floats:
        chances = np.zeros((len(phrases), self._width))
        for entry, rows in by_entry(phrases).items():
            own = self._senses.chances(
                [phrases[row] for row in rows], None if vectors is None else vectors[rows]
            )
            chances[rows] = self._spread(entry, own)
        chances[:, -1] = np.maximum(1 - chances.sum(axis=1), 0)
        return chances

    def _spread(self, entry: str, by_candidate: Floats) -> Floats:
        spread = np.zeros((len(by_candidate), self._width))
        for name, shares in zip(candidates(entry), by_candidate.T, strict=True):
            spread[:, self._columns[name]] += shares[:, None]
        return spread


@dataclass(frozen=True, eq=False, kw_only=True)
class SemcorSelector(Selector):
    space: SemcorSpace
    encoder: Encoder | None = None
    """The small one."""

    def in_texts(
        self, texts: Sequence[str], found: Sequence[Occurrence], progress: Progress = SILENT
    ) -> list[Answer]:
        answers = [Answer((), ())] * len(found)
        wanted = [
            number
            for number, each in enumerate(found)
            if entry_of(each.phrase.adjective) and not is_name(texts[each.sentence], *each.adjective_span)
        ]
        for chunk in progress.chunks(len(wanted), _AT_ONCE, "Selecting attributes"):
            share = progress.between(chunk.start / len(wanted), chunk.stop / len(wanted))
            chances = self._chances(texts, [found[number] for number in wanted[chunk]], share)
            for number, answer in zip(wanted[chunk], self._answers_to(chances), strict=True):
                answers[number] = answer
        return answers

    def _chances(self, texts: Sequence[str], found: Sequence[Occurrence], progress: Progress) -> Floats:
        chances = self.space.chances([each.phrase for each in found])
        best = chances[:, :-1].max(axis=1, initial=0)
        rows = np.flatnonzero((best > _UNSURE[0]) & (best < _UNSURE[1]))
        if self.encoder and (unsure := [found[row] for row in rows.tolist()]):
            vectors = adjective_vectors(self.encoder, texts, unsure, progress)
            chances[rows] = self.space.chances([each.phrase for each in unsure], vectors)
        return chances


def semcor_selector(
    senses: Senses, inventory: Inventory, encoder: Encoder | None, rule: str, threshold: float
) -> SemcorSelector:
    space = SemcorSpace(senses, inventory)
    return SemcorSelector(
        (*inventory, NO_ATTRIBUTE), space, "multiply", rule, threshold, space=space, encoder=encoder
    )


def by_entry(phrases: Iterable[Phrase]) -> dict[str, list[int]]:
    """The phrases' numbers, without those whose adjective can have no attribute."""
    rows = defaultdict(list)
    for row, phrase in enumerate(phrases):
        if entry := entry_of(phrase.adjective):
            rows[entry].append(row)
    return rows


def adjective_vectors(
    encoder: Encoder, texts: Sequence[str], found: Sequence[Occurrence], progress: Progress = SILENT
) -> Floats:
    """Each adjective's, within its text."""
    places = {
        sentence: place for place, sentence in enumerate(dict.fromkeys(each.sentence for each in found))
    }
    chosen = [texts[sentence] for sentence in places]
    _, _, ends, bounds = find_words(chosen)
    vectors, _ = encoder.in_sentence(chosen, bounds, progress)
    rows = []
    for each in found:
        first, last = bounds[places[each.sentence] :][:2]
        rows.append(first + ends[first:last].searchsorted(each.adjective_span[0], "right"))
    return vectors.floats(np.array(rows))
