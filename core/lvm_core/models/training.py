"""From coded sentences to a finished model, and how well that model knows other text."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lvm_core.arrays import MISSING, Codes, Ints
from lvm_core.corpus.codebook import Codebook
from lvm_core.errors import InputError
from lvm_core.models.catalogue import make_trainer
from lvm_core.models.fingerprints import fingerprints
from lvm_core.models.model import Model, TrainingSet
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import SILENT, Progress

VOCABULARY_SAMPLE = 2000
MAX_CATEGORIES = 64


def train(
    texts: Sequence[str],
    codes: Codes,
    groups: Ints,
    categories: Codebook,
    settings: ModelSettings,
    progress: Progress = SILENT,
) -> Model:
    """Fit one model to the texts that have any code. `groups` numbers each text's document."""
    check_category_count(len(categories))
    rows = np.flatnonzero((codes != MISSING).any(axis=1))
    if not len(rows):
        raise InputError("There is nothing to learn from: no sentence has been coded.")
    coded = [texts[row] for row in rows.tolist()]
    trainer = make_trainer(coded, settings, progress.between(0, 0.4))
    training = TrainingSet(np.arange(len(rows)), codes[rows], groups[rows], categories)
    model = trainer.fit(training, progress.between(0.4, 1))
    return replace(model, fingerprints=np.sort(fingerprints(coded)))


def check_category_count(count: int) -> None:
    if count > MAX_CATEGORIES:
        raise InputError(
            f"There are {count} categories, and a model can learn {MAX_CATEGORIES} at most. "
            "Choose the ones that you need, or merge some."
        )


def known_share(model: Model, texts: Sequence[str], progress: Progress = SILENT) -> float | None:
    """The share of the words read that occurred in training, or None where there are no words to read.

    Of many texts it reads a few thousand, evenly spaced.
    """
    sample = texts[:: max(1, len(texts) // VOCABULARY_SAMPLE)]
    seen = [part.seen for _, part in model.word_scorer.explain_in_chunks(sample, progress)]
    words = sum(map(len, seen))
    return sum(int(part.sum()) for part in seen) / words if words else None
