"""Shares from hand codes where there are any, and from calibrated probabilities elsewhere.

The model's error in a group has three parts: the calibration's own, the chance errors in the uncoded
documents, and whatever the model gets wrong in that group alone, as far as its coded units show it.
"""

from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, YES, Codes, Floats, Ints, Mask
from lvm_core.evaluation.intervals import MIN_GROUPS, Margins, student, wilson_margins
from lvm_core.evaluation.shares.calibration import Recalibration
from lvm_core.evaluation.shares.grouping import Grouping, Shares
from lvm_core.evaluation.shares.margins import (
    clusters_of,
    for_documents_like_these,
    for_these_documents,
)

GROUP_EFFECT = 0.15
"""The least variance of groups' effects on the log odds that their own hand codes are heeded for."""
UNSEEN_EFFECT, UNSEEN_WEIGHT = 1.0, 15
"""The variance of documents' effects until their errors show otherwise, and that assumption's weight."""
UNSEEN_SHARE, UNSEEN_DOCUMENTS = 0.25, 50
"""The model is taken to miss this share of the variance that it sees between documents, until far more than
so many are coded. Where a few documents hold most of a category, the coded ones seldom show that."""
FIT_EFFECT = 0.05**2
"""The variance of the log odds between fits: uncoded units are read by another than the calibrated ones."""
MIN_FREEDOM = 10


class _Part(NamedTuple):
    """Some of the units, by group."""

    leverage: Floats
    """How many codes they gain with a shift of 1 in the log odds."""
    gradient: Floats
    """The same for each coefficient of the calibration, a column each."""
    cell_exposure: Floats
    variance: Floats
    """Of their summed errors."""


@np.errstate(divide="ignore", invalid="ignore")
def calibrated_shares(
    codes: Codes, calibration: Recalibration, answered: Mask, grouping: Grouping, general: bool
) -> Shares:
    """`answered` are the units that have a probability. Those with neither that nor a code stay out."""
    unknown = (codes == MISSING) & answered
    counted, found = unknown | (codes != MISSING), grouping.sums(codes == YES)
    sizes, open_sizes = grouping.sums(counted), grouping.sums(unknown)
    correction, variance, covariance = _correction(calibration, unknown, grouping)
    usual = np.nan_to_num(grouping.sums(calibration.rates * unknown) / open_sizes)
    rate = (usual + np.nan_to_num(correction / open_sizes)).clip(0, 1)
    share = (found + rate * open_sizes) / sizes

    documents = len(np.unique(grouping.document_of[calibration.checked]))
    quantile = student(max(documents, MIN_GROUPS) - 1)
    factor = np.nan_to_num((variance + 2 * general * covariance) / (open_sizes**2 * usual * (1 - usual)))
    margins = Margins(*(open_sizes / sizes * margin for margin in wilson_margins(rate, factor, quantile)))
    if not general:
        # These documents may hold none at all, which Wilson's interval would rule out.
        margins = Margins(*np.maximum(margins, quantile * np.sqrt(variance) / sizes))
        return for_these_documents(share, margins, found / sizes, (found + open_sizes) / sizes, grouping)
    imputed = np.where(unknown, calibration.rates + (rate - usual)[grouping.group_of], codes == YES)
    clusters = clusters_of(imputed, counted, grouping)
    return for_documents_like_these(share, clusters, counted, grouping, margins)


