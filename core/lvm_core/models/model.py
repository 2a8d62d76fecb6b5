"""What every model is: something that scores sentences, with a threshold for each category."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes, Floats, Ints, Mask
from lvm_core.corpus.codebook import Codebook, outline, parent_columns
from lvm_core.corpus.coding import MODEL_PREFIX
from lvm_core.corpus.pieces import Pieces
from lvm_core.corpus.units import Unit
from lvm_core.models.decision import OneOf, Rules
from lvm_core.models.explanation import Explanation
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import SILENT, Progress

CHUNK = 1000
"""Sentences to read at a time: few enough to keep memory flat and to let the window's thread in."""
STAND_INS = 3
"""Uncoded units that count as "no" for each picked example."""


class Scorer:
    """What a fit has learned. A baseline implements this alone; a model that highlights is a `WordScorer`."""

    def predict_proba(self, texts: Sequence[str], progress: Progress = SILENT) -> Floats:
        """Shape (sentences, categories). Safe to call from several threads."""
        raise NotImplementedError


class WordScorer(Scorer):
    """A scorer whose sentence probabilities are the union of its word probabilities."""

    def explain(self, texts: Sequence[str], progress: Progress = SILENT) -> Explanation:
        raise NotImplementedError

    def state(self) -> dict[str, Any]:
        """All that it learned, as numeric arrays and JSON values, for its kind's `restore`."""
        raise NotImplementedError

    def nearest_words(self, word: str) -> list[str]:
        """The training words that stand in for one that was never seen. None, unless it has word vectors."""
        return []

    def explain_in_chunks(
        self, texts: Sequence[str], progress: Progress = SILENT
    ) -> Iterator[tuple[slice, Explanation]]:
        for chunk in progress.chunks(len(texts), CHUNK):
            share = progress.between(chunk.start / len(texts), chunk.stop / len(texts))
            yield chunk, self.explain(texts[chunk], share)

    def predict_proba(self, texts: Sequence[str], progress: Progress = SILENT) -> Floats:
        parts = [part.sentence_probabilities() for _, part in self.explain_in_chunks(texts, progress)]
        return np.concatenate(parts) if parts else self.explain([]).sentence_probabilities()


