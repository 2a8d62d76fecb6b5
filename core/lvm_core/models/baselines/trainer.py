"""What the baselines share: the latent model's stems, and its care over thresholds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from lvm_core.arrays import MISSING, NO, YES, Codes, Floats, Ints, Mask
from lvm_core.models.latent.tokens import Reader, Tokens
from lvm_core.models.latent.vocabulary import read_texts
from lvm_core.models.model import CHUNK, Model, Scorer, TrainingSet
from lvm_core.models.settings import ModelSettings
from lvm_core.models.thresholds import rows_to_learn, thresholds_for, training_scores
from lvm_core.progress import SILENT, Progress

INNER_PARTS = 3
Margins = Callable[[Ints, Ints], Floats]
"""From sentences' word numbers and bounds to a score for each category, above 0 for yes."""


class Calibration(NamedTuple):
    """Platt's: for each category, a rising logistic curve from margin to probability."""

    slopes: Floats
    intercepts: Floats

    def __call__(self, margins: Floats) -> Floats:
        return expit(margins * self.slopes + self.intercepts)


@dataclass(frozen=True, eq=False)
class BaselineScorer(Scorer):
    reader: Reader
    margins: Margins
    calibration: Calibration
    constant: Floats
    """The probability of a category whose training codes were all alike, and NaN for the others."""

    def predict_proba(self, texts: Sequence[str], progress: Progress = SILENT) -> Floats:
        found = np.zeros((len(texts), len(self.constant)))
        for chunk in progress.chunks(len(texts), CHUNK):
            words, _, _, bounds = self.reader.read(texts[chunk])
            found[chunk] = self.calibration(self.margins(words, bounds))
        return np.where(np.isnan(self.constant), found, self.constant)


class BaselineTrainer:
    """Chooses an option, the calibration and the thresholds on inner splits of the training rows."""

    def __init__(self, texts: Sequence[str], settings: ModelSettings, progress: Progress = SILENT) -> None:
        self.texts, self.settings = texts, settings
        self.vocabulary, self.tokens = read_texts(texts, settings, progress)

    def options(self) -> Sequence[float]:
        """The values of its one swept setting."""
        return (0,)

    def learn(self, tokens: Tokens, codes: Codes, option: float, progress: Progress) -> Margins:
        raise NotImplementedError

    def fit(self, training: TrainingSet, progress: Progress = SILENT) -> Model:
        learned, parts = rows_to_learn(training, INNER_PARTS, self.settings.seed)
        codes = (training.codes if self.settings.paper else training.against_uncoded)[learned]
        options = self.options()
        vocabulary, tokens = self.vocabulary.restricted_to(self.tokens.take(training.rows[learned]))
        step = INNER_PARTS / (INNER_PARTS * len(options) + 1.5)
        tried = [
            self._held_out(tokens, codes, parts, option, progress.between(number * step, (number + 1) * step))
            for number, option in enumerate(options)
        ]
        best = int(np.argmax([_pooled_f1(margins > 0, codes) for margins in tried]))
        calibration = _calibrate(tried[best], codes)
        margins = self.learn(tokens, codes, options[best], progress.between(len(options) * step, 1))
        reader = Reader(self.settings, vocabulary.stems)
        constant = np.where(varied(codes), np.nan, (codes == YES).any(axis=0))
        scorer = BaselineScorer(reader, margins, calibration, constant)
        if self.settings.paper:
            thresholds = calibration(np.zeros(codes.shape[1]))
        else:
            scores = training_scores(scorer, self.texts, training, learned, calibration(tried[best]))
            thresholds = thresholds_for(scores, training)
        return Model(self.settings, training.categories, scorer, thresholds)

    def _held_out(
        self, tokens: Tokens, codes: Codes, parts: Ints, option: float, progress: Progress
    ) -> Floats:
        margins = np.full(codes.shape, np.nan)
        for part in range(parts.max() + 1):
            rest, rows = np.flatnonzero(parts != part), np.flatnonzero(parts == part)
            share = progress.between(part / INNER_PARTS, (part + 1) / INNER_PARTS)
            if (learnable := varied(codes[rest])).any():
                learned = self.learn(tokens.take(rest), codes[rest], option, share)
                for chunk in share.between(1, 1).chunks(len(rows), CHUNK):
                    tested = tokens.take(rows[chunk])
                    margins[rows[chunk]] = np.where(learnable, learned(tested.words, tested.bounds), np.nan)
        return margins


def varied(codes: Codes) -> Mask:
    """The categories that have both a yes and a no to learn from."""
    return (codes == YES).any(axis=0) & (codes == NO).any(axis=0)


def _pooled_f1(given: Mask, codes: Codes) -> float:
    present = codes == YES
    return 2 * (given & present).sum() / max((given & (codes != MISSING)).sum() + present.sum(), 1)


def _calibrate(margins: Floats, codes: Codes) -> Calibration:
    """A category with too little to fit a rising curve to keeps the plain logistic of its margins."""
    calibration = Calibration(np.ones(codes.shape[1]), np.zeros(codes.shape[1]))
    codes = np.where(np.isnan(margins), MISSING, codes)
    for column in np.flatnonzero(varied(codes)):
        known = codes[:, column] != MISSING
        curve = LogisticRegression(C=10).fit(margins[known, column, None], codes[known, column])
        if curve.coef_.item() > 0:
            calibration.slopes[column], calibration.intercepts[column] = (
                curve.coef_.item(),
                curve.intercept_.item(),
            )
    return calibration
