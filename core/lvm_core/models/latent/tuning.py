"""Choose the tempering and the thresholds on held-out parts of the training data."""

from itertools import pairwise

import numpy as np

from lvm_core.arrays import YES, Codes, Floats, Ints, bounds_of
from lvm_core.models.explanation import reduce_sentences
from lvm_core.models.latent.counts import Tempering, log_misses
from lvm_core.models.latent.fitting import Fit
from lvm_core.models.latent.scorer import LatentScorer
from lvm_core.models.thresholds import MIN_POSITIVES, cuts_of
from lvm_core.progress import Progress

HELD_OUT_PARTS = 5
STRENGTHS = (0.0, 0.25, 0.5, 0.75)
SCORING_CHUNK = 5000


def held_out_log_misses(scorer: LatentScorer, fit: Fit, parts: Ints, progress: Progress) -> Floats:
    """For the fit's sentences, the log chance that no word carries each category, before tempering.

    Each is scored by the counts of the other parts. `parts` must be in ascending order.
    """
    logs = np.zeros((len(parts), len(fit.block.columns)), np.float32)
    for start, stop in pairwise(bounds_of(np.bincount(parts)).tolist()):
        others = fit.block._replace(counts=fit.counts_without(slice(start, stop)))
        for first in range(start, stop, SCORING_CHUNK):
            progress(first / len(parts), "Choosing thresholds")
            chunk = slice(first, min(first + SCORING_CHUNK, stop))
            tokens = fit.tokens.cut(chunk)
            _, paired = scorer.probabilities(others, tokens)
            logs[chunk] = reduce_sentences(np.add, log_misses(paired), tokens.bounds, empty=0)
    return logs


def choose_tempering(logs: Floats, lengths: Ints, codes: Codes, progress: Progress) -> Tempering:
    """The strength that ranks the held-out sentences best."""
    mean_length = max(int(lengths.sum()), 1) / max(len(lengths), 1)
    tunable = (codes == YES).sum(axis=0) >= MIN_POSITIVES
    logs, codes = np.asfortranarray(logs[:, tunable]), np.asfortranarray(codes[:, tunable])

    def merit(tempering: Tempering) -> float:
        scores = sentence_scores(logs, lengths, tempering)
        return sum(map(_average_precision, scores.T, codes.T))

    return max(progress.over([Tempering(strength, mean_length) for strength in STRENGTHS]), key=merit)


def sentence_scores(logs: Floats, lengths: Ints, tempering: Tempering) -> Floats:
    return 1 - np.exp(logs * tempering.exponents(lengths)[:, None])


def _average_precision(scores: Floats, codes: Codes) -> float:
    _, precision, recall = cuts_of(scores, codes)
    return float(precision @ (recall - np.append(recall[1:], 0)))
