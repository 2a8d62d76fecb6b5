"""A model's reading of a corpus, in which no coded unit is read by a model that saw its document."""

import io
import json
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lvm_core.arrays import MISSING, Floats, Ints, Mask
from lvm_core.corpus.corpus import Corpus, Units
from lvm_core.errors import InputError
from lvm_core.evaluation.folds import NO_FOLD, Folds, make_folds
from lvm_core.evaluation.held_out import NothingToTrainOn, coded_rows, cross_validate
from lvm_core.formats.model_file import model_from_bytes, model_to_bytes
from lvm_core.models.catalogue import kind_of, reads_codebook
from lvm_core.models.fingerprints import document_fingerprints, fingerprints
from lvm_core.models.model import Model
from lvm_core.models.training import Learner
from lvm_core.progress import SILENT, Progress, in_parallel
from lvm_core.study.project import Project
from lvm_core.wording import counted

PREVIEW_UNITS = 120
"""A preview encodes at most this many coded units, and as many uncoded ones."""
_NOT_TRAINED_HERE = "a model that was trained elsewhere"
_NOT_TESTED = "no folds, for lack of codes"


@dataclass(frozen=True, eq=False)
class Run:
    models: tuple[Model, ...]
    """One for each fold, then the final model. NO_FOLD is -1, so a row's fold is its model's position."""
    folds: Folds
    """Only units that somebody coded have a fold. The final model reads all others."""
    probabilities: Floats
    """Shape (rows, the model's categories)."""
    fingerprints: Ints
    """Of each row's text."""
    revision: int | None = None
    """Of the project that it learned from. None for a model that was loaded."""
    remarks: tuple[str, ...] = ()
    documents: Ints | None = None
    """The fingerprint of each row's document. None in a stored run of version 1, until `over` adds them."""
    previewed: Mask | None = None
    """In a preview, the rows that were read. The others have no answer yet."""

    @property
    def model(self) -> Model:
        return self.models[NO_FOLD]

    @cached_property
    def thresholds(self) -> Floats:
        """Shape (models, the model's categories)."""
        return np.array([model.thresholds for model in self.models], np.float64)

    @cached_property
    def seen(self) -> Mask:
        """The rows whose model has learned from their text or their document. They are never scored."""
        known = np.isin(self.fingerprints, self.model.fingerprints)
        if self.documents is not None:
            known |= np.isin(self.documents, self.model.documents)
        return (self.folds.fold_of == NO_FOLD) & known

    def over(self, units: Units, progress: Progress = SILENT) -> "Run":
        """This run for a corpus whose documents or units have changed. The final model reads what is new."""
        hashes = fingerprints(units.texts, progress.between(0, 0.1))
        documents = document_fingerprints(units, np.arange(len(units)))
        old, new = self.fingerprints, hashes
        if self.documents is not None:
            old, new = old + 3 * self.documents, new + 3 * documents
            if np.array_equal(old, new):
                return self
        sources = _matches(new, old)
        added, kept = np.flatnonzero(sources < 0), sources >= 0
        probabilities = np.zeros((len(units), self.probabilities.shape[1]), self.probabilities.dtype)
        probabilities[kept] = self.probabilities[sources[kept]]
        if len(added):
            probabilities[added] = self.model.scorer.predict_proba(
                units.texts_of(added), progress.between(0.1, 1)
            )
        fold_of = np.append(self.folds.fold_of, NO_FOLD)[sources]
        groups = self.folds.group_of.max(initial=-1) + 1 + np.arange(len(units.documents))
        groups[units.document_of[kept]] = self.folds.group_of[sources[kept]]
        group_of = np.where(kept, np.append(self.folds.group_of, 0)[sources], groups[units.document_of])
        final = self.model
        if self.documents is None:
            final = replace(final, documents=np.union1d(final.documents, documents[fold_of != NO_FOLD]))
        return replace(
            self,
            models=(*self.models[:NO_FOLD], final),
            folds=replace(self.folds, fold_of=fold_of, group_of=group_of),
            probabilities=probabilities,
            fingerprints=hashes,
            documents=documents,
            previewed=None if self.previewed is None else np.append(self.previewed, True)[sources],
        )

    def to_parts(self) -> dict[str, bytes]:
        arrays = io.BytesIO()
        np.savez(
            arrays,
            fold_of=self.folds.fold_of,
            group_of=self.folds.group_of,
            probabilities=self.probabilities,
            fingerprints=self.fingerprints,
            **({} if self.documents is None else {"documents": self.documents}),  # type: ignore[arg-type]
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
            arrays.get("documents"),
        )


def can_train(project: Project) -> bool:
    """Whether there is anything to learn from: a code, or a codebook for a model that reads it."""
    corpus = project.corpus
    if not (len(corpus) and corpus.categories):
        return False
    return reads_codebook(project.settings) or bool(
        (corpus.training_codes(project.truth_coder) != MISSING).any()
    )


