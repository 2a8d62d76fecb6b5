"""From texts and their codes to a finished model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from lvm_core.arrays import MISSING, Codes, Ints, Mask
from lvm_core.corpus.codebook import MAX_CATEGORIES, Codebook
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.pieces import Pieces
from lvm_core.errors import InputError
from lvm_core.models.catalogue import for_language, in_force, kind_of, make_trainer, reads_codebook
from lvm_core.models.decision import learn_sets, sets_in_words
from lvm_core.models.fingerprints import document_fingerprints, fingerprints
from lvm_core.models.model import Model, Trainer, TrainingSet, learnable
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import SILENT, Progress
from lvm_core.wording import listed

UNCODED_SAMPLE = 3000
"""Enough uncoded units to know the usual level of any score. More would only take longer."""
READING_SHARE = 0.4
NOTHING_CODED = "There is nothing to learn from: nothing has a human coder's codes."


def train(
    texts: Sequence[str],
    codes: Codes,
    groups: Ints,
    categories: Codebook,
    settings: ModelSettings,
    progress: Progress = SILENT,
    marked: Pieces | None = None,
) -> Model:
    """Fit one model, with a column for every category. `groups` numbers each text's document."""
    if len(categories) > MAX_CATEGORIES:
        raise InputError(
            f"There are {len(categories)} categories, and a model can learn {MAX_CATEGORIES} at most."
        )
    check_learnable(codes, categories, settings)
    rows = _training_rows(codes, settings, UNCODED_SAMPLE)
    own = [texts[row] for row in rows.tolist()]
    pieces = Pieces.none() if marked is None else marked.within(rows)
    training = TrainingSet(np.arange(len(rows)), codes[rows], groups[rows], categories, pieces)
    trainer = make_trainer(own, settings, progress.between(0, READING_SHARE))
    model = fit_model(trainer, training, progress.between(READING_SHARE, 1))
    return replace(model, fingerprints=np.sort(fingerprints(list(compress(own, training.coded.tolist())))))


def fit_model(trainer: Trainer, training: TrainingSet, progress: Progress = SILENT) -> Model:
    """A trainer's fit, with what every model takes from the codes in the same way."""
    model = trainer.fit(training, progress)
    if in_force(model.settings).paper or kind_of(model.settings.name).needs_examples:
        return model
    sets = learn_sets(training.codes, ~training.picked, training.categories)
    remarks = (
        *model.remarks,
        *_one_sided_note(training),
        *sets_in_words(sets, training.categories, training.unit),
    )
    return replace(model, one_of=sets, remarks=remarks)


class Learner:
    """Has read what a model can learn from in a corpus, and fits models to all or part of it."""

    def __init__(
        self,
        corpus: Corpus,
        settings: ModelSettings,
        coder: str | None = None,
        progress: Progress = SILENT,
        uncoded: int = UNCODED_SAMPLE,
    ) -> None:
        self.corpus, self.settings = corpus, for_language(settings, corpus.language, corpus.units.texts)
        codes = corpus.training_codes(coder)
        self.columns = learned_columns(codes, corpus.categories, self.settings)
        """The categories that its models have. One with nothing to go by would get "no" everywhere."""
        self.rows = _training_rows(codes, self.settings, uncoded)
        """Those of the corpus that it has read: the coded ones, and a sample of the others."""
        marked = corpus.training_pieces(coder).within(self.rows)
        self.training = TrainingSet(
            np.arange(len(self.rows)),
            codes[self.rows].compress(self.columns, axis=1),
            corpus.units.document_of[self.rows],
            tuple(compress(corpus.categories, self.columns)),
            marked._replace(column=(self.columns.cumsum() - 1)[marked.column]),
            np.isin(self.rows, list(corpus.picked)),
            corpus.unit_name,
        )
        self.trainer = make_trainer(corpus.units.texts_of(self.rows), self.settings, progress)

    @property
    def coded_rows(self) -> Ints:
        return self.rows[self.training.coded]

    @property
    def notes(self) -> tuple[str, ...]:
        names = "; ".join(category.name for category in compress(self.corpus.categories, ~self.columns))
        return (f"Not learned, because no {self.training.unit} is coded for them: {names}.",) if names else ()

    def fit(self, usable: Mask, progress: Progress = SILENT) -> Model:
        """`usable` chooses among `rows`."""
        return fit_model(self.trainer, self.training.part(usable), progress)

    def fit_all(self, progress: Progress = SILENT) -> Model:
        """The model to keep, which recognises the units and documents that it learned from."""
        units, coded = self.corpus.units, self.coded_rows
        return replace(
            self.fit(np.ones(len(self.rows), bool), progress),
            fingerprints=np.unique(fingerprints(units.texts_of(coded), progress.between(1, 1))),
            documents=np.unique(document_fingerprints(units, coded)),
            unit=None if units.parts is units else units.unit,
        )


def learned_columns(codes: Codes, categories: Codebook, settings: ModelSettings) -> Mask:
    """The categories that this model has anything to learn from. There must be one."""
    columns = learnable(codes, categories) if reads_codebook(settings) else (codes != MISSING).any(axis=0)
    if not len(codes) or not columns.any():
        raise InputError(NOTHING_CODED)
    if kind_of(settings.name).needs_examples and not any(category.examples for category in categories):
        raise InputError(
            f"No category has example words, which “{settings.name}” needs. A .dic file can give them."
        )
    return columns


def check_learnable(codes: Codes, categories: Codebook, settings: ModelSettings) -> None:
    """Where bare names are no codebook: a table whose codes are all blank is more likely a mistake."""
    learned_columns(codes, categories, settings)
    if (codes == MISSING).all() and not any(
        category.definition or category.examples for category in categories
    ):
        raise InputError(f"{NOTHING_CODED} Without codes, the categories need definitions or examples.")


def _training_rows(codes: Codes, settings: ModelSettings, uncoded: int) -> Ints:
    """In order. Coding one more unit changes the sample of uncoded ones by one unit at most."""
    chosen = (codes != MISSING).any(axis=1)
    if not chosen.all() and kind_of(settings.name).uses_uncoded and not in_force(settings).paper:
        order = np.random.default_rng(settings.seed).permutation(len(codes))
        chosen[order[~chosen[order]][:uncoded]] = True
    return np.flatnonzero(chosen)


def _one_sided_note(training: TrainingSet) -> Iterator[str]:
    against = training.one_sided & (training.codes == MISSING).any(axis=0)
    if names := [category.name for category in compress(training.categories, against)]:
        yield f"Learned against the uncoded text, for having almost no “no”: {listed(names, 10)}."
