"""Every score of a model with its interval, and every difference between two models."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from lvm_core.arrays import Codes, Floats, Ints, Mask
from lvm_core.evaluation.intervals import Estimate, Resamples, scored_rows, trials_of, z_test
from lvm_core.evaluation.scores import Measures, Outcomes, Scores


@dataclass(frozen=True, eq=False)
class Assessment:
    resamples: Resamples
    scores: Scores
    """Resampled."""
    baseline: Scores | None = None
    """On the same resamples. Where there is one, every figure is the difference from it."""

    @property
    def counts(self) -> Outcomes:
        return Outcomes(*(cell[0] for cell in self.scores.counts))

    @cached_property
    def categories(self) -> Measures[Estimate]:
        return self._measures("categories")

    @cached_property
    def micro(self) -> Measures[Estimate]:
        return self._measures("micro")

    @cached_property
    def macro(self) -> Measures[Estimate]:
        return self._measures("macro")

    @cached_property
    def valueeval(self) -> Estimate:
        return self._estimate("valueeval", self.scores.counts.support.sum(axis=-1))

    def within(self, chosen: Mask) -> "Assessment":
        """With averages over these categories alone, such as one level of the tree."""
        averaged = self.scores.averaged & chosen
        baseline = self.baseline and Scores(self.baseline.counts, averaged)
        return Assessment(self.resamples, Scores(self.scores.counts, averaged), baseline)

    def minus(self, other: "Assessment") -> "Assessment":
        return Assessment(self.resamples, self.scores, other.scores)

    def z_test(self, trials: float | None = None) -> tuple[float, float]:
        """Of a difference in micro-F1. By default each averaged category of each sentence is one trial."""
        assert self.baseline is not None
        trials = self.counts.scored[self.scores.averaged].sum() if trials is None else trials
        return z_test(float(self.scores.micro.f1[0]), float(self.baseline.micro.f1[0]), trials)

    def _measures(self, level: str) -> Measures[Estimate]:
        counts = self.scores.counts
        if level != "categories":
            counts = Outcomes(*(cell[..., self.scores.averaged].sum(axis=-1) for cell in counts))
        trials = trials_of(counts)._asdict()
        return Measures(*(self._estimate(f"{level}.{measure}", own) for measure, own in trials.items()))

    def _estimate(self, path: str, trials: Floats) -> Estimate:
        read = attrgetter(path)
        if self.baseline is None:
            return self.resamples.estimate(read(self.scores), trials, proportion=True)
        return self.resamples.estimate(read(self.scores) - read(self.baseline), trials)


def assess(
    truth: Codes, repeats: Sequence[Codes], group_of: Ints, averaged: Mask | None = None
) -> Assessment:
    """`repeats` holds one prediction, or several of the same sentences. Equal rows give equal resamples."""
    resamples = Resamples(group_of, scored_rows(truth, repeats[0]))
    return Assessment(resamples, resamples.scores(truth, repeats, averaged))
