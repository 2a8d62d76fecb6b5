"""What every model is: something that scores sentences, with a threshold for each category."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from lvm_core.arrays import Codes, Floats, Ints, Mask
from lvm_core.corpus.codebook import Codebook
from lvm_core.corpus.pieces import Pieces
from lvm_core.models.explanation import Explanation
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import SILENT, Progress

CHUNK = 1000
"""Sentences to read at a time: few enough to keep memory flat and to let the window's thread in."""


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
    """One a category, above 0. A code is given where the probability reaches it."""
    remarks: tuple[str, ...] = ()
    """In plain words, what the fit left out or chose, such as how many sentences it could not explain."""
    description: str = ""
    """For a model that is passed on: where it comes from, and how well it did."""
    fingerprints: Ints = field(default_factory=lambda: np.zeros(0, np.uint64))
    """Sorted hashes of its training sentences, so that those are never reported as held out."""

    @property
    def word_scorer(self) -> WordScorer:
        if not isinstance(self.scorer, WordScorer):
            raise TypeError(f"{self.settings.name} is for comparison only, and has no word probabilities")
        return self.scorer

    def predict(self, texts: Sequence[str], progress: Progress = SILENT) -> Mask:
        return self.scorer.predict_proba(texts, progress) >= self.thresholds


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

    def part(self, chosen: Mask) -> "TrainingSet":
        marked = self.marked.within(np.flatnonzero(chosen))
        return TrainingSet(
            self.rows[chosen], self.codes[chosen], self.groups[chosen], self.categories, marked
        )


class Trainer(Protocol):
    """Has read some texts once, and fits any number of models to parts of them, on several threads at a time.

    A fit gives the same model as if the trainer had been given the training rows alone.
    """

    def fit(self, training: TrainingSet, progress: Progress = SILENT) -> Model: ...
