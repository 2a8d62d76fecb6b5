"""One figure for all categories: Krippendorff's alpha on each unit's set of codes, with the MASI distance."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from lvm_core.arrays import MISSING, YES, Codes, Floats, Ints, Mask
from lvm_core.evaluation.intervals import Estimate, Resamples
from lvm_core.evaluation.scores import ratio
from lvm_core.progress import SILENT, Progress

_CHUNK = 256


def set_alpha(codings: Sequence[Codes], document_of: Ints, progress: Progress = SILENT) -> Estimate:
    """A unit's sets hold only the categories that all its coders have coded. "No code" is the empty set."""
    read = np.array([(codes != MISSING).any(axis=1) for codes in codings]).reshape(-1, len(document_of))
    rows = np.flatnonzero(read.sum(axis=0) > 1)
    if not len(rows):
        return Estimate(*np.full(3, np.nan))
    read, codes = read[:, rows], np.array([own[rows] for own in codings])
    common = ((codes != MISSING) | ~read[..., None]).all(axis=0)
    read &= common.any(axis=1)
    sets, numbers = np.unique(np.packbits((codes == YES) & common, axis=2)[read], axis=0, return_inverse=True)
    sets, set_of = np.unpackbits(sets, axis=1).astype(np.float32), np.zeros(read.shape, np.int64)
    set_of[read] = numbers.ravel()

    observed, counts = np.zeros(len(rows)), read.sum(axis=0)
    for first, second in combinations(range(len(codings)), 2):
        both = read[first] & read[second]
        ours, theirs = sets[set_of[first, both]], sets[set_of[second, both]]
        distances = _distances(ours.sum(axis=1), theirs.sum(axis=1), (ours * theirs).sum(axis=1))
        observed[both] += 2 * distances / (counts[both] - 1)
    apart = (_mean_distances(sets, np.bincount(numbers.ravel()), progress)[set_of] * read).sum(axis=0)
    resamples = Resamples(document_of, rows)
    total, disagreement, distance = resamples.sums(np.column_stack([counts, observed, apart])).T
    # Exact in the sample. In a resample, to first order: all pairs again would cost too much.
    expected = 2 * ratio(distance, total) - ratio(distance[0], total[0])
    coded: Mask = ((codes == YES) & common).any(axis=(0, 2))
    alpha = 1 - ratio((total - 1) * disagreement, total**2 * expected)
    return resamples.estimate(alpha, resamples.sums(coded), proportion=True)


def _mean_distances(sets: Floats, counts: Ints, progress: Progress) -> Floats:
    """From each distinct set to all that were given."""
    sizes, means = sets.sum(axis=1), np.zeros(len(sets))
    for start in progress.over(range(0, len(sets), _CHUNK)):
        part = slice(start, start + _CHUNK)
        means[part] = _distances(sizes[part, None], sizes, sets[part] @ sets.T) @ counts / counts.sum()
    return means


def _distances(first: Floats, second: Floats, shared: Floats) -> Floats:
    """MASI (Passonneau 2006), from the sizes of two sets and of their intersection."""
    union = first + second - shared
    # Jaccard's index counts a third for an overlap, two where one set holds the other, three for equal sets.
    thirds = 1.0 + (shared == first) + (shared == second)
    return (union > 0) - thirds * shared / (3 * np.maximum(union, 1))
