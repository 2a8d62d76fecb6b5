"""Move the weights from the prior toward the codes."""

from dataclasses import dataclass

import numpy as np

from lvm_core.arrays import Floats, Ints
from lvm_core.corpus.codebook import Codebook, outline, parent_columns
from lvm_core.models.context.coordinates import FIXED, SHARED, Coordinates
from lvm_core.models.context.evidence import Evidence
from lvm_core.models.context.features import BATCH, Features
from lvm_core.models.context.likelihood import Likelihood
from lvm_core.models.context.minimise import minimise
from lvm_core.models.context.prior import Prior
from lvm_core.models.context.weights import Weights
from lvm_core.progress import SILENT, Progress

SHARED_PENALTIES = np.array([[1, 15, 15]], np.float32)
SHARED_WORDS = 8000
"""Enough to learn what all categories share."""
INHERITANCE = 0.5
"""So much of what a parent learned is its children's prior."""
COMMON = 0.6
"""And so much of what categories that are fitted together learned on average is the prior of each."""

STRENGTH, GROWTH = 0.21, 0.3
"""Of the penalties: it grows with the number of passages, to this power."""
FEW_PASSAGES = 20
MARKED_STRENGTH = 0.15
"""A factor for marked words, which leave a fit less room to give a code to the wrong word."""
WEAKEST = 0.12
USUAL_LOSS, DIFFICULTIES = 0.42, (0.22, 1.4)
"""Relative to the loss by chance. A hard category needs stronger penalties, and a clear one weaker ones."""
POOLED = 0.7
"""How far a category's difficulty is drawn toward that of the others, which is less noisy."""

ROUGH_STEPS, STEPS = 8, 40
CURVATURE = 0.1
"""Roughly, for each passage. It only steers the first steps."""
SAMPLED_UNITS, LIKELY = 500, 0.2
"""Of the units without a code, a fit reads those that are this likely, and a sample of at least so many."""


def learn(problem: "Problem", categories: Codebook, progress: Progress) -> Weights:
    point = problem.origin()
    point[:, :SHARED] = problem.fit_shared()
    parents, done = parent_columns(categories), 0
    for columns in _batches(categories, problem.features):
        for column in columns.tolist():
            if (parent := parents[column]) is not None:
                point[column, FIXED:] = INHERITANCE * point[parent, FIXED:]
        share = progress.between(done / len(point), (done := done + len(columns)) / len(point))
        point[columns] = problem.part(columns).fit(point[columns], share)
    return problem.weights_at(point)


def _batches(categories: Codebook, features: Features) -> list[Ints]:
    """Parents before their children, and siblings together."""
    columns, depths = np.array(outline(categories)).T
    return [
        batch for depth in range(depths.max() + 1) for batch in features.batches(columns[depths == depth])
    ]