@dataclass(frozen=True, eq=False)
class Model:
    settings: ModelSettings
    categories: Codebook
    scorer: Scorer
    thresholds: Floats
    """One a category, above 0. A code is given where the probability reaches it, as far as `Rules` allow."""
    remarks: tuple[str, ...] = ()
    """In plain words, what the fit left out or chose, such as how many sentences it could not explain."""
    description: str = ""
    """For a model that is passed on: where it comes from, and how well it did."""
    fingerprints: Ints = field(default_factory=lambda: np.zeros(0, np.uint64))
    """Sorted hashes of the coded units that it learned from, so that those are never reported as held out."""
    documents: Ints = field(default_factory=lambda: np.zeros(0, np.uint64))
    """The same for the documents that those came from."""
    one_of: tuple[OneOf, ...] = ()
    unit: Unit | None = None
    """What its training text was cut into, unless that was read as it came."""

    @property
    def word_scorer(self) -> WordScorer:
        if not isinstance(self.scorer, WordScorer):
            raise TypeError(f"{self.settings.name} is for comparison only, and has no word probabilities")
        return self.scorer

    def coder(self, suggesting: bool = False) -> str:
        """Its name as a coder, which says so where no hand codes have checked it."""
        return MODEL_PREFIX + self.settings.name + " (suggestions)" * suggesting

    def predict(self, texts: Sequence[str], progress: Progress = SILENT) -> Mask:
        return self.decide(self.scorer.predict_proba(texts, progress))

    def decide(self, probabilities: Floats) -> Mask:
        return self._rules.decide(probabilities, self.thresholds)

    def with_thresholds(self, by_id: Mapping[int, float]) -> "Model":
        """With these in place of its own."""
        pairs = zip(self.categories, self.thresholds.tolist(), strict=True)
        return replace(self, thresholds=np.array([by_id.get(category.id, own) for category, own in pairs]))

    @cached_property
    def _rules(self) -> Rules:
        return Rules(self.categories, self.one_of)


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Some of a trainer's texts, with what to learn from them."""

    rows: Ints
    """Positions among the trainer's texts."""
    codes: Codes
    """One line for each of `rows`. Any cell may be missing. A line that is all missing is uncoded text."""
    groups: Ints
    """For each of `rows`, its document. Inner splits keep a group together."""
    categories: Codebook
    marked: Pieces = field(default_factory=Pieces.none)
    """The passages that are not exactly one unit, with `row` as a position in `rows`.

    A yes without any piece is a code on the whole unit.
    """
    picked: Mask = field(default_factory=lambda: np.zeros(0, bool))
    """For each of `rows`, whether it was coded because a model or a search offered it."""
    unit: str = "sentence"
    """What remarks call a row."""

    def __post_init__(self) -> None:
        if not len(self.picked):
            object.__setattr__(self, "picked", np.zeros(len(self.rows), bool))

    def part(self, chosen: Mask | Ints) -> "TrainingSet":
        chosen = np.arange(len(self.rows))[chosen]
        own = self.rows[chosen], self.codes[chosen], self.groups[chosen]
        return TrainingSet(*own, self.categories, self.marked.within(chosen), self.picked[chosen], self.unit)

    @cached_property
    def coded(self) -> Mask:
        """By row."""
        return (self.codes != MISSING).any(axis=1)

    @cached_property
    def learnable(self) -> Mask:
        """By category, for a model that reads the codebook."""
        return learnable(self.codes, self.categories)

    @cached_property
    def one_sided(self) -> Mask:
        """By category: it has examples, and next to no fairly sampled unit says where it does not apply."""
        refused = ((self.codes == NO) & ~self.picked[:, None]).sum(axis=0)
        return too_few_refusals((self.codes == YES).sum(axis=0), refused)

    @cached_property
    def fair_codes(self) -> Codes:
        """Those that say how common a category is. Picked rows and one-sided categories do not."""
        return np.where(self.picked[:, None] | self.one_sided, np.int8(MISSING), self.codes)

    @cached_property
    def mostly_picked(self) -> Mask:
        """By category: its examples are those that a model or a search found easiest, and not typical."""
        given = self.codes == YES
        return 2 * given[self.picked].sum(axis=0) > given.sum(axis=0)

    @cached_property
    def against_uncoded(self) -> Codes:
        """The codes, with uncoded text standing in for the "no" that a one-sided category lacks.

        Picked examples get only a little of it, evenly spread: it would drown all that they do not cover.
        """
        if not self.one_sided.any():
            return self.codes
        uncoded = self.one_sided & (self.codes == MISSING)
        wanted = STAND_INS * (self.codes == YES).sum(axis=0) / np.maximum(uncoded.sum(axis=0), 1)
        taken = np.floor(uncoded.cumsum(axis=0) * np.where(self.mostly_picked, np.minimum(wanted, 1), 1))
        return np.where(np.diff(taken, axis=0, prepend=0) > 0, np.int8(NO), self.codes)


def too_few_refusals(given: Ints, refused: Ints) -> Mask:
    """Whether so few units say "no" that they may be strays, from each category's counts of yes and no."""
    return refused < np.minimum(given / 2, np.clip(given / 20, 5, 30))


def learnable(codes: Codes, categories: Codebook) -> Mask:
    """The categories that have a code, a definition or an example, or a descendant that has.

    Names alone count only while nothing is coded.
    """
    found = (codes != MISSING).any(axis=0)
    if not found.any():
        return ~found
    found |= [bool(category.definition or category.examples) for category in categories]
    parents = parent_columns(categories)
    for column, depth in reversed(outline(categories)):
        if depth:
            found[parents[column]] |= found[column]
    return found


class Trainer(Protocol):
    """Has read some texts once, and fits any number of models to parts of them, on several threads at a time.

    A fit gives the same model as if the trainer had been given the training rows alone.
    """

    def fit(self, training: TrainingSet, progress: Progress = SILENT) -> Model: ...
