"""A model's reading of a corpus, in which no coded document is read by a model that saw it."""

import io
import json
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lvm_core.arrays import Floats, Ints, Mask
from lvm_core.corpus.corpus import Units
from lvm_core.errors import InputError
from lvm_core.evaluation.folds import NO_FOLD, Folds, make_folds
from lvm_core.evaluation.held_out import (
    coded_categories,
    coded_rows,
    cross_validate,
    training_set,
    uncoded_note,
)
from lvm_core.formats.model_file import model_from_bytes, model_to_bytes
from lvm_core.models.catalogue import make_trainer
from lvm_core.models.fingerprints import fingerprints
from lvm_core.models.model import Model
from lvm_core.progress import SILENT, Progress, in_parallel
from lvm_core.study.project import Project

_NOT_TRAINED_HERE = "a model that was trained elsewhere"


@dataclass(frozen=True, eq=False)
class Run:
    models: tuple[Model, ...]
    """One for each fold, then the final model. NO_FOLD is -1, so a row's fold is its model's position."""
    folds: Folds
    probabilities: Floats
    """Shape (rows, the model's categories)."""
    fingerprints: Ints
    """Of each row's text."""
    revision: int | None = None
    """Of the project that it learned from. None for a model that was loaded."""
    remarks: tuple[str, ...] = ()

    @property
    def model(self) -> Model:
        return self.models[NO_FOLD]

    @cached_property
    def thresholds(self) -> Floats:
        """Shape (models, the model's categories)."""
        return np.array([model.thresholds for model in self.models], np.float64)

    @cached_property
    def seen(self) -> Mask:
        """The rows whose text was in the training of the model that reads them. They are never scored."""
        return (self.folds.fold_of == NO_FOLD) & np.isin(self.fingerprints, self.model.fingerprints)

    def over(self, sentences: Units, progress: Progress = SILENT) -> "Run":
        """This run for a corpus that has gained or lost documents. The final model reads what is new."""
        hashes = fingerprints(sentences.texts, progress.between(0, 0.1))
        shared = min(len(hashes), len(self.fingerprints))
        changed = np.flatnonzero(hashes[:shared] != self.fingerprints[:shared])
        kept = int(changed[0]) if len(changed) else shared
        if kept == len(hashes) == len(self.fingerprints):
            return self
        added = self.model.scorer.predict_proba(sentences.texts[kept:], progress.between(0.1, 1))
        groups = self.folds.group_of[:kept]
        folds = replace(
            self.folds,
            fold_of=np.concatenate([self.folds.fold_of[:kept], np.full(len(added), NO_FOLD)]),
            group_of=np.concatenate([groups, groups.max(initial=-1) + 1 + sentences.document_of[kept:]]),
        )
        probabilities = np.concatenate([self.probabilities[:kept], added])
        return replace(self, folds=folds, probabilities=probabilities, fingerprints=hashes)

    def to_parts(self) -> dict[str, bytes]:
        arrays = io.BytesIO()
        np.savez(
            arrays,
            fold_of=self.folds.fold_of,
            group_of=self.folds.group_of,
            probabilities=self.probabilities,
            fingerprints=self.fingerprints,
        )
        facts = {
            "models": len(self.models),
            "folds": self.folds.description,
            "optimism": self.folds.optimism,
            "revision": self.revision,
            "remarks": self.remarks,
        }
        packed = in_parallel(lambda model, _: model_to_bytes(model), self.models, SILENT)
        models = {f"model {number}": data for number, data in enumerate(packed)}
        return {"facts": json.dumps(facts).encode(), "arrays": arrays.getvalue(), **models}

    @classmethod
    def from_parts(cls, parts: dict[str, bytes]) -> "Run":
        facts = json.loads(parts["facts"])
        arrays = np.load(io.BytesIO(parts["arrays"]), allow_pickle=False)
        packed = [parts[f"model {number}"] for number in range(facts["models"])]
        return cls(
            tuple(in_parallel(lambda data, _: model_from_bytes(data, "The project"), packed, SILENT)),
            Folds(arrays["fold_of"], arrays["group_of"], facts["folds"], facts["optimism"]),
            arrays["probabilities"],
            arrays["fingerprints"],
            facts["revision"],
            tuple(facts["remarks"]),
        )


def train_run(project: Project, progress: Progress = SILENT) -> Run:
    """Fit the final model, and a model for each fold."""
    corpus, sentences = project.corpus, project.corpus.units
    codes = corpus.training_codes(project.truth_coder)
    coded = coded_rows(codes)
    if not len(coded):
        raise InputError("There is nothing to learn from yet. Code some sentences, or open a coded table.")
    remarks = uncoded_note(corpus, codes)
    corpus, codes = coded_categories(corpus, codes)
    settings = replace(project.settings, language=corpus.language)
    folds = make_folds(corpus, coded, project.fold_count, variable=project.fold_variable, seed=settings.seed)
    trainer = make_trainer(sentences.texts_of(coded), settings, progress.between(0, 0.2))
    progress(0.2, "Learning from all coded sentences")
    final = trainer.fit(training_set(corpus, codes), progress.between(0.2, 0.35))
    held_out = cross_validate(trainer, corpus, codes, folds, progress.between(0.35, 0.9), keep_models=True)
    uncoded = np.flatnonzero(folds.fold_of == NO_FOLD)
    progress(0.9, "Coding the other documents")
    probabilities = held_out.probabilities
    probabilities[uncoded] = final.scorer.predict_proba(
        sentences.texts_of(uncoded), progress.between(0.9, 0.98)
    )
    hashes = fingerprints(sentences.texts, progress.between(0.98, 1))
    final = replace(final, fingerprints=np.unique(hashes[coded]))
    remarks += final.remarks
    if repeated := len(held_out.repeated):
        remarks += (f"{repeated:,} repeated sentences were left out of the folds that test the same text.",)
    return Run((*held_out.models, final), folds, probabilities, hashes, project.revision, remarks)


def apply_model(model: Model, sentences: Units, progress: Progress = SILENT) -> Run:
    """Read a corpus with a model that was trained elsewhere."""
    folds = Folds(np.full(len(sentences), NO_FOLD), sentences.document_of, _NOT_TRAINED_HERE)
    probabilities = model.scorer.predict_proba(sentences.texts, progress.between(0, 0.9))
    return Run((model,), folds, probabilities, fingerprints(sentences.texts, progress.between(0.9, 1)))
