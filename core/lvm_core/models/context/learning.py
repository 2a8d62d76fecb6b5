"""Move the weights from the prior toward the codes."""

import numpy as np

from lvm_core.arrays import Floats, Ints
from lvm_core.corpus.codebook import Codebook, outline, parent_columns
from lvm_core.models.context.coordinates import FIXED, SHARED, Coordinates
from lvm_core.models.context.evidence import Evidence
from lvm_core.models.context.features import BATCH, Features, batches_of
from lvm_core.models.context.likelihood import Likelihood
from lvm_core.models.context.minimise import minimise
from lvm_core.models.context.prior import Prior
from lvm_core.models.context.weights import Weights
from lvm_core.progress import SILENT, Progress

SHARED_PENALTIES = np.array([[0.5, 10, 10]], np.float32)
SHARED_WORDS = 8000
"""Enough to learn what all categories share."""
INHERITANCE = 0.5
"""So much of what a parent learned is its children's prior."""
STRENGTH, USUAL_POSITIVES, GROWTH, OFFSET = 1.2, 300, 0.3, 20
CURVATURE = 0.1
"""Roughly, for each passage. It only steers the first steps."""


def learn(
    features: Features, evidence: Evidence, prior: Prior, categories: Codebook, progress: Progress
) -> Weights:
    coordinates = Coordinates(features)
    point = np.zeros((len(categories), len(coordinates.mean_squares)), np.float32)
    point[:, :SHARED] = _shared(features, evidence, prior, coordinates)
    parents, done = parent_columns(categories), 0
    for columns in _batches(categories):
        for column in columns.tolist():
            if (parent := parents[column]) is not None:
                point[column, FIXED:] = INHERITANCE * point[parent, FIXED:]
        share = progress.between(done / len(point), (done := done + len(columns)) / len(point))
        point[columns] = _fit(
            features, evidence.part(columns), prior.part(columns), coordinates, point[columns], share
        )
    return coordinates.weights_at(point, prior)


def _batches(categories: Codebook) -> list[Ints]:
    """Parents before their children, and siblings together."""
    columns, depths = np.array(outline(categories)).T
    levels = (columns[depths == depth] for depth in range(depths.max() + 1))
    return [batch for level in levels for batch in batches_of(level)]


def _shared(features: Features, evidence: Evidence, prior: Prior, coordinates: Coordinates) -> Floats:
    """The bias and the gains that suit all categories at once, from which each then departs."""
    rows = np.flatnonzero(evidence.read.any(axis=1))
    columns = np.flatnonzero(prior.described)
    if not len(rows) or not len(columns):
        return np.zeros(SHARED, np.float32)
    columns = columns[:: len(columns) // BATCH + 1]
    rows = rows[:: features.lengths[rows].sum() // SHARED_WORDS + 1]
    likelihood, prior = (
        Likelihood(features, evidence.part(columns), features.words_of(rows)),
        prior.part(columns),
    )
    point = np.zeros((len(columns), len(coordinates.mean_squares)), np.float32)

    def objective(shared: Floats) -> tuple[Floats, Floats]:
        point[:, :SHARED] = shared
        loss, in_weights = likelihood.evaluate(coordinates.weights_at(point, prior))
        gradient = coordinates.gradient(in_weights, prior)[:, :SHARED].sum(axis=0)
        pulls = SHARED_PENALTIES * shared
        return loss.sum() + np.vecdot(pulls, shared) / 2, gradient + pulls

    curvature = SHARED_PENALTIES + len(rows) * coordinates.mean_squares[:SHARED]
    return minimise(objective, np.zeros_like(SHARED_PENALTIES), curvature, SILENT)[0]


def _fit(
    features: Features,
    evidence: Evidence,
    prior: Prior,
    coordinates: Coordinates,
    mean: Floats,
    progress: Progress,
) -> Floats:
    words = features.words_of(np.flatnonzero(evidence.read.any(axis=1)))
    if not len(words):
        return mean
    likelihood = Likelihood(features, evidence, words)
    firsts = np.unique(evidence.passage, return_index=True)[1]
    passages = np.bincount(evidence.column[firsts], minlength=len(mean)).astype(np.float32)
    penalties = coordinates.penalties(STRENGTH * ((passages + OFFSET) / USUAL_POSITIVES) ** GROWTH)

    def objective(offset: Floats) -> tuple[Floats, Floats]:
        loss, in_weights = likelihood.evaluate(coordinates.weights_at(mean + offset, prior))
        pulls = penalties * offset
        return loss + np.vecdot(pulls, offset) / 2, coordinates.gradient(in_weights, prior) + pulls

    curvature = penalties + CURVATURE * (passages[:, None] + 1) * coordinates.mean_squares
    return mean + minimise(objective, np.zeros_like(mean), curvature, progress)
