"""95% intervals for any statistic of sums over units that lies within ±1, by resampling whole documents."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lvm_core.arrays import MISSING, Codes, Floats, Ints, Mask
from lvm_core.evaluation.scores import Measures, Outcomes, Scores, outcomes

Z = NormalDist().inv_cdf(0.975)
RESAMPLES = 2000
MIN_GROUPS = 5
MAX_BUNDLES = 1000
"""More groups than this are resampled in random bundles, which keeps the variance and bounds the work."""
MAX_UNDEFINED = 0.01
"""A statistic that is undefined in more resamples rests on fewer than about five groups."""
UNSEEN_RUN = 20
"""Until documents show otherwise, a code is taken to come in runs this long, or of half a document."""
UNSEEN_WEIGHT = 0.1
"""That assumption weighs as much as one document whose codes have this variance."""


class Estimate(NamedTuple):
    """Arrays of one shape. `low` and `high` are NaN where there is too little to resample."""

    value: Floats
    low: Floats
    high: Floats

    def at(self, *index: int) -> tuple[float, float, float]:
        return float(self.value[index]), float(self.low[index]), float(self.high[index])

    def only(self, defined: Mask) -> "Estimate":
        return Estimate(*np.where(defined, self, np.nan))


class Margins(NamedTuple):
    """How far an interval reaches from its value."""

    below: Floats
    above: Floats


class Resamples:
    """Fixed draws of the groups (usually documents) that the rows belong to, shared by all statistics.

    Compute a statistic from `sums`, and pass it to `estimate`. The difference of two statistics is paired.
    """

    def __init__(self, group_of: Ints, rows: Ints) -> None:
        """`group_of` covers the corpus, and `rows` are the units that any statistic will use."""
        generator = np.random.default_rng(0)
        groups, positions = np.unique(group_of[rows], return_inverse=True)
        self.rows = rows
        self.group_count = len(groups)
        bundles = min(len(groups), MAX_BUNDLES)
        self._bundle_of = np.zeros(len(group_of), np.int64)
        self._bundle_of[rows] = generator.permutation(len(groups))[positions] % MAX_BUNDLES
        self._weights = np.ones((1, bundles))
        if self.enough:
            draws = generator.multinomial(bundles, np.full(bundles, 1 / bundles), RESAMPLES)
            self._weights = np.vstack([self._weights, draws])

    @property
    def enough(self) -> bool:
        return self.group_count >= MIN_GROUPS

    @property
    def size(self) -> int:
        """The length of the first axis of every sum."""
        return len(self._weights)

    def sums(self, values: NDArray, rows: Ints | None = None) -> Floats:
        """Sum over units: first in the sample itself, then in each resample, along a new first axis.

        `values` has one line for each of `rows`, which are all of this object's rows or some of them.
        """
        bundle_of = self._bundle_of[self.rows if rows is None else rows]
        order = np.argsort(bundle_of, kind="stable")
        present, starts = np.unique(bundle_of[order], return_index=True)
        totals = np.add.reduceat(values[order], starts, axis=0, dtype=np.float64)
        return np.tensordot(self._weights[:, present], totals, axes=1)

    @np.errstate(divide="ignore", invalid="ignore")
    def estimate(self, statistic: Floats, trials: Floats | None = None, proportion: bool = False) -> Estimate:
        """The percentile interval, widened to Student's for as many groups as the statistic really rests on.

        `trials` are the resampled counts behind it: all units by default. A `proportion` of those gets
        Wilson's interval at least, and a difference room for one more of them, since resampling cannot bring
        up a kind of error that no group had.
        """
        value, draws = np.asarray(statistic[0]), np.sort(statistic[1:], axis=0)
        if not self.enough:
            return Estimate(value, np.full(value.shape, np.nan), np.full(value.shape, np.nan))
        finite = np.isfinite(draws)
        defined = finite.sum(axis=0, keepdims=True)
        skipped = (defined * 0.025).astype(np.int64)
        low, high = (np.take_along_axis(draws, at, axis=0)[0] for at in (skipped, defined - 1 - skipped))
        # Resamples that all agree show only that no document has varied yet, not that none will.
        usable = (defined[0] >= (1 - MAX_UNDEFINED) * RESAMPLES) & (high > low) & np.isfinite(value)

        one_more = 0 if trials is None else 1 / trials[0]
        trials = self.sums(np.ones(len(self.rows))) if trials is None else trials
        # Kish's effective number: the more unevenly the groups hold the trials, the more their sum varies.
        groups = np.fmax(1 / (1 / self._weights.shape[1] + trials[1:].var(axis=0) / trials[0] ** 2), 3)
        variance = np.where(finite, (draws - value) ** 2, 0).sum(axis=0) / defined[0] * groups / (groups - 1)
        quantile = student(groups - 1)
        below = above = quantile * np.sqrt(variance) + one_more
        if proportion:
            share = value.clip(0, 1)
            spread, length = share * (1 - share), trials[0] / groups
            factor = np.fmax(np.where(spread > 0, variance / spread, 0), 1 / trials[0])
            assumed = unseen_correlation(length) * (1 - 1 / length).clip(0) / groups
            factor += assumed * UNSEEN_WEIGHT / (UNSEEN_WEIGHT + groups * spread)
            below, above = wilson_margins(share, factor, quantile)
        bounds = np.clip([np.minimum(low, value - below), np.maximum(high, value + above)], -1, 1)
        return Estimate(value, *np.where(usable, bounds, np.nan))

    def counts(self, truth: Codes, predicted: Codes | Mask, rows: Ints | None = None) -> Outcomes:
        """The resampled confusion tables of codes that cover the corpus."""
        rows = self.rows if rows is None else rows
        return Outcomes(*(self.sums(cell, rows) for cell in outcomes(truth[rows], predicted[rows])))

    def scores(self, truth: Codes, repeats: Sequence[Codes | Mask], averaged: Mask | None = None) -> Scores:
        """Resampled scores. Several predictions of the same units count as their mean."""
        counts = np.mean([self.counts(truth, predicted) for predicted in repeats], axis=0)
        return Scores(Outcomes(*counts), np.ones(truth.shape[1], bool) if averaged is None else averaged)


def scored_rows(truth: Codes, predicted: Codes | Mask) -> Ints:
    """The rows where some category has both a true code and a predicted one."""
    return np.flatnonzero(((truth != MISSING) & (predicted != MISSING)).any(axis=1))


def z_test(first_f1: float, second_f1: float, trials: float) -> tuple[float, float]:
    """The paper's test of two proportions, with 1 − F1 as the error rate. Gives z and the two-sided p."""
    mean = (first_f1 + second_f1) / 2
    if not (0 < mean < 1 and trials > 0):
        return math.nan, math.nan
    z = (first_f1 - second_f1) / math.sqrt(2 * mean * (1 - mean) / trials)
    return z, math.erfc(abs(z) / math.sqrt(2))


