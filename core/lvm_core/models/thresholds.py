"""Where to cut each category's scores, and the held-out parts of the training data to decide it on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes, Floats, Ints
from lvm_core.models.model import Scorer, TrainingSet

DEFAULT_THRESHOLD = 0.5
MIN_POSITIVES = 5
"""A category with fewer positives that score above 0 gets the threshold of all categories pooled."""
TOLERANCE = 1.0
"""Cuts whose F1 lies about this many standard errors below the best still have a say in the threshold."""
ENOUGH_UNCODED = 100
"""Units to measure on how much of the text a threshold gives a category."""
PRIOR_THRESHOLD, PRIOR_POSITIVES = 0.12, 10
"""A threshold starts here, and with this many positives has moved half way to where they put it."""
HARMLESS_SHARE = 0.08
"""Of the text, which any category may get while it has fewer codes than say otherwise."""


class Cuts(NamedTuple):
    """The thresholds worth trying, lowest first: one just below each score that a positive has."""

    thresholds: Floats
    precision: Floats
    recall: Floats


def rows_to_learn(training: TrainingSet, count: int, seed: int) -> tuple[Ints, Ints]:
    """The positions of the rows to learn from, part by part, and their inner parts.

    Uncoded rows are among them only where they stand in for a "no".
    """
    parts = np.arange(len(training.rows)) % count
    parts[training.coded] = inner_parts(training.groups[training.coded], count, seed)
    learned = np.flatnonzero((training.against_uncoded != MISSING).any(axis=1))
    learned = learned[parts[learned].argsort(kind="stable")]
    return learned, parts[learned]


def training_scores(
    scorer: Scorer, texts: Sequence[str], training: TrainingSet, learned: Ints, held_out: Floats
) -> Floats:
    """The learned rows' held-out scores, and the scorer's own where it learned nothing."""
    unknown, scores = training.against_uncoded == MISSING, np.zeros(training.codes.shape, held_out.dtype)
    scores[learned] = held_out
    if len(rows := np.flatnonzero(unknown.any(axis=1))):
        own = scorer.predict_proba([texts[row] for row in training.rows[rows].tolist()])
        scores[rows] = np.where(unknown[rows], own, scores[rows])
    return scores


def thresholds_for(scores: Floats, training: TrainingSet) -> Floats:
    """From a score for each training row, held out where it was learned from. NaN is no score."""
    fair = np.where(np.isnan(scores), np.int8(MISSING), training.fair_codes)
    thresholds = choose_thresholds(scores, fair)
    positives, examples = (fair == YES).sum(axis=0), (training.codes == YES).sum(axis=0)
    # Picked examples move the scale that the prior threshold suits, so they too count against it.
    evidence = np.where(positives >= MIN_POSITIVES, examples, positives)
    trust = evidence / (evidence + PRIOR_POSITIVES)
    thresholds = PRIOR_THRESHOLD + trust * (thresholds - PRIOR_THRESHOLD)
    for column in np.flatnonzero(training.one_sided & ~training.mostly_picked):
        thresholds[column] = _threshold_against_uncoded(
            scores[:, column], training.against_uncoded[:, column]
        )
    return restrained(thresholds, scores, training)


def restrained(thresholds: Floats, scores: Floats, training: TrainingSet) -> Floats:
    """Raised where a category would go to far more of the text than its fair codes bear out.

    With many examples, the best F1 can be worth 2.5 false alarms for each. With few, that is chance.
    """
    thresholds, codes = thresholds.astype(np.float64), training.fair_codes
    positives, known = (codes == YES).sum(axis=0), (codes != MISSING).sum(axis=0)
    examples = (training.codes == YES).sum(axis=0)
    # Picked examples raise a category's scores everywhere, so the more of them, the less leeway it gets.
    leeway = np.minimum(positives**2 / 20, 2.5 * positives) * positives / np.maximum(examples, 1)
    false_alarms = leeway + np.maximum(known - 50, 0) / 100
    shares = np.maximum((positives + false_alarms + 0.5) / (known + 3), HARMLESS_SHARE)
    shares = np.where(training.one_sided, np.clip(3 * examples / max(len(codes), 1), shares, 0.5), shares)
    for column, own in enumerate(scores.T):
        uncoded = own[(training.codes[:, column] == MISSING) & ~np.isnan(own)]
        if len(uncoded) >= ENOUGH_UNCODED:
            least = _above_all_but(uncoded, int(shares[column] * len(uncoded)))
        else:
            least = _above_all_but(own[(codes[:, column] == NO) & ~np.isnan(own)], int(false_alarms[column]))
        thresholds[column] = max(thresholds[column], least)
    # While no code says otherwise, an example word is enough, however common it is.
    unopposed = ~(training.codes == NO).any(axis=0) & (training.mostly_picked | (examples == 0))
    return np.where(unopposed, np.minimum(thresholds, DEFAULT_THRESHOLD), thresholds)


def _above_all_but(scores: Floats, count: int) -> float:
    """A threshold that no more than this many of the scores reach."""
    if count >= len(scores):
        return 0
    return float(np.partition(scores, -1 - count)[-1 - count]) * (1 + 1e-5)


def choose_thresholds(scores: Floats, codes: Codes) -> Floats:
    """One threshold a category, above 0, for the best F1. The scores must be held out, and at least 0."""
    tunable = ((codes == YES) & (scores > 0)).sum(axis=0) >= MIN_POSITIVES
    pooled = DEFAULT_THRESHOLD if tunable.all() else _threshold(scores.ravel(), codes.ravel())
    columns = zip(scores.T, codes.T, tunable, strict=True)
    return np.array([_threshold(score, code) if enough else pooled for score, code, enough in columns])


def cuts_of(scores: Floats, codes: Codes) -> Cuts:
    """For one category. Missing codes and scores take no part, and a score of 0 is never a code."""
    known = (codes != MISSING) & ~np.isnan(scores)
    ranked, positives = np.sort(scores[known]), np.sort(scores[known & (codes == YES)])
    lowest, missed = np.unique(positives, return_index=True)
    lowest, hits = lowest[lowest > 0], len(positives) - missed[lowest > 0]
    refused = ranked.searchsorted(lowest)
    next_lower = np.where(refused > 0, ranked[refused - 1], 0).astype(float)
    return Cuts((lowest + next_lower) / 2, hits / (len(ranked) - refused), hits / max(len(positives), 1))


def _threshold(scores: Floats, codes: Codes) -> float:
    """The middle of the F1 curve's plateau, which carries over to new text better than its highest spike."""
    thresholds, precision, recall = cuts_of(scores, codes)
    if not len(thresholds):
        return DEFAULT_THRESHOLD
    f1 = 2 * precision * recall / (precision + recall)
    best = f1.max()
    return _middle_of_plateau(thresholds, f1, np.sqrt(best * (1 - best) / (codes == YES).sum()))