@dataclass(frozen=True, eq=False)
class Problem:
    """Some categories to fit."""

    features: Features
    coordinates: Coordinates
    evidence: Evidence
    prior: Prior

    def part(self, columns: Ints) -> "Problem":
        return Problem(self.features, self.coordinates, self.evidence.part(columns), self.prior.part(columns))

    def origin(self) -> Floats:
        """The point of the prior."""
        return np.zeros((len(self.prior.bias), len(self.coordinates.mean_squares)), np.float32)

    def weights_at(self, point: Floats) -> Weights:
        return self.coordinates.weights_at(point, self.prior)

    def probabilities(self, weights: Weights, rows: Ints) -> Floats:
        """Shape (rows, categories)."""
        parts = [
            Likelihood(self.features, self.evidence.part(own), rows).probabilities(weights.part(own))
            for own in self.features.batches(np.arange(len(weights.bias)))
        ]
        return np.hstack(parts)

    def before_codes(self, rows: Ints) -> Floats:
        return self.probabilities(self.weights_at(self.origin()), rows)

    def fit_shared(self) -> Floats:
        """The bias and the gains that suit all categories at once, from which each then departs."""
        columns = np.flatnonzero(self.evidence.read.any(axis=0))
        if not len(columns):
            return np.zeros(SHARED, np.float32)
        own = self.part(columns[:: len(columns) // BATCH + 1])
        rows = np.flatnonzero(own.evidence.read.any(axis=1))
        rows = rows[:: self.features.lengths[rows].sum() // SHARED_WORDS + 1]
        likelihood, point = Likelihood(self.features, own.evidence, rows), own.origin()

        def objective(shared: Floats) -> tuple[Floats, Floats]:
            point[:, :SHARED] = shared
            loss, gradient = own._evaluate(likelihood, point)
            pulls = SHARED_PENALTIES * shared
            return loss.sum() + np.vecdot(pulls, shared) / 2, gradient[:, :SHARED].sum(axis=0) + pulls

        curvature = SHARED_PENALTIES + len(rows) * self.coordinates.mean_squares[:SHARED]
        return minimise(objective, np.zeros_like(SHARED_PENALTIES), curvature, SILENT, STEPS)[0]

    def fit(self, mean: Floats, progress: Progress) -> Floats:
        """A rough fit tells the true one how hard each category is, and what they have in common."""
        if not self.evidence.read.any():
            return mean
        passages, marked = self.evidence.count_passages(self.features)
        usual = STRENGTH * (passages + FEW_PASSAGES) ** GROWTH
        strengths = usual * MARKED_STRENGTH**marked
        likelihood, offset = self._sampled(mean), np.zeros_like(mean)
        offset = self._minimise(likelihood, mean, offset, strengths, progress.between(0, 0.4), ROUGH_STEPS)

        likelihood = self._sampled(mean + offset)
        loss, _ = self._evaluate(likelihood, mean + offset)
        by_chance = (passages + 1) * (1 + np.log1p(self.evidence.read.sum(axis=0) / (passages + 1)))
        difficulty = (passages * loss / by_chance / USUAL_LOSS + FEW_PASSAGES) / (passages + FEW_PASSAGES)
        difficulty += POOLED * (np.average(difficulty, weights=passages + 1) - difficulty)
        strengths = np.maximum(strengths * np.clip(difficulty**2.5, *DIFFICULTIES), WEAKEST * usual)
        common = COMMON * (len(mean) > 1) * offset.mean(axis=0)
        common[:FIXED] = 0
        mean, offset = mean + common, offset - common
        return mean + self._minimise(likelihood, mean, offset, strengths, progress.between(0.4, 1), STEPS)

    def _minimise(
        self,
        likelihood: Likelihood,
        mean: Floats,
        start: Floats,
        strengths: Floats,
        progress: Progress,
        steps: int,
    ) -> Floats:
        penalties = self.coordinates.penalties(strengths)

        def objective(offset: Floats) -> tuple[Floats, Floats]:
            loss, gradient = self._evaluate(likelihood, mean + offset)
            pulls = penalties * offset
            return loss + np.vecdot(pulls, offset) / 2, gradient + pulls

        curvature = penalties + CURVATURE * (likelihood.passages[:, None] + 1) * self.coordinates.mean_squares
        return minimise(objective, start, curvature, progress, steps)

    def _evaluate(self, likelihood: Likelihood, point: Floats) -> tuple[Floats, Floats]:
        loss, in_weights = likelihood.evaluate(self.weights_at(point))
        return loss, self.coordinates.gradient(in_weights, self.prior)

    def _sampled(self, point: Floats) -> Likelihood:
        """Most units plainly lack a rare category, and a few of those can stand for the rest."""
        features, evidence = self.features, self.evidence
        rows = np.flatnonzero(evidence.read.any(axis=1))
        whole, given = Likelihood(features, evidence, rows), np.isin(rows, features.row_of[evidence.word])
        floor = max(given.sum() / 2, SAMPLED_UNITS) / len(rows)
        if floor > 0.25:
            return whole
        likeliest = whole.probabilities(self.weights_at(point)).max(axis=1)
        chances = np.minimum(floor + given + likeliest / LIKELY, 1)
        read = evidence.read.copy()
        read[rows] /= chances[:, None]
        kept = np.random.default_rng(0).random(len(rows)) < chances
        return Likelihood(features, evidence._replace(read=read), rows[kept])
