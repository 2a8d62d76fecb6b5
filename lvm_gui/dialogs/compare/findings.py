"""A finished comparison with all its tables, worked out in the background."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Mask
from lvm_core.corpus.codebook import name_key
from lvm_core.evaluation.comparison import Comparison
from lvm_core.evaluation.scores import Measures
from lvm_core.progress import Progress
from lvm_core.tables import comparison as report
from lvm_core.tables.table import ResultTable


class Findings(NamedTuple):
    comparison: Comparison
    averaged: Mask
    summary: ResultTable
    differences: dict[str, ResultTable]
    """By the model that the others are subtracted from."""
    categories: dict[tuple[str, str | None], ResultTable]
    """By measure, and by that model or None."""


def find(comparison: Comparison, left_out: Collection[str], progress: Progress) -> Findings:
    """Categories are left out by name, since a test corpus has a codebook of its own."""
    keys = set(map(name_key, left_out))
    averaged = np.array(
        [name_key(category.name) not in keys for category in comparison.corpus.categories], bool
    )
    assessments = comparison.assess(averaged)
    references = list(assessments) if len(assessments) > 1 else []
    wanted = [(measure, reference) for measure in Measures._fields for reference in (None, *references)]
    return Findings(
        comparison,
        averaged,
        report.summary_table(comparison, assessments),
        {reference: report.difference_table(assessments, reference) for reference in references},
        {key: report.category_table(comparison, assessments, *key) for key in progress.over(wanted)},
    )