def _correction(
    calibration: Recalibration, unknown: Mask, grouping: Grouping
) -> tuple[Floats, Floats, Floats]:
    """By group: the codes to add to the sum of its unknown units' rates, the variance of what error is left,
    and its covariance with the group's hand codes.
    """
    checked, effect = calibration.checked, _document_effect(calibration, grouping)
    coded, uncoded = (
        _part(calibration, rows, effect, grouping) for rows in (checked, np.flatnonzero(unknown))
    )
    shift = np.nan_to_num(grouping.sums(calibration.errors, checked) / coded.leverage)
    noise = np.where(coded.leverage > 0, coded.variance / coded.leverage**2, np.inf)
    between = _between_groups(shift, noise)
    heeded = 1 / (1 + noise / max(between, GROUP_EFFECT))
    carried = np.nan_to_num(heeded * uncoded.leverage / coded.leverage)

    # The coefficients move by the inverse Hessian times the sum of the checked units' errors and features.
    scores = calibration.features[checked].T * _exposure(calibration, checked)
    count = int(grouping.document_of.max()) + 1
    by_document = np.column_stack([np.bincount(grouping.document_of[checked], own, count) for own in scores])
    pull = (uncoded.gradient - carried[:, None] * coded.gradient) @ calibration.inverse_hessian
    spread = np.linalg.inv(calibration.inverse_hessian) + effect * by_document.T @ by_document
    by_cell = by_document[grouping.document_of_cell].T * coded.cell_exposure
    shared = coded.gradient + effect * np.column_stack([grouping.over_cells(own) for own in by_cell])
    with_own = (pull * shared).sum(axis=1)
    variance = (
        ((pull @ spread) * pull).sum(axis=1)
        + carried * (carried * coded.variance + 2 * with_own)
        + uncoded.variance
        + FIT_EFFECT * uncoded.leverage**2
        + between * ((1 - heeded) * uncoded.leverage) ** 2
    )
    return heeded * shift * uncoded.leverage, variance, (carried * coded.variance + with_own).clip(0)


def _part(calibration: Recalibration, rows: Ints, effect: float, grouping: Grouping) -> _Part:
    spread = calibration.rates[rows] * (1 - calibration.rates[rows])
    exposure = _exposure(calibration, rows)
    cells = grouping.cell_sums(exposure, rows)
    gradient = np.column_stack([grouping.sums(spread * own, rows) for own in calibration.features[rows].T])
    alone = grouping.sums(spread * grouping.weights[rows], rows)
    together = grouping.over_cells(cells**2) - grouping.sums(exposure**2 * grouping.weights[rows], rows)
    return _Part(gradient[:, 0], gradient, cells, alone + effect * together)


def _exposure(calibration: Recalibration, rows: Ints) -> Floats:
    """How far its document's effect moves each unit. A whole run can be missed, or given wrongly."""
    usual = calibration.rates.mean()
    rates = calibration.rates[rows] if usual < 0.5 else 1 - calibration.rates[rows]
    return (rates + 3 * min(usual, 1 - usual)) / 4


def _document_effect(calibration: Recalibration, grouping: Grouping) -> float:
    """The variance of documents' effects, from the products of the errors within each."""
    checked, errors = calibration.checked, calibration.errors
    group_of, document_of = grouping.group_of[checked], grouping.document_of[checked]
    spread = calibration.rates[checked] * (1 - calibration.rates[checked])
    documents, means = len(np.unique(document_of)), len(np.unique(group_of))
    if documents - means >= MIN_FREEDOM:  # Then what is due to their groups can be told apart.
        errors = errors - spread * (np.bincount(group_of, errors) / np.bincount(group_of, spread))[group_of]
    else:
        means = 1

    # Fitting each mean has absorbed one document's worth of variance, of either kind.
    absorbed = means / max(documents, means + 1)
    found = _pairs(errors, document_of) + absorbed * (errors**2).sum() * (len(checked) > documents)
    possible = _pairs(_exposure(calibration, checked), document_of)
    measured = (max(found, 0) / (1 - absorbed) + UNSEEN_EFFECT * UNSEEN_WEIGHT) / (possible + UNSEEN_WEIGHT)
    rates, usual = calibration.rates, calibration.rates.mean()
    seen = _pairs(rates - usual, grouping.document_of) / (
        _pairs(np.full(len(rates), min(usual, 1 - usual)), grouping.document_of) + 1
    )
    return max(measured, UNSEEN_SHARE * seen * UNSEEN_DOCUMENTS / (UNSEEN_DOCUMENTS + documents))


def _pairs(values: Floats, document_of: Ints) -> float:
    """The sum of the products of two values in one document."""
    return float((np.bincount(document_of, values) ** 2).sum() - (values**2).sum())


def _between_groups(shift: Floats, noise: Floats) -> float:
    """The variance of the groups' shifts beyond their noise, as DerSimonian and Laird estimate it."""
    precision = 1 / noise
    if (seen := np.count_nonzero(precision)) < 2:
        return 0.0
    excess = precision @ (shift - precision @ shift / precision.sum()) ** 2 - (seen - 1)
    return max(float(excess / (precision.sum() - precision @ precision / precision.sum())), 0.0)