def _threshold_against_uncoded(scores: Floats, codes: Codes) -> float:
    """Uncoded examples count as false alarms, which only scales the precision (Lee and Liu 2003)."""
    thresholds, precision, recall = cuts_of(scores, codes)
    positives = (codes == YES).sum()
    if len(thresholds) < MIN_POSITIVES or not (codes == NO).any():
        return PRIOR_THRESHOLD
    merit = np.sqrt(precision * recall)
    found = recall[merit.argmax()]
    return _middle_of_plateau(thresholds, merit, merit.max() * np.sqrt((1 - found) / (found * positives)))


def _middle_of_plateau(thresholds: Floats, merit: Floats, error: float) -> float:
    weights = np.exp((merit - merit.max()) / (TOLERANCE * error + 1e-9)).cumsum()
    return float(thresholds[weights.searchsorted(weights[-1] / 2)])


def inner_parts(groups: Ints, count: int, seed: int = 0) -> Ints:
    """Deal rows into at most `count` parts of like size, numbered from 0, whatever their codes are.

    A group stays together, unless it holds over two thirds of the rows: too little would be left to learn
    from, so the rows are then cut into consecutive blocks.
    """
    if not len(groups):
        return np.zeros(0, np.int64)
    _, first, group_of, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    if 3 * sizes.max(initial=0) > 2 * len(groups):
        return np.arange(len(groups)) * min(count, len(groups)) // len(groups)
    # Shuffled from their order of appearance, so that it does not matter how the groups are numbered.
    shuffled = np.random.default_rng(seed).permutation(first.argsort())
    largest_first = shuffled[np.argsort(-sizes[shuffled], kind="stable")]
    part_of, loads = np.zeros(len(sizes), np.int64), [0] * count
    for group, size in zip(largest_first.tolist(), sizes[largest_first].tolist(), strict=True):
        part_of[group] = lightest = loads.index(min(loads))
        loads[lightest] += size
    return part_of[group_of]
