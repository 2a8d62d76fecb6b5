"""Shares of hand codes alone."""

import numpy as np

from lvm_core.arrays import MISSING, YES, Codes
from lvm_core.evaluation.intervals import Estimate
from lvm_core.evaluation.shares.grouping import Grouping, Shares
from lvm_core.evaluation.shares.margins import clusters_of, for_documents_like_these


@np.errstate(divide="ignore", invalid="ignore")
def counted_shares(codes: Codes, grouping: Grouping, general: bool) -> Shares:
    """Among the units that have a code. A count is exact for these, so only `general` gives an interval."""
    coded, positive = codes != MISSING, codes == YES
    share = grouping.sums(positive) / grouping.sums(coded)
    if general:
        return for_documents_like_these(share, clusters_of(positive, coded, grouping), coded, grouping)
    return Shares(
        Estimate(share, *np.full((2, grouping.count), np.nan)), np.zeros(len(grouping.group_of_cell))
    )
