"""What a word-level model says of each word, and the triggers that follow from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Floats, Ints, Mask

PREVIOUS_WORD_MARGIN = 0.1
"""The previous word made the difference, or suppressed a word, where it moved the probability this far."""
TRIGGER_SHARE = 1 / 3
"""A word is a trigger of a code where it has at least this share of the strongest word's probability."""


class Triggers(NamedTuple):
    """One entry for each trigger of each code, in reading order. Offsets are into the sentence."""

    sentence: Ints
    category: Ints
    start: Ints
    end: Ints
    previous_start: Ints
    """-1, like `previous_end`, unless the previous word made the difference."""
    previous_end: Ints
    probability: Floats

    def part(self, chosen: slice | Ints) -> "Triggers":
        return Triggers._make(field[chosen] for field in self)


@dataclass(frozen=True, eq=False)
class Explanation:
    """The words that a model read in some sentences, each with its probability of carrying each category.

    Sentence i has the words from `bounds[i]` to `bounds[i + 1]`. A word's previous word is the one before it
    here, so stop words may lie between them. The three probabilities have shape (words, categories).
    """

    texts: Sequence[str]
    bounds: Ints
    starts: Ints
    ends: Ints
    seen: Mask
    """Whether the word occurred in training."""
    alone: Floats
    """From the word itself."""
    paired: Floats
    """From the word after its previous word."""
    probability: Floats
    """From all that the model knows, the rest of the sentence included. The sentence's follows from these."""
    defined: Floats | None = None
    """From the category's name, definition and examples alone, before any code. None if it read none."""

    @property
    def sentence_of(self) -> Ints:
        return np.arange(len(self.texts)).repeat(self.bounds[1:] - self.bounds[:-1])

    @property
    def words(self) -> list[str]:
        """Each word as it is written."""
        spans = zip(self.sentence_of.tolist(), self.starts.tolist(), self.ends.tolist(), strict=True)
        return [self.texts[sentence][start:end] for sentence, start, end in spans]

    def with_columns(self, arrange: Callable[[Floats], Floats]) -> "Explanation":
        """With the same change to every array that has a column for each category."""
        alone, paired, probability = map(arrange, (self.alone, self.paired, self.probability))
        defined = None if self.defined is None else arrange(self.defined)
        return replace(self, alone=alone, paired=paired, probability=probability, defined=defined)

    def sentence_probabilities(self) -> Floats:
        """Shape (sentences, categories): the chance that at least one word carries the category."""
        return union(self.probability, self.bounds)

    def triggers(self, given: Mask) -> Triggers:
        """The words behind the given codes, shape (sentences, categories). Each has at least one."""
        sentence_of = self.sentence_of
        strongest = reduce_sentences(np.maximum, self.probability, self.bounds, empty=0)
        floor = np.where(given & (strongest > 0), strongest * TRIGGER_SHARE, np.inf)
        word, category = (self.probability >= floor[sentence_of]).nonzero()
        sentence = sentence_of[word]
        lifted = self.paired[word, category] - self.alone[word, category] >= PREVIOUS_WORD_MARGIN
        lifted &= word > self.bounds[sentence]
        return Triggers(
            sentence,
            category,
            self.starts[word],
            self.ends[word],
            np.where(lifted, self.starts[word - 1], -1),
            np.where(lifted, self.ends[word - 1], -1),
            self.probability[word, category],
        )


def union(word_probabilities: Floats, bounds: Ints) -> Floats:
    """Equation 6 of Takayama et al.: one minus the product over a sentence's words of one minus theirs."""
    return 1 - reduce_sentences(np.multiply, np.subtract(1, word_probabilities, dtype=float), bounds, empty=1)


def reduce_sentences(operation: np.ufunc, values: Floats, bounds: Ints, empty: float) -> Floats:
    """Combine the rows of each sentence's words. A sentence without words gets `empty`."""
    has_words = bounds[1:] > bounds[:-1]
    if np.count_nonzero(has_words) == len(has_words):
        return operation.reduceat(values, bounds[:-1], axis=0)
    result = np.full((len(bounds) - 1, values.shape[1]), empty, values.dtype)
    result[has_words] = operation.reduceat(values, bounds[:-1][has_words], axis=0)
    return result
