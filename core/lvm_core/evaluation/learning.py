"""The learning curve: the same folds, tested by models that learn from less and less of the rest."""

from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from lvm_core.arrays import Ints, Mask
from lvm_core.corpus.corpus import Corpus
from lvm_core.evaluation.assessment import Assessment, assess
from lvm_core.evaluation.comparison import READING_SHARE, Design, split_progress
from lvm_core.evaluation.held_out import cross_validate, scorable
from lvm_core.models.model import Model
from lvm_core.models.settings import ModelSettings
from lvm_core.models.training import Learner
from lvm_core.progress import SILENT, Progress

SHARES = (0.125, 0.25, 0.5, 0.75, 1.0)
SMALL_GAIN = 0.02
"""In macro-F1, from twice the sentences."""


class Outlook(Enum):
    RISING = "Coding more documents would probably help."
    LEVEL = "Coding more documents would probably help only a little."
    UNCLEAR = "There are too few documents to tell whether coding more would help."


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """One entry for each of SHARES. Sizes are the means over the folds."""

    sentences: tuple[float, ...]
    documents: tuple[float, ...]
    assessments: tuple[Assessment, ...]
    unit: str = "sentence"

    @property
    def last_doubling(self) -> Assessment:
        return self.assessments[-1].minus(self.assessments[SHARES.index(0.5)])

    @property
    def outlook(self) -> Outlook:
        gain, low, high = self.last_doubling.macro.f1.at()
        if high < SMALL_GAIN or (low > 0 and gain < SMALL_GAIN):
            return Outlook.LEVEL
        return Outlook.RISING if low > 0 else Outlook.UNCLEAR


class _Thinned(Learner):
    """Learns from whole documents, in a fixed random order, until it has its share of the coded units."""

    share: float
    ranks: Ints
    sizes: list[tuple[int, int]]

    def fit(self, usable: Mask, progress: Progress = SILENT) -> Model:
        documents, coded = self.training.groups, np.flatnonzero(usable & self.training.coded)
        order = coded[np.argsort(self.ranks[documents[coded]], kind="stable")]
        kept, dropped = np.split(order, [max(1, round(self.share * len(order)))])
        self.sizes.append((len(kept), len(np.unique(documents[kept]))))
        return super().fit(usable & ~np.isin(np.arange(len(usable)), dropped), progress)


def learning_curve(
    corpus: Corpus,
    settings: ModelSettings,
    design: Design,
    averaged: Mask | None = None,
    progress: Progress = SILENT,
) -> LearningCurve:
    truth = scorable(corpus.scoring_codes(design.coder))
    learner = _Thinned(corpus, settings, design.coder, progress.between(0, READING_SHARE))
    folds = replace(design, repeats=1).deal(corpus, learner.coded_rows)[0]
    learner.ranks = np.random.default_rng(design.seed).permutation(len(corpus.units.documents))
    sizes, assessments = [], []
    for share, own in zip(SHARES, split_progress(progress.between(READING_SHARE, 1), SHARES), strict=True):
        learner.share, learner.sizes = share, []
        predicted = cross_validate(learner, folds, own, hand_set=design.thresholds).predicted()
        sizes.append(np.mean(learner.sizes, axis=0).tolist())
        assessments.append(assess(truth, [predicted], folds.group_of, averaged))
    sentences, documents = zip(*sizes, strict=True)
    return LearningCurve(sentences, documents, tuple(assessments), corpus.unit_name)
