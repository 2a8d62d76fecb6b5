"""Predict each fold with a model that saw neither its documents nor its texts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, Codes, Floats, Ints, Mask
from lvm_core.corpus.codebook import match_by_name
from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.evaluation.folds import NO_FOLD, Folds
from lvm_core.models.fingerprints import fingerprints
from lvm_core.models.model import Model, Trainer, TrainingSet
from lvm_core.models.training import check_category_count
from lvm_core.progress import SILENT, Progress, in_parallel

FIT_SHARE = 0.85
"""Roughly how much of a fold's time goes to its fit rather than its predictions."""


@dataclass(frozen=True, eq=False)
class HeldOut:
    probabilities: Floats
    """Shape (rows, categories). NaN where there is no prediction, as in a row without a fold."""
    fold_of: Ints
    thresholds: Floats
    """Shape (folds, categories), each chosen on that fold's training rows."""
    repeated: Ints
    """The rows that some fold left out of its training, because it holds the same text."""
    models: tuple[Model, ...] = ()
    """By fold, where they were kept."""
    remarks: tuple[str, ...] = ()
    """Those of the first fold's fit, which stands for the others."""

    def predicted(self, hand_set: Mapping[int, float] | None = None) -> Codes:
        """The codes, not to be changed. `hand_set` overrides thresholds, by the category's position."""
        if not hand_set:
            return self._predicted
        codes = self._predicted.copy()
        for category, threshold in hand_set.items():
            codes[:, category] = _decide(self.probabilities[:, category], np.float64(threshold))
        return codes

    @cached_property
    def _predicted(self) -> Codes:
        return _decide(self.probabilities, self.thresholds[self.fold_of])


class _Tested(NamedTuple):
    rows: Ints
    probabilities: Floats
    thresholds: Floats
    repeated: Ints
    model: Model | None
    remarks: tuple[str, ...]


def coded_rows(codes: Codes) -> Ints:
    """The rows with any code. A trainer for these codes is made from their texts, in this order."""
    return np.flatnonzero((codes != MISSING).any(axis=1))


def learnable_codes(corpus: Corpus, coder: str | None) -> Codes:
    codes = corpus.training_codes(coder)
    if not (codes != MISSING).any():
        raise InputError("There is nothing to learn from: no sentence has a human coder's codes.")
    check_category_count(len(corpus.categories))
    return codes


def coded_categories(corpus: Corpus, codes: Codes) -> tuple[Corpus, Codes]:
    """The sentences and their codes without the categories that nobody coded.

    A model that had those would answer "no" to them everywhere, where the answer is unknown.
    """
    coded = (codes != MISSING).any(axis=0)
    categories = tuple(compress(corpus.categories, coded))
    return replace(corpus, categories=categories, codings={}), codes.compress(coded, axis=1)


def uncoded_note(corpus: Corpus, codes: Codes) -> tuple[str, ...]:
    names = [category.name for category in compress(corpus.categories, (codes == MISSING).all(axis=0))]
    return (f"Not learned, because no sentence is coded for them: {'; '.join(names)}.",) if names else ()


def training_set(corpus: Corpus, codes: Codes) -> TrainingSet:
    """All the coded rows, for a trainer made from their texts."""
    rows = coded_rows(codes)
    return TrainingSet(np.arange(len(rows)), codes[rows], corpus.units.document_of[rows], corpus.categories)


def cross_validate(
    trainer: Trainer,
    corpus: Corpus,
    codes: Codes,
    folds: Folds,
    progress: Progress = SILENT,
    keep_models: bool = False,
) -> HeldOut:
    """One fit for each fold. The trainer has read the texts of `coded_rows(codes)`."""
    coded, everything = coded_rows(codes), training_set(corpus, codes)
    text_of = _number_texts(corpus, np.flatnonzero(folds.fold_of != NO_FOLD), progress.between(0, 0.02))

    def test(fold: int, progress: Progress) -> _Tested:
        rows = np.flatnonzero(folds.fold_of == fold)
        usable = _unrepeated(text_of[coded], text_of[rows])
        model = trainer.fit(everything.part(usable), progress.between(0, FIT_SHARE))
        found = model.scorer.predict_proba(corpus.units.texts_of(rows), progress.between(FIT_SHARE, 1))
        repeated = coded[~usable & (folds.fold_of[coded] != fold)]
        return _Tested(rows, found, model.thresholds, repeated, model if keep_models else None, model.remarks)

    tested = in_parallel(test, range(folds.count), progress.between(0.02, 1), "Testing on held-out sentences")
    probabilities = np.full(codes.shape, np.nan, tested[0].probabilities.dtype)
    for fold in tested:
        probabilities[fold.rows] = fold.probabilities
    probabilities[:, (codes == MISSING).all(axis=0)] = np.nan
    return HeldOut(
        probabilities,
        folds.fold_of,
        np.array([fold.thresholds for fold in tested], np.float64),
        np.unique(np.concatenate([fold.repeated for fold in tested])),
        tuple(fold.model for fold in tested if fold.model),
        tested[0].remarks,
    )


def predict_test_corpus(
    trainer: Trainer, corpus: Corpus, codes: Codes, test: Corpus, progress: Progress = SILENT
) -> HeldOut:
    """One fit, as if the test corpus were a fold. Columns follow its categories, matched by name."""
    corpus, codes = coded_categories(corpus, codes)
    coded = coded_rows(codes)
    tested = fingerprints(test.units.texts, progress.between(0, 0.01))
    usable = _unrepeated(fingerprints(corpus.units.texts_of(coded), progress.between(0.01, 0.02)), tested)
    model = trainer.fit(training_set(corpus, codes).part(usable), progress.between(0.02, FIT_SHARE))
    found = model.scorer.predict_proba(test.units.texts, progress.between(FIT_SHARE, 1))
    sources = [-1 if at is None else at for at in match_by_name(test.categories, corpus.categories)]
    probabilities = np.where(np.array(sources) < 0, np.nan, found[:, sources])
    thresholds = model.thresholds[None, sources].astype(np.float64)
    return HeldOut(
        probabilities, np.zeros(len(test), np.int64), thresholds, coded[~usable], (model,), model.remarks
    )


def _number_texts(corpus: Corpus, rows: Ints, progress: Progress) -> Ints:
    """A number for each row, shared by rows with the same text. Folds look these up faster than hashes."""
    numbers = np.full(len(corpus), -1)
    numbers[rows] = np.unique(fingerprints(corpus.units.texts_of(rows), progress), return_inverse=True)[1]
    return numbers


def _unrepeated(training_texts: Ints, test_texts: Ints) -> Mask:
    """Which training texts are none of the test texts. Both are numbers or fingerprints."""
    usable = ~np.isin(training_texts, test_texts)
    if not usable.any():
        raise InputError(
            "Nothing is left to train on: every coded sentence also occurs among those to be tested."
        )
    return usable


def _decide(probabilities: Floats, thresholds: Floats | np.float64) -> Codes:
    codes = (probabilities >= thresholds).astype(np.int8)
    codes[np.isnan(probabilities)] = MISSING
    return codes
