"""What a fit counts, and the one formula that turns the counts into word probabilities."""

from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Floats, Ints, bounds_of, runs
from lvm_core.models.latent.tokens import Tokens

PAIR_SMOOTHING = 2.0
"""How many occurrences' worth a pair is drawn towards its word alone."""
ALMOST_CERTAIN = np.float32(1 - 1e-6)


class Prior(NamedTuple):
    carried: Floats
    """By category, the sum of the paper's beta over the states that hold it."""
    total: float
    """The sum of beta over all states."""
    single: float
    """The paper's alpha0, for a word that speaks alone."""
    paired: float
    """The paper's alpha1, for a word that speaks with its previous word."""


class Counts(NamedTuple):
    """Expected counts for some categories. Row 0, for an unseen word or no pair, counts nothing."""

    word_uses: Floats
    """How often the word spoke alone (y = 0)."""
    word_carried: Floats
    """Shape (words, categories): how often it then carried each category, prior counts included."""
    pair_occurrences: Floats
    pair_uses: Floats
    """How often the pair spoke as one (y = 1)."""
    pair_carried: Floats
    """How often it then carried a category: compressed sparse rows, as most pairs carry none."""
    pair_categories: Ints
    pair_bounds: Ints

    def reordered(self, words: Ints, pairs: Ints) -> "Counts":
        """With the rows of these words and pairs, in this order."""
        lengths = np.diff(self.pair_bounds)[pairs]
        cells = runs(self.pair_bounds[pairs], lengths)
        return Counts(
            self.word_uses[words],
            self.word_carried[words],
            self.pair_occurrences[pairs],
            self.pair_uses[pairs],
            self.pair_carried[cells],
            self.pair_categories[cells],
            bounds_of(lengths),
        )


def word_probabilities(
    counts: Counts, prior: Prior, tokens: Tokens, backs_off: bool
) -> tuple[Floats, Floats]:
    """Each token's chance of carrying each category, alone and after its previous word.

    The second is `(1 - theta) * alone + theta * phi[pair]`. The paper smooths words and pairs towards the
    prior. Backing off smooths a pair towards its word alone, and a word towards carrying nothing.
    """
    words, pairs = tokens.words, tokens.pairs
    alone = counts.word_carried.take(words, axis=0)
    if not backs_off:
        alone += prior.carried
    alone /= (counts.word_uses.take(words) + prior.total)[:, None]

    uses = counts.pair_uses.take(pairs)
    theta = (uses + prior.paired) / (counts.pair_occurrences.take(pairs) + (prior.single + prior.paired))
    if backs_off:
        weight = theta / (uses + PAIR_SMOOTHING)
        paired = alone * (1 - weight * uses)[:, None]
    else:
        theta[tokens.bounds[:-1][tokens.lengths > 0]] = 0
        weight = theta / (uses + prior.total)
        paired = alone * (1 - theta)[:, None] + weight[:, None] * prior.carried

    starts = counts.pair_bounds.take(pairs)
    lengths = counts.pair_bounds.take(pairs + 1) - starts
    cells, token = runs(starts, lengths), np.arange(len(pairs)).repeat(lengths)
    places = token * alone.shape[1] + counts.pair_categories.take(cells)
    paired.ravel()[places] += weight.take(token) * counts.pair_carried.take(cells)
    return alone, paired


def log_misses(probabilities: Floats) -> Floats:
    """The logarithm of the chance that a word does not carry a category."""
    misses = 1 - np.minimum(probabilities, ALMOST_CERTAIN)
    return np.log(misses, out=misses)


class Tempering(NamedTuple):
    """Makes each word of a long sentence count for less: `p` becomes `1 - (1 - p) ** exponent`."""

    strength: float = 0
    mean_length: float = 1

    def exponents(self, lengths: Ints) -> Floats:
        return (np.maximum(lengths, 1, dtype=np.float32) / self.mean_length) ** -self.strength

    def probabilities(self, logs: Floats, lengths: Ints) -> Floats:
        """From log misses, in place. Their last two axes are words and categories."""
        if self.strength:
            logs *= self.exponents(lengths).repeat(lengths)[:, None]
        return np.subtract(1, np.exp(logs, out=logs), out=logs)
