"""Which model the window trains: the one that the user chose, or else the most accurate at hand."""

from collections.abc import Container, Sequence
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.corpus.corpus import Units
from lvm_core.encoder.choices import LARGE, MULTILINGUAL, SMALL, default_encoder, named
from lvm_core.encoder.encoder import load_encoder
from lvm_core.encoder.files import is_present
from lvm_core.encoder.runtime import runtime_problem
from lvm_core.models.catalogue import DEFAULT, best_at_hand, for_language, kind_of
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import SILENT, Progress
from lvm_core.study.project import Project
from lvm_core.study.run import Run
from lvm_resources import RESOURCES

STAND_IN = "This model stands in until a more accurate one is ready."
"""Among a run's remarks, so that the wait carries on after a restart."""
_READY_MODELS = {
    LARGE: "schwartz-large.lvm",
    SMALL: "schwartz-context.lvm",
    MULTILINGUAL: "schwartz-multilingual.lvm",
}
"""By encoder, the most accurate in English first."""
_READY_WITHOUT_ENCODER = "schwartz.lvm"
_QUICKLY_ENCODED = 12_000
"""Characters that a base-size encoder reads in about a second."""
_BATCH = 2000


class Plan(NamedTuple):
    wanted: ModelSettings
    now: ModelSettings | None
    """What to train without a long wait. None where nothing may stand in."""
    missing: str | None = None
    """The encoder that the wanted model needs, and that has not been downloaded."""
    unread: str | None = None
    """The encoder that the wanted model needs, and that has many texts still to read."""


def is_chosen(project: Project) -> bool:
    return project.model_chosen or project.settings.name != DEFAULT or project.settings.paper


def wanted_settings(project: Project) -> ModelSettings:
    """Given every download, and time enough. It samples the texts for their languages."""
    corpus = project.corpus
    return for_language(
        replace(project.settings, name=_wanted_name(project)), corpus.language, corpus.units.texts
    )


def encoder_of(settings: ModelSettings) -> str | None:
    return (settings.encoder or SMALL) if kind_of(settings.name).needs_encoder else None


def missing_encoder(settings: ModelSettings) -> str | None:
    encoder = encoder_of(settings)
    return None if encoder is None or is_present(encoder) else encoder


def plan_training(project: Project, encoded: Container[str] = ()) -> Plan:
    """`encoded` has the encoders that are known to have read these units."""
    wanted, texts = wanted_settings(project), project.corpus.units.texts

    def waits(settings: ModelSettings) -> Plan:
        encoder = encoder_of(settings)
        if encoder is None or encoder in encoded:
            return Plan(wanted, settings)
        if not is_present(encoder):
            return Plan(wanted, None, missing=encoder)
        slow = settings.in_sentence_vectors and _takes_long(encoder, texts)
        return Plan(wanted, None, unread=encoder) if slow else Plan(wanted, settings)

    plan = waits(wanted)
    if plan.now:
        return plan
    quicker = [replace(wanted, encoder=default_encoder([wanted.language]))] * (wanted.encoder == LARGE)
    quicker += [project.settings] * (not is_chosen(project))
    return plan._replace(now=next(filter(None, (waits(settings).now for settings in quicker)), None))


def encode(encoder: str, texts: Sequence[str], progress: Progress = SILENT) -> None:
    """Fill the cache. What an interrupted call has read stays read."""
    for start in range(0, len(texts), _BATCH):
        share = progress.between(start / len(texts), min(1, (start + _BATCH) / len(texts)))
        load_encoder(encoder).sentences(texts[start : start + _BATCH], share)


def previewing_too(run: Run, units: Units, rows: Ints, progress: Progress = SILENT) -> Run:
    """A preview with more rows read."""
    assert run.previewed is not None
    probabilities = run.probabilities.copy()
    probabilities[rows] = run.model.scorer.predict_proba(units.texts_of(rows), progress)
    previewed = run.previewed | np.isin(np.arange(len(units)), rows)
    return replace(run, probabilities=probabilities, previewed=previewed)


def better_encoder(project: Project, run: Run) -> str | None:
    """The one to offer beyond what this run used, if any."""
    used, language = encoder_of(run.model.settings), project.corpus.language
    if runtime_problem() or not kind_of(_wanted_name(project)).needs_encoder:
        return None
    if project.settings.encoder not in ("", used):
        return project.settings.encoder
    if used is None:
        return default_encoder([language])
    return LARGE if used == SMALL and language == "en" else None


def ready_model(language: str) -> Path:
    """The most accurate model of Schwartz's values that needs no download."""
    encoders = _READY_MODELS if language == "en" else [MULTILINGUAL]
    names = (
        _READY_MODELS[encoder] for encoder in encoders if _has_ready_model(encoder) and is_present(encoder)
    )
    return RESOURCES / "models" / next(names, _READY_WITHOUT_ENCODER)


def missing_for_ready_model(language: str) -> str | None:
    """The encoder to ask about first."""
    encoder = default_encoder([language])
    return None if runtime_problem() or not _has_ready_model(encoder) or is_present(encoder) else encoder


def warm_up() -> None:
    """Load what the first training will need."""
    if is_present(SMALL):
        load_encoder(SMALL)
        resolve_name(kind_of(best_at_hand(has_encoder=True)).trainer)
    resolve_name("lvm_core.models.latent:warm_up")()  # It may be chosen, or stand in during encoding.


def _has_ready_model(encoder: str) -> bool:
    return (RESOURCES / "models" / _READY_MODELS[encoder]).exists()


def _wanted_name(project: Project) -> str:
    return project.settings.name if is_chosen(project) else best_at_hand(has_encoder=not runtime_problem())


def _takes_long(encoder: str, texts: Sequence[str]) -> bool:
    choice = named(encoder)
    return (
        sum(map(len, load_encoder(encoder).unread(texts))) * (choice.cost if choice else 1) > _QUICKLY_ENCODED
    )