def trials_of(counts: Outcomes) -> Measures[Floats]:
    """The counts that each score is a proportion of."""
    return Measures(counts.given, counts.support, counts.support + counts.false_alarms)


def unseen_correlation(length: Floats) -> Floats:
    """Of the codes within documents of this many units."""
    return np.minimum(UNSEEN_RUN / length, 0.5)


def wilson_margins(share: Floats, factor: Floats, quantile: Floats | float) -> Margins:
    """Of a share of 1 / `factor` independent units."""
    spread = share * (1 - share)
    return Margins(*(score_margin(spread, sign * (1 - 2 * share), factor, quantile) for sign in (-1, 1)))


def score_margin(variance: Floats, slope: Floats, factor: Floats, quantile: Floats | float = Z) -> Floats:
    """Solve d² = quantile² · factor · (variance + slope·d − d²), as Wilson's interval does for a plain share.

    So the variance is the one that would hold at the interval's end, and not the one at its middle.
    """
    scale = quantile**2 * factor
    root = np.sqrt((scale * slope) ** 2 + 4 * (1 + scale) * scale * variance)
    return (scale * slope + root) / (2 * (1 + scale))


def student(freedom: Floats | float) -> Floats:
    """Student's quantile for 95%. The series, good to 1% from 2 degrees of freedom, spares loading scipy."""
    terms = (
        Z,
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return np.polynomial.polynomial.polyval(1 / np.asarray(freedom, np.float64), terms)
