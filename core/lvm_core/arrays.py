"""Names for the arrays that pass between the layers."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]
Mask = NDArray[np.bool_]
Codes = NDArray[np.int8]
"""Shape (sentences, categories): YES, NO or MISSING."""

YES, NO, MISSING = 1, 0, -1


def bounds_of(lengths: Ints) -> Ints:
    """Where each of consecutive runs of these lengths starts, and where the last one ends."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=bounds[1:])
    return bounds


def runs(starts: Ints, lengths: Ints) -> Ints:
    """The ranges of these starts and lengths, end to end."""
    shifts = (starts + lengths - lengths.cumsum()).repeat(lengths)
    return shifts + np.arange(len(shifts))
