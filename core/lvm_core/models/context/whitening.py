"""The coordinates in which the weights of vectors are penalised, whatever the encoder."""

from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Floats, Ints
from lvm_core.encoder.vectors import Vectors

SAMPLE = 6000
"""Vectors enough to find their centre and their principal axes."""
FLOOR = 0.1
"""Of the mean variance. It keeps directions that a small sample happens to lack from being blown up."""


class Whitening(NamedTuple):
    centre: Floats
    axes: Floats
    """The principal axes, one a column."""
    variances: Floats
    """Along each axis."""
    mean_square: float
    """Of the vectors' lengths."""

    @classmethod
    def of(cls, vectors: Vectors, rows: Ints) -> "Whitening":
        sample = vectors.floats(rows[:: len(rows) // SAMPLE + 1])
        count = max(len(sample), 1)
        centre = sample.sum(axis=0) / np.float32(count)
        mean_square = float(np.vecdot(sample, sample).sum()) / count or 1.0
        sample -= centre
        variances, axes = np.linalg.eigh(sample.T @ sample / np.float32(count))
        return cls(centre, axes, np.maximum(variances, 0), mean_square)

    @property
    def usual_spread(self) -> float:
        """Roughly, of the vectors' products with a direction of unit length."""
        return (self.mean_square / max(len(self.centre), 1)) ** 0.5

    def gains(self, power: float) -> Floats:
        """For each axis. They bring the vectors to about unit length.

        A power of 0 leaves the few wide axes to dominate, and 1 makes all axes alike.
        """
        relative = self.variances * (len(self.centre) / self.mean_square)
        return np.maximum(relative, FLOOR) ** (-power / 2) / self.mean_square**0.5

    def whiten(self, directions: Floats, power: float) -> Floats:
        """The directions that compare partly whitened vectors, for use on plain ones."""
        return (directions @ self.axes * self.gains(power) ** 2) @ self.axes.T

    def regress(self, moments: Floats, count: int, ridge: float) -> Floats:
        """Ridge regression on this many of the vectors, from their sums weighted by each centred target."""
        return (moments @ self.axes / (count * self.variances + ridge * self.mean_square)) @ self.axes.T
