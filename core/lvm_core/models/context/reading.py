"""Texts as the context model reads them: every word, with its stem and its vectors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Floats, Ints, bounds_of
from lvm_core.encoder.encoder import Encoder
from lvm_core.encoder.vectors import Vectors
from lvm_core.models.model import CHUNK
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import Progress
from lvm_core.text.stems import Stems
from lvm_core.text.words import find_words, normalise

SHORT = 10
"""Sentences of fewer words count as this long, so that shortness alone never makes a trigger."""


class Reading(NamedTuple):
    """Sentence i has the words from `bounds[i]` to `bounds[i + 1]`. A form is a word's plain spelling."""

    bounds: Ints
    starts: Ints
    ends: Ints
    form_of: Ints
    """By word."""
    in_sentence: Vectors
    """By word. Of width 0 under the setting for word vectors alone."""
    gist: Vectors
    """By sentence, and of the same width."""
    forms: list[str]
    stems: list[str]
    """By form."""
    alone: Vectors
    """By form."""


def stemmer_for(settings: ModelSettings) -> Stems:
    """Stop words are kept: "those who" can carry a category, and the fit learns which words say nothing."""
    return Stems(settings.language, stop_words=frozenset())


def read(texts: Sequence[str], settings: ModelSettings, encoder: Encoder, progress: Progress) -> Reading:
    forms, form_of, starts, ends, bounds = _find_forms(texts, settings.edition, progress.between(0, 0.02))
    if settings.in_sentence_vectors:
        in_sentence, gist = encoder.in_sentence(texts, bounds, progress.between(0.02, 0.7), settings.edition)
    else:
        in_sentence, gist = Vectors.blank(len(form_of), 0), Vectors.blank(len(texts), 0)
    alone = encoder.alone(forms, progress.between(0.7 if settings.in_sentence_vectors else 0.02, 1))
    stems = stemmer_for(settings).of(forms)
    return Reading(bounds, starts, ends, form_of, in_sentence, gist, forms, stems, alone)


def pair_keys(stem_of: Ints, bounds: Ints) -> Ints:
    """For each word, one number made of its previous word's stem and its own. 0 for a sentence's first."""
    keys = np.roll(stem_of, 1).astype(np.int64) << 32 | stem_of
    keys[bounds[:-1][bounds[:-1] < len(keys)]] = 0
    return keys


def find_pairs(keys: Ints, known: Ints) -> Ints:
    """Each key's place among the known ones, which are sorted and begin with 0, or 0 if it is not there."""
    places = known.searchsorted(keys, "right") - 1
    return np.where(known[places] == keys, places, 0).astype(np.int32)


def log_lengths(bounds: Ints) -> Floats:
    return np.log(np.maximum(np.diff(bounds), SHORT)).astype(np.float32)


def _find_forms(
    texts: Sequence[str], edition: int, progress: Progress
) -> tuple[list[str], Ints, Ints, Ints, Ints]:
    numbers: dict[str, int] = {}
    parts, lengths = [np.zeros((3, 0), np.int32)], np.zeros(len(texts), np.int64)
    for chunk in progress.chunks(len(texts), CHUNK, "Reading the words"):
        words = find_words(texts[chunk], edition)
        form_of = [numbers.setdefault(normalise(form), len(numbers)) for form in words.forms]
        parts.append(np.array([form_of, words.starts, words.ends], np.int32))
        lengths[chunk] = np.diff(words.bounds)
    form_numbers, starts, ends = np.concatenate(parts, axis=1)
    return list(numbers), form_numbers, starts, ends, bounds_of(lengths)
