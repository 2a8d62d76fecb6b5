"""Thresholds from the model's own probabilities, which need no codes to be held out, or any code at all."""

import numpy as np
from scipy.special import betaincinv

from lvm_core.arrays import MISSING, YES, Codes, Floats, Mask

SHARE_OF_F1, SHARE_GAIN, HALFWAY_PASSAGES = 0.35, 0.3, 150
"""For true probabilities, the best threshold is half the best F1.

Ours are too sure of a category that is hard or has few codes, so its share is lower.
"""
LOWEST = 0.02
SPARE, DOUBT, ENOUGH_CODES = 0.08, 0.1, 20
"""With enough codes, a category gets at most three times a low quantile of its share, and this much more."""
FLOOR, FLOOR_CODES, ENOUGH_UNCODED = 0.5, 5, 100
"""The lowest threshold without uncoded text, and the number of examples that halves it."""


def expected_thresholds(before: Floats, after: Floats, passages: Floats, unchecked: Mask) -> Floats:
    """From the probabilities of some units before the codes and after.

    Picked codes say nothing of how common a category is. Where it is `unchecked` by any others, the share
    that its definition gave it keeps a say.
    """
    best = expected_best_f1(after)
    thresholds = best * (SHARE_OF_F1 + SHARE_GAIN * best**2 * passages / (passages + HALFWAY_PASSAGES))
    if unchecked.any() and len(after):
        same_share = _reached_by(after, (before >= SHARE_OF_F1 * expected_best_f1(before)).mean(axis=0))
        thresholds = np.where(unchecked, np.sqrt(thresholds * same_share), thresholds)
    return np.maximum(thresholds, LOWEST).astype(np.float64)


def within_evidence(thresholds: Floats, probabilities: Floats, codes: Codes, fair: Codes) -> Floats:
    """Raised where a category would go to far more units than the fairly sampled codes bear out.

    `codes` are those of the units that have these probabilities.
    """
    given, known = (fair == YES).sum(axis=0), (fair != MISSING).sum(axis=0)
    least = betaincinv(given + 1e-3, known - given + 1, DOUBT)
    most = SPARE + 3 * least + np.maximum(1 - known / ENOUGH_CODES, 0)
    floors = _reached_by(probabilities, most) if len(probabilities) else 0
    # Units that it was fitted to understate how many others will reach a threshold.
    unseen = (codes == MISSING).sum(axis=0)
    blind = FLOOR * FLOOR_CODES / (FLOOR_CODES + given) * np.maximum(1 - unseen / ENOUGH_UNCODED, 0)
    return np.maximum(thresholds, np.maximum(floors, blind))


def _reached_by(probabilities: Floats, shares: Floats) -> Floats:
    """For each column, the threshold that about this share of the units reach."""
    ranks = ((1 - shares) * len(probabilities)).astype(np.int64).clip(0, len(probabilities) - 1)
    return np.where(shares < 1, np.sort(probabilities, axis=0)[ranks, np.arange(len(ranks))], 0)


def expected_best_f1(probabilities: Floats) -> Floats:
    """For each column, if each unit has the category with just its probability."""
    ranked = -np.sort(-probabilities, axis=0)
    counts = np.arange(1, len(ranked) + 1)[:, None]
    return (2 * ranked.cumsum(axis=0) / (counts + ranked.sum(axis=0) + 1e-12)).max(axis=0, initial=0)
