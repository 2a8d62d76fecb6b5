"""The likelihood of some categories' codes, where each code says that some word of its passage carries it."""

import numpy as np

from lvm_core.arrays import Floats, Ints
from lvm_core.models.context.evidence import Evidence
from lvm_core.models.context.features import Features, WordMatrix, indicators
from lvm_core.models.context.weights import Weights

MAX_LOGIT = 30
MISSED, STRAY = 0.2, 0.004
"""The chances of a "no" although a word carries the category, and of a "yes" although none does.

A definition is sometimes sure and wrong. Without these, one such unit would discredit all of it.
"""
DOUBTFUL_PASSAGES = 10
"""This many passages halve both chances, since the weights can then learn the exception instead."""


class Likelihood:
    """Over these units."""

    def __init__(self, features: Features, evidence: Evidence, rows: Ints) -> None:
        words, self._row_of = features.words_of(rows), np.arange(len(rows)).repeat(features.lengths[rows])
        self._matrix = WordMatrix(features, words)
        self._read, self._width = evidence.read[rows], evidence.read.shape[1]
        self._by_row = indicators(self._row_of[:, None], len(rows)).T

        position = np.full(len(features.row_of), -1)
        position[words] = np.arange(len(words))
        own = position[evidence.word] >= 0
        self._cells = position[evidence.word[own]] * self._width + evidence.column[own]
        _, firsts, self._passage = np.unique(evidence.passage[own], return_index=True, return_inverse=True)
        self._passage_column = evidence.column[own][firsts]
        word, column = evidence.examples
        self._examples = position[word][position[word] >= 0], column[position[word] >= 0]

        self.passages = np.bincount(self._passage_column, minlength=self._width).astype(np.float32)
        """By category."""
        doubt = DOUBTFUL_PASSAGES / (DOUBTFUL_PASSAGES + self.passages)
        self._missed, self._stray = MISSED * doubt, STRAY * doubt[self._passage_column]

    def probabilities(self, weights: Weights) -> Floats:
        """Shape (units, categories)."""
        return -np.expm1(-(self._by_row @ np.log1p(self._odds(weights))))

    def _odds(self, weights: Weights) -> Floats:
        """Shape (words, categories)."""
        logits = self._matrix.logits(weights)
        logits[self._examples] += weights.example[self._examples[1], 0]
        return np.exp(logits.clip(-MAX_LOGIT, MAX_LOGIT, out=logits), out=logits)

    def evaluate(self, weights: Weights) -> tuple[Floats, Weights]:
        """Minus each category's log likelihood, and its gradient."""
        odds = self._odds(weights)
        # The chance that none of some words carries the category is exp(-the sum of their hazards).
        hazards = np.log1p(odds)
        by_word = np.divide(odds, odds + 1, out=odds)
        totals = np.bincount(self._passage, hazards.ravel()[self._cells], len(self._passage_column))
        given = self._stray - (1 - self._stray) * np.expm1(-totals)
        hazards.ravel()[self._cells] = 0
        silent = (1 - self._missed) * np.exp(-np.minimum(self._by_row @ hazards, MAX_LOGIT))
        refused = self._missed + silent
        loss = -(np.log(refused) * self._read).sum(axis=0, dtype=float)
        loss -= np.bincount(self._passage_column, np.log(given), self._width)

        in_passages = by_word.ravel()[self._cells] * (1 - 1 / given)[self._passage]
        by_word *= (self._read * silent / refused)[self._row_of]
        by_word.ravel()[self._cells] = in_passages
        gradient = self._matrix.gradient(by_word)
        gradient.example[:, 0] = np.bincount(self._examples[1], by_word[self._examples], self._width)
        return loss, gradient
