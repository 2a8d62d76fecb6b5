"""Thresholds from the model's own probabilities, which need no codes to be held out, or any code at all."""

import numpy as np

from lvm_core.arrays import Floats, Mask

SHARES_OF_F1 = 0.35, 0.45
"""For true probabilities, the best threshold is half the best F1. With few codes, ours are too sure."""
HALFWAY_PASSAGES = 100
LOWEST = 0.02


def expected_thresholds(before: Floats, after: Floats, passages: Floats, unchecked: Mask) -> Floats:
    """From the probabilities of some units before the codes and after.

    Picked codes say nothing of how common a category is. Where it is `unchecked` by any others, the share
    that its definition gave it keeps a say.
    """
    few, many = SHARES_OF_F1
    shares = (many * passages + few * HALFWAY_PASSAGES) / (passages + HALFWAY_PASSAGES)
    thresholds = shares * expected_best_f1(after)
    if unchecked.any() and len(after):
        refused = np.minimum((before < few * expected_best_f1(before)).sum(axis=0), len(after) - 1)
        same_share = np.sort(after, axis=0)[refused, np.arange(len(refused))]
        thresholds = np.where(unchecked, np.sqrt(thresholds * same_share), thresholds)
    return np.maximum(thresholds, LOWEST).astype(np.float64)


def expected_best_f1(probabilities: Floats) -> Floats:
    """For each column, if each unit has the category with just its probability."""
    ranked = -np.sort(-probabilities, axis=0)
    counts = np.arange(1, len(ranked) + 1)[:, None]
    return (2 * ranked.cumsum(axis=0) / (counts + ranked.sum(axis=0) + 1e-12)).max(axis=0, initial=0)
