"""Thresholds from the model's own probabilities, which need no codes to be held out, or any code at all."""

import numpy as np

from lvm_core.arrays import Floats, Ints
from lvm_core.models.context.evidence import Evidence
from lvm_core.models.context.features import Features, batches_of
from lvm_core.models.context.likelihood import Likelihood
from lvm_core.models.context.weights import Weights

SHARE_OF_F1 = 0.4
"""For true probabilities, the best threshold is half the best F1. A model is surer of its own texts."""
LOWEST = 0.02


def expected_thresholds(features: Features, evidence: Evidence, weights: Weights, sample: Ints) -> Floats:
    best = [
        expected_best_f1(unit_probabilities(features, evidence.part(own), weights.part(own), sample))
        for own in batches_of(np.arange(len(weights.bias)))
    ]
    return np.maximum(SHARE_OF_F1 * np.concatenate(best), LOWEST)


def unit_probabilities(features: Features, evidence: Evidence, weights: Weights, rows: Ints) -> Floats:
    """Shape (rows, categories), for units that have words."""
    odds = Likelihood(features, evidence, features.words_of(rows)).odds(weights)
    lengths = features.lengths[rows]
    return -np.expm1(-np.add.reduceat(np.log1p(odds, out=odds), lengths.cumsum() - lengths))


def expected_best_f1(probabilities: Floats) -> Floats:
    """For each column, if each unit has the category with just its probability."""
    ranked = -np.sort(-probabilities, axis=0)
    counts = np.arange(1, len(ranked) + 1)[:, None]
    return (2 * ranked.cumsum(axis=0) / (counts + ranked.sum(axis=0))).max(axis=0, initial=0)
