"""Coefficients of agreement, from tables whose last two axes are the labels. NaN stands for undefined."""

import numpy as np

from lvm_core.arrays import Floats, Ints
from lvm_core.evaluation.scores import Outcomes, ratio


def table_of(counts: Outcomes) -> Floats:
    """The first coder's no and yes down the side, and the second's along the top."""
    cells = counts.rejections, counts.false_alarms, counts.misses, counts.hits
    return np.stack(cells, axis=-1).reshape(*counts.hits.shape, 2, 2)


def raw_agreement(table: Floats) -> Floats:
    return ratio(np.trace(table, axis1=-2, axis2=-1), table.sum(axis=(-2, -1)))


def positive_agreement(table: Floats) -> Floats:
    """Of all the times that either coder said yes, the share in which the other did too."""
    return ratio(2 * table[..., 1, 1], table[..., 1, :].sum(axis=-1) + table[..., :, 1].sum(axis=-1))


def cohen_kappa(table: Floats) -> Floats:
    total = table.sum(axis=(-2, -1))
    by_chance = (table.sum(axis=-1) * table.sum(axis=-2)).sum(axis=-1)
    return ratio(total * np.trace(table, axis1=-2, axis2=-1) - by_chance, total**2 - by_chance)


def coincidences(votes: Ints) -> Floats:
    """Each unit's part of Krippendorff's table, from how many coders gave it each label: (units, labels)."""
    pairs = votes[:, :, None] * (votes[:, None, :] - np.eye(votes.shape[1]))
    return pairs / np.maximum(votes.sum(axis=1) - 1, 1)[:, None, None]


def krippendorff_alpha(table: Floats) -> Floats:
    """Nominal alpha, from the sum of the units' coincidences."""
    differ = 1 - np.eye(table.shape[-1])
    totals = table.sum(axis=-1)
    expected = ((totals @ differ) * totals).sum(axis=-1)
    return 1 - ratio((totals.sum(axis=-1) - 1) * (table * differ).sum(axis=(-2, -1)), expected)


def prevalence(table: Floats) -> Floats:
    """The share of yes among the codes, from the sum of the units' coincidences."""
    return ratio(table[..., 1, :].sum(axis=-1), table.sum(axis=(-2, -1)))
