"""How far a share's 95% interval reaches below and above it."""

from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Floats, Mask
from lvm_core.evaluation.intervals import (
    MIN_GROUPS,
    UNSEEN_WEIGHT,
    Estimate,
    Margins,
    student,
    unseen_correlation,
    wilson_margins,
)
from lvm_core.evaluation.shares.grouping import Grouping, Shares


class Clusters(NamedTuple):
    """How a mean varies between documents."""

    variance: Floats
    """By group: of its mean, if its documents were drawn anew."""
    deviations: Floats
    """By cell: its total less what its group's mean would give it."""


def clusters_of(values: np.ndarray, counted: Mask, grouping: Grouping) -> Clusters:
    totals, sizes = grouping.cell_sums(values), grouping.cell_sums(counted)
    size, documents = grouping.over_cells(sizes), grouping.over_cells(sizes > 0)
    deviations = np.nan_to_num(totals - sizes * (grouping.over_cells(totals) / size)[grouping.group_of_cell])
    return Clusters(grouping.over_cells(deviations**2) / size**2 * documents / (documents - 1), deviations)


def for_these_documents(
    share: Floats, margins: Margins, least: Floats, most: Floats, grouping: Grouping
) -> Shares:
    """They hold at least the codes that people have found in them, and lack those that people withheld."""
    share = share.clip(least, most)
    half_a_unit = 0.5 / grouping.counts()
    bounds = np.clip([share - margins.below - half_a_unit, share + margins.above + half_a_unit], least, most)
    return Shares(Estimate(share, *bounds), np.zeros(len(grouping.group_of_cell)))


def for_documents_like_these(
    share: Floats, clusters: Clusters, counted: Mask, grouping: Grouping, model: Margins | None = None
) -> Shares:
    """Wilson's interval for as many independent units as the documents are worth, with Student's t.

    A few documents can all miss a category that clusters, and then seem to agree. So a group's units count
    as no less alike than those of the whole corpus. `model` has the margins for the model's errors.
    """
    share = share.clip(0, 1)
    sizes = grouping.cell_sums(counted)
    size, documents = grouping.over_cells(sizes), grouping.over_cells(sizes > 0)
    # The variance of the mean is spread · (alone + correlation · together).
    alone = grouping.sums(counted * grouping.weights) / size**2
    together = grouping.over_cells(sizes**2) / size**2 - alone
    spread, several = share * (1 - share), (documents > 1) & np.isfinite(share)
    pairs = (size**2 * together)[several]
    unseen = UNSEEN_WEIGHT * pairs.sum() / documents[several].sum()
    assumed = unseen_correlation(np.count_nonzero(counted) / documents.sum())
    excess = max((size**2 * (clusters.variance - spread * alone))[several].sum(), 0)
    correlation = np.nan_to_num((excess + assumed * unseen) / (pairs @ spread[several] + unseen))
    factor = np.maximum(np.where(spread > 0, clusters.variance / spread, 0), alone + correlation * together)
    quantile = np.where(documents >= MIN_GROUPS, student(documents - 1), np.nan)
    below, above = margins = wilson_margins(share, factor, quantile)
    if model:
        below, above = np.hypot(margins, model)
    explained = np.sqrt(clusters.variance / (spread * factor)) * sum(margins) / (below + above)
    scale = explained / np.sqrt(grouping.over_cells(clusters.deviations**2))
    loadings = clusters.deviations * np.where(np.isfinite(scale), scale, 0)[grouping.group_of_cell]
    return Shares(Estimate(share, *np.clip([share - below, share + above], 0, 1)), loadings)
