"""Predict each fold with a model that saw neither its documents nor its texts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes, Floats, Ints, Mask
from lvm_core.corpus.codebook import match_by_name
from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.evaluation.folds import NO_FOLD, Folds
from lvm_core.models.fingerprints import fingerprints
from lvm_core.models.model import Model, too_few_refusals
from lvm_core.models.training import Learner
from lvm_core.progress import SILENT, Progress, in_parallel

FIT_SHARE = 0.85
"""Roughly how much of a fold's time goes to its fit rather than its predictions."""


class NothingToTrainOn(InputError):
    def __init__(self) -> None:
        super().__init__(
            "Nothing is left to train on: every coded text also occurs among those to be tested."
        )


@dataclass(frozen=True, eq=False)
class HeldOut:
    probabilities: Floats
    """Shape (rows, categories). NaN where there is no prediction, as in a row without a fold."""
    codes: Codes
    fold_of: Ints
    repeated: Ints
    """The rows that some fold left out of its training, because it holds the same text."""
    models: tuple[Model, ...] = ()
    """By fold, where they were kept."""
    remarks: tuple[str, ...] = ()
    """Those of the first fold's fit, which stands for the others."""

    def predicted(self) -> Codes:
        return self.codes


class _Tested(NamedTuple):
    rows: Ints
    probabilities: Floats
    given: Mask
    repeated: Ints
    model: Model | None
    remarks: tuple[str, ...]


def coded_rows(codes: Codes) -> Ints:
    """The rows with any code."""
    return np.flatnonzero((codes != MISSING).any(axis=1))


def scorable(truth: Codes) -> Codes:
    """Without the categories that have almost no "no", where giving the code everywhere would score 1."""
    one_sided = too_few_refusals((truth == YES).sum(axis=0), (truth == NO).sum(axis=0))
    return np.where(one_sided, np.int8(MISSING), truth)


def cross_validate(
    learner: Learner,
    folds: Folds,
    progress: Progress = SILENT,
    *,
    wanted: Mask | None = None,
    hand_set: Mapping[int, float] | None = None,
    keep_models: bool = False,
) -> HeldOut:
    """One fit for each fold, which predicts its `wanted` rows, or all. `hand_set` has thresholds by id."""
    units, own, coded = learner.corpus.units, learner.rows, learner.training.coded
    involved = np.union1d(np.flatnonzero(folds.fold_of != NO_FOLD), own)
    text_of = np.full(len(units), -1)  # Folds look these numbers up faster than hashes.
    hashes = fingerprints(units.texts_of(involved), progress.between(0, 0.02))
    text_of[involved] = np.unique(hashes, return_inverse=True)[1]

    def test(fold: int, progress: Progress) -> _Tested:
        inside = folds.fold_of == fold
        usable = _unrepeated(text_of[own], text_of[inside], coded)
        repeated = own[coded & ~usable & ~inside[own]]
        if not folds.optimism:  # An uncoded document has no fold, but it may belong to a group that has.
            usable &= coded | ~np.isin(folds.group_of[own], folds.group_of[inside])
        model = learner.fit(usable, progress.between(0, FIT_SHARE)).with_thresholds(hand_set or {})
        rows = np.flatnonzero(inside if wanted is None else inside & wanted)
        found = model.scorer.predict_proba(units.texts_of(rows), progress.between(FIT_SHARE, 1))
        return _Tested(
            rows, found, model.decide(found), repeated, model if keep_models else None, model.remarks
        )

    tested = in_parallel(test, range(folds.count), progress.between(0.02, 1), "Testing on held-out text")
    shape, columns = (len(units), len(learner.columns)), np.flatnonzero(learner.columns)
    probabilities = np.full(shape, np.nan, tested[0].probabilities.dtype)
    codes = np.full(shape, MISSING, np.int8)
    for fold in tested:
        cells = np.ix_(fold.rows, columns)
        probabilities[cells], codes[cells] = fold.probabilities, fold.given
    repeated = np.unique(np.concatenate([fold.repeated for fold in tested]))
    models = tuple(fold.model for fold in tested if fold.model)
    return HeldOut(probabilities, codes, folds.fold_of, repeated, models, tested[0].remarks)


def predict_test_corpus(
    learner: Learner, test: Corpus, progress: Progress = SILENT, hand_set: Mapping[int, float] | None = None
) -> HeldOut:
    """One fit, as if the test corpus were a fold. Columns follow its categories, matched by name."""
    units, coded = learner.corpus.units, learner.training.coded
    tested = fingerprints(test.units.texts, progress.between(0, 0.01))
    usable = _unrepeated(
        fingerprints(units.texts_of(learner.rows), progress.between(0.01, 0.02)), tested, coded
    )
    model = learner.fit(usable, progress.between(0.02, FIT_SHARE)).with_thresholds(hand_set or {})
    found = model.scorer.predict_proba(test.units.texts, progress.between(FIT_SHARE, 1))
    sources = np.array([-1 if at is None else at for at in match_by_name(test.categories, model.categories)])
    return HeldOut(
        np.where(sources < 0, np.nan, found[:, sources]),
        np.where(sources < 0, np.int8(MISSING), model.decide(found)[:, sources]),
        np.zeros(len(test), np.int64),
        learner.rows[coded & ~usable],
        (model,),
        model.remarks,
    )


def _unrepeated(training_texts: Ints, test_texts: Ints, coded: Mask) -> Mask:
    """Which training texts are none of the test texts. Both are numbers or fingerprints."""
    usable = ~np.isin(training_texts, test_texts)
    if not usable[coded if coded.any() else slice(None)].any():
        raise NothingToTrainOn
    return usable
