"""Search by meaning: the units whose vectors lie nearest to that of a passage or a typed idea."""

import threading
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from lvm_core.arrays import Floats, Ints, Mask
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.units import Units
from lvm_core.encoder.cache import unstored
from lvm_core.encoder.encoder import load_encoder
from lvm_core.errors import InputError
from lvm_core.models.catalogue import MOST_ACCURATE, for_language
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import SILENT, Progress

USUAL_COUNT = 100

_vectors: WeakKeyDictionary[Units, tuple[str, Floats]] = WeakKeyDictionary()
_encoding = threading.Lock()


class Similar(NamedTuple):
    rows: Ints
    """The best first."""
    similarities: Floats
    """Cosines."""


def encoder_for(corpus: Corpus, chosen: str) -> str:
    """The one that a model of this corpus would use, so that each finds the other's vectors in the cache."""
    settings = ModelSettings(MOST_ACCURATE, encoder=chosen)
    return for_language(settings, corpus.language, corpus.units.texts).encoder


def search_meaning(
    units: Units,
    idea: str,
    encoder: str,
    count: int = USUAL_COUNT,
    among: Mask | None = None,
    progress: Progress = SILENT,
) -> Similar:
    """The first search of a corpus encodes it, or reads its vectors from the cache."""
    if not idea.strip():
        raise InputError("Type an idea to search for, or select a passage.")
    network = load_encoder(encoder)
    with _encoding:
        if units not in _vectors or _vectors[units][0] != encoder:
            _vectors[units] = encoder, network.sentences(units.texts, progress)
        vectors = _vectors[units][1]
    with unstored():  # It may quote a document, and a final deletion could not find it.
        similarities = vectors @ network.embed([idea])[0]
    rows = np.arange(len(units)) if among is None else np.flatnonzero(among)
    rows = rows[np.argsort(-similarities[rows], kind="stable")[:count]]
    return Similar(rows, similarities[rows])