def train_run(project: Project, progress: Progress = SILENT) -> Run:
    """Fit the final model, and where there are codes to test, a model for each fold."""
    if not can_train(project):
        raise InputError(
            "There is nothing to learn from yet. Add documents and categories, or open a coded table."
        )
    corpus, units = project.corpus, project.corpus.units
    learner = Learner(corpus, project.settings, project.truth_coder, progress.between(0, 0.2))
    progress(0.2, "Learning from the codes" if len(learner.coded_rows) else "Learning from the codebook")
    final = learner.fit_all(progress.between(0.2, 0.35))
    run = _blank_run(final, units, _NOT_TESTED, progress.between(0.35, 0.37))
    run = replace(run, revision=project.revision, remarks=(*learner.notes, *final.remarks))
    tested = 0.37 + 0.6 * len(learner.coded_rows) / len(units)
    with suppress(NothingToTrainOn):
        if len(learner.coded_rows) > 1:
            run = _with_folds(run, learner, project, progress.between(0.37, tested))
    rest = np.flatnonzero(run.folds.fold_of == NO_FOLD)
    progress(tested, "Coding the other documents")
    run.probabilities[rest] = final.scorer.predict_proba(units.texts_of(rest), progress.between(tested, 1))
    return run


def preview_run(
    project: Project, rows: Ints, progress: Progress = SILENT, encoded: bool = False
) -> Run | None:
    """A first answer for these rows alone, to show while `train_run` encodes the rest. Not for storing.

    None where a whole run would hardly take longer. `encoded` says that the coded units' vectors are cached,
    so that any number of them is quick.
    """
    corpus = project.corpus
    coded = len(coded_rows(corpus.training_codes(project.truth_coder)))
    worthwhile = kind_of(project.settings.name).needs_encoder and len(corpus) > 4 * PREVIEW_UNITS
    if not (worthwhile and (encoded or coded <= PREVIEW_UNITS) and can_train(project)):
        return None
    learner = Learner(corpus, project.settings, project.truth_coder, progress.between(0, 0.7), PREVIEW_UNITS)
    model = learner.fit_all(progress.between(0.7, 0.8))
    run = apply_model(model, corpus.units, progress.between(0.8, 1), rows)
    return replace(run, folds=replace(run.folds, description=_NOT_TESTED), revision=project.revision)


def apply_model(model: Model, units: Units, progress: Progress = SILENT, rows: Ints | None = None) -> Run:
    """Read a corpus with a model that was trained elsewhere. With `rows`, a preview of those alone."""
    run = _blank_run(model, units, _NOT_TRAINED_HERE, progress.between(0, 0.1))
    if rows is None:
        return replace(run, probabilities=model.scorer.predict_proba(units.texts, progress.between(0.1, 1)))
    run.probabilities[rows] = model.scorer.predict_proba(units.texts_of(rows), progress.between(0.1, 1))
    return replace(run, previewed=np.isin(np.arange(len(units)), rows))


def _blank_run(model: Model, units: Units, description: str, progress: Progress) -> Run:
    return Run(
        (model,),
        Folds(np.full(len(units), NO_FOLD), units.document_of, description),
        np.zeros((len(units), len(model.categories))),
        fingerprints(units.texts, progress),
        documents=document_fingerprints(units, np.arange(len(units))),
    )


def _with_folds(run: Run, learner: Learner, project: Project, progress: Progress) -> Run:
    corpus, seed = project.corpus, project.settings.seed
    folds = make_folds(
        corpus, learner.coded_rows, project.fold_count, variable=project.fold_variable, seed=seed
    )
    wanted = _coded_by_anybody(corpus)
    held_out = cross_validate(learner, folds, progress, wanted=wanted, keep_models=True)
    remarks = run.remarks
    if repeated := len(held_out.repeated):
        remarks += (f"Left out of the folds that test the same text: {counted(repeated, corpus.unit_name)}.",)
    return replace(
        run,
        models=(*held_out.models, run.model),
        folds=replace(folds, fold_of=np.where(wanted, folds.fold_of, NO_FOLD)),
        probabilities=held_out.probabilities.compress(learner.columns, axis=1),
        remarks=remarks,
    )


def _coded_by_anybody(corpus: Corpus) -> Mask:
    """A second coder's units need held-out answers too, whoever the model learns from."""
    return (corpus.training_codes() != MISSING).any(axis=1)


def _matches(wanted: Ints, available: Ints) -> Ints:
    """For each wanted key, its position among the available ones, or -1. Equal keys pair off in order."""
    order, own = available.argsort(kind="stable"), wanted.argsort(kind="stable")
    keys, sorted_wanted = available[order], wanted[own]
    places = (
        keys.searchsorted(sorted_wanted) + np.arange(len(own)) - sorted_wanted.searchsorted(sorted_wanted)
    )
    found = np.full(len(wanted), -1)
    present = places < keys.searchsorted(sorted_wanted, "right")
    found[own[present]] = order[places[present]]
    return found
