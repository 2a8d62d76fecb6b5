"""Shares corrected by an audit.

The correction is prediction-powered inference with a tuned weight (Angelopoulos, Duchi and Zrnic 2023), for a
sample drawn without replacement. Its usual interval fails where errors are rare, so a score interval is used.
"""

from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Floats, Ints, Mask
from lvm_core.evaluation.intervals import Margins, score_margin, student
from lvm_core.evaluation.shares.grouping import Grouping, Shares
from lvm_core.evaluation.shares.margins import (
    Clusters,
    clusters_of,
    for_documents_like_these,
    for_these_documents,
)

MIN_AUDITED = 10
"""A group with fewer units in the sample gets no audited share, unless they are all that it has."""
UNSEEN_ERRORS = 2
"""Errors in each direction that an interval's skew allows for, as Agresti and Coull add two of each kind."""


class Sample(NamedTuple):
    frame: Mask
    """The units that it was drawn from, uniformly."""
    rows: Ints
    codes: Floats
    """0 or 1 for each of `rows`."""


@np.errstate(divide="ignore", invalid="ignore")
def audited_shares(predictions: Floats, sample: Sample, grouping: Grouping, general: bool) -> Shares:
    """`predictions` were frozen before the sample was coded. Outside its frame, they are the true codes."""
    predictions = predictions.astype(np.float64)
    trust, trust_variance = tuned_weight(predictions, sample)
    fitted = np.where(sample.frame, trust * predictions, predictions)
    sampled_group, everything = grouping.group_of[sample.rows], np.ones(len(fitted), bool)
    sizes, unknown, sampled = (grouping.sums(1, rows) for rows in (everything, sample.frame, sample.rows))
    drawable, audited = grouping.counts(sample.frame), grouping.counts(sample.rows)

    errors = sample.codes - fitted[sample.rows]
    bias = np.nan_to_num(grouping.sums(errors, sample.rows) / sampled)
    errors -= bias[sampled_group]
    share = (grouping.sums(fitted) + unknown * bias) / sizes
    share[audited < np.minimum(drawable, MIN_AUDITED)] = np.nan
    # Survey weights scale each error, and the unseen ones by the weight of a typical weighted unit.
    scaled = np.nan_to_num(errors * grouping.weights[sample.rows] * (audited / sampled)[sampled_group])
    heavy = grouping.sums(grouping.weights * sample.frame) * drawable / unknown**2
    squares, cubes = (np.bincount(sampled_group, scaled**power, grouping.count) for power in (2, 3))
    # The sample may have missed the heaviest units, but their weights are known.
    squares = np.fmax(squares, heavy * audited * grouping.sums(errors**2, sample.rows) / sampled)
    # The variance of a mean of the sample, for each unit of variance in what it is drawn from.
    factor = np.where(audited < drawable, (1 - audited / drawable) / (audited - 1), 0)
    # The weight's own error counts as far as the sample's predictions stray from those of the whole frame.
    sampled_mean = grouping.sums(predictions[sample.rows], sample.rows) / sampled
    stray = grouping.sums(predictions * sample.frame) / unknown - sampled_mean
    spread = np.where(factor > 0, squares / audited + trust_variance * stray**2 / factor, 0)
    quantile = student(np.maximum(audited, MIN_AUDITED) - 1)
    margins = Margins(
        *(
            unknown
            / sizes
            * score_margin(spread, _slope(squares, sign * cubes, heavy * unseen), factor, quantile)
            for sign, unseen in zip((-1, 1), _unseen_errors(fitted[sample.frame]), strict=True)
        )
    )
    if not general:
        found = grouping.sums(predictions * ~sample.frame) + grouping.sums(sample.codes, sample.rows)
        return for_these_documents(
            share, margins, found / sizes, (found + unknown - sampled) / sizes, grouping
        )

    # Each audited error stands for those of the units that were not drawn, in its own document.
    imputed = fitted + sample.frame * bias[grouping.group_of]
    modelled = clusters_of(imputed, everything, grouping)
    imputed[sample.rows] += errors * np.nan_to_num(unknown / sampled)[sampled_group]
    total = clusters_of(imputed, everything, grouping)
    variance = np.maximum(modelled.variance, total.variance - (unknown / sizes) ** 2 * factor * spread)
    return for_documents_like_these(
        share, Clusters(variance, total.deviations), everything, grouping, margins
    )


def tuned_weight(predictions: Floats, sample: Sample) -> tuple[float, float]:
    """How far to trust the predictions in all groups, from 0 upwards, and the variance of that estimate.

    It is the paper's λ times (n + N) / N, since the mean prediction here includes the n audited units.
    """
    everything, audited = predictions[sample.frame], predictions[sample.rows]
    unaudited = 1 - len(audited) / len(everything)
    if not unaudited or not np.ptp(everything):
        return 0.0, 0.0
    slopes = (audited - audited.mean()) * (sample.codes - sample.codes.mean()) / everything.var(ddof=1)
    return float(np.clip(slopes.mean(), 0, 1 / unaudited)), float(unaudited * slopes.var() / len(slopes))


def _unseen_errors(fitted: Floats) -> tuple[float, float]:
    """The size of a typical false alarm and of a wholly missed code. The sample may hold neither."""
    return float(np.nan_to_num((fitted**3).sum() / (fitted**2).sum())), max(1 - float(fitted.min()), 0.0)


def _slope(squares: np.ndarray, cubes: np.ndarray, unseen: Floats) -> Floats:
    """How fast the errors' variance grows as their mean is moved: their third moment over their second."""
    return np.nan_to_num((cubes + UNSEEN_ERRORS * unseen**3) / (squares + UNSEEN_ERRORS * unseen**2))
