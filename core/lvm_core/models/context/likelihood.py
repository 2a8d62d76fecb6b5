"""The likelihood of some categories' codes, where each code says that some word of its passage carries it."""

import numpy as np

from lvm_core.arrays import Floats, Ints
from lvm_core.models.context.evidence import Evidence
from lvm_core.models.context.features import Features, WordMatrix
from lvm_core.models.context.weights import Weights

MAX_LOGIT = 30


class Likelihood:
    """Over some of the words, which include those of every passage that is to count."""

    def __init__(
        self, features: Features, evidence: Evidence, words: Ints, counts: Floats | None = None
    ) -> None:
        """In a sample of the words, `counts` says how many each stands for."""
        self._matrix = WordMatrix(features, words)
        self._read = evidence.read[features.row_of[words]]
        if counts is not None:
            self._read *= counts[:, None]
        position = np.full(len(features.row_of), -1)
        position[words] = np.arange(len(words))
        self._width = width = evidence.read.shape[1]
        own = position[evidence.word] >= 0
        self._cells = position[evidence.word[own]] * width + evidence.column[own]
        self._read.ravel()[self._cells] = 0
        _, firsts, self._passage = np.unique(evidence.passage[own], return_index=True, return_inverse=True)
        self._passage_column = evidence.column[own][firsts]
        word, column = evidence.examples
        self._examples = position[word][position[word] >= 0], column[position[word] >= 0]

    def odds(self, weights: Weights) -> Floats:
        """Shape (words, categories)."""
        logits = self._matrix.logits(weights)
        logits[self._examples] += weights.example[self._examples[1], 0]
        return np.exp(logits.clip(-MAX_LOGIT, MAX_LOGIT, out=logits), out=logits)

    def evaluate(self, weights: Weights) -> tuple[Floats, Weights]:
        """Minus each category's log likelihood, and its gradient."""
        odds = self.odds(weights)
        # The chance that none of some words carries the category is exp(-sum of their hazards).
        hazards = np.log1p(odds)
        carries = np.divide(odds, odds + 1, out=odds)
        totals = np.bincount(self._passage, hazards.ravel()[self._cells], len(self._passage_column))
        probabilities = -np.expm1(-totals)
        loss = np.einsum("wk,wk->k", hazards, self._read).astype(float)
        loss -= np.bincount(self._passage_column, np.log(probabilities), self._width)
        in_passages = carries.ravel()[self._cells] * (1 - 1 / probabilities)[self._passage]
        by_word = np.multiply(carries, self._read, out=carries)
        by_word.ravel()[self._cells] = in_passages
        gradient = self._matrix.gradient(by_word)
        gradient.example[:, 0] = np.bincount(self._examples[1], by_word[self._examples], self._width)
        return loss, gradient
