"""The learning curve: the same folds, tested by models that learn from less and less of the rest."""

from dataclasses import dataclass, field, replace
from enum import Enum

import numpy as np

from lvm_core.arrays import Mask
from lvm_core.corpus.corpus import Corpus
from lvm_core.evaluation.assessment import Assessment, assess
from lvm_core.evaluation.comparison import READING_SHARE, Design, split_progress
from lvm_core.evaluation.held_out import coded_rows, cross_validate, learnable_codes
from lvm_core.models.catalogue import make_trainer
from lvm_core.models.model import Model, Trainer, TrainingSet
from lvm_core.models.settings import ModelSettings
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

    @property
    def last_doubling(self) -> Assessment:
        return self.assessments[-1].minus(self.assessments[SHARES.index(0.5)])

    @property
    def outlook(self) -> Outlook:
        gain, low, high = self.last_doubling.macro.f1.at()
        if high < SMALL_GAIN or (low > 0 and gain < SMALL_GAIN):
            return Outlook.LEVEL
        return Outlook.RISING if low > 0 else Outlook.UNCLEAR


@dataclass
class _Thinned:
    """A trainer that learns from whole documents, in a fixed random order, until it has its share."""

    trainer: Trainer
    rank_of_document: np.ndarray
    share: float
    sizes: list[tuple[int, int]] = field(default_factory=list)

    def fit(self, training: TrainingSet, progress: Progress = SILENT) -> Model:
        order = np.argsort(self.rank_of_document[training.groups], kind="stable")
        kept = np.zeros(len(order), bool)
        kept[order[: max(1, round(self.share * len(order)))]] = True
        self.sizes.append((int(kept.sum()), len(np.unique(training.groups[kept]))))
        return self.trainer.fit(training.part(kept), progress)


def learning_curve(
    corpus: Corpus,
    settings: ModelSettings,
    design: Design,
    averaged: Mask | None = None,
    progress: Progress = SILENT,
) -> LearningCurve:
    codes, truth = learnable_codes(corpus, design.coder), corpus.scoring_codes(design.coder)
    coded = coded_rows(codes)
    folds = replace(design, repeats=1).deal(corpus, coded)[0]
    settings = replace(settings, language=corpus.language)
    trainer = make_trainer(corpus.units.texts_of(coded), settings, progress.between(0, READING_SHARE))
    ranks = np.random.default_rng(design.seed).permutation(len(corpus.units.documents))
    sizes, assessments = [], []
    for share, own in zip(SHARES, split_progress(progress.between(READING_SHARE, 1), SHARES), strict=True):
        thinned = _Thinned(trainer, ranks, share)
        predicted = cross_validate(thinned, corpus, codes, folds, own).predicted()
        sizes.append(np.mean(thinned.sizes, axis=0).tolist())
        assessments.append(assess(truth, [predicted], folds.group_of, averaged))
    sentences, documents = zip(*sizes, strict=True)
    return LearningCurve(sentences, documents, tuple(assessments))
