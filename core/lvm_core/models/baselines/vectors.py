"""Logistic regression on the encoder's sentence vectors: what the encoder gives without a model of words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from lvm_core.arrays import MISSING, YES, Codes, Floats
from lvm_core.encoder.encoder import Encoder, load_encoder
from lvm_core.models.baselines.trainer import INNER_PARTS, varied
from lvm_core.models.model import Model, Scorer, TrainingSet
from lvm_core.models.settings import ModelSettings
from lvm_core.models.thresholds import rows_to_learn, thresholds_for, training_scores
from lvm_core.progress import SILENT, Progress

COSTS = (3, 20)
"""Inverse strengths of the penalty, for vectors of unit length. Each category takes the better."""


@dataclass(frozen=True, eq=False)
class VectorScorer(Scorer):
    encoder: Encoder
    weights: Floats
    """Shape (width + 1, categories), with the intercepts last."""

    def predict_proba(self, texts: Sequence[str], progress: Progress = SILENT) -> Floats:
        return _probabilities(self.encoder.sentences(texts, progress), self.weights)


class VectorTrainer:
    def __init__(self, texts: Sequence[str], settings: ModelSettings, progress: Progress = SILENT) -> None:
        self._texts, self._settings, self._encoder = texts, settings, load_encoder(settings.encoder)
        self._vectors = self._encoder.sentences(texts, progress)

    def fit(self, training: TrainingSet, progress: Progress = SILENT) -> Model:
        learned, parts = rows_to_learn(training, INNER_PARTS, self._settings.seed)
        vectors, codes = self._vectors[training.rows[learned]], training.against_uncoded[learned]
        weights, held_out = np.zeros((vectors.shape[1] + 1, codes.shape[1])), np.zeros(codes.shape)
        for column in progress.over(range(codes.shape[1])):
            own, tried = codes[:, column], np.zeros((len(COSTS), len(codes)))
            for number, part in np.ndindex(len(COSTS), INNER_PARTS):
                inner = _regress(vectors[parts != part], own[parts != part], COSTS[number])
                tried[number, parts == part] = _probabilities(vectors[parts == part], inner)
            likelihoods = np.where(own == YES, tried, 1 - tried)[:, own != MISSING]
            best = int(np.log(np.maximum(likelihoods, 1e-6)).sum(axis=1).argmax())
            weights[:, column], held_out[:, column] = _regress(vectors, own, COSTS[best]), tried[best]
        scorer = VectorScorer(self._encoder, weights)
        scores = training_scores(scorer, self._texts, training, learned, held_out)
        return Model(self._settings, training.categories, scorer, thresholds_for(scores, training))


def _regress(vectors: Floats, codes: Codes, cost: float) -> Floats:
    if not varied(codes):
        return np.append(np.zeros(vectors.shape[1]), np.inf if (codes == YES).any() else -np.inf)
    fitted = LogisticRegression(C=cost, max_iter=500).fit(vectors[codes != MISSING], codes[codes != MISSING])
    return np.append(fitted.coef_, fitted.intercept_)


def _probabilities(vectors: Floats, weights: Floats) -> Floats:
    return expit(vectors @ weights[:-1] + weights[-1])
